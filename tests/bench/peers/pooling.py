"""BEV pooling on a six-camera car: forward, backward, and the ranks from calibration."""

import math

import torch
from torch.nn.functional import embedding_bag

from workload import Place, Tensors, Timing, median_ms, require_same

HEADINGS = (55, 0, -55, 110, 180, -110)
IMAGE_HEIGHT, IMAGE_WIDTH, DOWNSAMPLE = 256, 704, 16
BINS, ROWS, COLUMNS, CHANNELS, SIDE = 118, 16, 44, 80, 128
LOWER, STEP, CELLS = (-51.2, -51.2, -5), (0.8, 0.8, 8), (SIDE, SIDE, 1)
GEOMETRY = {
    "xbound": "-51.2,51.2,0.8",
    "ybound": "-51.2,51.2,0.8",
    "zbound": "-5,3,8",
    "dbound": "1,60,0.5",
    "input-size": f"{IMAGE_HEIGHT},{IMAGE_WIDTH}",
    "downsample": DOWNSAMPLE,
}


def calibration(samples: int) -> Tensors:
    """1600 x 900 cameras, scaled and cropped to the network's input."""
    poses = []
    for heading in HEADINGS:
        angle = math.radians(heading + 0.3)
        sine, cosine = math.sin(angle), math.cos(angle)
        poses.append(
            [
                [sine, 0, cosine, 0.71 + cosine],
                [-cosine, 0, sine, 0.53 * sine],
                [0, -1, 0, 1.57],
                [0, 0, 0, 1],
            ]
        )
    each = (samples, len(HEADINGS))
    return {
        "sensor2ego": torch.tensor(poses).expand(*each, 4, 4),
        "intrins": torch.tensor([[1260.0, 0, 810], [0, 1260, 480], [0, 0, 1]]).expand(*each, 3, 3),
        "post_rots": torch.tensor([0.44, 0.44, 1]).diag().expand(*each, 3, 3),
        "post_trans": torch.tensor([0.0, -140, 0]).expand(*each, 3),
        "bda": torch.eye(3).expand(samples, 3, 3),
    }


def build_ranks(rig: Tensors, dtype: torch.dtype) -> Tensors:
    """The steps of docs/bev.md, for one sample."""
    pose, intrinsics, post_rotation, post_shift, bda = (each[0].to(dtype) for each in rig.values())
    depths, vs, us = torch.meshgrid(
        1 + 0.5 * torch.arange(BINS, dtype=dtype),
        torch.linspace(0, IMAGE_HEIGHT - 1, ROWS, dtype=dtype),
        torch.linspace(0, IMAGE_WIDTH - 1, COLUMNS, dtype=dtype),
        indexing="ij",
    )
    seen = torch.stack([us, vs, depths], dim=-1).view(1, -1, 3)
    raw = (seen - post_shift[:, None]) @ post_rotation.inverse().mT
    rays = torch.cat([raw[..., :2] * raw[..., 2:], raw[..., 2:]], dim=-1)
    on_car = rays @ (pose[:, :3, :3] @ intrinsics.inverse()).mT + pose[:, None, :3, 3]
    offsets = (on_car @ bda.mT).view(-1, 3) - torch.tensor(LOWER, dtype=dtype)
    index = (offsets / torch.tensor(STEP, dtype=dtype)).long()

    points = ((index >= 0) & (index < torch.tensor(CELLS))).all(dim=1).nonzero()[:, 0]
    cells, order = (index[points, 1] * SIDE + index[points, 0]).sort(stable=True)
    points = points[order]
    pixels = ROWS * COLUMNS
    lengths = cells.unique_consecutive(return_counts=True)[1]
    return {
        "ranks_depth": points.int(),
        "ranks_feat": (points // (BINS * pixels) * pixels + points % pixels).int(),
        "ranks_bev": cells.int(),
        "interval_starts": (lengths.cumsum(0) - lengths).int(),
        "interval_lengths": lengths.int(),
    }


def features(samples: int) -> Tensors:
    each = (samples, len(HEADINGS))
    return {
        "depth": torch.randn(*each, BINS, ROWS, COLUMNS).softmax(dim=2),
        "feat": torch.randn(*each, ROWS, COLUMNS, CHANNELS),
    }


def write_rig(place: Place, samples: int) -> None:
    gradient = {"grad_out": torch.randn(samples, CHANNELS, 1, SIDE, SIDE)}
    place.write(calibration(samples) | features(samples) | gradient, GEOMETRY)


def compare_geometry(place: Place) -> Timing:
    """Trainers use float32, which is timed. That moves a few points, so float64 is compared."""
    rig = calibration(1)
    place.write(rig, GEOMETRY)
    ours_ms, ours = place.time_engine("bev")
    require_same(ours, build_ranks(rig, torch.float64))
    baseline_ms = median_ms(lambda: build_ranks(rig, torch.float32))
    return Timing(ours_ms, baseline_ms, "the same steps in PyTorch, in float32")


def compare_pooling(place: Place, goes_backward: bool) -> Timing:
    """PyTorch gets its indices ready: as int64, and with a bag for every cell. So ours has its
    plan ready, and the time to make that is reported beside it."""
    ranks = build_ranks(calibration(1), torch.float64)
    inputs = features(1)
    gradient = {"grad_out": torch.randn(1, CHANNELS, 1, SIDE, SIDE)} if goes_backward else {}
    place.write(ranks | inputs | gradient, {"bev-shape": f"1,1,{SIDE},{SIDE},{CHANNELS}"})
    sources, pixels = ranks["ranks_depth"].long(), ranks["ranks_feat"].long()
    bags = torch.searchsorted(ranks["ranks_bev"].long(), torch.arange(SIDE * SIDE))
    depth, feat = (each.requires_grad_(goes_backward) for each in inputs.values())

    def pool() -> Tensors:
        weights = depth.view(-1).index_select(0, sources)
        table = feat.view(-1, CHANNELS)
        cells = embedding_bag(pixels, table, bags, mode="sum", per_sample_weights=weights)
        output = cells.view(1, 1, SIDE, SIDE, CHANNELS).permute(0, 4, 1, 2, 3).contiguous()
        if not goes_backward:
            return {"output": output}
        grad_depth, grad_feat = torch.autograd.grad(output, (depth, feat), gradient["grad_out"])
        return {"output": output.detach(), "grad_depth": grad_depth, "grad_feat": grad_feat}

    plan_ms, _ = place.time_engine("bev-plan")
    ours_ms, ours = place.time_engine("bev-planned")
    require_same(ours, pool(), tolerance=1e-4)
    baseline = f"PyTorch {torch.__version__}, embedding_bag and permute"
    baseline += ", with autograd" if goes_backward else ""
    return Timing(ours_ms, median_ms(pool), f"{baseline}; our plan took {plan_ms:.2f} ms")
