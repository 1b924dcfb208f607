"""The pages of `meta grid` and `meta experts` runs."""

import csv
from pathlib import Path

import numpy as np

from .._files import Json, PathName, reading
from ..meta import studies
from ..meta.banks import by_id
from ..meta.contests import Contest
from ..meta.grids import Grid
from ..meta.portfolios import read_portfolio
from ..meta.scores import Scores
from ..meta.selection import climb
from .drawing import BLUE, ORANGE, heat_map, listing, panels
from .page import Page, Section
from .study_figure import study_figure
from .trials import hyperparameter_panels

_REPETITIONS = 200
_SLOW_REPETITIONS = 10


def _scaling(scores: Scores, k: int) -> Section:
    tasks = np.arange(len(scores.names))
    train, held = scores.take(tasks % 2 == 0), scores.take(tasks % 2 == 1)
    findings = list(studies.scaling(Contest(held, None, _SLOW_REPETITIONS), train, k))
    note = (
        f"{k} configs are selected on up to {len(train.names)} tasks, and scored on n = "
        f"{len(held.names)} others."
    )
    return Section("Scaling", note, study_figure("scaling", findings))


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
    ladder = study_figure("ladder", list(studies.ladder(contest, k)))
    sections = [
        Section(
            "Ladder",
            f"Random search with more and more configs, against its own first {k}; n = {tasks} "
            "tasks.",
            ladder,
        )
    ]
    sections += [_scaling(scores, k)] if tasks > 1 else []
    bank = by_id(grid.bank())
    ranks = (np.argsort(np.argsort(scores.test, axis=1), axis=1) + 1).mean(axis=0)
    known = {int(i): float(rank) for i, rank in zip(scores.ids, ranks, strict=True) if i in bank}
    sections += hyperparameter_panels(
        "Selected against sampled hyperparameters",
        f"n = {len(known)} configs. The selected ones are red.",
        [bank[i].params for i in known],
        list(known.values()),
        [i in selected for i in known],
        "mean rank over tasks",
    )
    which = (
        f"The portfolio's {len(selected)} configs"
        if given
        else f"{k} configs selected on these same tasks, which flatters them,"
    )
    lead = (
        f"{configs:,} configs were fitted on {tasks:,} tasks. {which} beat random sets on "
        f"{win.rate:.1%} ± {win.task_margin:.1%} of tasks."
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
    figure, grid = panels([f"without {name}" for name in names])
    for name, axes in zip(names, grid, strict=True):
        own = [row for row in curves if row["held_out"] == name]
        for side, key, color in ((axes, "loss", BLUE), (axes.twinx(), "accuracy", ORANGE)):
            side.plot(
                [row["iteration"] for row in own], [row[key] for row in own], ".-", color=color
            )
            side.tick_params(axis="y", labelcolor=color, labelsize=7)
    figure.supxlabel("iteration", size=9)
    return Section(
        "Learning curves",
        f"n = {len(names)} experts. Blue is the Q-network's loss, and red the accuracy of its "
        "choice on the set that it never saw.",
        figure,
    )


def _profiles(profiles: list[Json]) -> Section:
    features = list(profiles[0])[1:]
    figure, axes = listing([row["dataset"] for row in profiles])
    figure.set_figheight(figure.get_figheight() + 1.5)
    heat_map(axes, [[row[name] for name in features] for row in profiles], features)
    return Section(
        "Meta-feature profiles", f"n = {len(profiles)} sets and variants. Darker is larger.", figure
    )


def experts_page(folder: Path) -> Page:
    with reading(folder, "a finished run of `meta experts`"):
        held_out, votes, curves, profiles = (
            _read(folder / f"{name}.csv") for name in ("held_out", "votes", "curves", "profiles")
        )
        regret = np.mean([row["regret"] for row in held_out])
        return Page(
            f"Experts: {folder.resolve().name}",
            f"On {len(held_out)} sets that they never saw, the experts' choice of tier lost "
            f"{regret:.4f} of accuracy on average against the best tier.",
            [
                Section("Held-out sets", "The accuracy of each tier.", rows=held_out),
                _curves(curves),
                _profiles(profiles),
                Section("Votes", "Each expert's value for each tier.", rows=votes),
            ],
        )
