"""A grid's matrices, tasks by configs, and PriorTune's files for them."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import InputError
from .._files import PathName, reading, write_arrays
from .tasks import SCORE_NAMES, TASK_TYPES, kind_of

_BY_TASK = ("names", "kinds", "fingerprints")
_BY_CELL = ("validation", "test", "fitted", "work", "seconds", "delta")


def flipped(values: NDArray[Any], kinds: ArrayLike) -> NDArray[np.float64]:
    """Losses as scores in their native sign, or the reverse: ROC AUC is 1 less its loss."""
    return np.where(np.reshape(kinds, (-1, 1)) == "binary", 1 - values, values)


@dataclass(frozen=True, eq=False)
class Scores:
    """Losses are RMSE, 1 - ROC AUC or log loss. They are NaN where a fit failed or was not run."""

    names: NDArray[np.str_]
    kinds: NDArray[np.str_]
    fingerprints: NDArray[np.str_]
    """Of the tasks' content; empty where it is not known."""
    ids: NDArray[np.int64]
    validation: NDArray[np.float64]
    test: NDArray[np.float64]
    fitted: NDArray[np.bool_]
    work: NDArray[np.float32]
    """Counted, so it repeats; a unit is about a second. NaN where it is not known."""
    seconds: NDArray[np.float32]
    delta: NDArray[np.float32]
    """Tasks by configs by worlds: what resampling the validation rows adds to their loss."""

    def __post_init__(self) -> None:
        shape = (len(self.names), len(self.ids))
        if (len(set(self.names)), len(set(self.ids))) != shape or any(
            len(getattr(self, key)) != shape[0] for key in _BY_TASK
        ):
            raise InputError(
                "each task needs a type and a name of its own, and each config its own id"
            )
        if any(getattr(self, key).shape[:2] != shape for key in _BY_CELL) or self.delta.ndim != 3:
            raise InputError(f"every matrix must have {shape[0]} tasks by {shape[1]} configs")

    @classmethod
    def blank(cls, names: Sequence[str], ids: Sequence[int], worlds: int = 0) -> Self:
        """With no cell fitted."""
        shape = (len(names), len(ids))
        unknown = np.full(len(names), "", "U16")
        return cls(
            names=np.array(names, str),
            kinds=unknown.copy(),
            fingerprints=unknown,
            ids=np.array(ids, np.int64),
            validation=np.full(shape, np.nan),
            test=np.full(shape, np.nan),
            fitted=np.zeros(shape, bool),
            work=np.full(shape, np.nan, np.float32),
            seconds=np.full(shape, np.nan, np.float32),
            delta=np.zeros((*shape, worlds), np.float32),
        )

    @classmethod
    def from_losses(
        cls, validation: ArrayLike, test: ArrayLike, delta: ArrayLike | None = None
    ) -> Self:
        """Of regression tasks and configs that are numbered from 0."""
        losses = {"validation": np.asarray(validation, float), "test": np.asarray(test, float)}
        tasks, configs = losses["test"].shape
        blank = cls.blank([str(i) for i in range(tasks)], range(configs))
        blank.fitted[:], blank.kinds[:] = True, "regression"
        worlds = blank.delta if delta is None else np.asarray(delta, np.float32)
        return replace(blank, validation=losses["validation"], test=losses["test"], delta=worlds)

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        """Every fitted cell of `parts`, with tasks and configs in sorted order."""
        parts = [part for part in parts if part.fitted.size]
        names = sorted({str(name) for part in parts for name in part.names})
        ids = sorted({i for part in parts for i in part.ids.tolist()})
        whole = cls.blank(names, ids, min((part.worlds for part in parts), default=0))
        for part in parts:
            rows = np.searchsorted(whole.names, part.names)
            whole.kinds[rows], whole.fingerprints[rows] = part.kinds, part.fingerprints
            tasks, configs = np.nonzero(part.fitted)
            cells = (rows[tasks], whole.positions(part.ids)[configs])
            for key in _BY_CELL:
                values = part.delta[..., : whole.worlds] if key == "delta" else getattr(part, key)
                getattr(whole, key)[cells] = values[tasks, configs]
        return whole

    @property
    def worlds(self) -> int:
        return int(self.delta.shape[2])

    def positions(self, ids: Iterable[int]) -> NDArray[np.intp]:
        """The columns of the configs that have these ids."""
        columns = {config: column for column, config in enumerate(self.ids.tolist())}
        try:
            return np.array([columns[config] for config in ids], np.intp)
        except KeyError as error:
            raise InputError(f"the grid has no config {error.args[0]}") from None

    def take(self, tasks: ArrayLike | None = None, configs: ArrayLike | None = None) -> Self:
        """The rows and columns at these positions."""
        rows = slice(None) if tasks is None else np.asarray(tasks)
        columns = slice(None) if configs is None else np.asarray(configs)
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays |= {key: arrays[key][rows] for key in _BY_TASK}
        arrays |= {key: arrays[key][rows][:, columns] for key in _BY_CELL}
        arrays["ids"] = self.ids[columns]
        return type(self)(**arrays)

    def complete(self) -> Self:
        """The tasks on which every config was tried, and some config worked."""
        kept = self.fitted.all(axis=1) & np.isfinite(self.validation + self.test).any(axis=1)
        if not kept.any():
            raise InputError("no task has been fitted with every config; finish the grid first")
        if kept.all():
            return self
        warnings.warn(
            f"{(~kept).sum()} of {len(kept)} tasks are unfinished or failed, and left out",
            stacklevel=2,
        )
        return self.take(kept)

    def save(self, path: PathName, worlds: PathName | None = None) -> None:
        if worlds is not None:
            # First, and with its axes: after a kill between the two it still covers the old scores.
            write_arrays(
                worlds,
                {"delta": self.delta, "datasets": self.names, "config_ids": self.ids},
                compress=True,
            )
        arrays = {
            "validation": flipped(self.validation, self.kinds),
            "test": flipped(self.test, self.kinds),
            "available": np.isfinite(self.validation + self.test),
            "datasets": self.names,
            "metrics": [SCORE_NAMES[kind] for kind in self.kinds],
            "task_types": [TASK_TYPES[kind] for kind in self.kinds],
            "config_ids": self.ids,
        }
        ours = {key: getattr(self, key) for key in ("fingerprints", "fitted", "work", "seconds")}
        write_arrays(path, arrays | ours, compress=True)


