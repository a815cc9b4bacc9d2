"""Listing the tensors of a large file, as a whole process."""

import json
import subprocess
import sys

import torch

from workload import DisagreementError, Place, Timing, median_ms

LIST_IN_PYTHON = """
import json, sys, torch
tensors = torch.load(sys.argv[1], mmap=True)
print(json.dumps({name: list(tensor.shape) for name, tensor in tensors.items()}))
"""


def compare_open(place: Place) -> Timing:
    file = place.folder / "large.pt"
    torch.save({f"layer_{layer}": torch.randn(2048, 2048) for layer in range(64)}, file)

    def list_ours() -> bytes:
        return subprocess.check_output([place.programs / "batchscope-cli", "info", file, "--json"])

    def list_theirs() -> bytes:
        return subprocess.check_output([sys.executable, "-c", LIST_IN_PYTHON, file])

    ours = {tensor["name"]: tensor["shape"] for tensor in json.loads(list_ours())["tensors"]}
    if ours != json.loads(list_theirs()):
        raise DisagreementError("the names or shapes differ")
    baseline = f"Python with PyTorch {torch.__version__}, torch.load(mmap=True)"
    return Timing(median_ms(list_ours), median_ms(list_theirs, least_runs=5), baseline)
