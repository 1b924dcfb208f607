"""A new prior: anything that makes tasks. This one is of sparse linear regressions."""

import numpy as np
from priorfit import meta


def sparse_linear(index: int) -> meta.Task:
    random = np.random.default_rng(index)
    x = random.normal(size=(400, 10))
    y = x @ (random.normal(size=10) * (random.random(10) < 0.4)) + random.normal(size=400)
    train, val, test = np.split(random.permutation(400), [256, 320])
    return meta.Task(
        f"linear-{index}", "regression", x, np.empty((400, 0), int), y, train, val, test
    )


meta.run_grid("linear.grid", meta.sample_bank("gbdt", 12), map(sparse_linear, range(6)))
meta.select(meta.Grid("linear.grid"), k=3).save("linear.json")  # For `fit --portfolio`.
