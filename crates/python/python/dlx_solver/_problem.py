"""The class `Problem`: its constructors and its queries, as the user sees them.

Each method checks its keywords and passes on the work. `_model` turns the user's terms into the engine's
numbers and back; `_building`, `_tables` and `_files` make problems; and `_pickling` stores them.
"""

from __future__ import annotations

import functools
import itertools
import os
import reprlib
import time
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from . import _building, _files, _names, _pickling, _sheets, _tables
from ._arguments import WORD_BITS, amount, seed_or_random, whole
from ._model import Model, OnProgress
from ._proof import replacing
from ._records import (
    Cost,
    Costed,
    Estimate,
    Explanation,
    Found,
    Interval,
    Label,
    Money,
    Priced,
    Representative,
    Soft,
    Subproblem,
)

if TYPE_CHECKING:
    from ._native import _Part

Option: TypeAlias = Iterable[Hashable] | Mapping[Any, Hashable | None]
Primary: TypeAlias = Iterable[Hashable] | Mapping[Any, int | tuple[int | None, int | None] | Soft]
Bounds: TypeAlias = Mapping[Any, int | tuple[int | None, int | None] | None]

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

    _model: Model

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
        self._model = _building.build(options, primary, secondary, costs)
        idle = self._model.labelled(self._model.core.unchoosable())
        if idle:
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
        return _defined_by(_tables.of_matrix(matrix, secondary, costs, at_least, at_most, bounds, amounts))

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
        _tables.check_columns(table)
        sheet = _sheets.of_scores(table, labels, skip_rows)
        return _defined_by(_tables.of_allocation(sheet, at_least, at_most, bounds))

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
                DataFrame. Names match whatever their case and their spacing. In a DataFrame the people are
                the index or, if that only numbers the rows, the columns that are headed like "Name".
            at_least, at_most: How many people a thing takes. By default, at most one.
            bounds: All the things, each with its most or its `(least, most)`.
            choices: The columns of a DataFrame that hold them. By default, those headed like "1st choice".
        """
        _tables.check_columns(table)
        sheet = _sheets.of_choices(table, choices, bounds)
        return _defined_by(_tables.of_allocation(sheet, at_least, at_most, bounds))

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
        sheet = _sheets.of_pairs(pairs, bounds)
        return _defined_by(_tables.of_allocation(sheet, at_least, at_most, bounds))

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
        model, remarks = _files.read(
            path,
            header=header,
            labels=labels,
            costs=costs,
            input=input,
            choices=choices,
            skip_rows=skip_rows,
            at_least=at_least,
            at_most=at_most,
            bounds=bounds,
            amounts=amounts,
        )
        for remark in remarks:
            warnings.warn(remark, stacklevel=2)
        problem: Problem[Any] = Problem.__new__(Problem)
        problem._model = model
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
        model = self._model
        core = model.core_for(hard, ignore_soft)
        query = model.query(core, force, forbid, timeout, threads, progress)
        with replacing(proof) as path:
            found = core.first(query, model.maximize, path)
        return None if found is None else model.labelled(found)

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
        model = self._model
        core = model.core_for(hard, ignore_soft)
        query = model.query(core, force, forbid, timeout, threads, progress)
        if not distinct:
            return core.solutions(query, model.labels, False)

        model.check_has_whole_classes()
        classes = core.solutions(query, model.labels, True)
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
        model = self._model
        core = model.core_for(hard, ignore_soft)
        query = model.query(core, force, forbid, timeout, threads, progress)
        if not distinct:
            return int.from_bytes(core.count(query), "little")

        model.check_has_whole_classes()
        return core.count_distinct(query)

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
        core = self._model.core_for(hard, ignore_soft)
        query = self._model.query(core, force, forbid)
        seed = seed_or_random(seed)
        effort = amount(seconds, "seconds") or 0.0

        (nodes, solutions, taken), probes = core.estimate(query, effort, seed)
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
        model = self._model
        query = model.query(model.core, force, forbid, timeout)

        problems = []
        for parts in model.core.split(query, jobs):
            problem: Problem[Label, Money] = Problem.__new__(Problem)
            vars(problem).update(vars(self))
            problem._model = model.as_job(parts)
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
        model = self._model
        if model.is_job:
            raise ValueError("a job takes no subproblems, since its answer is for its whole part")
        core = model.core_for(hard, ignore_soft)
        limit = whole(limit, "limit", WORD_BITS)
        threads = whole(threads, "threads")
        seconds = amount(timeout, "timeout")
        deadline = None if seconds is None else time.monotonic() + seconds

        # The generator is a function of its own, so that the arguments are checked at the call.
        def results(parts: Iterator[_Part]) -> Iterator[Found[Label]]:
            while batch := list(itertools.islice(parts, _BATCH)):
                time_left = None if deadline is None else max(0.0, deadline - time.monotonic())
                for count, options in core.each((batch, time_left, threads, None), limit):
                    solution = None if options is None else model.labelled(options)
                    yield Found(count, solution)

        return results(map(model.numbered_subproblem, subproblems))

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
        model = self._model
        seed = seed_or_random(seed)
        core = model.core_for(hard, ignore_soft)
        query = model.query(core, force, forbid, timeout, threads, progress)
        drawn = core.sample(query, whole(k, "k"), seed)
        return [model.labelled(options) for options in drawn]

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
        model = self._model
        core = model.core_for(hard, ignore_soft, is_priced=True)
        unit = model.unit
        change_units = 0
        if change_cost is not None:
            if start is None:
                raise ValueError("change_cost needs a start")
            if proof is not None:
                raise ValueError("there can be no proof with a change_cost")
            unit, change_units = unit.with_change_cost(change_cost)
            core = model.in_unit(core, unit)

        query = model.query(core, force, forbid, timeout, threads, progress, unit)
        if isinstance(start, Priced):
            start = start.options
        start_numbers = None if start is None else model.numbered_start(start)
        wanted = (whole(limit, "limit"), maximize or model.maximize, start_numbers, change_units)
        gap = amount(gap, "gap")

        lack_of_costs = None if change_units else core.lack_of_costs()
        if lack_of_costs:
            warnings.warn(lack_of_costs, stacklevel=2)
        if model.rounding:
            warnings.warn(model.rounding, stacklevel=2)

        best: list[Priced[Label, Money]] = []
        try:
            with replacing(proof) as path:
                optimum, interrupt = core.cheapest(query, wanted, gap, path)
                best.extend(model.priced(optimum, unit))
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
        model = self._model
        core = model.core_for(hard, ignore_soft)
        query = model.query(core, force, forbid, timeout, threads, progress)
        solution, blamed, argument = core.explain(query)
        return model.explanation(solution, blamed, argument)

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
        model = self._model
        core = model.core_for(hard, ignore_soft, is_priced=True)
        is_dlx = format == "dlx"
        names = _names.for_dlx(model.items) if is_dlx else [str(item) for item in model.items]
        query = model.query(core, force, forbid)

        text = core.export(query, format, names, model.unit.places, maximize or model.maximize)
        if is_dlx:
            return _names.with_comments(text, model.items, model.colours, model.labels)
        return text

    def __repr__(self) -> str:
        model = self._model
        keys = "" if model.labels is None else f" {reprlib.repr(model.labels)}"
        items = reprlib.repr(model.items)
        return f"<Problem: options={len(model.core)}{keys}, items={len(model.items)} {items}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle is a call of the public constructor, so that later releases can load it.
        options, keywords, state = _pickling.stored(self._model)
        return functools.partial(Problem, **keywords), (options,), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickling.restore(self._model, state)


def _defined_by(definition: _tables.Definition) -> Problem[Any]:
    return Problem(
        definition.options, primary=definition.primary, secondary=definition.secondary, costs=definition.costs
    )
