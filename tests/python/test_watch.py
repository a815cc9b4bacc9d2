import copy
import gc
import pickle
import random
import shlex
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest

import batchscope
from support import PADDING_TRAINED, cli, faulty_batch, sound_batch


class Trainer:
    """It has what `watch` uses of the Trainer of transformers. tests/trainers runs the real
    ones."""

    def __init__(self, cp_size=1):
        self.model = types.SimpleNamespace(training=True)
        self.state = types.SimpleNamespace(global_step=100)
        self.args = types.SimpleNamespace(output_dir="out")
        self.accelerator = types.SimpleNamespace(
            parallelism_config=types.SimpleNamespace(cp_size=cp_size, tp_size=1)
        )
        self.data_collator = None

    def compute_loss(self, model, inputs, scale=1):
        return scale * int(inputs.pop("labels").sum())

    def train(self, batches):
        losses = []
        for batch in batches:
            losses.append(self.compute_loss(self.model, dict(batch), scale=2))
            self.state.global_step += 1
        return losses


def batches_with_faults_at(*steps, count=10):
    return [faulty_batch(step) if step in steps else sound_batch(step) for step in range(count)]


def saved_steps(folder="out/batchscope-dumps"):
    return sorted(int(path.name.split("_")[1]) for path in Path(folder).glob("step_*"))


def test_a_rule_is_logged_once_and_its_batches_are_saved(caplog):
    batches = batches_with_faults_at(5, 8)
    before = copy.deepcopy(batches), random.getstate(), np.random.get_state()
    trainer = Trainer()
    watcher = batchscope.watch(trainer)
    assert trainer.train(batches) == Trainer().train(batches)
    np.testing.assert_equal((batches, random.getstate(), np.random.get_state()), before)

    assert (watcher.checked, list(watcher.findings)) == (10, [PADDING_TRAINED])
    assert saved_steps() == [100, 101, 102, 105, 108]
    assert [record.levelname for record in caplog.records] == ["INFO", "ERROR"]
    assert "at step 105" in caplog.messages[1]
    suggested = shlex.split(caplog.messages[1].split("To see it: ")[1])
    assert PADDING_TRAINED in cli(*suggested[1:]).stdout


def test_an_error_stops_the_run_only_if_asked():
    trainer = Trainer()
    batchscope.watch(trainer, stop_on_error=True)
    with pytest.raises(batchscope.FindingsError, match=PADDING_TRAINED):
        trainer.train(batches_with_faults_at(4))
    assert (trainer.state.global_step, saved_steps()[-1]) == (104, 104)


def test_the_cap_on_disk_holds_across_restarts(caplog):
    for _ in range(2):
        trainer = Trainer()
        batchscope.watch(trainer, max_disk_bytes=4000, folder="kept")
        trainer.train(batches_with_faults_at(*range(10)))
    assert 2000 < sum(path.stat().st_size for path in Path("kept").iterdir()) <= 4000
    assert sum("max_disk_bytes" in message for message in caplog.messages) == 2


def test_a_lasting_fault_leaves_room_for_a_later_one():
    batches = batches_with_faults_at(*range(40), count=40)
    batches[-1]["input_ids"][0, 0] = -5
    trainer = Trainer()
    batchscope.watch(trainer)
    trainer.train(batches)
    assert saved_steps() == [*range(100, 120), 139]


def test_no_failure_of_its_own_ends_a_run(caplog):
    Path("out").write_text("a file where the folder would be")
    trainer = Trainer()
    trainer.processing_class = object()
    watcher = batchscope.watch(trainer, stop_on_error=True, fail_on="error")
    trainer.train([sound_batch(), *[{"labels": np.ones(3)}] * 30])
    assert watcher.checked == 1
    for words in (
        "without a tokenizer",
        "was not saved",
        "a batch was not checked",
        "watching ends here",
    ):
        assert sum(words in message for message in caplog.messages) == 1


def test_evaluation_is_passed_over_and_stopping_restores_the_trainer():
    trainer = Trainer()
    with batchscope.watch(trainer, every=3) as watcher:
        trainer.train(batches_with_faults_at())
        trainer.model.training = False
        trainer.train(batches_with_faults_at(*range(10)))
    assert (watcher.checked, watcher.findings) == (4, {})
    assert "compute_loss" not in vars(trainer)


def test_the_parallel_sizes_come_from_the_trainer(caplog):
    trainer = Trainer(cp_size=2)
    batchscope.watch(trainer)
    trainer.train(batches_with_faults_at(0, count=1))
    assert "--cp=2" in caplog.messages[-1]


def test_a_watched_trainer_can_be_pickled():
    trainer = Trainer()
    watcher = batchscope.watch(trainer)
    trainer.train(batches_with_faults_at(count=1))
    pickle.loads(pickle.dumps(trainer)).train(batches_with_faults_at(6))
    assert watcher.checked == 1
    assert 107 in saved_steps()


def test_a_loader_yields_its_own_batches():
    batches = batches_with_faults_at(7)
    loader = batchscope.watch(batches, first=0)
    assert len(loader) == 10
    assert all(given is own for given, own in zip(loader, batches, strict=True))
    assert saved_steps("batchscope-dumps") == [7]


def test_an_iterator_stays_one():
    batches = batches_with_faults_at(1)
    watched = batchscope.watch(iter(batches), first=0)
    assert next(watched) is batches[0]
    assert len(list(watched)) == 9
    assert list(watched.findings) == [PADDING_TRAINED]


def test_watchers_may_stop_in_any_order():
    trainer = Trainer()
    for watcher in [batchscope.watch(trainer), batchscope.watch(trainer)]:
        watcher.stop()
    assert "compute_loss" not in vars(trainer)


def test_a_daemon_thread_that_checks_lets_the_program_exit():
    program = """
import itertools, threading, numpy, batchscope
batches = itertools.repeat({"input_ids": numpy.arange(128).reshape(4, 32)})
has_begun = threading.Event()
def prefetch():
    for _ in batchscope.watch(batches, max_disk_bytes=0):
        has_begun.set()
threading.Thread(target=prefetch, daemon=True).start()
has_begun.wait()
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_watching_nothing_is_said(caplog):
    batchscope.watch(batches_with_faults_at())
    gc.collect()
    assert "for batch in batchscope.watch(loader)" in caplog.text


@pytest.mark.parametrize(
    ("target", "settings"),
    [
        (7, {}),
        (sound_batch(), {}),
        (Trainer(), {"padid": 0}),
        (Trainer(), {"every": 0}),
        (Trainer(), {"every": "2"}),
        (Trainer(), {"every": 1.5}),
        (Trainer(), {"tokenizer": "no/model"}),
    ],
)
def test_a_slip_in_the_call_is_raised_at_once(target, settings):
    with pytest.raises(batchscope.Error):
        batchscope.watch(target, **settings)


def test_a_setting_of_none_is_not_given():
    loader = batchscope.watch([faulty_batch()], ignore=None, max_disk_bytes=0, stop_on_error=True)
    with pytest.raises(batchscope.FindingsError, match=PADDING_TRAINED):
        list(loader)
