"""Tables that give each person one thing: of scores, of choices and of pairs."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from numbers import Integral
from typing import Any

from . import _native
from ._arguments import collection, is_bool, is_mapping
from ._bounds import by_name, integral, is_blank, key


@dataclass
class Allocation:
    """People, things, and the cost of each pair that may go together."""

    people: Sequence[Hashable]
    things: Sequence[Hashable]
    costs: dict[tuple[Hashable, Hashable], Any] = field(default_factory=dict)


def of_scores(
    table: Any, labels: Iterable[Hashable] | None, skip_rows: Iterable[Hashable] | None
) -> Allocation:
    """A table with a score under each thing. A DataFrame must have no row or column that is in doubt."""
    everything = _of_sparse(table) if hasattr(table, "tocoo") else _of_dense(table)

    # An empty `skip_rows`, or the word "none" in it, says that no other row is in doubt.
    skipped = [] if skip_rows is None else collection(skip_rows, "skip_rows")
    keeps_other_rows = skip_rows is not None and (not skipped or "none" in skipped)
    people = _without(everything.people, [row for row in skipped if row != "none"], "skip_rows", "row")
    label_columns = [] if labels is None else collection(labels, "labels")
    things = _without(everything.things, label_columns, "labels", "column")

    found = Allocation(people, things)
    wanted_people = set(people)
    wanted_things = set(things)
    for (person, thing), cell in everything.costs.items():
        if person in wanted_people and thing in wanted_things:
            score = _score(cell)
            if score is not None:
                found.costs[person, thing] = score

    if hasattr(table, "iloc"):
        if not keeps_other_rows:
            _check_rows(found)
        if labels is None:
            _check_columns(found)
    return found


def of_choices(table: Any, choices: Iterable[Hashable] | None, bounds: Any) -> Allocation:
    """The things that each person wants, best first. The cost of a thing is its place, from 1."""
    if hasattr(table, "columns"):
        people, lists = _lists_in_frame(table, choices)
    elif choices is not None:
        raise TypeError("choices names the columns of a DataFrame")
    else:
        people = _row_names(table)
        lists = [table[person] for person in people]

    things = _Spellings(bounds)
    costs: dict[tuple[Hashable, Hashable], Any] = {}
    for person, wishes in zip(people, lists, strict=True):
        if isinstance(wishes, (set, frozenset, dict)):
            raise TypeError(f"the choices of {person!r} must be in order, as in a list")
        for place, wish in enumerate(collection(wishes, f"the choices of {person!r}"), start=1):
            if not _names_nothing(wish):
                costs.setdefault((person, things.meant_by(wish)), place)
    return Allocation(people, things.names(), costs)


def of_pairs(pairs: Any, bounds: Any) -> Allocation:
    """Rows of a person, a thing and perhaps a cost."""
    if hasattr(pairs, "columns"):
        columns = [_cells(column) for _, column in pairs.items()]
        rows: list[Any] = list(zip(*columns, strict=True))
    elif is_mapping(pairs):
        rows = [(*collection(pair, "a pair"), cost) for pair, cost in pairs.items()]
    else:
        rows = [collection(row, "a pair") for row in collection(pairs, "pairs")]

    people = _Spellings(None)
    things = _Spellings(bounds)
    costs = {}
    for row in rows:
        if len(row) not in (2, 3) or is_blank(row[0]) or _names_nothing(row[1]):
            raise ValueError(f"a pair must be a person, a thing and perhaps a cost, not {tuple(row)!r}")
        person, thing, *rest = row
        pair = people.meant_by(person), things.meant_by(thing)
        if pair in costs:
            raise ValueError(f"the pair {pair!r} is there twice")

        cell = rest[0] if rest else 0
        if is_blank(cell):
            raise ValueError(f"the pair {pair!r} has no cost: give it one, or leave it out")
        cost = _score(cell)
        if cost is not None:
            costs[pair] = cost
    return Allocation(people.names(), things.names(), costs)


class _Spellings:
    """Names that are the same whatever their case and their spacing. Each keeps its first spelling.

    If there are `bounds`, they list all the names that are allowed.
    """

    def __init__(self, bounds: Any) -> None:
        self._are_listed = bounds is not None
        self._known = {} if bounds is None else {key(name): name for name in by_name(bounds)}

    def meant_by(self, name: Hashable) -> Hashable:
        if self._are_listed and key(name) not in self._known:
            raise ValueError(f"{name!r} is not among the things that the bounds list")
        spelt = name
        if isinstance(name, str):
            spelt = name.strip()
        elif isinstance(name, float):
            spelt = integral(name)
        return self._known.setdefault(key(name), spelt)

    def names(self) -> list[Hashable]:
        return list(self._known.values())


def _cells(column: Any) -> Any:
    """The cells of a DataFrame's column. Going by rows would widen floats, and make floats of integers."""
    return column.to_numpy() if column.dtype.kind == "f" else column.tolist()


def _row_names(table: Any) -> Sequence[Hashable]:
    """The keys of a mapping, or the indices of a sequence."""
    return list(table.keys()) if is_mapping(table) else range(len(table))


def _rows(table: Any) -> tuple[Sequence[Hashable], Sequence[Hashable], list[dict[Hashable, Any]]]:
    """The names of the rows and of the columns, and the cells of each row."""
    if hasattr(table, "iloc"):
        across = {name: _cells(column) for name, column in table.items()}
        rows = [{name: cells[at] for name, cells in across.items()} for at in range(len(table))]
        return table.index.tolist(), table.columns.tolist(), rows
    people = _row_names(table)
    rows = []
    for person in people:
        row = table[person]
        if is_mapping(row):
            rows.append(dict(row))
        else:
            rows.append(dict(enumerate(collection(row, "a row"))))
    things = dict.fromkeys(column for row in rows for column in row)
    return people, list(things), rows


