"""The one loader of a comparison. It decides the complete cases, from which every figure comes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError, Ranking, Scored
from .._files import Json, PathName
from .cases import metric_for
from .cells import Cell
from .store import Store

_Doubles = NDArray[np.float64]
_BASELINES = ("random-forest", "forest")
_SMALL_ROWS = 2500
_ORDERING_METRICS = ("roc_auc", "pr_auc", "weighted_pr_auc")


@dataclass(frozen=True)
class _Outcome:
    """What the figures need of a cell, so that its predictions need not stay in memory."""

    losses: _Doubles
    """By fold; NaN where the metric is undefined."""
    fit_seconds: float
    """The mean of the folds'."""
    row_seconds: float
    at_prior: bool
    bins: list[tuple[float, float, float]]
    ece: float


def _outcome(cell: Cell, labels: _Doubles, folds: NDArray[np.int64], metric: str) -> _Outcome:
    parts = [Scored(labels[folds == k], cell.predictions[folds == k]) for k in np.unique(folds)]
    whole, classes = Scored(labels, cell.predictions), cell.predictions.shape[1] > 1
    return _Outcome(
        losses=np.array([part.loss(metric) for part in parts]),
        fit_seconds=float(cell.fit_seconds.mean()),
        row_seconds=float(cell.predict_seconds.sum()) / len(labels),
        at_prior=all(part.no_better_than_prior() for part in parts),
        bins=whole.bins() if classes else [],
        ece=whole.loss("ece") if classes else np.nan,
    )


def _averaged(how: str, cells: Sequence[Cell], folds: NDArray[np.int64]) -> Cell:
    predictions = np.empty_like(cells[0].predictions)
    for fold in np.unique(folds):
        predictions[folds == fold] = _core.average(
            [cell.predictions[folds == fold] for cell in cells], how
        )
    return Cell(
        predictions, *np.sum([(cell.fit_seconds, cell.predict_seconds) for cell in cells], axis=0)
    )


