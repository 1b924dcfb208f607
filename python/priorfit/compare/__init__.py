"""Which model is really better on some tables? See docs/compare.md."""

from .cases import Settings
from .outside import Estimator
from .results import Results
from .runner import run
from .verdict import verdict

__all__ = ["Estimator", "Results", "Settings", "run", "verdict"]
