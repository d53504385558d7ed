import csv

import pytest

from dlx_solver import Problem, sudoku, sudominoku

CASES = [(sudoku, "...3..4114..3..."), (sudominoku, sudominoku.generate(seed=1, dominoes=20))]


@pytest.mark.parametrize(("module", "text"), CASES)
def test_chosen_rows_give_the_grid(module, text):
    header, *rows = csv.reader(module.export(text, "csv").splitlines())
    options = {row[0]: [name for name, bit in zip(header, row, strict=True) if bit == "1"] for row in rows}
    labels = Problem(options).first()
    numbers = Problem(list(options.values())).first()
    assert [module.decode(text, labels)] == [module.decode(text, numbers)] == module.solve(text)
    assert len([line for line in module.export(text).splitlines() if line[0] != "|"]) == 1 + len(rows)
    with pytest.raises(ValueError, match="no row covers"):
        module.decode(text, numbers[1:])
    with pytest.raises(ValueError, match="the text has 2"):
        module.export(f"{text}\n{text}")


@pytest.mark.parametrize(("module", "text"), CASES)
def test_compare_has_a_row_for_each_engine(module, text):
    rows = module.compare(text, by_size=True)
    assert [row["engine"] for row in rows] == ["backtrack", "links", "bits", "auto"]
    assert all(row["checked"] == 1 and row["size"] in (6, 20) for row in rows)
    with pytest.raises(TimeoutError):
        module.compare(text, timeout=0)
