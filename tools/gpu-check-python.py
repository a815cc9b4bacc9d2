"""Runs a script, and then copies the interpreter and the modules that the script needed.

Its arguments are the path for the interpreter, the folder that is to be its PYTHONHOME, and then
the script with its own arguments.
"""

import runpy
import shutil
import sys
from pathlib import Path

interpreter, home, *sys.argv = sys.argv[1:]
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    shutil.copy(sys.executable, interpreter)
    for name, module in list(sys.modules.items()):
        if name != "__main__" and (source := getattr(module, "__file__", None)):
            target = Path(home) / Path(source).relative_to(sys.base_prefix)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
