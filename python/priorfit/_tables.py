"""Frames, arrays and dicts as the engine's tables. Only a list of dicts is looped over by cell."""

import math
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array

from ._core import InputError, Table

# A pandas, Polars or pyarrow table, a 2-D array, a dict of columns, or one or more dicts of values.
TableLike: TypeAlias = Any

_EXACT_INTEGERS = 2**53
_MOST_SPARSE_CELLS = 200_000_000


def is_pandas(data: object, kind: str = "DataFrame") -> bool:
    pandas = sys.modules.get("pandas")  # Not imported means not used.
    return pandas is not None and isinstance(data, getattr(pandas, kind))


def is_dict(data: object) -> bool:
    return isinstance(data, Mapping) and not issparse(data)  # One of SciPy's formats is a dict.


def is_records(data: object) -> bool:
    return isinstance(data, list) and bool(data) and isinstance(data[0], Mapping)


def is_column(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def has_names(data: TableLike) -> bool:
    named = is_dict(data) or is_pandas(data) or is_records(data)
    return named or (hasattr(data, "__arrow_c_stream__") and getattr(data, "ndim", 2) == 2)


def holds_plain_numbers(values: NDArray[Any]) -> bool:
    if values.dtype.kind in "iu" and values.size:
        return max(-int(values.min()), int(values.max())) < _EXACT_INTEGERS
    return values.dtype.kind == "f"


def to_array(values: Any) -> NDArray[Any]:  # noqa: ANN401
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # With None for what is masked.
    # A list keeps its objects, or one string would turn every number into text.
    return np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)


def to_vector(column: Any) -> NDArray[Any]:  # noqa: ANN401
    """One column's values; never a category's codes."""
    if not is_pandas(column, "Series"):
        return to_array(column)
    if getattr(column.dtype, "tz", None) is not None:
        column = column.dt.tz_convert(None)
    if isinstance(column.dtype, np.dtype):
        return np.asarray(column)
    return np.asarray(column.array.astype(object))


def without_times(values: NDArray[Any]) -> NDArray[Any]:
    """Durations as seconds and times as text, since `tolist` may turn either into bare counts."""
    if values.dtype.kind == "m":
        return np.asarray(values / np.timedelta64(1, "s"))
    return np.datetime_as_string(values) if values.dtype.kind == "M" else values


def add_numbers(table: Table, names: Sequence[str], matrix: NDArray[Any]) -> None:
    table.add_numbers(names, np.require(matrix, np.float64, ["ALIGNED"]))


def add_column(table: Table, name: str, values: NDArray[Any]) -> None:
    if values.ndim != 1 or values.dtype.kind == "c":
        raise InputError(f"column {name!r} must be one-dimensional and not complex")
    values = without_times(values)
    if holds_plain_numbers(values):
        add_numbers(table, [name], values[:, np.newaxis])
    else:
        table.add_objects(name, values.tolist())


def to_matrix(data: TableLike, min_rows: int) -> NDArray[Any]:
    """Checks data without names, in the words that scikit-learn's users know."""
    if hasattr(data, "collect"):
        raise InputError(f"a {type(data).__name__} has no values yet; collect it first")
    if isinstance(data, list | tuple | np.ma.MaskedArray):
        data = to_array(data)
    if issparse(data):
        if math.prod(data.shape) > _MOST_SPARSE_CELLS:
            raise InputError(
                f"a sparse matrix may have {_MOST_SPARSE_CELLS:,} cells, zeros included, "
                f"but this is {data.shape}; for words, pass the text itself"
            )
        data = data.toarray()
    if getattr(data, "ndim", 2) == 1 and any(isinstance(value, str) for value in data):
        data = to_vector(data)[:, np.newaxis]  # Documents, which are one column.
    matrix: NDArray[Any] = check_array(
        data, dtype=None, ensure_all_finite=False, ensure_min_samples=min_rows
    )
    return matrix


def from_matrix(matrix: NDArray[Any], names: Sequence[str], source: str) -> Table:
    table = Table(source)
    if holds_plain_numbers(matrix):
        add_numbers(table, names, matrix)
    else:
        for name, values in zip(names, matrix.T, strict=True):
            add_column(table, name, values)
    return table


def from_named(data: TableLike, source: str, wanted: Collection[str] = ()) -> Table:
    """Converts the `wanted` columns if it finds them all, and otherwise every column."""
    table = Table(source)
    if is_records(data):
        labels = dict.fromkeys(label for record in data for label in record)
        data = {label: [record.get(label) for record in data] for label in labels}
    elif is_dict(data):
        data = {label: value if is_column(value) else [value] for label, value in data.items()}
    elif not is_pandas(data):
        table.add_arrow(data.__arrow_c_stream__())
        return table
    columns = [(str(label), column) for label, column in data.items()]
    if wanted and {name for name, _ in columns} >= set(wanted):
        columns = [(name, column) for name, column in columns if name in wanted]
    for name, column in columns:
        if is_pandas(column, "Series") and getattr(column.dtype, "storage", None) == "pyarrow":
            # Its strings are in Arrow's layout already, and need not become objects.
            chunks = column.array.__arrow_array__()
            table.add_arrow(sys.modules["pyarrow"].table({name: chunks}).__arrow_c_stream__())
        else:
            add_column(table, name, to_vector(column))
    return table
