"""Other makers' models, by name. Each imports its package only when it is made."""

# ruff: noqa: ANN401

from collections.abc import Callable
from functools import partial
from math import ceil
from tempfile import mkdtemp
from typing import Any

from .outside import Need, Outside
from .spaces import Range, Space

ADAPTERS: dict[str, Outside] = {}

_AUTOML_SECONDS = 300
_RATE = Range(0.01, 0.3, log=True)
_ROUNDS = Range(50, 1000, log=True)
_PENALTY = Range(1e-3, 100.0, log=True)
_LEAF_ROWS = Range(2, 100, log=True)
_SHARE = Range(0.3, 1.0)


def _adapter(
    name: str, features: str, keeps_time: bool = False, **space: Any
) -> Callable[[Callable[[Need], Any]], Callable[[Need], Any]]:
    def register(make: Callable[[Need], Any]) -> Callable[[Need], Any]:
        ADAPTERS[name] = Outside(name, make, features, space, keeps_time)
        return make

    return register


_LIGHTGBM: Space = {
    "learning_rate": _RATE,
    "n_estimators": _ROUNDS,
    "num_leaves": Range(4, 128, log=True),
    "min_child_samples": _LEAF_ROWS,
    "colsample_bytree": _SHARE,
}


def _lightgbm(need: Need, **params: Any) -> Any:
    from lightgbm import LGBMClassifier, LGBMRegressor

    return need.pick(LGBMClassifier, LGBMRegressor)(
        n_jobs=need.threads, random_state=need.seed, verbose=-1, **params
    )


ADAPTERS["lightgbm"] = Outside("lightgbm", _lightgbm, "frame", _LIGHTGBM)
ADAPTERS["lightgbm-linear"] = Outside(
    "lightgbm-linear",
    partial(_lightgbm, linear_tree=True),
    "scaled",
    {**_LIGHTGBM, "linear_lambda": _PENALTY},
)


@_adapter(
    "xgboost",
    "ordinal",
    learning_rate=_RATE,
    n_estimators=_ROUNDS,
    max_depth=Range(2, 10),
    colsample_bytree=_SHARE,
    reg_lambda=_PENALTY,
)
def _xgboost(need: Need) -> Any:
    from xgboost import XGBClassifier, XGBRegressor

    return need.pick(XGBClassifier, XGBRegressor)(n_jobs=need.threads, random_state=need.seed)


@_adapter(
    "catboost",
    "frame",
    learning_rate=_RATE,
    depth=Range(3, 8),
    l2_leaf_reg=Range(0.5, 30.0, log=True),
)
def _catboost(need: Need) -> Any:
    from .wrappers import CatBoost

    return CatBoost(need)


@_adapter(
    "hist-gradient-boosting",
    "ordinal",
    learning_rate=_RATE,
    max_iter=_ROUNDS,
    max_leaf_nodes=Range(4, 128, log=True),
    min_samples_leaf=_LEAF_ROWS,
)
def _hist_gradient_boosting(need: Need) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    return need.pick(HistGradientBoostingClassifier, HistGradientBoostingRegressor)(
        random_state=need.seed
    )


@_adapter(
    "random-forest",
    "ordinal",
    max_features=Range(0.1, 1.0),
    min_samples_leaf=Range(1, 20, log=True),
)
def _random_forest(need: Need) -> Any:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    return need.pick(RandomForestClassifier, RandomForestRegressor)(
        n_jobs=need.threads, random_state=need.seed
    )


@_adapter("svc", "one-hot", C=Range(0.03, 300.0, log=True), gamma=Range(1e-4, 1.0, log=True))
def _svc(need: Need) -> Any:
    from sklearn.svm import SVC, SVR

    from .wrappers import Standardised

    return SVC(probability=True, random_state=need.seed) if need.classes else Standardised(SVR())


@_adapter("logistic-regression", "one-hot", C=_PENALTY)
def _logistic_regression(need: Need) -> Any:
    from sklearn.linear_model import LogisticRegression

    from .wrappers import InverseRidge

    return LogisticRegression(max_iter=1000) if need.classes else InverseRidge()


@_adapter("sgd", "one-hot", alpha=Range(1e-6, 1.0, log=True), penalty=["l2", "l1", "elasticnet"])
def _sgd(need: Need) -> Any:
    from sklearn.linear_model import SGDClassifier, SGDRegressor

    from .wrappers import Standardised

    if need.classes:
        return SGDClassifier(loss="log_loss", random_state=need.seed)
    return Standardised(SGDRegressor(random_state=need.seed))


@_adapter(
    "resnet",
    "scaled",
    n_blocks=Range(1, 4),
    d_block=Range(64, 256, log=True),
    dropout=Range(0.0, 0.5),
    lr=Range(1e-4, 1e-2, log=True),
)
def _resnet(need: Need) -> Any:
    from .networks import ResNet
    from .wrappers import Standardised

    return ResNet(need) if need.classes else Standardised(ResNet(need))


@_adapter(
    "tabnet", "scaled", n_d=Range(8, 64, log=True), n_steps=Range(3, 8), gamma=Range(1.0, 2.0)
)
def _tabnet(need: Need) -> Any:
    from .networks import TabNet
    from .wrappers import Standardised

    return TabNet(need) if need.classes else Standardised(TabNet(need))


@_adapter("autogluon", "frame", keeps_time=True)
def _autogluon(need: Need) -> Any:
    from .wrappers import AutoGluon

    return AutoGluon(need, need.seconds or _AUTOML_SECONDS)


@_adapter("mljar", "frame", keeps_time=True)
def _mljar(need: Need) -> Any:
    from supervised import AutoML

    kinds = {0: "regression", 2: "binary_classification"}
    return AutoML(
        results_path=mkdtemp(),
        mode="Compete",
        ml_task=kinds.get(need.classes, "multiclass_classification"),
        eval_metric={"roc_auc": "auc", "rmse": "rmse"}.get(need.metric, "auto"),
        total_time_limit=ceil(need.seconds or _AUTOML_SECONDS),
        n_jobs=need.threads,
        random_state=need.seed,
        explain_level=0,
        verbose=0,
    )


@_adapter("flaml", "frame", keeps_time=True)
def _flaml(need: Need) -> Any:
    from flaml.automl import AutoML

    return AutoML(
        task=need.pick("classification", "regression"),
        metric=need.metric
        if need.metric in ("roc_auc", "log_loss", "rmse", "mae", "r2", "accuracy")
        else "auto",
        time_budget=need.seconds or _AUTOML_SECONDS,
        n_jobs=need.threads,
        seed=need.seed,
        verbose=0,
    )


@_adapter("tabicl", "frame", n_estimators=[4, 8, 16])
def _tabicl(need: Need) -> Any:
    from tabicl import TabICLClassifier, TabICLRegressor

    return need.pick(TabICLClassifier, TabICLRegressor)(device="cpu", random_state=need.seed)


@_adapter("tabpfn", "frame", n_estimators=[4, 8, 16])
def _tabpfn(need: Need) -> Any:
    from tabpfn import TabPFNClassifier, TabPFNRegressor

    return need.pick(TabPFNClassifier, TabPFNRegressor)(
        device="cpu", random_state=need.seed, ignore_pretraining_limits=True
    )


@_adapter("tabfm", "frame")
def _tabfm(need: Need) -> Any:
    from tabfm import TabFMClassifier, TabFMRegressor, tabfm_v1_0_0_pytorch

    weights = tabfm_v1_0_0_pytorch.load(model_type=need.pick("classification", "regression"))
    return need.pick(TabFMClassifier, TabFMRegressor)(model=weights)
