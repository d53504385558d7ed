import pytest

from dlx_solver import sudominoku


def test_a_new_puzzle_is_as_requested():
    puzzle = sudominoku.generate(seed=1, grade="hard", tilings=True)
    assert sudominoku.check(puzzle) == [{"puzzle": 1, "status": "unique", "grade": "hard", "tilings": "1"}]
    assert sudominoku.generate(seed=1, grade="hard", tilings=True) == puzzle
    assert sudominoku.generate(dominoes=12).startswith("12\n")
    with pytest.raises(ValueError, match="no grade `tough`"):
        sudominoku.generate(grade="tough")
    with pytest.raises(ValueError, match="only 36"):
        sudominoku.generate(dominoes=37)


def test_a_suggestion_makes_a_puzzle_unique():
    _, *given, singles = sudominoku.generate(seed=2, minimal=True).splitlines()

    def checked(lines):
        return sudominoku.check("\n".join([str(len(lines)), *lines, singles]))[0]

    record = checked(given[1:])
    added = ["{0} {2} {1} {3}".format(*it["digits"], *it["cells"]) for it in record["suggestion"]]
    assert (record["status"], checked(given[1:] + added)["status"]) == ("multiple", "unique")
    with pytest.raises(TimeoutError):
        sudominoku.check(f"0 {singles}", timeout=0)
