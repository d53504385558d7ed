"""From a file that `dlx cover` reads to a model. The engine's own reader does the reading."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import collection
from ._bounds import by_name
from ._costs import Unit
from ._model import Model

if TYPE_CHECKING:
    from ._native import _Bounds, _Settings


def read(
    path: str | os.PathLike[str],
    *,
    header: bool | None,
    labels: Iterable[str | int] | None,
    costs: str | int | None,
    input: str | None,
    choices: Iterable[str | int] | None,
    skip_rows: Iterable[str] | None,
    at_least: str | int | None,
    at_most: str | int | None,
    bounds: Any,
    amounts: bool,
) -> tuple[Model, list[str]]:
    """The problem in a file, and any warnings. The arguments are those of `Problem.read`."""
    name = os.fspath(path)
    content = Path(path).read_bytes()
    settings: _Settings = {
        "input": input,
        "header": header,
        "labels": _texts(labels, "labels"),
        "costs": _text(costs),
        "choices": _texts(choices, "choices"),
        "skip_rows": _texts(skip_rows, "skip_rows"),
        "at_least": _text(at_least),
        "at_most": _text(at_most),
        "bounds": None if bounds is None else _listed(bounds),
        "amounts": amounts,
    }
    found = _native.read(name, content, settings)

    model = Model(
        found["core"],
        found["items"],
        labels=_keys(found["labels"]),
        unit=Unit(Decimal, found["places"]) if found["places"] else Unit(),
        parts=found["parts"],
        maximize=found["maximize"],
        rounding=found["rounding"],
    )
    return model, found["warnings"]


def _keys(labels: list[list[str]]) -> list[Hashable] | None:
    """The key of each option, if the rows have labels that all differ. Several labels make a tuple."""
    keys: list[Hashable] = [row[0] if len(row) == 1 else tuple(row) for row in labels]
    if any(labels) and len(set(keys)) == len(keys):
        return keys
    return None


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _texts(values: Iterable[object] | None, name: str) -> list[str] | None:
    return None if values is None else [str(value) for value in collection(values, name)]


def _listed(bounds: Any) -> _Bounds:
    """The name, the least and the most of each item, from a file or a mapping."""
    if isinstance(bounds, (str, os.PathLike)):
        return _native.read_bounds(os.fspath(bounds), Path(bounds).read_bytes())
    return [(str(name), least, most) for name, (least, most) in by_name(bounds).items()]
