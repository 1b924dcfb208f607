"""Tasks from the published priors."""

from dataclasses import asdict, dataclass

from .. import _core
from .tasks import Task

PRIORS = ("tabicl-v2", "tabicl-v1", "tabpfn-v1")


@dataclass(frozen=True)
class Synthetic:
    """The recipe for one task, which follows from these fields alone. Sizes that are None are the
    prior's published ones."""

    index: int
    prior: str = PRIORS[0]
    seed: int = 0
    realism: bool = False
    min_rows: int | None = None
    max_rows: int | None = None
    max_features: int | None = None

    @property
    def name(self) -> str:
        sizes = {"min": self.min_rows, "max": self.max_rows, "f": self.max_features}
        words = [f"{key}{value}" for key, value in sizes.items() if value is not None]
        realism = ["realism"] if self.realism else []
        return "-".join([self.prior, *realism, *words, f"s{self.seed}", f"{self.index:06}"])

    def load(self) -> Task:
        return Task.from_engine(self.name, _core.sample_task(asdict(self), self.index))
