from pathlib import Path

import numpy as np
import pandas as pd
import priorfit
import pytest
from program import EXAMPLES, fit, predict, random_frame, random_texts, refusal, run, save

TIERS = ["text-simple", "text-medium", "text-complex"]


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("model", [*TIERS, "gbdt"])
def test_each_tier_learns_and_its_file_predicts_raw_strings(model, task):
    test = random_texts(task, seed=1)
    report = fit(
        save(random_texts(task)), "--model", model, "--k", 1, "--test", save(test, "test.csv")
    )
    assert report["test_loss"] < {"binary": 0.01, "multiclass": 0.25, "regression": 35}[task]
    written = predict("model.pfit", "test.csv").select_dtypes("number").to_numpy()
    loaded = priorfit.load("model.pfit")
    method = loaded.predict if task == "regression" else loaded.predict_proba
    np.testing.assert_allclose(method(test).ravel(), written.ravel(), rtol=1e-12)
    np.testing.assert_allclose(method({"text": test["text"][7]}).ravel(), written[7], rtol=1e-12)


def test_a_table_of_text_asks_the_experts_and_repeats_on_any_threads():
    table = save(random_texts("multiclass", 600))
    report = fit(table, "--threads", 1)
    assert report["choice"].startswith("searched text-")
    assert report["choice"] in run("inspect", "model.pfit").stdout
    assert {"text-simple", "text-complex"} <= {trial["family"] for trial in report["trials"]}
    assert 1 <= sum(trial["weight"] > 0 for trial in report["trials"]) <= 5
    fit(table, "--threads", 3, "--out", "again.pfit")
    assert Path("again.pfit").read_bytes() == Path("model.pfit").read_bytes()


def test_a_language_without_spaces_needs_no_option():
    han = {"alphabet": [chr(0x4E00 + i) for i in range(40)], "space": ""}
    test = save(random_texts("binary", seed=1, **han), "test.csv")
    report = fit(save(random_texts("binary", **han)), "--time", "300ms", "--test", test)
    assert (report["columns"][0]["type"], report["test_loss"] < 0.01) == ("text", True)


def test_empty_long_and_mixed_documents_with_hundreds_of_classes():
    frame = random_texts("multiclass", 2400, classes=200)
    odd = ["", "   ", "word " * 400_000, "x" * 100_000, "日本語 и русский 😀 العربية", "12", "NA"]
    frame.loc[: len(odd) - 1, "text"] = odd
    fit(save(frame), "--model", "text", "--k", 1)
    predictions = predict("model.pfit", "table.csv")
    assert predictions.iloc[:, 1:].sum(axis=1).to_numpy() == pytest.approx(1)
    assert (predictions["prediction"] == frame["y"]).mean() > 0.95


def test_many_numbered_labels_are_classes():
    frame = random_texts("multiclass", classes=14)
    table = save(frame.assign(label=frame.pop("y").str[1:]))
    assert fit(table, "--model", "text", "--k", 1, target="label")["task"] == "multiclass"


@pytest.mark.parametrize("tier", TIERS)
def test_a_vocabulary_may_be_empty(tier):
    table = save(pd.DataFrame({"word": ["ab", "cd", "ef", "gh"] * 2, "y": [0, 1] * 4}))
    fit(table, "--model", tier, "--param", "min_df=99", "--metric", "log_loss")
    assert predict("model.pfit", table)["proba_1"].nunique() == 1


def mixed(seed):
    words, others = random_texts("regression", 800, seed), random_frame("regression", 800, seed)
    return others.assign(note=words["text"], y=words["y"] / 100 + others["size"])


@pytest.mark.parametrize("split", [("--folds", 4), ("--folds", 1), ("--order-by", "size")])
def test_text_beside_other_columns_helps(split):
    options = (save(mixed(0)), "--k", 3, *split, "--test", save(mixed(1), "test.csv"))
    assert fit(*options)["test_loss"] < 0.6 * fit(*options, "--type", "note=ignored")["test_loss"]


