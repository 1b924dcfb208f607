"""TPE beside Optuna's at equal trials, and BOHB beside random search at equal loss."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import optuna
import pandas as pd
import priorfit
from collection import CORES, Json, measure, read_tables
from sklearn import datasets

TASKS = 6
SEEDS = 10
TRIALS = 50
BOHB_TRIALS = 80
RANDOM_TRIALS = 100  # As many as `tune` runs by default.
FIXED = {"early_stopping_round": 20, "standardize_target": True}
LEAST_ROWS = 1500


@dataclass(frozen=True)
class Task:
    name: str
    X: Any
    y: Any
    regression: bool

    def estimator(self, seed: int, params: Json) -> priorfit.Classifier | priorfit.Regressor:
        options: Json = {
            "model": "gbdt",
            "params": FIXED | params,
            "folds": 1,
            "seed": seed,
            "threads": 1,
        }
        return (
            priorfit.Regressor(**options)
            if self.regression
            else priorfit.Classifier(metric="log_loss", **options)
        )


def load_tasks(folder: Path | None) -> Iterator[Task]:
    """The folder's shortest tables that are not tiny, or else scikit-learn's real ones."""
    if folder is None:
        for name in ("breast_cancer", "diabetes", "digits", "iris", "linnerud", "wine"):
            X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
            yield Task(name, X, y if y.ndim == 1 else y[:, 0], name in ("diabetes", "linnerud"))
        return
    frames = [(t, pd.read_csv(t.train)) for t in read_tables(folder) if t.task != "multiclass"]
    frames.sort(key=lambda pair: (len(pair[1]) < LEAST_ROWS, len(pair[1])))
    for table, frame in frames[:TASKS]:
        yield Task(
            table.name,
            frame.drop(columns=table.target),
            frame[table.target],
            table.task == "regression",
        )


def optuna_losses(task: Task, seed: int) -> list[float]:
    optuna.logging.disable_default_handler()
    ranges = measure("ranges", family="gbdt")

    def objective(trial: optuna.Trial) -> float:
        params: Json = {}
        for name, (kind, low, high, log) in ranges.items():
            if kind == "flag":
                params[name] = trial.suggest_categorical(name, [False, True])
            elif kind == "integer":
                params[name] = trial.suggest_int(name, int(low), int(high), log=log)
            else:
                params[name] = trial.suggest_float(name, low, high, log=log)
        return float(
            task.estimator(seed, params).fit(task.X, task.y).leaderboard_[0]["validation_loss"]
        )

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, TRIALS)
    return [trial.values[0] for trial in study.trials]


def search(task: Task, seed: int) -> Json:
    """Each method's work so far, and its best loss so far over the best that any found."""
    runs: Json = {"optuna": {"loss": optuna_losses(task, seed)}}
    for method, trials in (("tpe", TRIALS), ("random", RANDOM_TRIALS), ("bohb", BOHB_TRIALS)):
        found = task.estimator(seed, {}).tune(task.X, task.y, method=method, trials=trials).trials_  # type: ignore[arg-type]
        runs[method] = {
            "loss": [t["validation_loss"] if t["fidelity"] == 1 else np.inf for t in found],
            "work": np.cumsum([t["work"] for t in found]),
        }
    best = min(min(run["loss"]) for run in runs.values())
    for run in runs.values():
        run["regret"] = np.minimum.accumulate(run["loss"]) / best - 1
    return runs


def bohb_speedup(seeds: list[Json]) -> float:
    """Work for the mean regret over seeds to reach the worse of the two methods' final ones."""
    grid = np.geomspace(1e-4, 1, 2000) * max(
        run[m]["work"][-1] for run in seeds for m in ("bohb", "random")
    )
    curves = {
        method: np.mean(
            [
                np.append(np.inf, run[method]["regret"])[
                    np.searchsorted(run[method]["work"], grid, "right")
                ]
                for run in seeds
            ],
            axis=0,
        )
        for method in ("bohb", "random")
    }
    target = max(curve[-1] for curve in curves.values())
    work = {method: grid[np.argmax(curve <= target)] for method, curve in curves.items()}
    return float(work["random"] / work["bohb"])


def run(folder: Path | None) -> Json:
    tasks = list(load_tasks(folder))
    rows = []
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        results = pool.map(search, *zip(*product(tasks, range(SEEDS)), strict=True))
        for task in tasks:
            seeds = [next(results) for _ in range(SEEDS)]
            regret = {m: np.mean([run[m]["regret"][-1] for run in seeds]) + 1e-6 for m in seeds[0]}
            rows.append(
                {
                    "tpe_regret_ratio": regret["tpe"] / regret["optuna"],
                    "bohb_speedup": bohb_speedup(seeds),
                }
            )
            print(
                f"{task.name:24}",
                *(f"{key} {value:.4f} " for key, value in (rows[-1] | regret).items()),
                flush=True,
            )
    return {
        **{key: geometric_mean(row[key] for row in rows) for key in rows[0]},
        "tables": len(tasks),
    }
