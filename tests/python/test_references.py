"""Each classical family against the library whose model it fits."""

import lightgbm
import numpy as np
import priorfit
import pytest
from sklearn import datasets, ensemble, linear_model, svm
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.preprocessing import OneHotEncoder


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def classes(count, rows=600):
    X, y = datasets.make_classification(rows, 8, n_informative=5, n_classes=count, random_state=0)
    return standardised(X), y


def values(rows=600):
    X, y = datasets.make_friedman1(rows, 6, noise=1, random_state=0)
    return standardised(X), standardised(y)


def fit(estimator, model, X, y, weights=None, **params):
    """On just these rows. They validate too, but there is nothing to choose."""
    return estimator(model=model, params=params).fit(X, y, weights, validation=(X, y))


def raw_probabilities(model, X):
    return model.predict_members(X)[0][:, 0]


@pytest.mark.parametrize("count", [2, 4])
def test_logistic_regression_on_numbers_and_levels_with_weights(count):
    X, y = classes(count)
    levels = (np.arange(600) % 7 + y) % 9
    weights = np.where(np.arange(600) % 2, 0.5, 1.5)
    table = {**{f"x{j}": X[:, j] for j in range(8)}, "kind": [f"k{level}" for level in levels]}
    design = np.hstack([X, OneHotEncoder(sparse_output=False).fit_transform(levels[:, None])])
    theirs = linear_model.LogisticRegression(C=0.3, tol=1e-8).fit(design, y, weights)
    ours = fit(priorfit.Classifier, "linear", table, y, weights, C=0.3)
    np.testing.assert_allclose(
        raw_probabilities(ours, table), theirs.predict_proba(design), atol=0.01
    )


@pytest.mark.parametrize(("solver", "tolerance"), [("lbfgs", 2e-3), ("sgd", 0.1)])
def test_ridge(solver, tolerance):
    X, y = values()
    ours = fit(priorfit.Regressor, "linear", X, y, C=0.01, solver=solver)
    np.testing.assert_allclose(
        ours.predict(X), linear_model.Ridge(100).fit(X, y).predict(X), atol=tolerance
    )


@pytest.mark.parametrize(
    ("model", "params", "theirs"),
    [
        (
            "linear",
            {"loss": "squared-hinge", "C": 0.1},
            svm.LinearSVC(C=0.1, intercept_scaling=100),
        ),
        ("linear", {"loss": "squared", "C": 0.1}, linear_model.RidgeClassifier(10)),
        ("svm", {"C": 2}, svm.SVC(C=2)),
    ],
)
def test_margins_up_to_their_calibration(model, params, theirs):
    X, y = classes(2)
    odds = raw_probabilities(fit(priorfit.Classifier, model, X, y, **params), X)
    logits = np.log(odds[:, 1] / odds[:, 0])
    assert np.corrcoef(logits, theirs.fit(X, y).decision_function(X))[0, 1] > 0.999


@pytest.mark.parametrize(
    ("params", "theirs"),
    [
        ({}, svm.SVR(C=2)),
        ({"method": "ridge"}, KernelRidge(0.5, kernel="rbf")),
        (
            {"method": "ridge", "kernel": "laplace", "gamma_scale": 1.15},
            KernelRidge(0.5, kernel="laplacian"),
        ),
    ],
)
def test_kernel_regression(params, theirs):
    X, y = values()
    ours = fit(priorfit.Regressor, "svm", X, y, C=2, **params)
    assert root_mean_squared_error(ours.predict(X), theirs.fit(X, y).predict(X)) < 0.015


@pytest.mark.parametrize("extra", [False, True])
def test_forests_are_as_good(extra):
    X, y = values(3000)
    theirs = (ensemble.ExtraTreesRegressor if extra else ensemble.RandomForestRegressor)(
        random_state=0
    )
    ours = fit(priorfit.Regressor, "forest", X[:1000], y[:1000], extra_trees=extra)
    errors = [
        root_mean_squared_error(y[1000:], m.predict(X[1000:]))
        for m in (ours, theirs.fit(X[:1000], y[:1000]))
    ]
    assert errors[0] == pytest.approx(errors[1], rel=0.04)

    X, y = classes(4, 3000)
    theirs = (ensemble.ExtraTreesClassifier if extra else ensemble.RandomForestClassifier)(
        300, random_state=0
    )
    ours = fit(
        priorfit.Classifier, "forest", X[:1000], y[:1000], extra_trees=extra, n_estimators=300
    )
    loss = log_loss(y[1000:], raw_probabilities(ours, X[1000:]))
    assert loss < 1.08 * log_loss(y[1000:], theirs.fit(X[:1000], y[:1000]).predict_proba(X[1000:]))


def test_linear_leaves_are_lightgbms():
    rng = np.random.default_rng(0)
    X = rng.integers(1, 40, (2000, 3)).astype(float)
    y = np.abs(X[:, 0] - 20) * X[:, 1] / 50 + X[:, 2] / 10 + rng.normal(size=2000)
    X[::9, 2] = np.nan
    params = {"linear_tree": True, "linear_lambda": 30, "num_leaves": 6, "learning_rate": 0.3}
    ours = fit(priorfit.Regressor, "gbdt", X, y, **params, num_iterations=8, early_stopping_round=0)
    theirs = lightgbm.train(params | {"verbosity": -1}, lightgbm.Dataset(X, y), 8)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), atol=2e-3)
