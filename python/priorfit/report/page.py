"""What a page holds, and how it spells numbers. Every string in it is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from .._core import describe_metric


@dataclass(frozen=True)
class Section:
    title: str
    note: str = ""
    figure: Figure | None = None
    rows: Sequence[dict[str, object]] = ()
    """A table, whose headings are the keys."""
    items: Sequence[str] = ()


@dataclass(frozen=True)
class Page:
    title: str
    lead: str
    sections: list[Section] = field(default_factory=list)


def number(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def is_score(metric: str) -> bool:
    """Whether more is better, so that its loss is taken from 1."""
    return describe_metric(metric)[2]


def loss_name(metric: str) -> str:
    return f"1 - {metric}" if is_score(metric) else metric


def score(metric: str, loss: float) -> str:
    """The metric's own value."""
    return number(round(1 - loss, 4) or 0 if is_score(metric) else loss)
