"""The arguments of `fit`, as the engine's table and options."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import column_or_1d

from . import _tables
from ._core import InputError, Table
from ._reader import is_path, read_table
from ._tables import TableLike

# The values, or the name of the column of X that holds them.
Target: TypeAlias = ArrayLike | str | None

# The columns that carry `fit`'s arrays into the engine.
ROLES = {"weight": "<sample_weight>", "group": "<groups>"}


def positional_names(count: int) -> list[str]:
    return [str(position) for position in range(count)]


def _to_target(y: ArrayLike) -> NDArray[Any]:
    values = _tables.to_vector(y)
    if values.dtype == object and not any(isinstance(value, str) for value in values.flat[:1]):
        typed = np.array(values.tolist())  # Numbers in a list or a nullable column.
        values = typed if typed.dtype.kind in "biuf" else values
    target: NDArray[Any] = column_or_1d(values, warn=True)
    return target


def _target_name(y: ArrayLike, columns: list[str]) -> str:
    given = getattr(y, "name", None)
    name = given if isinstance(given, str) and given else "target"
    if given in columns:
        warnings.warn(f"X has a column {name!r}, as y is named: is it the target?", stacklevel=6)
    while name in columns:
        name += "_"
    return name


@dataclass
class Training:
    table: Table
    options: dict[str, Any]
    columns: list[str]
    """Those of X."""
    target: NDArray[Any] | None = None
    """None if it is a column of X."""

    @classmethod
    def of(cls, X: TableLike, y: Target, options: dict[str, Any]) -> "Training":
        if y is None and options["from_model"] is None:
            raise InputError("fit requires y to be passed, but the target y is None")
        if is_path(X):
            table = read_table(X, options["separator"], options["encoding"])
        elif _tables.has_names(X):
            table = _tables.from_named(X, "X")
        else:
            matrix = _tables.to_matrix(X, min_rows=2)
            table = _tables.from_matrix(matrix, positional_names(matrix.shape[1]), "X")
        if y is None or isinstance(y, str):
            return cls(table, options | {"target": y}, table.names)
        name, columns, target = _target_name(y, table.names), table.names, _to_target(y)
        _tables.add_column(table, name, target)
        return cls(table, options | {"target": name}, columns, target)

    def add_role(self, role: str, values: ArrayLike | None) -> None:
        if values is None:
            return
        if self.options[role] is not None:
            raise InputError(f"{role} names a column, so fit cannot take its values too")
        self.options[role] = ROLES[role]
        _tables.add_column(self.table, ROLES[role], _tables.to_vector(values))

    def add_validation(self, validation: Any, convert: Callable[..., Table]) -> None:  # noqa: ANN401
        if self.target is None:
            self.options["validation"] = convert(validation, "validation", self.columns, [])
            return
        if not isinstance(validation, tuple | list) or len(validation) != 2:
            raise InputError("validation must be one pair, (X, y)")
        other = convert(validation[0], "validation", self.columns, self.columns)
        _tables.add_column(other, self.options["target"], _to_target(validation[1]))
        self.options["validation"] = other
