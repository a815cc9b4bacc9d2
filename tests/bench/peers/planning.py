"""Best-fit packing of a list of lengths."""

import importlib.metadata
from collections import deque

import torch
from trl.data_utils import _SegmentTree

from workload import Place, Timing, lognormal_lengths, median_ms, require_same

CAPACITY = 4096


def write_lengths(place: Place, count: int) -> torch.Tensor:
    lengths = lognormal_lengths(count, 500, CAPACITY)
    place.write({"lengths": lengths}, {"capacity": CAPACITY})
    return lengths


def best_fit(lengths: list[int]) -> list[int]:
    """The bin of each length, found as TRL does. Its packer also moves tokens, and we do not."""
    rooms = _SegmentTree(CAPACITY)
    waiting: list[deque[int]] = [deque() for _ in range(CAPACITY)]
    bin_of = [0] * len(lengths)
    opened = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        room = rooms.search(lengths[index])
        if room == 0:
            room, bin_of[index] = CAPACITY, opened
            opened += 1
        else:
            bin_of[index] = waiting[room].popleft()
            if not waiting[room]:
                rooms.remove(room)
        room -= lengths[index]
        if room > 0 and not waiting[room]:
            rooms.add(room)
        waiting[room].append(bin_of[index])
    return bin_of


def compare_plan(place: Place) -> Timing:
    lengths = write_lengths(place, 100_000).tolist()
    ours_ms, ours = place.time_engine("plan")
    require_same(ours, {"bin_index": torch.tensor(best_fit(lengths))})
    baseline = f"best fit in Python, on the segment tree of TRL {importlib.metadata.version('trl')}"
    return Timing(ours_ms, median_ms(lambda: best_fit(lengths)), baseline)
