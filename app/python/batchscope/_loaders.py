"""Watches the batches that a loader yields, without changing which ones those are."""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

from ._objects import is_instance
from ._watcher import Options, Surroundings, Watcher

Batch = TypeVar("Batch")

_HINT_IF_IDLE = (
    "Iterate over what it returns: for batch in batchscope.watch(loader). With Accelerate, watch "
    "the loader that prepare returns."
)


class WatchedLoader(Watcher, Generic[Batch]):
    """Yields the batches of any iterable, and has its attributes."""

    def __init__(self, loader: Iterable[Batch], options: Options) -> None:
        super().__init__(options, _HINT_IF_IDLE)
        self._loader = loader

    def __iter__(self) -> Iterator[Batch]:
        return map(self._pass_on, self._loader)

    def _pass_on(self, batch: Batch) -> Batch:
        self._observe(lambda: batch, lambda: self._counts.seen - 1, self._surroundings)
        return batch

    def _surroundings(self) -> Surroundings:
        collator = getattr(self._loader, "collate_fn", None)
        tokenizer = getattr(collator, "tokenizer", None)
        return Surroundings(
            tokenizer if hasattr(tokenizer, "save_pretrained") else None,
            settings={"task": "masked"} if getattr(collator, "mlm", None) is True else {},
        )

    def __len__(self) -> int:
        return len(self._loader)  # type: ignore[arg-type]

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_loader"), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return watch_loader, (self._loader, self._options)


class _WatchedIterator(WatchedLoader[Batch]):
    def __next__(self) -> Batch:
        return next(iter(self))


def _as_data_loader(loader: Any, watcher: WatchedLoader[Any]) -> Any:
    """Lightning and Accelerate shard only a real DataLoader, and Lightning makes another one of its
    class for that. So this is of a subclass, and shares all attributes with the loader."""
    kind = type(loader)

    def enter(self: Any) -> Any:
        return self

    members = {
        "__iter__": lambda self: map(watcher._pass_on, kind.__iter__(self)),
        "__reduce__": lambda self: watcher.__reduce__(),
        "__enter__": enter,
        "__exit__": lambda self, *_: watcher.stop(),
        "stop": lambda self: watcher.stop(),
        "findings": watcher.findings,
        "saved": watcher.saved,
        "checked": property(lambda self: watcher.checked),
    }
    watched: Any = object.__new__(type(kind.__name__, (kind,), members))
    object.__setattr__(watched, "__dict__", vars(loader))
    return watched


def watch_loader(loader: Iterable[Any], options: Options) -> Any:
    if isinstance(loader, Iterator):
        return _WatchedIterator(loader, options)
    watcher = WatchedLoader(loader, options)
    is_data_loader = is_instance(loader, "torch.utils.data", "DataLoader")
    return _as_data_loader(loader, watcher) if is_data_loader else watcher
