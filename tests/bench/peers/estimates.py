"""Estimates of matrix products whose sizes lie between the measured ones on all three axes."""

import itertools

import numpy as np
import scipy
import torch
from scipy.interpolate import RegularGridInterpolator

from workload import Place, Timing, median_ms, require_same

FIT_BUDGET_MS = 200

# These are n, k and m, which make 100,000 rows.
AXES = [np.geomspace(256, 65536, count).round() for count in (40, 50, 50)]


def write_table(place: Place) -> np.ndarray:
    """Returns the microseconds. They are linear on each axis, which is SciPy's only rule too."""
    n, k, m = np.meshgrid(*AXES, indexing="ij")
    noise = np.random.default_rng(1).uniform(1, 1.002, m.shape)
    milliseconds = (0.05 + m * n * k / 3e11) * noise
    rows = zip(itertools.product(*AXES), milliseconds.flat, strict=True)
    lines = [f"gemm,{n:.0f},{k:.0f},{m:.0f},{time}" for (n, k, m), time in rows]
    (place.folder / "gemm_perf.csv").write_text("\n".join(["op_name,n,k,m,latency", *lines, ""]))
    return np.asarray(1000 * milliseconds)


def compare_estimate(place: Place) -> Timing:
    interpolator = RegularGridInterpolator(AXES, write_table(place))
    shapes = np.exp2(np.random.default_rng(2).uniform(8, 16, (1_000_000, 3))).round()
    place.write({"sizes": torch.from_numpy(shapes)}, {})

    ours_ms, ours = place.time_engine("estimate")
    expected = torch.from_numpy(interpolator(shapes))
    require_same({"times": ours["estimates"][:, 0]}, {"times": expected}, tolerance=1e-9)
    baseline = f"SciPy {scipy.__version__}'s RegularGridInterpolator, which gives no range"
    return Timing(ours_ms, median_ms(lambda: interpolator(shapes)), baseline)


def compare_fit(place: Place) -> Timing:
    points = torch.tensor(write_table(place).size)
    ours_ms, ours = place.time_engine("fit")
    require_same(ours, {"points": points})
    return Timing(ours_ms, FIT_BUDGET_MS, "a budget of 0.2 s for 100,000 rows")
