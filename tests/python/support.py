"""Inputs and helpers that several of the tests share."""

import json
import subprocess
import sys

import numpy as np


def cli(*arguments, **options):
    """Runs batchscope-cli as the wheel provides it."""
    command = [sys.executable, "-m", "batchscope", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def cli_json(*arguments):
    return json.loads(cli(*arguments, "--json").stdout)


def rules_of(report):
    return [finding.rule for finding in report.findings]


def sound_batch(seed=0):
    ids = np.random.default_rng(seed).integers(10, 90, (2, 12))
    mask = np.arange(12) < np.array([[12], [8]])
    return {
        "input_ids": ids * mask,
        "attention_mask": mask.astype(np.int64),
        "labels": np.where(mask, ids, -100),
    }


def faulty_batch(seed=0):
    """Its padding is trained. The first of those four tokens may be an EOS, so three offend."""
    batch = sound_batch(seed)
    return batch | {"labels": batch["input_ids"].copy()}


PADDING_TRAINED = "packing.padding-supervised"
