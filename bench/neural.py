"""Training speed, test loss and latency of networks, beside the `tabm` package on PyTorch."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean

import pytorch_peer
from collection import CORES, Json, Table, measure, read_tables

# The package has only one-hot categories.
PLAIN: Json = {"max_one_hot": 20_000}
EMBEDDED: Json = PLAIN | {"embedding": "piecewise"}
SMALL = PLAIN | {
    "layers": "linear:128 relu linear:128 relu",
    "batch_size": 32,
    "max_gradient_norm": 0,
}
# Smaller than the default, on which PyTorch would take many hours to stop early on every table.
SHORT = {"members": 8, "width": 64, "blocks": 2, "batch_size": 256, "epochs": 40, "patience": 8}


def load(table: Table) -> pytorch_peer.Data:
    return pytorch_peer.Data(table, measure("inputs", table=table.request(), scaling="quantile"))


def time_default(table: Table, data: pytorch_peer.Data, params: Json, peak: float) -> Json:
    request: Json = {"table": table.request(), "params": params, "threads": CORES, "spell": 0.2}
    ours = measure("network", **request)
    avx2 = measure("network", **request, avx2=True, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"})
    single, autocast = (
        pytorch_peer.step_seconds(data, params, CORES, ours["batch_size"], autocast=half)
        for half in (False, True)
    )
    return {
        "speedup": single / ours["step_seconds"],
        "speedup_avx2": single / avx2["step_seconds"],
        "speedup_autocast": autocast / ours["step_seconds"],
        "peak_share": ours["flops"] / peak,
        "row_speedup": pytorch_peer.row_seconds(data, params) / ours["row_seconds"],
    }


def time_table(table: Table, peak: float) -> Json:
    data = load(table)
    rows = [time_default(table, data, params, peak) for params in (PLAIN, EMBEDDED)]
    row = {key: geometric_mean(part[key] for part in rows) for key in rows[0]}
    ours = measure("network", table=table.request(), params=SMALL, threads=CORES, spell=0.1)
    theirs = min(pytorch_peer.small_step_seconds(data, threads) for threads in {1, CORES})
    row["small_speedup"] = theirs / ours["step_seconds"]
    print(f"{table.name:24}", *(f"{key} {value:5.2f} " for key, value in row.items()), flush=True)
    return row


def loss_ratio(table: Table) -> float:
    data = load(table)
    request: Json = {"table": table.request(), "family": "tabm", "holdout": True}
    tiny = 1e-6  # A perfect score on both sides is a ratio of 1.
    ratio = geometric_mean(
        (measure("fit", **request, params=params | SHORT, seed=seed)["loss"] + tiny)
        / (pytorch_peer.test_loss(data, params | SHORT, seed) + tiny)
        for seed, params in enumerate((PLAIN, EMBEDDED))
    )
    print(f"{table.name:24} loss_ratio {ratio:.4f}", flush=True)
    return ratio


def run(folder: Path) -> Json:
    tables = read_tables(folder)
    peak = measure("product", threads=CORES)
    rows = [time_table(table, peak) for table in tables]
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:  # Nothing is timed from here on.
        ratios = list(pool.map(loss_ratio, tables))
    return {
        **{key: geometric_mean(row[key] for row in rows) for key in rows[0]},
        "loss_ratio": geometric_mean(ratios),
        "peak_gflops": peak / 1e9,
        "tables": len(tables),
    }
