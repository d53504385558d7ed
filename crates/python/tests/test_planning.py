"""Amounts, soft bounds, signs, starts and exports."""

import itertools
import pickle
import random
from decimal import Decimal
from pathlib import Path

import highspy
import numpy as np
import pandas as pd
import pytest

from dlx_solver import Amount, Problem, Soft


def drawn(seed):
    """A small model, and the costs and the penalties of each of its solutions."""
    rng = random.Random(seed)
    primary = {}
    for item in "abc":
        lo = rng.randrange(4)
        penalties = [rng.choice([None, None, 3, Decimal("0.5")]) for _ in "so"]
        primary[item] = Soft(lo, rng.choice([None, lo, lo + 2]), *penalties)
    options = [
        {item: Amount(rng.randint(1, 3)) for item in rng.sample("abc", rng.randint(1, 2))}
        | ({"x": rng.randrange(2)} if rng.random() < 0.3 else {})
        for _ in range(7)
    ]
    costs = [rng.randint(-4, 9) for _ in options]
    found = {}
    for chosen in (it for size in range(8) for it in itertools.combinations(range(7), size)):
        misses = []
        for item, it in primary.items():
            times = sum(options[at][item].times for at in chosen if item in options[at])
            misses += [(it.lo - times, it.short), (0 if it.hi is None else times - it.hi, it.over)]
        misses = [miss for miss in misses if miss[0] > 0]
        colours = {options[at]["x"] for at in chosen if "x" in options[at]}
        if len(colours) < 2 and all(price is not None for _, price in misses):
            found[chosen] = (
                sum(costs[at] for at in chosen),
                sum(n * price for n, price in misses),
                len(misses),
            )
    return Problem(options, primary=primary, secondary=["x"], costs=costs), found


@pytest.mark.parametrize("seed", range(60))
def test_the_best_agrees_with_brute_force_and_with_highs(seed, tmp_path):
    problem, found = drawn(seed)
    problem = pickle.loads(pickle.dumps(problem))
    assert problem.count() == problem.count(hard=True) == sum(broken == 0 for _, _, broken in found.values())
    assert problem.count(ignore_soft=True) == len(found)
    for sign, maximize in (1, False), (-1, True):
        values = sorted((cost + sign * paid for cost, paid, _ in found.values()), reverse=maximize)
        best = problem.cheapest(3, maximize=maximize)
        assert [it.cost for it in best] == values[:3]
        assert all(len(it.broken) == found[tuple(it.options)][2] for it in best)

        (tmp_path / "it.mps").write_text(problem.export("mps", maximize=maximize))
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.readModel(str(tmp_path / "it.mps"))
        highs.run()
        is_optimal = highs.getModelStatus().name == "kOptimal"
        assert [round(highs.getObjectiveValue(), 4)] * is_optimal == values[:1]


@pytest.mark.filterwarnings("error")
def test_other_queries_keep_a_soft_bound():
    problem = Problem([{"h": Amount(8)}, {"h": Amount(6)}], primary={"h": Soft(8, 8, short=1)})
    assert (problem.first(), list(problem.solutions()), problem.sample(9, seed=1)) == ([0], [[0]], [[0]] * 9)
    assert (problem.count(), problem.count(ignore_soft=True)) == (1, 3)
    assert problem.explain(forbid=[0]).items == ["h"]
    assert [(it.cost, it.broken) for it in problem.cheapest(3)] == [(0, {}), (2, {"h": -2}), (8, {"h": -8})]


def test_a_start_is_kept_unless_a_change_pays():
    problem = Problem({"p": ["a"], "q": ["b"], "r": ["a", "b"]}, costs=[1, 7, 1])
    [dear] = problem.cheapest(forbid=["r"])
    answers = [problem.cheapest(start=dear, change_cost=cost)[0] for cost in (None, 0.25, 3)]
    assert [(it.options, it.cost) for it in answers] == [(["r"], 1), (["r"], 1.75), (["p", "q"], 8)]
    with pytest.warns(UserWarning, match="1 of the start's 2 options"):
        assert problem.cheapest(start=["p", "gone"], change_cost=1)[0].cost == 3


