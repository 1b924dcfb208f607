"""Runs one benchmark on a folder of tables. The last line of its output is JSON."""

import argparse
import json
from pathlib import Path

import automl
import booster
import predict

BENCHMARKS = {"automl": automl.run, "booster": booster.run, "predict": predict.run}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("folder", type=Path, help="laid out as docs/benchmarks.md describes")
    arguments = parser.parse_args()
    if not (arguments.folder / "manifest.csv").is_file():
        parser.error(f"{arguments.folder} has no manifest.csv")
    figures = BENCHMARKS[arguments.name](arguments.folder)
    print(json.dumps(json.loads(json.dumps(figures), parse_float=lambda x: round(float(x), 4))))


if __name__ == "__main__":
    main()
