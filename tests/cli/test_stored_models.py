"""Model files of each format version must open and predict the same in every later release."""

from pathlib import Path

import pandas as pd
import pytest
from program import EXAMPLES, predict

STORED = Path(__file__).with_name("stored")


TREES = ["binary", "multiclass", "regression", "prep", "forest", "linear-leaves"]
TEXTS = ["text", "summaries"]
OTHERS = [*TEXTS, "piecewise", "piecewise-a", "periodic", "cosine", "custom", "linear", "svm"]


@pytest.mark.parametrize("kind", TREES + OTHERS)
def test_a_stored_model_predicts_as_it_did(kind):
    name = f"v1-{kind}"
    expected = pd.read_csv(STORED / f"{name}.csv")
    table = STORED / "texts.csv" if kind in TEXTS else EXAMPLES / "test.csv"
    predictions = predict(STORED / f"{name}.pfit", table).head(len(expected))
    tolerance = 1e-4 if kind in OTHERS else 1e-12  # The order of their sums depends on the CPU.
    pd.testing.assert_frame_equal(predictions, expected, rtol=tolerance, atol=0)
