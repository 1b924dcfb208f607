"""How a set of configs fares against random sets of its pool."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError
from .scores import Scores

REPETITIONS = 2000
_RATIO_LIMIT = 1.5


@dataclass(frozen=True)
class WinRate:
    """Ties count half. Both margins are of 95% intervals: `margin` for the random opponents, as
    published, and `task_margin` for the choice of tasks."""

    rate: float
    margin: float
    task_margin: float

    @classmethod
    def of(cls, ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> "WinRate":
        """From test losses, repetitions by tasks."""
        wins = (ours < theirs) + 0.5 * (ours == theirs)

        def margin(means: NDArray[np.float64], alone: float) -> float:
            return float(1.96 * means.std(ddof=1) / len(means) ** 0.5) if len(means) > 1 else alone

        # One opponent is the whole pool, and exact. One task says nothing of others.
        return cls(float(wins.mean()), margin(wins.mean(axis=1), 0), margin(wins.mean(axis=0), 1))


class Contest:
    """Deploys sets on the tasks of `scores`: by rule T, or with `blends` by rule TE."""

    def __init__(
        self,
        scores: Scores,
        blends: Sequence[_core.BlendTask] | None = None,
        repetitions: int = REPETITIONS,
        seed: int = 0,
    ) -> None:
        if repetitions < 1:
            raise InputError(f"--repetitions must be at least 1, but is {repetitions}")
        self.scores = scores.complete() if blends is None else scores
        self._blends = blends
        pool = np.tile(np.arange(len(scores.ids)), (repetitions, 1))
        self.shuffles = np.random.default_rng(seed).permuted(pool, axis=1)
        """The pool's positions, in a random order for each repetition."""

    def losses(self, subsets: NDArray[np.intp]) -> NDArray[np.float64]:
        """Test losses, subsets by tasks. Subsets hold positions in the pool."""
        lists = subsets.tolist()
        if self._blends is None:
            return _core.deployed_losses(self.scores.validation, self.scores.test, lists)
        return np.transpose([task.losses(lists) for task in self._blends])

    def losses_of(self, ids: Sequence[int]) -> NDArray[np.float64]:
        return self.losses(self.scores.positions(ids)[np.newaxis])

    def random_losses(self, k: int) -> NDArray[np.float64]:
        if not 1 <= k <= len(self.scores.ids):
            raise InputError(f"a random set cannot have {k} of {len(self.scores.ids)} configs")
        return self.losses(self.shuffles[: 1 if k == len(self.scores.ids) else None, :k])

    def win_rate(self, ids: Sequence[int], against: int | None = None) -> WinRate:
        """Against random sets of `against` configs; by default, of as many."""
        return WinRate.of(self.losses_of(ids), self.random_losses(against or len(ids)))

    def time_ratio(self, ids: Sequence[int], against: int) -> float | None:
        """The work of the shortest prefix of `ids` that reaches a random set's loss, over that
        set's; None if no prefix does. Both ratios are geometric means."""
        theirs = self.random_losses(against) + 1e-12
        their_work = against * self.scores.work.mean(axis=1)
        for count in range(1, len(ids) + 1):
            ratios = (self.losses_of(ids[:count]) + 1e-12) / theirs
            if np.log(np.clip(ratios, 1 / _RATIO_LIMIT, _RATIO_LIMIT)).mean() <= 0:
                work = self.scores.work[:, self.scores.positions(ids[:count])].sum(axis=1)
                ratio = float(np.exp(np.log(work / their_work).mean()))
                return ratio if np.isfinite(ratio) else None
        return None


def win_rate(scores: Scores, ids: Sequence[int], against: int | None = None) -> WinRate:
    """Of any pick of configs against random sets, by rule T."""
    return Contest(scores).win_rate(ids, against)
