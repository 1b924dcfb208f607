"""The shipped `gbdt` portfolios against random sets of their pool, on real tables."""

import time
from pathlib import Path

import numpy as np
from collection import BIN, Json
from priorfit import meta

SHIPPED = Path(__file__).resolve().parent.parent / "portfolios" / "gbdt"
K = 25


def select_seconds() -> float:
    """At the published size, on made-up losses in which configs differ a little."""
    random = np.random.default_rng(0)
    validation, test = random.normal(size=(2, 4000, 4000)) + random.normal(size=4000) / 4
    scores = meta.Scores.from_losses(
        validation, test, random.standard_normal((4000, 4000, 16), np.float32)
    )
    start = time.perf_counter()
    meta.climb(scores, K)
    return time.perf_counter() - start


def run(folder: Path) -> Json:
    tasks = list(meta.read_corpus(folder))
    # Fits are kept by the tables' content, so that a second run resumes.
    content = sum(int(task.fingerprint, 16) for task in tasks) % 2**64
    grid = BIN.parents[1] / "grids" / f"{content:016x}"
    scores = meta.run_grid(
        grid,
        meta.Grid(SHIPPED / "grid").bank(),
        tasks,
        on_block=lambda block: print(
            f"{block.name:24} {len(block.ids)} fits in {block.seconds.sum():.1f} s", flush=True
        ),
    )
    contest = meta.Contest(scores.complete())
    selected = meta.read_portfolio(SHIPPED / "T_K25.json").ids
    win = contest.win_rate(selected)
    return {
        "win_rate": win.rate,
        "win_rate_margin": win.margin,
        "win_rate_task_margin": win.task_margin,
        "win_rate_vs_pool": contest.win_rate(selected, len(scores.ids)).rate,
        "time_ratio": contest.time_ratio(meta.read_portfolio(SHIPPED / "T_cost.json").ids, K),
        "select_seconds": select_seconds(),
        "tables": len(contest.scores.names),
    }
