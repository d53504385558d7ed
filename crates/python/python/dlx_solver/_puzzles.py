"""What Sudoku and Su-domino-ku share: the way to a matrix and back, and the comparison."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._arguments import amount, whole

if TYPE_CHECKING:
    from ._native import _Query


class Puzzles(NamedTuple):
    """A text, and how to read the puzzles in it."""

    text: str
    has_dominoes: bool
    box: tuple[int, int] | None = None
    """The rows and the columns of a Sudoku's box, if they are given."""


def query(timeout: float | None) -> "_Query":
    """A query on one thread, with no assumptions and no progress."""
    return [], amount(timeout, "timeout"), 1, None


def export(puzzles: Puzzles, format: str) -> str:
    if format not in ("dlx", "csv"):
        raise ValueError(f'format must be "dlx" or "csv", not {format!r}')
    return _native.export_puzzle(puzzles, format == "csv")


def decode(puzzles: Puzzles, rows: str | Iterable[int | str]) -> list[list[int]]:
    if not isinstance(rows, str):
        rows = "\n".join(row if isinstance(row, str) else str(whole(row, "a row")) for row in rows)
    grid: list[list[int]] = json.loads(_native.decode_puzzle(puzzles, rows))["grid"]
    return grid


def compare(puzzles: Puzzles, by_size: bool, timeout: float | None) -> list[dict[str, Any]]:
    text = _native.compare_engines(query(timeout), puzzles, bool(by_size))
    rows: list[dict[str, Any]] = json.loads(text)
    for row in rows:
        row["nodes"] = int(row["nodes"])
    return rows
