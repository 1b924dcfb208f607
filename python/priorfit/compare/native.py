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

_BOOSTER = ("learning_rate", "num_leaves", "min_data_in_leaf")
_NETWORK = ("learning_rate", "blocks")
# A grid over every hyperparameter would have up to 65,536 points.
_GRIDS = {
    "gbdt": _BOOSTER,
    "gbdt-prep": _BOOSTER,
    "forest": ("max_features", "min_samples_leaf"),
    "linear": ("scaling", "encoder"),
    "svm": ("kernel", "gamma_scale"),
    "tabm": _NETWORK,
    "mlp": _NETWORK,
    "tabpack": _NETWORK,
    "text-simple": ("ngrams", "C"),
    "text-medium": ("components", "C"),
    "text-complex": ("width", "learning_rate"),
}


def _options(family: str, regime: Regime, inner: int) -> Json:
    if regime.trials is None:
        return {"time": regime.seconds}
    tuning: Json = {"method": "tpe", "trials": regime.trials}
    if regime.method == "grid":
        tuning |= {"method": "grid", "search": dict.fromkeys(_GRIDS.get(family, ()), "default")}
    return {
        "folds": inner,
        "rule": "ensemble" if regime.method == "ensemble" else "best",
        "tuning": tuning,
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
        options = fold.options | _options(self.family, regime, fold.inner) | {"model": self.family}
        model = _core.Fit(options).run(fold.train)
        seen = json.loads(model.describe())["classes"]

        def predict() -> NDArray[np.float64]:
            outputs = model.predict(fold.test, fold.options)
            return with_all_classes(outputs, seen, fold.classes) if fold.classes else outputs

        return predict
