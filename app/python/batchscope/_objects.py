"""Knows the arrays and the containers of other libraries, without importing any of them."""

import dataclasses
import enum
import numbers
import sys
from collections import UserList, deque
from collections.abc import Mapping
from typing import Any

from . import _core

_JAGGED_CLASS = "torch.nested._internal.nested_tensor._rebuild_njt"
_PLAIN_KINDS = "biuf"


def is_instance(value: object, module: str, name: str) -> bool:
    """Tests for a class without importing its module, which any instance would have loaded."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and isinstance(value, kind)


def inherits(value: object, *names: str) -> bool:
    return any(kind.__name__ in names for kind in type(value).__mro__)


def is_torch_tensor(value: object) -> bool:
    return is_instance(value, "torch", "Tensor")


def is_array(value: object) -> bool:
    """Returns whether NumPy can read a value as an array of numbers, as it can those of JAX."""
    if is_instance(value, "numpy", "generic") or not hasattr(type(value), "__array__"):
        return False
    dtype = getattr(value, "dtype", None)
    return is_instance(dtype, "numpy", "dtype") and _holds_numbers(dtype)


def _holds_numbers(dtype: Any) -> bool:
    return dtype.kind in _PLAIN_KINDS + "c" or is_extension_type(dtype)


def is_extension_type(dtype: Any) -> bool:
    """Returns whether a dtype is one that ml_dtypes has added to NumPy, such as bfloat16."""
    return bool(dtype.type.__module__ == "ml_dtypes")


def class_name_of(value: object) -> str:
    return f"{type(value).__module__}.{type(value).__qualname__}"


def _attributes_of(value: object) -> dict[str, object] | None:
    """Returns the arrays and plain values of an unknown object, unless it is part of a model.

    Its other attributes may lead anywhere, such as to the whole trainer.
    """
    if callable(value) or inherits(value, "Cache", "PreTrainedConfig", "PretrainedConfig"):
        return None
    names = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
    held = {name: getattr(value, name, None) for name in names}
    return {
        name: item
        for name, item in held.items()
        if isinstance(item, int | float | str | list | tuple | dict)
        or is_torch_tensor(item)
        or is_array(item)
    } or None


def simplify(value: Any) -> object:
    """Returns an object that is no array as a plain value, or as a list, a tuple or a dict."""
    if inherits(value, "NonTensorData"):
        return value.data
    if inherits(value, "NonTensorStack") or is_instance(value, "numpy", "ndarray"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value.items())
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", None)
        return dict(zip(fields, value, strict=True)) if fields else tuple(value)
    if isinstance(value, list | UserList | deque | range):
        return list(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    return _plain_value_of(value)


def _plain_value_of(value: Any) -> object:
    if is_instance(value, "numpy", "generic") and _holds_numbers(value.dtype):
        value = value.item()
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, str):
        return "".join(value)
    return _attributes_of(value) or f"<{class_name_of(value)}>"


def local_part_of(tensor: Any) -> Any:
    """Returns a torch tensor without its gradient, and of a DTensor the part that this rank
    holds."""
    tensor = tensor.detach()
    return tensor.to_local() if inherits(tensor, "DTensor") else tensor


def why_unreadable(tensor: Any) -> str | None:
    if tensor.is_meta or inherits(tensor, "FakeTensor"):
        return "a meta tensor has no values"
    if inherits(tensor, "DTensor") and any(place.is_partial() for place in tensor.placements):
        return "a partial DTensor holds only one rank's summand"
    if not tensor.is_nested and str(tensor.layout) != "torch.strided":
        return "a sparse tensor is not read"
    return None


def _describe_torch_tensor(tensor: Any) -> object:
    if reason := why_unreadable(tensor):
        return _core.Skipped(reason)
    tensor = local_part_of(tensor)
    if tensor.is_nested:
        if str(tensor.layout) != "torch.jagged":
            return list(tensor.unbind())
        parts = {
            "values": tensor.values(),
            "offsets": tensor.offsets(),
            "lengths": tensor.lengths(),
            "_ragged_idx": tensor._ragged_idx,
        }
        return _core.Record(_JAGGED_CLASS, [parts], {})

    def on_host() -> object:
        # If the engine made this call, it would lose a KeyboardInterrupt that is raised in it.
        return tensor.cpu().contiguous().__dlpack__()

    source = on_host() if tensor.is_cpu and tensor.is_contiguous() else on_host
    return _core.Array(str(tensor.dtype).removeprefix("torch."), tuple(tensor.shape), source)


def _describe_array(array: Any) -> object:
    numpy = sys.modules["numpy"]
    dtype = array.dtype

    def on_host() -> Any:
        host = numpy.asarray(array, dtype=dtype.newbyteorder("="), order="C")
        # Neither DLPack nor a buffer can carry every dtype, and only the bytes are needed.
        return host.reshape(-1).view("uint8")

    if not getattr(array, "is_fully_addressable", True):
        return _core.Skipped("it is spread over several processes; give each its own part")
    is_ready = type(array) is numpy.ndarray and array.flags.c_contiguous and dtype.isnative
    return _core.Array(dtype.name, tuple(array.shape), on_host() if is_ready else on_host)


def describe(value: object) -> object:
    """Tells the engine what an object is. An array on a GPU is copied only once a rule needs it."""
    if is_torch_tensor(value):
        return _describe_torch_tensor(value)
    if is_array(value):
        return _describe_array(value)
    plain = simplify(value)
    # The engine prefers what a tokenizer has made, and distrusts the tuples of unknown objects.
    is_told_by_class = inherits(value, "BatchEncoding", "BatchFeature") or not isinstance(
        value, Mapping | tuple
    )
    return (
        _core.Record(class_name_of(value), [], plain)
        if isinstance(plain, dict) and is_told_by_class
        else plain
    )
