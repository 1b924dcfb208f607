"""A bank: the numbered configs of a pool."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from .. import _core
from .._core import InputError
from .._files import Json, PathName, reading, write_text

_SEEDS_PER_CONFIG = 8  # PriorTune's spacing.


@dataclass(frozen=True)
class Config:
    """`family` is one of `fit --model`'s, or any other name for an outside model."""

    id: int
    family: str
    params: Json
    seed: int | None = None
    source: Json | None = field(default=None, compare=False, repr=False)
    """The record that it was read from, which may hold more than we use."""

    def __post_init__(self) -> None:
        if self.seed is None:
            object.__setattr__(self, "seed", _SEEDS_PER_CONFIG * self.id)
        if not all(
            isinstance(number, int) and 0 <= number < 2**63 for number in (self.id, self.seed)
        ):
            raise InputError(
                f"a config's id and seed are whole numbers, not {self.id!r} and {self.seed!r}"
            )

    @classmethod
    def from_record(cls, record: Json, model: str = "") -> Self:
        plain = record
        if record.get("family", "gbdt") in _core.families:
            text = json.dumps({"model": model, "configs": [record]})
            (plain,) = json.loads(_core.parse_configs(text, "the record"))
        seed = record.get("model_seed", record.get("seed"))
        return cls(record["config_id"], plain["family"], plain.get("params", {}), seed, record)

    def record(self) -> Json:
        """In PriorTune's layout if that can hold it. It checks one of our families' configs."""
        if self.family not in _core.families:
            body = {"family": self.family, "params": self.params}
        else:
            body = json.loads(_core.config_record(self.family, self.params))
        seed = "seed" if "optimizer" in body else "model_seed"
        fresh = {"config_id": self.id, seed: self.seed, **body}
        return self.source if self.source and self.from_record(self.source) == self else fresh


def sample_bank(
    family: str, size: int, bank: Sequence[Config] = (), published: bool = False
) -> list[Config]:
    """`bank`, extended to `size` with draws of `family`. A draw follows from its id alone.

    With `published`, they come from the published search space, and otherwise from the smaller
    settings that `fit` uses.
    """
    if other := {config.family for config in bank} - {family}:
        raise InputError(
            f"the bank has configs of {min(other)}, so draws of {family} cannot extend it"
        )
    first = max((config.id for config in bank), default=-1) + 1
    ids = range(first, first + size - len(bank))
    return [
        *bank,
        *(Config(i, family, json.loads(_core.draw_config(family, i, published))) for i in ids),
    ]


def by_id(bank: Iterable[Config]) -> dict[int, Config]:
    configs: dict[int, Config] = {}
    for config in bank:
        if configs.setdefault(config.id, config) != config:
            raise InputError(f"two different configs have the id {config.id}")
    return dict(sorted(configs.items()))


def read_bank(path: PathName, model: str = "") -> list[Config]:
    """With `model="lgbm"`, TabPrep is off in every config, as in PriorTune's model of that name."""
    with reading(path, "a bank") as file:
        lines = file.read_text("utf-8-sig").splitlines()
    bank = []
    for number, line in enumerate(lines, start=1):
        with reading(f"{path}, line {number}", "a config"):
            if line.strip():
                bank.append(Config.from_record(dict(json.loads(line)), model))
    with reading(path, "a bank"):
        return list(by_id(bank).values())


def write_bank(path: PathName, bank: Iterable[Config]) -> None:
    write_text(path, "".join(json.dumps(config.record()) + "\n" for config in bank))
