"""Counts that only symmetry makes possible, and solutions up to symmetry."""

import itertools
import pickle

import pytest

from dlx_solver import Problem


def triple_systems(points):
    triples = itertools.combinations(range(points), 3)
    return Problem({triple: list(itertools.combinations(triple, 2)) for triple in triples})


def test_a_count_uses_the_symmetries():
    assert triple_systems(13).count(timeout=60) == 1_197_504_000


def test_the_orbits_add_up_to_the_count():
    problem = triple_systems(13)
    classes = list(problem.solutions(distinct=True))
    assert sorted(it.orbit for it in classes) == [159_667_200, 1_037_836_800]
    assert [len(it) for it in classes] == [26, 26]
    assert problem.count(distinct=True) == 2
    copy = pickle.loads(pickle.dumps(classes[0]))
    assert (copy, copy.orbit) == (classes[0], classes[0].orbit)


def test_an_assumption_breaks_a_symmetry():
    pairs = Problem({pair: pair for pair in itertools.combinations("abcdef", 2)})
    assert pairs.count(distinct=True) == 1
    classes = pairs.solutions(distinct=True, forbid=[("a", "b"), ("c", "d")])
    assert sorted(it.orbit for it in classes) == [2, 8]


def test_a_limit_holds():
    with pytest.raises(TimeoutError):
        triple_systems(19).count(distinct=True, timeout=0.05)
