"""AutoML for tables: scikit-learn estimators over a C++ engine.

>>> model = priorfit.Classifier(time=10).fit(X, y)
>>> model.save("model.pfit")
>>> priorfit.load("model.pfit").predict(new_rows)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import compare, meta, nn, report
    from ._core import InputError
    from ._core import version as __version__
    from ._estimators import Classifier, Regressor, load
    from ._text import tfidf

__all__ = [
    "Classifier",
    "InputError",
    "Regressor",
    "__version__",
    "compare",
    "load",
    "meta",
    "nn",
    "report",
    "tfidf",
]

# Names resolve on first use, since scikit-learn takes most of a second to import.
_SOURCES = {
    "Classifier": ("._estimators", "Classifier"),
    "Regressor": ("._estimators", "Regressor"),
    "load": ("._estimators", "load"),
    "tfidf": ("._text", "tfidf"),
    "InputError": ("._core", "InputError"),
    "__version__": ("._core", "version"),
}


def __getattr__(name: str) -> object:
    if name in ("compare", "meta", "nn", "report"):
        return import_module(f".{name}", __name__)
    if name not in _SOURCES:
        raise AttributeError(f"module 'priorfit' has no attribute {name!r}")
    module, attribute = _SOURCES[name]
    value = globals()[name] = getattr(import_module(module, __name__), attribute)
    return value


def __dir__() -> list[str]:
    return __all__
