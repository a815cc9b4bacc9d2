"""Runs real steps of real trainers, with and without `watch`."""

import copy
import html
import json
import pickle
import subprocess
import sys
from pathlib import Path

import datasets
import lightning
import peft
import pytest
import torch
import transformers
import trl
from accelerate.data_loader import prepare_data_loader
from lightning.pytorch.utilities.data import _update_dataloader
from trl.experimental import orpo

import batchscope
import tiny


def plain_trainer(folder, is_faulty, **more):
    words = tiny.tokenizer()
    return transformers.Trainer(
        tiny.model(words),
        transformers.TrainingArguments(**tiny.arguments(folder), **more),
        data_collator=tiny.collator(words, is_faulty),
        train_dataset=tiny.tokenized_chats(words),
        processing_class=words,
    )


def smoothing_trainer(folder, is_faulty):
    """Its labels never reach the model."""
    return plain_trainer(folder, is_faulty, label_smoothing_factor=0.1)


def trl_trainer(kind, config, rows, words=None, **more):
    words = words or tiny.tokenizer()
    return kind(
        tiny.model(words),
        args=config,
        train_dataset=datasets.Dataset.from_list(rows),
        processing_class=words,
        **more,
    )


def sft_trainer(folder, is_faulty, **more):
    words = tiny.tokenizer()
    if is_faulty:
        words.chat_template = tiny.TEMPLATE.replace(
            "<|im_end|>{% endgeneration %}", "{% endgeneration %}<|im_end|>"
        )
    config = trl.SFTConfig(**tiny.arguments(folder), assistant_only_loss=True, **more)
    lora = peft.LoraConfig(r=2, target_modules=["q_proj"], task_type="CAUSAL_LM")
    return trl_trainer(
        trl.SFTTrainer,
        config,
        [{"messages": tiny.chat(seed)} for seed in range(32)],
        words,
        peft_config=lora,
    )


def packing_trainer(folder, is_faulty):
    return sft_trainer(folder, is_faulty, packing=True, max_length=96)


def pairs(are_identical):
    return [
        {
            "prompt": tiny.turn("user", seed),
            "chosen": tiny.turn("assistant", seed),
            "rejected": tiny.turn("assistant", seed if are_identical else -1 - seed),
        }
        for seed in range(16)
    ]


def dpo_trainer(folder, is_faulty):
    reference = tiny.model(tiny.tokenizer())
    return trl_trainer(
        trl.DPOTrainer,
        trl.DPOConfig(**tiny.arguments(folder)),
        pairs(is_faulty),
        ref_model=reference,
    )


def reward_trainer(folder, is_faulty):
    words = tiny.tokenizer()
    config = tiny.model(words).config
    config.num_labels = 1
    return trl.RewardTrainer(
        transformers.AutoModelForSequenceClassification.from_config(config),
        args=trl.RewardConfig(**tiny.arguments(folder)),
        train_dataset=datasets.Dataset.from_list(pairs(is_faulty)),
        processing_class=words,
    )


def orpo_trainer(folder, is_faulty):
    return trl_trainer(
        orpo.ORPOTrainer,
        orpo.ORPOConfig(**tiny.arguments(folder), remove_unused_columns=False),
        pairs(is_faulty),
    )


def kto_trainer(folder, is_faulty):
    rows = [
        {
            "prompt": tiny.turn("user", seed),
            "completion": tiny.turn("assistant", seed),
            "label": seed % 2 == 0,
        }
        for seed in range(16)
    ]
    if is_faulty:
        rows = [
            row
            | {
                "prompt": [
                    {"role": "user", "content": "<|im_start|>user\n" + row["prompt"][0]["content"]}
                ]
            }
            for row in rows
        ]
    reference = tiny.model(tiny.tokenizer())
    return trl_trainer(
        trl.KTOTrainer, trl.KTOConfig(**tiny.arguments(folder)), rows, ref_model=reference
    )


