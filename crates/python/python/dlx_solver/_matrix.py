"""Matrices of NumPy, SciPy and pandas, or nested lists, none of which is imported unless one is given."""

import importlib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from ._arguments import collection
from ._bounds import integral
from ._records import Amount

# The numbers of rows and of columns.
Shape: TypeAlias = tuple[int, int]
# The row, the column and the value of each cell that is not 0.
Cells: TypeAlias = Iterable[tuple[int, int, Any]]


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
        if strict and not _is_one(value):
            raise ValueError(f"option {labels[row]!r}: item {columns[column]!r} has {value!r}, not 0 or 1")
        rows[row].append(columns[column])
    return Matrix(rows, labels, columns)


def _is_one(value: Any) -> bool:
    """Whether a cell is 1, or the `x` that marks it in a spreadsheet."""
    if isinstance(value, str):
        return value.strip().lower() == "x"
    return bool(value == 1)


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


def _names(matrix: Any, shape: Shape) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    """The labels of a DataFrame's rows and columns. Those of any other matrix go by index."""
    if hasattr(matrix, "iloc"):
        return matrix.index.tolist(), matrix.columns.tolist()
    height, width = shape
    return range(height), range(width)


def _nonzero(matrix: Any) -> tuple[Shape, Cells]:
    if not hasattr(matrix, "shape"):
        return _nonzero_in_lists(matrix)
    if len(matrix.shape) != 2:
        raise ValueError(f"a matrix has 2 dimensions, not {len(matrix.shape)}")

    if hasattr(matrix, "tocoo"):
        sparse = matrix.tocoo(copy=True)
        sparse.sum_duplicates()
        sparse.eliminate_zeros()
        rows = sparse.row
        columns = sparse.col
        values = sparse.data
    else:
        array = _as_array(matrix)
        rows, columns = (array != 0).nonzero()
        values = array[rows, columns]
    return matrix.shape, zip(rows.tolist(), columns.tolist(), values.tolist(), strict=True)


def _nonzero_in_lists(matrix: Any) -> tuple[Shape, Cells]:
    table = [collection(row, "a row of the matrix") for row in collection(matrix, "the matrix")]
    width = len(table[0]) if table else 0
    for at, row in enumerate(table):
        if len(row) != width:
            raise ValueError(f"option {at} has {len(row)} cells, but option 0 has {width}")

    def cells() -> Cells:
        for at, row in enumerate(table):
            for column, value in enumerate(row):
                if value != 0:
                    yield at, column, value

    return (len(table), width), cells()


def _as_array(matrix: Any) -> Any:
    """A dense matrix as a NumPy array. In a DataFrame, a missing value is an empty cell."""
    if not hasattr(matrix, "iloc"):
        return importlib.import_module("numpy").asarray(matrix)
    # Neither a column of text nor one of Arrow's can be filled with zeros.
    if any(kind.kind in "OU" or "pyarrow" in str(kind) for kind in matrix.dtypes):
        matrix = matrix.astype(object)
    return matrix.to_numpy(na_value=0)
