"""What the classifier and the regressor share."""

import json
import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, column_or_1d

from . import _progress, _tables
from ._core import Fit, InputError, Model, Table, spell
from ._rows import RowPicker
from ._tables import TableLike

# The columns that carry `fit`'s arrays into the engine.
_ROLES = {"weight": "<sample_weight>", "group": "<groups>"}


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Options have the command line's names, and None means the engine's default.

    Parameters
    ----------
    time : seconds, or text such as "5m". By default the budget is counted in work: about 10 s
        for 10,000 rows on two cores, with a result that repeats exactly.
    metric : what to optimise, such as "rmse", "roc_auc" or "log_loss".
    model : "auto", "gbdt", "gbdt-prep", "forest", "linear", "svm", "tabm", "mlp", "tabpack",
        "text", or one of its tiers: "text-simple", "text-medium" or "text-complex".
    params : hyperparameters; if given, just this one configuration is fitted.
    portfolio : a JSON file of configurations to fit in place of the built-in ones.
    k : fit exactly the first `k` configurations.
    rule : "ensemble" blends the trials, and "best" keeps one.
    experts : a file from `priorfit meta experts`, to choose a text model's tier.
    folds : the number of folds, or 1 for a holdout.
    refit : keep fits on all rows, not the average of the folds' fits.
    weight, group, order_by : columns of X that hold row weights, groups or time order.
    types : column types by name, where the guess is wrong: {"store": "category"}.
    positive : the positive class of a binary task.
    decimal, date_order : "point" or "comma", and "mdy" or "dmy", for ambiguous text.
    threads : by default, every core.
    seed : of the folds and the trials.
    progress : whether to show a bar; by default, in a terminal or a notebook.

    Attributes
    ----------
    validation_loss_ : the blend's loss on the validation rows.
    leaderboard_ : a dict for each trial, best first.
    schema_ : a dict for each column: its name, its type, whether it is used, and the reason.
    report_ : all that `priorfit inspect --json` prints.
    n_features_in_, feature_names_in_ : as in scikit-learn.
    """

    def __init__(
        self,
        *,
        time: float | str | None = None,
        metric: str | None = None,
        model: str | None = None,
        params: Mapping[str, bool | float | str | Sequence[str]] | None = None,
        portfolio: str | PathLike[str] | None = None,
        k: int | None = None,
        rule: Literal["ensemble", "best"] | None = None,
        experts: str | PathLike[str] | None = None,
        folds: int | None = None,
        refit: bool | None = None,
        weight: str | None = None,
        group: str | None = None,
        order_by: str | None = None,
        types: Mapping[Any, str] | None = None,
        positive: object = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["mdy", "dmy"] | None = None,
        threads: int | None = None,
        seed: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.time = time
        self.metric = metric
        self.model = model
        self.params = params
        self.portfolio = portfolio
        self.k = k
        self.rule = rule
        self.experts = experts
        self.folds = folds
        self.refit = refit
        self.weight = weight
        self.group = group
        self.order_by = order_by
        self.types = types
        self.positive = positive
        self.decimal = decimal
        self.date_order = date_order
        self.threads = threads
        self.seed = seed
        self.progress = progress

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.non_deterministic = self.time is not None
        return tags

    def fit(
        self,
        X: TableLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        validation: tuple[TableLike, ArrayLike] | None = None,
    ) -> Self:
        """Fits the portfolio and blends it.

        X is a pandas, Polars or pyarrow table, a 2-D array or sparse matrix, a dict of columns or a
        list of dicts.
        Rows that share a value of `groups` stay in one fold. `validation`, a pair (X, y), replaces
        the folds. KeyboardInterrupt stops the fit and leaves the estimator as it was.
        """
        self._run(X, y, sample_weight, groups, validation, tuning=None)
        return self

    def tune(
        self,
        X: TableLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        validation: tuple[TableLike, ArrayLike] | None = None,
        *,
        method: Literal["bohb", "tpe", "random", "grid"] | None = None,
        search: Mapping[str, str | Sequence[object]] | None = None,
        trials: int | None = None,
        fidelity: Literal["steps", "rows"] | None = None,
        run: str | PathLike[str] | None = None,
    ) -> Self:
        """As `fit`, but searches the hyperparameters of `model`, as `priorfit tune` does.

        `params` stay fixed, and `portfolio` and `k` name configurations to try first. If `search`
        is given, only what it names varies: over a list of values, or a range such as "2:64" or
        "0.01:1:log". A search with a `run` folder resumes from it. Afterwards `trials_` has a dict
        for each trial, in order, and `best_params_` the best one's hyperparameters.
        """
        ranges = {
            name: values if isinstance(values, str) else ",".join(map(str, values))
            for name, values in (search or {}).items()
        }
        tuning = {
            "method": method,
            "search": ranges,
            "trials": trials,
            "fidelity": fidelity,
            "run": run,
        }
        found = json.loads(
            self._run(X, y, sample_weight, groups, validation, tuning).describe_search()
        )
        self.trials_: list[dict[str, Any]] = found["trials"]
        self.best_params_: dict[str, Any] = found["best_params"]
        return self

    def _run(
        self,
        X: TableLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        groups: ArrayLike | None,
        validation: tuple[TableLike, ArrayLike] | None,
        tuning: Mapping[str, object] | None,
    ) -> Fit:
        if y is None:
            raise InputError("fit requires y to be passed, but the target y is None")
        if _tables.has_names(X):
            table = _tables.from_named(X, "X")
        else:
            matrix = _tables.to_matrix(X, min_rows=2)
            table = _tables.from_matrix(matrix, _positional_names(matrix.shape[1]), "X")
        columns = table.names
        target = _to_target(y)
        options = self.get_params(deep=False) | self._task_options(target)
        options["target"] = _target_name(y, columns)
        _tables.add_column(table, options["target"], target)
        for role, values in (("weight", sample_weight), ("group", groups)):
            if values is None:
                continue
            if options[role] is not None:
                raise InputError(f"{role} names a column, so fit cannot take its values too")
            options[role] = _ROLES[role]
            _tables.add_column(table, options[role], _tables.to_vector(values))
        if validation is not None:
            if len(validation) != 2:
                raise InputError("validation must be one pair, (X, y)")
            other = self._to_table(validation[0], "validation", columns, wanted=columns)
            options["validation"] = other
            _tables.add_column(other, options["target"], _to_target(validation[1]))
        if self.types is not None:
            options["types"] = {str(label): kind for label, kind in self.types.items()}
        if self.positive is not None:
            options["positive"] = spell([self.positive])[0]
        fit = Fit(options | {"tuning": tuning})
        self._adopt(_progress.run(fit, table, self.progress), target)
        return fit

    def predict_members(self, X: TableLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each member's predictions, and each member's weight in the model's.

        The first array is shaped (rows, members) for a regressor, and (rows, members, classes) for
        a classifier. A network has its members once for each fold; a boosted trial is one member.
        """
        model = self._fitted_model()
        table = self._to_table(X, "X", self._columns, model.inputs())
        weights, values = model.predict_members(table, self.threads, self.decimal, self.date_order)
        shape = (len(values), len(weights), values.shape[1] // len(weights))
        return self._present(values.reshape(shape)), np.array(weights)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model file, which `priorfit.load`, the command line, C++ and C all read."""
        self._fitted_model().save(path)

    def export(self, folder: str | PathLike[str]) -> None:
        """Writes the trees in LightGBM's text format, as `priorfit export` does."""
        self._fitted_model().export(folder)

    def _present(self, outputs: NDArray[np.float64]) -> NDArray[np.float64]:
        """The engine's outputs, which are on the last axis, as scikit-learn has them."""
        raise NotImplementedError

    def _task_options(self, target: NDArray[Any]) -> dict[str, Any]:
        raise NotImplementedError

    def _adopt(self, model: Model, target: NDArray[Any] | None) -> None:
        """Sets the fitted attributes. `target` is None for a loaded model."""
        self._model = model
        self.report_: dict[str, Any] = json.loads(model.describe())
        self.validation_loss_: float = self.report_["validation_loss"]
        self.leaderboard_: list[dict[str, Any]] = sorted(
            ({"trial": i, **trial} for i, trial in enumerate(self.report_["trials"], start=1)),
            key=lambda trial: np.inf if trial["error"] else trial["validation_loss"],
        )
        self.schema_: list[dict[str, Any]] = [
            column for column in self.report_["columns"] if column["name"] not in _ROLES.values()
        ]
        self._columns = [column["name"] for column in self.schema_]
        self._picker = RowPicker(model.inputs(), self._columns)
        self.n_features_in_ = len(self._columns)
        self.feature_names_in_ = np.array(self._columns, dtype=object)
        if self._columns == _positional_names(self.n_features_in_):
            del self.feature_names_in_

    def _fitted_model(self) -> Model:
        try:
            return self._model
        except AttributeError:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet") from None

    def _to_table(
        self, data: TableLike, source: str, columns: list[str], wanted: list[str]
    ) -> Table:
        if _tables.has_names(data):
            return _tables.from_named(data, source, set(wanted))
        matrix = _tables.to_matrix(data, min_rows=0)
        if matrix.shape[1] != len(columns):
            raise InputError(
                f"{source} has {matrix.shape[1]} features, but {type(self).__name__} is expecting "
                f"{len(columns)} features as input"
            )
        return _tables.from_matrix(matrix, columns, source)

    def _outputs(self, X: TableLike) -> NDArray[np.float64]:
        model = self._fitted_model()
        if not (self.decimal or self.date_order) and (row := self._picker.pick(X)) is not None:
            try:
                return model.predict_row(row)
            except InputError:
                pass  # The general path reads more spellings, and warns where this one cannot.
        table = self._to_table(X, "X", self._columns, model.inputs())
        return model.predict(table, self.threads, self.decimal, self.date_order)


def _positional_names(count: int) -> list[str]:
    return [str(position) for position in range(count)]


def _to_target(y: ArrayLike) -> NDArray[Any]:
    values = _tables.to_vector(y)
    if values.dtype == object and not any(isinstance(value, str) for value in values.flat[:1]):
        typed = np.array(values.tolist())  # Numbers in a list or a nullable column.
        values = typed if typed.dtype.kind in "biuf" else values
    target: NDArray[Any] = column_or_1d(values, warn=True)
    return target


def _target_name(y: ArrayLike, columns: list[str]) -> str:
    given = getattr(y, "name", None)
    name = given if isinstance(given, str) and given else "target"
    if given in columns:
        warnings.warn(f"X has a column {name!r}, as y is named: is it the target?", stacklevel=4)
    while name in columns:
        name += "_"
    return name
