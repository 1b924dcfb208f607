import numpy as np
import priorfit
import pytest
from priorfit import nn
from program import random_frame
from sklearn.base import clone

TRAINING = {"epochs": 15, "batch_size": 32, "learning_rate": 0.01}


def split(task):
    frame = random_frame(task)
    return frame.drop(columns="y"), frame["y"]


def test_a_custom_ensemble_trains_saves_and_shows_its_members():
    plain = [nn.linear(16), nn.batch_norm(), nn.relu(), nn.dropout(0.1), nn.linear(8), nn.silu()]
    stack = nn.ensemble_batch_norm_layers(nn.batch_ensemble_linear_layers(plain, exclude=[4]))
    layers = [nn.layer_norm(), nn.ensemble_view(5), nn.elementwise_affine("normal"), *stack]
    X, y = split("multiclass")
    model = priorfit.Classifier(model="tabm", params={"layers": layers, **TRAINING}, folds=1)
    clone(model).fit(X, y).save("model.pfit")
    loaded = priorfit.load("model.pfit")
    assert loaded.score(X, y) > 0.7
    assert loaded.leaderboard_[0]["params"]["layers"].split() == layers

    members, weights = loaded.predict_members(X)
    assert members.shape == (len(X), 5, 3)
    assert members.std(axis=1).min() > 0
    np.testing.assert_allclose(weights @ members, loaded.predict_proba(X))
    assert loaded.predict_members(X[:0])[0].shape == (0, 5, 3)


def test_any_model_is_the_weighted_sum_of_its_members():
    X, y = split("regression")
    model = priorfit.Regressor(k=4, folds=2, metric="rmsle").fit(X, y)
    members, weights = model.predict_members(X)
    blended = {trial["family"] for trial in model.leaderboard_ if trial["weight"]}
    assert blended > {"tabm"}
    np.testing.assert_allclose(members @ weights, model.predict(X))


def test_a_backbone_is_its_familys():
    X, y = split("regression")
    shape = {"variant": "tabm-mini", "members": 3, "width": 16}
    named, listed = (
        priorfit.Regressor(model="tabm", params=params | TRAINING, folds=1).fit(X, y)
        for params in (shape, {"layers": nn.tabm_backbone(**shape)})
    )
    assert named.validation_loss_ == listed.validation_loss_
    assert nn.mlp_backbone(blocks=1, width=4, dropout=0) == [nn.linear(4), nn.relu()]


def test_bad_layers_are_refused():
    with pytest.raises(priorfit.InputError, match="its size must be"):
        nn.linear(0)
    with pytest.raises(priorfit.InputError, match="needs an ensemble_view"):
        priorfit.Regressor(model="tabm", params={"layers": [nn.linear_ensemble(4)]}).fit(
            *split("regression")
        )
