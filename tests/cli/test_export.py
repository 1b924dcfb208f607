import json
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import pytest
from program import QUICK, fit, predict, random_frame, refusal, run, save
from scipy import special


def predict_with_lightgbm(folder, frame):
    """The recipe in docs/model-file.md."""
    manifest = json.loads((folder / "manifest.json").read_text())
    features = pd.DataFrame()
    for feature in manifest["features"]:
        values = frame[feature["column"]]
        if "levels" in feature:
            values = values.map({level: code for code, level in enumerate(feature["levels"])})
        features[feature["name"]] = values
    blend = 0
    for member in manifest["members"]:
        values = lightgbm.Booster(model_file=folder / member["file"]).predict(features.to_numpy())
        blend += member["weight"] * (np.expm1(values) if member["transform"] == "expm1" else values)
    if calibration := manifest["calibration"]:
        binary = manifest["task"] == "binary"
        z = calibration["base"] + calibration["scale"] * (special.logit if binary else np.log)(
            blend
        )
        return special.expit(z) if binary else special.softmax(z, axis=1)
    return blend


@pytest.mark.parametrize(
    ("task", "metric"),
    [("regression", "rmse"), ("regression", "rmsle"), ("binary", "brier"), ("multiclass", "brier")],
)
def test_lightgbm_predicts_the_same(task, metric):
    fit(save(random_frame(task)), "--model", "gbdt", "--k", 5, "--metric", metric)
    run("export", "model.pfit", "--out", "trees")
    test = random_frame(task, seed=1)
    test.loc[::7, "kind"] = "unseen"
    test.loc[::5, "size"] = np.nan
    theirs = predict_with_lightgbm(Path("trees"), test).reshape(len(test), -1)
    ours = predict("model.pfit", save(test)).iloc[:, -theirs.shape[1] :]
    np.testing.assert_allclose(theirs, ours, rtol=1e-4, atol=1e-5)


def test_export_overwrites_nothing():
    fit(save(random_frame("binary")), *QUICK)
    run("export", "model.pfit", "--out", "trees/")
    assert "not an empty folder" in refusal("export", "model.pfit", "--out", "trees")


def test_networks_are_refused():
    fit(save(random_frame("binary")), "--model", "tabm", "--k", 1)
    assert "--model gbdt" in refusal("export", "model.pfit", "--out", "trees")
