"""What a `Problem` holds, and the way from the user's items and labels to the engine's numbers and back."""

from __future__ import annotations

import copy
import functools
import reprlib
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._arguments import amount, collection, is_bool, whole
from ._costs import Unit
from ._records import Argument, Explanation, Priced, Progress, Subproblem

if TYPE_CHECKING:
    from ._native import _Argument, _Cheapest, _Part, _Query

OnProgress: TypeAlias = Callable[[Progress], object]

# The default of `force` and `forbid`. There is only one empty tuple, so `is` tells it quickly.
_NONE: Iterable[Any] = ()


@dataclass(eq=False)
class Model:
    """A problem in numbers, with what those numbers stand for."""

    core: _native.Core
    items: list[Hashable]
    colours: Sequence[Hashable] = ()
    labels: Sequence[Any] | None = None
    """The keys of the options, unless they go by index."""
    unit: Unit = field(default_factory=Unit)
    parts: list[_Part] | None = None
    """If it is a job, the parts of the problem that it is to search."""
    maximize: bool = False
    """Whether its file says to maximise."""
    rounding: str | None = None
    """What to say if the costs in its file had to be rounded."""

    # Each of these is made when it is first needed: the number of each option, and the problem with its
    # soft bounds made hard or ignored.
    _numbers: dict[Any, int] | None = None
    _hardened: _native.Core | None = None
    _relaxed: _native.Core | None = None

    @property
    def is_job(self) -> bool:
        return self.parts is not None

    def as_job(self, parts: list[_Part]) -> Model:
        """The same problem, held to these parts."""
        job = copy.copy(self)
        job.parts = parts
        return job

    def check_has_whole_classes(self) -> None:
        if self.is_job:
            raise ValueError(
                "distinct needs the whole problem, and not a job: a class can lie in several jobs"
            )

    # The problem that a query searches.

    def core_for(self, hard: bool, ignore_soft: bool, *, is_priced: bool = False) -> _native.Core:
        """The problem to search. A query that `is_priced` may break soft bounds, and the others keep them."""
        if hard and ignore_soft:
            raise ValueError("hard and ignore_soft cannot both be true")
        if not self.core.has_soft_bounds():
            return self.core

        keeps_soft = self.core.keeps_soft_bounds()
        asks_for_change = ignore_soft if keeps_soft else hard
        if self.is_job and asks_for_change:
            raise ValueError(
                "a job treats soft bounds as it did when it was split, since its answer is for its whole part"
            )

        may_break = ignore_soft or is_priced or not keeps_soft
        if hard or not may_break:
            if self._hardened is None:
                self._hardened = self.core.hardened()
            return self._hardened
        if self._relaxed is None:
            self._relaxed = self.core.relaxed()
        return self._relaxed

    def in_unit(self, core: _native.Core, unit: Unit) -> _native.Core:
        """A problem from `core_for`, with its prices in a unit that may be finer than their own."""
        extra_places = unit.places - self.unit.places
        if extra_places > 0:
            return core.repriced(10**extra_places, None)
        return core

    # From the user's terms to numbers.

    def query(
        self,
        core: _native.Core,
        force: Iterable[Any],
        forbid: Iterable[Any],
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
        unit: Unit | None = None,
    ) -> _Query:
        """The keywords that all queries share, checked, and in the form that the engine takes."""
        forced, forbidden = self._assumptions(core, force, forbid)
        if self.is_job and (forced or forbidden):
            raise ValueError("a job takes no force or forbid, since its answer is for its whole part")
        parts = [(forced, forbidden)] if self.parts is None else self.parts

        report = None
        if progress is not None:
            if not callable(progress):
                raise TypeError(f"progress must be a function, not {progress!r}")
            report = functools.partial(_report, progress, unit or self.unit)
        return parts, amount(timeout, "timeout"), whole(threads, "threads"), report

    def numbered_subproblem(self, part: Subproblem[Any]) -> _Part:
        if not isinstance(part, Subproblem):
            raise TypeError(f"expected Subproblem(force=..., forbid=...), not {reprlib.repr(part)}")
        return self._numbered(part.force, "force"), self._numbered(part.forbid, "forbid")

    def numbered_start(self, start: Iterable[Any]) -> list[int]:
        """The numbers of those options of a start that are still there."""
        options = collection(start, "start")
        left = [option for option in options if option in self._number_of()]
        gone = len(options) - len(left)
        if gone:
            # The warning is for the line that called `Problem.cheapest`.
            warnings.warn(
                f"{gone} of the start's {len(options)} options are gone from the problem", stacklevel=3
            )
        return self._numbered(left, "start")

    def _assumptions(self, core: _native.Core, force: Iterable[Any], forbid: Iterable[Any]) -> _Part:
        """The numbers of the forced and the forbidden options, which must not contradict each other."""
        if force is _NONE and forbid is _NONE:
            return [], []
        forced = self._numbered(force, "force")
        forbidden = self._numbered(forbid, "forbid")

        both = set(forced).intersection(forbidden)
        if both:
            raise ValueError(f"option {self._label(min(both))!r} is both forced and forbidden")
        idle = set(forced).intersection(self.core.unchoosable())
        if idle:
            raise ValueError(f"option {self._label(min(idle))!r} cannot be forced: it has no primary item")
        clash = core.clash(forced)
        if clash:
            item, options = clash
            raise ValueError(
                f"the forced options {self.labelled(options)} clash on item {self.items[item]!r}"
            )
        return forced, forbidden

    def _numbered(self, options: Iterable[Any], keyword: str) -> list[int]:
        numbers = set()
        for option in collection(options, keyword):
            at = self._number_of().get(option)
            # True equals 1, so a mask would pass for the first two options.
            if is_bool(option) and (at is None or not is_bool(self._label(at))):
                raise TypeError(
                    f"{keyword} takes options, not a mask: for a pandas mask, give mask.index[mask]"
                )
            if at is None:
                raise ValueError(f"{keyword}: there is no option {option!r}")
            numbers.add(at)
        return sorted(numbers)

    def _number_of(self) -> dict[Any, int]:
        if self._numbers is None:
            labels = self.labels or range(len(self.core))
            self._numbers = {label: at for at, label in enumerate(labels)}
        return self._numbers

    # From numbers to the user's terms.

    def labelled(self, options: list[int]) -> list[Any]:
        labels = self.labels
        return options if labels is None else [labels[at] for at in options]

    def _label(self, option: int) -> Any:
        return option if self.labels is None else self.labels[option]

    def priced(self, optimum: _Cheapest, unit: Unit) -> Iterator[Priced[Any, Any]]:
        solutions, bound, proved = optimum
        for options, cost, broken in solutions:
            yield Priced(
                options=self.labelled(options),
                cost=unit.times(cost),
                bound=unit.times(bound),
                proved=proved,
                broken={self.items[at]: excess for at, excess in broken},
            )

    def explanation(
        self, solution: list[int] | None, blamed: list[int], sums: _Argument | None
    ) -> Explanation[Any]:
        argument = None if sums is None else self._argument(sums)
        has_full_items = argument is not None and bool(argument.full)
        return Explanation(
            solution=None if solution is None else self.labelled(solution),
            items=[self.items[at] for at in blamed],
            argument=None if has_full_items else argument,
            argument_if_full=argument if has_full_items else None,
        )

    def _argument(self, sums: _Argument) -> Argument:
        weights, modulus, full = sums
        return Argument(
            weights={self.items[at]: weight for at, weight in weights},
            modulus=modulus,
            full=[self.items[at] for at in full],
        )


def _report(
    progress: OnProgress,
    unit: Unit,
    fraction: float,
    solutions: int,
    nodes: int,
    cost_units: int | None,
    bound_units: int | None,
) -> None:
    """Passes on the engine's report to the user's callback."""
    cost = None if cost_units is None else unit.times(cost_units)
    bound = None if bound_units is None else unit.times(bound_units)
    progress(Progress(fraction=fraction, solutions=solutions, nodes=nodes, cost=cost, bound=bound))
