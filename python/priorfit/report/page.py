"""What a page holds. Every string in it is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure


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
