"""Runs `batchscope-cli` within Python, where it can use pyarrow."""

import os
import signal
import sys

from . import _core


def main() -> int:
    # Python would only take note of an interrupt, and act on it when the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.main([b"batchscope-cli", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
