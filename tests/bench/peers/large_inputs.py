"""An input for each area, whose size is a multiple of a base."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from packing import write_flattened_batch, write_speech_batch
from planning import write_lengths
from pooling import write_rig
from positions import write_prompts
from profiling import write_database
from workload import Place

RANKS = 10


def write_tensors(place: Place, rows: int) -> None:
    place.write({"hidden": torch.randn(rows, 4096)}, {})


def write_tree(place: Place, prompts: int) -> None:
    """The prompts and results of TensorRT-LLM's GPT-2 test, with two beams."""
    width, beams = 512, 2
    chance = np.random.default_rng(1)
    inputs = chance.integers(50_000, size=(prompts, width), dtype=np.int32)
    generated = chance.integers(50_000, size=(prompts * beams, width), dtype=np.int32)
    results = place.folder / f"data/gpt2/beam_search_{beams}"
    results.mkdir(parents=True)
    (place.folder / "models/rt_engine").mkdir(parents=True)
    np.save(place.folder / "data/input_tokens.npy", inputs)
    np.save(
        results / "output_tokens_fp16_plugin_packed_paged_tp1_pp1_cp1.npy",
        np.hstack([inputs.repeat(beams, axis=0), generated]),
    )
    place.settings.write_text(json.dumps({"version": 1, "base": True, "beam": beams}))


def dump_name(number: int) -> str:
    return f"step_{number // RANKS}/rank_{number % RANKS}.safetensors"


def write_run(place: Place, dumps: int) -> None:
    """Each dump has a token of its own, so that no rank and no step repeats another."""
    batch = write_flattened_batch(place, 8192)
    for number in range(dumps):
        batch["input_ids"][0, 0] = 100 + number
        dump = place.folder / "run" / dump_name(number)
        dump.parent.mkdir(parents=True, exist_ok=True)
        save_file(batch, dump)


def write_report(place: Place, lines: int) -> Path:
    """As audit would for a run in which every thousandth dump has a fault."""
    fault = {"rule": "packing.label-leak", "severity": "error", "message": "A leak", "count": 1}
    report = place.folder / "report.jsonl"
    with report.open("w") as file:
        for number in range(lines):
            tokens = 7000 + number * 37 % 1000
            record = {
                "file": dump_name(number),
                "status": "checked",
                "sequences": 12,
                "tokens": tokens,
                "trained": tokens * 2 // 3,
                "padding": 8192 - tokens,
                "longest": tokens // 3,
                "findings": [fault] if number % 1000 == 0 else [],
            }
            print(json.dumps(record), file=file)
    place.settings.write_text("version: 1")
    return report


@dataclass(frozen=True)
class Area:
    size: int
    unit: str
    write: Callable[[Place, int], object]
    command: str  # run in the place's folder


DUMP = "input.safetensors --settings settings.yaml"
AREAS = {
    "pack": Area(
        64,
        "rows",
        lambda place, rows: write_speech_batch(place, rows, 128),
        f"pack {DUMP} -o out.safetensors",
    ),
    "check": Area(1_600_000, "tokens", write_flattened_batch, f"check {DUMP}"),
    "plan": Area(1_000_000, "lengths", write_lengths, f"plan {DUMP}"),
    "positions": Area(8, "rows", write_prompts, f"positions {DUMP} -o out.safetensors"),
    "bev": Area(1, "samples", write_rig, f"bev {DUMP} -o out.safetensors"),
    "latency": Area(
        10_000,
        "rows and queries",
        lambda place, rows: write_database(place, rows // 100, rows),
        "latency . --queries queries.json --json",
    ),
    "trtllm": Area(1000, "prompts", write_tree, "trtllm ."),
    "stats": Area(4096, "rows", write_tensors, "info input.safetensors --stats"),
    "audit": Area(1000, "dumps", write_run, "audit run --settings settings.yaml -o report.jsonl"),
}
