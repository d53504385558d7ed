"""Matrices of NumPy, SciPy and pandas, or nested lists, none of which is imported unless one is given."""

import importlib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from ._arguments import collection, is_mapping
from ._bounds import integral, is_blank
from ._records import Amount


class Matrix(NamedTuple):
    """The columns of the ones in each row, and the names of all rows and columns."""

    rows: list[list[Hashable]]
    labels: Sequence[Hashable]
    columns: Sequence[Hashable]


def ones(matrix: Any, *, strict: bool) -> Matrix:
    """Where the ones are. Unless it is `strict`, anything but 0 is a 1."""
    shape, cells = _nonzero(matrix)
    labels, columns = _names(matrix, shape)
    rows: list[list[Hashable]] = [[] for _ in labels]
    for row, column, value in cells:
        if strict and value != 1:
            raise ValueError(f"option {labels[row]!r}: item {columns[column]!r} has {value!r}, not 0 or 1")
        rows[row].append(columns[column])
    return Matrix(rows, labels, columns)


def with_amounts(matrix: Any) -> tuple[list[dict[Hashable, Amount]], Sequence[Hashable], Sequence[Hashable]]:
    """The amounts in each row, and the names of all rows and columns."""
    shape, cells = _nonzero(matrix)
    labels, columns = _names(matrix, shape)
    rows: list[dict[Hashable, Amount]] = [{} for _ in labels]
    for row, column, value in cells:
        try:
            rows[row][columns[column]] = Amount(integral(value))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"option {labels[row]!r}: item {columns[column]!r} has {value!r}: {error}"
            ) from None
    return rows, labels, columns


def filled(table: Any) -> tuple[dict[tuple[Hashable, Hashable], Any], Sequence[Hashable], Sequence[Hashable]]:
    """The cells of a table that are not empty, by row and column; and the names of all rows and columns."""
    if hasattr(table, "iloc"):
        labels, columns = _names(table, table.shape)
        # Going by rows would turn whole numbers into floats, and widen floats.
        across = [it.to_numpy() if it.dtype.kind == "f" else it.tolist() for _, it in table.items()]
        rows = [{name: it[at] for name, it in zip(columns, across, strict=True)} for at in range(len(labels))]
    else:
        labels = list(table.keys()) if is_mapping(table) else range(len(table))
        listed = (table[label] for label in labels)
        rows = [dict(it) if is_mapping(it) else dict(enumerate(collection(it, "a row"))) for it in listed]
        columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = {(label, name): it for label, row in zip(labels, rows, strict=True) for name, it in row.items()}
    return {place: value for place, value in cells.items() if not is_blank(value)}, labels, columns


def _names(matrix: Any, shape: tuple[int, int]) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    if hasattr(matrix, "iloc"):
        return matrix.index.tolist(), matrix.columns.tolist()
    return range(shape[0]), range(shape[1])


def _nonzero(matrix: Any) -> tuple[tuple[int, int], Iterable[tuple[int, int, Any]]]:
    """The size, and the row, column and value of each cell that is not 0."""
    if not hasattr(matrix, "shape"):
        table = [collection(row, "a row of the matrix") for row in collection(matrix, "the matrix")]
        width = len(table[0]) if table else 0
        for at, row in enumerate(table):
            if len(row) != width:
                raise ValueError(f"option {at} has {len(row)} cells, but option 0 has {width}")
        return (len(table), width), (
            (at, column, value)
            for at, row in enumerate(table)
            for column, value in enumerate(row)
            if value != 0
        )
    if len(matrix.shape) != 2:
        raise ValueError(f"a matrix has 2 dimensions, not {len(matrix.shape)}")
    if hasattr(matrix, "tocoo"):
        sparse = matrix.tocoo(copy=True)
        sparse.sum_duplicates()
        sparse.eliminate_zeros()
        rows, columns, values = sparse.row, sparse.col, sparse.data
    else:
        # In a table, a missing value is an empty cell.
        is_frame = hasattr(matrix, "iloc")
        if is_frame and any("pyarrow" in str(kind) for kind in matrix.dtypes):
            matrix = matrix.astype(object)
        array = matrix.to_numpy(na_value=0) if is_frame else importlib.import_module("numpy").asarray(matrix)
        rows, columns = (array != 0).nonzero()
        values = array[rows, columns]
    return matrix.shape, zip(rows.tolist(), columns.tolist(), values.tolist(), strict=True)
