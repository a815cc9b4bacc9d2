"""Saves batches under the names from which an audit reads the step and the rank."""

import contextlib
import itertools
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from . import _core, _objects

_MOST_DEPTH = 64

_unnumbered_steps = itertools.count()


def rank_and_world() -> tuple[int, int]:
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    if "RANK" in os.environ:
        return int(os.environ["RANK"]), int(os.environ.get("WORLD_SIZE", "1"))
    # To ask JAX for its process would start its devices.
    state = getattr(sys.modules.get("jax._src.distributed"), "global_state", None)
    return (state.process_id, state.num_processes) if state and state.client else (0, 1)


def _reserve(folder: Path, stem: str, suffix: str) -> tuple[Path, Path]:
    """Returns a free path, and a hidden file that keeps other writers from taking it too."""
    number = 0
    while True:
        path = folder / f"{stem}_n{number}{suffix}"
        temporary = folder / f".batchscope-{path.name}"
        with contextlib.suppress(FileExistsError):
            if not path.exists():
                temporary.touch(exist_ok=False)
                if not path.exists():
                    return path, temporary
                temporary.unlink()
        number += 1


class Snapshot:
    """A batch as plain containers of arrays, which loads without the classes of its trainer."""

    def __init__(self, batch: object) -> None:
        self.has_torch_tensors = False
        self.size = 0
        """This is roughly the size that the file will have, in bytes."""
        self._open: set[int] = set()
        self._content = self._plain(batch)

    def _plain(self, value: Any) -> object:
        self.size += 8
        if value is None or type(value) in (bool, int, float, str):
            return value
        if _objects.is_torch_tensor(value):
            return self._plain_tensor(value)
        if _objects.is_array(value):
            array = sys.modules["numpy"].asarray(value)
            self.size += array.nbytes
            return array.astype("float32") if _objects.is_extension_type(array.dtype) else array
        if id(value) in self._open:
            return "<cycle>"
        if len(self._open) > _MOST_DEPTH:
            raise _core.Error(f"The batch is nested more than {_MOST_DEPTH} deep.")
        self._open.add(id(value))
        simple: Any = value if type(value) in (dict, list, tuple) else _objects.simplify(value)
        if type(simple) is dict:
            plain: object = {self._plain(key): self._plain(item) for key, item in simple.items()}
        else:
            plain = (
                type(simple)(map(self._plain, simple))
                if type(simple) in (list, tuple)
                else self._plain(simple)
            )
        self._open.remove(id(value))
        return plain

    def _plain_tensor(self, tensor: Any) -> object:
        if reason := _objects.why_unreadable(tensor):
            return f"<{reason}>"
        self.has_torch_tensors = True
        tensor = _objects.local_part_of(tensor)
        self.size += tensor.numel() * tensor.element_size()
        if tensor.is_nested:
            return tensor.cpu()
        # Without a copy, a view would be saved with all of its storage.
        return tensor.as_subclass(sys.modules["torch"].Tensor).to("cpu", copy=True)

    def save(self, folder: Path, step: int, rank: int) -> Path:
        """Writes the batch under the first free number, so that no file is replaced. The file
        appears whole or not at all."""
        folder.mkdir(parents=True, exist_ok=True)
        data = sys.modules.get("torch.utils.data")
        worker = data.get_worker_info() if data else None
        stem = f"step_{step}_rank_{rank}" + (f"_w{worker.id}" if worker else "")
        suffix = ".pt" if self.has_torch_tensors else ".pkl"
        path, temporary = _reserve(folder, stem, suffix)
        try:
            with temporary.open("wb") as file:
                (sys.modules["torch"].save if self.has_torch_tensors else pickle.dump)(
                    self._content, file
                )
            return temporary.rename(path)
        except BaseException:
            temporary.unlink(missing_ok=True)
            raise


def dump(
    batch: object,
    /,
    folder: str | os.PathLike[str] = "dumps",
    *,
    step: int | None = None,
    rank: int | None = None,
) -> Path:
    """Saves a batch as `step_STEP_rank_RANK_nNUMBER.pt` in a folder, and returns its path.

    A batch without tensors of PyTorch becomes a `.pkl`. The number keeps the batches of one step
    apart. Without `step` the calls are counted, and without `rank` it is that of this process.
    """
    step = next(_unnumbered_steps) if step is None else int(step)
    return Snapshot(batch).save(Path(folder), step, rank_and_world()[0] if rank is None else rank)
