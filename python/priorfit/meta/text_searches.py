"""The experts' environment: text sets, their variants, and a tier's search on each."""

import json
import time
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from .. import _core
from .._files import Json, read_json, reading, write_json


@dataclass(frozen=True)
class TextSet:
    """A data set, or a variant of the one that `origin` names."""

    name: str
    origin: str
    table: _core.Table
    target: str

    @property
    def options(self) -> Json:
        return {"target": self.target, "label_type": "text"}

    @cached_property
    def state(self) -> list[float]:
        return _core.profile_texts(self.table, self.options)

    def variants(self, count: int, seed: int) -> Iterator["TextSet"]:
        """Each has fewer rows, and by turns all else, fewer classes or shorter texts."""
        labels = np.array(self.table.cells(self.target))
        classes = np.unique(labels)
        for number in range(count):
            random = np.random.default_rng([seed, number, *self.name.encode()])
            kept = random.permutation(classes)[
                : max(2, len(classes) // 3) if number % 3 == 1 else None
            ]
            rows = random.permutation(np.flatnonzero(np.isin(labels, kept)))
            count_kept = max(300, int(len(rows) * 10 ** random.uniform(-1.3, -0.3)))
            table = self.table.take(rows[:count_kept].tolist(), [])
            if number % 3 == 2:
                table = self._shortened(table, int(random.integers(30, 200)))
            yield TextSet(f"{self.name}~{number + 1}", self.name, table, self.target)

    def _shortened(self, table: _core.Table, length: int) -> _core.Table:
        short = _core.Table(self.name)
        for name in table.names:
            end = None if name == self.target else length
            short.add_objects(name, [cell[:end] for cell in table.cells(name)])
        return short

    def reward(self, tier: str, accuracy: float) -> float:
        """ExpertRL-HPO's weights. The terms that it leaves undefined are as in docs/text.md."""
        state = dict(zip(_core.meta_features, self.state, strict=True))
        heaviness = _core.tiers.index(tier) / 2
        gap = (
            0.15 * heaviness * min(1, 1 - state["baseline_accuracy"] + 2 * state["baseline_spread"])
        )
        return (
            0.5 * accuracy - 0.2 * (0.05 * heaviness) + 0.15 * gap + 0.15 * state["token_entropy"]
        )


class Searches:
    """BOHB runs, each done once and kept in a folder under a key of all that decides it."""

    def __init__(
        self, folder: Path, seconds: float, trials: int, seed: int, threads: int | None
    ) -> None:
        self._folder = folder
        self._deadline = time.monotonic() + seconds
        self._options = {
            "metric": "accuracy",
            "folds": 1,
            "rule": "best",
            "seed": seed,
            "tuning": {"trials": trials},
        }
        self._threads = threads

    def result(self, data: TextSet, tier: str) -> Json | None:
        """Its `accuracy`, best `params` and `trials`; None if it is new and the time is up."""
        key = json.dumps([data.state, tier, self._options, _core.learner_version])
        path = (
            self._folder
            / f"{data.name}-{tier}-{blake2b(key.encode(), digest_size=6).hexdigest()}.json"
        )
        if not path.exists():
            if time.monotonic() > self._deadline:
                return None
            fit = _core.Fit(
                data.options | self._options | {"model": tier, "threads": self._threads}
            )
            fit.run(copy(data.table))  # A fit uses its table up.
            search = json.loads(fit.describe_search())
            top = max(trial["fidelity"] for trial in search["trials"])
            loss = min(
                t["validation_loss"]
                for t in search["trials"]
                if t["fidelity"] == top and not t["error"]
            )
            write_json(
                path,
                {"accuracy": 1 - loss, "params": search["best_params"], "trials": search["trials"]},
            )
        with reading(path, "a search's result"):
            return read_json(path)
