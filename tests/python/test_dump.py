import dataclasses
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import batchscope
from support import PADDING_TRAINED, cli_json, faulty_batch, sound_batch


def test_an_audit_reads_the_steps_and_the_ranks(monkeypatch):
    for step in range(3):
        batchscope.dump(sound_batch(step), step=step)
        monkeypatch.setenv("RANK", "1")
        path = batchscope.dump(
            faulty_batch(9) if step == 2 else sound_batch(step + 5), "dumps", step=np.int64(step)
        )
        monkeypatch.delenv("RANK")
    assert path == Path("dumps/step_2_rank_1_n0.pkl")
    summary = cli_json("audit", "dumps", "-o", "report.jsonl")
    assert summary["checked"] == 6
    assert PADDING_TRAINED in str(summary["rules"])


def test_no_dump_replaces_another():
    with ThreadPoolExecutor(4) as threads:
        paths = list(
            threads.map(lambda seed: batchscope.dump(sound_batch(seed), step=7), range(12))
        )
    assert sorted(paths) == sorted(Path("dumps").iterdir())
    for seed, path in enumerate(paths):
        np.testing.assert_equal(pickle.loads(path.read_bytes()), sound_batch(seed))


def test_a_dump_loads_without_the_classes_of_its_trainer():
    @dataclasses.dataclass
    class Params:
        cu_seqlens_q: object
        group: object

    batch = {
        "params": Params(np.array([0, 3]), threading.Lock()),
        "pair": (np.float32(1.5), None),
        "texts": np.array(["a", {"b": 2}], object),
    }
    batch["again"] = batch
    expected = {
        "params": {"cu_seqlens_q": np.array([0, 3]), "group": "<_thread.lock>"},
        "pair": (1.5, None),
        "texts": ["a", {"b": 2}],
        "again": "<cycle>",
    }
    np.testing.assert_equal(pickle.loads(batchscope.dump(batch).read_bytes()), expected)


def test_a_failed_write_leaves_nothing(monkeypatch):
    def fill_the_disk(content, file):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(pickle, "dump", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        batchscope.dump(sound_batch())
    assert list(Path("dumps").iterdir()) == []
