"""Proofs: what they conclude, and what becomes of the file."""

import os

import pytest
from models import langford, officers

from dlx_solver import Problem


def conclusion(path):
    *_, line, end = path.read_text().splitlines()
    assert end == "end pseudo-Boolean proof;"
    return line


def test_a_proof_concludes_with_the_answer(tmp_path):
    path = tmp_path / "proof.pbp"
    assert Problem(langford(6)).first(proof=path) is None
    assert conclusion(path) == "conclusion UNSAT;"
    assert Problem([["a"], ["a"]]).first(forbid=[0], proof=str(path)) == [1]
    assert conclusion(path) == "conclusion SAT : ~x1 x2;"
    problem = Problem([["a"], ["b"], ["a", "b"]], costs=[2, 3, 4])
    assert problem.cheapest(proof=path)[0].cost == 4
    assert conclusion(path).startswith("conclusion BOUNDS 4 ")
    assert problem.cheapest(maximize=True, proof=path)[0].cost == 5
    assert conclusion(path).startswith("conclusion BOUNDS -5 ")
    assert list(tmp_path.iterdir()) == [path]


def test_a_timeout_leaves_a_whole_proof(tmp_path):
    path = tmp_path / "proof.pbp"
    with pytest.raises(TimeoutError):
        Problem(officers()).first(proof=path, timeout=0.1)
    assert conclusion(path) == "conclusion NONE;"


def test_a_mistake_leaves_the_old_file(tmp_path):
    path = tmp_path / "proof.pbp"
    problem = Problem([["a"], ["a"]], costs=[1, 2])
    path.write_text("old")
    with pytest.raises(ValueError, match="no proof"):
        problem.cheapest(2, proof=path)
    with pytest.raises(ValueError, match="no proof"):
        problem.cheapest(start=[0], change_cost=0, proof=path)
    with pytest.raises(FileNotFoundError):
        problem.first(proof=tmp_path / "missing" / "proof.pbp")
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("proof.pbp", "old")]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
def test_a_full_disk_is_an_os_error():
    with pytest.raises(OSError, match="cannot write the proof"):
        Problem(langford(6)).first(proof="/dev/full")


def test_a_proof_respects_the_file_that_is_there(tmp_path):
    proof = tmp_path / "it.pbp"
    proof.write_text("kept")
    proof.chmod(0o444)
    with pytest.raises(PermissionError):
        Problem([["a"]]).first(proof=proof)
    assert proof.read_text() == "kept"
    proof.chmod(0o640)
    Problem([["a"]]).first(proof=proof)
    assert (proof.stat().st_mode & 0o777, "conclusion" in proof.read_text()) == (0o640, True)
