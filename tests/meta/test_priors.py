from collections import Counter

import numpy as np
import pytest
from priorfit import InputError, meta
from sklearn.ensemble import ExtraTreesRegressor


def tasks(count, **recipe):
    return [
        meta.Synthetic(i, min_rows=300, max_rows=500, max_features=12, **recipe).load()
        for i in range(count)
    ]


@pytest.mark.parametrize("prior", ["tabicl-v2", "tabicl-v1", "tabpfn-v1"])
def test_tasks_are_well_formed_and_learnable(prior):
    learned = []
    for task in tasks(20, prior=prior):
        rows = len(task.y)
        assert 300 <= rows <= 500
        assert 1 <= task.x_num.shape[1] + task.x_cat.shape[1] <= 12
        assert (len(task.test), len(task.val)) == (-(-rows // 5), -(-(rows - len(task.test)) // 5))
        assert np.isfinite(task.x_num).all()
        assert all(set(codes) == set(range(codes.max() + 1)) for codes in task.x_cat.T)
        y = task.y if task.kind == "regression" else np.eye(task.y.max() + 1)[task.y]
        if task.kind == "regression":
            assert (y.mean(), y.std()) == pytest.approx((0, 1), abs=0.01)
        else:
            assert set(task.y[task.train]) == set(range(task.y.max() + 1))
        trees = ExtraTreesRegressor(25, max_depth=6, bootstrap=True, oob_score=True, random_state=0)
        learned.append(trees.fit(np.hstack([task.x_num, task.x_cat]), y).oob_score_ > 0)
    assert sum(learned) >= 18


def test_the_main_prior_has_exact_shares_and_few_levels():
    drawn = tasks(20)
    assert Counter(task.kind for task in drawn) == {"regression": 10, "binary": 7, "multiclass": 3}
    assert max(task.x_cat.max(initial=0) for task in drawn) <= 8


def test_a_task_follows_from_its_index_and_seed():
    def fingerprint(index, seed):
        return meta.Synthetic(index, seed=seed, max_rows=400, max_features=5).load().fingerprint

    assert fingerprint(3, 0) == fingerprint(3, 0)
    assert len({fingerprint(3, 0), fingerprint(4, 0), fingerprint(3, 1)}) == 3


def test_realism_adds_what_the_priors_lack():
    drawn = tasks(40, realism=True)
    numbers = [x[np.isfinite(x)] for task in drawn for x in task.x_num.T]
    assert any(np.isnan(task.x_num).any() for task in drawn)
    assert any(task.x_cat.min(initial=0) < 0 for task in drawn)
    assert any(task.x_cat.max(initial=0) > 15 for task in drawn)
    assert any(x.min() > 0 and x.max() > 20 * np.median(x) for x in numbers)
    assert any(task.kind == "binary" and abs(task.y.mean() - 0.5) > 0.4 for task in drawn)
    assert (
        min(
            len(meta.Synthetic(i, realism=True, max_rows=500, max_features=3).load().y)
            for i in range(6)
        )
        < 300
    )


@pytest.mark.parametrize(
    "sizes", [{"min_rows": 5}, {"min_rows": 900, "max_rows": 800}, {"max_features": 0}]
)
def test_impossible_sizes_are_refused(sizes):
    with pytest.raises(InputError, match="must be"):
        meta.Synthetic(0, **sizes).load()
