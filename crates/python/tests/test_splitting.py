"""Estimates, and parts that go to other processes."""

import pickle

import pytest

from dlx_solver import Problem, Soft


def queens(n):
    diagonals = [(kind, at) for kind in ("up", "down") for at in range(2 * n)]
    squares = [(r, c) for r in range(n) for c in range(n)]
    options = {(r, c): [("row", r), ("column", c), ("up", r + c), ("down", n + r - c)] for r, c in squares}
    return Problem(options, secondary=diagonals)


def test_the_parts_share_out_the_solutions_and_keep_their_labels():
    problem = queens(7)
    parts = [pickle.loads(pickle.dumps(part)) for part in problem.split(5, forbid=[(0, 0)])]
    found = sorted(solution for part in parts for solution in part.solutions())
    assert (len(parts), found) == (5, sorted(problem.solutions(forbid=[(0, 0)])))
    assert sum(piece.count() for piece in parts[0].split(2)) == parts[0].count()


def test_parts_keep_soft_bounds_as_rules_and_cheapest_may_break_them():
    options = [["a"], ["a", "b"], ["b"], ["b"]]
    problem = Problem(options, primary={"a": 1, "b": Soft(1, 1, short=1)}, costs=[0, 9, 9, 9])
    parts = [pickle.loads(pickle.dumps(part)) for part in problem.split(3)]
    assert sum(part.count() for part in parts) == problem.count() == 3
    assert min(best.cost for part in parts for best in part.cheapest()) == 1


def test_a_problem_with_no_solution_has_one_empty_part():
    [part] = Problem([["a"]], primary=["a", "b"]).split(4)
    assert (part.count(), part.first()) == (0, None)
    with pytest.raises(ValueError, match="at least 1"):
        part.split(0)


def test_a_small_search_is_estimated_exactly_and_a_large_one_by_probes():
    small = queens(8).estimate(seconds=600)
    assert (small.solutions.low, small.solutions.high, small.probes) == (92, 92, 0)
    large = queens(20).estimate(seconds=0.3, seed=1)
    assert large.probes > 1
    assert large.nodes.estimate > 1e6
