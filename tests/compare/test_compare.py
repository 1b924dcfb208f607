import json
import os
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from priorfit import InputError, compare
from program import random_frame, refusal, run, save
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

SMALL = {"target": "y", "folds": 2, "inner": 2, "threads": 2}


def compared(*arguments):
    done = run("compare", *arguments, "--json")
    return json.loads(done.stdout), done.stderr


def test_stored_predictions_are_those_of_cross_validation():
    frame = random_frame("regression", 200).dropna().drop(columns="kind").reset_index(drop=True)
    models = {
        "plain": LinearRegression(),
        "constant": DummyRegressor(),
        "neighbours:grid": compare.Estimator(
            KNeighborsRegressor(1), space={"n_neighbors": [1000, 7]}
        ),
    }
    results = compare.run(save(frame), models, "run", **SMALL)
    labels, folds = results.store.truth("table")
    np.testing.assert_array_equal(labels, frame.pop("y"))
    expected = cross_val_predict(LinearRegression(), frame, labels, cv=PredefinedSplit(folds))
    np.testing.assert_allclose(
        results.cell("table", "plain").predictions[:, 0], expected, atol=1e-6
    )
    assert results.at_prior == [("table", "constant")]
    assert results.leaderboard[-1]["name"] == "constant"
    errors = [np.abs(expected - labels)[folds == k].mean() for k in range(2)]
    assert compare.Results("run", metric="mae").losses[0, 0] == pytest.approx(np.mean(errors))
    with pytest.raises(InputError, match="not the model of that name"):
        compare.run("table.csv", {"plain": LinearRegression(fit_intercept=False)}, "run", **SMALL)


def test_a_crash_a_hang_or_a_refusal_costs_one_cell():
    class Faulty(RegressorMixin, BaseEstimator):
        def __init__(self, fault):
            self.fault = fault

        def fit(self, X, y):
            {
                "crash": os.abort,
                "hang": lambda: time.sleep(600),
                "refusal": lambda: 1 / 0,
                "prompt": input,
            }.get(self.fault, str)()

        def predict(self, X):
            return np.full(len(X), np.nan)

    models = {fault: Faulty(fault) for fault in ("crash", "refusal", "prompt", "nonsense")}
    table = save(random_frame("regression", 100))
    compare.run(table, {"hang": Faulty("hang")}, "run", limit=1, **SMALL)
    results = compare.run(table, models | {"linear": None}, "run", **SMALL)
    causes = {name: cause for _, name, cause in results.failures}
    assert "Aborted" in causes["crash"]
    assert "limit of 1 s" in causes["hang"]
    assert "ZeroDivisionError" in causes["refusal"]
    assert "EOFError" in causes["prompt"]
    assert "not finite" in causes["nonsense"]
    assert results.contenders == ["linear"]


def test_a_collection_resumes_and_grows():
    Path("set").mkdir()
    random_frame("binary", 150).to_csv("set/a.csv", index=False, sep=";")
    random_frame("binary", 150).sample(frac=1, random_state=0).to_parquet("set/b.parquet")
    Path("set/c.csv").write_text("x,y\n1,1\n")
    command = ("set", "--out", "run", "--folds", 2, "--cap", 120)
    first, _ = compared(*command, "--models", "linear")
    assert "same rows as a" in first["left_out"]["b"]
    assert "c" in first["left_out"]
    save(random_frame("regression", 150), "set/d.csv")
    second, log = compared(*command, "--models", "linear,forest:tpe=2")
    assert "a, linear:" not in log
    assert log.count(" s\n") == 3
    assert second["losses"]["a"]["linear"] == first["losses"]["a"]["linear"]
    assert second["metrics"] == {"a": "roc_auc", "d": "rmse"}
    assert len(compare.Results("run").store.truth("d")[0]) == 120
    later, _ = compared("run", "--metric", "brier", "--average", "logit=linear+forest:tpe=2")
    assert len(later["leaderboard"]) == 3
    assert "folds = 2" in refusal(
        "compare", "set", "--out", "run", "--folds", 3, "--models", "linear"
    )
    save(random_frame("regression", 150, seed=1), "set/d.csv")
    assert "d differs" in run("compare", *command, "--models", "linear", status=2).stderr