def grpo_trainer(folder, is_faulty):
    def reward(completions, **_):
        return [float(sum(map(ord, completion[0]["content"])) % 7) for completion in completions]

    # Sampling that is all but greedy makes the answers of a group identical.
    config = trl.GRPOConfig(
        **tiny.arguments(folder),
        num_generations=4,
        max_completion_length=12,
        top_k=1 if is_faulty else 0,
    )
    return trl_trainer(
        trl.GRPOTrainer,
        config,
        [{"prompt": tiny.turn("user", seed)} for seed in range(8)],
        reward_funcs=reward,
    )


FAULTS = {
    plain_trainer: "packing.padding-supervised",
    smoothing_trainer: "packing.padding-supervised",
    sft_trainer: "chat.stop-untrained",
    packing_trainer: "chat.stop-untrained",
    dpo_trainer: "rl.pair-identical",
    orpo_trainer: "rl.pair-identical",
    kto_trainer: "chat.malformed",
    grpo_trainer: "rl.group-identical",
}


def alarms_of(watcher):
    return [rule for rule, finding in watcher.findings.items() if finding.severity != "info"]


@pytest.mark.parametrize("make", FAULTS)
def test_sound_data_is_quiet_and_trains_as_without_watch(make, tmp_path, caplog):
    expected = tiny.outcome_of(make(tmp_path, False))
    trainer = make(tmp_path, False)
    watcher = batchscope.watch(trainer)
    assert tiny.outcome_of(trainer) == expected
    assert [
        record.message
        for record in caplog.records
        if record.name == "batchscope" and record.levelname != "INFO"
    ] == []
    assert (watcher.checked, len(watcher.saved)) == (3, 3)


@pytest.mark.parametrize("make", FAULTS)
def test_a_planted_fault_is_caught_and_its_dump_shows_it_again(make, tmp_path):
    trainer = make(tmp_path, True)
    watcher = batchscope.watch(trainer)
    trainer.train()
    assert FAULTS[make] in alarms_of(watcher)
    kept = tmp_path / "batchscope-dumps/.model"
    again = [batchscope.check(path, tokenizer=kept).findings for path in watcher.saved]
    assert any(watcher.findings[FAULTS[make]] in findings for findings in again)


@pytest.mark.parametrize("is_faulty", [False, True])
def test_the_rows_of_a_reward_model_are_pairs(tmp_path, is_faulty):
    trainer = reward_trainer(tmp_path, is_faulty)
    watcher = batchscope.watch(trainer)
    trainer.train()
    assert alarms_of(watcher) == (["rl.pair-identical"] if is_faulty else [])


def test_two_ranks_each_save_their_own_steps(tmp_path):
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        "--master-port=29631",
    ]
    subprocess.run(
        [*launch, Path(__file__).with_name("two_ranks.py"), tmp_path], check=True, timeout=500
    )
    dumps = tmp_path / "batchscope-dumps"
    assert sorted(path.name for path in dumps.glob("*.pt")) == [
        f"step_{step}_rank_{rank}_n0.pt" for step in range(3) for rank in range(2)
    ]
    audit = [
        sys.executable,
        "-m",
        "batchscope",
        "audit",
        dumps,
        "-o",
        tmp_path / "report.jsonl",
        "--tokenizer",
        dumps / ".model",
        "--json",
    ]
    summary = json.loads(subprocess.run(audit, capture_output=True, check=False).stdout)
    assert (summary["checked"], summary["with_errors"]) == (6, 3)


