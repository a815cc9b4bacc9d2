"""Python kills its daemon threads as it exits, which aborts the process if one is in the engine."""

import atexit
import contextlib
import os
import threading
import time
from collections.abc import Iterator

_LONGEST_WAIT_SECONDS = 5

_threads_inside: list[int] = []
_is_exiting = threading.Event()


@contextlib.contextmanager
def before_exit() -> Iterator[None]:
    """The exit waits for this block. A daemon thread that comes too late for it ends silently."""
    _threads_inside.append(threading.get_ident())
    try:
        if _is_exiting.is_set() and threading.current_thread().daemon:
            raise SystemExit
        yield
    finally:
        with contextlib.suppress(ValueError):
            _threads_inside.remove(threading.get_ident())


@atexit.register
def _wait_for_threads() -> None:
    _is_exiting.set()
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while _threads_inside and time.monotonic() < deadline:
        time.sleep(0.001)


os.register_at_fork(after_in_child=_threads_inside.clear)
