from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, final, type_check_only

__all__ = [
    "Core",
    "Solutions",
    "build",
    "check_sudominoku",
    "colour_name",
    "generate_sudominoku",
    "is_blank",
    "place_in",
    "read",
    "read_bounds",
    "scale",
    "solve_sudoku",
    "solve_sudominoku",
    "suspect_columns",
    "suspect_row",
]

_Part: TypeAlias = tuple[list[int], list[int]]
_Report: TypeAlias = Callable[[float, int, int, int | None, int | None], object]
_Query: TypeAlias = tuple[list[_Part], float | None, int, _Report | None]
_Argument: TypeAlias = tuple[list[tuple[int, int]], int | None, list[int]]
_Sides: TypeAlias = tuple[int, int | None, int | None, int | None]
_Bounds: TypeAlias = list[tuple[str, int | None, int | None]]
_Lines: TypeAlias = list[tuple[str, list[float | None]]]
_Cheapest: TypeAlias = tuple[list[tuple[list[int], int, list[tuple[int, int]]]], int, bool]

@type_check_only
class _Settings(TypedDict):
    input: str | None
    header: bool | None
    labels: list[str] | None
    costs: str | None
    choices: list[str] | None
    skip_rows: list[str] | None
    at_least: str | None
    at_most: str | None
    bounds: _Bounds | None
    amounts: bool

@type_check_only
class _Contents(TypedDict):
    core: Core
    items: list[Hashable]
    labels: list[list[str]]
    places: int
    rounding: str | None
    maximize: bool
    parts: list[_Part] | None
    warnings: list[str]

@final
class Solutions:
    def __iter__(self) -> Solutions: ...
    def __next__(self) -> Any: ...

@final
class Core:
    def __len__(self) -> int: ...
    def unchoosable(self) -> list[int]: ...
    def lack_of_costs(self) -> str | None: ...
    def has_soft_bounds(self) -> bool: ...
    def keeps_soft_bounds(self) -> bool: ...
    def relaxed(self) -> Core: ...
    def hardened(self) -> Core: ...
    def repriced(self, factor: int, constant: int | None) -> Core: ...
    def export(self, query: _Query, format: str, names: list[str], places: int, maximize: bool) -> str: ...
    def clash(self, options: list[int]) -> tuple[int, list[int]] | None: ...
    def contents(
        self,
    ) -> tuple[list[_Sides | None], list[list[tuple[int, int | None, int]]], list[int], int]: ...
    def first(self, query: _Query, maximize: bool, proof: Path | None) -> list[int] | None: ...
    def solutions(self, query: _Query, labels: Sequence[Hashable] | None, distinct: bool) -> Solutions: ...
    def count(self, query: _Query) -> bytes: ...
    def count_distinct(self, query: _Query) -> int: ...
    def sample(self, query: _Query, count: int, seed: int) -> list[list[int]]: ...
    def cheapest(
        self,
        query: _Query,
        wanted: tuple[int, bool, list[int] | None, int],
        gap: float | None,
        proof: Path | None,
    ) -> tuple[_Cheapest, KeyboardInterrupt | None]: ...
    def explain(self, query: _Query) -> tuple[list[int] | None, list[int], _Argument | None]: ...

def build(
    options: Iterable[Iterable[Hashable]],
    labels: Sequence[Hashable] | None,
    primary: list[tuple[Hashable, _Sides]] | None,
    secondary: list[Hashable],
    costs: list[int],
    amount: type,
) -> tuple[Core, list[Hashable], list[Hashable]]: ...
def read(path: str, bytes: bytes, settings: _Settings) -> _Contents: ...
def read_bounds(path: str, bytes: bytes) -> _Bounds: ...
def suspect_row(rows: _Lines) -> tuple[int, str] | None: ...
def suspect_columns(columns: _Lines) -> list[tuple[int, str]]: ...
def is_blank(cell: str) -> bool: ...
def place_in(text: str) -> int | None: ...
def colour_name(colour: int) -> str: ...
def scale(costs: list[tuple[str, bool]]) -> tuple[tuple[list[int], int] | None, int, int | None]: ...
def solve_sudoku(query: _Query, text: str, shape: tuple[int, int] | None) -> list[list[list[int]] | None]: ...
def solve_sudominoku(query: _Query, text: str) -> list[list[list[int]] | None]: ...
def check_sudominoku(query: _Query, text: str, tilings: bool) -> list[str]: ...
def generate_sudominoku(
    query: _Query, seed: int, dominoes: int | None, grade: str | None, minimal: bool, tilings: bool
) -> str: ...
