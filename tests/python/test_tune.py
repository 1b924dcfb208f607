import priorfit
import pytest
from program import random_frame, run, save


def test_tune_is_the_command_lines():
    frame = random_frame("binary")
    search = {"num_leaves": [3, 6], "learning_rate": "0.05:0.3:log"}
    model = priorfit.Classifier(folds=2, params={"early_stopping_round": 10})
    model.tune(
        frame.drop(columns="y"), frame["y"], method="tpe", search=search, trials=12, run="model.run"
    )
    assert len(model.trials_) == 12
    best = min(model.trials_, key=lambda trial: trial["validation_loss"])
    assert model.best_params_ == best["params"]
    assert model.report_["blend_loss"] <= 1.01 * best["validation_loss"]

    options = ["--method=tpe", "--trials=12", "--folds=2", "--param=early_stopping_round=10"]
    options += ["--search=num_leaves=3,6", "--search=learning_rate=0.05:0.3:log"]
    shown = run("tune", save(frame), "--target", "y", *options).stdout
    assert "Resumed 12 trials" in shown
    assert priorfit.load("model.pfit").validation_loss_ == model.validation_loss_


def test_a_tuned_threshold_finds_a_rare_class():
    X = random_frame("regression", rows=3000)
    y = (X.pop("y") > 4.2) & (X.index % 2 == 0)
    model = priorfit.Classifier(metric="f1", k=1).fit(X, y)
    model.save("model.pfit")
    assert model.predict(X).sum() > 2 * (model.predict_proba(X)[:, 1] > 0.5).sum()
    assert model.validation_loss_ < 0.75
    lines = run("predict", "model.pfit", save(X)).stdout.splitlines()[1:]
    assert [line.lower().startswith("true") for line in lines] == model.predict(X).tolist()


def test_bad_searches_are_refused():
    X = random_frame("regression")
    with pytest.raises(priorfit.InputError, match="unknown hyperparameter 'depth'"):
        priorfit.Regressor().tune(X, X.pop("y"), search={"depth": [1, 2]})
