"""Times Batchscope beside its peers. `./run bench` sets up what this needs, and runs it."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import torch

import frames
import growth
from chats import compare_check_with_turns, compare_tokenizer
from estimates import compare_estimate, compare_fit
from opening import compare_open
from packing import compare_check, compare_packing
from planning import compare_plan
from pooling import compare_geometry, compare_pooling
from positions import compare_positions
from profiling import compare_lookup
from python_package import compare_python_check, compare_python_import
from scanning import compare_dataset_arrow, compare_dataset_parquet
from workload import DisagreementError, Place, Timing, scratch_place

# The least that the baseline's time over ours should be.
COMPARISONS: dict[str, tuple[float, Callable[[Place], Timing]]] = {
    "pack-ids": (40, partial(compare_packing, channels=0)),
    "pack-embeds": (8, partial(compare_packing, channels=2048)),
    "check": (0.6, compare_check),
    "check-turns": (0.67, compare_check_with_turns),
    "tokenizer": (2, compare_tokenizer),
    "dataset-parquet": (0.6, compare_dataset_parquet),
    "dataset-arrow": (50, compare_dataset_arrow),
    "plan": (100, compare_plan),
    "positions": (100, compare_positions),
    "bev-forward": (1.3, partial(compare_pooling, goes_backward=False)),
    "bev-backward": (10, partial(compare_pooling, goes_backward=True)),
    "bev-geometry": (8, compare_geometry),
    "lookup": (20, compare_lookup),
    "estimate": (8, compare_estimate),
    "estimate-fit": (1, compare_fit),
    "python-check": (1, compare_python_check),
    "python-import": (1, compare_python_import),
    "open": (200, compare_open),
    "frame": (0.9, frames.compare_frame),
}
PARTS = [*COMPARISONS, "views", "growth"]


def print_table(header: Sequence[str], widths: Sequence[int], rows: Iterable[list[str]]) -> None:
    """Prints each row as it is measured. A negative width aligns to the left."""

    def print_row(cells: Sequence[str]) -> None:
        pairs = zip(cells, widths, strict=True)
        print("  ".join(cell.rjust(width).ljust(-width) for cell, width in pairs), flush=True)

    print()
    print_row(header)
    for row in rows:
        print_row(row)


def comparison_rows(build: Place, names: list[str]) -> Iterator[list[str]]:
    results = []
    for name in names:
        target, compare = COMPARISONS[name]
        with scratch_place(build) as place:
            try:
                timing = compare(place)
            except DisagreementError as error:
                sys.exit(f"{name}: our output is not the baseline's. {error}")
        ratio = timing.baseline_ms / timing.ours_ms
        results.append({"name": name, **vars(timing), "ratio": ratio, "target": target})
        figures = (f"{figure:.2f}" for figure in (timing.ours_ms, timing.baseline_ms, ratio))
        yield [
            name,
            *figures,
            f"{target:g}",
            "met" if ratio >= target else "MISSED",
            timing.baseline,
        ]
    (build.folder / "bench.json").write_text(json.dumps(results, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("parts", nargs="*", help=f"by default all of: {', '.join(PARTS)}")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no {unknown[0]}. The parts are: {', '.join(PARTS)}")
    build = Place(arguments.build.resolve() / "bin", arguments.build.resolve())

    # oneTBB takes the same cores by itself.
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    print(f"On the CPU, with {torch.get_num_threads()} threads")
    if names := [name for name in COMPARISONS if name in parts]:
        header = ("name", "ours ms", "baseline ms", "ratio", "target", "", "baseline")
        print_table(header, (-15, 8, 11, 7, 6, -6, 0), comparison_rows(build, names))
    if "views" in parts:
        with scratch_place(build) as place:
            print(f"\nFrom the start to the first picture: {frames.first_picture_ms(place):.0f} ms")
        print_table(frames.HEADER, (-18, -24, 9, 8), frames.frame_rows(build))
    if "growth" in parts:
        print_table(growth.HEADER, (-9, -23, 6, 5, 8, 6, 10), growth.growth_rows(build))


if __name__ == "__main__":
    main()