def test_tables_have_bounds_and_amounts():
    sheet = pd.DataFrame({"mon": [1, 1, None], "hours": [8, 6, 10]}, index=["ann", "bo", "cy"])
    problem = Problem.from_matrix(sheet, amounts=True, at_least=[1, 14], at_most={"hours": 16})
    assert sorted(problem.solutions()) == [["ann", "bo"], ["bo", "cy"]]
    assert Problem.from_matrix(np.eye(3), at_most=pd.Series([0, np.nan, 1])).count() == 4
    wishes = pd.DataFrame({"chess": [5, 3, 4], "drama": [1.5, None, 2]}, index=["Ada", "Ben", "Cleo"])
    [best] = Problem.from_assignment(wishes, at_most=[2, 1]).cheapest(maximize=True)
    assert (best.options, best.cost) == ([("Ada", "chess"), ("Ben", "chess"), ("Cleo", "drama")], 10)
    for table in [[4, 1], [2, -3]], np.array([[4, 1], [2, -3]]), {0: {0: 4, 1: 1}, 1: {0: 2, 1: -3}}:
        assert Problem.from_assignment(table).cheapest()[0].cost == 1


def test_mps_keeps_its_sense_and_its_constant(tmp_path):
    text = "NAME\nOBJSENSE MAX\nROWS\n N z\n L r\nCOLUMNS\n a z 2.5 r 1\n b z 1 r 1\nRHS\n r 1 z -4\n"
    (tmp_path / "it.mps").write_text(text + "BOUNDS\n BV s a\n BV s b\nENDATA\n")
    [best] = pickle.loads(pickle.dumps(Problem.read(tmp_path / "it.mps"))).cheapest()
    assert (best.options, best.cost) == (["a"], Decimal("6.5"))


def test_dlx_text_keeps_the_names(tmp_path):
    options = {"long\nday": {(1, 2): Amount(3), "van": "red"}, "short": [(1, 2), "i0"]}
    problem = Problem(
        options, primary={(1, 2): Soft(2, None, 0.5), "i0": 1}, secondary=["van"], costs=[-1, 2]
    )
    assert problem.export().splitlines() == [
        "| item i0+ is (1, 2)",
        "| colour 0 is 'red'",
        "2:|i0+|0.5: i0 | van",
        "| option 'long\\nday'",
        "3|i0+ van:0 |-1.0",
        "| option 'short'",
        "i0+ i0 |2.0",
    ]
    assert pickle.loads(pickle.dumps(problem)).export() == problem.export()
    (tmp_path / "it.dlx").write_text(problem.export())
    assert Problem.read(tmp_path / "it.dlx").cheapest()[0].cost == 1


def test_zeros_and_costs_that_are_left_out_are_taken():
    options = {"p": {"a": None, "shut": Amount(0)}, "q": ["a", "shut"], "r": ["a"]}
    problem = Problem(options, primary={"a": 1, "shut": (0, 0)}, costs={"p": 2})
    assert [(it.options, it.cost) for it in problem.cheapest(3)] == [(["r"], 0), (["p"], 2)]


def test_a_stored_job_keeps_its_meaning():
    stored = Path(__file__).parents[3] / "tests/stored/v3"
    jobs = [pickle.loads(pickle.dumps(Problem.read(stored / f"soft-000{part}.job"))) for part in (1, 2)]
    assert sum(job.count() for job in jobs) == 365596
    with pytest.raises(ValueError, match="a job treats soft bounds"):
        jobs[0].count(hard=True)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (
            lambda: Problem(pd.DataFrame([["a", "b"], ["c", np.nan]]).values.tolist()),
            "option 1: nan is a missing",
        ),
        (lambda: Problem([["a", "b"], ["c", None]]), "option 1: None is a missing"),
        (lambda: Problem([[("a", np.nan)]]), "is a missing value"),
        (lambda: Problem([["a", pd.NA]]), "is a missing value"),
        (lambda: Problem([{"a": None, "x": np.nan}], secondary=["x"]), "no colour"),
        (lambda: Problem([["a"]]).count(hard=True, ignore_soft=True), "cannot both"),
        (lambda: Amount(2**32), "an amount"),
        (lambda: Problem([{"a": None, "x": Amount(2)}], secondary=["x"]), "'x' has an amount"),
        (lambda: Problem([["a"]], primary={"a": Soft(1, 1, short=-2)}), "item 'a': the penalty -2"),
        (lambda: Problem([["a"]], primary={"a": Soft(2, 1)}), "item 'a'"),
        (lambda: Problem([["a"]], costs=[1]).cheapest(change_cost=1), "needs a start"),
        (lambda: Problem([["a"]], costs=[1]).export(maximize=True), "greatest"),
        (lambda: Problem.from_matrix([[1.5]], amounts=True), "option 0: item 0 has 1.5"),
        (lambda: Problem.from_matrix([[1, 0]], at_least=[1]), "2 columns"),
    ],
)
def test_mistakes_name_their_cause(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
