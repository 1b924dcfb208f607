"""Class labels between Python's types and the text that a model stores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import spell

_TYPES = {"b": "boolean", "i": "integer", "u": "integer", "f": "real"}


def label_type(labels: NDArray[Any]) -> str:
    return _TYPES.get(np.array(labels[:1].tolist()).dtype.kind, "text")


def as_given(names: list[str], given: NDArray[Any]) -> NDArray[Any]:
    """The label among `given` that each of the model's classes came from."""
    distinct = np.array(list(set(given.tolist())), dtype=given.dtype)
    positions = {name: position for position, name in enumerate(spell(distinct.tolist()))}
    return distinct[[positions[name] for name in names]]


def as_stored(names: list[str], stored_type: str) -> NDArray[Any]:
    if stored_type == "boolean":
        return np.array([name.lower() == "true" for name in names])
    if stored_type == "text":
        return np.array(names, dtype=object)
    return np.array([int(name) if stored_type == "integer" else float(name) for name in names])