def test_a_collections_own_split_and_a_class_that_training_lacks():
    Path("set/t").mkdir(parents=True)
    save(random_frame("multiclass", 200), "set/t/train.csv")
    test = random_frame("multiclass", 90, seed=1)
    save(test.assign(y=test["y"].str.upper()), "set/t/test.csv")
    Path("set/manifest.csv").write_text("Name;Target\nt;y\n")
    found, _ = compared("set", "--own-split", "--models", "linear,svm:0.2s", "--out", "own")
    assert "no test" in found["verdict"]
    assert len(compare.Results("own").cell("t", "linear").predictions) == 90
    assert found["losses"]["t"]["linear"] < 0.7
    test.loc[0, "y"] = "a rarity"
    results = compare.run(save(test), ["linear", "logistic-regression"], "rare", **SMALL)
    labels, _ = results.store.truth("table")
    for name in ("linear", "logistic-regression"):
        assert (results.cell("table", name).predictions.argmax(axis=1) == labels).mean() > 0.5


def test_collections_as_people_save_them():
    Path("set/a").mkdir(parents=True)
    save(random_frame("binary", 60), "set/a/Train.CSV")
    save(random_frame("multiclass", 60), "set/B.v2.csv")
    assert compare.run("set", ["linear"], "plain", **SMALL).tables == ["B.v2", "a"]
    text = "\ufeffName;File;Task\r\nb.v2.csv;;Classification\r\n;a\\Train.CSV;\r\n"
    Path("set/Manifest.csv").write_text(text)
    assert compare.run("set", ["linear"], "run", **SMALL).tables == ["b.v2.csv", "Train"]
    Path("set/a/Train.CSV").unlink()
    with pytest.warns(UserWarning, match="skipping Train"):
        assert compare.run("set", ["linear"], "run", **SMALL).tables == ["b.v2.csv", "Train"]


def test_a_false_start_binds_nothing():
    command = ("compare", save(random_frame("binary", 60)), "--models", "linear", "--out", "run")
    assert "no column 'z'" in run(*command, "--target", "z", status=2).stderr
    run(*command, "--target", "y", "--folds", 2)
    assert "to fit more" in refusal("compare", "run", "--retry")


def test_a_contender_that_diverges_does_not_hide_the_others_differences():
    models = {
        "linear": None,
        "mean": DummyRegressor(),
        "wild": DummyRegressor(strategy="constant", constant=1e12),
    }
    results = compare.run(save(random_frame("regression", 100)), models, "run", **SMALL)
    ratio = results.losses[0, 1] / results.losses[0, 0]
    assert results.loss_ratios[0, 1] == pytest.approx(ratio, rel=0.01)
    assert results.leads("linear", "wild")


def test_a_cluster_gives_the_local_result():
    from distributed import LocalCluster

    table, names = save(random_frame("binary", 80)), ["linear", "logistic-regression"]
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        remote = compare.run(table, names, "remote", scheduler=cluster.scheduler_address, **SMALL)
    assert remote.contenders == names
    np.testing.assert_array_equal(remote.losses, compare.run(table, names, "local", **SMALL).losses)


def test_groups_stay_in_one_fold():
    frame = random_frame("regression", 120).assign(site=np.arange(120) % 12)
    results = compare.run(save(frame), ["linear"], "run", group="site", **SMALL)
    assert pd.Series(results.store.truth("table")[1]).groupby(frame["site"]).nunique().max() == 1


def test_the_adapters_that_are_installed_learn():
    Path("set").mkdir()
    for task in ("binary", "regression"):
        save(random_frame(task, 200), f"set/{task}.csv")
    names = [
        "linear:grid",
        "lightgbm:tpe=2",
        "lightgbm-linear",
        "hist-gradient-boosting",
        "random-forest",
        "svc:grid=4",
        "logistic-regression:ensemble=3",
        "sgd:0.2s",
    ]
    results = compare.run("set", names, "run", **SMALL | {"threads": 1})
    assert (results.failures, results.at_prior, results.contenders) == ([], [], names)


@pytest.mark.parametrize(
    ("models", "words"),
    [
        ("gbm", "there is no model"),
        ("auto:tpe", "tunes itself"),
        ("gbdt:fast", "not grid, tpe"),
        ("sgd:0s", "above zero"),
    ],
)
def test_a_wrong_contender_is_refused_before_anything_is_written(models, words):
    table = save(random_frame("binary", 50))
    assert words in refusal("compare", table, "--target", "y", "--models", models, "--out", "run")
