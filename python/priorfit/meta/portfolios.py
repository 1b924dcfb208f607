"""A selection of configs: its file, and its configs as other libraries take them."""

from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Self

from .._core import InputError
from .._files import Json, PathName, read_json, reading, require_replaceable, write_json
from .banks import Config, by_id

# Ours alone. Without it, LightGBM's penalties count in the target's own units.
_NOT_LIGHTGBM = ("standardize_target",)
_MOST_ROUNDS = 10_000


@dataclass(frozen=True)
class Portfolio:
    """`configs` are in the order in which they were added, and `rule` is "T" or "TE"."""

    configs: list[Config]
    rule: str = "T"
    protocol: Json = field(default_factory=dict)

    @property
    def ids(self) -> list[int]:
        return [config.id for config in self.configs]

    def first(self, count: int) -> Self:
        return replace(self, configs=self.configs[:count])

    def save(self, path: PathName) -> None:
        """In PriorTune's format, which `fit --portfolio` reads."""
        require_replaceable(path, read_portfolio)
        families = "+".join(sorted({config.family for config in self.configs}))
        content = {
            "model": "lgbm-prep" if "gbdt-prep" in families else families.replace("gbdt", "lgbm"),
            "objective": self.rule,
            "K": len(self.configs),
            "config_ids": sorted(self.ids),
            "add_order": self.ids,
            "protocol": self.protocol,
            "configs": [config.record() for config in by_id(self.configs).values()],
        }
        write_json(path, content)

    def lightgbm(self) -> list[Json]:
        """Parameters for `lightgbm.train`, which must be given validation rows to stop early."""
        if other := {config.family for config in self.configs} - {"gbdt"}:
            raise InputError(
                f"only gbdt's configs are LightGBM's, and this portfolio has {min(other)}"
            )
        return [
            {"num_iterations": _MOST_ROUNDS, "early_stopping_round": 300, "seed": config.seed}
            | {name: value for name, value in config.params.items() if name not in _NOT_LIGHTGBM}
            for config in self.configs
        ]

    def autogluon(self) -> Json:
        """`hyperparameters` for `TabularPredictor.fit`, which then fits them in order."""
        models = []
        for position, (config, params) in enumerate(
            zip(self.configs, self.lightgbm(), strict=True)
        ):
            del params["early_stopping_round"]  # AutoGluon has its own rule.
            params["num_boost_round"] = params.pop("num_iterations")
            models.append(
                params | {"ag_args": {"name_suffix": f"_c{config.id}", "priority": -position}}
            )
        return {"GBM": models}


def read_portfolio(path: PathName) -> Portfolio:
    with reading(path, "a portfolio") as file:
        content = read_json(file)
        model = content.get("model", "")
        configs = by_id(Config.from_record(record, model) for record in content["configs"])
        ordered = [configs[i] for i in content.get("add_order", configs)]
        return Portfolio(ordered, content.get("objective", "T"), content.get("protocol", {}))


def shipped_portfolio(family: str, name: str = "default") -> Portfolio:
    """`name` is "default", the order that `fit` uses, or one such as "T_K25" or "TE_K64"."""
    folder = Path(str(files("priorfit") / "portfolios"))
    names = sorted(f"{path.parent.name}/{path.stem}" for path in folder.glob("*/*.json"))
    if f"{family}/{name}" not in names:
        raise InputError(f"there is no portfolio {family}/{name}; there are {', '.join(names)}")
    return read_portfolio(folder / family / f"{name}.json")