def read_scores(path: PathName, worlds: PathName | None = None) -> Scores:
    """PriorTune's scores and, if given, its worlds. Of several folds it takes the first."""
    with reading(path, "a scores file"), np.load(path) as file:
        kinds = np.array([kind_of(name) for name in file["task_types"]], str)
        if file["metrics"].tolist() != [SCORE_NAMES[kind] for kind in kinds]:
            raise InputError(
                f"each task's metric must be its type's: {', '.join(SCORE_NAMES.values())}"
            )
        blank = Scores.blank(file["datasets"], file["config_ids"])
        arrays = {key: file[key] for key in ("validation", "test", "available")}
        arrays = {key: array[:, 0] if array.ndim == 3 else array for key, array in arrays.items()}
        available = arrays.pop("available")
        arrays = {
            key: np.where(available, flipped(array, kinds), np.nan) for key, array in arrays.items()
        }
        ours = {
            key: file[key] for key in ("fingerprints", "fitted", "work", "seconds") if key in file
        }
        scores = replace(blank, **({"kinds": kinds, "fitted": ~blank.fitted} | arrays | ours))
    if worlds is None:
        return scores
    with reading(worlds, "a worlds file"), np.load(worlds) as file:
        delta = file["delta"]
        for axis, (key, wanted) in enumerate(
            {"datasets": scores.names, "config_ids": scores.ids}.items()
        ):
            if key in file and not np.array_equal(file[key], wanted):
                positions = {label: i for i, label in enumerate(file[key].tolist())}
                delta = delta.take([positions[label] for label in wanted.tolist()], axis)
        return replace(scores, delta=delta)
