"""From the arguments of `Problem(...)` to a model."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import collection, distinct_labels, is_mapping
from ._bounds import declared
from ._costs import in_units
from ._model import Model
from ._records import Amount, Cost, Soft

if TYPE_CHECKING:
    from ._native import _Sides


def build(options: Any, primary: Any, secondary: Iterable[Hashable], costs: Any) -> Model:
    if _is_table(options):
        raise TypeError("options is a table: for one of zeros and ones, use Problem.from_matrix")
    labels = None
    if is_mapping(options):
        labels = distinct_labels(options.keys())
        # A pandas Series is no `Mapping`, and already iterates over its values.
        if isinstance(options, Mapping):
            options = options.values()
    options = collection(options, "options")

    # Costs and penalties are added together, so they get one unit.
    bounds = [] if primary is None else declared(primary)
    penalties = _penalties(bounds)
    units, unit = in_units(costs, labels or range(len(options)), penalties)
    cost_count = len(units) - len(penalties)
    cost_units = units[:cost_count]
    penalty_units = units[cost_count:]

    primary_sides = None if primary is None else _with_sides(bounds, penalty_units)
    secondary = collection(secondary, "secondary")
    core, items, colours = _native.build(options, labels, primary_sides, secondary, cost_units, Amount)
    return Model(core, items, colours=colours, labels=labels, unit=unit)


def _is_table(options: Any) -> bool:
    """Whether it is a DataFrame, a sparse matrix or an array of zeros and ones."""
    if hasattr(options, "columns"):
        return True
    if getattr(options, "ndim", 1) != 2:
        return False
    return hasattr(options, "tocoo") or bool(((options == 0) | (options == 1)).all())


def _penalties(bounds: list[tuple[Hashable, Soft]]) -> list[tuple[Hashable, Cost]]:
    """Each penalty, with its item."""
    penalties = []
    for item, sides in bounds:
        if sides.short is not None:
            penalties.append((item, sides.short))
        if sides.over is not None:
            penalties.append((item, sides.over))
    return penalties


def _with_sides(
    bounds: list[tuple[Hashable, Soft]], penalty_units: list[int]
) -> list[tuple[Hashable, _Sides]]:
    """Each item with its bounds as the engine takes them. The units are in the order of `_penalties`."""
    units = iter(penalty_units)
    items: list[tuple[Hashable, _Sides]] = []
    for item, sides in bounds:
        short = None if sides.short is None else next(units)
        over = None if sides.over is None else next(units)
        items.append((item, (sides.lo or 0, sides.hi, short, over)))
    return items
