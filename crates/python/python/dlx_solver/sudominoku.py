"""Su-domino-ku: a Sudoku covered by nine single digits and the 36 dominoes."""

import json
import secrets
from collections.abc import Iterable
from typing import Any, Literal

from . import _native, _puzzles
from ._arguments import WORD_BITS, whole

__all__ = ["check", "compare", "decode", "export", "generate", "solve"]


def solve(text: str, *, timeout: float | None = None) -> list[list[list[int]] | None]:
    """For each puzzle in the text, a solution as rows of numbers, or `None` if it has none.

    The text is in any form that `dlx sudominoku` reads: the contest's tokens, or grids.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If all the puzzles together take more than `timeout` seconds.
    """
    return _native.solve_sudominoku(_puzzles.query(timeout), text)


def check(text: str, *, tilings: bool = False, timeout: float | None = None) -> list[dict[str, Any]]:
    """For each puzzle in the text, the record that `dlx sudominoku check --format json` prints.

    Its `status` is "unique", with a `grade`; "multiple", with a `suggestion` of dominoes that would make it
    unique; or "no solution", with the dominoes `at_fault`. With `tilings`, two tilings of one grid are two
    solutions.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If all the puzzles together take more than `timeout` seconds.
    """
    records = _native.check_sudominoku(_puzzles.query(timeout), text, bool(tilings))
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
        _puzzles.query(timeout),
        secrets.randbits(WORD_BITS) if seed is None else whole(seed, "seed", WORD_BITS),
        None if dominoes is None else whole(dominoes, "dominoes", bits=31),
        grade,
        bool(minimal),
        bool(tilings),
    )


def export(text: str, format: Literal["dlx", "csv"] = "dlx") -> str:
    """The cover problem of one puzzle, as DLX text that explains its names, or as a 0/1 matrix in CSV.

    Raises:
        ValueError: If the text is not just one puzzle.
    """
    return _puzzles.export(_puzzles.Puzzles(text, has_dominoes=True), format)


def decode(text: str, rows: str | Iterable[int | str]) -> list[list[int]]:
    """The grid that some rows of the puzzle's `export` stand for.

    The rows are their numbers from 0, their labels, or a text that `dlx sudominoku decode` reads.

    Raises:
        ValueError: If they are no solution, with the reason.
    """
    return _puzzles.decode(_puzzles.Puzzles(text, has_dominoes=True), rows)


def compare(text: str, *, by_size: bool = False, timeout: float | None = None) -> list[dict[str, Any]]:
    """Times backtracking and the engines on the puzzles, and gives the records of `dlx sudominoku compare`.

    With `by_size`, there is a group of records for each number of given dominoes.

    Raises:
        ValueError: For the first puzzle that cannot be read, with the line and the cause.
        TimeoutError: If the whole comparison takes more than `timeout` seconds.
    """
    return _puzzles.compare(_puzzles.Puzzles(text, has_dominoes=True), by_size, timeout)
