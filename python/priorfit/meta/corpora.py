"""Tasks on disk: PriorTune's data set folders, and collections with a manifest."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError
from .._files import Json, PathName, new_folder, read_json, reading
from .._manifest import read_manifest
from .._reader import read_table
from .tasks import PARTS, SCORE_NAMES, TASK_TYPES, Task, kind_of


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


def _read_collection(folder: Path) -> Iterator[Task]:
    for entry in read_manifest(folder):
        if entry.test is None:
            raise InputError(f"{folder} has no test file for {entry.name}")
        tables = read_table(entry.train), read_table(entry.test)
        yield Task.from_engine(entry.name, _core.task_from_tables(*tables, entry.options))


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
