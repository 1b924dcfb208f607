"""PriorTune's files: those that we write come back whole, and those spelled as it does are read."""

import json
from pathlib import Path

import lightgbm
import numpy as np
import pytest
from priorfit import meta
from priorfit.meta import parquet
from program import SMALL_TASKS, assert_same_scores, fit, random_frame, refusal, run, save

BOOSTED = {
    "config_id": 4,
    "model_seed": 32,
    "lightgbm": {"learning_rate": 0.1, "num_leaves": 5, "extra_trees": False, "bagging_freq": 1},
    "tabprep_enabled": True,
    "tabprep": {"oafe_max_feats": 1000, "rsfc_n_subsets": 1, "oafe_generation_seed": 84},
}
PLAIN = {**BOOSTED, "config_id": 9, "model_seed": 72, "tabprep_enabled": False, "tabprep": None}
NETWORK = {
    "config_id": 2,
    "seed": 7,
    "model": {
        "n_blocks": 1,
        "dropout": 0.0,
        "num_embeddings": {"d_embedding": 8, "init_scale": 0.1},
    },
    "optimizer": {"lr": 0.005, "weight_decay": 0.01, "muon_lr": 0.05},
}


@pytest.mark.parametrize(
    ("model", "records", "families"),
    [
        ("lgbm", [BOOSTED, PLAIN], ["gbdt", "gbdt"]),
        ("lgbm-prep", [BOOSTED, PLAIN], ["gbdt", "gbdt-prep"]),
        ("mlp", [NETWORK], ["mlp"]),
    ],
)
def test_a_published_portfolio_is_fitted_in_its_order_of_adding(model, records, families):
    order = [record["config_id"] for record in reversed(records)]
    Path("p.json").write_text(
        json.dumps({"model": model, "objective": "T", "add_order": order, "configs": records})
    )
    report = fit(save(random_frame("binary", 120)), "--portfolio", "p.json", "--folds", 1)
    assert [trial["family"] for trial in report["trials"]] == families
    assert report["validation_loss"] < 0.3
    assert [config.params for config in meta.read_portfolio("p.json").configs] == [
        t["params"] for t in report["trials"]
    ]


def test_published_records_are_written_as_they_were_read():
    text = "".join(json.dumps(record) + "\n" for record in (NETWORK, BOOSTED, PLAIN))
    Path("a.jsonl").write_text(text)
    meta.write_bank("b.jsonl", meta.read_bank("a.jsonl"))
    assert Path("b.jsonl").read_text() == text
    assert meta.sample_bank("mlp", 1, published=True)[0].record().keys() == NETWORK.keys()
    assert meta.sample_bank("gbdt-prep", 1, published=True)[0].record().keys() == BOOSTED.keys()


def test_lightgbm_takes_our_configs():
    portfolio = meta.Portfolio(meta.sample_bank("gbdt", 2))
    x = np.random.default_rng(0).normal(size=(400, 3))
    for params in portfolio.lightgbm():
        held_out = lightgbm.Dataset(x[300:], x[300:, 0])
        booster = lightgbm.train(
            params | {"verbose": -1, "num_threads": 1},
            lightgbm.Dataset(x[:300], x[:300, 0]),
            valid_sets=[held_out],
        )
        assert np.corrcoef(booster.predict(x), x[:, 0])[0, 1] > 0.9
    first, second = portfolio.autogluon()["GBM"]
    assert first["ag_args"]["priority"] > second["ag_args"]["priority"]
    assert first["num_leaves"] == portfolio.configs[0].params["num_leaves"]


@pytest.mark.parametrize("layout", ["folders", "parquet"])
def test_stored_tasks_are_the_sampled_ones(grid, layout):
    run("meta", "sample", "--tasks", 12, *SMALL_TASKS, "--format", layout, "--out", "corpus")
    assert [task.fingerprint for task in meta.read_corpus("corpus")] == meta.Grid(
        grid
    ).scores().fingerprints.tolist()
    run("meta", "sample", "--corpus", "corpus", "--format", "splits", "--out", "splits.parquet")
    task = next(meta.read_corpus("corpus"))
    assert (
        parquet.read_splits("splits.parquet")[task.name]["default"]["val"].tolist()
        == task.val.tolist()
    )


