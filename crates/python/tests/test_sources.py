"""Matrices and files."""

import pickle
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from dlx_solver import Problem

ROOT = Path(__file__).parents[3]
ROWS = [[1, 1, 0], [0, 1, 1], [0, 0, 1], [1, 0, 0]]
FRAME = pd.DataFrame(ROWS, index=["lunch", "pie", "trifle", "soup"], columns=["starter", "main", "pudding"])


@pytest.mark.parametrize(
    "make",
    [
        list,
        np.array,
        np.asfortranarray,
        pd.DataFrame,
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.lil_array,
        lambda rows: np.array(rows, dtype=bool),
        lambda rows: np.array(rows, dtype=float),
    ],
)
def test_every_kind_of_matrix(make):
    assert sorted(Problem.from_matrix(make(ROWS)).solutions()) == [[0, 2], [1, 3]]


def test_a_stored_zero_is_no_one():
    assert Problem.from_matrix(
        sparse.coo_array(([1, 0], ([0, 0], [0, 1])), shape=(1, 2))
    ).explain().items == [1]


@pytest.mark.parametrize(
    "frame", [FRAME, FRAME.astype(bool), FRAME.where(FRAME > 0), FRAME.astype("Int64").where(FRAME > 0)]
)
def test_a_frame_keeps_its_labels(frame):
    [best] = Problem.from_matrix(frame.assign(price=[5, 4, 3.5, 1]), costs="price").cheapest()
    assert (best.options, best.cost) == (["pie", "soup"], 5.0)
    assert Problem.from_matrix(frame, secondary=["main"]).count() == 3


def test_series_go_by_their_labels():
    options = pd.Series([["a"], ["a"]], index=["dear", "cheap"])
    costs = pd.Series({"cheap": 0.1, "dear": 2}, dtype="float32")
    assert Problem(options, costs=costs).cheapest()[0].options == ["cheap"]
    assert Problem(list(options), costs=costs.to_numpy()).cheapest()[0].cost == 0.1


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (FRAME * 2, "option 'lunch': item 'starter' has 2, not 0 or 1"),
        (FRAME.reset_index(), "item 'index' has 'lunch'"),
        (FRAME.rename(index={"pie": "soup"}), "several options have the label 'soup'"),
        (FRAME.rename(columns={"main": "starter"}), "item 'starter' is declared twice"),
        (np.array([[1, np.nan]]), "item 1 has nan"),
        (np.ones(3), "2 dimensions"),
        ([[1, 0], [1]], "option 1 has 1 cells"),
    ],
)
def test_a_bad_matrix_names_its_cell(matrix, message):
    with pytest.raises(ValueError, match=message):
        Problem.from_matrix(matrix)


def test_what_pandas_and_numpy_leave_in_doubt_is_refused():
    problem = Problem([["a"]] * 3)
    costs = pd.Series([5, 1, 9])
    for mask in (costs > 6, costs.to_numpy() > 6, [True]):
        with pytest.raises(TypeError, match="not a mask"):
            problem.count(forbid=mask)
    assert Problem({True: ["a"], False: ["a"]}).first(forbid=[True]) == [False]
    with pytest.raises(ValueError, match="by position or by index"):
        Problem([["a"]] * 3, costs=costs.sort_values())
    for matrix in (np.eye(2), sparse.csr_array(ROWS), FRAME):
        with pytest.raises(TypeError, match="from_matrix"):
            Problem(matrix)
    assert Problem(np.array([[0, 1], [2, 3]])).first() == [0, 1]
    with pytest.raises(ValueError, match="`costs=`"):
        Problem.read(ROOT / "examples/routes.csv")


def test_files(tmp_path):
    assert Problem.read(ROOT / "examples/rota.dlx").count() == 57
    assert Problem.read(ROOT / "examples/matrix.csv").first(force=["left"]) == ["left", "right"]
    (tmp_path / "menu.csv").write_text("dish;price;a;b\r\ncafé;1,50;x;\r\ntea;2;;x\r\n", encoding="utf-16")
    [best] = Problem.read(tmp_path / "menu.csv", costs="price").cheapest()
    assert (best.options, best.cost) == (["café", "tea"], Decimal("3.50"))
    (tmp_path / "bad.dlx").write_text("a b\na c\n")
    with pytest.raises(ValueError, match=r"bad\.dlx: line 2, column 3"):
        Problem.read(tmp_path / "bad.dlx")
    with pytest.raises(FileNotFoundError):
        Problem.read(tmp_path / "none.dlx")


def test_a_job_is_its_part_of_the_problem():
    job = Problem.read(ROOT / "tests/stored/v1/0002.job")
    whole = Problem.read(ROOT / "tests/stored/v1/langford12.dlx")
    count = job.count(force=[])
    assert 0 < count < whole.count()
    assert sum(1 for _ in pickle.loads(pickle.dumps(job)).solutions()) == count
    with pytest.raises(ValueError, match="a job takes no force"):
        job.count(force=[0])


def test_what_pandas_leaves_in_doubt_is_refused():
    twins = pd.DataFrame([[1, 1, 0], [1, 0, 1]], columns=["a", "s", "s"])
    with pytest.raises(ValueError, match="item 's' is declared twice"):
        Problem.from_matrix(twins, secondary=["s"])
    with pytest.raises(ValueError, match="option 'x' has several costs"):
        Problem({"x": ["a"]}, costs=pd.Series([1, 2], index=["x", "x"]))
    for option in (
        pd.Series({"a": None, "s": "red"}),
        pd.Series([1, 0]),
        pd.Series({5: None, 6: "red"}),
        twins,
    ):
        with pytest.raises(TypeError, match=r"option 0: a \w+ could have the items as its keys"):
            Problem([option])
    days = pd.DataFrame({"who": ["ann", "bo", "ann"], "day": ["mon", "tue", "wed"]}).groupby("who").day
    assert Problem(dict(iter(days))).first() == ["ann", "bo"]


def test_a_series_gives_what_its_array_does():
    costs = np.array([0.1, 0.2], dtype="float32")
    for given in (
        costs,
        pd.Series(costs),
        pd.Series(costs, dtype="Float32"),
        pd.Series(costs, index=["x", "y"]),
    ):
        options = {"x": ["a"], "y": ["b"]} if "x" in getattr(given, "index", ()) else [["a"], ["b"]]
        assert Problem(options, costs=given).cheapest()[0].cost == 0.3


@pytest.mark.parametrize("kind", ["boolean", "bool[pyarrow]"])
def test_nulls_are_zeros(kind):
    frame = pd.DataFrame({"a": [True, None], "b": [None, True]}, dtype=kind)
    assert Problem.from_matrix(frame).first() == [0, 1]