def _of_dense(table: Any) -> Allocation:
    """Every cell of a table, as it is."""
    people, things, rows = _rows(table)
    allocation = Allocation(people, things)
    for person, row in zip(people, rows, strict=True):
        for thing, cell in row.items():
            allocation.costs[person, thing] = cell
    return allocation


def _of_sparse(array: Any) -> Allocation:
    """Each entry that is stored is an option, even if it is 0."""
    if len(array.shape) != 2:
        raise ValueError(f"a table has 2 dimensions, not {len(array.shape)}")
    height, width = array.shape
    sparse = array.tocoo(copy=True)
    sparse.sum_duplicates()
    places = zip(sparse.row.tolist(), sparse.col.tolist(), strict=True)
    costs = dict(zip(places, sparse.data, strict=True))
    return Allocation(range(height), range(width), costs)


def _without(names: Sequence[Hashable], dropped: list[Hashable], keyword: str, noun: str) -> list[Hashable]:
    """The names that are left. Each that a `keyword` drops must be there."""
    strays = list(set(dropped).difference(names))
    if strays:
        raise ValueError(f"{keyword}: there is no {noun} {strays[0]!r}")
    return [name for name in names if name not in dropped]


def _score(cell: Any) -> Any:
    """A cell as a cost, or `None` if the two do not go together.

    It may be text, since one dash makes pandas read a whole column as that.
    """
    if is_bool(cell):
        return 0 if cell else None
    if not isinstance(cell, str):
        is_missing = is_blank(cell) or type(cell).__name__ == "MaskedConstant"
        return None if is_missing or cell in (math.inf, -math.inf) else cell
    if _native.is_blank(cell):
        return None
    try:
        number = Decimal(cell)
    except InvalidOperation:
        return _native.place_in(cell) or cell
    is_whole = cell.strip().lstrip("+-").isdigit()
    return int(number) if is_whole else float(number)


def _names_nothing(cell: Any) -> bool:
    """Whether a cell that should name a thing is blank. "N" is a blank score, but it may be a thing."""
    if not isinstance(cell, str):
        return is_blank(cell)
    return _native.is_blank(cell) and key(cell) != "n"


def _number_at(found: Allocation, person: Hashable, thing: Hashable) -> float | None:
    cost = found.costs.get((person, thing))
    return None if cost is None or isinstance(cost, str) else float(cost)


def _check_rows(found: Allocation) -> None:
    """Refuses a row that looks like totals or capacities."""
    rows = []
    for person in found.people:
        scores = [_number_at(found, person, thing) for thing in found.things]
        rows.append((str(person), scores))

    suspect = _native.suspect_row(rows)
    if suspect:
        at, reason = suspect
        row = found.people[at]
        raise ValueError(
            f"the row {row!r} {reason}, so it may be no person: give skip_rows=[{row!r}] to leave it out,"
            " or skip_rows=[] if it is a row like any other"
        )


def _check_columns(found: Allocation) -> None:
    """Refuses columns that look like IDs or totals."""
    columns = []
    for thing in found.things:
        scores = [_number_at(found, person, thing) for person in found.people]
        columns.append((str(thing), scores))

    suspects = _native.suspect_columns(columns)
    if suspects:
        names = [found.things[at] for at, _ in suspects]
        _, reason = suspects[0]
        raise ValueError(
            f"the column {names[0]!r} {reason}, so it may be no thing: give labels={names!r} to leave"
            " such columns out, or labels=[] if they are columns like any other"
        )


def _lists_in_frame(table: Any, choices: Iterable[Hashable] | None) -> tuple[Sequence[Hashable], list[Any]]:
    """The people of a DataFrame, and their choices."""
    columns = _headed_like_choices(table) if choices is None else collection(choices, "choices")
    others = _without(table.columns.tolist(), columns, "choices", "column")
    cells = [table[column].tolist() for column in columns]
    lists = list(zip(*cells, strict=True))
    return _people_in_frame(table, others), lists


def _people_in_frame(table: Any, other_columns: list[Hashable]) -> Any:
    """The index of a DataFrame. If that is only numbers, one of the other columns may name the people."""
    index = table.index.tolist()
    if table.index.name is not None or not all(isinstance(person, Integral) for person in index):
        return index

    names = [table[column].tolist() for column in other_columns if "name" in _words(column)]
    if len(names) == 1:
        return names[0]
    if names:
        return list(zip(*names, strict=True))

    # The time at which a form was sent is unique too, but it would hide that someone has sent two.
    candidates = [column for column in other_columns if not _holds_times(table, column)]
    if candidates and table[candidates[0]].is_unique:
        return table[candidates[0]].tolist()
    return index


def _words(heading: Hashable) -> set[str]:
    return set(re.findall(r"[^\W_]+", str(heading).lower()))


def _holds_times(table: Any, column: Hashable) -> bool:
    is_headed_so = not _words(column).isdisjoint({"timestamp", "time", "date"})
    return is_headed_so or table[column].dtype.kind == "M"


def _headed_like_choices(table: Any) -> list[Hashable]:
    """The columns of choices, best first. In a DataFrame with no headings, they are all the columns."""
    places = {}
    for column in table.columns:
        place = _native.place_in(str(column))
        if place is not None:
            places[column] = place

    if not places and all(isinstance(column, Integral) for column in table.columns):
        return list(table.columns)
    if not places or len(set(places.values())) < len(places):
        raise ValueError(
            "the columns are not headed like '1st choice' and '2nd choice': name them with choices="
        )
    return sorted(places, key=lambda column: places[column])
