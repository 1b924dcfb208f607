"""What the classifier and the regressor share."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from . import _progress, _tables
from ._core import Fit, InputError, Model, Table, spell
from ._reader import is_path, is_table_file, read_table
from ._rows import RowPicker
from ._tables import TableLike
from ._training import ROLES, Target, Training, positional_names


class Contributions(NamedTuple):
    """`base` plus the sum of a row's `values` over its columns is its prediction."""

    values: NDArray[np.float64]
    """Shaped (rows, columns), and for a classifier (rows, columns, classes)."""
    base: NDArray[np.float64]
    columns: list[str]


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
    max_latency : to predict one row on this machine: seconds, or text such as "50us".
    max_size : of the model file: bytes, or text such as "500KB".
    experts : a file from `priorfit meta experts`, to choose a text model's tier.
    from_model : a model file whose recipe to fit again, with no search.
    oof : whether to set `oof_`.
    folds : the number of folds, or 1 for a holdout.
    refit : keep fits on all rows, not the average of the folds' fits.
    weight, group, order_by : columns of X that hold row weights, groups or time order.
    types : column types by name, where the guess is wrong: {"store": "category"}.
    positive : the positive class of a binary task.
    decimal, date_order : "point" or "comma", and "mdy" or "dmy", for ambiguous text.
    separator, encoding : of a file; by default, found from it.
    threads : by default, every core.
    memory : what the whole process may hold: bytes, or text such as "4GB".
    seed : of the folds and the trials.
    progress : whether to show a bar; by default, in a terminal or a notebook.

    Attributes
    ----------
    validation_loss_ : the loss to expect on new rows; `report_` has its interval and a baseline.
    oof_ : out-of-fold predictions or probabilities, NaN for a row that was not validated.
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
        max_latency: float | str | None = None,
        max_size: float | str | None = None,
        experts: str | PathLike[str] | None = None,
        from_model: str | PathLike[str] | None = None,
        oof: bool | None = None,
        folds: int | None = None,
        refit: bool | None = None,
        weight: str | None = None,
        group: str | None = None,
        order_by: str | None = None,
        types: Mapping[Any, str] | None = None,
        positive: object = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["mdy", "dmy"] | None = None,
        separator: str | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        memory: float | str | None = None,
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
        self.max_latency = max_latency
        self.max_size = max_size
        self.experts = experts
        self.from_model = from_model
        self.oof = oof
        self.folds = folds
        self.refit = refit
        self.weight = weight
        self.group = group
        self.order_by = order_by
        self.types = types
        self.positive = positive
        self.decimal = decimal
        self.date_order = date_order
        self.separator = separator
        self.encoding = encoding
        self.threads = threads
        self.memory = memory
        self.seed = seed
        self.progress = progress

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.non_deterministic = self.time is not None or self.max_latency is not None
        return tags

    def fit(
        self,
        X: TableLike,
        y: Target = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        validation: TableLike = None,
    ) -> Self:
        """Fits the portfolio and blends it.

        X is a file's path, a pandas, Polars or pyarrow table, a 2-D array or sparse matrix, a dict
        of columns or a list of dicts. y is the values, or the name of a column of X. Rows that
        share a value of `groups` stay in one fold. `validation` replaces the folds: a pair (X, y),
        or one table if y is a name. KeyboardInterrupt leaves the estimator as it was.
        """
        self._run(self._training(X, y, sample_weight, groups, validation))
        return self

    def tune(
        self,
        X: TableLike,
        y: Target = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        validation: TableLike = None,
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
        training = self._training(X, y, sample_weight, groups, validation)
        found = json.loads(self._run(training, tuning).describe_search())
        self.trials_: list[dict[str, Any]] = found["trials"]
        self.best_params_: dict[str, Any] = found["best_params"]
        return self

    def dry_run(
        self,
        X: TableLike,
        y: Target = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        validation: TableLike = None,
    ) -> dict[str, Any]:
        """How `fit` would read the data and what it would fit: `fit --dry-run --json`."""
        training = self._training(X, y, sample_weight, groups, validation)
        fit = Fit(training.options)
        plan: dict[str, Any] = json.loads(fit.plan(training.table))
        fit.raise_warnings()
        return plan

    def _training(
        self,
        X: TableLike,
        y: Target,
        sample_weight: ArrayLike | None,
        groups: ArrayLike | None,
        validation: TableLike,
    ) -> Training:
        training = Training.of(X, y, self.get_params(deep=False))
        training.options |= self._task_options(training.target)
        training.add_role("weight", sample_weight)
        training.add_role("group", groups)
        if validation is not None:
            training.add_validation(validation, self._to_table)
        if self.types is not None:
            training.options["types"] = {str(label): kind for label, kind in self.types.items()}
        if self.positive is not None:
            training.options["positive"] = spell([self.positive])[0]
        return training

    def _run(self, training: Training, tuning: Mapping[str, object] | None = None) -> Fit:
        fit = Fit(training.options | {"tuning": tuning})
        self._adopt(_progress.run(fit, training.table, self.progress), training.target)
        self.__dict__.pop("oof_", None)
        if self.oof:
            self.oof_ = self._present(fit.take_oof())
        return fit

    def predict_members(self, X: TableLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each member's predictions, and each member's weight in the model's.

        The first array is shaped (rows, members) for a regressor, and (rows, members, classes) for
        a classifier. A network has its members once for each fold; a boosted trial is one member.
        """
        values, weights = self._fitted_model().predict_members(self._input(X), self._reading())
        return self._present(values), np.array(weights)

    def explain(
        self, X: TableLike = None, *, background: TableLike = None, samples: int | None = None
    ) -> list[dict[str, Any]]:
        """A dict for each column, the most important first: `name`, `type`, `importance`, `effect`.

        An effect is a list of dicts: a `value`, and the mean `prediction` when every row has it.
        Without X, rows are made up from the training columns' quantiles, as `background` is.
        """
        table = None if X is None else self._input(X)
        options = self._explaining(background, samples)
        columns: list[dict[str, Any]] = json.loads(self._fitted_model().explain(table, options))
        for point in (point for column in columns for point in column["effect"]):
            point["prediction"] = self._present(np.array(point["prediction"])).tolist()
        return columns

    def contributions(
        self, X: TableLike, *, background: TableLike = None, samples: int | None = None
    ) -> Contributions:
        """How far each column moves each row's prediction from that of the background rows."""
        model = self._fitted_model()
        values, base = model.contributions(self._input(X), self._explaining(background, samples))
        return Contributions(self._present(values), self._present(base), model.inputs())

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model file, which `priorfit.load`, the command line, C++ and C all read."""
        if is_table_file(path):
            raise InputError(
                f"cannot write {path}: that is a table's name; use an ending such as .pfit"
            )
        self._fitted_model().save(path)

    def export(self, folder: str | PathLike[str]) -> None:
        """Writes the trees in LightGBM's text format, as `priorfit export` does."""
        self._fitted_model().export(folder)

    def _present(self, outputs: NDArray[np.float64]) -> NDArray[np.float64]:
        """The engine's outputs, which are on the last axis, as scikit-learn has them."""
        raise NotImplementedError

    def _task_options(self, target: NDArray[Any] | None) -> dict[str, Any]:
        raise NotImplementedError

    def _adopt(self, model: Model, target: NDArray[Any] | None) -> None:
        """Sets the fitted attributes. `target` is None unless `fit` was given the values."""
        self._model = model
        self.report_: dict[str, Any] = json.loads(model.describe())
        self.validation_loss_: float = self.report_["validation_loss"]
        self.leaderboard_: list[dict[str, Any]] = sorted(
            ({"trial": i, **trial} for i, trial in enumerate(self.report_["trials"], start=1)),
            key=lambda trial: np.inf if trial["error"] else trial["validation_loss"],
        )
        self.schema_: list[dict[str, Any]] = [
            column for column in self.report_["columns"] if column["name"] not in ROLES.values()
        ]
        self._columns = [column["name"] for column in self.schema_]
        self._picker = RowPicker(model.inputs(), self._columns)
        self.n_features_in_ = len(self._columns)
        self.feature_names_in_ = np.array(self._columns, dtype=object)
        if self._columns == positional_names(self.n_features_in_):
            del self.feature_names_in_

    def _fitted_model(self) -> Model:
        try:
            return self._model
        except AttributeError:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet") from None

    def _to_table(
        self, data: TableLike, source: str, columns: list[str], wanted: list[str]
    ) -> Table:
        if is_path(data):
            return read_table(data, self.separator, self.encoding)
        if _tables.has_names(data):
            return _tables.from_named(data, source, set(wanted))
        matrix = _tables.to_matrix(data, min_rows=0)
        if matrix.shape[1] != len(columns):
            raise InputError(
                f"{source} has {matrix.shape[1]} features, but {type(self).__name__} is expecting "
                f"{len(columns)} features as input"
            )
        return _tables.from_matrix(matrix, columns, source)

    def _input(self, data: TableLike, source: str = "X") -> Table:
        wanted = self._fitted_model().inputs()
        return self._to_table(data, source, self._columns, wanted)

    def _reading(self) -> dict[str, Any]:
        return {"threads": self.threads, "decimal": self.decimal, "date_order": self.date_order}

    def _explaining(self, background: TableLike, samples: int | None) -> dict[str, Any]:
        rows = None if background is None else self._input(background, "background")
        return self._reading() | {"background": rows, "samples": samples}

    def _outputs(self, X: TableLike) -> NDArray[np.float64]:
        model = self._fitted_model()
        if not (self.decimal or self.date_order) and (row := self._picker.pick(X)) is not None:
            try:
                return model.predict_row(row)
            except InputError:
                pass  # The general path reads more spellings, and warns where this one cannot.
        return model.predict(self._input(X), self._reading())