@pytest.mark.parametrize("model", ["text", "gbdt"])
@pytest.mark.parametrize("folds", [1, 4])
def test_no_score_of_a_text_comes_from_its_own_group(model, folds):
    rng = np.random.default_rng(0)
    author = rng.integers(0, 150, 900)
    frame = random_texts("binary", 900).assign(author=author, y=rng.integers(0, 2, 150)[author])
    frame["text"] += [f" signed author{number}" for number in author]
    options = (save(frame), "--model", model, "--k", 1, "--folds", folds)
    assert fit(*options, "--type", "author=ignored")["validation_loss"] < 0.15
    assert fit(*options, "--group", "author")["validation_loss"] > 0.35


def test_summaries_do_not_give_away_a_groups_mean():
    rng = np.random.default_rng(0)
    group = np.arange(240) % 8
    names = [f"first{i} last{i}" for i in range(240)]
    frame = pd.DataFrame(
        {
            "name": names,
            "x": rng.normal(size=240),
            "g": group,
            "y": group + rng.normal(size=240) / 3,
        }
    )
    assert fit(save(frame), "--group", "g", "--folds", 8, "--k", 4)["validation_loss"] > 2


def test_python_takes_documents_as_they_come_even_repeated():
    frame = pd.concat([random_texts("binary", 150)] * 4)
    unseen = random_texts("binary", seed=1)
    model = priorfit.Classifier(k=1).fit([None, *frame["text"][1:]], frame["y"])
    assert model.leaderboard_[0]["family"] == "text-simple"
    assert model.score(unseen["text"], unseen["y"]) > 0.95


def test_a_row_of_next_to_no_weight_has_next_to_no_say():
    frame = random_texts("binary").assign(w=[1, 1e-9] * 200)
    flipped = frame.assign(
        y=frame["y"].where(frame["w"] == 1, frame["y"].map({"c0": "c1", "c1": "c0"}))
    )
    options = (
        "--weight",
        "w",
        "--k",
        1,
        "--validation",
        save(random_texts("binary", seed=1), "v.csv"),
    )
    predictions = []
    for table in (frame, flipped):
        fit(save(table), *options)
        predictions.append(predict("model.pfit", "v.csv")["proba_c1"])
    np.testing.assert_allclose(*predictions, atol=0.01)


def test_tune_searches_a_tier_and_resumes():
    command = (
        "tune",
        save(random_texts("binary", 600)),
        "--target",
        "y",
        "--model",
        "text",
        "--trials",
        6,
    )
    run(*command)
    assert "Resumed 6 trials" in run(*command, "--out", "again.pfit", "--run", "model.run").stdout
    assert predict("model.pfit", "table.csv").equals(predict("again.pfit", "table.csv"))


def test_predictions_in_numpys_format(model):
    run("predict", model, EXAMPLES / "test.csv", "--out", "p.npy")
    np.testing.assert_array_equal(
        np.load("p.npy"), predict(model, EXAMPLES / "test.csv").iloc[:, 1:]
    )
    table = save(random_texts("regression"))
    fit(table, "--model", "text", "--k", 1, "--test", table, "--predictions", "q.npy")
    np.testing.assert_array_equal(np.load("q.npy"), predict("model.pfit", table)["prediction"])
    assert "--keep needs CSV" in refusal(
        "predict", "model.pfit", table, "--out", "r.npy", "--keep", "y"
    )


def test_what_cannot_be_done_is_refused():
    numbers = save(random_frame("binary").drop(columns="kind"))
    assert "needs a column of text" in refusal("fit", numbers, "--target", "y", "--model", "text")
    table = save(random_texts("binary"))
    assert "not a file of experts" in refusal("fit", table, "--target", "y", "--experts", table)
    fit(table, "--model", "gbdt", "--k", 1)
    assert "reads text" in refusal("export", "model.pfit", "--out", "trees")
