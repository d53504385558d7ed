"""Su-domino-ku: a Sudoku covered by nine single digits and the 36 dominoes."""

import json
import secrets
from typing import Any, Literal

from . import _native
from ._arguments import amount, whole

__all__ = ["check", "generate", "solve"]


def solve(text: str, *, timeout: float | None = None) -> list[list[list[int]] | None]:
    """For each puzzle in the text, a solution as rows of numbers, or `None` if it has none.

    The text is in any form that `dlx sudominoku` reads: the contest's tokens, or grids.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If all the puzzles together take more than `timeout` seconds.
    """
    return _native.solve_sudominoku(([], amount(timeout, "timeout"), 1, None), text)


def check(text: str, *, tilings: bool = False, timeout: float | None = None) -> list[dict[str, Any]]:
    """For each puzzle in the text, the record that `dlx sudominoku check --format json` prints.

    Its `status` is "unique", with a `grade`; "multiple", with a `suggestion` of dominoes that would make it
    unique; or "no solution", with the dominoes `at_fault`. With `tilings`, two tilings of one grid are two
    solutions.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If all the puzzles together take more than `timeout` seconds.
    """
    records = _native.check_sudominoku(([], amount(timeout, "timeout"), 1, None), text, bool(tilings))
    return [json.loads(record) for record in records]


def generate(
    *,
    seed: int | None = None,
    dominoes: int | None = None,
    grade: Literal["easy", "medium", "hard", "expert"] | None = None,
    minimal: bool = False,
    tilings: bool = False,
    timeout: float | None = None,
) -> str:
    """A new puzzle with exactly one grid, in the contest's format.

    It has that many `dominoes`, which is 10 if nothing else is asked for, and that `grade`. With `minimal` no
    domino can be spared, and with `tilings` its tiling is unique too.

    Raises:
        ValueError: If no such puzzle turns up, since they are rare or do not exist.
        TimeoutError: If it takes more than `timeout` seconds.
    """
    return _native.generate_sudominoku(
        ([], amount(timeout, "timeout"), 1, None),
        secrets.randbits(64) if seed is None else whole(seed, "seed", 64),
        None if dominoes is None else whole(dominoes, "dominoes", 31),
        grade,
        bool(minimal),
        bool(tilings),
    )
