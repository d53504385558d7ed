"""A problem in the user's own terms."""

from __future__ import annotations

import functools
import os
import random
import re
import reprlib
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from . import _native
from ._arguments import amount, collection, is_mapping, whole
from ._bounds import declared, of_columns
from ._costs import Unit, in_units
from ._matrix import filled, ones, with_amounts
from ._proof import replacing
from ._records import (
    Amount,
    Argument,
    Cost,
    Costed,
    Explanation,
    Label,
    Money,
    Priced,
    Progress,
    Representative,
    Soft,
)

if TYPE_CHECKING:
    from ._native import _Part, _Query, _Sides

Option: TypeAlias = Iterable[Hashable] | Mapping[Any, Hashable | None]
Primary: TypeAlias = Iterable[Hashable] | Mapping[Any, int | tuple[int | None, int | None] | Soft]
OnProgress: TypeAlias = Callable[[Progress], object]

# The default of `force` and `forbid`: there is only one empty tuple.
_NONE: Iterable[Any] = ()


class Problem(Costed[Label, Money]):
    """An exact-cover problem: choose options so that each primary item is covered exactly once.

    Args:
        options: A sequence, whose solutions are lists of indices; or a mapping, whose solutions are lists
            of its keys. An option is a collection of hashable items, or a mapping from item to colour or
            `Amount`, in which `None` is neither.
        primary: The items that must be covered, or a mapping from each to how often: a number,
            `(lo, hi)` with `None` for an open side, or `Soft`. By default, all but the secondary ones.
        secondary: The items that may be covered once, or any number of times in one colour.
        costs: The cost of each option, in order or by key: an `int`, or a `float` or `Decimal` as it prints.
            If that takes more than 64 bits, floats are rounded at the 18th digit of the largest cost.

    Raises:
        TypeError, ValueError: For a mistake, with the option and the item named.

    A problem does not change. It can be pickled, and queried from several threads at once.
    Every query takes these keywords:

    - `force`, `forbid`: keep only the solutions with, or without, all these options.
    - `hard`: make all `Soft` bounds hard. Without it, queries other than `cheapest` warn that they leave
      those unheeded.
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
    # Whether its file says to maximise; and the problem with hard bounds, once that has been needed.
    _maximize: bool = False
    _hardened: _native.Core | None = None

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
        bounds = [] if primary is None else declared(primary)
        penalties = [(item, side) for item, it in bounds for side in (it.short, it.over) if side is not None]
        units, self._unit = in_units(costs, self._labels or range(len(options)), penalties)
        count = len(units) - len(penalties)
        scaled = iter(units[count:])

        def sides(it: Soft) -> _Sides:
            short, over = (None if side is None else next(scaled) for side in (it.short, it.over))
            return it.lo or 0, it.hi, short, over

        items = None if primary is None else [(item, sides(it)) for item, it in bounds]
        self._core, self._items = _native.build(
            options, self._labels, items, collection(secondary, "secondary"), units[:count], Amount
        )
        if idle := self._labelled(self._core.unchoosable()):
            warnings.warn(
                f"options with no primary item are never chosen: {reprlib.repr(idle)}", stacklevel=2
            )

    @staticmethod
    def from_matrix(
        matrix: Any,
        *,
        secondary: Iterable[Hashable] = (),
        costs: Any = None,
        at_least: Any = None,
        at_most: Any = None,
        amounts: bool = False,
    ) -> Problem[Any]:
        """The problem of a matrix of zeros and ones, with an option for each row and an item for each column.

        Args:
            matrix: A NumPy array, a SciPy sparse matrix or nested lists, whose rows and columns go by
                index; or a pandas DataFrame, whose labels are kept and whose missing values are zeros.
            secondary: The columns that need not be covered.
            costs: As for `Problem`, or the name of the DataFrame's column that holds them.
            at_least, at_most: How often the other columns are covered: a number, or one for each column, in
                order or by key. With either of these the other side is open, as is a missing value.
            amounts: Whether the cells are whole numbers, which say how often a row covers a column.
        """
        _check_columns(matrix)
        if isinstance(costs, str):
            if costs not in getattr(matrix, "columns", ()):
                raise ValueError(f"the matrix has no column {costs!r} to take the costs from")
            matrix, costs = matrix.drop(columns=costs), matrix[costs]
        rows, labels, columns = with_amounts(matrix) if amounts else ones(matrix, strict=True)
        optional = dict.fromkeys(collection(secondary, "secondary"))
        for column in optional.keys() - set(columns):
            raise ValueError(f"the secondary item {column!r} is no column of the matrix")
        options: Any = rows if isinstance(labels, range) else dict(zip(_distinct(labels), rows, strict=True))
        bounds = of_columns(columns, at_least, at_most, Soft(1, 1))
        primary = {column: it for column, it in bounds.items() if column not in optional}
        return Problem(options, primary=primary, secondary=optional, costs=costs)

    @staticmethod
    def from_assignment(table: Any, *, at_least: Any = None, at_most: Any = None) -> Problem[tuple[Any, Any]]:
        """The problem of giving each row of a table of costs one column. Its options are `(row, column)`.

        The items are the labels, as `("row", label)` and `("column", label)` if any label is both.

        Args:
            table: A DataFrame, a NumPy array, or nested lists or mappings. A missing value is no option.
            at_least, at_most: How many rows a column takes, as for `from_matrix`. By default, at most one.
        """
        _check_columns(table)
        cells, rows, columns = filled(table)
        is_mixed = not set(_distinct(rows)).isdisjoint(columns)

        def item(kind: str, label: Hashable) -> Hashable:
            return (kind, label) if is_mixed else label

        primary = {item("row", row): Soft(1, 1) for row in rows}
        for column, bounds in of_columns(columns, at_least, at_most, Soft(0, 1)).items():
            primary[item("column", column)] = bounds
        options = {(row, column): [item("row", row), item("column", column)] for row, column in cells}
        return Problem(options, primary=primary, costs=cells)

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        *,
        header: bool | None = None,
        labels: Iterable[str | int] | None = None,
        costs: str | int | None = None,
        input: str | None = None,
        at_least: str | int | None = None,
        at_most: str | int | None = None,
        amounts: bool = False,
    ) -> Problem[Any]:
        """The problem in a file that `dlx cover` reads: DLX text, a CSV file, MPS, a job and so on.

        Options go by index, unless the rows of a matrix have labels that all differ. Labels in several
        columns make a tuple. Costs with decimals come back as `Decimal`s.

        Args:
            path: The file.
            header: Whether the first row of a matrix names its columns. By default it is inferred.
            labels: The columns that hold labels, by name or by position from 1. By default they are inferred.
            costs: The column that holds the costs. By default none does.
            input: The format, as `--input` names it. By default it is told from the name and the first lines.
            at_least, at_most: How often the columns are covered: a number, or the label of a row of bounds.
            amounts: Whether the cells of a matrix are whole numbers.

        Raises:
            OSError: If the file cannot be read.
            ValueError: For a fault in it, with the line and the cause.
        """
        named = None if labels is None else [str(column) for column in collection(labels, "labels")]
        priced, least, most = (None if it is None else str(it) for it in (costs, at_least, at_most))
        found = _native.read(
            os.fspath(path), Path(path).read_bytes(), header, named, priced, (input, least, most, amounts)
        )
        problem: Problem[Any] = Problem.__new__(Problem)
        problem._core, problem._items, rows, (places, problem._maximize), problem._parts, doubts = found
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
        proof: str | os.PathLike[str] | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[Label] | None:
        """One solution, or `None` if there is none. On one thread it is the same in every run.

        Args:
            proof: Where to write a proof of the answer, which VeriPB can check against `export("opb")`.
        """
        core = self._bounded(hard)
        query = self._query(core, force, forbid, timeout, threads, progress)
        with replacing(proof) as path:
            found = core.first(query, self._maximize, path)
        return None if found is None else self._labelled(found)

    @overload
    def solutions(
        self,
        *,
        distinct: Literal[True],
        force: Iterable[Label] = ...,
        forbid: Iterable[Label] = ...,
        hard: bool = ...,
        timeout: float | None = ...,
        threads: int = ...,
        progress: OnProgress | None = ...,
    ) -> Iterator[Representative[Label]]: ...

    @overload
    def solutions(
        self,
        *,
        distinct: bool = ...,
        force: Iterable[Label] = ...,
        forbid: Iterable[Label] = ...,
        hard: bool = ...,
        timeout: float | None = ...,
        threads: int = ...,
        progress: OnProgress | None = ...,
    ) -> Iterator[list[Label]]: ...

    def solutions(
        self,
        *,
        distinct: bool = False,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> Iterator[list[Label]]:
        """Every solution, each found when it is asked for.

        The search keeps to one thread, and `timeout` counts from this call. With `distinct`, solutions that
        a symmetry of the problem maps to each other come as one `Representative`.
        """
        core = self._bounded(hard)
        query = self._query(core, force, forbid, timeout, threads, progress)
        if not self._is_distinct(distinct):
            return core.solutions(query, self._labels, False)
        classes = core.solutions(query, self._labels, True)
        return (Representative(options, int.from_bytes(orbit, "little")) for options, orbit in classes)

    def count(
        self,
        *,
        distinct: bool = False,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> int:
        """The exact number of solutions. It can be far more than could ever be listed.

        With `distinct`, solutions that a symmetry of the problem maps to each other count as one.
        """
        core = self._bounded(hard)
        query = self._query(core, force, forbid, timeout, threads, progress)
        if self._is_distinct(distinct):
            return core.count_distinct(query)
        return int.from_bytes(core.count(query), "little")

    def sample(
        self,
        k: int,
        *,
        seed: int | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[list[Label]]:
        """`k` solutions, each drawn uniformly from all, so one can come twice; none if there is none.

        A `seed` gives the same draws on every machine. By default it comes from the module `random`.
        """
        seed = random.getrandbits(64) if seed is None else whole(seed, "seed", 64)
        core = self._bounded(hard)
        drawn = core.sample(self._query(core, force, forbid, timeout, threads, progress), whole(k, "k"), seed)
        return [self._labelled(options) for options in drawn]

    def cheapest(
        self,
        limit: int = 1,
        *,
        gap: float | None = None,
        maximize: bool = False,
        start: Iterable[Label] | Priced[Label, Any] | None = None,
        change_cost: Cost | None = None,
        proof: str | os.PathLike[str] | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[Priced[Label, Money]]:
        """The `limit` cheapest solutions, cheapest first; fewer if there are no more.

        Once there is a solution, a timeout is no error: it gives the best so far, with `proved` false. So
        does a `gap` such as 0.01, once `|cost - bound| / |cost|` is at most that.

        Args:
            maximize: Look for the greatest sum of costs, less penalties.
            start: Options to begin from, such as an earlier answer. They need not be a solution, and those
                that are gone are counted in a warning.
            change_cost: A penalty for each option that is taken or dropped against the start.
            proof: As for `first`. It proves the cost and the bound, and takes no limit or change_cost.
        """
        core, unit, change = self._bounded(hard, is_heeded=True), self._unit, 0
        if change_cost is not None:
            if start is None:
                raise ValueError("change_cost needs a start")
            if proof is not None:
                raise ValueError("there can be no proof with a change_cost")
            unit, change = unit.with_change_cost(change_cost)
            if unit.places > self._unit.places:
                core = core.repriced(10 ** (unit.places - self._unit.places), None)
        query = self._query(core, force, forbid, timeout, threads, progress, unit)
        begun = (
            None if start is None else self._left_of(start.options if isinstance(start, Priced) else start)
        )
        asked = (whole(limit, "limit"), maximize or self._maximize, begun, change), amount(gap, "gap")
        if not change and (lack := core.lack_of_costs()):
            warnings.warn(lack, stacklevel=2)
        with replacing(proof) as path:
            found, bound, proved = core.cheapest(query, *asked, path)
        return [
            Priced(
                options=self._labelled(options),
                cost=unit.times(cost),
                bound=unit.times(bound),
                proved=proved,
                broken={self._items[at]: excess for at, excess in broken},
            )
            for options, cost, broken in found
        ]

    def explain(
        self,
        *,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> Explanation[Label]:
        """A solution, or else the items that are to blame and, where one is found, a counting argument."""
        core = self._bounded(hard)
        found, blamed, sums = core.explain(self._query(core, force, forbid, timeout, threads, progress))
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

    def export(
        self,
        format: Literal["dlx", "mps", "opb"] = "dlx",
        *,
        maximize: bool = False,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
    ) -> str:
        """The problem as text for another solver. In MPS and OPB, `x1` is the first option.

        DLX text numbers the items, unless all print as names that it allows. It raises `ValueError` for a
        problem that it cannot say, such as one to maximise.
        """
        core, names = self._bounded(hard, is_heeded=True), [str(item) for item in self._items]
        are_names = len(set(names)) == len(names) and all(
            re.fullmatch(r"\w[^\s|:]{0,999}", it) for it in names
        )
        if format == "dlx" and not are_names:
            names = [f"i{at}" for at in range(len(names))]
        query = self._query(core, force, forbid, None, 1, None)
        return core.export(query, format, names, self._unit.places, maximize or self._maximize)

    def __repr__(self) -> str:
        keys = "" if self._labels is None else f" {reprlib.repr(self._labels)}"
        items = reprlib.repr(self._items)
        return f"<Problem: options={len(self._core)}{keys}, items={len(self._items)} {items}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle is a call of the public constructor, so that later releases can load it.
        times, entries, units, constant = self._core.contents()
        items = self._items
        rows = [{items[at]: Amount(n) if n > 1 else colour for at, colour, n in option} for option in entries]
        make = functools.partial(
            Problem,
            primary={item: Soft(*it) for item, it in zip(items, times, strict=True) if it},
            secondary=[item for item, pair in zip(items, times, strict=True) if not pair],
            costs=units,
        )
        options = rows if self._labels is None else dict(zip(self._labels, rows, strict=True))
        state = {"version": 3, "_parts": self._parts, "unit": (self._unit.kind, self._unit.places)}
        return make, (options,), state | {"constant": constant, "maximize": self._maximize}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 1 gave the constructor the costs themselves, and not their units.
        if state.get("version", 1) > 3:
            raise ValueError(f"this problem was pickled by a later release, in version {state['version']}")
        self._parts = state["_parts"]
        if "unit" in state:
            self._unit = Unit(*state["unit"])
        if state.get("constant"):
            self._core = self._core.repriced(1, state["constant"])
        self._maximize = state.get("maximize", False)

    def _bounded(self, hard: bool, *, is_heeded: bool = False) -> _native.Core:
        """The problem to search. Unless soft bounds are made hard or are heeded, it warns of them."""
        unheeded = self._core.unheeded(self._items)
        if unheeded and hard:
            if self._parts is not None:
                raise ValueError("a job cannot be made hard, since its answer is for its whole part")
            self._hardened = self._core.hardened() if self._hardened is None else self._hardened
            return self._hardened
        if unheeded and not is_heeded:
            warnings.warn(unheeded, stacklevel=3)
        return self._core

    def _is_distinct(self, distinct: bool) -> bool:
        if distinct and self._parts is not None:
            raise ValueError(
                "distinct needs the whole problem, and not a job: a class can lie in several jobs"
            )
        return distinct

    def _left_of(self, start: Iterable[Label]) -> list[int]:
        """The numbers of those options of a start that are still there."""
        options = collection(start, "start")
        left = [option for option in options if option in self._index()]
        if gone := len(options) - len(left):
            warnings.warn(
                f"{gone} of the start's {len(options)} options are gone from the problem", stacklevel=3
            )
        return self._numbered(left, "start")

    def _labelled(self, options: list[int]) -> list[Any]:
        labels = self._labels
        return options if labels is None else [labels[at] for at in options]

    def _index(self) -> dict[Any, int]:
        if self._indices is None:
            self._indices = {label: at for at, label in enumerate(self._labels or range(len(self._core)))}
        return self._indices

    def _numbered(self, options: Iterable[Label], name: str) -> list[int]:
        numbers = set()
        for option in collection(options, name):
            at = self._index().get(option)
            # True equals 1, so a mask would pass for the first two options.
            if _is_bool(option) and (at is None or not _is_bool(self._labelled([at])[0])):
                raise TypeError(f"{name} takes options, not a mask: for a pandas mask, give mask.index[mask]")
            if at is None:
                raise ValueError(f"{name}: there is no option {option!r}")
            numbers.add(at)
        return sorted(numbers)

    def _part(self, core: _native.Core, force: Iterable[Label], forbid: Iterable[Label]) -> _Part:
        forced, forbidden = self._numbered(force, "force"), self._numbered(forbid, "forbid")
        for option in self._labelled(sorted(set(forced).intersection(forbidden))):
            raise ValueError(f"option {option!r} is both forced and forbidden")
        for option in self._labelled(sorted(set(forced).intersection(self._core.unchoosable()))):
            raise ValueError(f"option {option!r} cannot be forced: it has no primary item")
        if clash := core.clash(forced):
            raise ValueError(
                f"the forced options {self._labelled(clash[1])} clash on item {self._items[clash[0]]!r}"
            )
        return forced, forbidden

    def _query(
        self,
        core: _native.Core,
        force: Iterable[Label],
        forbid: Iterable[Label],
        timeout: float | None,
        threads: int,
        progress: OnProgress | None,
        unit: Unit | None = None,
    ) -> _Query:
        part = ([], []) if force is _NONE and forbid is _NONE else self._part(core, force, forbid)
        if self._parts is not None and any(part):
            raise ValueError("a job takes no force or forbid, since its answer is for its whole part")
        parts = [part] if self._parts is None else self._parts
        report = None
        if progress is not None:
            if not callable(progress):
                raise TypeError(f"progress must be a function, not {progress!r}")
            report = functools.partial(_report, progress, unit or self._unit)
        return parts, amount(timeout, "timeout"), whole(threads, "threads"), report


def _report(
    progress: OnProgress, unit: Unit, fraction: float, solutions: int, nodes: int, *amounts: int | None
) -> None:
    cost, bound = (None if units is None else unit.times(units) for units in amounts)
    progress(Progress(fraction=fraction, solutions=solutions, nodes=nodes, cost=cost, bound=bound))


def _check_columns(table: Any) -> None:
    for column, times in Counter(getattr(table, "columns", ())).items():
        if times > 1:
            raise ValueError(f"item {column!r} is declared twice: several columns have that label")


def _is_bool(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")


def _has_only_bits(array: Any) -> bool:
    return hasattr(array, "tocoo") or bool(((array == 0) | (array == 1)).all())


def _distinct(labels: Iterable[Hashable]) -> list[Hashable]:
    listed = list(labels)
    if len(set(listed)) < len(listed):
        raise ValueError(f"several options have the label {Counter(listed).most_common(1)[0][0]!r}")
    return listed
