"""Search spaces of outside models, and the order in which a regime tries their points."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product
from typing import Any, TypeAlias

from .._core import Tpe
from .._files import Json
from .contender import Regime


@dataclass(frozen=True)
class Range:
    """Of whole numbers if both ends are integers."""

    low: float
    high: float
    log: bool = False

    def at(self, share: float) -> float:
        value = (
            self.low * (self.high / self.low) ** share
            if self.log
            else self.low + (self.high - self.low) * share
        )
        return round(value) if isinstance(self.low + self.high, int) else value


Space: TypeAlias = Mapping[str, Range | Sequence[Any]]


def _grid(space: Space, most: int) -> list[Json]:
    """Every choice, and as many points of each range as `most` allows, but at least two."""
    ranges = sum(isinstance(values, Range) for values in space.values())
    choices = math.prod(len(values) for values in space.values() if not isinstance(values, Range))
    steps = max(2, int((most / choices) ** (1 / max(1, ranges)) + 1e-9))
    axes = [
        dict.fromkeys(values.at((i + 0.5) / steps) for i in range(steps))
        if isinstance(values, Range)
        else values
        for values in space.values()
    ]
    return [dict(zip(space, point, strict=True)) for point in product(*axes)]


def _params(space: Space, point: Sequence[float]) -> Json:
    return {
        name: values.at(share)
        if isinstance(values, Range)
        else values[min(int(share * len(values)), len(values) - 1)]
        for (name, values), share in zip(space.items(), point, strict=True)
    }


def search(space: Space, regime: Regime, seed: int, loss_of: Callable[[Json], float]) -> None:
    """Tries the defaults, and then the regime's points. A time leaves room for one trial more."""
    start = time.perf_counter()
    loss_of({})
    if regime.method == "grid":
        for params in _grid(space, regime.trials or 1):
            loss_of(params)
        return
    sampler = Tpe(
        [0 if isinstance(values, Range) else len(values) for values in space.values()], seed
    )
    for done in count(1):
        expected = (time.perf_counter() - start) * (done + 1.5) / done
        if done > (regime.trials or math.inf) or expected > (regime.seconds or math.inf):
            return
        point = sampler.ask()
        sampler.tell(point, loss_of(_params(space, point)))
