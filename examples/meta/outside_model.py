"""A portfolio for a model that is not ours: scikit-learn's nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike
from priorfit import meta
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor


def neighbours(task: meta.Task, config: meta.Config) -> tuple[ArrayLike, ArrayLike]:
    x = np.hstack([task.x_num, task.x_cat])
    regression = task.kind == "regression"
    model = (KNeighborsRegressor if regression else KNeighborsClassifier)(**config.params)
    model.fit(x[task.train], task.y[task.train])
    predict = model.predict if regression else model.predict_proba
    return predict(x[task.val]), predict(x[task.test])


bank = [meta.Config(i, "neighbours", {"n_neighbors": 2**i}) for i in range(7)]
tasks = [meta.Synthetic(i, max_rows=500, max_features=10) for i in range(6)]
meta.run_grid("neighbours.grid", bank, tasks, model=neighbours)
for config in meta.select(meta.Grid("neighbours.grid"), k=2, rule="TE").configs:
    print(config.params)