class Task(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.tokenizer = tiny.tokenizer()
        self.model = tiny.model(self.tokenizer)
        self.losses = []

    def training_step(self, batch, batch_idx):
        loss = self.model(**batch).loss
        self.losses.append(loss.item())
        return loss

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


def loader_of(words, is_faulty, **more):
    return torch.utils.data.DataLoader(
        tiny.tokenized_chats(words),
        batch_size=4,
        shuffle=True,
        collate_fn=tiny.collator(words, is_faulty),
        **more,
    )


def fit(task, folder, is_faulty, wrap=lambda loader: loader):
    quiet = {
        "logger": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }
    lightning.Trainer(max_steps=3, default_root_dir=folder, accelerator="cpu", **quiet).fit(
        task, wrap(loader_of(task.tokenizer, is_faulty))
    )
    return task.losses


@pytest.mark.parametrize("is_faulty", [False, True])
def test_lightning(tmp_path, is_faulty):
    expected = fit(Task(), tmp_path, is_faulty)
    task = Task()
    watcher = batchscope.watch(task)
    assert fit(task, tmp_path, is_faulty) == expected
    assert (watcher.checked, alarms_of(watcher)) == (
        3,
        ["packing.padding-supervised"] if is_faulty else [],
    )
    assert (
        "chat"
        in batchscope.check(
            watcher.saved[0], tokenizer=tmp_path / "batchscope-dumps/.model"
        ).details["packing"]
    )
    assert pickle.loads(pickle.dumps(task)).losses == expected


def test_a_watched_loader_keeps_its_order_under_lightning(tmp_path, caplog):
    expected = fit(Task(), tmp_path, True)
    assert (
        fit(Task(), tmp_path, True, lambda own: batchscope.watch(own, folder=tmp_path)) == expected
    )
    assert "packing.padding-supervised" in caplog.text


def test_a_watched_loader_can_still_be_sharded(tmp_path):
    rows = [{"input_ids": torch.arange(8) + 10 * row} for row in range(8)]
    loader = torch.utils.data.DataLoader(rows, batch_size=2)
    with batchscope.watch(loader, folder=tmp_path) as watched:
        shard = prepare_data_loader(watched, num_processes=2, process_index=1)
        assert [batch["input_ids"][0, 0].item() for batch in shard] == [20, 60]
        # This is how Lightning puts in its own sampler.
        sampler = torch.utils.data.DistributedSampler(rows, num_replicas=2, rank=0)
        assert len(list(_update_dataloader(watched, sampler))) == watched.checked == 2
        watched.pin_memory = True
        assert loader.pin_memory
        assert len(pickle.loads(pickle.dumps(watched))) == 4
    assert len(list(batchscope.watch(shard, folder=tmp_path))) == 2


def test_a_whole_graph_still_compiles(tmp_path, caplog):
    model = torch.nn.Sequential(torch.nn.Embedding(9, 2))
    batchscope.watch(model, folder=tmp_path)
    assert torch.compile(model, backend="eager", fullgraph=True)(torch.arange(4)).shape == (4, 2)
    assert "within one whole graph" in caplog.text


def test_tokens_that_are_added_later_are_known(tmp_path):
    words = copy.deepcopy(tiny.tokenizer())
    model = tiny.model(words)
    watcher = batchscope.watch(model, tokenizer=words, folder=tmp_path)
    for token in ("<one>", "<two>"):
        words.add_tokens([token])
        model.resize_token_embeddings(len(words))
        ids = torch.tensor([[20, 21, 22, len(words) - 1]])
        model(input_ids=ids)
        page = batchscope.check({"input_ids": ids}, tokenizer=words).html()
        assert token in html.unescape(page)
    assert (watcher.checked, alarms_of(watcher)) == (2, [])


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_model_is_watched_only_while_it_trains(tmp_path, is_compiled):
    words = tiny.tokenizer()
    model = tiny.model(words)
    watcher = batchscope.watch(model, tokenizer=words, folder=tmp_path)
    called = torch.compile(model, backend="eager") if is_compiled else model
    batch = next(iter(loader_of(words, True)))
    called(batch["input_ids"], batch["attention_mask"], labels=batch["labels"]).loss.backward()
    model.generate(batch["input_ids"][:1, :5], max_new_tokens=4)
    assert (watcher.checked, alarms_of(watcher)) == (1, ["packing.padding-supervised"])


def test_loaders_with_forked_workers(tmp_path):
    words = tiny.tokenizer()
    batchscope.assert_clean(loader_of(words, False, num_workers=2), tokenizer=words)

    def collate_and_check(rows):
        batch = tiny.collator(words, True)(rows)
        batchscope.dump(batch, tmp_path, step=0)
        return batchscope.check(batch, tokenizer=words).passed

    rows = tiny.tokenized_chats(words)
    assert (
        list(
            torch.utils.data.DataLoader(
                rows,
                batch_size=4,
                collate_fn=collate_and_check,
                num_workers=2,
                multiprocessing_context="fork",
            )
        )
        == [False] * 4
    )
    assert len(list(tmp_path.glob("*.pt"))) == 4
