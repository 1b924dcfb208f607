"""What takes part in a comparison, and how it is named."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import InputError, parse_duration
from .cases import Fold

_DEFAULT_TRIALS = {"grid": 27, "tpe": 50, "ensemble": 50}

Predictor: TypeAlias = Callable[[], NDArray[np.float64]]
"""Gives a fold's test rows a column of values, or one of probabilities for each class."""


@dataclass(frozen=True)
class Regime:
    """How hard a contender tries."""

    method: str = "default"
    """Or "grid", "tpe", "ensemble" or "time"."""
    trials: int | None = None
    seconds: float | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        if not text:
            return cls()
        if text[0].isdecimal():
            if not (seconds := parse_duration(text)):
                raise InputError(f"a contender's time must be above zero, not {text!r}")
            return cls("time", seconds=seconds)
        if not (match := re.fullmatch(r"(grid|tpe|ensemble)(?:=([1-9][0-9]{0,5}))?", text)):
            raise InputError(
                f"{text!r} is not grid, tpe or ensemble, with =TRIALS or not, nor a time such as "
                "10s"
            )
        return cls(match[1], int(match[2] or _DEFAULT_TRIALS[match[1]]))

    @property
    def label(self) -> str:
        words = {"default": "default", "ensemble": "tuned and ensembled", "time": "time budget"}
        return words.get(self.method, "tuned")


class Model(Protocol):
    @property
    def recipe(self) -> str:
        """Changes when its results would."""

    def load(self, fold: Fold) -> None:
        """Imports what it needs, so that the clock does not count it."""

    def fit(self, fold: Fold, regime: Regime) -> Predictor: ...


@dataclass(frozen=True)
class Contender:
    name: str
    """FAMILY or FAMILY:REGIME."""
    model: Model

    @property
    def family(self) -> str:
        return self.name.partition(":")[0]

    @property
    def regime(self) -> Regime:
        return Regime.parse(self.name.partition(":")[2])


def with_all_classes(
    probabilities: ArrayLike, seen: ArrayLike, classes: int
) -> NDArray[np.float64]:
    """A class that the training rows lacked gets no probability."""
    given = np.asarray(probabilities, np.float64)
    widened = np.zeros((len(given), classes))
    widened[:, np.asarray(seen, np.float64).astype(int)] = given
    return widened
