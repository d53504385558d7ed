"""Many subproblems of one problem, and many puzzles of one text."""

import itertools
import random

import pytest

from dlx_solver import Found, Problem, Subproblem, sudoku

CELLS = list(itertools.product(range(6), repeat=2))
QUEENS = Problem(
    {(r, c): [("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r, c in CELLS},
    secondary=[(kind, at) for kind in ("up", "down") for at in range(-5, 11)],
)


def test_each_agrees_with_the_listing():
    draw = random.Random(1)
    parts = [Subproblem(force=draw.sample(CELLS, at % 3), forbid=draw.sample(CELLS, 2)) for at in range(5000)]
    solutions = list(QUEENS.solutions())
    counts = set()
    for part, found in zip(parts, QUEENS.each(parts, limit=3, threads=2), strict=True):
        own = [it for it in solutions if set(part.force) <= set(it) and set(part.forbid).isdisjoint(it)]
        assert found == Found(min(3, len(own)), own[0] if len(own) == 1 else None)
        counts.add(found.count)
    assert counts == {0, 1, 2, 3}


def test_each_is_lazy_and_takes_any_problem():
    teams = Problem([["team"]] * 5, primary={"team": 2})
    endless = (Subproblem(force=[at % 5]) for at in itertools.count())
    assert [found.count for found in itertools.islice(teams.each(endless, limit=9), 3)] == [4, 4, 4]


def test_mistakes_in_subproblems():
    with pytest.raises(TypeError, match="Subproblem"):
        list(QUEENS.each([[(0, 0)]]))
    with pytest.raises(ValueError, match="no option"):
        list(QUEENS.each([Subproblem(force=[(9, 9)])]))
    with pytest.raises(TimeoutError):
        list(QUEENS.each([Subproblem()], timeout=0))


def test_a_puzzle_has_the_same_answer_alone_and_among_many():
    draw = random.Random(2)
    full = [str(digit) for row in sudoku.solve("." * 81)[0] for digit in row]
    lines = ["".join(digit if draw.random() < 0.35 else "." for digit in full) for _ in range(100)]
    assert sudoku.solve("\n".join(lines)) == [sudoku.solve(line)[0] for line in lines]
