"""Sudoku, from 4x4 to 25x25."""

from collections.abc import Iterable
from typing import Any, Literal

from . import _native, _puzzles
from ._arguments import whole

__all__ = ["compare", "decode", "export", "solve"]


def solve(
    text: str, *, box: tuple[int, int] | None = None, timeout: float | None = None
) -> list[list[list[int]] | None]:
    """For each puzzle in the text, a solution as rows of numbers, or `None` if it has none.

    The text is in any form that `dlx sudoku` reads, such as 81 cells on a line. `box` is the rows and the
    columns of a box, where the text leaves that open.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If all the puzzles together take more than `timeout` seconds.
    """
    return _native.solve_sudoku(_puzzles.query(timeout), text, _shape(box))


def export(text: str, format: Literal["dlx", "csv"] = "dlx", *, box: tuple[int, int] | None = None) -> str:
    """The cover problem of one puzzle, as DLX text that explains its names, or as a 0/1 matrix in CSV.

    Raises:
        ValueError: If the text is not just one puzzle.
    """
    return _puzzles.export(_sudokus(text, box), format)


def decode(
    text: str, rows: str | Iterable[int | str], *, box: tuple[int, int] | None = None
) -> list[list[int]]:
    """The grid that some rows of the puzzle's `export` stand for.

    The rows are their numbers from 0, their labels, or a text that `dlx sudoku decode` reads.

    Raises:
        ValueError: If they are no solution, with the reason.
    """
    return _puzzles.decode(_sudokus(text, box), rows)


def compare(
    text: str, *, box: tuple[int, int] | None = None, by_size: bool = False, timeout: float | None = None
) -> list[dict[str, Any]]:
    """Times backtracking and the engines on the puzzles, and gives the records of `dlx sudoku compare`.

    With `by_size`, there is a group of records for each number of clues.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If the whole comparison takes more than `timeout` seconds.
    """
    return _puzzles.compare(_sudokus(text, box), by_size, timeout)


def _sudokus(text: str, box: tuple[int, int] | None) -> _puzzles.Puzzles:
    return _puzzles.Puzzles(text, has_dominoes=False, box=_shape(box))


def _shape(box: tuple[int, int] | None) -> tuple[int, int] | None:
    if box is None:
        return None
    rows, columns = box
    return whole(rows, "box"), whole(columns, "box")
