"""The functions of the packages `xcover` and `exact_cover`, so that only an import has to change.

The solutions are the same, but may come in another order, and each has its options in ascending order.
The manual's page on Python lists the other differences.
"""

import importlib
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from .. import _native
from .._matrix import ones
from .._records import Amount
from . import error
from .error import NoSolution

if TYPE_CHECKING:
    from .._native import _Query

__all__ = [
    "NoSolution",
    "covers",
    "covers_bool",
    "error",
    "get_all_solutions",
    "get_exact_cover",
    "get_solution_count",
]

# A query on the whole problem, on one thread, with no timeout and no progress.
_WHOLE: "_Query" = ([([], [])], None, 1, None)
# The bounds of an item that is covered exactly once, with no penalties.
_ONCE = (1, 1, None, None)


def _build(
    rows: Iterable[Iterable[Hashable]], primary: Iterable[Hashable], secondary: Iterable[Hashable]
) -> _native.Core:
    core, _, _ = _native.build(rows, None, [(item, _ONCE) for item in primary], list(secondary), [], Amount)
    return core


def _of_matrix(matrix: Any) -> _native.Core:
    if hasattr(matrix, "iloc"):
        matrix = matrix.to_numpy()
    found = ones(matrix, strict=False)
    return _build(found.rows, found.columns, ())


def _coloured(entry: Any) -> tuple[Hashable, str | None]:
    """The item and the colour of an entry such as `q:RED`."""
    item, *colours = entry.split(":")
    colour = colours[-1] if colours else None
    return item, colour


def covers(
    options: Iterable[Iterable[Hashable]],
    primary: Iterable[Hashable] | None = None,
    secondary: Iterable[Hashable] | None = None,
    colored: bool = False,
) -> Iterator[list[int]]:
    """As `xcover.covers`: a generator of the solutions, each a list of the indices of its options.

    If only one of `primary` and `secondary` is given, the other is the rest of the items. If `colored`, items
    are strings, and `"q:RED"` gives the secondary item `q` a colour.

    Raises:
        KeyError: If both kinds are given, and an option has an item of neither.
    """
    rows = [dict(map(_coloured, option)) if colored else dict.fromkeys(option) for option in options]
    # A dict serves as a set that keeps its order.
    used = dict.fromkeys(item for row in rows for item in row)
    if primary is None:
        if secondary is None:
            secondary = (item for row in rows for item, colour in row.items() if colour is not None)
        optional = dict.fromkeys(secondary)
        required = dict.fromkeys(item for item in used if item not in optional)
    else:
        required = dict.fromkeys(primary)
        if secondary is None:
            secondary = (item for item in used if item not in required)
        optional = dict.fromkeys(secondary)

    for item in used:
        if item not in required and item not in optional:
            raise KeyError(item)
    yield from _build(rows, required, optional).solutions(_WHOLE, None, False)


def covers_bool(matrix: Any) -> Iterator[list[int]]:
    """As `xcover.covers_bool`: a generator of the solutions, each a list of the indices of its rows."""
    yield from _of_matrix(matrix).solutions(_WHOLE, None, False)


def get_exact_cover(matrix: Any) -> Any:
    """As `exact_cover.get_exact_cover`: the rows of one solution, as a NumPy array or, without NumPy, a list.

    Raises:
        NoSolution: If there is none, or the matrix has no column.
    """
    rows = _of_matrix(matrix).first(_WHOLE, False, None)
    if not rows:
        raise NoSolution("the matrix has no exact cover")
    try:
        return importlib.import_module("numpy").array(rows, dtype="int32")
    except ImportError:
        return rows


def get_solution_count(matrix: Any) -> int:
    """As `exact_cover.get_solution_count`: the number of solutions."""
    return int.from_bytes(_of_matrix(matrix).count(_WHOLE), "little")


def get_all_solutions(matrix: Any, max_count: int | None = None) -> set[tuple[int, ...]]:
    """As `exact_cover.get_all_solutions`: up to `max_count` solutions, each a tuple of its rows.

    Raises:
        NoSolution: If there is none.
    """
    found = set(map(tuple, islice(covers_bool(matrix), max_count)))
    if not found:
        raise NoSolution("the matrix has no exact cover")
    return found
