"""Costs as whole numbers of their smallest unit, which the engine adds exactly."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from . import _native
from ._arguments import collection, is_mapping
from ._records import Cost

# A cost in units is less than this.
LIMIT = 1 << 64
# A unit can be made finer by at most so many places, since 10 to that power must be below the limit too.
MOST_EXTRA_PLACES = 19


@dataclass(frozen=True)
class Unit:
    """The last of so many decimal places, in the type that the user's costs had."""

    kind: type[Cost] = int
    places: int = 0

    def times(self, units: int) -> Any:
        """So many units, as the user would write them."""
        return units if self.kind is int else self.kind(f"{units}e-{self.places}")

    def with_change_cost(self, cost: Any) -> tuple["Unit", int]:
        """A unit that is fine enough for this cost too, and the cost in that."""
        text, is_float = _printed(cost, "change_cost", is_signed=False)
        own_places = -int(Decimal(text).as_tuple().exponent)
        places = max(self.places, own_places)

        too_wide = f"change_cost {cost} needs more than 64 bits beside the costs: round it"
        if places - self.places > MOST_EXTRA_PLACES:
            raise ValueError(too_wide)
        units = int(Fraction(text) * 10**places)
        if units >= LIMIT:
            raise ValueError(too_wide)

        kind = self.kind
        if isinstance(cost, Decimal):
            kind = Decimal
        elif is_float and self.kind is int:
            kind = float
        return Unit(kind, places), units


def in_units(
    costs: Any, labels: Sequence[Hashable], penalties: Sequence[tuple[Hashable, Any]]
) -> tuple[list[int], Unit]:
    """The cost of each option and then each penalty, all in one unit; and that unit.

    `labels` are the options' keys, or else a range of their indices. Each penalty comes with its item.
    """
    values = [] if costs is None else _in_order(costs, labels)
    cost_count = len(values)
    values += [penalty for _, penalty in penalties]
    if all(type(value) is int and 0 <= value < LIMIT for value in values):
        return values, Unit()

    def owner(at: int) -> str:
        if at < cost_count:
            return f"option {labels[at]!r}"
        item, _ = penalties[at - cost_count]
        return f"item {item!r}"

    printed = [_printed(value, owner(at), is_signed=at < cost_count) for at, value in enumerate(values)]
    scaled, wide, finest = _native.scale(printed)
    if scaled is None:
        beside = "" if finest is None else f" beside the {values[finest]} of {owner(finest)}: round them"
        raise ValueError(f"{owner(wide)}: the cost {values[wide]} needs more than 64 bits{beside}")

    units, places = scaled
    if any(isinstance(value, Decimal) for value in values):
        return units, Unit(Decimal, places)
    if all(isinstance(value, Integral) for value in values):
        return units, Unit()
    return units, Unit(float, places)


def _in_order(costs: Any, labels: Sequence[Hashable]) -> list[Any]:
    """The costs in the order of the options, whether they were given so or by key."""
    if isinstance(costs, (set, frozenset)):
        raise TypeError("costs must be in order or by key, and a set is neither")

    # A Series goes by position if the options do, unless its index is those positions in another order.
    if isinstance(labels, range) and hasattr(costs, "iloc"):
        keys = list(costs.keys())
        if keys != list(labels) and set(keys) == set(labels):
            raise ValueError("costs could go by position or by index: give costs.tolist() or costs.to_dict()")
    elif is_mapping(costs):
        return _by_key(costs, labels)

    values = collection(costs.to_numpy() if _is_float_series(costs) else costs, "costs")
    if len(values) != len(labels):
        raise ValueError(f"there are {len(labels)} options, but {len(values)} costs")
    return values


def _by_key(costs: Any, labels: Sequence[Hashable]) -> list[Any]:
    pairs = zip(costs.keys(), costs.to_numpy(), strict=True) if _is_float_series(costs) else costs.items()
    by_label: dict[Hashable, Any] = {}
    wanted = set(labels)
    for label, cost in pairs:
        if label in by_label and label in wanted:
            raise ValueError(f"option {label!r} has several costs")
        by_label[label] = cost

    # An option that is left out costs nothing, unless its cost may be there under another key.
    left_out = [label for label in labels if label not in by_label]
    strays = [label for label in by_label if label not in wanted]
    if left_out and strays:
        raise ValueError(f"option {left_out[0]!r} has no cost, and {strays[0]!r} has one but is no option")
    return [by_label.get(label, 0) for label in labels]


def _is_float_series(costs: Any) -> bool:
    """Iterating over such a Series would widen its floats, which then print with more digits."""
    if not hasattr(costs, "to_numpy"):
        return False
    dtype = getattr(costs, "dtype", None)
    return getattr(dtype, "kind", None) == "f"


def _printed(value: Any, owner: str, *, is_signed: bool) -> tuple[str, bool]:
    """A cost as it prints, and whether it is a float."""
    if isinstance(value, Integral):
        number = Decimal(int(value))
    elif isinstance(value, (Real, Decimal)) and not isinstance(value, Rational):
        number = Decimal(str(value))
    else:
        raise TypeError(f"{owner}: the cost {value!r} is no int, float or Decimal")
    if not number.is_finite():
        raise ValueError(f"{owner}: the cost {value} is not finite")
    if number < 0 and not is_signed:
        raise ValueError(f"{owner}: the penalty {value} is negative")

    text = str(number)
    is_float = not isinstance(value, (Integral, Decimal))
    if is_float:
        # A float such as 3.0 has no decimals to speak of.
        text = text.removesuffix(".0")
    return text, is_float
