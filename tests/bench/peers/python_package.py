"""What the Python package costs a training step, and the start of a script."""

import os
import statistics
import subprocess
import sys

import batchscope
from chats import END, large_tokenizer, make_chats
from workload import DisagreementError, Place, Timing, median_ms

TOKENS = 32_768


def compare_python_check(place: Place) -> Timing:
    chats = make_chats(2 * TOKENS)
    batch = {
        name: chats[name][:, :TOKENS].clone() for name in ("input_ids", "labels", "position_ids")
    }
    large_tokenizer().save(str(place.folder / "tokenizer.json"))
    settings = {
        "tokenizer": place.folder,
        "eos_id": large_tokenizer().token_to_id(END),
        "vocab_size": 150_000,
    }
    report = batchscope.check(batch, **settings)
    if not report.passed or "turns" not in report.details["judged"]:
        raise DisagreementError(str(report))
    return Timing(
        median_ms(lambda: batchscope.check(batch, **settings).passed, 501),
        0.5,
        "a budget of 0.5 ms",
    )


def compare_python_import(place: Place) -> Timing:
    script = "from time import perf_counter as now; a = now(); import batchscope; print(now() - a)"
    # An installed package has its byte code ready, as this one has after the first run.
    environment = {
        name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
    }
    seconds = [
        float(subprocess.check_output([sys.executable, "-c", script], env=environment))
        for _ in range(16)
    ]
    return Timing(1000 * statistics.median(seconds[1:]), 50, "a budget of 50 ms")
