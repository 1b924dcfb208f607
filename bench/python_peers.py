"""XGBoost and hessboost, which share an interface, set up to grow the trees that we grow."""

import importlib
import importlib.util
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
from collection import Json

OBJECTIVES = {
    "regression": "reg:squarederror",
    "binary": "binary:logistic",
    "multiclass": "multi:softprob",
}


@dataclass(frozen=True)
class Data:
    task: str
    features: npt.NDArray[np.float32]
    target: npt.NDArray[np.float32]
    categorical: list[bool]


def installed() -> list[str]:
    return [name for name in ("xgboost", "hessboost") if importlib.util.find_spec(name)]


def load(path: Path, task: str, shape: Json) -> Data:
    """Reads what the `dump` measurement wrote, into the precision that these peers work in."""
    values = np.fromfile(path).astype(np.float32)
    rows = shape["rows"]
    return Data(task, values[:-rows].reshape(rows, -1), values[-rows:], shape["categorical"])


def first_hessian(data: Data) -> float:
    """A row's mean Hessian in the first round, to turn a least count of rows into a weight."""
    if data.task == "regression":
        return 1.0
    shares = np.bincount(data.target.astype(int)) / len(data.target)
    return float(np.mean(shares * (1 - shares))) * (2 if data.task == "multiclass" else 1)


def fit(name: str, data: Data, config: Json, threads: int) -> Json:
    library = importlib.import_module(name)
    params = {
        "objective": OBJECTIVES[data.task],
        "tree_method": "hist",
        "grow_policy": "lossguide",
        "max_depth": 0,
        "max_bin": 255,
        "nthread": threads,
        "max_leaves": int(config["num_leaves"]),
        "eta": config.get("learning_rate", 0.1),
        "subsample": config.get("bagging_fraction", 1),
        "colsample_bytree": config.get("feature_fraction", 1),
        "alpha": config.get("lambda_l1", 0),
        "lambda": config.get("lambda_l2", 0),
        "min_child_weight": (config.get("min_data_in_leaf", 20) - 0.5) * first_hessian(data),
    }
    if data.task == "multiclass":
        params["num_class"] = int(data.target.max()) + 1
    types = ["c" if categorical else "q" for categorical in data.categorical]
    columns = {"label": data.target, "feature_types": types, "enable_categorical": True}

    start = time.perf_counter()
    if name == "xgboost":
        params["max_cat_to_onehot"] = int(config.get("max_cat_to_onehot", 4))
        matrix = library.QuantileDMatrix(data.features, max_bin=255, nthread=threads, **columns)
    else:
        matrix = library.DMatrix(data.features, **columns)
    booster = library.train(params, matrix, config["num_iterations"])
    seconds = time.perf_counter() - start

    splits = sum(booster.get_score(importance_type="weight").values())
    trees = config["num_iterations"] * params.get("num_class", 1)
    return {"seconds": seconds, "leaves": splits + trees}
