import sys
import types

import numpy as np
import pytest

import batchscope
from support import PADDING_TRAINED, cli, cli_json, faulty_batch, sound_batch


@pytest.mark.parametrize(
    ("command", "name", "settings"),
    [
        ("pack", "tiny", {"cp": 2}),
        ("pack", "speech", {}),
        ("positions", "video", {"variant": "vllm"}),
        ("bev", "street", {}),
        ("plan", "chat", {"capacity": 256}),
    ],
)
def test_results_are_those_that_the_cli_writes(sample, command, name, settings):
    path = sample(f"{name}.npz")
    details = cli_json(
        command, path, "-o", "out.npz", *(f"--{key}={value}" for key, value in settings.items())
    )
    result = getattr(batchscope, command)(dict(np.load(path)), **settings)
    assert result.details == details
    np.testing.assert_equal(dict(result), dict(np.load("out.npz")))
    assert all(array.flags.writeable for array in result.values())


def test_plain_lengths_are_planned():
    assert batchscope.plan([5, 3, 4, 4], capacity=8)["bin_fill"].tolist() == [8, 8]


def test_what_cannot_be_computed_raises_its_findings():
    batch = {"input_ids": [[151652, 151655, 151653]], "image_grid_thw": [[1, 3, 3]]}
    with pytest.raises(batchscope.FindingsError) as raised:
        batchscope.positions(batch, model="qwen2-vl")
    assert raised.value.findings[0].rule == "positions.bad-grid"


def test_estimates_have_the_shape_of_the_question(tmp_path):
    table = tmp_path / "times.csv"
    table.write_text(
        "m,n,latency_us\n"
        + "".join(f"{m},{n},{m * n}\n" for m in (1, 2, 4, 8) for n in (1, 2, 4, 8))
    )
    result = batchscope.estimate(
        table, {"m": [[2], [3], [99]], "n": np.array([4, 8])}, x=["m", "n"]
    )
    np.testing.assert_allclose(
        result["latency_us"], [[8, 16], [12, 24], [np.nan, np.nan]], rtol=1e-6
    )
    assert (result["low_us"][:2] <= result["high_us"][:2]).all()
    assert result.details["results"][-1]["reason"]


def test_show_prints_text_or_displays_a_page(sample, capsys, monkeypatch):
    path, tokenizer = sample("prompt-trained.npz"), sample("tokenizer.json")
    batchscope.show(path, tokenizer=tokenizer, row=0)
    assert capsys.readouterr().out == cli("show", path, "--tokenizer", tokenizer, "--row", 0).stdout

    shown = []
    notebook = types.SimpleNamespace(
        get_ipython=lambda: types.SimpleNamespace(kernel=None),
        display=types.SimpleNamespace(display=lambda bundle, raw: shown.append(bundle)),
    )
    monkeypatch.setitem(sys.modules, "IPython", notebook)
    batchscope.show(dict(np.load(path)), tokenizer=tokenizer)
    assert "about the harbour" in shown[0]["text/html"]
    assert capsys.readouterr().out == ""


def test_assert_clean_stops_at_the_first_faulty_batch():
    taken = []

    def loader():
        for seed in range(10):
            taken.append(seed)
            yield faulty_batch(seed) if seed == 4 else sound_batch(seed)

    batchscope.assert_clean(loader(), batches=4)
    assert taken == [0, 1, 2, 3]
    with pytest.raises(AssertionError, match=f"(?s)batch 4: 1 error.*{PADDING_TRAINED}"):
        batchscope.assert_clean(loader())


@pytest.mark.parametrize("batch", [faulty_batch(), tuple(faulty_batch().values())])
def test_assert_clean_takes_one_batch_too(batch):
    with pytest.raises(batchscope.FindingsError):
        batchscope.assert_clean(batch)


def test_assert_clean_lets_nothing_pass_in_silence():
    with pytest.raises(batchscope.Error, match="no batch"):
        batchscope.assert_clean([])
    with pytest.warns(UserWarning, match="no labels"):
        batchscope.assert_clean([{"input_ids": [[4, 5, 6]]}])

    warned = sound_batch()
    warned["labels"][0, 5] += 1
    batchscope.assert_clean([warned], fail_on="error")
    with pytest.raises(batchscope.FindingsError, match="label-mismatch"):
        batchscope.assert_clean([warned])
