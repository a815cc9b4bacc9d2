"""Checking a whole dataset of chats, as Parquet and as the Arrow files of `datasets`."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import torch

from chats import END, START, VOCABULARY, large_tokenizer, make_chats
from workload import Place, Tensors, Timing, median_ms, require_same

TOKENS = 200_000_000
PARTS = 20
ROWS_PER_BATCH = 1000
SCHEMA = pa.schema({"input_ids": pa.list_(pa.int32()), "labels": pa.list_(pa.int64())})


def chat_tables() -> Iterator[pa.Table]:
    """The parts of the dataset, with the types that `datasets` gives such columns."""
    for _ in range(PARTS):
        chats = make_chats(TOKENS // PARTS)
        offsets = chats["cu_seq_lens_q"].numpy()
        columns = [
            pa.ListArray.from_arrays(offsets, chats[name][0].numpy()) for name in SCHEMA.names
        ]
        yield pa.table(columns, names=SCHEMA.names).cast(SCHEMA)


def write_short_rows(place: Place, rows: int) -> Path:
    """Many rows of few tokens, one in a thousand of which has a wrong label."""
    path = place.folder / "rows.arrow"
    part = rows // PARTS
    with pa.ipc.new_stream(str(path), SCHEMA) as writer:
        for _ in range(PARTS):
            offsets = torch.randint(8, 16, (part + 1,)).cumsum(0).int()
            ids = torch.randint(VOCABULARY, (int(offsets[-1]),))
            labels = ids.index_fill(0, offsets[:-1].long(), -100)
            labels[offsets[:-1:1000] + 4] = -7
            columns = [
                pa.ListArray.from_arrays(offsets.numpy(), each.numpy()) for each in (ids, labels)
            ]
            writer.write_table(pa.table(columns, names=SCHEMA.names).cast(SCHEMA), ROWS_PER_BATCH)
    place.settings.write_text("version: 1")
    return path


def time_check(place: Place, dataset: Path) -> tuple[float, Tensors]:
    """The whole process, with all rules on chats, and with loading the tokenizer."""
    large_tokenizer().save(str(place.folder / "tokenizer.json"))
    command = [place.programs / "batchscope-cli", "check", dataset, "--json"]
    command += ["--tokenizer", place.folder / "tokenizer.json", "--vocab-size", str(VOCABULARY)]
    outputs: list[bytes] = []
    milliseconds = median_ms(
        lambda: outputs.append(subprocess.check_output([str(word) for word in command])), 5
    )
    report = json.loads(outputs[-1])
    figures = {name: report["dataset"][name] for name in ("rows", "tokens", "trained")}
    figures["turns"] = sum(role["turns"] for role in report["packing"]["chat"]["roles"].values())
    return milliseconds, {name: torch.tensor(figure) for name, figure in figures.items()}


def compare_dataset_parquet(place: Place) -> Timing:
    path = place.folder / "chats.parquet"
    with pq.ParquetWriter(path, SCHEMA) as writer:
        for table in chat_tables():
            writer.write_table(table, row_group_size=ROWS_PER_BATCH)
    ours_ms, ours = time_check(place, path)

    pa.set_cpu_count(len(os.sched_getaffinity(0)))
    rows = pq.read_metadata(path).num_rows
    require_same(ours, {"rows": torch.tensor(rows), "turns": torch.tensor(4 * rows)})

    def read_in_batches() -> int:
        return sum(map(len, pq.ParquetFile(path).iter_batches(ROWS_PER_BATCH)))

    fastest = min(median_ms(read_in_batches, 5), median_ms(lambda: pq.read_table(path), 5))
    return Timing(ours_ms, fastest, "pyarrow, which only reads it")


def count_trained(ids: list[int], labels: list[int], header: list[int], end: int) -> int:
    """Checks the range of the ids, the labels, and that just the answers are trained."""
    trained = 0
    is_answer = False
    for slot, (token, label) in enumerate(zip(ids, labels, strict=True)):
        if not 0 <= token < VOCABULARY:
            raise ValueError(f"id {slot} is no token")
        if label != -100:
            trained += 1
            if label != token or not (is_answer or ids[slot - 1] == end):
                raise ValueError(f"label {slot} is wrong")
        elif is_answer:
            raise ValueError(f"label {slot} is missing")
        if token == end:
            is_answer = False
        elif token == header[-1] and ids[slot + 1 - len(header) : slot + 1] == header:
            is_answer = True
    return trained


def compare_dataset_arrow(place: Place) -> Timing:
    path = place.folder / "chats.arrow"
    with pa.ipc.new_stream(str(path), SCHEMA) as writer:
        for table in chat_tables():
            writer.write_table(table, max_chunksize=ROWS_PER_BATCH)
    ours_ms, ours = time_check(place, path)

    header = large_tokenizer().encode(f"{START}assistant\n").ids
    end = large_tokenizer().token_to_id(END)
    tokens = trained = 0
    start = time.perf_counter()
    for batch in pa.ipc.open_stream(pa.memory_map(str(path))):
        for row in batch.to_pylist():
            tokens += len(row["input_ids"])
            trained += count_trained(row["input_ids"], row["labels"], header, end)
    loop_ms = 1000 * (time.perf_counter() - start)
    require_same(ours, {"tokens": torch.tensor(tokens), "trained": torch.tensor(trained)})
    return Timing(ours_ms, loop_ms, "a Python loop over the rows")
