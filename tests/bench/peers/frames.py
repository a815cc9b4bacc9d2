"""How quickly the window comes up, and how long its frames take on large inputs."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from large_inputs import AREAS, write_report
from scanning import write_short_rows
from workload import Place, Timing, median_ms, scratch_place

HEADER = ("view", "input", "median ms", "worst ms")

# A workspace, its views, and the area whose input it shows at ten times the size.
VIEWS = (
    ("packing", "rows,text,attention,sequences", "check"),
    ("plan", "main", "plan"),
    ("positions", "main", "positions"),
    ("bev", "map,side,compare,intervals", "bev"),
    ("profiling", "rows,query,accuracy,compare,mapping", "latency"),
    ("trtllm", "tree,paths", "trtllm"),
    ("tensors", "main", "stats"),
)


def compare_frame(place: Place) -> Timing:
    runs = place.run_benchmarks("frame_bench", "--benchmark_filter=^pan/")["median"]

    def worst_at(tokens: int) -> float:
        return max(ms for name, ms in runs.items() if f"/tokens:{tokens}/" in name)

    return Timing(worst_at(16_000_000), worst_at(16_000), "our own repaint at 16,000 tokens")


def view_rows(
    place: Place, workspace: str, views: str, path: Path, size: str
) -> Iterator[list[str]]:
    runs = place.run_benchmarks("window_bench", workspace, views, str(place.settings), str(path))
    for name, median in runs["median"].items():
        view = f"{workspace} {name.partition('/')[0]}".removesuffix(" main")
        yield [view, size, f"{median:.1f}", f"{runs['max'][name]:.1f}"]


def frame_rows(parent: Place) -> Iterator[list[str]]:
    for workspace, views, name in VIEWS:
        area = AREAS[name]
        with scratch_place(parent) as place:
            place.settings.write_text("version: 1")
            area.write(place, 10 * area.size)
            path = place.input if place.input.exists() else place.folder
            yield from view_rows(place, workspace, views, path, f"{10 * area.size:,} {area.unit}")
    with scratch_place(parent) as place:
        yield from view_rows(place, "run", "main", write_report(place, 500_000), "500,000 dumps")
    with scratch_place(parent) as place:
        dataset = write_short_rows(place, 10_000_000)
        yield from view_rows(place, "dataset", "main", dataset, "10,000,000 rows")


def first_picture_ms(place: Place) -> float:
    """The whole process, so it also counts writing the picture and closing down."""
    picture = place.folder / "first.png"
    command = [place.programs / "batchscope", "--sample", "speech", "--screenshot", picture]
    return median_ms(lambda: subprocess.check_output([str(word) for word in command]))
