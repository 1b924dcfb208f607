"""The public estimators."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import type_of_target

from . import _core, _labels
from ._base import Estimator
from ._tables import TableLike


def _require_complete(target: NDArray[Any]) -> None:
    if target.dtype.kind not in "OU":
        assert_all_finite(target, input_name="y")
    elif "" in _core.spell(list(set(target.tolist()))):
        raise _core.InputError("y contains missing values; leave those rows out")


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Binary or multiclass classification by a blend of trees, networks and other models.

    `classes_` holds the labels, sorted and in the type that `fit` was given.
    """

    def predict_proba(self, X: TableLike) -> NDArray[np.float64]:
        """Each row's probability of each of `classes_`.

        Columns are matched by name; an array's are taken in the order of the training columns. A
        dict of values is one row.
        """
        return self._present(self._outputs(X))

    def predict(self, X: TableLike) -> NDArray[Any]:
        """Each row's likeliest class, or the one that a tuned threshold gives."""
        outputs, factors = self._outputs(X), self.report_["class_factors"]
        best = (outputs * factors if factors else outputs).argmax(axis=1)
        labels: NDArray[Any] = self._labels[best]
        return labels

    def _present(self, outputs: NDArray[np.float64]) -> NDArray[np.float64]:
        return outputs if self._order is None else outputs[..., self._order]

    def _task_options(self, target: NDArray[Any] | None) -> dict[str, Any]:
        if target is None:
            return {"classify": True}
        _require_complete(target)
        if target.dtype.kind == "f" and type_of_target(target) == "continuous":
            raise _core.InputError("Unknown label type: continuous. Use priorfit.Regressor")
        return {"label_type": _labels.label_type(target)}

    def _adopt(self, model: _core.Model, target: NDArray[Any] | None) -> None:
        super()._adopt(model, target)
        names = self.report_["classes"]
        self._labels = (
            _labels.as_stored(names, self.report_["label_type"])
            if target is None
            else _labels.as_given(names, target)
        )
        # The engine puts "2" before "10"; scikit-learn relies on NumPy's order.
        order = np.argsort(self._labels)
        self.classes_ = self._labels[order]
        self._order = None if np.array_equal(order, np.arange(len(order))) else order


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Regression by a blend of trees, networks and other models."""

    def predict(self, X: TableLike) -> NDArray[np.float64]:
        """Each row's value.

        Columns are matched by name; an array's are taken in the order of the training columns. A
        dict of values is one row.
        """
        return self._present(self._outputs(X))

    def predict_interval(self, X: TableLike, interval: float = 0.9) -> NDArray[np.float64]:
        """Each row's lower and upper bound, which together cover that share of targets."""
        options = self._reading() | {"interval": interval}
        return self._fitted_model().predict(self._input(X), options)

    def _present(self, outputs: NDArray[np.float64]) -> NDArray[np.float64]:
        return outputs[..., 0]

    def _task_options(self, target: NDArray[Any] | None) -> dict[str, Any]:
        if target is not None:
            _require_complete(target)
        return {"task": "regression"}


for _public in (Classifier, Regressor):
    _public.__module__ = "priorfit"  # So that pickles do not depend on this file's name.
    _public.__doc__ = f"{_public.__doc__}\n\n{Estimator.__doc__}"


def load(path: str | PathLike[str]) -> Classifier | Regressor:
    """Reads a model file from any interface, as a fitted estimator with default options."""
    Path(path).stat()  # So that a missing file is the OSError that Python code expects.
    model = _core.load(path)
    regression = json.loads(model.describe())["task"] == "regression"
    estimator = Regressor() if regression else Classifier()
    estimator._adopt(model, None)
    return estimator
