"""Prediction speed beside LightGBM on the same trees, on one thread."""

from pathlib import Path
from statistics import geometric_mean

from collection import Json, Table, for_rounds, measure, read_tables

CONFIGS = 4


def time_table(table: Table, sampled: list[Json]) -> Json:
    configs = for_rounds(sampled, table.rounds(most=300, trees=1200))
    timings = measure("predict", table=table.request(), configs=configs)
    row: Json = {}
    for mode in ("row", "batch"):
        row[f"{mode}_speedup"] = geometric_mean(t[f"peer_{mode}"] / t[mode] for t in timings)
        row[f"{mode}_microseconds"] = 1e6 * geometric_mean(t[mode] for t in timings)
    print(f"{table.name:24}", *(f"{key} {value:6.2f} " for key, value in row.items()), flush=True)
    return row


def run(folder: Path) -> Json:
    configs = measure("configs", count=12)[:: 12 // CONFIGS]
    rows = [time_table(table, configs) for table in read_tables(folder)]
    means = {key: geometric_mean(row[key] for row in rows) for key in rows[0]}
    return {**means, "tables": len(rows)}
