"""Whether a fit's own figures hold on the test rows: its validation loss, and its intervals."""

import io
import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean

import pandas as pd
from automl import clipped_ratio
from collection import Json, Table, fit, priorfit, read_tables

SECONDS = 3
LEVEL = 0.9


def coverage(model: Path, table: Table) -> float:
    text = priorfit("predict", model, table.test, "--interval", LEVEL, "--keep", table.target)
    rows = pd.read_csv(io.StringIO(text))
    if not rows["prediction"].between(rows["lower"], rows["upper"]).all():
        raise RuntimeError(f"on {table.name}, an interval leaves out its prediction")
    return float(rows[table.target].between(rows["lower"], rows["upper"]).mean())


def run(folder: Path) -> Json:
    ratios, uncorrected, within, covered = [], [], [], []
    for table in read_tables(folder):
        with tempfile.TemporaryDirectory() as scratch:
            report = fit(table, model := Path(scratch) / "model.pfit", "--time", SECONDS)
            low, high = report["validation_interval"]
            ratios.append(clipped_ratio(report["validation_loss"], report["test_loss"]))
            uncorrected.append(clipped_ratio(report["blend_loss"], report["test_loss"]))
            within.append(low <= report["test_loss"] <= high)
            line = (
                f"{table.name:24} validation over test {ratios[-1]:.3f}, uncorrected "
                f"{uncorrected[-1]:.3f}"
            )
            if table.task == "regression":
                covered.append(coverage(model, table))
                line += f", coverage {covered[-1]:.3f}"
        print(line, flush=True)
    return {
        "validation_ratio": geometric_mean(ratios),
        "uncorrected_ratio": geometric_mean(uncorrected),
        "within_interval": fmean(within),
        "coverage": fmean(covered) if covered else None,
    }
