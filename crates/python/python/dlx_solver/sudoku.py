"""Sudoku, from 4x4 to 25x25."""

from . import _native
from ._arguments import amount, whole

__all__ = ["solve"]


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
    if box is not None:
        rows, columns = box
        box = whole(rows, "box"), whole(columns, "box")
    return _native.solve_sudoku(([], amount(timeout, "timeout"), 1, None), text, box)
