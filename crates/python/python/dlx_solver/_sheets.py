"""Tables that give each person one thing: of scores, of choices and of pairs."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from numbers import Integral
from typing import Any

from . import _native
from ._arguments import collection, is_mapping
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
    if hasattr(table, "tocoo"):
        whole = _of_sparse(table)
    else:
        people, things, rows = _rows(table)
        whole = Allocation(people, things)
        for person, row in zip(people, rows, strict=True):
            whole.costs.update(((person, thing), cell) for thing, cell in row.items())
    skipped = [] if skip_rows is None else collection(skip_rows, "skip_rows")
    keeps_other_rows = skip_rows is not None and (not skipped or "none" in skipped)
    people = _without(whole.people, [row for row in skipped if row != "none"], "skip_rows", "row")
    things = _without(
        whole.things, [] if labels is None else collection(labels, "labels"), "labels", "column"
    )
    found = Allocation(people, things)
    wanted_people, wanted_things = set(people), set(things)
    for (person, thing), cell in whole.costs.items():
        if person in wanted_people and thing in wanted_things and (score := _score(cell)) is not None:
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
        people = list(table.keys()) if is_mapping(table) else range(len(table))
        lists = [table[person] for person in people]
    things = _Things(bounds)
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
        rows: list[Any] = list(zip(*(_cells(column) for _, column in pairs.items()), strict=True))
    elif is_mapping(pairs):
        rows = [(*collection(pair, "a pair"), cost) for pair, cost in pairs.items()]
    else:
        rows = [collection(row, "a pair") for row in collection(pairs, "pairs")]
    people = _Things(None)
    things = _Things(bounds)
    costs = {}
    for row in rows:
        if len(row) not in (2, 3) or is_blank(row[0]) or _names_nothing(row[1]):
            raise ValueError(f"a pair must be a person, a thing and perhaps a cost, not {tuple(row)!r}")
        pair = people.meant_by(row[0]), things.meant_by(row[1])
        if pair in costs:
            raise ValueError(f"the pair {pair!r} is there twice")
        if len(row) == 3 and is_blank(row[2]):
            raise ValueError(f"the pair {pair!r} has no cost: give it one, or leave it out")
        if (cost := _score(row[2]) if len(row) == 3 else 0) is not None:
            costs[pair] = cost
    return Allocation(people.names(), things.names(), costs)


class _Things:
    """Names that are the same whatever their case and their spacing. Each keeps its first spelling."""

    def __init__(self, bounds: Any) -> None:
        self._are_listed = bounds is not None
        self._known = {} if bounds is None else {key(name): name for name in by_name(bounds)}

    def meant_by(self, name: Hashable) -> Hashable:
        if self._are_listed and key(name) not in self._known:
            raise ValueError(f"{name!r} is not among the things that the bounds list")
        spelt: Hashable = (
            name.strip() if isinstance(name, str) else integral(name) if isinstance(name, float) else name
        )
        return self._known.setdefault(key(name), spelt)

    def names(self) -> list[Hashable]:
        return list(self._known.values())


def _cells(column: Any) -> Any:
    """Those of a DataFrame's column. Going by rows would make floats of whole numbers, and widen floats."""
    return column.to_numpy() if column.dtype.kind == "f" else column.tolist()


def _rows(table: Any) -> tuple[Sequence[Hashable], Sequence[Hashable], list[dict[Hashable, Any]]]:
    """The names of the rows and of the columns, and the cells of each row."""
    if hasattr(table, "iloc"):
        across = {name: _cells(column) for name, column in table.items()}
        rows = [{name: cells[at] for name, cells in across.items()} for at in range(len(table))]
        return table.index.tolist(), table.columns.tolist(), rows
    people = list(table.keys()) if is_mapping(table) else range(len(table))
    listed = (table[person] for person in people)
    rows = [dict(row) if is_mapping(row) else dict(enumerate(collection(row, "a row"))) for row in listed]
    return people, list(dict.fromkeys(column for row in rows for column in row)), rows


def _of_sparse(array: Any) -> Allocation:
    """Each entry that is stored is an option, even if it is 0."""
    if len(array.shape) != 2:
        raise ValueError(f"a table has 2 dimensions, not {len(array.shape)}")
    sparse = array.tocoo(copy=True)
    sparse.sum_duplicates()
    places = zip(sparse.row.tolist(), sparse.col.tolist(), strict=True)
    return Allocation(
        range(array.shape[0]), range(array.shape[1]), dict(zip(places, sparse.data, strict=True))
    )


def _without(names: Sequence[Hashable], dropped: list[Hashable], keyword: str, noun: str) -> list[Hashable]:
    for stray in set(dropped).difference(names):
        raise ValueError(f"{keyword}: there is no {noun} {stray!r}")
    return [name for name in names if name not in dropped]


def _score(cell: Any) -> Any:
    """A cell as a cost, or `None` if the two do not go together.

    It may be text, since one dash makes pandas read a whole column as that.
    """
    if type(cell).__name__ in ("bool", "bool_"):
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
    return int(number) if cell.strip().lstrip("+-").isdigit() else float(number)


def _names_nothing(cell: Any) -> bool:
    return _native.is_blank(cell) and key(cell) != "n" if isinstance(cell, str) else is_blank(cell)


def _value(cost: Any) -> float | None:
    return None if cost is None or isinstance(cost, str) else float(cost)


def _check_rows(found: Allocation) -> None:
    rows = [(str(row), [_value(found.costs.get((row, it))) for it in found.things]) for row in found.people]
    if suspect := _native.suspect_row(rows):
        row = found.people[suspect[0]]
        raise ValueError(
            f"the row {row!r} {suspect[1]}, so it may be no person: give skip_rows=[{row!r}] to leave it out,"
            " or skip_rows=[] if it is a row like any other"
        )


def _check_columns(found: Allocation) -> None:
    columns = [(str(it), [_value(found.costs.get((row, it))) for row in found.people]) for it in found.things]
    if suspects := _native.suspect_columns(columns):
        names = [found.things[at] for at, _ in suspects]
        raise ValueError(
            f"the column {names[0]!r} {suspects[0][1]}, so it may be no thing: give labels={names!r} to leave"
            " such columns out, or labels=[] if they are columns like any other"
        )


def _lists_in_frame(table: Any, choices: Iterable[Hashable] | None) -> tuple[Sequence[Hashable], list[Any]]:
    """The people of a DataFrame, and their choices. If its index is only numbers, a column names them."""
    columns = _headed_like_choices(table) if choices is None else collection(choices, "choices")
    others = _without(table.columns.tolist(), columns, "choices", "column")
    lists = list(zip(*(table[column].tolist() for column in columns), strict=True))
    people = table.index.tolist()
    if table.index.name is None and all(isinstance(person, Integral) for person in people):
        named = [column for column in others if key(column) == "name"] or others[:1]
        if named and (key(named[0]) == "name" or table[named[0]].is_unique):
            people = table[named[0]].tolist()
    return people, lists


def _headed_like_choices(table: Any) -> list[Hashable]:
    places = {
        column: place for column in table.columns if (place := _native.place_in(str(column))) is not None
    }
    if not places and all(isinstance(column, Integral) for column in table.columns):
        return list(table.columns)
    if not places or len(set(places.values())) < len(places):
        raise ValueError(
            "the columns are not headed like '1st choice' and '2nd choice': name them with choices="
        )
    return sorted(places, key=lambda column: places[column])
