"""Meta-tuning: fit a bank of configs on many tasks, and select a portfolio. See docs/meta.md."""

from .banks import Config, read_bank, sample_bank, write_bank
from .contests import Contest, WinRate, win_rate
from .corpora import read_corpus, read_task, write_task
from .fit_folders import read_fits, write_fits
from .grids import Grid
from .portfolios import Portfolio, read_portfolio, shipped_portfolio
from .runner import run_grid
from .scores import Scores, read_scores
from .selection import blends_of, climb, greedy, select
from .synthetic import Synthetic
from .tasks import Task

__all__ = [
    "Config",
    "Contest",
    "Grid",
    "Portfolio",
    "Scores",
    "Synthetic",
    "Task",
    "WinRate",
    "blends_of",
    "climb",
    "greedy",
    "read_bank",
    "read_corpus",
    "read_fits",
    "read_portfolio",
    "read_scores",
    "read_task",
    "run_grid",
    "sample_bank",
    "select",
    "shipped_portfolio",
    "win_rate",
    "write_bank",
    "write_fits",
    "write_task",
]