class Results:
    """A comparison, judged by `metric` where it suits a table, and otherwise by the task's default.

    `only` names the contenders to show. Each of `averages`, such as "logit=gbdt+tabm", adds one
    that averages stored predictions. A contender is left out if it finished under half of the
    tables; then a table is left out unless all the rest finished it.

    Attributes: `contenders` and `tables` are the complete cases, `losses` is shaped by them,
    `failures` has (table, contender, cause), and `left_out` the reason for each absent name.
    """

    def __init__(
        self,
        folder: PathName,
        *,
        metric: str | None = None,
        baseline: str | None = None,
        only: Iterable[str] | None = None,
        averages: Iterable[str] = (),
    ) -> None:
        self.store = store = Store(folder)
        wanted = _core.describe_metric(metric)[0] if metric else store.settings.metric
        self.metrics = {
            name: metric_for(about["task"], wanted) for name, about in store.tables.items()
        }
        self._averages = {text: self._parse_average(text) for text in averages}
        self.entered = [*self._known(only or store.contenders), *self._averages]
        self.failures: list[tuple[str, str, str]] = []
        self.finished = {table: self._load(table) for table in store.tables}

        self.left_out = dict(store.skipped)
        counts = {
            name: sum(name in done for done in self.finished.values()) for name in self.entered
        }
        self.contenders = [
            name for name, count in counts.items() if count and 2 * count >= len(store.tables)
        ]
        for name in counts.keys() - set(self.contenders):
            self.left_out[name] = f"it finished {counts[name]} of {len(store.tables)} tables"
        self.tables = [
            table for table in store.tables if self.contenders and self._is_complete(table)
        ]
        if baseline is not None and baseline not in self.contenders:
            raise InputError(
                f"the baseline {baseline!r} is not among the contenders with results: "
                + (", ".join(self.contenders) or "none")
            )
        usual = (name for name in (*_BASELINES, *self.contenders) if name in self.contenders)
        self.baseline = baseline or next(usual, "")

    def _known(self, names: Iterable[str]) -> list[str]:
        listed = list(dict.fromkeys(names))
        if unknown := set(listed) - self.store.contenders.keys():
            raise InputError(f"{self.store.folder} has no contender {min(unknown)!r}")
        return listed

    def _parse_average(self, text: str) -> tuple[str, list[str]]:
        how, _, names = text.partition("=")
        if how not in ("probability", "logit", "rank") or "+" not in names:
            raise InputError(f"an average is probability, logit or rank=A+B, not {text!r}")
        if how == "rank" and not set(self.metrics.values()) <= set(_ORDERING_METRICS):
            raise InputError(
                f"ranks are no probabilities, so they take one of {', '.join(_ORDERING_METRICS)}"
            )
        return how, self._known(names.split("+"))

    def cell(self, table: str, contender: str) -> Cell | None:
        """Its stored predictions and times, or None if it has not run."""
        if contender not in self._averages:
            return self.store.cell(table, contender)
        how, names = self._averages[contender]
        cells = [
            cell for name in names if (cell := self.store.cell(table, name)) and not cell.error
        ]
        return (
            _averaged(how, cells, self.store.truth(table)[1]) if len(cells) == len(names) else None
        )

    def _load(self, table: str) -> dict[str, _Outcome]:
        labels, folds = self.store.truth(table)
        outcomes = {}
        for name in self.entered:
            if (cell := self.cell(table, name)) is None:
                continue
            if cell.error:
                self.failures.append((table, name, cell.error))
            else:
                outcomes[name] = _outcome(cell, labels, folds, self.metrics[table])
        return outcomes

    def _is_complete(self, table: str) -> bool:
        if absent := [name for name in self.contenders if name not in self.finished[table]]:
            self.left_out[table] = f"it was not finished by {', '.join(absent)}"
        elif not len(self.fold_losses(table)):
            self.left_out[table] = f"its {self.metrics[table]} is undefined on every fold"
        else:
            return True
        return False

    def fold_losses(self, table: str) -> _Doubles:
        """Folds by contenders, without folds on which the metric is undefined."""
        losses = np.transpose([self.finished[table][name].losses for name in self.contenders])
        return np.asarray(losses[np.isfinite(losses).all(axis=1)])

    def outcomes(self, field: str) -> _Doubles:
        """Tables by contenders: "fit_seconds", "row_seconds" or "ece"."""
        return np.array(
            [
                [getattr(self.finished[table][name], field) for name in self.contenders]
                for table in self.tables
            ]
        )

    @cached_property
    def losses(self) -> _Doubles:
        means = [self.fold_losses(table).mean(axis=0) for table in self.tables]
        # Rounded, so that the order of a sum cannot break a tie.
        return np.array([[float(f"{loss:.12g}") for loss in row] for row in means])

    @cached_property
    def _logs(self) -> _Doubles:
        """A floor keeps a perfect score from outweighing every other table."""
        # The lower median, since one contender that diverged would set a mean.
        floors = [1e-3 * median_low(row[row > 0].tolist() or [1]) for row in self.losses]
        return np.asarray(np.log(self.losses + np.reshape(floors, (-1, 1))))

    @cached_property
    def loss_ratios(self) -> _Doubles:
        """To the baseline's, tables by contenders."""
        return np.asarray(
            np.exp(self._logs - self._logs[:, [self.contenders.index(self.baseline)]])
        )

    @property
    def on_folds(self) -> bool:
        return len(self.tables) == 1

    @property
    def mixed_scales(self) -> bool:
        """Then tables' losses can be compared only as ratios."""
        metrics = {self.metrics[table] for table in self.tables}
        return len(metrics) > 1 or any(_core.describe_metric(metric)[1] for metric in metrics)

    @cached_property
    def _tested(self) -> _Doubles:
        if self.on_folds:
            return self.fold_losses(self.tables[0])
        return self._logs if self.mixed_scales else self.losses

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self._tested, self.on_folds)

    def leads(self, first: str, second: str) -> bool:
        """Whether the pair's own test points to `first`. Their mean ranks may not."""
        gaps = self._tested[:, self.contenders.index(second)]
        gaps = gaps - self._tested[:, self.contenders.index(first)]
        # The signs of the pairs' sums add up to the signed ranks.
        lean = gaps if self.on_folds else np.triu(np.sign(gaps + gaps[:, np.newaxis]))
        return bool(lean.sum() > 0)

    def elo(self, tables: Sequence[str] | None = None) -> _Doubles:
        """For each contender its rating, and the ends of a 95% interval. The baseline has 1,000."""
        losses = [self.fold_losses(table) for table in tables or self.tables]
        return np.array(_core.rate(losses, self.contenders.index(self.baseline)))

    @cached_property
    def table_groups(self) -> dict[str, list[str]]:
        """By task, size and tag, without those that hold every table."""
        groups: dict[str, list[str]] = {}
        for table in self.tables:
            about = self.store.tables[table]
            size = f"{'under' if about['rows'] < _SMALL_ROWS else 'from'} {_SMALL_ROWS:,} rows"
            for label in dict.fromkeys(filter(None, (about["task"], size, about["tag"]))):
                groups.setdefault(label, []).append(table)
        return {label: tables for label, tables in sorted(groups.items()) if tables != self.tables}

    @property
    def at_prior(self) -> list[tuple[str, str]]:
        """Tables and contenders that do no better than a constant on any fold: likely failures."""
        return [
            (table, name)
            for table, done in self.finished.items()
            for name, outcome in done.items()
            if outcome.at_prior
        ]

    @cached_property
    def leaderboard(self) -> list[Json]:
        """A dict for each contender, the best first."""
        if not self.tables:
            return []
        ranks, elo = self.ranking.ranks().mean(axis=0), self.elo()
        ratios = np.exp(np.log(self.loss_ratios).mean(axis=0))
        fit, row = (np.median(self.outcomes(key), axis=0) for key in ("fit_seconds", "row_seconds"))
        best = self.ranking.order[0]
        return [
            {
                "name": (name := self.contenders[j]),
                "family": self.store.contenders.get(name, {}).get("family", name),
                "regime": self.store.contenders.get(name, {}).get("regime", "average"),
                "mean_rank": float(ranks[j]),
                "loss_ratio": float(ratios[j]),
                "elo": float(elo[j, 0]),
                "elo_interval": None if self.on_folds else elo[j, 1:].tolist(),
                "p_against_best": None if j == best else float(self.ranking.adjusted_p()[best, j]),
                "fit_seconds": float(fit[j]),
                "row_seconds": float(row[j]),
            }
            for j in self.ranking.order
        ]
