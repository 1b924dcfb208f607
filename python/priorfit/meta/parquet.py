"""PriorTune's Parquet artifacts: data sets, splits, labels and predictions."""

import json
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import parquet

from .._core import InputError
from .._files import Json, PathName, new_folder, reading, replacing, require_replaceable
from .blocks import Block
from .corpora import info_of, task_of
from .grids import Grid
from .tasks import PARTS, Task

_TASKS_PER_FILE = 20
_CONFIGS_PER_ROW = 500
_SCORED = ("val", "test")


def _write_rows(path: Path, rows: list[Json]) -> None:
    with replacing(path) as draft:
        parquet.write_table(pa.Table.from_pylist(rows), draft, compression="zstd")


def _write_parts(folder: Path, rows_by_task: Iterator[list[Json]]) -> None:
    batches = iter(
        lambda: [row for rows in islice(rows_by_task, _TASKS_PER_FILE) for row in rows], []
    )
    with new_folder(folder) as draft:
        for number, rows in enumerate(batches):
            _write_rows(draft / f"part-{number:05}.parquet", rows)


def _read_rows(path: Path) -> Iterator[Json]:
    for batch in parquet.ParquetFile(path).iter_batches(batch_size=16):
        yield from batch.to_pylist()


def _npy(array: NDArray[Any]) -> bytes:
    file = BytesIO()
    np.save(file, array)
    return file.getvalue()


def _packed(array: NDArray[Any]) -> Json:
    return {"shape": list(array.shape), "dtype": str(array.dtype), "values": array.tobytes()}


def _unpacked(row: Json) -> NDArray[Any]:
    return np.frombuffer(row["values"], row["dtype"]).reshape(row["shape"])


def write_tasks(tasks: Iterable[Task], folder: PathName) -> None:
    def row_of(index: int, task: Task) -> list[Json]:
        arrays = {key: _npy(getattr(task, key)) for key in ("x_num", "x_cat", "y")}
        rows = {part: getattr(task, part) for part in PARTS}
        return [
            {
                "dataset_index": index,
                "dataset": task.name,
                **arrays,
                **rows,
                "info": json.dumps(info_of(task)),
            }
        ]

    _write_parts(Path(folder), (row_of(*numbered) for numbered in enumerate(tasks)))


def read_tasks(folder: PathName) -> Iterator[Task]:
    for path in sorted(Path(folder).glob("part-*.parquet")):
        with reading(path, "a part of PriorTune's data sets"):
            for row in _read_rows(path):
                arrays = {
                    key: np.load(BytesIO(row[key])) for key in ("x_num", "x_cat", "y") if row[key]
                }
                arrays |= {part: np.array(row[part]) for part in PARTS}
                name = row.get("dataset") or f"{row['dataset_index']:06}"
                yield task_of(name, json.loads(row["info"]), arrays)


def write_splits(tasks: Iterable[Task], path: PathName) -> None:
    require_replaceable(path, read_splits)
    rows = [
        {
            "dataset_index": index,
            "dataset": task.name,
            "source_name": task.name,
            "split": "default",
            "part": part,
            "indices": getattr(task, part),
            "info": json.dumps(info_of(task)),
        }
        for index, task in enumerate(tasks)
        for part in PARTS
    ]
    _write_rows(Path(path), rows)


def read_splits(path: PathName) -> dict[str, dict[str, dict[str, NDArray[np.int64]]]]:
    """Row numbers by data set, split and part. `dataclasses.replace(task, **parts)` applies one."""
    splits: dict[str, dict[str, dict[str, NDArray[np.int64]]]] = {}
    with reading(path, "PriorTune's splits") as file:
        for row in _read_rows(file):
            parts = splits.setdefault(row["dataset"], {}).setdefault(str(row["split"]), {})
            parts[row["part"]] = np.array(row["indices"], np.int64)
    return splits


def write_predictions(grid: Grid, folder: PathName, labels: PathName) -> None:
    """`dataset_index` is a task's row in the grid's scores."""
    if Path(labels).exists():
        raise InputError(f"{labels} exists, and other predictions may need it")
    label_rows = []

    def rows_of(index: int, name: str) -> list[Json]:
        block = grid.predictions(name)
        rows = []
        for part in _SCORED:
            key = {"dataset_index": index, "dataset": name, "split": part}
            label_rows.append(key | _packed(getattr(block, f"{part}_labels")))
            for first in range(0, len(block.ids), _CONFIGS_PER_ROW):
                ids = block.ids[first : first + _CONFIGS_PER_ROW].tolist()
                span = {"config_id_start": ids[0], "config_id_stop": ids[-1] + 1, "config_ids": ids}
                rows.append(key | span | _packed(getattr(block, part)[first : first + len(ids)]))
        return rows

    _write_parts(
        Path(folder), (rows_of(*numbered) for numbered in enumerate(grid.scores().names.tolist()))
    )
    _write_rows(Path(labels), label_rows)


def read_predictions(folder: PathName, labels: PathName) -> Iterator[Block]:
    with reading(labels, "PriorTune's labels") as file:
        truth = {(row["dataset"], row["split"]): _unpacked(row) for row in _read_rows(file)}
    waiting: dict[tuple[str, int], Json] = {}
    for path in sorted(Path(folder).glob("part-*.parquet")):
        with reading(path, "a part of PriorTune's predictions"):
            for row in _read_rows(path):
                name, ids = row["dataset"], np.array(row["config_ids"], np.int64)
                if (name, row["split"]) not in truth:
                    raise InputError(f"{labels} has no labels of {name}")
                parts = waiting.setdefault((name, row["config_id_start"]), {})
                parts[row["split"]] = _unpacked(row).astype(np.float32)
                if len(parts) < len(_SCORED):
                    continue
                del waiting[name, row["config_id_start"]]
                classified = "multiclass" if parts["val"].ndim == 3 else "binary"
                unknown = np.full(len(ids), np.nan)
                yield Block(
                    name=name,
                    kind="regression" if truth[name, "val"].dtype.kind == "f" else classified,
                    fingerprint="",
                    ids=ids,
                    val_labels=truth[name, "val"],
                    test_labels=truth[name, "test"],
                    val=parts["val"],
                    test=parts["test"],
                    work=unknown,
                    seconds=unknown,
                    errors=np.full(len(ids), ""),
                )
    if waiting:
        raise InputError(f"{folder}: data set {min(waiting)[0]} lacks its val or test predictions")
