"""Every query against brute force, and mistakes."""

import copy
import doctest
import itertools
import multiprocessing
import pickle
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

import dlx_solver
from dlx_solver import Problem, sudoku, sudominoku

ROOT = Path(__file__).parents[3]
MENU = {"lunch": ["starter", "main"], "pie": ["main", "pudding"], "trifle": ["pudding"], "soup": ["starter"]}


def random_problem(rng):
    primary = {("item", at): rng.choice([1, 1, 1, (0, 1), (1, 2), 2]) for at in range(4)}
    options = {}
    for at in range(9):
        options[f"option {at}"] = dict.fromkeys(rng.sample(list(primary), rng.randint(1, 2)))
        options[f"option {at}"] |= {
            item: rng.choice([None, 0, "red"]) for item in (1, 2) if rng.random() < 0.3
        }
    return options, primary, {label: rng.randint(0, 999) / 100 for label in options}


def keeps_the_rules(chosen, primary):
    for item, times in primary.items():
        lo, hi = times if isinstance(times, tuple) else (times, times)
        if not lo <= sum(item in option for option in chosen) <= hi:
            return False
    colours = [[option[item] for option in chosen if item in option] for item in (1, 2)]
    return all(len(used) < 2 or (len(set(used)) == 1 and used[0] is not None) for used in colours)


@pytest.mark.parametrize("seed", range(40))
def test_queries_agree_with_brute_force(seed):
    options, primary, costs = random_problem(random.Random(seed))
    problem = Problem(options, primary=primary, secondary=[1, 2], costs=costs)
    problem = pickle.loads(pickle.dumps(problem)) if seed % 2 else problem
    subsets = [list(it) for size in range(10) for it in itertools.combinations(options, size)]
    everything = [it for it in subsets if keeps_the_rules([options[label] for label in it], primary)]
    for force, forbid in [([], []), (["option 1"], {"option 2"})]:
        expected = [it for it in everything if set(force) <= set(it) and not set(forbid) & set(it)]
        limits = {"force": force, "forbid": forbid, "threads": seed % 3, "timeout": 60}
        assert sorted(problem.solutions(**limits)) == sorted(expected)
        assert problem.count(**limits) == len(expected)
        assert problem.first(**limits) in (expected or [None])
        drawn = problem.sample(5, seed=seed, **limits)
        assert [it in expected for it in drawn] == [True] * (5 if expected else 0)
        assert drawn == problem.sample(5, seed=seed, **limits)
        sums = sorted(float(sum(Decimal(str(costs[label])) for label in it)) for it in expected)
        found = [(it.cost, it.bound, it.proved) for it in problem.cheapest(3, **limits)]
        assert found == [(cost, sums[0], True) for cost in sums[:3]]
        why = problem.explain(**limits)
        assert why.solution in expected if expected else why.items and set(why.items) <= set(primary)


def test_a_sequence_gives_indices():
    assert Problem([{1, 2}, (2, 3), iter([3])]).first() == [0, 2]
    assert Problem(option for option in [[None], [()]]).first(force=[1]) == [0, 1]
    assert list(Problem([]).solutions()) == [[]]
    assert Problem([], primary=["a"]).first() is None


def test_items_are_the_same_just_when_a_dict_says_so():
    # -1, -2 and 2**61 - 1 are not their own hashes.
    items = [-1, -2, 0, 2**61 - 1, 2**61, 1, 1.0, True, -1.0, (1, 2), (1.0, 2), float("inf"), "1", 10**30]
    assert Problem([[item] for item in items]).count() == 2 * 3 * 2


def test_counts_have_any_size():
    assert Problem([["team"]] * 200, primary={"team": 100}).count() == comb(200, 100)
    assert Problem([[item] for item in range(4400) for _ in range(10)]).count() == 10**4400


def test_an_argument_is_in_the_users_items():
    why = Problem([[1, 2], [2, 3], [1, 3]]).explain()
    assert (why.solution, why.items) == (None, [1, 2, 3])
    assert why.argument == dlx_solver.Argument(weights={1: 1, 2: 1, 3: 1}, modulus=2)


