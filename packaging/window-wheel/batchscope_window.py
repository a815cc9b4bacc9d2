"""Starts the window, which is a program of its own with its libraries beside it."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).with_name("batchscope_window_files") / "bin/batchscope"
    # These would lead to the plugins of another Qt, such as that of conda or of OpenCV.
    foreign = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH")
    environment = {name: value for name, value in os.environ.items() if name not in foreign}
    os.execve(program, ["batchscope", *sys.argv[1:]], environment)
