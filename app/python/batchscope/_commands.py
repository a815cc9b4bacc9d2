"""The commands of `batchscope-cli`, for what Python holds as well as for files."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._exit import before_exit
from ._models import files_of
from ._objects import describe, is_instance
from ._reports import FindingsError, Report, Result, in_frame


def _text_of(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    value = value.item() if hasattr(value, "item") else value
    return str(value).lower() if isinstance(value, bool) else str(value)


def values_of_setting(value: Any) -> list[str]:
    """Returns a keyword's value as the command line would have it."""
    if isinstance(value, Mapping):
        return [f"{key}={_text_of(item)}" for key, item in value.items()]
    if isinstance(value, slice | range):
        if value.step not in (None, 1):
            raise _core.Error(f"{value} has a step of {value.step}. Give a range without a step.")
        return [f"{value.start or 0}:{'' if value.stop is None else value.stop}"]
    if (
        isinstance(value, Iterable)
        and not isinstance(value, str)
        and getattr(value, "ndim", None) != 0
    ):
        return [_text_of(item) for item in value]
    return [_text_of(value)]


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_dataset(value: object) -> bool:
    return is_instance(value, "pyarrow", "Table") or any(
        is_instance(value, "datasets", name) for name in ("Dataset", "DatasetDict")
    )


def _call(
    command: str,
    given: Any,
    model: _core.Model,
    settings: Mapping[str, object],
    name: str = "batch",
) -> _core.Call:
    keywords = [
        (key, values)
        for key, value in settings.items()
        if value is not None and (values := values_of_setting(value))
    ]
    if is_path(given):
        return _core.Call(command, model, keywords, [os.fsencode(given)])
    if (
        isinstance(given, list | tuple)
        and given
        and all(map(is_path, given))
        and command == "check"
    ):
        return _core.Call(command, model, keywords, [os.fsencode(path) for path in given])
    if is_dataset(given):
        from ._arrow import splits_of

        call = _core.Call(command, model, keywords, [b"dataset"])
        call.set_splits(splits_of(given))
        return call
    if (
        hasattr(given, "__next__")
        or is_instance(given, "torch.utils.data", "DataLoader")
        or is_instance(given, "datasets", "IterableDataset")
    ):
        raise _core.Error(
            f"{command} takes one batch, and this is a {type(given).__name__}. Give it "
            "next(iter(loader)), or use assert_clean."
        )
    call = _core.Call(command, model, keywords, [name.encode()])
    call.set_batch(given, describe)
    return call


def require_known_settings(tokenizer: object, settings: Mapping[str, object]) -> None:
    """Raises Error if `check` would refuse these, whatever the batch."""
    _call("check", "", files_of(tokenizer if is_path(tokenizer) else None).loaded, settings)


@before_exit()
def check_named(
    name: str, batch: object, tokenizer: object, settings: Mapping[str, object]
) -> Report:
    files = files_of(tokenizer)
    return Report(_call("check", batch, files.loaded, settings, name).check(), files)


def check(batch: object, /, *, tokenizer: object = None, **settings: object) -> Report:
    """Says what is wrong with a batch, with a `datasets.Dataset`, or with what a path holds.

    A batch is any nest of mappings, tuples, dataclasses and lists that holds arrays of PyTorch,
    NumPy or JAX. `tokenizer` is a path, a model's name, or a tokenizer or processor of
    transformers. Raises Error if there is nothing to check.
    """
    return check_named("batch", batch, tokenizer, settings)


def _is_in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def show(batch: object, /, *, tokenizer: object = None, **settings: object) -> None:
    """Shows the text of a batch or a dataset, with its turns, what is trained, and its findings.

    A notebook gets a page, and anything else gets text. `row` and `sequence` choose a part.
    """
    files = files_of(tokenizer)
    call = _call("show", batch, files.loaded, settings)
    in_notebook = _is_in_notebook()
    call.run(sys.stdout.isatty() and not os.environ.get("NO_COLOR"), in_notebook)
    for note in call.notes:
        print(note, file=sys.stderr)
    if in_notebook:
        sys.modules["IPython"].display.display(
            {"text/html": in_frame(call.page), "text/plain": call.printed}, raw=True
        )
    else:
        print(call.printed, end="")


def _compute(
    command: str, given: object, tokenizer: object, settings: Mapping[str, object]
) -> Result:
    import numpy

    files = files_of(tokenizer)
    call = _call(command, given, files.loaded, {**settings, "json": True})
    is_fine = call.run(False, False)
    arrays = {
        name: numpy.frombuffer(content, dtype).reshape(shape)
        for name, dtype, shape, content in call.tensors()
    }
    result = Result(arrays, json.loads(call.printed), call.notes)
    if not is_fine:
        raise FindingsError("\n".join(map(str, result.findings)), result.findings)
    return result


def pack(batch: object, /, *, tokenizer: object = None, **settings: object) -> Result:
    """Packs the rows of a batch into one, as a trainer would."""
    return _compute("pack", batch, tokenizer, settings)


def positions(batch: object, /, *, tokenizer: object = None, **settings: object) -> Result:
    """Computes M-RoPE position ids. Raises FindingsError if the batch cannot have any."""
    return _compute("positions", batch, tokenizer, settings)


def bev(call: object, /, **settings: object) -> Result:
    """Pools camera features into a grid. Raises FindingsError if the inputs do not fit together."""
    return _compute("bev", call, None, settings)


def plan(
    lengths: object, /, *, capacity: int, tokenizer: object = None, **settings: object
) -> Result:
    """Compares ways to pack some lengths, or the samples of a batch or a dataset, into rows."""
    return _compute("plan", lengths, tokenizer, {**settings, "capacity": capacity})


def estimate(
    table: str | os.PathLike[str], shapes: Mapping[str, Any], /, **settings: object
) -> Result:
    """Estimates the times of shapes from a profiling table.

    `shapes` gives each column one value or an array, and these are broadcast together. The result
    has `latency_us`, `low_us` and `high_us`. They are NaN where `details` has a reason instead.
    """
    import csv
    import tempfile

    import numpy

    if not shapes:
        raise _core.Error('Give a shape, as in {"m": 3000, "n": 4096}.')
    columns = numpy.broadcast_arrays(*map(numpy.asarray, shapes.values()))
    with tempfile.TemporaryDirectory(prefix="batchscope-") as folder:
        queries = Path(folder, "shapes.csv")
        with queries.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(
                [shapes, *zip(*(column.ravel().tolist() for column in columns), strict=True)]
            )
        answered = _compute("estimate", table, None, {**settings, "queries": queries})
    arrays = {
        key: numpy.array([each.get(key) for each in answered.details["results"]], float).reshape(
            columns[0].shape
        )
        for key in ("latency_us", "low_us", "high_us")
    }
    return Result(arrays, answered.details, answered.notes)
