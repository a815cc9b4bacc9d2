"""Batchscope shows what a model is really fed, and points at what is wrong.

    report = batchscope.check(batch, tokenizer=tokenizer)
    batchscope.assert_clean(loader, batches=50)
    batchscope.watch(trainer)

Each flag of `batchscope-cli` is a keyword here, so that `--pad-id 0` is `pad_id=0`.
"""

from . import _core
from ._commands import bev, check, estimate, pack, plan, positions, show
from ._core import Error
from ._dumps import dump
from ._hooks import watch
from ._reports import Finding, FindingsError, Report, Result
from ._testing import assert_clean
from ._watcher import Watcher

__version__ = _core.version().split()[0]

__all__ = [
    "Error",
    "Finding",
    "FindingsError",
    "Report",
    "Result",
    "Watcher",
    "assert_clean",
    "bev",
    "check",
    "dump",
    "estimate",
    "pack",
    "plan",
    "positions",
    "show",
    "watch",
]
