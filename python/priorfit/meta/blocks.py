"""The unit of a grid's work and storage: some configs' predictions on one task."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError
from .scores import Scores


def _compact(values: NDArray[Any]) -> NDArray[np.float32]:
    """Cut to 11 significant bits, which compress to half the size."""
    return (values.astype(np.float32).view(np.uint32) & np.uint32(0xFFFFE000)).view(np.float32)


@dataclass(frozen=True, eq=False)
class Block:
    """Predictions are configs by rows, with a third axis for multiclass. A binary task has the
    second class's probability, and a failed fit NaN."""

    name: str
    kind: str
    fingerprint: str
    ids: NDArray[np.int64]
    val_labels: NDArray[Any]
    test_labels: NDArray[Any]
    val: NDArray[np.float32]
    test: NDArray[np.float32]
    work: NDArray[np.float64]
    seconds: NDArray[np.float64]
    errors: NDArray[np.str_]

    def __post_init__(self) -> None:
        for labels, values in ((self.val_labels, self.val), (self.test_labels, self.test)):
            classes = values.shape[2:]
            wide_enough = len(classes) == 1 and classes[0] > labels.max()
            if values.shape[:2] != (len(self.ids), len(labels)) or not (
                wide_enough if self.kind == "multiclass" else not classes
            ):
                raise InputError(
                    f"task {self.name}: predictions of shape {values.shape[1:]} do not suit "
                    f"{len(labels)} rows of a {self.kind} task"
                )

    @classmethod
    def joined(cls, blocks: Sequence[Self], ids: Sequence[int] | None = None) -> Self:
        """One task's blocks as one, with all their configs or just `ids`, in that order."""
        have = np.concatenate([block.ids for block in blocks]).tolist()
        position = {config: i for i, config in enumerate(have)}
        if absent := set(ids or ()) - position.keys():
            raise InputError(f"task {blocks[0].name} has no predictions of config {min(absent)}")
        order = [position[config] for config in (sorted(position) if ids is None else ids)]
        arrays = {field.name: getattr(blocks[0], field.name) for field in fields(cls)}
        for key in ("ids", "val", "test", "work", "seconds", "errors"):
            arrays[key] = np.concatenate([getattr(block, key) for block in blocks])[order]
        return cls(**arrays)

    @property
    def seed(self) -> int:
        """Of the task's worlds."""
        return crc32(self.name.encode())

    def per_row(self, part: str) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """A part's labels, and predictions cut to the one number per row that losses need."""
        labels, values = getattr(self, f"{part}_labels"), getattr(self, part)
        if self.kind == "multiclass":
            values = values[:, np.arange(len(labels)), labels] / values.sum(axis=2)
        return labels.astype(np.float64), np.ascontiguousarray(values, np.float32)

    def to_engine(self) -> _core.BlendTask:
        (val_labels, val), (test_labels, test) = self.per_row("val"), self.per_row("test")
        return _core.BlendTask(self.kind, val_labels, test_labels, val, test, self.seed)

    def scores(self, worlds: int) -> Scores:
        try:
            val = _core.world_losses(self.kind, *self.per_row("val"), worlds, self.seed)
            test = _core.world_losses(self.kind, *self.per_row("test"), 0, 0)
        except InputError as error:
            raise InputError(f"task {self.name}: {error}") from None
        scores = Scores.blank([self.name], self.ids.tolist(), worlds)
        scores.kinds[0], scores.fingerprints[0], scores.fitted[0] = (
            self.kind,
            self.fingerprint,
            True,
        )
        scores.validation[0], scores.test[0] = val[:, 0], test[:, 0]
        scores.work[0], scores.seconds[0] = _compact(self.work), _compact(self.seconds)
        scores.delta[0] = _compact(val[:, 1:] - val[:, :1])
        return scores
