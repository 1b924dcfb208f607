"""Training speed and test loss beside LightGBM, XGBoost and hessboost."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

import python_peers
from collection import CORES, Json, Table, for_rounds, measure, read_tables

CONFIGS = 12
LARGE_TABLE = {"rows": 1_000_000, "columns": 50, "task": "binary"}
LARGE_CONFIGS: list[Json] = [{"num_leaves": 31}, {"num_leaves": 127}]


def total(fits: list[Json], key: str = "seconds") -> float:
    return float(sum(fit[key] for fit in fits))


def time_python_peers(
    table: Json, configs: list[Json], threads: int, names: list[str]
) -> dict[str, list[Json]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        data = python_peers.load(path, table["task"], measure("dump", table=table, path=str(path)))
    return {
        name: [python_peers.fit(name, data, config, threads) for config in configs]
        for name in names
    }


def time_table(table: Table, sampled: list[Json]) -> Json:
    configs = for_rounds(sampled, table.rounds(most=200, trees=800))
    fits = {
        name: measure("boost", table=table.request(), contender=name, configs=configs)
        for name in ("priorfit", "lightgbm", "priorfit-avx2")
    }
    # XGBoost and hessboost grow other trees than extra_trees does, so those configs sit out.
    shared = [i for i, config in enumerate(configs) if not config["extra_trees"]]
    ours = [fits["priorfit"][i] for i in shared]
    peers = {"lightgbm": [fits["lightgbm"][i] for i in shared]}
    peers |= time_python_peers(
        table.request(), [configs[i] for i in shared], 1, python_peers.installed()
    )
    fastest = min(peers, key=lambda name: total(peers[name]))
    row = {
        "speedup": total(fits["lightgbm"]) / total(fits["priorfit"]),
        "speedup_avx2": total(fits["lightgbm"]) / total(fits["priorfit-avx2"]),
        "speedup_fastest": total(peers[fastest]) / total(ours),
        "leaves_ratio": total(fits["priorfit"], "leaves") / total(fits["lightgbm"], "leaves"),
        "leaves_ratio_fastest": total(ours, "leaves") / total(peers[fastest], "leaves"),
    }
    figures = "  ".join(f"{key} {value:5.2f}" for key, value in row.items())
    print(f"{table.name:24} {figures}  ({fastest}; {fits['priorfit'][0]['simd']})", flush=True)
    return row


def loss_ratio(table: Table, sampled: list[Json]) -> float:
    # Larger steps and fewer rounds than sampled, for both alike, or LightGBM would take hours.
    limits = {"early_stopping_round": 30, "num_iterations": table.rounds(most=10_000, trees=15_000)}
    configs = [
        {**config, **limits, "learning_rate": max(config["learning_rate"], 0.08)}
        for config in sampled
    ]
    ours, theirs = (
        measure("boost", table=table.request(), contender=name, configs=configs, holdout=True)
        for name in ("priorfit", "lightgbm")
    )
    tiny = 1e-6  # A perfect score on both sides is a ratio of 1.
    pairs = zip(ours, theirs, strict=True)
    ratio = geometric_mean((a["loss"] + tiny) / (b["loss"] + tiny) for a, b in pairs)
    print(f"{table.name:24} loss_ratio {ratio:.4f}", flush=True)
    return ratio


def large_speedup() -> float:
    configs = for_rounds(LARGE_CONFIGS, 100)
    fits = {
        name: measure("boost", table=LARGE_TABLE, contender=name, configs=configs, threads=CORES)
        for name in ("priorfit", "lightgbm")
    }
    fits |= time_python_peers(LARGE_TABLE, configs, CORES, ["xgboost"])
    seconds = {name: total(runs) for name, runs in fits.items()}
    print("large table:", ", ".join(f"{name} {took:.1f} s" for name, took in seconds.items()))
    return min(seconds["lightgbm"], seconds["xgboost"]) / seconds["priorfit"]


def run(folder: Path) -> Json:
    tables = read_tables(folder)
    configs = measure("configs", count=CONFIGS)
    rows = [time_table(table, configs) for table in tables]
    large = large_speedup()
    with ThreadPoolExecutor(CORES) as pool:  # Nothing is timed from here on.
        ratios = list(pool.map(lambda table: loss_ratio(table, configs), tables))
    return {
        **{key: geometric_mean(row[key] for row in rows) for key in rows[0]},
        "speedup_min": min(row["speedup"] for row in rows),
        "loss_ratio": geometric_mean(ratios),
        "large_speedup": large,
        "peers": ["lightgbm", *python_peers.installed()],
        "tables": len(tables),
    }
