"""Test loss of the whole `fit` command under a time limit, beside the folder's peers.csv."""

import json
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

from collection import BIN, Json, Table, read_rows, read_tables

SECONDS = 10


def fit(table: Table) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.pfit"
        command: list[str | Path] = [BIN / "priorfit", "fit", table.train, "--target", table.target]
        command += ["--task", table.task, "--test", table.test, "--time", f"{SECONDS}s"]
        start = time.perf_counter()
        done = subprocess.run(
            [*command, "--out", model, "--json"], stdout=subprocess.PIPE, check=True
        )
        return {
            "seconds": time.perf_counter() - start,
            "loss": json.loads(done.stdout)["test_loss"],
            "megabytes": model.stat().st_size / 1e6,
        }


def clipped_ratio(ours: float, theirs: float) -> float:
    """Within [2/3, 3/2], so that one broken run cannot decide a mean."""
    if ours == theirs:
        return 1
    return min(max(ours / theirs, 2 / 3), 3 / 2) if theirs > 0 else 3 / 2


def run(folder: Path) -> Json:
    peer_losses: dict[str, dict[str, float]] = defaultdict(dict)
    for row in read_rows(folder / "peers.csv"):
        peer_losses[row["dataset"]][row["peer"]] = float(row["loss"])
    fits = []
    ratios: dict[str, list[float]] = defaultdict(list)
    for table in read_tables(folder):
        fits.append(ours := fit(table))
        line = f"{table.name:24} loss {ours['loss']:<10.5g} {ours['seconds']:5.2f} s"
        for peer, loss in peer_losses[table.name].items():
            ratios[peer].append(clipped_ratio(ours["loss"], loss))
            line += f"  {peer} {ratios[peer][-1]:.3f}"
        print(line, flush=True)
    return {
        "loss_ratio": {peer: geometric_mean(values) for peer, values in ratios.items()},
        "wins": {peer: sum(ratio < 1 for ratio in values) for peer, values in ratios.items()},
        "max_seconds": max(ours["seconds"] for ours in fits),
        "median_megabytes": median(ours["megabytes"] for ours in fits),
        "tables": len(fits),
    }
