"""What every comparison is made of, and how either side is timed."""

import json
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from safetensors.torch import load_file, save_file

Tensors = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Place:
    """Where the programs are, and a folder for one workload's files."""

    programs: Path
    folder: Path

    @property
    def input(self) -> Path:
        return self.folder / "input.safetensors"

    @property
    def settings(self) -> Path:
        return self.folder / "settings.yaml"

    def write(self, tensors: Tensors, settings: Mapping[str, object]) -> None:
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, self.input)
        self.settings.write_text(json.dumps({"version": 1, **settings}))

    def time_engine(self, call: str) -> tuple[float, Tensors]:
        """The milliseconds of an engine call on the files here, and what it gave."""
        runs = self.run_benchmarks("engine_bench", call, str(self.folder))
        (milliseconds,) = runs["median"].values()
        return milliseconds, load_file(self.folder / "ours.safetensors")

    def run_benchmarks(self, program: str, *arguments: str) -> dict[str, dict[str, float]]:
        """The milliseconds of a Google Benchmark program, by statistic and then by benchmark."""
        flags = ["--benchmark_format=json", "--benchmark_repetitions=9", "--benchmark_min_time=0.1"]
        output = subprocess.check_output([self.programs / program, *flags, *arguments])
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for run in json.loads(output)["benchmarks"]:
            found[run.get("aggregate_name", "")][run["run_name"]] = run["real_time"]
        return found


@contextmanager
def scratch_place(parent: Place) -> Iterator[Place]:
    """An empty folder, and the same random numbers whatever ran before."""
    torch.manual_seed(1)
    with TemporaryDirectory(dir=parent.folder) as folder:
        yield Place(parent.programs, Path(folder))


@dataclass(frozen=True)
class Timing:
    ours_ms: float
    baseline_ms: float
    baseline: str


class DisagreementError(Exception):
    """The two sides did not compute the same, so their times mean nothing."""


def median_ms(work: Callable[[], object], least_runs: int = 9) -> float:
    """As on our side, a first run is not counted, and freeing the result is."""
    work()
    times: list[float] = []
    while len(times) < least_runs or sum(times) < 1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def require_same(ours: Tensors, theirs: Tensors, tolerance: float = 0) -> None:
    for name, expected in theirs.items():
        try:
            torch.testing.assert_close(
                ours[name], expected, rtol=tolerance, atol=tolerance, check_dtype=False
            )
        except AssertionError as error:
            raise DisagreementError(f"{name}: {error}") from error


def lognormal_lengths(count: int, median: float, longest: int) -> torch.Tensor:
    return (median * torch.randn(count).mul(0.8).exp()).long().clamp(2, longest)
