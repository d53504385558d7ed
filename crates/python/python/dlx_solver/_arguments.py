"""Checks on arguments, whose errors name the argument."""

import operator
import random
from collections import Counter
from collections.abc import Hashable, Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

T = TypeVar("T")

# The engine keeps a bound or an amount in so many bits, and a seed or a limit in so many.
COUNT_BITS = 32
WORD_BITS = 64


def whole(value: Any, name: str, bits: int = 63) -> int:
    """A whole number that is not negative and has at most so many bits."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{name} must be from 0 to 2**{bits} - 1")
    return number


def amount(value: Any, name: str) -> float | None:
    """A real number that is not negative, or `None`."""
    if value is None:
        return None
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number or None, not {value!r}")
    number = float(value)
    # NaN is refused too, since it is neither more nor less than 0.
    if not number >= 0:
        raise ValueError(f"{name} must be 0 or more, not {value!r}")
    return number


def collection(values: Iterable[T], name: str) -> list[T]:
    """The members of an iterable that is no string."""
    # The first test is for speed: asking whether something is iterable takes longer.
    if isinstance(values, (list, tuple)):
        return list(values)
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a collection, such as [{values!r}], not {values!r}")
    return list(values)


def is_mapping(value: object) -> bool:
    """Whether `dict` would take it by its keys, as it does a pandas Series."""
    return hasattr(value, "keys")


def is_bool(value: object) -> bool:
    """Whether it is Python's `bool`, or NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def distinct_labels(labels: Iterable[Hashable]) -> list[Hashable]:
    """The labels of some options, which must all differ."""
    listed = list(labels)
    if len(set(listed)) < len(listed):
        [(commonest, _)] = Counter(listed).most_common(1)
        raise ValueError(f"several options have the label {commonest!r}")
    return listed


def seed_or_random(seed: int | None) -> int:
    """The seed that was given, or else one from the module `random`."""
    if seed is None:
        return random.getrandbits(WORD_BITS)
    return whole(seed, "seed", WORD_BITS)


def check_keyed_option(option: Any) -> None:
    """Refuses an option such as a pandas Series, unless its keys only number its values."""
    is_numbered = all(isinstance(key, Integral) for key, _ in option.items())
    values = [] if hasattr(option, "columns") else list(option)
    are_bits = all(isinstance(value, Real) and value in (0, 1) for value in values)
    has_gaps = hasattr(option, "isna") and values and option.isna().any()
    if len(option) and (not is_numbered or are_bits or has_gaps):
        raise TypeError(
            f"a {type(option).__name__} could have the items as its keys or as its values: give a list of"
            " the items or a dict of their colours, or use Problem.from_matrix"
        )
