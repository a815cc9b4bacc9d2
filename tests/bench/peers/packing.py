"""Packing a speech batch, and checking a collated one."""

import importlib
import importlib.metadata
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import torch

from workload import Place, Tensors, Timing, lognormal_lengths, median_ms, require_same

PAD, PLACEHOLDER, EOS, VOCABULARY = 0, 1, 2, 150_000
WIDTH, SPLICES, CP = 2048, 3, 2


def nemo_packing() -> ModuleType:
    """NeMo's packer needs only PyTorch, but the packages around it import all of NeMo's needs."""
    spec = importlib.util.find_spec("nemo")
    if spec is None or spec.origin is None:
        raise ImportError("nemo-toolkit is not installed")
    name = "nemo.collections.speechlm2"
    for package in (name, f"{name}.parts"):
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [
            str(Path(spec.origin).parents[1].joinpath(*package.split(".")))
        ]
    return importlib.import_module(f"{name}.parts.packed_sequences")


def write_speech_batch(place: Place, rows: int, channels: int) -> Tensors:
    ids = torch.randint(EOS + 1, VOCABULARY, (rows, WIDTH))
    targets = torch.full_like(ids, -100)
    for row in range(rows):
        padding = int(torch.randint(WIDTH // 2, ()))
        answer = (padding + WIDTH) // 2
        ids[row, :padding] = PAD
        ids[row, padding + torch.randperm(answer - padding)[:SPLICES]] = PLACEHOLDER
        targets[row, answer:] = ids[row, answer:]
    lengths = torch.randint(100, 401, (rows * SPLICES,))
    batch = {"input_ids": ids, "target_ids": targets, "replacement_lens": lengths}
    vectors = {
        "embeds": torch.randn(rows, WIDTH, channels, dtype=torch.bfloat16),
        "replacements": torch.randn(int(lengths.sum()), channels, dtype=torch.bfloat16),
    }
    settings = {"pad-id": PAD, "placeholder-id": PLACEHOLDER, "cp": CP}
    place.write(batch | vectors if channels > 0 else batch, settings)
    return batch | vectors


def compare_packing(place: Place, channels: int) -> Timing:
    """NeMo always packs vectors, so for ids alone it gets vectors of no channels."""
    batch = write_speech_batch(place, 64, channels)
    replacements = list(batch["replacements"].split(batch["replacement_lens"].tolist()))
    packer = nemo_packing().pack_audio_into_text_embeds

    def pack() -> Tensors:
        ids, embeds, targets = batch["input_ids"], batch["embeds"], batch["target_ids"]
        return packer(ids, embeds, targets, replacements, PAD, PLACEHOLDER, cp_size=CP)

    ours_ms, ours = place.time_engine("pack")
    unwritten = {"qkv_format"} if channels > 0 else {"qkv_format", "inputs_embeds"}
    require_same(ours, {name: value for name, value in pack().items() if name not in unwritten})
    version = importlib.metadata.version("nemo-toolkit")
    return Timing(ours_ms, median_ms(pack), f"NeMo {version}, pack_audio_into_text_embeds")


def write_flattened_batch(place: Place, tokens: int) -> Tensors:
    """As transformers' DataCollatorWithFlattening makes it, with each prompt masked."""
    ends = lognormal_lengths(tokens // 100, 500, 4096).cumsum(0)
    offsets = torch.cat([torch.tensor([0]), ends[ends < tokens - 1], torch.tensor([tokens])])
    lengths = offsets.diff()
    positions = torch.arange(tokens) - offsets[:-1].repeat_interleave(lengths)
    ids = torch.randint(EOS + 1, VOCABULARY, (tokens,))
    ids[offsets[1:] - 1] = EOS
    labels = ids.masked_fill(positions <= lengths.repeat_interleave(lengths) // 3, -100)
    batch = {
        "input_ids": ids[None],
        "labels": labels[None],
        "position_ids": positions[None],
        "cu_seq_lens_q": offsets.int(),
    }
    place.write(batch, {"eos-id": EOS, "vocab-size": VOCABULARY})
    return batch


def compare_check(place: Place) -> Timing:
    batch = write_flattened_batch(place, 16_000_000)
    ours_ms, ours = place.time_engine("check")
    require_same(
        ours,
        {
            "findings": torch.tensor(0),
            "sequences": torch.tensor(len(batch["cu_seq_lens_q"]) - 1),
            "supervised": (batch["labels"] != -100).sum(),
        },
    )

    pairs = [(tensor.clone().numpy(), tensor.numpy()) for tensor in batch.values()]

    def copy() -> None:
        for target, source in pairs:
            np.copyto(target, source)

    return Timing(ours_ms, median_ms(copy), "one memcpy of each tensor, into touched memory")
