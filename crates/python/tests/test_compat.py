"""`compat` against the packages that it stands in for."""

import random

import exact_cover
import numpy as np
import pytest
import xcover

from dlx_solver import compat


def in_order(solutions):
    return sorted(sorted(map(int, solution)) for solution in solutions)


def outcome(function, *arguments, **keywords):
    """The solutions, or the name of the error."""
    try:
        return in_order(function(*arguments, **keywords))
    except (KeyError, exact_cover.error.NoSolution, compat.error.NoSolution) as error:
        return type(error).__name__


@pytest.mark.parametrize("seed", range(40))
def test_covers(seed):
    rng = random.Random(seed)
    kind = rng.choice([list, set, tuple, "".join, dict.fromkeys])
    options = [kind(rng.sample("abcdxy", rng.randint(0, 3))) for _ in range(14)]
    for items in [
        {},
        {"primary": "abcd"},
        {"secondary": {"x", "y"}},
        {"primary": list("abcde"), "secondary": list("xyz")},
        {"primary": list("abcd"), "secondary": ["x"]},
    ]:
        assert outcome(compat.covers, options, **items) == outcome(xcover.covers, options, **items)
    coloured = [
        [item + rng.choice(["", ":A", ":B"]) * (item in "xy") for item in option] for option in options
    ]
    for items in [{"primary": list("abcd")}, {"primary": list("abcd"), "secondary": list("xy")}]:
        expected = outcome(xcover.covers, coloured, colored=True, **items)
        assert outcome(compat.covers, coloured, colored=True, **items) == expected


def test_coloured_items_are_secondary_unless_the_primary_ones_are_given():
    options = [["a", "x:1"], ["b", "x:1"], ["b", "x:2"]]
    for items in [{}, {"secondary": ["x"]}]:
        assert list(compat.covers(options, colored=True, **items)) == [[0, 1]]


@pytest.mark.parametrize("seed", range(60))
def test_matrices(seed):
    matrix = (np.random.default_rng(seed).random((10, 5)) < 0.3).astype([bool, "int32", float][seed % 3]) * (
        1 + seed % 2
    )
    expected = in_order(xcover.covers_bool(matrix))
    assert in_order(compat.covers_bool(matrix)) == expected
    assert compat.get_solution_count(matrix) == exact_cover.get_solution_count(matrix) == len(expected)
    assert outcome(compat.get_all_solutions, matrix) == (expected or "NoSolution")
    for package in (compat, exact_cover):
        if expected:
            rows = package.get_exact_cover(matrix)
            assert (rows.dtype, sorted(rows) in expected) == (np.int32, True)
        else:
            with pytest.raises(package.error.NoSolution):
                package.get_exact_cover(matrix)
