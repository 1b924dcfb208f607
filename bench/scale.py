"""Time and peak memory of the default `fit` and of `predict`, as a synthetic table grows."""

import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from collection import BIN, Json

# Rows, columns and classes.
SHAPES = {
    "usual": (10_000, 20, 3),
    "rows_10x": (100_000, 20, 3),
    "rows_100x": (1_000_000, 20, 3),
    "columns_10x": (10_000, 200, 3),
    "classes_10x": (10_000, 20, 30),
    "million_by_100": (1_000_000, 100, 2),
}


def write_table(path: Path, rows: int, columns: int, classes: int) -> None:
    """A fifth of the columns are categories."""
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(0)
    x = rng.normal(size=(columns, rows)).round(4)
    signal = x[1] * x[2] + np.sin(2 * x[3]) + (x[0] > 0) + rng.normal(size=rows) / 4
    target = np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))
    frame = pl.DataFrame({f"x{j}": column for j, column in enumerate(x)} | {"y": target})
    named = [
        pl.format("v{}", (3 * pl.col(f"x{j}")).floor().cast(int)).alias(f"x{j}")
        for j in range(0, columns, 5)
    ]
    frame.with_columns(*named, y=pl.format("c{}", "y")).write_csv(path)


def cost(*arguments: str | Path) -> Json:
    start = time.perf_counter()
    with subprocess.Popen([BIN / "priorfit", *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"priorfit {arguments[0]} failed")
    return {"seconds": time.perf_counter() - start, "megabytes": usage.ru_maxrss * 1024 // 10**6}


def run(_: Path | None) -> Json:
    figures = {}
    for name, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            table, model, out = (Path(scratch) / file for file in ("t.csv", "m.pfit", "out.csv"))
            # A child's peak starts from its parent's, so this process must stay small.
            with ProcessPoolExecutor(1) as other:
                other.submit(write_table, table, *shape).result()
            figures[name] = {
                "fit": cost("fit", table, "--target", "y", "--out", model),
                "predict": cost("predict", model, table, "--out", out),
            }
        costs = (
            "{0} {seconds:6.1f} s {megabytes:5} MB".format(step, **one)
            for step, one in figures[name].items()
        )
        print(f"{name:15} {shape!s:20}", *costs, sep="  ", flush=True)
    return figures
