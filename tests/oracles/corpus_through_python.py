"""Holds the findings of the Python package against those of the CLI, on each `check` of a corpus.

Usage: corpus_through_python.py CLI CASES.jsonl FOLDER

Each input is given as a path. One that Python can load is also given as the objects that it holds.
"""

import importlib.util
import json
import os
import pickle
import subprocess
import sys
import types
import zipfile
from pathlib import Path

import numpy as np

import batchscope


class AnyClassUnpickler(pickle.Unpickler):
    """Makes up the classes of trainers that are not installed."""

    def find_class(self, module, name):
        try:
            return super().find_class(module, name)
        except (ImportError, AttributeError):
            return type(name, (), {"__module__": module})


def is_whole_to_torch(path):
    """torch.load gives one object of a file that was saved to twice, and reads no checksums."""
    archives = path.read_bytes().count(b"PK\x05\x06")
    if archives != 1:
        return archives == 0
    with zipfile.ZipFile(path) as archive:
        return all(each.CRC == 0 for each in archive.infolist()) or archive.testzip() is None


def objects_in(path):
    """Returns None if this environment cannot load the file."""
    try:
        if path.suffix == ".npz":
            return dict(np.load(path))
        if path.suffix == ".json":
            return json.loads(path.read_bytes())
        if path.suffix == ".pt" and is_whole_to_torch(path) and importlib.util.find_spec("torch"):
            import torch

            lenient = types.SimpleNamespace(
                __name__="pickle", Unpickler=AnyClassUnpickler, load=pickle.load
            )
            return torch.load(path, weights_only=False, pickle_module=lenient)
    except Exception:
        return None
    return None


def call_of(words):
    """Returns the operands and the keywords that a command line stands for."""
    operands, keywords = [], {}
    for before, word, after in zip(["", *words], words, [*words[1:], "--"], strict=False):
        if word.startswith("--"):
            keywords.setdefault(word[2:], []).append(True if after.startswith("--") else after)
        elif not before.startswith("--"):
            operands.append(Path(word))
    return operands, {
        key: values[0] if len(values) == 1 else values for key, values in keywords.items()
    }


def comparable(findings):
    """Why a tensor cannot be read is told in the words of whatever held it."""
    return [
        each | {"message": each["message"].partition(" cannot be read: ")[0]} for each in findings
    ]


def findings_of(given, keywords):
    try:
        return comparable(batchscope.check(given, **keywords).details["findings"])
    except batchscope.Error:
        return None


def main(cli, cases, folder):
    counts = {"paths": 0, "objects": 0, "differences": 0}
    for case in map(json.loads, cases.read_text().splitlines()):
        if case["args"][0] != "check":
            continue
        os.chdir(folder / case["name"])
        words = [
            word.replace("$TOKENIZERS", str(folder / "tokenizers")) for word in case["args"][1:]
        ]
        printed = subprocess.run(
            [cli, "check", *words, "--json"], capture_output=True, check=False
        ).stdout
        expected = comparable(json.loads(printed)["findings"]) if printed else None
        operands, keywords = call_of(words)
        for kind, given in (
            ("paths", operands),
            ("objects", objects_in(operands[0]) if len(operands) == 1 else None),
        ):
            if given is not None:
                counts[kind] += 1
                if (found := findings_of(given, keywords)) != expected:
                    counts["differences"] += 1
                    print(f"{case['name']}, as {kind}:\n  CLI:    {expected}\n  Python: {found}")
    print("corpus through Python:", ", ".join(f"{count} {kind}" for kind, count in counts.items()))
    return 1 if counts["differences"] or not counts["paths"] else 0


if __name__ == "__main__":
    sys.exit(main(*(Path(word).resolve() for word in sys.argv[1:])))
