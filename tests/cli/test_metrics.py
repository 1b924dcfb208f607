"""Every metric against scikit-learn, with and without weights."""

import json

import numpy as np
import pytest
from program import QUICK, fit, predict, random_frame, run, save
from sklearn import metrics


def regression_scores(y, predictions, weights):
    functions = {
        "rmse": metrics.root_mean_squared_error,
        "rmsle": metrics.root_mean_squared_log_error,
        "mae": metrics.mean_absolute_error,
        "r2": metrics.r2_score,
    }
    return {k: f(y, predictions["prediction"], sample_weight=weights) for k, f in functions.items()}


def classification_scores(y, predictions, weights, positive):
    labels, probabilities = predictions["prediction"], predictions.iloc[:, 1:]
    classes = [positive] if positive else sorted(set(y))

    hot = np.transpose([y == name.removeprefix("proba_") for name in probabilities])
    confidence, right = (
        probabilities.max(axis=1),
        hot[range(len(y)), probabilities.to_numpy().argmax(axis=1)],
    )
    weights = np.ones(len(y)) if weights is None else weights
    gaps = np.bincount((10 * confidence).astype(int), weights * (right - confidence))

    def over_classes(function):
        return np.mean(
            [function(y == c, probabilities[f"proba_{c}"], sample_weight=weights) for c in classes]
        )

    return {
        "roc_auc": over_classes(metrics.roc_auc_score),
        "pr_auc": over_classes(metrics.average_precision_score),
        "weighted_pr_auc": metrics.average_precision_score(
            hot, probabilities, average="weighted", sample_weight=weights
        ),
        "ece": np.abs(gaps).sum() / weights.sum(),
        "log_loss": metrics.log_loss(y, probabilities, sample_weight=weights),
        "brier": metrics.brier_score_loss(y, probabilities, sample_weight=weights),
        "accuracy": metrics.accuracy_score(y, labels, sample_weight=weights),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, labels, sample_weight=weights),
        "f1": metrics.f1_score(y, labels, labels=classes, average="macro", sample_weight=weights),
    }


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("task", "positive"),
    [("regression", None), ("multiclass", None), ("binary", "well"), ("binary", "sick")],
)
def test_scores(task, positive, weighted):
    # Few small trees, so that many scores tie.
    options = ("--param", "num_leaves=3", *(("--positive", positive) if positive else ()))
    fit(save(random_frame(task)), *QUICK, *options)
    test = random_frame(task, seed=1).assign(w=np.random.default_rng(0).random(600))
    weighting = ("--weight", "w") if weighted else ()
    scores = json.loads(run("evaluate", "model.pfit", save(test), "--json", *weighting).stdout)
    outcomes = (test["y"], predict("model.pfit", "table.csv"), test["w"] if weighted else None)
    if task == "regression":
        expected = regression_scores(*outcomes)
    else:
        expected = classification_scores(*outcomes, positive)
    assert scores["scores"] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("task", "metric"),
    [("regression", "rmsle"), ("regression", "r2"), ("binary", "pr_auc"), ("multiclass", "f1")],
)
def test_the_chosen_metric_is_the_validation_loss(task, metric):
    other = save(random_frame(task, seed=1), "other.csv")
    options = (
        "--model",
        "gbdt",
        "--k",
        2,
        "--metric",
        metric,
        "--validation",
        other,
        "--test",
        other,
    )
    report = fit(save(random_frame(task)), *options)
    assert report["metric"] == report["test"]["metric"] == metric
    assert report["blend_loss"] == pytest.approx(report["test_loss"])
