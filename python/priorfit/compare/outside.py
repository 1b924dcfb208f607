"""Estimators with scikit-learn's interface, as contenders."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import InputError, Outline, Scored
from .._files import Json
from .cases import Fold
from .contender import Predictor, Regime, with_all_classes
from .spaces import Range, Space, search

_Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Need:
    """What an estimator is made for."""

    classes: int
    """Zero for a regression."""
    metric: str
    threads: int
    seed: int
    seconds: float | None

    def pick(self, classifier: Any, regressor: Any) -> Any:  # noqa: ANN401
        return classifier if self.classes else regressor


@dataclass(frozen=True)
class Outside:
    recipe: str
    make: Callable[[Need], Any]
    features: str
    space: Space = field(default_factory=dict)
    keeps_time: bool = False
    """Whether it spends a time budget by itself."""

    def load(self, fold: Fold) -> None:
        from . import features  # noqa: F401

        self.make(_need(fold, None))

    def fit(self, fold: Fold, regime: Regime) -> Predictor:
        from .features import Framer

        tuned = regime.method != "default" and not self.keeps_time
        outline = Outline(fold.train, fold.options | {"folds": fold.inner if tuned else None})
        framer = Framer(outline, fold.options)
        labels = np.array(outline.labels)
        if fold.classes:
            labels = np.array(outline.classes, float)[labels.astype(int)]
        fitter = _Fitter(self, _need(fold, regime.seconds), framer.frame(fold.train), labels)
        members = fitter.tune(regime, np.array(outline.folds)) if tuned else [({}, 1.0)]
        fitted = [(fitter.fit(params, slice(None)), weight) for params, weight in members]

        def predict() -> _Doubles:
            frame = framer.frame(fold.test)
            return np.asarray(sum(weight * member(frame) for member, weight in fitted))

        return predict


def _need(fold: Fold, seconds: float | None) -> Need:
    options = fold.options
    return Need(fold.classes, options["metric"], options["threads"], options["seed"], seconds)


@dataclass(frozen=True)
class _Fitter:
    """Fits a model on parts of a fold's training rows."""

    model: Outside
    need: Need
    frame: Any
    labels: _Doubles

    def fit(self, params: Json, rows: Any) -> Callable[[Any], _Doubles]:  # noqa: ANN401
        from sklearn.pipeline import make_pipeline

        from .features import steps_to

        labels = self.labels[rows]
        seen, codes = np.unique(labels, return_inverse=True)
        estimator = self.model.make(replace(self.need, classes=self.need.classes and len(seen)))
        if params:
            estimator.set_params(**params)
        steps = make_pipeline(*steps_to(self.model.features), "passthrough")
        encode = steps[:-1].transform if len(steps) > 1 else lambda frame: frame.copy()
        inputs = steps.fit_transform(self.frame.iloc[rows].reset_index(drop=True))
        if not self.need.classes:
            estimator.fit(inputs, labels)
            return lambda frame: np.asarray(estimator.predict(encode(frame)), float).reshape(-1, 1)
        estimator.fit(inputs, codes)
        return lambda frame: with_all_classes(
            estimator.predict_proba(encode(frame)), seen, self.need.classes
        )

    def tune(self, regime: Regime, folds: NDArray[np.int64]) -> list[tuple[Json, float]]:
        """The hyperparameters to refit with, and their weights."""
        trials: list[tuple[float, Json, _Doubles]] = []
        faults: list[Exception] = []

        def loss_of(params: Json) -> float:
            predictions = np.empty((len(self.labels), self.need.classes or 1))
            try:
                for fold in np.unique(folds):
                    held = folds == fold
                    predictions[held] = self.fit(params, ~held)(self.frame.iloc[held])
                if not np.isfinite(predictions).all():
                    raise InputError("some of its predictions are not finite")
            except Exception as error:
                faults.append(error)
                return np.inf
            loss = Scored(self.labels, predictions).loss(self.need.metric)
            trials.append((loss, params, predictions))
            return loss

        search(self.model.space, regime, self.need.seed, loss_of)
        if len(faults) >= len(trials):  # Its defaults alone must not pass for tuning.
            raise faults[0]
        trials.sort(key=lambda trial: trial[0])
        if regime.method != "ensemble":
            return [(trials[0][1], 1.0)]
        candidates = [predictions for *_, predictions in trials]
        weights = Scored(self.labels, candidates[0]).blend(candidates, self.need.metric)
        return [(trial[1], weight) for trial, weight in zip(trials, weights, strict=True) if weight]


@dataclass(frozen=True)
class Estimator:
    """A scikit-learn estimator of your own. A classifier needs `predict_proba`.

    `features` is what it is given: "one-hot" (also imputed and standardised), "scaled" (the same,
    with categories as numbers), "ordinal" (categories as numbers, NaN kept) or "frame" (pandas,
    with categories). `space` has, for each parameter to tune, a list of values or a tuple:
    (low, high) or (low, high, "log"), of whole numbers if both ends are integers.
    """

    estimator: Any
    features: str = "one-hot"
    space: dict[str, Any] = field(default_factory=dict)

    def as_model(self) -> Outside:
        from sklearn.base import clone, is_classifier

        if self.features not in ("one-hot", "scaled", "ordinal", "frame"):
            raise InputError(
                f"features takes one-hot, scaled, ordinal or frame, not {self.features!r}"
            )
        unfitted = clone(self.estimator)

        def make(need: Need) -> object:
            if is_classifier(unfitted) != bool(need.classes):
                raise InputError(f"it is not a {need.pick('classifier', 'regressor')}")
            return clone(unfitted)

        space = {
            name: Range(values[0], values[1], values[2:] == ("log",))
            if isinstance(values, tuple)
            else values
            for name, values in self.space.items()
        }
        described = repr(
            (type(unfitted), sorted(unfitted.get_params().items()), self.features, space)
        )
        lasting = re.sub(
            r" at 0x[0-9a-f]+", "", described
        )  # A function's address is not part of it.
        return Outside(
            blake2b(lasting.encode(), digest_size=8).hexdigest(), make, self.features, space
        )
