"""PriorTune's experiments. Each selects on some tasks, and scores on a contest's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from .._core import InputError
from .contests import Contest, WinRate
from .scores import Scores
from .selection import by_normalised_error, by_tasks_won, climb

_AXIS = (25, 50, 75, 100, 125, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000, 3000, 4000)


@dataclass(frozen=True)
class Finding:
    series: str
    x: int | None
    """None where the series is a single figure."""
    win: WinRate


def _axis(least: int, most: int) -> list[int]:
    return sorted({size for size in (least, *_AXIS, most) if least <= size <= most})


def _aligned(contest: Contest, train: Scores) -> Scores:
    """With the contest's pool, in its order."""
    return train.take(configs=train.positions(contest.scores.ids.tolist()))


def ladder(contest: Contest, k: int) -> Iterator[Finding]:
    """Random search with more and more configs, against its own first `k`."""
    theirs = contest.random_losses(k)
    pool = len(contest.scores.ids)
    for size in sorted({1, 5, 10, 16, k, *_axis(1, pool)}):
        if size <= pool:
            yield Finding("random search", size, WinRate.of(contest.random_losses(size), theirs))


def _on_samples(contest: Contest, train: Scores, k: int, configs: int, tasks: int) -> WinRate:
    """Each repetition climbs on its first configs and on random tasks, and meets its first `k`."""
    random = np.random.default_rng(contest.shuffles[0])
    picks = []
    for seed, shuffle in enumerate(contest.shuffles):
        part = train.take(random.permutation(len(train.names))[:tasks], np.sort(shuffle[:configs]))
        picks.append(contest.scores.positions(climb(part, k, seed=seed)))
    return WinRate.of(contest.losses(np.array(picks)), contest.random_losses(k))


def scaling(contest: Contest, train: Scores, k: int) -> Iterator[Finding]:
    """As the pool grows, with all tasks; and as the tasks grow, with the whole pool."""
    train = _aligned(contest, train)
    configs, tasks = len(train.ids), len(train.names)
    for size in _axis(k, configs):
        yield Finding("configs", size, _on_samples(contest, train, k, size, tasks))
    for size in _axis(min(10, tasks), tasks):
        yield Finding("tasks", size, _on_samples(contest, train, k, configs, size))


def rules(contest: Contest, train: Scores, k: int) -> Iterator[Finding]:
    """The published climb, without each of its parts, and simpler rules."""
    train = _aligned(contest, train)
    pickers: dict[str, Callable[[Scores, int], list[int]]] = {
        "published": climb,
        "worlds only": partial(climb, references=1),
        "references only": partial(climb, worlds=0),
        "neither": partial(climb, worlds=0, references=1),
        "cost-aware": partial(climb, cost_aware=True),
        "normalised error": by_normalised_error,
        "tasks won": by_tasks_won,
    }
    if not train.worlds:
        del pickers["published"], pickers["worlds only"]
    if not np.isfinite(train.work).all():
        del pickers["cost-aware"]
    for name, pick in pickers.items():
        yield Finding(name, None, contest.win_rate(pick(train, k)))


def sources(contest: Contest, trains: Mapping[str, Scores], k: int) -> Iterator[Finding]:
    """Selection on each source of tasks, such as a prior, as its tasks grow; and on the contest's
    own tasks, of which each is scored by a climb on all the others."""
    for name, train in trains.items():
        for size in _axis(min(10, len(train.names)), len(train.names)):
            yield Finding(
                name,
                size,
                _on_samples(contest, _aligned(contest, train), k, len(contest.scores.ids), size),
            )
    own = contest.scores
    tasks = np.arange(len(own.names))
    if len(tasks) < 2:
        raise InputError("selecting on the scored tasks takes two of them or more")
    ours = [contest.losses_of(climb(own.take(tasks != task), k))[0, task] for task in tasks]
    yield Finding(
        "the scored tasks", len(tasks) - 1, WinRate.of(np.array([ours]), contest.random_losses(k))
    )
