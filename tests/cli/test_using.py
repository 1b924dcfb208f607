"""Intervals, explanations, refits and dry runs."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import (
    EXAMPLES,
    QUICK,
    fit,
    predict,
    random_frame,
    random_texts,
    refusal,
    run,
    save,
    small,
)


def noisier_to_the_right(rows, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.random((rows, 3)), columns=["signal", "noise", "idle"])
    return frame.assign(y=10 * frame["signal"] + (0.1 + 2 * frame["noise"]) * rng.normal(size=rows))


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_intervals_cover_their_share_and_follow_difficulty(level):
    fit(save(noisier_to_the_right(3000, 0)), "--k", 3)
    test = noisier_to_the_right(4000, 1)
    found = predict("model.pfit", save(test), "--interval", level)
    assert found["prediction"].between(found["lower"], found["upper"]).all()
    assert test["y"].between(found["lower"], found["upper"]).mean() == pytest.approx(
        level, abs=0.03
    )
    width = found["upper"] - found["lower"]
    assert width[test["noise"] > 0.8].mean() > 2 * width[test["noise"] < 0.2].mean()


def test_an_interval_needs_a_regression_and_a_share(model):
    table = save(random_frame("regression"))
    assert "regression" in refusal("predict", model, EXAMPLES / "test.csv", "--interval", 0.9)
    fit(table, *QUICK)
    assert "between 0 and 1" in refusal("predict", "model.pfit", table, "--interval", 90)


def test_explanations_find_what_matters():
    table = save(noisier_to_the_right(1500, 0))
    fit(table, "--k", 4)
    for rows in ((), (table,)):
        first, *others = json.loads(run("explain", "model.pfit", *rows, "--json").stdout)["columns"]
        assert first["name"] == "signal"
        assert first["importance"] == pytest.approx(2.5, rel=0.2)
        assert all(other["importance"] < 0.3 for other in others)
        for point in first["effect"]:
            assert point["prediction"][0] == pytest.approx(10 * float(point["value"]), abs=0.7)


@pytest.mark.parametrize("task", ["regression", "binary", "multiclass"])
def test_contributions_sum_to_the_prediction(task):
    frame = random_frame(task, 400).assign(
        text=random_texts(task)["text"], day=pd.date_range("2024", periods=400)
    )
    fit(save(frame), "--k", 7, "--folds", 2, "--type", "text=text")
    rows = save(frame.head(20), "rows.csv")
    run("explain", "model.pfit", rows, "--out", "parts.csv")
    parts, predicted = pd.read_csv("parts.csv"), predict("model.pfit", rows)
    shares = parts.filter(like="contribution_")
    assert list(shares) == [f"contribution_{name}" for name in frame if name != "y"]
    expected = (
        predicted["prediction"]
        if task == "regression"
        else [predicted[f"proba_{name}"][row] for row, name in parts["class"].items()]
    )
    np.testing.assert_allclose(parts["base"] + shares.sum(axis=1), expected, atol=1e-5)


def test_a_recipe_is_fitted_again_without_a_search():
    old = fit(save(random_frame("multiclass")), "--k", 8, "--folds", 3, "--metric", "brier")
    again = run(
        "fit",
        save(random_frame("multiclass", seed=1)),
        "--from",
        "model.pfit",
        "--out",
        "new.pfit",
        "--json",
    )
    new = json.loads(again.stdout)
    members = [
        [(t["family"], t["params"], round(t["weight"], 9)) for t in report["trials"] if t["weight"]]
        for report in (old, new)
    ]
    assert members[0] == members[1]
    assert len(new["trials"]) == len(members[0])
    assert (new["metric"], new["validation"]) == ("brier", old["validation"])
    lacking = save(random_frame("multiclass").drop(columns="size"))
    assert "'size'" in refusal("fit", lacking, "--from", "model.pfit", "--out", "new.pfit")


def test_a_dry_run_tells_and_writes_nothing():
    frame = random_frame("binary").assign(postcode=[f"0{1000 + row % 9}" for row in range(600)])
    frame.to_csv("t.csv", index=False, sep=";", decimal=",")
    plan = fit("t.csv", "--dry-run")
    assert [column["type"] for column in plan["columns"]] == [
        "number",
        "number",
        "category",
        "category",
    ]
    assert (plan["task"], plan["rows"], plan["configs"][0]["family"]) == ("binary", 600, "gbdt")
    assert "postcode" in run("fit", "t.csv", "--target", "y", "--dry-run").stdout
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


def test_inspect_shows_what_is_retained():
    table = save(random_frame("binary"))
    trees, kernel = fit(table, *QUICK)["retains"], fit(table, *small("svm"))["retains"]
    assert (trees["category_names"], trees["support_rows"]) == (12, 0)
    assert kernel["support_rows"] > 50
    assert "support" in run("inspect", "model.pfit").stdout


def test_values_far_outside_the_training_range_are_warned_of():
    frame = random_frame("regression")
    fit(table := save(frame), *QUICK)
    assert run("predict", "model.pfit", table).stderr == ""
    assert (
        "'size'"
        in run("predict", "model.pfit", save(frame.assign(size=frame["size"] * 100))).stderr
    )
