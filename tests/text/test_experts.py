import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from priorfit import _core, report
from program import fit, random_texts, refusal, run, save
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

COMMAND = (
    "meta",
    "experts",
    "sets",
    "--out",
    "run",
    "--trials",
    2,
    "--variants",
    2,
    "--iterations",
    3,
)


def write_sets(*names):
    for seed, name in enumerate(names):
        Path("sets", name).mkdir(parents=True)
        random_texts("multiclass", 330, seed, classes=3 + seed).to_csv(
            f"sets/{name}/train.csv.gz", index=False
        )
    pd.DataFrame({"name": names, "target": "y"}).to_csv("sets/manifest.csv", index=False)


def test_meta_features_follow_their_definitions():
    frame = random_texts("multiclass", 301)
    frame.loc[:99, "text"] += ". Café 42!"
    table = _core.Table("frame")
    for name, column in frame.items():
        table.add_objects(name, column.tolist())
    found = dict(zip(_core.meta_features, _core.profile_texts(table, {"target": "y"}), strict=True))
    counts = CountVectorizer().fit_transform(frame["text"]).toarray()
    weights = TfidfTransformer().fit_transform(counts).toarray()
    uses, lengths = np.sort(counts.sum(axis=0))[::-1], counts.sum(axis=1)
    centroids = np.corrcoef(
        np.hstack([pd.DataFrame(weights).groupby(frame["y"]).sum()] * 2)
        * np.repeat([1, -1], len(uses))
    )
    expected = {
        "log_rows": np.log(301),
        "log_imbalance": np.log(101 / 100),
        "log_mean_tokens": np.log1p(lengths.mean()),
        "token_count_spread": lengths.std() / lengths.mean(),
        "short_share": 201 / 301,
        "log_mean_sentences": np.log1p(401 / 301),
        "distinct_share": len(uses) / uses.sum(),
        "token_entropy": -(uses / uses.sum()) @ np.log(uses / uses.sum()) / np.log(len(uses)),
        "zipf_slope": np.polyfit(np.log(np.arange(len(uses)) + 1), np.log(uses), 1)[0],
        "non_ascii_share": 100 / frame["text"].str.len().sum(),
        "density": (counts > 0).mean(),
        "centroid_cosine": centroids[np.triu_indices(3, 1)].mean(),
        "svd_share": (TruncatedSVD(20, algorithm="arpack").fit(weights).singular_values_ ** 2).sum()
        / 301,
        "baseline_accuracy": 1,
        "naive_bayes_accuracy": 1,
    }
    assert len(found) == 37
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=0.02)


def test_experts_leave_one_set_out_resume_and_steer_a_fit():
    write_sets("a", "b", "=c", "skipped")
    run(*COMMAND, "--skip", "skipped")
    text = Path("run/experts.json").read_text()
    experts = json.loads(text)
    assert [expert["trained_on"] for expert in experts["experts"]] == [
        ["=c", "b"],
        ["=c", "a"],
        ["a", "b"],
    ]
    sizes = {
        name: pd.read_csv(f"run/{name}.csv").shape
        for name in ("held_out", "votes", "curves", "profiles")
    }
    assert sizes == {"held_out": (3, 6), "votes": (9, 6), "curves": (9, 7), "profiles": (9, 38)}
    assert pd.read_csv("run/held_out.csv")["dataset"].tolist() == ["a", "b", "'=c"]
    report.write("run", "page.html")
    assert "Meta-feature profiles" in Path("page.html").read_text()

    run(*COMMAND, "--skip", "skipped", "--time", "1ms")  # Too short for any new search.
    assert Path("run/experts.json").read_text() == text

    for expert in experts["experts"]:
        expert["network"]["weights"][-2] = 100  # The medium tier's bias.
    Path("biased.json").write_text(json.dumps(experts))
    fitted = fit(save(random_texts("binary", 150)), "--experts", "biased.json")
    assert (
        "of 3 experts, 0 chose simple, 3 medium and 0 complex, and this tier did best"
        in fitted["choice"]
    )
    assert fitted["trials"][4]["params"] == experts["experts"][0]["configs"]["text-medium"]


def test_one_set_is_not_enough():
    write_sets("a")
    assert "two classification sets or more" in refusal(*COMMAND)
