"""The pages of `meta grid` and `meta experts` runs."""

import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._core import tiers
from .._files import Json, PathName, reading
from ..meta import studies
from ..meta.banks import by_id
from ..meta.contests import Contest
from ..meta.grids import Grid
from ..meta.portfolios import read_portfolio
from ..meta.scores import Scores
from ..meta.selection import climb
from .drawing import BLUE, ORANGE, heat_map, listing, panels, whole_ticks
from .page import Page, Section, counted
from .study_figure import study_figure
from .trials import hyperparameter_panels

_REPETITIONS = 200
_SLOW_REPETITIONS = 10
_BARS = "Bars are 95% intervals for the draw of the random sets, not for that of the tasks."


def _scaling(scores: Scores, k: int) -> Section:
    tasks = np.arange(len(scores.names))
    train, held = scores.take(tasks % 2 == 0), scores.take(tasks % 2 == 1)
    findings = list(studies.scaling(Contest(held, None, _SLOW_REPETITIONS), train, k))
    note = (
        f"Sets of {k} are selected from more and more configs, or on up to "
        f"{counted(len(train.names), 'task')}, and scored on the other tasks. {_BARS}"
    )
    size = f"n = {counted(len(held.names), 'task')}"
    return Section("Scaling", note, study_figure("scaling", findings, size))


def _mean_ranks(losses: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of configs, over tasks. Ties share their ranks."""
    ends = [np.searchsorted(np.sort(task), task) for task in losses]
    ends += [np.searchsorted(np.sort(task), task, "right") for task in losses]
    return np.asarray(np.mean(ends, axis=0) + 0.5)


def grid_page(folder: Path, portfolio: PathName | None) -> Page:
    grid = Grid(folder)
    scores = grid.scores().complete()
    tasks, configs = scores.test.shape
    k = min(25, max(1, configs // 4))
    given = read_portfolio(portfolio) if portfolio else None
    grid.require_same(given.configs if given else [])
    selected = given.ids if given else climb(scores, k)
    contest = Contest(scores, None, _REPETITIONS)
    win = contest.win_rate(selected)
    ladder = study_figure(
        "ladder", list(studies.ladder(contest, k)), f"n = {counted(tasks, 'task')}"
    )
    sections = [
        Section(
            "Ladder",
            f"Random search with more and more configs, against its own first {k}. {_BARS}",
            ladder,
        )
    ]
    sections += [_scaling(scores, k)] if tasks > 1 else []
    bank = by_id(grid.bank())
    ranks = _mean_ranks(scores.test)
    known = {int(i): float(rank) for i, rank in zip(scores.ids, ranks, strict=True) if i in bank}
    sections += hyperparameter_panels(
        "Selected against sampled hyperparameters",
        "A dot for each config of the bank. The selected ones are red.",
        [bank[i].params for i in known],
        list(known.values()),
        [i in selected for i in known],
        "mean rank over tasks",
    )
    which = "The portfolio" if given else "A selection on these same tasks, which flatters it,"
    lead = (
        f"The grid has {counted(configs, 'config')} on {counted(tasks, 'task')}. {which} has "
        f"{counted(len(selected), 'config')}, and beats a random set of as many on {win.rate:.1%} "
        f"of tasks (± {win.task_margin:.1%}, a 95% interval over tasks)."
    )
    return Page(f"Grid: {folder.resolve().name}", lead, sections)


def _read(path: Path) -> list[Json]:
    with path.open(newline="", encoding="utf-8") as file:
        return [
            {
                key: cell if key in ("dataset", "held_out", "choice") else float(cell)
                for key, cell in row.items()
            }
            for row in csv.DictReader(file)
        ]


def _curves(curves: list[Json]) -> Section:
    names = list(dict.fromkeys(row["held_out"] for row in curves))
    figure, grid = panels(
        f"n = {counted(len(names), 'expert')}", [f"without {name}" for name in names]
    )
    for name, axes in zip(names, grid, strict=True):
        own = [row for row in curves if row["held_out"] == name]
        right = axes.twinx()
        right.set_ylim(0, 1.05)
        whole_ticks(axes.xaxis)
        for side, key, color in ((axes, "loss", BLUE), (right, "accuracy", ORANGE)):
            side.plot(
                [row["iteration"] for row in own], [row[key] for row in own], ".-", color=color
            )
            side.tick_params(axis="y", labelcolor=color, labelsize=7)
    figure.supxlabel("iteration")
    return Section(
        "Learning curves",
        "Blue is the Q-network's loss, and red the accuracy of its "
        "choice on the set that it never saw.",
        figure,
    )


def _profiles(profiles: list[Json]) -> Section:
    features = list(profiles[0])[1:]
    values = np.array([[row[name] for name in features] for row in profiles])
    spans = np.ptp(values, axis=0)
    figure, axes = listing(
        f"n = {len(profiles)} sets and variants", [row["dataset"] for row in profiles]
    )
    heat_map(axes, (values - values.min(axis=0)) / np.where(spans, spans, 1), features)
    return Section(
        "Meta-feature profiles",
        "Each meta-feature runs from white at its least to dark at its most.",
        figure,
    )


def experts_page(folder: Path) -> Page:
    with reading(folder, "a finished run of `meta experts`"):
        held_out, votes, curves, profiles = (
            _read(folder / f"{name}.csv") for name in ("held_out", "votes", "curves", "profiles")
        )
        regret = np.mean([row["regret"] for row in held_out])
        means = {tier: np.mean([row[tier] for row in held_out]) for tier in tiers}
        fixed = max(means, key=means.__getitem__)
        chosen = np.mean([row[row["choice"]] for row in held_out])
        return Page(
            f"Experts: {folder.resolve().name}",
            f"On {len(held_out)} sets that they never saw, the experts' choices of tier have a "
            f"mean accuracy of {chosen:.3f}. Always choosing {fixed} has {means[fixed]:.3f}, and "
            f"the best tier for each set has {chosen + regret:.3f}.",
            [
                Section(
                    "Held-out sets",
                    "Each tier's accuracy. Regret is the best less the chosen.",
                    rows=held_out,
                ),
                _curves(curves),
                _profiles(profiles),
                Section(
                    "Votes",
                    "The reward that each expert expects of each tier.",
                    rows=votes,
                ),
            ],
        )
