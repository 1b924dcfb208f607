"""Model files of each format version must open and predict the same in every later release."""

from pathlib import Path

import pandas as pd
import pytest
from program import EXAMPLES, predict

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("name", ["v1-binary", "v1-multiclass", "v1-regression"])
def test_a_stored_model_predicts_as_it_did(name):
    expected = pd.read_csv(STORED / f"{name}.csv")
    predictions = predict(STORED / f"{name}.pfit", EXAMPLES / "test.csv").head(len(expected))
    pd.testing.assert_frame_equal(predictions, expected, rtol=1e-12, atol=0)
