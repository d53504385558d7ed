"""Costs as whole numbers of their smallest unit, which the engine adds exactly."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Rational, Real
from typing import Any

from ._arguments import collection, is_mapping
from ._records import Cost

LIMIT = 1 << 64


@dataclass(frozen=True)
class Unit:
    """The last of so many decimal places, in the type that the user's costs had."""

    kind: type[Cost] = int
    places: int = 0

    def times(self, units: int) -> Cost:
        return units if self.kind is int else self.kind(f"{units}e-{self.places}")


def in_units(costs: Any, labels: Sequence[Hashable]) -> tuple[list[int], Unit]:
    """The cost of each option, given the options' keys or else a range of their indices."""
    values = _in_order(costs, labels)
    if all(type(value) is int and 0 <= value < LIMIT for value in values):
        return values, Unit()
    exact = [_digits(value, label) for value, label in zip(values, labels, strict=True)]
    finest = min(range(len(exact)), key=lambda at: exact[at][1])
    places = max(0, -exact[finest][1])
    units = [digits and digits * 10 ** min(exponent + places, 20) for digits, exponent in exact]
    for label, value, count in zip(labels, values, units, strict=True):
        if count >= LIMIT:
            beside = (
                f" beside the {values[finest]} of option {labels[finest]!r}: round them" if places else ""
            )
            raise ValueError(f"option {label!r}: the cost {value} needs more than 64 bits{beside}")
    if any(isinstance(value, Decimal) for value in values):
        return units, Unit(Decimal, places)
    return units, Unit() if all(isinstance(value, Integral) for value in values) else Unit(float, places)


def _in_order(costs: Any, labels: Sequence[Hashable]) -> list[Any]:
    if isinstance(costs, (set, frozenset)):
        raise TypeError("costs must be in order or by key, and a set is neither")
    if isinstance(labels, range) and hasattr(costs, "iloc"):
        keys = list(costs.keys())
        if keys != list(labels) and set(keys) == set(labels):
            raise ValueError("costs could go by position or by index: give costs.tolist() or costs.to_dict()")
    elif is_mapping(costs):
        by_label = dict(costs.items())
        for label in labels:
            if label not in by_label:
                raise ValueError(f"option {label!r} has no cost")
        return [by_label[label] for label in labels]
    values = collection(costs, "costs")
    if len(values) != len(labels):
        raise ValueError(f"there are {len(labels)} options, but {len(values)} costs")
    return values


def _digits(value: Any, label: Hashable) -> tuple[int, int]:
    """A cost as it prints: a whole number, and the power of ten that it counts."""
    if isinstance(value, Integral):
        number = Decimal(int(value))
    elif isinstance(value, (Real, Decimal)) and not isinstance(value, Rational):
        number = Decimal(str(value))
    else:
        raise TypeError(f"option {label!r}: the cost {value!r} is no int, float or Decimal")
    _, digits, exponent = number.as_tuple()
    if not isinstance(exponent, int) or number < 0:
        raise ValueError(f"option {label!r}: the cost {value} is negative or not finite")
    whole = int(Decimal((0, digits, 0)))
    # A float such as 3.0 has no decimals to speak of.
    while exponent < 0 and whole % 10 == 0 and not isinstance(value, Decimal):
        whole, exponent = whole // 10, exponent + 1
    return whole, exponent
