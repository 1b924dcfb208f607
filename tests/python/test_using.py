"""What the command line offers around a fit, from Python."""

import numpy as np
import pandas as pd
import priorfit
import pytest
from program import EXAMPLES, predict, random_frame, save

QUICK = {"params": {"num_iterations": 30}, "folds": 2}


def test_a_file_is_read_as_the_command_line_reads_it():
    pd.read_csv(EXAMPLES / "train.csv").to_csv(
        "t.csv", index=False, sep=";", decimal=",", encoding="utf-16"
    )
    model = priorfit.Classifier(**QUICK).fit("t.csv", "cancelled")
    model.save("m.pfit")
    np.testing.assert_allclose(
        model.predict_proba("t.csv"), predict("m.pfit", "t.csv").filter(like="proba_")
    )
    assert model.dry_run("t.csv", "cancelled")["task"] == "binary"
    with pytest.raises(priorfit.InputError, match=r"absent\.csv"):
        model.predict("absent.csv")


def test_intervals_are_the_command_lines():
    frame = random_frame("regression")
    model = priorfit.Regressor(**QUICK).fit(frame, "y")
    model.save("m.pfit")
    expected = predict("m.pfit", save(frame), "--interval", 0.8)[["lower", "upper"]]
    np.testing.assert_allclose(model.predict_interval(frame, 0.8), expected)


def test_outputs_follow_the_order_of_the_classes():
    frame = random_frame("multiclass")
    y = frame.pop("y").map({"low": "2", "mid": "10", "high": "300"})
    model = priorfit.Classifier(oof=True, **QUICK).fit(frame, y)
    assert (model.classes_[model.oof_.argmax(axis=1)] == y).mean() > 0.6
    values, base, columns = model.contributions(frame.head(9), background=frame)
    assert columns == list(frame)
    np.testing.assert_allclose(
        base + values.sum(axis=1), model.predict_proba(frame.head(9)), atol=1e-6
    )
    assert [column["name"] for column in model.explain(frame)] == ["size", "kind", "load"]


def test_a_recipe_is_fitted_again():
    old = priorfit.Regressor(k=4, folds=2).fit(random_frame("regression"), "y")
    old.save("m.pfit")
    new = priorfit.Regressor(from_model="m.pfit").fit(random_frame("regression", seed=1))
    weights = [
        sorted(trial["weight"] for trial in model.leaderboard_ if trial["weight"])
        for model in (old, new)
    ]
    assert weights[1] == pytest.approx(weights[0])
