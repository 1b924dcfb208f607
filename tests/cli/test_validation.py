"""The reported score must not flatter. These tables give a careless fit a falsely good one."""

import numpy as np
import pandas as pd
import pytest
from program import FAMILIES, QUICK, fit, predict, random_frame, refusal, run, save, small
from sklearn.metrics import roc_auc_score


def clustered(family, clusters=40, each=10):
    """A cluster's rows share their features and a target that nothing else foretells."""
    rng = np.random.default_rng(0)
    cluster = np.repeat(np.arange(clusters), each)
    frame = pd.DataFrame({"cluster": cluster, "y": rng.normal(size=clusters)[cluster]})
    names = np.array(["".join(word) for word in rng.choice(list("abcdefgh"), (clusters, 6))])[
        cluster
    ]
    if family.startswith("text"):
        return frame.assign(note=[f"{name} {name} and item{row}" for row, name in enumerate(names)])
    return frame.assign(
        place=names, x=rng.normal(size=clusters)[cluster] + rng.normal(size=len(cluster)) / 100
    )


def relative_loss(family, frame, *options):
    text = ("--type", "note=text") if "note" in frame else ()
    report = fit(save(frame), *small(family), *text, *options)
    return report["validation_loss"] / report["baseline_loss"]


@pytest.mark.parametrize("family", FAMILIES)
def test_groups_and_time_order_govern_every_family(family):
    frame = clustered(family)
    assert relative_loss(family, frame.drop(columns="cluster"), "--folds", 4) < 0.7
    assert relative_loss(family, frame, "--group", "cluster", "--folds", 4) > 0.85
    assert relative_loss(family, frame, "--order-by", "cluster") > 0.7


@pytest.mark.parametrize("family", FAMILIES)
def test_weights_govern_every_family(family):
    """Three rows in four are light, and have the opposite of the heavy ones' target."""
    frame = clustered(family, clusters=10, each=60).drop(columns="cluster")
    heavy = frame.index % 4 == 0
    frame["y"] *= np.where(heavy, 1, -1)
    weights = np.where(heavy, 1, 0.001)
    leaves = ("--param", "min_samples_leaf=12") * (family == "forest")  # Or a light row is one.
    assert (
        relative_loss(family, frame.assign(w=weights), "--weight", "w", "--folds", 3, *leaves) < 0.6
    )
    assert (
        np.corrcoef(predict("model.pfit", "table.csv")["prediction"][heavy], frame["y"][heavy])[
            0, 1
        ]
        > 0.8
    )


def test_selection_on_noise_is_corrected_for():
    reports = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        frame = (
            pd.DataFrame(rng.normal(size=(200, 12)))
            .add_prefix("x")
            .assign(y=rng.permutation(200) % 2)
        )
        reports.append(fit(save(frame), "--model", "gbdt", "--k", 25, "--folds", 4))
    chosen, corrected = np.mean(
        [(one["blend_loss"], one["validation_loss"]) for one in reports], axis=0
    )
    assert corrected > chosen + 0.02
    assert abs(corrected - 0.5) < 0.07
    for report in reports:
        low, high = report["validation_interval"]
        assert low < report["validation_loss"] < high
        assert report["baseline_loss"] == 0.5


def test_a_column_that_gives_the_target_is_pointed_out():
    frame = random_frame("regression")
    assert fit(save(frame), *QUICK)["leaks"] == []
    (leak,) = fit(save(frame.assign(tax=frame["y"] * 0.2)), *QUICK)["leaks"]
    assert "'tax' alone nearly gives the target" in leak


def test_an_identifier_that_crosses_folds_is_pointed_out():
    table = save(
        clustered("gbdt")
        .rename(columns={"cluster": "patient_id"})[["patient_id", "y"]]
        .assign(x=range(400))
        .sample(frac=1)
    )
    assert (
        "'patient_id' looks like an identifier" in run("fit", table, "--target", "y", *QUICK).stderr
    )
    assert not any(
        "identifier" in leak for leak in fit(table, *QUICK, "--group", "patient_id")["leaks"]
    )


def test_out_of_fold_predictions_follow_the_table():
    frame = random_frame("binary").assign(row=range(600))
    frame.loc[5, "y"] = None
    report = fit(save(frame), *QUICK, "--type", "row=ignored", "--oof", "oof.csv", "--keep", "row")
    oof = pd.read_csv("oof.csv")
    assert oof["row"].tolist() == list(range(600))
    assert oof["proba_well"].isna().tolist() == frame["y"].isna().tolist()
    known = frame["y"].notna()
    loss = 1 - roc_auc_score(frame["y"][known] == "well", oof["proba_well"][known])
    assert loss == pytest.approx(report["blend_loss"], abs=0.005)
    assert "also uses that file" in refusal(
        "fit", "table.csv", "--target", "y", "--oof", "table.csv"
    )


@pytest.mark.parametrize(("columns", "least", "most"), [(2, 0.995, 1), (150, 0.85, 0.96)])
def test_all_rows_get_credit_only_while_more_rows_still_help(columns, least, most):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, columns))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=3 * x.sum(axis=1) + rng.normal(size=400))
    report = fit(save(frame), *small("linear"), "--folds", 4)
    assert least < report["validation_loss"] / report["blend_loss"] <= most
