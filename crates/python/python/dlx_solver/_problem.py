"""A problem in the user's own terms."""

from __future__ import annotations

import functools
import itertools
import os
import random
import reprlib
import time
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from . import _names, _native, _sheets
from ._arguments import amount, collection, is_mapping, whole
from ._bounds import by_name, declared, of_columns
from ._costs import Unit, in_units
from ._matrix import ones, with_amounts
from ._proof import replacing
from ._records import (
    Amount,
    Argument,
    Cost,
    Costed,
    Estimate,
    Explanation,
    Found,
    Interval,
    Label,
    Money,
    Priced,
    Progress,
    Representative,
    Soft,
    Subproblem,
)

if TYPE_CHECKING:
    from ._native import _Bounds, _Part, _Query, _Sides

Option: TypeAlias = Iterable[Hashable] | Mapping[Any, Hashable | None]
Primary: TypeAlias = Iterable[Hashable] | Mapping[Any, int | tuple[int | None, int | None] | Soft]
Bounds: TypeAlias = Mapping[Any, int | tuple[int | None, int | None] | None]
OnProgress: TypeAlias = Callable[[Progress], object]

# The default of `force` and `forbid`: there is only one empty tuple.
_NONE: Iterable[Any] = ()
# `each` reads so many subproblems ahead.
_BATCH = 4096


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
            If that takes more than 64 bits, floats are rounded at the 18th digit of the largest cost. An
            option whose key is left out costs 0.

    Raises:
        TypeError, ValueError: For a mistake, with the option and the item named.

    A problem does not change. It can be pickled, and queried from several threads at once.
    Every query takes these keywords:

    - `force`, `forbid`: keep only the solutions with, or without, all these options.
    - `hard`: make all `Soft` bounds hard. They are rules anyway, except in `cheapest` and `export`.
    - `ignore_soft`: let a solution break them, as otherwise only those of `cheapest` may.
    - `timeout`: the seconds after which it raises `TimeoutError`.
    - `threads`: the most threads to search on; 0 is one for each core.
    - `progress`: is called with a `Progress` about ten times a second. If it raises, so does the query.
    """

    _core: _native.Core
    _items: list[Hashable]
    _colours: Sequence[Hashable] = ()
    # The keys of the options, unless they go by index; and the index of each, once one has been needed.
    _labels: Sequence[Any] | None = None
    _indices: dict[Any, int] | None = None
    _unit: Unit = Unit()
    # What a job leaves of the problem.
    _parts: list[_Part] | None = None
    # Whether its file says to maximise, and what to say if the costs of that had to be rounded.
    _maximize: bool = False
    _rounding: str | None = None
    # The problem with its soft bounds made hard, and with them ignored, once each has been needed.
    _hardened: _native.Core | None = None
    _relaxed: _native.Core | None = None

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
        self._core, self._items, self._colours = _native.build(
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
        bounds: Bounds | None = None,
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
            bounds: For some columns, their most or their `(least, most)`.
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
        sides = of_columns(columns, at_least, at_most, bounds, Soft(1, 1))
        primary = {column: it for column, it in sides.items() if column not in optional}
        return Problem(options, primary=primary, secondary=optional, costs=costs)

    @staticmethod
    def from_assignment(
        table: Any,
        *,
        at_least: Any = None,
        at_most: Any = None,
        bounds: Bounds | None = None,
        labels: Iterable[Hashable] | None = None,
        skip_rows: Iterable[Hashable] | None = None,
    ) -> Problem[tuple[Any, Any]]:
        """The problem of giving each row of a table of costs one column. Its options are `(row, column)`.

        The items are the labels, as `("row", label)` and `("column", label)` if any label is both.

        Args:
            table: A DataFrame, a NumPy array, a SciPy sparse array, or nested lists or mappings. A cell is
                no option if it is missing, infinite, a dash or not stored.
            at_least, at_most, bounds: How many rows a column takes, as for `from_matrix`. By default, at
                most one.
            labels, skip_rows: The columns and the rows to leave out. Without them, one of a DataFrame that
                looks like IDs, totals or capacities is a `ValueError`. An empty list keeps them all.
        """
        _check_columns(table)
        return _allocating(_sheets.of_scores(table, labels, skip_rows), at_least, at_most, bounds)

    @staticmethod
    def from_choices(
        table: Any,
        *,
        at_least: Any = None,
        at_most: Any = None,
        bounds: Bounds | None = None,
        choices: Iterable[Hashable] | None = None,
    ) -> Problem[tuple[Any, Any]]:
        """The problem of giving each person one of the things that they want.

        Its options are `(person, thing)`, and the cost of each is its place in that person's list, from 1.

        Args:
            table: A mapping from each person to their things, best first; a list of such lists; or a
                DataFrame. Names match whatever their case and their spacing.
            at_least, at_most: How many people a thing takes. By default, at most one.
            bounds: All the things, each with its most or its `(least, most)`.
            choices: The columns of a DataFrame that hold them. By default, those headed like "1st choice".
        """
        _check_columns(table)
        return _allocating(_sheets.of_choices(table, choices, bounds), at_least, at_most, bounds)

    @staticmethod
    def from_pairs(
        pairs: Any, *, at_least: Any = None, at_most: Any = None, bounds: Bounds | None = None
    ) -> Problem[tuple[Any, Any]]:
        """The problem of giving each person one thing, among these pairs, which are its options.

        Args:
            pairs: Tuples `(person, thing)` or `(person, thing, cost)`; a DataFrame with such columns; or a
                mapping from each pair to its cost.
            at_least, at_most, bounds: As for `from_choices`.
        """
        return _allocating(_sheets.of_pairs(pairs, bounds), at_least, at_most, bounds)

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        *,
        header: bool | None = None,
        labels: Iterable[str | int] | None = None,
        costs: str | int | None = None,
        input: str | None = None,
        choices: Iterable[str | int] | None = None,
        skip_rows: Iterable[str] | None = None,
        at_least: str | int | None = None,
        at_most: str | int | None = None,
        bounds: Bounds | str | os.PathLike[str] | None = None,
        amounts: bool = False,
    ) -> Problem[Any]:
        """The problem in a file that `dlx cover` reads: DLX text, a CSV file, MPS, a job and so on.

        Options go by index, unless the rows of a table have labels that all differ. Labels in several
        columns make a tuple. Costs with decimals come back as `Decimal`s.

        Args:
            path: The file, which is unpacked if its name ends in `.gz`.
            header: Whether the first row of a table names its columns. By default it is inferred.
            labels: The columns that hold labels, by name or by position from 1. By default they are inferred.
            costs: The column that holds the costs. In a matrix, by default none does.
            input: The format, as `--input` names it. By default it is told from the name and the first lines.
            choices: The columns of a sheet of choices, best first.
            skip_rows: The labels of the rows to leave out. An empty list says that no row is in doubt.
            at_least, at_most: How often the items are covered: a number, or the label of a row of bounds.
            bounds: For each item, its most or its `(least, most)`; or the path of a file that lists those.
            amounts: Whether the cells of a matrix are whole numbers.

        Raises:
            OSError: If the file cannot be read.
            ValueError: For a fault in it, with the line and the cause; or if it has several readings,
                with the keywords that choose each.
        """
        found = _native.read(
            os.fspath(path),
            Path(path).read_bytes(),
            {
                "input": input,
                "header": header,
                "labels": _texts(labels, "labels"),
                "costs": _text(costs),
                "choices": _texts(choices, "choices"),
                "skip_rows": _texts(skip_rows, "skip_rows"),
                "at_least": _text(at_least),
                "at_most": _text(at_most),
                "bounds": None if bounds is None else _listed(bounds),
                "amounts": amounts,
            },
        )
        problem: Problem[Any] = Problem.__new__(Problem)
        problem._core = found["core"]
        problem._items = found["items"]
        problem._maximize = found["maximize"]
        problem._rounding = found["rounding"]
        problem._parts = found["parts"]
        keys = [row[0] if len(row) == 1 else tuple(row) for row in found["labels"]]
        if any(found["labels"]) and len(set(keys)) == len(keys):
            problem._labels = keys
        if found["places"]:
            problem._unit = Unit(Decimal, found["places"])
        for warning in found["warnings"]:
            warnings.warn(warning, stacklevel=2)
        return problem

    def first(
        self,
        *,
        proof: str | os.PathLike[str] | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        ignore_soft: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[Label] | None:
        """One solution, or `None` if there is none. On one thread it is the same in every run.

        It keeps soft bounds. Where that leaves no solution, `cheapest` finds the one that breaks them least.

        Args:
            proof: Where to write a proof of the answer, which VeriPB can check against
                `export("opb", hard=True)`; or, with `ignore_soft`, against `export("opb")`.
        """
        core = self._bounded(hard, ignore_soft)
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
        ignore_soft: bool = ...,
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
        ignore_soft: bool = ...,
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
        ignore_soft: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> Iterator[list[Label]]:
        """Every solution, each found when it is asked for.

        The search keeps to one thread, and `timeout` counts from this call. With `distinct`, solutions that
        a symmetry of the problem maps to each other come as one `Representative`.
        """
        core = self._bounded(hard, ignore_soft)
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
        ignore_soft: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> int:
        """The exact number of solutions. It can be far more than could ever be listed.

        With `distinct`, solutions that a symmetry of the problem maps to each other count as one.
        """
        core = self._bounded(hard, ignore_soft)
        query = self._query(core, force, forbid, timeout, threads, progress)
        if self._is_distinct(distinct):
            return core.count_distinct(query)
        return int.from_bytes(core.count(query), "little")

    def estimate(
        self,
        *,
        seconds: float = 1.0,
        seed: int | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        ignore_soft: bool = False,
    ) -> Estimate:
        """The size of a search for every solution, from random probes that take about so many `seconds`."""
        core = self._bounded(hard, ignore_soft)
        query = self._query(core, force, forbid, None, 1, None)
        seed = random.getrandbits(64) if seed is None else whole(seed, "seed", 64)
        (nodes, solutions, taken), probes = core.estimate(query, amount(seconds, "seconds") or 0.0, seed)
        return Estimate(
            nodes=Interval(*nodes), solutions=Interval(*solutions), seconds=Interval(*taken), probes=probes
        )

    def split(
        self,
        jobs: int,
        *,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        timeout: float | None = None,
    ) -> list[Problem[Label, Money]]:
        """So many parts of about equal work, or fewer if the search is small. Each solution is in one part.

        A part is a problem with the same options, which can be pickled and sent to another process.
        """
        if whole(jobs, "jobs") == 0:
            raise ValueError("jobs must be at least 1")
        query = self._query(self._core, force, forbid, timeout, 1, None)
        problems = []
        for parts in self._core.split(query, jobs):
            problem: Problem[Label, Money] = Problem.__new__(Problem)
            vars(problem).update(vars(self), _parts=parts)
            problems.append(problem)
        return problems

    def each(
        self,
        subproblems: Iterable[Subproblem[Label]],
        *,
        limit: int = 1,
        hard: bool = False,
        ignore_soft: bool = False,
        timeout: float | None = None,
        threads: int = 1,
    ) -> Iterator[Found[Label]]:
        """For each of many subproblems, in order: its solutions up to a `limit`.

        A limit of 1 asks for a solution, and one of 2 whether that is unique. Hundreds are searched at once,
        which is much faster than a query for each. One whose options clash has no solution.
        The `timeout` is for all of them together.
        """
        if self._parts is not None:
            raise ValueError("a job takes no subproblems, since its answer is for its whole part")
        core = self._bounded(hard, ignore_soft)
        limit = whole(limit, "limit", 64)
        threads = whole(threads, "threads")
        seconds = amount(timeout, "timeout")
        deadline = None if seconds is None else time.monotonic() + seconds

        def numbered(part: Subproblem[Label]) -> _Part:
            if not isinstance(part, Subproblem):
                raise TypeError(f"expected Subproblem(force=..., forbid=...), not {reprlib.repr(part)}")
            return self._numbered(part.force, "force"), self._numbered(part.forbid, "forbid")

        def results(parts: Iterator[_Part]) -> Iterator[Found[Label]]:
            while batch := list(itertools.islice(parts, _BATCH)):
                left = None if deadline is None else max(0.0, deadline - time.monotonic())
                for count, options in core.each((batch, left, threads, None), limit):
                    yield Found(count, None if options is None else self._labelled(options))

        return results(map(numbered, subproblems))

    def sample(
        self,
        k: int,
        *,
        seed: int | None = None,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        ignore_soft: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[list[Label]]:
        """`k` solutions, each drawn uniformly from all, so one can come twice; none if there is none.

        A `seed` gives the same draws on every machine. By default it comes from the module `random`.
        """
        seed = random.getrandbits(64) if seed is None else whole(seed, "seed", 64)
        core = self._bounded(hard, ignore_soft)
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
        ignore_soft: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> list[Priced[Label, Money]]:
        """The `limit` cheapest solutions, cheapest first; fewer if there are no more.

        Once there is a solution, a timeout is no error: it gives the best so far, with `proved` false. So
        does a `gap` such as 0.01, once `|cost - bound| / |cost|` is at most that. After Ctrl-C, the
        `KeyboardInterrupt` has that list as its attribute `best`.

        Args:
            maximize: Look for the greatest sum of costs, less penalties.
            start: Options to begin from, such as an earlier answer. They need not be a solution, and those
                that are gone are counted in a warning.
            change_cost: A penalty for each option that is taken or dropped against the start.
            proof: Where to write a proof of the cost and the bound, about `export("opb")`. It takes no
                limit or change_cost.
        """
        core, unit, change = self._bounded(hard, ignore_soft, is_priced=True), self._unit, 0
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
        if self._rounding:
            warnings.warn(self._rounding, stacklevel=2)
        best: list[Priced[Label, Money]] = []
        try:
            with replacing(proof) as path:
                (found, bound, proved), interrupt = core.cheapest(query, *asked, path)
                best += (
                    Priced(
                        options=self._labelled(options),
                        cost=unit.times(cost),
                        bound=unit.times(bound),
                        proved=proved,
                        broken={self._items[at]: excess for at, excess in broken},
                    )
                    for options, cost, broken in found
                )
                if interrupt is not None:
                    raise interrupt
        except KeyboardInterrupt as error:
            vars(error)["best"] = best
            raise
        return best

    def explain(
        self,
        *,
        force: Iterable[Label] = (),
        forbid: Iterable[Label] = (),
        hard: bool = False,
        ignore_soft: bool = False,
        timeout: float | None = None,
        threads: int = 1,
        progress: OnProgress | None = None,
    ) -> Explanation[Label]:
        """A solution, or else the items that are to blame and, where one is found, a counting argument."""
        core = self._bounded(hard, ignore_soft)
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
        ignore_soft: bool = False,
    ) -> str:
        """The problem as text for another solver. In MPS and OPB, `x1` is the first option.

        In DLX text, comments give the keys of the options, the colours, and any item whose name it does not
        allow. It raises `ValueError` for a problem that it cannot say, such as one to maximise.
        """
        core = self._bounded(hard, ignore_soft, is_priced=True)
        names = _names.for_dlx(self._items) if format == "dlx" else [str(item) for item in self._items]
        query = self._query(core, force, forbid, None, 1, None)
        text = core.export(query, format, names, self._unit.places, maximize or self._maximize)
        return (
            _names.with_comments(text, self._items, self._colours, self._labels) if format == "dlx" else text
        )

    def __repr__(self) -> str:
        keys = "" if self._labels is None else f" {reprlib.repr(self._labels)}"
        items = reprlib.repr(self._items)
        return f"<Problem: options={len(self._core)}{keys}, items={len(self._items)} {items}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle is a call of the public constructor, so that later releases can load it.
        times, entries, units, constant = self._core.contents()
        items = self._items

        def mark(colour: int | None, times: int) -> Hashable:
            if colour is None:
                return Amount(times) if times > 1 else None
            return self._colours[colour] if self._colours else colour

        rows = [{items[at]: mark(colour, times) for at, colour, times in option} for option in entries]
        make = functools.partial(
            Problem,
            primary={item: Soft(*it) for item, it in zip(items, times, strict=True) if it},
            secondary=[item for item, pair in zip(items, times, strict=True) if not pair],
            costs=units,
        )
        options = rows if self._labels is None else dict(zip(self._labels, rows, strict=True))
        state: dict[str, Any] = {
            "version": 3,
            "_parts": self._parts,
            "unit": (self._unit.kind, self._unit.places),
        }
        state |= {"constant": constant, "maximize": self._maximize, "rounding": self._rounding}
        if self._parts is not None and self._core.keeps_soft_bounds():
            state |= {"version": 4, "keeps_soft": True}
        return make, (options,), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 1 gave the constructor the costs themselves, and not their units.
        if state.get("version", 1) > 4:
            raise ValueError(f"this problem was pickled by a later release, in version {state['version']}")
        self._parts = state["_parts"]
        if "unit" in state:
            self._unit = Unit(*state["unit"])
        if state.get("constant"):
            self._core = self._core.repriced(1, state["constant"])
        self._maximize = state.get("maximize", False)
        self._rounding = state.get("rounding")
        # Before version 4, no job kept its soft bounds.
        if self._parts is not None and not state.get("keeps_soft"):
            self._core = self._core.relaxed()

    def _bounded(self, hard: bool, ignore_soft: bool, *, is_priced: bool = False) -> _native.Core:
        """The problem to search. A query that `is_priced` may break soft bounds, and the others keep them."""
        if hard and ignore_soft:
            raise ValueError("hard and ignore_soft cannot both be true")
        if not self._core.has_soft_bounds():
            return self._core
        keeps_soft = self._core.keeps_soft_bounds()
        if self._parts is not None and (ignore_soft if keeps_soft else hard):
            raise ValueError(
                "a job treats soft bounds as it did when it was split, since its answer is for its whole part"
            )
        if hard or (keeps_soft and not ignore_soft and not is_priced):
            if self._hardened is None:
                self._hardened = self._core.hardened()
            return self._hardened
        if self._relaxed is None:
            self._relaxed = self._core.relaxed()
        return self._relaxed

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


def _allocating(
    sheet: _sheets.Allocation, at_least: Any, at_most: Any, bounds: Bounds | None
) -> Problem[tuple[Any, Any]]:
    """Each person is an item that is covered once, and each thing an item with these bounds."""
    is_mixed = not set(_distinct(sheet.people)).isdisjoint(sheet.things)

    def item(kind: str, label: Hashable) -> Hashable:
        return (kind, label) if is_mixed else label

    primary = {item("row", person): Soft(1, 1) for person in sheet.people}
    for thing, sides in of_columns(sheet.things, at_least, at_most, bounds, Soft(0, 1)).items():
        primary[item("column", thing)] = sides
    options = {(person, thing): [item("row", person), item("column", thing)] for person, thing in sheet.costs}
    return Problem(options, primary=primary, costs=sheet.costs)


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _texts(values: Iterable[object] | None, name: str) -> list[str] | None:
    return None if values is None else [str(value) for value in collection(values, name)]


def _listed(bounds: Bounds | str | os.PathLike[str]) -> _Bounds:
    if isinstance(bounds, (str, os.PathLike)):
        return _native.read_bounds(os.fspath(bounds), Path(bounds).read_bytes())
    return [(str(name), least, most) for name, (least, most) in by_name(bounds).items()]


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
