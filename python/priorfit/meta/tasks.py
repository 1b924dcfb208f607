"""A table with fixed training, validation and test rows, laid out as PriorTune's data sets are."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._core import InputError, MetaTask

# PriorTune's names for each kind of task, and for its score.
TASK_TYPES = {"regression": "regression", "binary": "binclass", "multiclass": "multiclass"}
SCORE_NAMES = {"regression": "rmse", "binary": "roc-auc", "multiclass": "cross-entropy"}
PARTS = ("train", "val", "test")


def kind_of(task_type: str) -> str:
    for kind, name in TASK_TYPES.items():
        if task_type == name:
            return kind
    raise InputError(f"the task type {task_type!r} is not one of {', '.join(TASK_TYPES.values())}")


def check_name(name: str) -> str:
    """A task's name also names its folders."""
    if not name or name.startswith(".") or set(name) & set("/\\\0"):
        raise InputError(f"{name!r} cannot name a task: it must not start with '.' or hold a slash")
    return name


@dataclass(frozen=True, eq=False)
class Task:
    """`kind` is "regression", "binary" or "multiclass". Missing numbers are NaN, and missing
    category codes -1. Classes count from 0. `train`, `val` and `test` hold row numbers."""

    name: str
    kind: str
    x_num: NDArray[np.floating[Any]]
    x_cat: NDArray[np.integer[Any]]
    y: NDArray[Any]
    train: NDArray[np.integer[Any]]
    val: NDArray[np.integer[Any]]
    test: NDArray[np.integer[Any]]

    def __post_init__(self) -> None:
        check_name(self.name)
        if fault := self._fault():
            raise InputError(f"task {self.name}: {fault}")
        label_type = np.float32 if self.kind == "regression" else np.int64
        types = {"x_num": np.float32, "y": label_type} | dict.fromkeys(("x_cat", *PARTS), np.int64)
        for field, dtype in types.items():
            object.__setattr__(self, field, np.ascontiguousarray(getattr(self, field), dtype))

    def _fault(self) -> str | None:
        rows = np.concatenate([self.train, self.val, self.test])
        if self.kind not in TASK_TYPES:
            return f"its kind must be one of {', '.join(TASK_TYPES)}"
        if self.y.ndim != 1 or any(
            x.ndim != 2 or len(x) != len(self.y) for x in (self.x_num, self.x_cat)
        ):
            return "x_num and x_cat must be matrices with a row for each value of y"
        if self.x_num.size + self.x_cat.size == 0:
            return "it has no features"
        if not (len(self.train) and len(self.val) and len(self.test)):
            return "train, val and test each need rows"
        if rows.min() < 0 or rows.max() >= len(self.y) or len(np.unique(rows)) < len(rows):
            return "train, val and test must be different rows of the table"
        if not np.isfinite(self.y).all() or np.isinf(self.x_num).any():
            return "y must be finite, and x_num finite or NaN"
        if self.kind != "regression":
            classes = 2 if self.kind == "binary" else len(self.y)
            if not np.isin(self.y, np.arange(classes)).all():
                return "y must hold classes counted from 0"
        return None

    @classmethod
    def from_engine(cls, name: str, encoded: tuple[Any, ...]) -> Self:
        kind, x, levels, *rest = encoded
        coded = np.array(levels) > 0
        return cls(name, kind, x[:, ~coded], np.nan_to_num(x[:, coded], nan=-1), *rest)

    def to_engine(self) -> MetaTask:
        columns = list(self.x_num.T)
        levels = [0] * len(columns)
        for codes in self.x_cat.T:
            known = np.unique(codes[codes >= 0])
            columns.append(np.where(codes < 0, np.nan, np.searchsorted(known, codes)))
            levels.append(max(len(known), 1))
        rows = (getattr(self, part).tolist() for part in PARTS)
        return MetaTask(self.kind, np.array(columns, np.float64), levels, self.y, *rows)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any cell, label or split."""
        digest = blake2b(self.kind.encode(), digest_size=8)
        for array in (self.x_num, self.x_cat, self.y, self.train, self.val, self.test):
            digest.update(f"{array.shape}".encode() + array.tobytes())
        return digest.hexdigest()

    def load(self) -> Self:
        """So that a task can stand wherever a recipe for one can."""
        return self

    def capped(self, rows: int) -> Self:
        """With about `rows` training rows at most, of every class, and validation rows to match."""
        share = rows / len(self.train)
        if share >= 1:
            return self
        random = np.random.default_rng(0)
        strata = np.zeros_like(self.y) if self.kind == "regression" else self.y

        def sample(part: NDArray[Any]) -> NDArray[Any]:
            groups = (part[strata[part] == label] for label in np.unique(strata[part]))
            kept = [
                random.permutation(group)[: max(1, round(share * len(group)))] for group in groups
            ]
            return np.sort(np.concatenate(kept))

        train, val = sample(self.train), sample(self.val)
        return replace(self, train=train, val=val)
