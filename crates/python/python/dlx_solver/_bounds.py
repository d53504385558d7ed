"""How often each primary item is to be covered."""

import math
from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from ._arguments import COUNT_BITS, collection, is_mapping, whole
from ._records import Soft

# The least and the most. `None` leaves a side open.
Range: TypeAlias = tuple[int | None, int | None]


def declared(primary: Any) -> list[tuple[Hashable, Soft]]:
    """Each primary item with its bounds, whose lower side is a number."""
    if not is_mapping(primary):
        once = Soft(1, 1)
        return [(item, once) for item in collection(primary, "primary")]
    return [(item, _checked(item, times)) for item, times in primary.items()]


def _checked(item: Hashable, times: Any) -> Soft:
    """The bounds of an item, from a number, a pair or a `Soft`."""
    name = f"the multiplicity of item {item!r}"
    if isinstance(times, Soft):
        bounds = times
    elif isinstance(times, (tuple, list)):
        if len(times) != 2:
            raise ValueError(f"{name} must be a number, (lo, hi) or Soft, not {times!r}")
        bounds = Soft(*times)
    else:
        exactly = whole(times, name, COUNT_BITS)
        bounds = Soft(exactly, exactly)

    lo = 0 if bounds.lo is None else whole(bounds.lo, name, COUNT_BITS)
    hi = None if bounds.hi is None else whole(bounds.hi, name, COUNT_BITS)
    return Soft(lo, hi, bounds.short, bounds.over)


def of_columns(
    columns: Sequence[Hashable], at_least: Any, at_most: Any, bounds: Any, usual: Soft
) -> dict[Hashable, Soft]:
    """The bounds of each column of a table. Whatever is said of one replaces both the `usual` sides."""
    named = {} if bounds is None else _matched(by_name(bounds), columns)
    leasts = _for_each_column(columns, at_least, "at_least")
    mosts = _for_each_column(columns, at_most, "at_most")

    found = {}
    for column, least, most in zip(columns, leasts, mosts, strict=True):
        if column in named:
            own_least, own_most = named[column]
            lo = least if own_least is None else own_least
            hi = most if own_most is None else own_most
            found[column] = Soft(lo, hi)
        elif at_least is None and at_most is None:
            found[column] = usual
        else:
            found[column] = Soft(least, most)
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
        least, most = pair
        what = f"the bound of {name!r}"
        found[name] = (_side(least, what), _side(most, what))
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
        if name in exact:
            column = name
        elif key(name) in alike:
            column = alike[key(name)]
        else:
            raise ValueError(f"bounds: there is no column {name!r}")
        if column in found:
            raise ValueError(f"bounds: {column!r} is there twice")
        found[column] = sides
    return found


def _side(value: Any, name: str) -> int | None:
    """One side of a bound. A blank or an infinite one is open."""
    if is_blank(value) or value == math.inf:
        return None
    return whole(integral(value), name, COUNT_BITS)


def _for_each_column(columns: Sequence[Hashable], bound: Any, name: str) -> list[int | None]:
    """`at_least` or `at_most`, which is one number for all the columns, or has one by key or in order."""
    if bound is None or isinstance(bound, Real):
        values = [bound] * len(columns)
    elif is_mapping(bound):
        strays = list(set(bound.keys()).difference(columns))
        if strays:
            raise ValueError(f"{name}: there is no column {strays[0]!r}")
        values = [bound.get(column) for column in columns]
    else:
        values = collection(bound, name)
        if len(values) != len(columns):
            raise ValueError(f"there are {len(columns)} columns, but {name} has {len(values)} bounds")
    return [_side(value, name) for value in values]


def is_blank(value: Any) -> bool:
    """Whether it stands for an empty cell: `None`, NaN or the NA of pandas."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def integral(value: Any) -> Any:
    """A float such as 2.0, which is what a table with blanks has, as an `int`."""
    if isinstance(value, Real) and float(value).is_integer():
        return int(float(value))
    return value
