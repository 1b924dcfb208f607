"""AutoGluon's TabPrep generators at their defaults, in PriorTune's arrangement, and LightGBM."""

import time

import lightgbm
import numpy as np
import pandas as pd
from autogluon.features import generators
from collection import Json

MOST_COLUMNS = 2000


def generate(task: str, frame: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    def columns(name: str, given: pd.DataFrame) -> pd.DataFrame:
        generator = getattr(generators, name)(target_type=task, verbosity=0)
        return generator.fit_transform(given, y=y)

    numbers, categories = frame.select_dtypes("number"), frame.select_dtypes("category")
    parts = [numbers, columns("RandomSubsetFeatureCompressionGenerator", frame)]
    if numbers.shape[1] > 1:
        parts.append(columns("ArithmeticFeatureGenerator", numbers))
    if categories.shape[1] and numbers.shape[1]:
        parts.append(columns("GroupByFeatureGenerator", frame))
    if categories.shape[1] > 2:
        categories = categories.join(
            columns("CategoricalInteractionFeatureGenerator", categories), rsuffix="'"
        )
    if categories.shape[1]:
        parts.append(columns("OOFTargetEncodingFeatureGenerator", categories))
    return pd.concat(parts, axis=1).select_dtypes("number")


def seconds(task: str, data: Json, rounds: int) -> float:
    """To generate the columns and boost on one thread. It is spared the search for duplicates, and
    keeps the first columns, not the best."""
    frame = pd.DataFrame(data["inputs"]).rename(columns="x{}".format)
    frame = frame.astype(dict.fromkeys(frame.columns[np.array(data["categorical"])], "category"))
    y = pd.Series(data["targets"], dtype=float if task == "regression" else int)
    params = {"objective": task, "num_class": y.nunique() if task == "multiclass" else 1}
    start = time.perf_counter()
    columns = generate(task, frame, y).iloc[:, :MOST_COLUMNS].to_numpy(np.float32)
    lightgbm.train(
        params | {"num_threads": 1, "verbosity": -1}, lightgbm.Dataset(columns, y), rounds
    )
    return time.perf_counter() - start
