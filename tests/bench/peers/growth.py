"""The time and peak memory of each area's command, at one size and at ten times that."""

import statistics
import subprocess
import time
from collections.abc import Iterator

from large_inputs import AREAS, Area
from workload import Place, scratch_place

HEADER = ("command", "1x", "ms", "MB", "10x: ms", "MB", "cores busy")


def measure(place: Place, area: Area) -> tuple[float, float, float]:
    """Milliseconds, megabytes and busy cores. GNU time's child does not inherit our own peak."""
    usage = place.folder / "usage.txt"
    (place.folder / "report.jsonl").unlink(missing_ok=True)
    command = [place.programs / "batchscope-cli", *area.command.split(), "--device", "cpu"]
    start = time.perf_counter()
    subprocess.run(
        ["/usr/bin/time", "-o", usage, "-f", "%M %P", *command],
        cwd=place.folder,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    milliseconds = 1000 * (time.perf_counter() - start)
    kilobytes, percent = usage.read_text().rstrip("%\n").split()
    return milliseconds, int(kilobytes) / 1000, int(percent) / 100


def growth_rows(parent: Place) -> Iterator[list[str]]:
    for name, area in AREAS.items():
        row = [name, f"{area.size:,} {area.unit}"]
        for size in (area.size, 10 * area.size):
            with scratch_place(parent) as place:
                area.write(place, size)
                runs = [measure(place, area) for _ in range(5)]
            milliseconds, megabytes, cores = map(statistics.median, zip(*runs, strict=True))
            row += [f"{milliseconds:,.0f}", f"{megabytes:,.0f}"]
        yield [*row, f"{cores:.1f}"]
