"""A problem in the user's own terms."""

from __future__ import annotations

import functools
import os
import random
import reprlib
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from . import _native
from ._arguments import amount, bounds, collection, is_mapping, whole
from ._costs import Unit, in_units
from ._matrix import ones
from ._records import Argument, Costed, Explanation, Label, Money, Priced, Progress

if TYPE_CHECKING:
    from ._native import _Part, _Query

Option: TypeAlias = Iterable[Hashable] | Mapping[Any, Hashable | None]
Primary: TypeAlias = Iterable[Hashable] | Mapping[Any, int | tuple[int, int]]
OnProgress: TypeAlias = Callable[[Progress], object]

# The default of `force` and `forbid`: there is only one empty tuple.
_NONE: Iterable[Any] = ()


class Problem(Costed[Label, Money]):
    """An exact-cover problem: choose options so that each primary item is covered exactly once.

    Args:
        options: A sequence, whose solutions are lists of indices; or a mapping, whose solutions are lists
            of its keys. An option is a collection of hashable items, or a mapping from item to colour, in
            which `None` is no colour.
        primary: The items that must be covered, or a mapping from each to how often: a number or
            `(lo, hi)`. By default they are all the items that are not secondary.
        secondary: The items that may be covered once, or any number of times in one colour.
        costs: The cost of each option, in order or by key: an `int`, or a `float` or `Decimal` as it prints.
            If that takes more than 64 bits, floats are rounded at the 18th digit of the largest cost.

    Raises:
        TypeError, ValueError: For a mistake, with the option and the item named.

    A problem does not change. It can be pickled, and queried from several threads at once.
    Every query takes these keywords:

    - `force`, `forbid`: keep only the solutions with, or without, all these options.
    - `timeout`: the seconds after which it raises `TimeoutError`.
    - `threads`: the most threads to search on; 0 is one for each core.
    - `progress`: is called with a `Progress` about ten times a second. If it raises, so does the query.
    """

    _core: _native.Core
    _items: list[Hashable]
    # The keys of the options, unless they go by index; and the index of each, once one has been needed.
    _labels: Sequence[Any] | None = None
    _indices: dict[Any, int] | None = None
    _unit: Unit = Unit()
    # What a job leaves of the problem.
    _parts: list[_Part] | None = None

    @overload
    def __init__(
        self,
        options: Mapping[Label, Option],
        *,
        primary: Primary | None = None,
        secondary: Iterable[Hashable] = (),
        costs: Mapping[Label, Money],
    ) -> None: ...

    @overload
    def __init__(
        self,
        options: Mapping[Label, Option],
        *,
        primary: Primary | None = None,
        secondary: Iterable[Hashable] = (),
        costs: Iterable[Money] | None = None,
    ) -> None: ...

    @overload
    def __init__(
        self: Problem[int, Money],
        options: Iterable[Option],
        *,
        primary: Primary | None = None,
        secondary: Iterable[Hashable] = (),
        costs: Iterable[Money] | None = None,
    ) -> None: ...

    def __init__(
        self,
        options: Any,
        *,
        primary: Primary | None = None,
        secondary: Iterable[Hashable] = (),
        costs: Any = None,
    ) -> None:
        if hasattr(options, "columns") or (getattr(options, "ndim", 1) == 2 and _has_only_bits(options)):
            raise TypeError("options is a table: for one of zeros and ones, use Problem.from_matrix")
        if is_mapping(options):
            self._labels = _distinct(options.keys())
            options = options.values() if isinstance(options, Mapping) else options
        options = collection(options, "options")
        units: list[int] = []
        if costs is not None:
            units, self._unit = in_units(costs, self._labels or range(len(options)))
        declared = None if primary is None else bounds(primary)
        self._core, self._items = _native.build(
            options, self._labels, declared, collection(secondary, "secondary"), units
        )
        if idle := self._labelled(self._core.unchoosable()):
            warnings.warn(
                f"options with no primary item are never chosen: {reprlib.repr(idle)}", stacklevel=2
            )

    @staticmethod
    def from_matrix(matrix: Any, *, secondary: Iterable[Hashable] = (), costs: Any = None) -> Problem[Any]:
        """The problem of a matrix of zeros and ones, with an option for each row and an item for each column.

        Args:
            matrix: A NumPy array, a SciPy sparse matrix or nested lists, whose rows and columns go by
                index; or a pandas DataFrame, whose labels are kept and whose missing values are zeros.
            secondary: The columns that need not be covered.
            costs: As for `Problem`, or the name of the DataFrame's column that holds them.
        """
        for column, times in Counter(getattr(matrix, "columns", ())).items():
            if times > 1:
                raise ValueError(f"item {column!r} is declared twice: several columns have that label")
        if isinstance(costs, str):
            if costs not in getattr(matrix, "columns", ()):
                raise ValueError(f"the matrix has no column {costs!r} to take the costs from")
            matrix, costs = matrix.drop(columns=costs), matrix[costs]
        rows, labels, columns = ones(matrix, strict=True)
        optional = dict.fromkeys(collection(secondary, "secondary"))
        for column in optional.keys() - set(columns):
            raise ValueError(f"the secondary item {column!r} is no column of the matrix")
        options: Any = rows if isinstance(labels, range) else dict(zip(_distinct(labels), rows, strict=True))
        return Problem(
            options, primary=[it for it in columns if it not in optional], secondary=optional, costs=costs
        )

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        *,
        header: bool | None = None,
        labels: Iterable[str | int] | None = None,
        costs: str | int | None = None,
    ) -> Problem[Any]:
        """The problem in a file that `dlx cover` reads: DLX text, a matrix such as a CSV file, or a job.

        Options go by index, unless the rows of a matrix have labels that all differ. Labels in several
        columns make a tuple. Costs with decimals come back as `Decimal`s.

        Args:
            path: The file.
            header: Whether the first row of a matrix names its columns. By default it is inferred.
            labels: The columns that hold labels, by name or by position from 1. By default they are inferred.
            costs: The column that holds the costs. By default none does.

        Raises:
            OSError: If the file cannot be read.
            ValueError: For a fault in it, with the line and the cause.
        """
        named = None if labels is None else [str(column) for column in collection(labels, "labels")]
        found = _native.read(
            os.fspath(path), Path(path).read_bytes(), header, named, None if costs is None else str(costs)
        )
        problem: Problem[Any] = Problem.__new__(Problem)
        problem._core, problem._items, rows, places, problem._parts, doubts = found
        keys = [row[0] if len(row) == 1 else tuple(row) for row in rows]
        if any(rows) and len(set(keys)) == len(keys):
            problem._labels = keys
        if places:
            problem._unit = Unit(Decimal, places)
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)
        return problem

    def first(
        self,
        *,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[Label] | None:
        """One solution, or `None` if there is none. On one thread it is the same in every run."""
        found = self._core.first(self._query(force, forbid, timeout, threads, progress))
        return None if found is None else self._labelled(found)

    def solutions(
        self,
        *,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> Iterator[list[Label]]:
        """Every solution, each found when it is asked for.

        The search keeps to one thread, and `timeout` counts from this call.
        """
        return self._core.solutions(self._query(force, forbid, timeout, threads, progress), self._labels)

    def count(
        self,
        *,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> int:
        """The exact number of solutions. It can be far more than could ever be listed."""
        return int.from_bytes(
            self._core.count(self._query(force, forbid, timeout, threads, progress)), "little"
        )

    def sample(
        self,
        k: int,
        *,
        seed: int | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[list[Label]]:
        """`k` solutions, each drawn uniformly from all, so one can come twice; none if there is none.

        A `seed` gives the same draws on every machine. By default it comes from the module `random`.
        """
        seed = random.getrandbits(64) if seed is None else whole(seed, "seed", 64)
        drawn = self._core.sample(self._query(force, forbid, timeout, threads, progress), whole(k, "k"), seed)
        return [self._labelled(options) for options in drawn]

    def cheapest(
        self,
        limit: int = 1,
        *,
        gap: float | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[Priced[Label, Money]]:
        """The `limit` cheapest solutions, cheapest first; fewer if there are no more.

        Once there is a solution, a timeout is no error: it gives the best so far, with `proved` false. So
        does a `gap` such as 0.01, once `(cost - bound) / cost` is at most that.
        """
        asked = (
            self._query(force, forbid, timeout, threads, progress),
            whole(limit, "limit"),
            amount(gap, "gap"),
        )
        if lack := self._core.lack_of_costs():
            warnings.warn(lack, stacklevel=2)
        found, bound, proved = self._core.cheapest(*asked)
        times = self._unit.times
        return [
            Priced(options=self._labelled(options), cost=times(cost), bound=times(bound), proved=proved)
            for options, cost in found
        ]

    def explain(
        self,
        *,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> Explanation[Label]:
        """A solution, or else the items that are to blame and, where one is found, a counting argument."""
        found, blamed, sums = self._core.explain(self._query(force, forbid, timeout, threads, progress))
        items = self._items
        argument = None
        if sums is not None:
            weights, modulus, full = sums
            argument = Argument(
                weights={items[at]: weight for at, weight in weights},
                modulus=modulus,
                full=[items[at] for at in full],
            )
        return Explanation(
            solution=None if found is None else self._labelled(found),
            items=[items[at] for at in blamed],
            argument=argument if argument and not argument.full else None,
            argument_if_full=argument if argument and argument.full else None,
        )

    def __repr__(self) -> str:
        keys = "" if self._labels is None else f" {reprlib.repr(self._labels)}"
        items = reprlib.repr(self._items)
        return f"<Problem: options={len(self._core)}{keys}, items={len(self._items)} {items}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle is a call of the public constructor, so that later releases can load it.
        times, entries, units = self._core.contents()
        items = self._items
        rows = [{items[at]: colour for at, colour in option} for option in entries]
        make = functools.partial(
            Problem,
            primary={item: pair for item, pair in zip(items, times, strict=True) if pair},
            secondary=[item for item, pair in zip(items, times, strict=True) if not pair],
            costs=units,
        )
        options = rows if self._labels is None else dict(zip(self._labels, rows, strict=True))
        state = {"version": 2, "_parts": self._parts, "unit": (self._unit.kind, self._unit.places)}
        return make, (options,), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 1 gave the constructor the costs themselves, and not their units.
        if state.get("version", 1) > 2:
            raise ValueError(f"this problem was pickled by a later release, in version {state['version']}")
        self._parts = state["_parts"]
        if "unit" in state:
            self._unit = Unit(*state["unit"])

    def _labelled(self, options: list[int]) -> list[Any]:
        labels = self._labels
        return options if labels is None else [labels[at] for at in options]

    def _numbered(self, options: Iterable[Label], name: str) -> list[int]:
        if self._indices is None:
            self._indices = {label: at for at, label in enumerate(self._labels or range(len(self._core)))}
        numbers = set()
        for option in collection(options, name):
            at = self._indices.get(option)
            # True equals 1, so a mask would pass for the first two options.
            if _is_bool(option) and (at is None or not _is_bool(self._labelled([at])[0])):
                raise TypeError(f"{name} takes options, not a mask: for a pandas mask, give mask.index[mask]")
            if at is None:
                raise ValueError(f"{name}: there is no option {option!r}")
            numbers.add(at)
        return sorted(numbers)

    def _part(self, force: Iterable[Label], forbid: Iterable[Label]) -> _Part:
        forced, forbidden = self._numbered(force, "force"), self._numbered(forbid, "forbid")
        for option in self._labelled(sorted(set(forced).intersection(forbidden))):
            raise ValueError(f"option {option!r} is both forced and forbidden")
        for option in self._labelled(sorted(set(forced).intersection(self._core.unchoosable()))):
            raise ValueError(f"option {option!r} cannot be forced: it has no primary item")
        if clash := self._core.clash(forced):
            raise ValueError(
                f"the forced options {self._labelled(clash[1])} clash on item {self._items[clash[0]]!r}"
            )
        return forced, forbidden

    def _query(
        self,
        force: Iterable[Label],
        forbid: Iterable[Label],
        timeout: float | None,
        threads: int,
        progress: OnProgress | None,
    ) -> _Query:
        part = ([], []) if force is _NONE and forbid is _NONE else self._part(force, forbid)
        if self._parts is not None and any(part):
            raise ValueError("a job takes no force or forbid, since its answer is for its whole part")
        parts = [part] if self._parts is None else self._parts
        report = None
        if progress is not None:
            if not callable(progress):
                raise TypeError(f"progress must be a function, not {progress!r}")
            report = functools.partial(_report, progress, self._unit)
        return parts, amount(timeout, "timeout"), whole(threads, "threads"), report


def _report(
    progress: OnProgress, unit: Unit, fraction: float, solutions: int, nodes: int, *amounts: int | None
) -> None:
    cost, bound = (None if units is None else unit.times(units) for units in amounts)
    progress(Progress(fraction=fraction, solutions=solutions, nodes=nodes, cost=cost, bound=bound))


def _is_bool(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")


def _has_only_bits(array: Any) -> bool:
    return hasattr(array, "tocoo") or bool(((array == 0) | (array == 1)).all())


def _distinct(labels: Iterable[Hashable]) -> list[Hashable]:
    listed = list(labels)
    if len(set(listed)) < len(listed):
        raise ValueError(f"several options have the label {Counter(listed).most_common(1)[0][0]!r}")
    return listed
