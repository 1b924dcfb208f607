"""Tables, typed and dealt into folds that are the same for every contender."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError, Outline, Table
from .._files import Json
from .._manifest import Entry, find_entries, find_table, read_manifest, table_name
from .._reader import read_table


@dataclass(frozen=True)
class Settings:
    """What all cells of a run share."""

    folds: int = 4
    inner: int = 4
    """Folds of each training part, on which contenders are tuned."""
    own_split: bool = False
    """Use each table's own test file, in place of the outer folds."""
    cap: int | None = None
    """The most rows of a table, or of its training file."""
    seed: int = 0
    metric: str | None = None
    """To tune for. Tables that it does not suit have their task's default."""

    def __post_init__(self) -> None:
        if min(self.folds, self.inner) < 2:
            raise InputError("there must be two folds or more, outer and inner")
        if self.metric is not None:
            object.__setattr__(self, "metric", _core.describe_metric(self.metric)[0])


def metric_for(task: str, wanted: str | None) -> str:
    suits = wanted is not None and _core.describe_metric(wanted)[1] == (task == "regression")
    return wanted if wanted and suits else _core.default_metric(task)


@dataclass(frozen=True)
class Fold:
    """All that a contender is given. Classes are numbered from 0, and the test rows have none."""

    train: Table
    test: Table
    options: Json
    """For `_core.Fit`."""
    classes: int
    """Zero for a regression."""
    inner: int


@dataclass(frozen=True)
class Case:
    """`labels`, `folds` and `rows` (positions in their file) are of the predicted rows."""

    entry: Entry
    task: str
    classes: list[str]
    """Of two, the second is the positive one."""
    content: int
    train: Table
    train_labels: NDArray[np.float64]
    test: Table | None
    rows: NDArray[np.int64]
    labels: NDArray[np.float64]
    folds: NDArray[np.int64]

    @classmethod
    def of(cls, entry: Entry, table: Table, settings: Settings, spelling: Json) -> Self:
        """`table` is the entry's training file. `spelling` has `fit`'s options for reading."""
        # Pandas puts its index last in a Parquet file.
        last = max(reversed(table.names), key=lambda name: not name.startswith("__index_level_"))
        entry = replace(entry, target=table.name_of(entry.target or last))
        options = entry.options | spelling | {"seed": settings.seed}
        whole = Outline(table, options)
        rows = np.array(whole.rows)
        if settings.cap is not None and len(rows) > settings.cap:
            rows = np.sort(np.random.default_rng(settings.seed).permutation(rows)[: settings.cap])
        table = table.take(rows.tolist(), [])
        options |= {
            "task": None if whole.classes else "regression",
            "classify": bool(whole.classes),
        }
        outline = Outline(
            table, options | {"folds": None if settings.own_split else settings.folds}
        )
        rows, labels, folds = rows[outline.rows], np.array(outline.labels), np.array(outline.folds)
        train, train_labels, test = table.take(outline.rows, [outline.target]), labels, None
        if settings.own_split:
            if entry.test is None:
                raise InputError(
                    f"{entry.name} has no test file; --own-split takes a manifest, or a folder "
                    "with train and test files"
                )
            test = read_table(entry.test, spelling.get("separator"), spelling.get("encoding"))
            known, labels = outline.label(test, options)
            rows, folds = known.astype(np.int64), np.zeros(len(known), np.int64)
            test = test.take(rows.tolist(), [test.name_of(outline.target)])
        classes = outline.classes
        if outline.task == "binary" and outline.positive == 0:
            classes, labels, train_labels = classes[::-1], 1 - labels, 1 - train_labels
        return cls(
            entry,
            outline.task,
            classes,
            whole.content,
            train,
            train_labels,
            test,
            rows,
            labels,
            folds,
        )

    @property
    def fingerprint(self) -> str:
        arrays = (self.rows, self.labels, self.folds, self.train_labels)
        digest = blake2b(b"".join(array.tobytes() for array in arrays), digest_size=8)
        return f"{self.content:016x}{digest.hexdigest()}"

    def split(self, settings: Settings, options: Json) -> Iterator[Fold]:
        tuned = None if settings.metric == "ece" else settings.metric
        options = options | {
            "target": self.entry.target,
            "group": self.entry.group,
            "metric": metric_for(self.task, tuned),
            "seed": settings.seed,
        }
        options |= {"classify": True} if self.classes else {"task": "regression"}
        options |= {"positive": "1"} if self.task == "binary" else {}
        for fold in range(self.folds.max() + 1):
            held = self.folds == fold
            kept = np.flatnonzero(~held) if self.test is None else np.arange(len(self.train))
            train = self.train.take(kept.tolist(), [])
            train.add_numbers([options["target"]], self.train_labels[kept, np.newaxis])
            test = self.test or self.train.take(np.flatnonzero(held).tolist(), [])
            yield Fold(train, test, options, len(self.classes), settings.inner)


def read_collection(
    path: Path, target: str | None, task: str | None, group: str | None
) -> list[Entry]:
    """One table, a manifest, or a folder with either a manifest or tables."""
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if not path.is_dir() and table_name(path).casefold() != "manifest":
        if target is None:
            raise InputError(f"--target must name the column of {path} to predict")
        return [Entry(table_name(path), path, None, target, task, group)]
    folder = path if path.is_dir() else path.parent
    entries = read_manifest(folder) if find_table(folder, "manifest") else find_entries(folder)
    if not entries:
        raise InputError(f"{folder} has no manifest.csv, and no CSV, Parquet or ARFF file")
    return [
        replace(one, target=one.target or target, task=one.task or task, group=one.group or group)
        for one in entries
    ]
