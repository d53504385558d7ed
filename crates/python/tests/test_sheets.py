"""Sheets that give each person one thing, from files and from tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse

from dlx_solver import Problem

SAVED = Path(__file__).parents[3] / "tests/as-saved"
PLACES = {"chess": 2, "Drama": (0, 3), "Football": 2, "Art": 2}


def cost(problem):
    return problem.cheapest()[0].cost


def frame(name, **keywords):
    return pd.read_csv(SAVED / name, **keywords)


def test_files_are_read_as_the_command_reads_them():
    assert cost(Problem.read(SAVED / "choices-as-typed.csv", input="choices", bounds=PLACES)) == 11
    assert cost(Problem.read(SAVED / "pairs.csv", input="pairs", bounds=SAVED / "places.csv")) == 11
    assert cost(Problem.read(SAVED / "packed.mps.gz")) == 34
    with pytest.raises(ValueError, match=r'line 10, column 1: .*`skip_rows=\["Total"\]`'):
        Problem.read(SAVED / "ranks-and-totals.csv", input="assignment", at_most=3)
    assert (
        cost(Problem.read(SAVED / "ranks-and-totals.csv", input="assignment", at_most=3, skip_rows=["Total"]))
        == 9
    )
    with pytest.warns(UserWarning, match="rounded to 14 decimal places"):
        assert cost(Problem.read(SAVED / "long-floats.mps")) == 34


def test_choices_are_taken_in_every_form():
    typed = frame("choices-as-typed.csv")
    lists = {row[1]: list(row[3:]) for row in typed.itertuples(index=False)}
    for table in typed, typed.set_index("Name"), lists:
        [best] = Problem.from_choices(table, bounds=PLACES).cheapest()
        assert (best.cost, best.options[0][0]) == (11, "Pupil 1")
    assert cost(Problem.from_choices(frame("choices-by-number.csv"), at_most=3)) == 9
    assert Problem.from_choices([["a", "A ", None, "b"], ["a"]]).first() == [(0, "b"), (1, "a")]
    with pytest.raises(ValueError, match="'Drama' is not among"):
        Problem.from_choices(lists, bounds={"Chess": 9})


def test_pairs_are_taken_in_every_form():
    table = frame("pairs.csv")
    rows = list(table.itertuples(index=False))
    for pairs in table, rows, {(who, what): price for who, what, price in rows}:
        assert cost(Problem.from_pairs(pairs, bounds=PLACES)) == 11
    assert Problem.from_pairs([("ann", "a"), ("ann", "b"), ("bob", "a")]).count() == 1


@pytest.mark.parametrize("name", ["ranks-dashes.csv", "ranks-inf.csv", "ranks-na.csv", "ranks-in-words.csv"])
def test_a_frame_may_have_any_blanks(name):
    assert cost(Problem.from_assignment(frame(name, index_col=0), at_most=3)) == 9


def test_a_frame_is_asked_about_what_does_not_belong():
    with pytest.raises(ValueError, match=r"skip_rows=\['Places'\]"):
        Problem.from_assignment(frame("ranks.csv", index_col=0), at_most=3)
    with pytest.raises(ValueError, match=r"labels=\['Year'\]"):
        Problem.from_assignment(frame("ranks-and-year.csv", index_col=0), at_most=3)
    table = frame("ranks.csv", index_col=0)
    assert cost(Problem.from_assignment(table, skip_rows=["Places"], bounds=table.loc["Places"])) == 11
    assert (
        cost(Problem.from_assignment(frame("ranks-and-year.csv", index_col=0), labels=["Year"], at_most=3))
        == 9
    )


@pytest.mark.parametrize("seed", range(10))
def test_infinite_and_sparse_costs_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    is_allowed = (rng.random((6, 8)) < 0.5) | np.eye(6, 8, dtype=bool)
    costs = np.where(is_allowed, rng.integers(0, 4, (6, 8)), np.inf)
    stored = sparse.coo_array((costs[is_allowed], is_allowed.nonzero()), shape=costs.shape)
    least = costs[optimize.linear_sum_assignment(costs)].sum()
    assert [cost(Problem.from_assignment(table)) for table in (costs, stored, stored.tocsr())] == [least] * 3


@pytest.mark.parametrize("heading", ["Your name", "Pupil"])
def test_the_time_on_a_form_is_not_the_person(heading):
    form = pd.DataFrame(
        {"Timestamp": ["9:10", "9:11"], heading: ["Ada", "Ben"], "1st choice": ["Zoo", "Sea"]}
    )
    assert Problem.from_choices(form).first() == [("Ada", "Zoo"), ("Ben", "Sea")]


def test_a_form_that_is_sent_twice_is_refused_unless_the_surnames_differ():
    form = pd.DataFrame({"Timestamp": ["9:10", "9:11"], "First name": "Ada", "1st choice": ["Zoo", "Sea"]})
    with pytest.raises(ValueError, match="Ada"):
        Problem.from_choices(form)
    form["Last name"] = ["King", "Byron"]
    assert Problem.from_choices(form).first() == [(("Ada", "King"), "Zoo"), (("Ada", "Byron"), "Sea")]


def test_a_matrix_may_be_marked_with_x_but_with_no_other_word():
    routes = pd.DataFrame({"north": ["x", None, "X"], "south": [None, "x", "x"], "cost": [1, 2, 4]})
    assert cost(Problem.from_matrix(routes, costs="cost")) == 3
    with pytest.raises(ValueError, match="'maybe', not 0 or 1"):
        Problem.from_matrix(routes.replace("X", "maybe"), costs="cost")
