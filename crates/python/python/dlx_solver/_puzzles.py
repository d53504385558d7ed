"""What Sudoku and Su-domino-ku share: the way to a matrix and back, and the comparison."""

import json
from collections.abc import Iterable
from typing import Any

from . import _native
from ._arguments import amount, whole

Puzzles = tuple[str, bool, tuple[int, int] | None]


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
    text = _native.compare_engines(([], amount(timeout, "timeout"), 1, None), puzzles, bool(by_size))
    rows: list[dict[str, Any]] = json.loads(text)
    for row in rows:
        row["nodes"] = int(row["nodes"])
    return rows
