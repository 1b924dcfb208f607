"""`fit`, `predict` and `set_params` for models whose own differ a little from scikit-learn's."""

# ruff: noqa: ANN401

from tempfile import mkdtemp
from typing import Any

from sklearn.linear_model import Ridge

from .outside import Need


class Standardised:
    """A regressor that expects a target of unit variance."""

    def __init__(self, regressor: Any) -> None:
        self._regressor = regressor
        self.set_params = regressor.set_params

    def fit(self, X: Any, y: Any) -> None:
        self._mean, self._scale = y.mean(), y.std() or 1
        self._regressor.fit(X, (y - self._mean) / self._scale)

    def predict(self, X: Any) -> Any:
        return self._regressor.predict(X) * self._scale + self._mean


class InverseRidge(Ridge):  # type: ignore[misc]
    """With logistic regression's parameter."""

    def set_params(self, C: float) -> None:  # noqa: N803
        self.alpha = 1 / C


def _with_codes(frame: Any) -> Any:
    return frame.assign(**{name: frame[name].cat.codes for name in frame.select_dtypes("category")})


class CatBoost:
    """It refuses a missing category."""

    def __init__(self, need: Need) -> None:
        from catboost import CatBoostClassifier, CatBoostRegressor

        self._model = need.pick(CatBoostClassifier, CatBoostRegressor)(
            thread_count=need.threads, random_seed=need.seed, verbose=0, allow_writing_files=False
        )
        self.set_params = self._model.set_params

    def fit(self, X: Any, y: Any) -> None:
        self._model.fit(_with_codes(X), y, cat_features=list(X.select_dtypes("category")))

    def predict(self, X: Any) -> Any:
        return self._model.predict(_with_codes(X))

    def predict_proba(self, X: Any) -> Any:
        return self._model.predict_proba(_with_codes(X))


class AutoGluon:
    """`best_quality`, without the dynamic stacking that makes it overrun its time."""

    def __init__(self, need: Need, seconds: float) -> None:
        from autogluon.tabular import TabularPredictor

        kind = {0: "regression", 2: "binary"}.get(need.classes, "multiclass")
        known = need.metric in ("roc_auc", "log_loss", "rmse", "mae", "r2", "accuracy", "f1")
        self._model = TabularPredictor(
            "y", kind, need.metric if known else None, mkdtemp(), verbosity=0
        )
        self._options = {"time_limit": seconds, "num_cpus": need.threads, "num_gpus": 0}
        self.predict, self.predict_proba = self._model.predict, self._model.predict_proba

    def fit(self, X: Any, y: Any) -> None:
        self._model.fit(
            X.assign(y=y), presets="best_quality", dynamic_stacking=False, **self._options
        )
