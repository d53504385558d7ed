"""What a problem is written with, and what the queries give."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from ._arguments import COUNT_BITS, whole

Label = TypeVar("Label")
Cost: TypeAlias = int | float | Decimal
if TYPE_CHECKING:
    import typing_extensions

    Money = typing_extensions.TypeVar("Money", bound=Cost, default=Any, covariant=True)
else:
    Money = TypeVar("Money")


@dataclass(frozen=True)
class Amount:
    """How often an option covers a primary item, as in `{"hours": Amount(8), "monday": None}`.

    With an amount of 0, the option does not cover the item.
    """

    times: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "times", whole(self.times, "an amount", COUNT_BITS))


@dataclass(frozen=True)
class Soft:
    """Bounds on a primary item that `cheapest` may break, at a penalty for each unit short or over.

    Every other query keeps them as rules, unless it is given `ignore_soft`.
    """

    lo: int | None
    hi: int | None
    """`None` leaves a side open."""
    short: Cost | None = None
    over: Cost | None = None
    """`None` keeps a side hard."""


class Costed(Generic[Label, Money]):
    """Generic in the labels of options and in the type of costs, which may be left out."""

    if not TYPE_CHECKING:
        # Before Python 3.13, `Generic` has no defaults.
        __class_getitem__ = classmethod(GenericAlias)


@dataclass(frozen=True, kw_only=True)
class Subproblem(Generic[Label]):
    """The solutions that hold all the options of `force`, and none of `forbid`."""

    force: Iterable[Label] = ()
    forbid: Iterable[Label] = ()


@dataclass(frozen=True)
class Found(Generic[Label]):
    """What a subproblem has."""

    count: int
    """Its number of solutions, or the limit if it has at least that many."""
    solution: list[Label] | None
    """A solution, if `count` is 1: the first, if that is the limit, and else the only one."""


class Representative(list[Label]):
    """A solution that stands for all its images under the problem's symmetries."""

    orbit: int
    """How many solutions it stands for, itself among them."""

    def __init__(self, options: Iterable[Label], orbit: int) -> None:
        super().__init__(options)
        self.orbit = orbit


@dataclass(frozen=True, kw_only=True)
class Priced(Costed[Label, Money]):
    """One of the cheapest solutions. Amounts have the type of the problem's costs."""

    options: list[Label]
    """The options of the solution."""
    cost: Money
    """The exact sum of their costs, plus any penalties; or less those, under `maximize`."""
    bound: Money
    """No solution is better."""
    proved: bool
    """Whether no solution that was left out is cheaper. A timeout or a gap leaves it false."""
    broken: dict[Any, int] = field(default_factory=dict)
    """The items whose soft bounds it breaks, each with its excess: -2 for two short."""


@dataclass(frozen=True, kw_only=True)
class Argument:
    """Weights on the items under which no solution can add up. An option weighs the sum of
    `weight * amount` over its uncoloured items."""

    weights: dict[Any, int]
    """The items whose weights are not 0."""
    modulus: int | None
    """If it is `None`, the options of positive weight together weigh less than the items need. Otherwise
    every option weighs a multiple of it, and what the items need is no multiple."""
    full: list[Any] = field(default_factory=list)
    """Items that count as needing the most that they allow, since there is no room to spare."""


@dataclass(frozen=True, kw_only=True)
class Explanation(Generic[Label]):
    """A solution, or why there is none."""

    solution: list[Label] | None
    """A solution, if there is one. The other fields are then empty."""
    items: list[Any]
    """Items that cannot all be satisfied, even if every other is left short. None can be spared."""
    argument: Argument | None
    """A counting argument, if one was found. It has no `full` items."""
    argument_if_full: Argument | None = None
    """Failing that, a remainder that has some, if one was found."""


@dataclass(frozen=True)
class Interval:
    """An estimated quantity, with a range of two standard errors either side."""

    estimate: float
    low: float
    high: float
    """It is infinite if no probe met what is being counted."""


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """What visiting every solution would take."""

    nodes: Interval
    solutions: Interval
    seconds: Interval
    """On one thread of this machine."""
    probes: int
    """How many random probes it rests on. With 0, the search ran to its end, and the figures are exact."""


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a query has come."""

    fraction: float
    """A guess at the part that is done, from 0 to 1. It never falls."""
    solutions: int
    """The solutions that have been visited."""
    nodes: int
    """How often an option has been tried."""
    cost: Any | None
    """In `cheapest`, the cost of the best solution so far, in the type of the problem's costs."""
    bound: Any | None
    """In `cheapest`, a cost that no solution is better than."""
