import collections
import dataclasses
import gc
import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import batchscope
from support import PADDING_TRAINED, cli, cli_json, faulty_batch, rules_of, sound_batch


class OnDevice:
    """Stands for an array on a GPU, and counts how often it is copied."""

    def __init__(self, array, before_copy=lambda: None):
        self.array, self.dtype, self.shape = array, array.dtype, array.shape
        self.before_copy = before_copy
        self.copies = 0

    def __array__(self, dtype=None, copy=None):
        self.before_copy()
        self.copies += 1
        return self.array.copy()


@dataclasses.dataclass
class Collated:
    input_ids: object
    attention_mask: object
    labels: object


class Holder:
    def __init__(self, **values):
        self.__dict__.update(values, log=print, lock=threading.Lock())


def converted(convert):
    return lambda batch: {name: convert(value) for name, value in batch.items()}


def read_only(array):
    array.flags.writeable = False
    return array


FORMS = {
    "lists": converted(np.ndarray.tolist),
    "lists of NumPy scalars": converted(lambda array: [list(row) for row in array]),
    "rows": converted(list),
    "int32": converted(lambda array: array.astype(np.int32)),
    "big-endian": converted(lambda array: array.astype(">i8")),
    "Fortran order": converted(np.asfortranarray),
    "reversed strides": converted(lambda array: array[:, ::-1].copy()[:, ::-1]),
    "unaligned": converted(lambda array: np.append(0, array)[1:].reshape(array.shape)),
    "read-only": converted(read_only),
    "on a device": converted(OnDevice),
    "a mapping": collections.UserDict,
    "a dataclass": lambda batch: Collated(**batch),
    "a named tuple": lambda batch: collections.namedtuple("Batch", batch)(**batch),
    "a tuple": lambda batch: tuple(batch.values()),
    "any object": lambda batch: Holder(**batch),
    "nested": lambda batch: {
        "step": np.int64(3),
        "data": batch,
        "texts": np.array(["a", "b"]),
        "odd": [b"", object(), "\ud800", 10**400],
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_batch_gets_the_same_verdict(form):
    assert batchscope.check(FORMS[form](sound_batch())).findings == []
    report = batchscope.check(FORMS[form](faulty_batch()))
    assert not report.passed
    assert [(each.rule, each.count, each.row, each.index) for each in report.findings] == [
        (PADDING_TRAINED, 3, 1, 9)
    ]


@pytest.mark.parametrize(
    "name",
    ["chat", "prompt-trained", "label-leak", "pair", "rollout", "swapped-grid", "street-faulty"],
)
def test_a_batch_its_file_and_the_cli_agree(sample, name):
    path, tokenizer = sample(f"{name}.npz"), sample("tokenizer.json")
    settings = {} if name.startswith("street") else {"tokenizer": tokenizer}
    flags = [f"--{key}={value}" for key, value in settings.items()]
    expected = cli_json("check", path, *flags)
    assert batchscope.check(dict(np.load(path)), **settings).details == expected
    report = batchscope.check(path, **settings)
    assert report.details == expected
    printed = cli("check", path, *flags)
    assert (f"{report}\n", report.passed) == (printed.stdout, printed.returncode == 0)


def test_a_range_of_rows_has_no_step(sample):
    for rows in (range(0, 100, 10), slice(None, None, -1)):
        with pytest.raises(batchscope.Error, match=f"has a step of {rows.step}"):
            batchscope.check(sample("dataset"), rows=rows)
    assert batchscope.check(sample("dataset"), rows=range(100)).passed


@pytest.mark.parametrize("source", ["model", "model/tokenizer.json"])
def test_a_tokenizer_is_loaded_again_when_its_files_change(source):
    Path("model").mkdir()
    vocabulary = ", ".join(f'"w{index}": {index}' for index in range(1000))
    Path("model/tokenizer.json").write_text(
        '{"model": {"type": "WordLevel", "vocab": {' + vocabulary + "}}}"
    )
    ids = np.arange(2000, 2016).reshape(1, 16)
    batch = {"input_ids": ids, "labels": ids}
    batchscope.check(batch, tokenizer=source)
    for size, is_too_small in ((200000, False), (1500, True), (30000, False)):
        Path("model/config.json").write_text(f'{{"vocab_size": {size}}}')
        rules = rules_of(batchscope.check(batch, tokenizer=source))
        assert ("packing.id-range" in rules) == is_too_small


def test_settings_are_keywords():
    batch = faulty_batch()
    assert batchscope.check(batch, ignore="padding-supervised", cp=None).passed
    assert "packing.id-range" in rules_of(batchscope.check(batch, vocab_size=np.int64(50)))
    batch["y"] = batch.pop("labels")
    assert rules_of(batchscope.check(batch, map={"labels": "y"}, eos_id=[2, 3])) == [
        PADDING_TRAINED
    ]
    Path("saved.yaml").write_text("version: 1\nmap: [labels=y]\n")
    assert rules_of(batchscope.check(batch, settings=Path("saved.yaml"))) == [PADDING_TRAINED]


@pytest.mark.parametrize(
    ("batch", "settings", "words"),
    [
        ({"weights": np.ones(3)}, {}, "nothing to check.*weights"),
        (None, {}, "nothing to check"),
        (iter([]), {}, "takes one batch"),
        ("no/such.pt", {}, "no/such.pt"),
        (sound_batch(), {"padd_id": 0}, "no setting named padd_id.*pad-id"),
        (sound_batch(), {"cp": "two"}, "--cp"),
        (sound_batch(), {"ignore": "no-such-rule"}, "no-such-rule"),
        (sound_batch(), {"tokenizer": "no/model"}, "no/model"),
        (sound_batch(), {"tokenizer": 7}, "tokenizer is a int"),
        (pickle.loads(b"\x80\x02" + b"]" * 500 + b"a" * 499 + b"."), {}, "128"),
    ],
)
def test_bad_input_names_its_cause(batch, settings, words):
    with pytest.raises(batchscope.Error, match=words):
        batchscope.check(batch, **settings)


def test_an_array_that_cannot_be_read_is_no_silent_pass():
    batch = sound_batch()
    batch["labels"] = batch["labels"].astype(complex)
    assert rules_of(batchscope.check(batch)) == ["packing.unusable"]


def test_a_batch_may_hold_itself():
    batch = faulty_batch()
    batch["again"] = batch
    assert rules_of(batchscope.check(batch)) == [PADDING_TRAINED]


def test_only_what_the_rules_need_is_fetched_and_only_once():
    batch = converted(OnDevice)(sound_batch() | {"hidden": np.zeros((2, 12, 64), np.float32)})
    assert batchscope.check(batch).passed
    assert {name: array.copies for name, array in batch.items()} == {
        "input_ids": 1,
        "attention_mask": 1,
        "labels": 1,
        "hidden": 0,
    }


def test_a_failure_to_fetch_reaches_the_caller():
    def fail():
        raise MemoryError("the card is full")

    with pytest.raises(MemoryError, match="card is full"):
        batchscope.check(sound_batch() | {"labels": OnDevice(np.zeros((2, 12), int), fail)})


def test_host_arrays_are_borrowed_until_the_report_goes():
    batch = sound_batch()
    labels = weakref.ref(
        batch["labels"].base if batch["labels"].base is not None else batch["labels"]
    )
    report = batchscope.check(batch)
    batch["labels"][:] = batch["input_ids"]
    assert "offender error" in report.html()
    del batch
    gc.collect()
    assert labels() is not None
    del report
    assert labels() is None


def test_other_threads_run_during_a_check():
    """The check reads a pipe, which only another thread of this process fills."""
    os.mkfifo("pipe.pkl")
    writer = threading.Timer(
        0.05, lambda: Path("pipe.pkl").write_bytes(pickle.dumps(faulty_batch()))
    )
    writer.start()
    assert rules_of(batchscope.check("pipe.pkl")) == [PADDING_TRAINED]


def count_of_faults(seed):
    batch = {name: np.tile(array, (4000, 1)) for name, array in faulty_batch(seed).items()}
    return batchscope.check(batch).findings[0].count


def test_the_classes_of_pictures_are_no_text():
    pixels = np.random.default_rng(0).normal(size=(4, 3, 16, 16)).astype(np.float32)
    report = batchscope.check({"pixel_values": pixels, "labels": np.array([0, 2, 1, 2])})
    assert report.passed
    assert "packing" not in report.details


def test_threads_and_forked_workers_get_the_same_answers():
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(count_of_faults, range(8))) == [12000] * 8
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert workers.map_async(count_of_faults, range(4)).get(60) == [12000] * 4


def test_a_tokenizer_object_is_loaded_once_unless_it_changes(sample):
    class Tokenizer:
        saves = 0
        pad_token = None

        def save_pretrained(self, folder):
            self.saves += 1
            shutil.copy(sample("tokenizer.json"), folder / "tokenizer.json")

        def __len__(self):
            return 1000

    tokenizer = Tokenizer()
    batch = dict(np.load(sample("prompt-trained.npz")))
    for _ in range(3):
        assert rules_of(batchscope.check(batch, tokenizer=tokenizer)) == ["chat.prompt-trained"]
    assert tokenizer.saves == 1
    tokenizer.pad_token = "<eos>"
    batchscope.check(batch, tokenizer=tokenizer)
    assert tokenizer.saves == 2


def test_importing_and_checking_loads_no_framework():
    script = (
        "import sys, batchscope; batchscope.check({'input_ids': [[1, 2]]});"
        "print([name for name in ('torch', 'numpy', 'jax', 'pyarrow') if name in sys.modules],"
        " 'libcuda' in open('/proc/self/maps').read())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[] False\n"


def test_without_pyarrow_a_parquet_file_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "batchscope._arrow", raising=False)
    Path("rows.parquet").write_bytes(b"PAR1" + bytes(40) + b"PAR1")
    with pytest.raises(batchscope.Error, match=r"rows.parquet.*pip install 'pyarrow"):
        batchscope.check("rows.parquet")
