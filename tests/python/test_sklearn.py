import pickle

import numpy as np
import priorfit
from program import random_frame
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

CANNOT_APPLY = {
    f"check_sample_weight_equivalence_on_{layout}_data": (
        "repeating a row changes the folds, the bins and the bags; weighting it does not"
    )
    for layout in ("dense", "sparse")
}


@parametrize_with_checks(
    [priorfit.Classifier(k=1), priorfit.Regressor(k=1)],
    expected_failed_checks=lambda _: CANNOT_APPLY,
    xfail_strict=True,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_pipelines_and_model_selection():
    X = random_frame("binary")
    y = X.pop("y")
    scale = make_column_transformer((StandardScaler(), ["size"]), remainder="passthrough")
    pipeline = make_pipeline(scale, priorfit.Classifier(k=1))
    assert cross_val_score(pipeline, X, y, cv=3, scoring="roc_auc", n_jobs=1).min() > 0.85
    grid = {"params": [{"num_iterations": 1}, {"num_iterations": np.int64(60)}]}
    search = GridSearchCV(priorfit.Classifier(), grid, cv=2, scoring="neg_log_loss").fit(X, y)
    assert search.best_index_ == 1


def test_clone_and_pickle():
    X = random_frame("regression")
    y = X.pop("y")
    fitted = priorfit.Regressor(k=2, seed=3, types={"kind": "category"}).fit(X, y)
    expected = fitted.predict(X)
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict(X), expected)
    assert np.array_equal(clone(fitted).fit(X, y).predict(X), expected)
