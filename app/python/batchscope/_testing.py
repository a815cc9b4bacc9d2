"""Checks the batches of a loader in a test, or before a launch."""

import itertools
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._commands import check_named, is_dataset, is_path
from ._objects import is_array, is_torch_tensor
from ._reports import FindingsError


def _is_one_input(given: Any) -> bool:
    if (
        isinstance(given, tuple | list)
        and given
        and (is_torch_tensor(given[0]) or is_array(given[0]))
    ):
        return True
    return (
        is_path(given)
        or is_dataset(given)
        or isinstance(given, Mapping)
        or not (isinstance(given, Iterable) or hasattr(given, "__getitem__"))
    )


def assert_clean(
    loader: Any,
    /,
    *,
    batches: int | None = 50,
    tokenizer: object = None,
    fail_on: str = "warning",
    **settings: object,
) -> None:
    """Raises FindingsError, an AssertionError, at the first batch that has an error or a warning.

    `loader` is anything that yields batches, or else one batch, a dataset or a path. `batches` says
    how many are taken, and None takes all. With `fail_on="error"`, warnings are let through.
    """
    __tracebackhide__ = True  # pytest then points at the caller.
    if batches is not None and batches < 1:
        raise _core.Error("batches must be 1 or more, or None for all.")
    checked = 0
    unjudged = ""
    for batch in [loader] if _is_one_input(loader) else itertools.islice(loader, batches):
        report = check_named(f"batch {checked}", batch, tokenizer, {**settings, "fail_on": fail_on})
        if not report.passed:
            raise FindingsError(str(report), report.findings)
        unjudged = unjudged or (
            "" if report._check.is_whole else f"batch {checked}: {report.verdict}"
        )
        checked += 1
    if checked == 0:
        raise _core.Error("The loader gave no batch, so nothing was checked.")
    if unjudged:
        warnings.warn(f"Batchscope could not judge everything. In {unjudged}.", stacklevel=2)
