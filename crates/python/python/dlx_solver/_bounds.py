"""How often each primary item is to be covered."""

from collections.abc import Hashable, Sequence
from numbers import Real
from typing import Any

from ._arguments import collection, is_mapping, whole
from ._records import Soft


def declared(primary: Any) -> list[tuple[Hashable, Soft]]:
    """Each primary item with its bounds, whose lower side is a number."""
    if not is_mapping(primary):
        once = Soft(1, 1)
        return [(item, once) for item in collection(primary, "primary")]
    return [(item, _checked(item, times)) for item, times in primary.items()]


def _checked(item: Hashable, times: Any) -> Soft:
    name = f"the multiplicity of item {item!r}"
    bounds: Soft = times
    if not isinstance(times, Soft):
        pair = times if isinstance(times, (tuple, list)) else (whole(times, name, 32),) * 2
        if len(pair) != 2:
            raise ValueError(f"{name} must be a number, (lo, hi) or Soft, not {times!r}")
        if pair[1] == 0:
            raise ValueError(
                f"item {item!r}: the multiplicity {pair[0]}:0 is impossible: hi must be at least 1"
            )
        bounds = Soft(*pair)
    lo, hi = (None if side is None else whole(side, name, 32) for side in (bounds.lo, bounds.hi))
    return Soft(lo or 0, hi, bounds.short, bounds.over)


def of_columns(columns: Sequence[Hashable], at_least: Any, at_most: Any, usual: Soft) -> dict[Hashable, Soft]:
    """The bounds of each column of a table. Either side replaces both of the `usual` ones."""
    if at_least is None and at_most is None:
        return dict.fromkeys(columns, usual)
    sides = zip(_each(columns, at_least, "at_least"), _each(columns, at_most, "at_most"), strict=True)
    return {column: Soft(lo, hi) for column, (lo, hi) in zip(columns, sides, strict=True)}


def _each(columns: Sequence[Hashable], bound: Any, name: str) -> list[int | None]:
    if bound is None or isinstance(bound, Real):
        values = [bound] * len(columns)
    elif is_mapping(bound):
        for stray in set(bound.keys()).difference(columns):
            raise ValueError(f"{name}: there is no column {stray!r}")
        values = [bound.get(column) for column in columns]
    elif len(values := collection(bound, name)) != len(columns):
        raise ValueError(f"there are {len(columns)} columns, but {name} has {len(values)} bounds")
    return [None if is_blank(value) else whole(integral(value), name, 32) for value in values]


def is_blank(value: Any) -> bool:
    """Whether it stands for an empty cell: `None`, NaN or the NA of pandas."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def integral(value: Any) -> Any:
    """A float such as 2.0, which is what a table with blanks has, as an `int`."""
    return int(float(value)) if isinstance(value, Real) and float(value).is_integer() else value
