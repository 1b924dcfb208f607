"""A cell: one contender on all folds of one table."""

import time
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .._core import InputError
from .._files import Json
from .cases import Case, Settings
from .contender import Contender

_Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Cell:
    predictions: _Doubles = field(default_factory=lambda: np.empty((0, 0)))
    """For each of the case's rows, a value or each class's probability."""
    fit_seconds: _Doubles = field(default_factory=lambda: np.empty(0))
    """For each fold, tuning included."""
    predict_seconds: _Doubles = field(default_factory=lambda: np.empty(0))
    error: str = ""
    """The cause, if it failed."""


def _checked(predictions: _Doubles, rows: int, classes: int) -> _Doubles:
    if predictions.shape != (rows, classes or 1):
        raise InputError(
            f"its predictions have the shape {predictions.shape}, not {(rows, classes or 1)}"
        )
    if not np.isfinite(predictions).all():
        raise InputError("some of its predictions are not finite")
    if classes and (predictions.min() < -1e-6 or np.abs(predictions.sum(axis=1) - 1).max() > 1e-3):
        raise InputError("its predictions are not probabilities")
    return predictions


def fit_cell(case: Case, contender: Contender, settings: Settings, options: Json) -> Cell:
    predictions = np.empty((len(case.labels), len(case.classes) or 1))
    seconds = []
    try:
        for number, fold in enumerate(case.split(settings, options)):
            if number == 0:
                contender.model.load(fold)
            start = time.perf_counter()
            predict = contender.model.fit(fold, contender.regime)
            fitted = time.perf_counter()
            predictions[case.folds == number] = _checked(predict(), len(fold.test), fold.classes)
            seconds.append((fitted - start, time.perf_counter() - fitted))
    except (Exception, SystemExit) as error:
        causes = (f"{type(one).__name__}: {one}" for one in (error, error.__cause__) if one)
        return Cell(error=" ".join("; from ".join(causes).split()))
    return Cell(predictions, *np.transpose(seconds))
