"""From a matrix, or a sheet of people and things, to the arguments of `Problem(...)`."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from ._arguments import collection, distinct_labels
from ._bounds import of_columns
from ._matrix import ones, with_amounts
from ._records import Soft
from ._sheets import Allocation


class Definition(NamedTuple):
    """The arguments of `Problem(...)`."""

    options: Any
    primary: dict[Hashable, Soft]
    secondary: Iterable[Hashable]
    costs: Any


def check_columns(table: Any) -> None:
    """Refuses a DataFrame in which two columns have one label."""
    for column, times in Counter(getattr(table, "columns", ())).items():
        if times > 1:
            raise ValueError(f"item {column!r} is declared twice: several columns have that label")


def of_matrix(
    matrix: Any,
    secondary: Iterable[Hashable],
    costs: Any,
    at_least: Any,
    at_most: Any,
    bounds: Any,
    amounts: bool,
) -> Definition:
    """Each row is an option, and each column an item. The arguments are those of `Problem.from_matrix`."""
    check_columns(matrix)
    if isinstance(costs, str):
        cost_column = costs
        if cost_column not in getattr(matrix, "columns", ()):
            raise ValueError(f"the matrix has no column {cost_column!r} to take the costs from")
        costs = matrix[cost_column]
        matrix = matrix.drop(columns=cost_column)
    rows, labels, columns = with_amounts(matrix) if amounts else ones(matrix, strict=True)

    # A dict serves as a set that keeps its order.
    optional = dict.fromkeys(collection(secondary, "secondary"))
    strays = list(optional.keys() - set(columns))
    if strays:
        raise ValueError(f"the secondary item {strays[0]!r} is no column of the matrix")

    options: Any = rows
    if not isinstance(labels, range):
        options = dict(zip(distinct_labels(labels), rows, strict=True))
    bounds_of = of_columns(columns, at_least, at_most, bounds, usual=Soft(1, 1))
    primary = {column: sides for column, sides in bounds_of.items() if column not in optional}
    return Definition(options, primary, optional, costs)


def of_allocation(sheet: Allocation, at_least: Any, at_most: Any, bounds: Any) -> Definition:
    """Each person is an item that is covered once, and each thing an item with these bounds."""
    people = set(distinct_labels(sheet.people))
    shares_labels = not people.isdisjoint(sheet.things)

    def item(kind: str, label: Hashable) -> Hashable:
        return (kind, label) if shares_labels else label

    primary = {item("row", person): Soft(1, 1) for person in sheet.people}
    bounds_of = of_columns(sheet.things, at_least, at_most, bounds, usual=Soft(0, 1))
    for thing, sides in bounds_of.items():
        primary[item("column", thing)] = sides

    options = {(person, thing): [item("row", person), item("column", thing)] for person, thing in sheet.costs}
    return Definition(options, primary, (), sheet.costs)
