"""Tasks on disk: PriorTune's data set folders, and collections of CSV files."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError
from ._files import Json, PathName, new_folder, read_json, reading
from .tasks import PARTS, SCORE_NAMES, TASK_TYPES, Task, check_name, kind_of


def info_of(task: Task) -> Json:
    return {"task": {"type": TASK_TYPES[task.kind], "score": SCORE_NAMES[task.kind]}}


def task_of(name: str, info: Json, arrays: dict[str, NDArray[Any]]) -> Task:
    """From PriorTune's arrays, of which any that hold features may be absent or empty."""
    none: NDArray[Any] = np.empty((len(arrays["y"]), 0))
    x = {
        key: arrays[key] if key in arrays and arrays[key].size else none
        for key in ("x_num", "x_bin", "x_cat")
    }
    numbers = np.hstack([x["x_num"], x["x_bin"]])
    rows = (arrays[part] for part in PARTS)
    return Task(name, kind_of(info["task"]["type"]), numbers, x["x_cat"], arrays["y"], *rows)


def read_task(folder: PathName) -> Task:
    with reading(folder, "a data set") as path:
        files = [*path.glob("*.npy"), *path.glob("splits/default/*.npy")]
        arrays = {file.stem: np.load(file) for file in files}
        return task_of(path.resolve().name, read_json(path / "info.json"), arrays)


def write_task(task: Task, corpus: PathName) -> None:
    """As the folder `corpus/NAME`, unless it holds the same task already."""
    folder = Path(corpus) / task.name
    if folder.exists():
        if read_task(folder).fingerprint != task.fingerprint:
            raise InputError(f"{folder} holds another task; choose another folder")
        return
    with new_folder(folder) as draft:
        (draft / "splits/default").mkdir(parents=True)
        (draft / "info.json").write_text(json.dumps(info_of(task)))
        for key in ("x_num", "x_cat", "y", *PARTS):
            if getattr(task, key).size:
                np.save(
                    draft / ("splits/default" if key in PARTS else "") / key, getattr(task, key)
                )


def read_cells(path: Path) -> Any:  # noqa: ANN401
    """A CSV file as a pyarrow table of text, so that the engine types it as `fit` would."""
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    with reading(path, "a table"):
        parse = arrow_csv.ParseOptions(newlines_in_values=True)
        as_text = dict.fromkeys(arrow_csv.open_csv(path, None, parse).schema.names, pa.string())
        return arrow_csv.read_csv(path, None, parse, arrow_csv.ConvertOptions(column_types=as_text))


def engine_table(cells: Any, source: str) -> _core.Table:  # noqa: ANN401
    table = _core.Table(source)
    table.add_arrow(cells.__arrow_c_stream__())
    return table


def read_manifest(folder: Path) -> dict[str, Json]:
    """Each table's target and task, by its name."""
    with reading(folder / "manifest.csv", "a manifest") as path:
        rows = csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True))
        return {
            check_name(row["name"]): {"target": row["target"], "task": row.get("task") or None}
            for row in rows
        }


def _read_collection(folder: Path) -> Iterator[Task]:
    for name, options in read_manifest(folder).items():
        paths = (folder / name / f"{part}.csv.gz" for part in ("train", "test"))
        train, test = (engine_table(read_cells(path), str(path)) for path in paths)
        yield Task.from_engine(name, _core.task_from_tables(train, test, options))


def read_corpus(folder: PathName) -> Iterator[Task]:
    """The tasks of a folder of data set folders, of Parquet parts, or with a manifest.csv."""
    path = Path(folder)
    if (path / "manifest.csv").exists():
        return _read_collection(path)
    if any(path.glob("part-*.parquet")):
        from .parquet import read_tasks

        return read_tasks(path)
    if infos := sorted(path.glob("[!.]*/info.json")):
        return (read_task(info.parent) for info in infos)
    raise InputError(f"{path} has no manifest.csv, no part-*.parquet and no NAME/info.json")
