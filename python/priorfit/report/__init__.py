"""One self-contained HTML page about a model, a comparison or a run. See docs/report.md."""

from .writing import write

__all__ = ["write"]
