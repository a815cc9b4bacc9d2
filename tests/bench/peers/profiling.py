"""Latencies of matmuls whose sizes lie between the measured ones."""

import json
import random

import numpy as np
import torch

from workload import Place, Timing, median_ms, require_same

OP = "aten.mm.default"
MEASURED_ROWS = range(64, 64 * 101, 64)

Query = tuple[int, int, int]
Curves = dict[tuple[int, int], tuple[np.ndarray, np.ndarray]]


def write_database(place: Place, curve_count: int, query_count: int) -> tuple[Curves, list[Query]]:
    chance = random.Random(1)
    curves: Curves = {}
    lines = ["Input Shapes,Input Data Types,Duration(us)"]
    for curve in range(curve_count):
        k, n = 512 * (1 + curve // 10), 1024 * (1 + curve % 10)
        times = [round(5 + m * k * n * chance.uniform(1, 1.05) / 1e8, 3) for m in MEASURED_ROWS]
        curves[k, n] = np.array(MEASURED_ROWS, dtype=float), np.array(times)
        lines += [
            f'"{m},{k};{k},{n}",DT_BF16;DT_BF16,{time}'
            for m, time in zip(MEASURED_ROWS, times, strict=True)
        ]
    (place.folder / "MatMulV2.csv").write_text("\n".join(lines) + "\n")
    mapping = {"operator_mappings": {OP: {"kernel_type": "MatMulV2"}}}
    (place.folder / "op_mapping.yaml").write_text(json.dumps(mapping))

    between = [m for m in range(MEASURED_ROWS[0], MEASURED_ROWS[-1]) if m not in MEASURED_ROWS]
    weights = list(curves)
    queries = [(chance.choice(between), *chance.choice(weights)) for _ in range(query_count)]
    listed = [
        {"op": OP, "inputs": [{"shape": shape, "dtype": "bfloat16"} for shape in ([m, k], [k, n])]}
        for m, k, n in queries
    ]
    (place.folder / "queries.json").write_text(json.dumps({"queries": listed}))
    return curves, queries


def compare_lookup(place: Place) -> Timing:
    curves, queries = write_database(place, 100, 100_000)

    def look_up() -> list[float]:
        return [np.interp(m, *curves[k, n]) for m, k, n in queries]

    ours_ms, ours = place.time_engine("lookup")
    expected = torch.tensor(look_up(), dtype=torch.float64)
    require_same(ours, {"latency_us": expected}, tolerance=1e-12)
    baseline = f"a dict of curves, and NumPy {np.__version__}'s interp for each query"
    return Timing(ours_ms, median_ms(look_up), baseline)
