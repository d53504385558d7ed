"""Su-domino-ku: a Sudoku covered by nine single digits and the 36 dominoes."""

from . import _native
from ._arguments import amount

__all__ = ["solve"]


def solve(text: str, *, timeout: float | None = None) -> list[list[list[int]] | None]:
    """For each puzzle in the text, a solution as rows of numbers, or `None` if it has none.

    The text is in any form that `dlx sudominoku` reads: the contest's tokens, or grids.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If all the puzzles together take more than `timeout` seconds.
    """
    return _native.solve_sudominoku(([], amount(timeout, "timeout"), 1, None), text)
