"""The short path for predicting one row, which builds no table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._tables import TableLike, is_column, is_pandas

_PLAIN = frozenset({str, float, int, bool, type(None)})


class RowPicker:
    """Picks a model's inputs from data of one row. None means: take the general path."""

    def __init__(self, inputs: Sequence[str], columns: Sequence[str]) -> None:
        positions = {name: position for position, name in enumerate(columns)}
        self._inputs = inputs
        self._positions = [positions[name] for name in inputs]
        self._array_shape = (1, len(columns))

    def pick(self, data: TableLike) -> list[Any] | None:
        if type(data) is np.ndarray:
            if data.shape != self._array_shape or data.dtype.kind not in "fiuO":
                return None
            row = data.tolist()[0]
            return [row[position] for position in self._positions]
        if type(data) is list and len(data) == 1:
            data = data[0]
        if type(data) is dict:
            values = self._by_name(data)
            plain = values is not None and _PLAIN.issuperset(map(type, values))
            return values if plain or not any(map(is_column, values or ())) else None
        if is_pandas(data) and len(data) == 1 and data.columns.is_unique:
            row = data.iloc[0]  # The quicker way, but beside floats it rounds long integers.
            values = (data.to_numpy(dtype=object)[0] if row.dtype.kind == "f" else row).tolist()
            return self._by_name(dict(zip(map(str, data.columns.tolist()), values, strict=True)))
        return None

    def _by_name(self, row: dict[str, Any]) -> list[Any] | None:
        try:
            return [row[name] for name in self._inputs]
        except KeyError:
            return None
