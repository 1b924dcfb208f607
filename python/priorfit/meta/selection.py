"""PriorTune's greedy climbs, and simpler rules to compare them with."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError
from .banks import by_id
from .grids import WORLDS, Grid
from .portfolios import Portfolio
from .scores import Scores

RULES = ("T", "TE")
_BLEND_REFERENCE = 25  # The published sets for TE all meet references of this size.
_Matches = list[tuple[int, list[list[int]]]]


def _matches(
    configs: int, sizes: Sequence[int], worlds: int, references: int, seed: int
) -> _Matches:
    """World r meets reference r; if there are fewer of either, those repeat."""
    random = np.random.default_rng(seed)
    orders = [random.permutation(configs) for _ in range(references)]
    return [
        (r % max(worlds, 1), [orders[r % references][:size].tolist() for size in sizes])
        for r in range(max(worlds, references))
    ]


def _reference_size(k: int, rule: str, cost_aware: bool) -> int:
    return k if rule == "T" and not cost_aware else min(k, _BLEND_REFERENCE)


def _known_work(scores: Scores) -> NDArray[np.float64]:
    if not np.isfinite(scores.work).all():
        raise InputError("this climb needs the work of every fit, and the grid lacks some")
    return scores.work.astype(np.float64)


def relative_costs(scores: Scores) -> NDArray[np.float64]:
    """Each config's work over the pool's mean on a task, averaged over tasks."""
    work = _known_work(scores) + 1e-9
    return np.asarray((work / work.mean(axis=1, keepdims=True)).mean(axis=0))


def climb(
    scores: Scores,
    k: int,
    *,
    blends: Sequence[_core.BlendTask] | None = None,
    cost_aware: bool = False,
    overhead: float = 0,
    worlds: int | None = None,
    references: int = WORLDS,
    worlds_per_step: int | None = None,
    start: Sequence[int] = (),
    seed: int = 0,
    threads: int | None = None,
) -> list[int]:
    """The ids of `k` configs, in the order of adding: for rule T, or with `blends` for rule TE.

    With no `worlds`, the original split meets every reference. A cost-aware climb meets references
    of 1, 2, 4... configs too, so that short prefixes count, and adds `overhead` to each config's
    cost, whose mean is 1. Only `worlds_per_step` of the worlds judge each step of TE, in turn. The
    configs of `start` come first.
    """
    if blends is None:
        if worlds_per_step:
            raise InputError("--worlds-per-step is for --rule TE")
        scores = scores.complete()
    pool = len(scores.ids)
    worlds = scores.worlds if worlds is None else worlds
    if not 1 <= k <= pool:
        raise InputError(f"--k is {k}, but must be at least 1, and the pool has {pool} configs")
    if worlds < 0 or references < 1 or (blends is None and worlds > scores.worlds):
        raise InputError(f"a climb takes 1 reference or more, and 0 to {scores.worlds} worlds")
    size = _reference_size(k, "T" if blends is None else "TE", cost_aware)
    sizes = [2**i for i in range((size - 1).bit_length())] if cost_aware else []
    matches = _matches(pool, [*sizes, size], worlds, references, seed)
    if not 0 <= overhead < np.inf or (overhead and not cost_aware):
        raise InputError("--overhead is for --cost-aware, and must be zero or more")
    costs = (relative_costs(scores) + overhead).tolist() if cost_aware else []
    if blends is None:
        engine = _core.Climb(
            scores.validation, scores.test, scores.delta[..., :worlds], matches, threads or 0
        )
    else:
        engine = _core.Climb(
            list(blends), matches, worlds_per_step or len(matches), worlds > 0, threads or 0
        )
    order = scores.positions(dict.fromkeys(start)).tolist()[:k]
    for position in order:
        engine.add(position)
    order += [engine.step(costs) for _ in range(k - len(order))]
    return list(scores.ids[order].tolist())


def blends_of(grid: Grid, scores: Scores) -> list[_core.BlendTask]:
    """The predictions behind `scores`, which rule TE needs."""
    return [grid.predictions(name, scores.ids.tolist()).to_engine() for name in scores.names]


def select(
    grid: Grid,
    k: int,
    rule: str = "T",
    heaviest: int | None = None,
    **options: Any,  # noqa: ANN401
) -> Portfolio:
    """Climbs on the grid's finished tasks, or on the `heaviest` of them by their work. The other
    options are those of `climb`."""
    if rule not in RULES:
        raise InputError(f"--rule takes {' or '.join(RULES)}, not {rule!r}")
    scores = grid.scores().complete()
    if heaviest is not None:
        scores = scores.take(
            np.sort(np.argsort(-_known_work(scores).sum(axis=1), kind="stable")[:heaviest])
        )
    bank = by_id(grid.bank())
    if absent := set(scores.ids.tolist()) - bank.keys():
        raise InputError(f"the bank of {grid.folder} has no config {min(absent)}")
    ids = climb(scores, k, blends=blends_of(grid, scores) if rule == "TE" else None, **options)
    protocol = {
        "seed": 0,
        "repetition": 0,
        "draws": options.get("references", WORLDS),
        "configs": len(scores.ids),
        "datasets": len(scores.names),
        "rule": "T" if rule == "T" else "T+E",
        "reference_k": _reference_size(k, rule, options.get("cost_aware", False)),
        "worlds": scores.worlds,
        **(
            {"caruana_steps": _core.ensemble_steps} if rule == "TE" else {"objective_halfwin": True}
        ),
        **{key: value for key, value in options.items() if key != "threads"},
    }
    return Portfolio([bank[i] for i in ids], rule, protocol)


def greedy(
    scores: Scores, k: int, merit: Callable[[NDArray[np.float64]], NDArray[Any]]
) -> list[int]:
    """A plain climb for any rule. `merit` takes the test losses that each candidate's addition
    would deploy, candidates by tasks, and gives each candidate a figure to maximise."""
    order: list[int] = []
    while len(order) < k:
        left = [c for c in range(len(scores.ids)) if c not in order]
        losses = _core.deployed_losses(scores.validation, scores.test, [[*order, c] for c in left])
        order.append(left[np.argmax(merit(losses))])
    return list(scores.ids[order].tolist())


def by_normalised_error(scores: Scores, k: int) -> list[int]:
    """After TabRepo: the least mean loss, on a scale from each task's best to its worst."""
    best, worst = np.nanmin(scores.test, axis=1), np.nanmax(scores.test, axis=1)
    return greedy(
        scores, k, lambda losses: -((losses - best) / (worst - best + 1e-12)).mean(axis=1)
    )


def by_tasks_won(scores: Scores, k: int) -> list[int]:
    """The most tasks on which the set does as well as the whole pool."""
    pool = _core.deployed_losses(scores.validation, scores.test, [range(len(scores.ids))])
    return greedy(scores, k, lambda losses: (losses <= pool).sum(axis=1))
