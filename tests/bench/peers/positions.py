"""M-RoPE ids of prompts with many images."""

import torch
import transformers

from workload import Place, Tensors, Timing, median_ms, require_same

START, END, IMAGE = 151652, 151653, 151655
WIDTH, IMAGES_PER_ROW, MERGE = 32_768, 64, 2


def write_prompts(place: Place, rows: int) -> Tensors:
    sides = torch.randint(8, 23, (rows * IMAGES_PER_ROW, 2))
    ids = torch.randint(150_000, (rows * IMAGES_PER_ROW, WIDTH // IMAGES_PER_ROW))
    for stretch, tokens in zip(ids, sides.prod(1).tolist(), strict=True):
        stretch[: tokens + 2] = torch.tensor([START, *[IMAGE] * tokens, END])
    grids = torch.cat([torch.ones(len(sides), 1, dtype=torch.long), MERGE * sides], dim=1)
    batch = {"input_ids": ids.view(rows, WIDTH), "image_grid_thw": grids}
    place.write(batch, {"model": "qwen2-vl", "variant": "hf-5.17"})
    return batch


def compare_positions(place: Place) -> Timing:
    batch = write_prompts(place, 8)
    with torch.device("meta"):
        model = transformers.Qwen2VLModel(transformers.Qwen2VLConfig())
    types = (batch["input_ids"] == IMAGE).int()

    def number() -> tuple[torch.Tensor, torch.Tensor]:
        return model.get_rope_index(mm_token_type_ids=types, **batch)

    ours_ms, ours = place.time_engine("positions")
    ids, deltas = number()
    require_same(ours, {"position_ids": ids, "mrope_position_deltas": deltas})
    baseline = f"transformers {transformers.__version__}, Qwen2-VL's get_rope_index"
    return Timing(ours_ms, median_ms(number), baseline)
