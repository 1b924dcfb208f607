"""Models and run folders of each format version must open whole in every later release."""

import json
from pathlib import Path

import pandas as pd
import pytest
from program import EXAMPLES, predict, run

STORED = Path(__file__).with_name("stored")


TREES = ["binary", "multiclass", "regression", "prep", "forest", "linear-leaves"]
TEXTS = ["text", "summaries"]
NETWORKS = ["piecewise", "piecewise-a", "periodic", "cosine", "custom", "mlp", "tabpack"]
OTHERS = [*TEXTS, *NETWORKS, "linear", "svm"]


@pytest.mark.parametrize("kind", TREES + OTHERS)
def test_a_stored_model_predicts_as_it_did(kind):
    name = f"v1-{kind}"
    expected = pd.read_csv(STORED / f"{name}.csv")
    table = STORED / "texts.csv" if kind in TEXTS else EXAMPLES / "test.csv"
    predictions = predict(STORED / f"{name}.pfit", table).head(len(expected))
    tolerance = 1e-4 if kind in OTHERS else 1e-12  # The order of their sums depends on the CPU.
    pd.testing.assert_frame_equal(predictions, expected, rtol=tolerance, atol=0)


def test_a_stored_model_gives_the_intervals_that_it_did():
    expected = pd.read_csv(STORED / "v1-intervals.csv")
    found = predict(STORED / "v1-tabpack.pfit", EXAMPLES / "test.csv", "--interval", 0.9)
    pd.testing.assert_frame_equal(found.head(len(expected)), expected, rtol=1e-3, atol=0)


def test_a_stored_comparison_is_judged_as_it_was():
    losses = json.loads(run("compare", STORED / "v1-compare", "--json").stdout)["losses"]
    assert losses == {"table": pytest.approx({"linear": 0.2803836, "forest": 0.3394577})}


def test_a_stored_search_gives_its_report():
    run("report", STORED / "v1-tune", "--out", "page.html")
    assert "squared-hinge" in Path("page.html").read_text()
