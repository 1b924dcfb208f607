"""ExpertRL-HPO's training: an expert for each data set, which learns from all the others."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from .. import _core
from .._core import InputError
from .._files import Json, write_json, write_text
from .._manifest import read_manifest
from .._reader import read_table
from .tasks import check_name
from .text_searches import Searches, TextSet

FORMAT = 1
_STEPS_PER_ITERATION = 200
_LAST_EXPLORATION = 0.05


class _Trainee:
    def __init__(self, held_out: TextSet, pool: Sequence[TextSet], seed: int) -> None:
        self.held_out = held_out
        self.sets = [data for data in pool if data.origin != held_out.name]
        self.network = _core.QNetwork([data.state for data in self.sets], seed)
        self.results: dict[tuple[int, str], Json] = {}
        self._random = np.random.default_rng([seed, *held_out.name.encode()])

    def choose(self, data: TextSet) -> str:
        return _core.tiers[np.argmax(self.network.values(data.state))]

    def iterate(self, searches: Searches, exploration: float) -> float:
        """Searches one tier on each set, or at first every tier on the original ones, and learns
        from all results so far. Returns the loss."""
        first = not self.results
        for position, data in enumerate(self.sets):
            drawn = str(self._random.choice(_core.tiers))
            chosen = drawn if self._random.random() < exploration else self.choose(data)
            for tier in _core.tiers if first and data.name == data.origin else [chosen]:
                if result := searches.result(data, tier):
                    self.results[position, tier] = result
        replay = [
            (
                self.sets[i].state,
                _core.tiers.index(tier),
                self.sets[i].reward(tier, result["accuracy"]),
            )
            for (i, tier), result in self.results.items()
        ]
        return self.network.train(replay, _STEPS_PER_ITERATION, int(self._random.integers(2**31)))

    def best_config(self, tier: str) -> Json:
        """That of the search which gained most over its set's baseline."""
        baseline = _core.meta_features.index("baseline_accuracy")
        gains = {
            i: result["accuracy"] - self.sets[i].state[baseline]
            for (i, tried), result in self.results.items()
            if tried == tier
        }
        return dict(self.results[max(gains, key=gains.__getitem__), tier]["params"])

    def record(self) -> Json:
        return {
            "name": f"without {self.held_out.name}",
            "trained_on": sorted({data.origin for data in self.sets}),
            "configs": {tier: self.best_config(tier) for tier in _core.tiers},
            "network": json.loads(self.network.to_json()),
        }


def _write_table(path: Path, rows: list[Json]) -> None:
    lines = [list(rows[0]), *(row.values() for row in rows)]
    write_text(
        path,
        "".join(",".join(_core.csv_field(str(cell)) for cell in line) + "\n" for line in lines),
    )


def _read_sets(folder: Path, skip: Collection[str]) -> list[TextSet]:
    manifest = read_manifest(folder)
    if unknown := set(skip) - {entry.name for entry in manifest}:
        raise InputError(f"{folder} has no set {min(unknown)!r} to skip")
    kept = [entry for entry in manifest if entry.name not in skip and entry.task != "regression"]
    if len(kept) < 2:
        raise InputError(
            f"leaving one out takes two classification sets or more, and {folder} has {len(kept)}"
        )
    tables = [read_table(entry.train) for entry in kept]
    return [
        TextSet(
            check_name(entry.name),
            entry.name,
            table,
            table.name_of(entry.target or table.names[-1]),
        )
        for entry, table in zip(kept, tables, strict=True)
    ]


def train_experts(
    folder: Path,
    out: Path,
    skip: Collection[str],
    seconds: float,
    *,
    iterations: int,
    trials: int,
    variants: int,
    seed: int,
    threads: int | None,
) -> list[Json]:
    """Writes the run folder that docs/text.md describes, and returns the held-out table."""
    originals = _read_sets(folder, skip)
    searches = Searches(out / "searches", seconds, trials, seed, threads)
    accuracies: dict[str, Json] = {}
    for data in originals:
        found = {tier: searches.result(data, tier) for tier in _core.tiers}
        accuracies[data.name] = {
            tier: result["accuracy"] for tier, result in found.items() if result
        }
        if len(accuracies[data.name]) < len(found):
            raise InputError(
                "--time ended before every tier was tried on every set; run it again to go on"
            )
    pool = [
        *originals,
        *(variant for data in originals for variant in data.variants(variants, seed)),
    ]
    trainees = [_Trainee(data, pool, seed) for data in originals]
    curves: list[Json] = []
    for iteration, exploration in enumerate(np.linspace(1, _LAST_EXPLORATION, iterations), start=1):
        for trainee in trainees:
            loss = trainee.iterate(searches, exploration)
            name, choice = trainee.held_out.name, trainee.choose(trainee.held_out)
            curves.append(
                {
                    "held_out": name,
                    "iteration": iteration,
                    "exploration": round(exploration, 4),
                    "searches": len(trainee.results),
                    "loss": loss,
                    "choice": choice,
                    "accuracy": accuracies[name][choice],
                }
            )
        write_text(out / "log.jsonl", "".join(json.dumps(line) + "\n" for line in curves))

    held_out = [
        {
            "dataset": last["held_out"],
            "choice": last["choice"],
            **accuracies[last["held_out"]],
            "regret": max(accuracies[last["held_out"]].values()) - last["accuracy"],
        }
        for last in curves[-len(trainees) :]
    ]
    votes = [
        {"held_out": trainee.held_out.name, "dataset": data.name, "choice": trainee.choose(data)}
        | dict(zip(_core.tiers, trainee.network.values(data.state), strict=True))
        for trainee in trainees
        for data in originals
    ]
    profiles = [
        {"dataset": data.name} | dict(zip(_core.meta_features, data.state, strict=True))
        for data in pool
    ]
    for table, rows in {
        "held_out": held_out,
        "votes": votes,
        "curves": curves,
        "profiles": profiles,
    }.items():
        _write_table(out / f"{table}.csv", rows)
    write_json(
        out / "experts.json",
        {"format": FORMAT, "experts": [trainee.record() for trainee in trainees]},
    )
    return held_out
