"""The Python package beside xcover and exact_cover, in one process.

Its argument is the output of `dlx polyomino export --board 6x10`. Each time includes building the problem.
"""

import random
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import exact_cover
import numpy as np
import xcover

from dlx_solver import Problem


def best(work: Callable[[], object]) -> tuple[float, object]:
    """The least time of a few runs, and the answer."""
    answers: list[object] = []
    times: list[float] = []
    while sum(times) < 2 and len(times) < 10:
        times.append(timeit.timeit(lambda: answers.append(work()), number=1))
    return min(times), answers[0]


def compare(name: str, options: list[list[str]], secondary: list[str]) -> None:
    """Prints a row of the table."""
    # exact_cover has no secondary items, so each gets an option of its own.
    items = sorted({item for option in options for item in option})
    slack = [[item] for item in secondary]
    matrix = np.array([[item in option for item in items] for option in options + slack])

    runs = [
        best(lambda: Problem(options, secondary=secondary).count()),
        best(lambda: sum(1 for _ in Problem(options, secondary=secondary).solutions())),
        best(lambda: sum(1 for _ in xcover.covers(options, secondary=secondary))),
        best(partial(exact_cover.get_solution_count, matrix)),
    ]
    if len({answer for _, answer in runs}) > 1:
        sys.exit(f"on {name} the answers differ: {runs}")

    count, listing, by_xcover, by_exact_cover = (seconds for seconds, _ in runs)
    counting = f"{count:.3f} | {by_xcover / count:.0f} | {by_exact_cover / count:.0f}"
    print(f"| {name} | {counting} | {listing:.3f} | {by_xcover / listing:.1f} |")


def compare_all(pentominoes: Path) -> None:
    # xcover is compiled at its first call, which must not be timed.
    list(xcover.covers([[1], [2], [1, 2]]))
    print("| problem | count, s | ratio to xcover | ratio to exact_cover | listing, s | ratio to xcover |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")

    # The export has comments, then the items, and then the options.
    lines = [line for line in pentominoes.read_text().splitlines() if not line.startswith("|")]
    placements = [line.split() for line in lines[1:]]
    compare("pentominoes 6x10", placements, [])

    queens = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(13) for c in range(13)]
    diagonals = sorted({item for option in queens for item in option[2:]})
    compare("queens 13", queens, diagonals)

    langford = [[f"d{d}", f"s{s}", f"s{s + d + 1}"] for d in range(1, 13) for s in range(23 - d)]
    compare("Langford 12", langford, [])


def time_building() -> None:
    """Times a very small problem and a very large one."""
    six = [list(option) for option in ("cef", "adg", "bcf", "ad", "bg", "deg")]
    small = min(timeit.repeat(lambda: Problem(six).first(), number=1000, repeat=20)) / 1000
    print(f"\nsix options, built and solved: {1e6 * small:.1f} microseconds")

    names = [f"item {at}" for at in range(200_000)]
    rng = random.Random(1)
    million = [rng.sample(names, 5) for _ in range(1_000_000)]
    large, _ = best(lambda: Problem(million))
    print(f"a million options of five items, built: {large:.2f} s")


def main() -> None:
    compare_all(Path(sys.argv[1]))
    time_building()


if __name__ == "__main__":
    main()
