"""Checking chats with their turns, and loading a large tokenizer."""

from functools import cache
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer, Tokenizer

from workload import Place, Tensors, Timing, lognormal_lengths, median_ms, require_same

VOCABULARY = 150_000
START, END = "<|im_start|>", "<|im_end|>"


@cache
def source_texts() -> list[str]:
    """PyTorch's own code and prose, which is full of the brackets that markers begin with."""
    paths = sorted(Path(torch.__file__).parent.rglob("*.py"))
    return [path.read_text(errors="replace") for path in paths]


@cache
def large_tokenizer() -> Tokenizer:
    """A byte-level BPE as large as Qwen's. Like that, it may join letters and signs."""
    made = ByteLevelBPETokenizer()
    made.pre_tokenizer.use_regex = False
    lines = (line for text in source_texts() for line in text.splitlines(keepends=True))
    words = (f" {word}" for line in lines for word in line.split(" "))
    made.train_from_iterator(words, VOCABULARY, 1, False, [START, END])
    return Tokenizer.from_str(made.to_str())


def make_chats(tokens: int) -> Tensors:
    """Flattened chats of two questions, with the answers trained."""
    tokenizer = large_tokenizer()
    texts = tokenizer.encode_batch(source_texts()[::20])
    pool = torch.tensor([token for text in texts for token in text.ids])
    stop = torch.tensor(tokenizer.encode(f"{END}\n").ids)
    headers = [
        torch.tensor(tokenizer.encode(f"{START}{role}\n").ids) for role in ("user", "assistant")
    ]

    lengths = lognormal_lengths(tokens // 100, 125, 1024).clamp(min=8)
    turns = int((lengths.cumsum(0) < tokens).sum()) // 4 * 4
    starts = torch.randint(len(pool) - 1024, (turns,))
    ids, labels = [], []
    for turn, (start, length) in enumerate(zip(starts.tolist(), lengths.tolist(), strict=False)):
        ids.append(torch.cat([headers[turn % 2], pool[start : start + length], stop]))
        masked = len(headers[1]) if turn % 2 else len(ids[-1])
        labels.append(ids[-1].index_fill(0, torch.arange(masked), -100))
    sizes = torch.tensor([len(turn) for turn in ids]).view(-1, 4).sum(1)
    offsets = torch.cat([torch.tensor([0]), sizes.cumsum(0)])
    positions = torch.arange(int(offsets[-1])) - offsets[:-1].repeat_interleave(sizes)
    return {
        "input_ids": torch.cat(ids)[None],
        "labels": torch.cat(labels)[None],
        "position_ids": positions[None],
        "cu_seq_lens_q": offsets.int(),
    }


def compare_check_with_turns(place: Place) -> Timing:
    batch = make_chats(16_000_000)
    turns = 4 * (len(batch["cu_seq_lens_q"]) - 1)
    place.write(batch, {"eos-id": large_tokenizer().token_to_id(END), "vocab-size": VOCABULARY})
    without_ms, _ = place.time_engine("check")
    large_tokenizer().save(str(place.folder / "tokenizer.json"))
    settings = place.settings.read_text()
    place.settings.write_text(settings.replace("{", f'{{"tokenizer": "{place.folder}", ', 1))
    ours_ms, ours = place.time_engine("check")
    require_same(ours, {"turns": torch.tensor(turns)})
    return Timing(ours_ms, without_ms, "ours, with no tokenizer")


def compare_tokenizer(place: Place) -> Timing:
    path = str(place.folder / "tokenizer.json")
    large_tokenizer().save(path)
    ours_ms, ours = place.time_engine("tokenizer")
    require_same({"ids": torch.tensor(len(ours["offsets"]) - 1)}, {"ids": torch.tensor(VOCABULARY)})
    return Timing(ours_ms, median_ms(lambda: Tokenizer.from_file(path)), "tokenizers' from_file")
