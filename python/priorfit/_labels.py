"""Class labels between Python's types and the text that a model stores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError, spell
from ._tables import without_times

_TYPES = {"b": "boolean", "i": "integer", "u": "integer", "f": "real"}


def distinct_values(labels: NDArray[Any]) -> NDArray[Any]:
    """Sorted. Objects are hashed first, since comparing them all is slow."""
    if labels.dtype == object:
        labels = np.fromiter(set(labels.tolist()), dtype=object)
    try:
        return np.unique(labels)
    except TypeError as error:
        raise InputError(f"the labels in y must be of one type: {error}") from None


def label_type(labels: NDArray[Any]) -> str:
    return _TYPES.get(distinct_values(labels).dtype.kind, "text")


def as_given(names: list[str], given: NDArray[Any]) -> NDArray[Any]:
    """The label among `given` that each of the model's classes came from."""
    distinct = distinct_values(given)
    positions = {
        name: position for position, name in enumerate(spell(without_times(distinct).tolist()))
    }
    return distinct[[positions[name] for name in names]]


def as_stored(names: list[str], stored_type: str) -> NDArray[Any]:
    if stored_type == "boolean":
        return np.array([name.lower() == "true" for name in names])
    if stored_type == "text":
        return np.array(names, dtype=object)
    return np.array([int(name) if stored_type == "integer" else float(name) for name in names])