def test_a_data_set_may_have_only_binary_features_and_its_faults_are_named():
    Path("c/d/splits/default").mkdir(parents=True)
    Path("c/d/info.json").write_text('{"task": {"type": "binclass", "score": "roc-auc"}}')
    np.save("c/d/x_bin.npy", np.eye(6, 2, dtype=np.float32))
    np.save("c/d/y.npy", np.arange(6) % 2)
    for part, rows in {"train": [0, 1], "val": [2, 3], "test": [4, 5]}.items():
        np.save(f"c/d/splits/default/{part}.npy", rows)
    assert meta.read_task("c/d").x_num.shape == (6, 2)
    np.save("c/d/splits/default/test.npy", [3, 4])
    assert "c/d: task d: train, val and test must be different rows" in refusal(
        "meta", "sample", "--corpus", "c", "--out", "e"
    )


def test_parquet_predictions_come_back_as_the_same_grid(grid):
    run("meta", "export", grid, "--out", "predictions", "--labels", "labels.parquet")
    run(
        "meta",
        "collect",
        "predictions",
        "--labels",
        "labels.parquet",
        "--bank",
        grid / "bank.jsonl",
        "--out",
        "new",
    )
    assert_same_scores(
        meta.Grid("new").scores(), meta.Grid(grid).scores(), ("validation", "test", "delta")
    )
    assert meta.select(meta.Grid("new"), 2, "TE").ids == meta.select(meta.Grid(grid), 2, "TE").ids


def test_outputs_replace_nothing_of_another_kind(grid):
    table = save(random_frame("binary"))
    assert "exists" in refusal("meta", "export", grid, "--out", "new", "--labels", table)
    assert "not an empty folder" in refusal("meta", "export", grid, "--out", ".")
    assert "another kind" in refusal(
        "meta", "sample", "--tasks", 1, "--format", "splits", "--out", table
    )
    assert "not PriorTune's labels" in refusal(
        "meta", "collect", ".", "--labels", table, "--out", "new"
    )


def test_fit_folders_come_back_with_their_failures_and_gaps(grid):
    expected = meta.Grid(grid).scores()
    run("meta", "export", grid, "--out", "fits")
    Path("fits", expected.names[0], "1/DONE").rename(Path("fits", expected.names[0], "1/FAILED"))
    Path("fits", expected.names[1], "2/DONE").unlink()
    expected.test[0, 1] = expected.test[1, 2] = np.nan
    expected.fitted[1, 2] = False
    run("meta", "collect", "fits", "--out", "new")
    assert_same_scores(meta.Grid("new").scores(), expected, ("test",))


def test_scores_are_in_their_native_sign_and_may_have_folds(grid):
    ours = meta.Grid(grid).scores()
    with np.load(grid / "scores.npz") as file:
        theirs = {key: file[key] for key in ("datasets", "metrics", "task_types", "config_ids")}
        theirs |= {
            key: np.stack([file[key], file[key][::-1]], axis=1)
            for key in ("validation", "test", "available")
        }
    assert np.median(theirs["test"][theirs["metrics"] == "roc-auc", 0]) > 0.6
    np.savez("theirs.npz", **theirs)
    run("meta", "collect", "theirs.npz", "--worlds", grid / "worlds.npz", "--out", "new")
    assert_same_scores(meta.Grid("new").scores(), ours, ("validation", "test", "delta"))
    Path("theirs.npz").write_bytes(Path("theirs.npz").read_bytes()[:500])
    assert "theirs.npz is not a scores file" in refusal("meta", "score", "theirs.npz", "--ids", "1")