def test_an_argument_may_need_every_place_filled():
    pairs = [[f"d{d}", at, at + d + 1] for d in range(1, 22) for at in range(41 - d)]
    why = Problem(pairs, secondary=range(42)).explain()
    assert why.argument is None
    assert sorted(why.argument_if_full.full) in (list(range(0, 42, 2)), list(range(1, 42, 2)))


@pytest.mark.parametrize(
    ("costs", "total"),
    [
        ([2**63, 2**63], 2**64),
        ([0.1, 0.2], 0.3),
        ([1, 2.0], 3.0),
        ([1e18, 0], 1e18),
        ([0.1 + 0.2, 250.0], 250.3),
        ([1e-30, 1.5], 1.5),
        ([Decimal("1.10"), 0.2], Decimal("1.30")),
    ],
)
def test_costs_add_exactly_and_keep_their_type(costs, total):
    problem = Problem([["a"], ["b"]], costs=costs)
    for it in (problem, copy.deepcopy(problem)):
        assert repr(it.cheapest()[0].cost) == repr(total)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: Problem({"soup": "starter"}), TypeError, "option 'soup': 'starter' is a string"),
        (lambda: Problem("ab"), TypeError, "options must be a collection"),
        (lambda: Problem([["a"], 7]), TypeError, "option 1: 'int' object is not iterable"),
        (lambda: Problem([[["a"]]]), TypeError, r"option 0: item \['a'\] is not hashable"),
        (lambda: Problem([["a", "a"]]), ValueError, "option 0: item 'a' is in it twice"),
        (lambda: Problem([{"a": "red"}]), ValueError, "option 0: item 'a' has a colour"),
        (lambda: Problem([["a", "b"]], primary=["a"]), ValueError, "option 0: item 'b' is neither"),
        (lambda: Problem([], primary=["a"], secondary=["a"]), ValueError, "item 'a' is declared twice"),
        (lambda: Problem([], secondary="van"), TypeError, "secondary must be a collection"),
        (lambda: Problem([], primary={"a": (2, 1)}), ValueError, "item 'a': the multiplicity 2:1"),
        (lambda: Problem([], primary={"a": 2**32}), ValueError, "multiplicity of item 'a'"),
        (lambda: Problem([], primary={"a": 1.5}), TypeError, "multiplicity of item 'a'"),
        (
            lambda: Problem(MENU, costs={"lunch": 1, "pi": 2}),
            ValueError,
            "option 'pie' has no cost, and 'pi'",
        ),
        (lambda: Problem(MENU, costs=[1]), ValueError, "4 options, but 1 costs"),
        (lambda: Problem([["a"]], costs=[float("inf")]), ValueError, "option 0: the cost inf is not finite"),
        (lambda: Problem([["a"]], costs=[float("nan")]), ValueError, "not finite"),
        (lambda: Problem([["a"]], costs=[Fraction(1, 3)]), TypeError, "no int, float or Decimal"),
        (lambda: Problem([["a"]], costs=[Decimal("1e999999")]), ValueError, "more than 64 bits"),
        (
            lambda: Problem([["a"], ["b"]], costs=[500, Decimal(0.1 + 0.2)]),
            ValueError,
            "of option 1: round them",
        ),
        (lambda: Problem(MENU).first(force="pie"), TypeError, "force must be a collection"),
        (lambda: Problem(MENU).solutions(forbid=["cake"]), ValueError, "forbid: there is no option 'cake'"),
        (lambda: Problem([["a"]]).first(force=[-1]), ValueError, "no option -1"),
        (
            lambda: Problem(MENU).count(force=["pie", "lunch"]),
            ValueError,
            r"'lunch', 'pie'\] clash on item 'main'",
        ),
        (lambda: Problem(MENU).count(force=["pie"], forbid=["pie"]), ValueError, "'pie' is both"),
        (lambda: Problem(MENU).count(timeout=float("nan")), ValueError, "timeout"),
        (lambda: Problem(MENU).count(threads=-1), ValueError, "threads"),
        (lambda: Problem(MENU).count(progress=True), TypeError, "progress"),
        (lambda: Problem(MENU).sample(1, seed=2**64), ValueError, "seed"),
        (
            lambda: sudoku.solve("11.............."),
            ValueError,
            "puzzle 1: line 1, column 2: the givens clash",
        ),
        (lambda: sudominoku.solve(""), ValueError, "no puzzle"),
    ],
)
def test_mistakes_name_their_cause(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


def test_an_option_with_no_primary_item_gets_a_warning():
    with pytest.warns(UserWarning, match=r"never chosen: \['idle'\]"):
        problem = Problem({"work": ["a"], "idle": []})
    with pytest.raises(ValueError, match="'idle' cannot be forced"):
        problem.first(force=["idle"])


def test_problems_go_to_other_processes():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(Problem.count, [Problem(MENU), Problem([[1]])]) == [2, 1]


def test_repr_is_short_and_says_what_it_holds():
    assert repr(Problem([["a", 1]])) == "<Problem: options=1, items=2 ['a', 1]>"
    assert len(repr(Problem({at: [at] for at in range(10_000)}))) < 120


def test_puzzles():
    grids = sudominoku.solve((ROOT / "examples/puzzles.txt").read_text())
    assert grids[0][0] == [7, 9, 8, 2, 3, 6, 5, 4, 1]
    assert sudominoku.solve((ROOT / "examples/grid.txt").read_text()) == grids[:1]
    assert sudoku.solve("12.....3...4....\r\n...3..4114..3...")[0] is None
    assert sorted(sudoku.solve("." * 36, box=(3, 2))[0][0]) == [1, 2, 3, 4, 5, 6]


def test_the_examples_show_what_really_happens():
    for page in ("docs/python.md", "docs/modelling.md", "README.md"):
        failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
        assert (failed, tried > 2) == (0, True)
    assert doctest.testmod(dlx_solver) == (0, 3)


def test_a_pickle_keeps_costs_that_a_float_cannot_tell_apart():
    problem = pickle.loads(pickle.dumps(Problem([["a"], ["a"]], costs=[10**18 + 1, 1e18])))
    assert [best.options for best in problem.cheapest(2)] == [[1], [0]]


def test_random_floats_are_rounded_far_below_their_precision():
    rng = random.Random(1)
    costs = [rng.random() * 10 ** rng.randrange(-3, 4) for _ in range(400)]
    [best] = Problem([[at % 20] for at in range(400)], costs=costs).cheapest()
    assert best.cost == pytest.approx(sum(min(costs[at::20]) for at in range(20)), abs=1e-13)


def test_cheapest_warns_if_nothing_has_a_cost():
    with pytest.warns(UserWarning, match="no option has a cost"):
        assert Problem([["a"]]).cheapest()[0].cost == 0


def test_the_pickles_of_earlier_releases_open():
    stored = pickle.loads((Path(__file__).parents[3] / "tests/stored/v2/problems.pickle").read_bytes())
    answers = {
        name: (it.count(), it.cheapest()[0].options, repr(it.cheapest()[0].cost))
        for name, it in stored.items()
    }
    assert answers == {
        "floats": (3, ["pie", "soup"], "9.25"),
        "decimals": (2, [0], "Decimal('2.50')"),
        "job": (2, ["C", "D"], "6"),
    }
    with pytest.raises(ValueError, match="a job takes no force"):
        stored["job"].first(force=["C"])


def test_costs_have_their_type_for_a_checker(tmp_path):
    (tmp_path / "use.py").write_text(
        "from decimal import Decimal\n"
        "from dlx_solver import Priced, Problem\n"
        "total: float = Problem({'a': [1]}, costs={'a': 2.5}).cheapest()[0].cost + 1.0\n"
        "whole: int = Problem([[1]], costs=[2]).cheapest()[0].cost\n"
        "plain: Problem[str] = Problem({'a': [1], 'b': [1]}, costs=[1, Decimal(2)])\n"
        "best: Priced[str] = plain.cheapest()[0]\n"
        "Problem([[1]], costs=[Decimal(2)]).cheapest()[0].cost + 1.0  # type: ignore[operator]\n"
    )
    for command in (["-m", "mypy", "--strict"], []):
        run = subprocess.run(
            [sys.executable, *command, "use.py"], cwd=tmp_path, capture_output=True, text=True
        )
        assert "line 7" in run.stderr if not command else run.returncode == 0, run.stdout + run.stderr
