"""Our own families, and `auto`, as contenders."""

import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._files import Json
from .cases import Fold
from .contender import Predictor, Regime, with_all_classes

NAMES = ("auto", "text", *_core.families)


def _options(regime: Regime, inner: int) -> Json:
    if regime.trials is None:
        return {"time": regime.seconds}
    return {
        "folds": inner,
        "rule": "ensemble" if regime.method == "ensemble" else "best",
        "tuning": {"method": "grid" if regime.method == "grid" else "tpe", "trials": regime.trials},
    }


@dataclass(frozen=True)
class Native:
    family: str

    @property
    def recipe(self) -> str:
        return f"priorfit's learners, version {_core.learner_version}"

    def load(self, fold: Fold) -> None:
        """The engine is loaded already."""

    def fit(self, fold: Fold, regime: Regime) -> Predictor:
        options = fold.options | _options(regime, fold.inner) | {"model": self.family}
        model = _core.Fit(options).run(fold.train)
        seen = json.loads(model.describe())["classes"]

        def predict() -> NDArray[np.float64]:
            outputs = model.predict(fold.test, fold.options)
            return with_all_classes(outputs, seen, fold.classes) if fold.classes else outputs

        return predict
