"""How often each primary item is to be covered."""

import math
from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from ._arguments import collection, is_mapping, whole
from ._records import Soft

Range: TypeAlias = tuple[int | None, int | None]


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
        bounds = Soft(*pair)
    lo, hi = (None if side is None else whole(side, name, 32) for side in (bounds.lo, bounds.hi))
    return Soft(lo or 0, hi, bounds.short, bounds.over)


def of_columns(
    columns: Sequence[Hashable], at_least: Any, at_most: Any, bounds: Any, usual: Soft
) -> dict[Hashable, Soft]:
    """The bounds of each column of a table. Whatever is said of one replaces both the `usual` sides."""
    named = {} if bounds is None else _matched(by_name(bounds), columns)
    sides = zip(
        columns, _each(columns, at_least, "at_least"), _each(columns, at_most, "at_most"), strict=True
    )
    found = {}
    for column, least, most in sides:
        if column in named:
            own_least, own_most = named[column]
            found[column] = Soft(
                least if own_least is None else own_least, most if own_most is None else own_most
            )
        else:
            found[column] = usual if at_least is None and at_most is None else Soft(least, most)
    return found


def by_name(bounds: Any) -> dict[Hashable, Range]:
    """The keyword `bounds`: for each name, its most or else its least and its most."""
    if not is_mapping(bounds) or hasattr(bounds, "columns"):
        raise TypeError(
            f"bounds must be a mapping from each name to its most or to (least, most), not {bounds!r}"
        )
    found: dict[Hashable, Range] = {}
    for name, sides in bounds.items():
        pair = sides if isinstance(sides, (tuple, list)) else (None, sides)
        if len(pair) != 2:
            raise ValueError(f"bounds: {name!r} must have a number or (least, most), not {sides!r}")
        if name in found:
            raise ValueError(f"bounds: {name!r} is there twice")
        found[name] = (_side(pair[0], f"the bound of {name!r}"), _side(pair[1], f"the bound of {name!r}"))
    return found


def key(name: Hashable) -> Hashable:
    """What a name comes to, whatever its case and its spacing."""
    return " ".join(name.split()).lower() if isinstance(name, str) else name


def _matched(named: Mapping[Hashable, Range], columns: Sequence[Hashable]) -> dict[Hashable, Range]:
    """The same bounds, under the names that the columns have."""
    exact = set(columns)
    alike = {key(column): column for column in columns}
    found = {}
    for name, sides in named.items():
        if name not in exact and key(name) not in alike:
            raise ValueError(f"bounds: there is no column {name!r}")
        column = name if name in exact else alike[key(name)]
        if column in found:
            raise ValueError(f"bounds: {column!r} is there twice")
        found[column] = sides
    return found


def _side(value: Any, name: str) -> int | None:
    """A blank or an infinite bound is none."""
    return None if is_blank(value) or value == math.inf else whole(integral(value), name, 32)


def _each(columns: Sequence[Hashable], bound: Any, name: str) -> list[int | None]:
    if bound is None or isinstance(bound, Real):
        values = [bound] * len(columns)
    elif is_mapping(bound):
        for stray in set(bound.keys()).difference(columns):
            raise ValueError(f"{name}: there is no column {stray!r}")
        values = [bound.get(column) for column in columns]
    elif len(values := collection(bound, name)) != len(columns):
        raise ValueError(f"there are {len(columns)} columns, but {name} has {len(values)} bounds")
    return [_side(value, name) for value in values]


def is_blank(value: Any) -> bool:
    """Whether it stands for an empty cell: `None`, NaN or the NA of pandas."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def integral(value: Any) -> Any:
    """A float such as 2.0, which is what a table with blanks has, as an `int`."""
    return int(float(value)) if isinstance(value, Real) and float(value).is_integer() else value
