"""The arrays, containers and datasets of real libraries give what their saved files give."""

import datasets
import jax.numpy as jnp
import numpy as np
import pyarrow as pa
import pytest
import tensordict
import torch
from pyarrow import feather, parquet

import batchscope
import tiny


def faulty_tensors():
    words = tiny.tokenizer()
    return dict(tiny.collator(words, True)(tiny.tokenized_chats(words, 4)))


def each(convert):
    return lambda batch: {name: convert(value) for name, value in batch.items()}


def jagged(batch):
    rows = [batch["input_ids"][row, : 20 + row] for row in range(4)]
    return {
        "input_ids": torch.nested.nested_tensor(rows, layout=torch.jagged),
        "labels": torch.nested.nested_tensor([row.roll(-2) for row in rows], layout=torch.jagged),
    }


FORMS = {
    "transposed": each(lambda tensor: tensor.T.contiguous().T),
    "part of a storage": each(lambda tensor: tensor.repeat(3, 1)[4:8]),
    "TensorDict": lambda batch: tensordict.TensorDict(
        batch | {"uid": tensordict.NonTensorStack(*"abcd")}, batch_size=[4]
    ),
    "jagged": jagged,
    "half precision with gradients": lambda batch: (
        batch
        | {
            "advantages": torch.full(
                batch["labels"].shape, torch.nan, dtype=torch.bfloat16, requires_grad=True
            )
        }
    ),
    "odd extras": lambda batch: (
        batch
        | {
            "a": torch.ones(2).to(torch.float8_e4m3fn),
            "b": torch.ones(2, device="meta"),
            "c": torch.eye(2).to_sparse(),
            "d": torch.float16,
        }
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_tensors_give_what_torch_save_gives(form, tmp_path):
    batch = FORMS[form](faulty_tensors())
    torch.save(batch, tmp_path / "saved.pt")
    inputs = (tmp_path / "saved.pt", batch, batchscope.dump(batch, tmp_path))
    saved, live, dumped = (list(map(str, batchscope.check(given).findings)) for given in inputs)
    assert saved and live == saved and dumped == saved


def test_an_interrupt_is_not_lost(monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(torch.Tensor, "__dlpack__", interrupt)
    with pytest.raises(KeyboardInterrupt):
        batchscope.check(faulty_tensors())


def test_jax_arrays(tmp_path):
    batch = each(lambda tensor: jnp.asarray(tensor.numpy()))(faulty_tensors())
    batch["advantages"] = jnp.full(batch["labels"].shape, jnp.nan, jnp.bfloat16)
    found = [finding.rule for finding in batchscope.check(batch).findings]
    assert len(found) == 2
    assert [
        finding.rule for finding in batchscope.check(batchscope.dump(batch, tmp_path)).findings
    ] == found


def test_bfloat16_comes_back_as_float32():
    embeddings = torch.arange(12, dtype=torch.bfloat16).reshape(1, 3, 4)
    packed = batchscope.pack({"input_ids": torch.tensor([[4, 5, 6]]), "text_embs": embeddings})
    np.testing.assert_array_equal(
        packed["inputs_embeds"], embeddings[0].float().numpy(), strict=True
    )


@pytest.fixture(scope="module")
def rows():
    words = tiny.tokenizer()
    all_rows = tiny.tokenized_chats(words, 2500)
    all_rows[1700]["labels"] = all_rows[1700]["input_ids"]
    return words, datasets.Dataset.from_list(all_rows)


def places_in(report):
    return [
        (finding.rule, finding.row) for finding in report.findings if finding.severity != "info"
    ]


def test_a_dataset_is_checked_in_its_own_order(rows):
    words, dataset = rows
    assert places_in(batchscope.check(dataset, tokenizer=words)) == [("chat.prompt-trained", 1700)]
    assert places_in(
        batchscope.check(dataset.with_format("torch").select(range(2499, -1, -1)), tokenizer=words)
    ) == [("chat.prompt-trained", 799)]
    splits = datasets.DatasetDict(
        train=dataset.select(range(1000)), test=dataset.select(range(1500, 2500))
    )
    report = batchscope.check(splits, tokenizer=words)
    assert [
        (finding.batch, finding.row) for finding in report.findings if finding.severity == "error"
    ] == [("test", 200)]
    assert "<b>Row 200</b>" in report.html()
    assert batchscope.plan(dataset, capacity=512)["bin_index"].shape == (2500,)


def test_files_are_read_through_pyarrow(rows, tmp_path):
    words, dataset = rows
    table = pa.table(dataset.to_dict())
    parquet.write_table(table, tmp_path / "rows.parquet", row_group_size=600)
    feather.write_feather(table, tmp_path / "rows.arrow", chunksize=700)
    dataset.save_to_disk(tmp_path / "saved", num_shards=3)
    for given in (table, tmp_path / "rows.parquet", tmp_path / "rows.arrow", tmp_path / "saved"):
        assert places_in(batchscope.check(given, tokenizer=words)) == [
            ("chat.prompt-trained", 1700)
        ]

    cut = tmp_path / "cut.parquet"
    cut.write_bytes((tmp_path / "rows.parquet").read_bytes()[:-100])
    with pytest.raises(batchscope.Error, match=r"cut.parquet: is cut off or damaged"):
        batchscope.check(cut)
