"""Problems for the tests and the benchmark."""

import itertools


def langford(n):
    return [[f"d{d}", f"s{s}", f"s{s + d + 1}"] for d in range(1, n + 1) for s in range(2 * n - d - 1)]


def queens(n):
    """The options, and the secondary items."""
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(n) for c in range(n)]
    return options, sorted({item for option in options for item in option[2:]})


def officers():
    """Euler's 36 officers: there is no solution, and no quick way to see that."""
    pairs = list(itertools.combinations(range(4), 2))
    return [
        [(a, b, values[a], values[b]) for a, b in pairs] for values in itertools.product(range(6), repeat=4)
    ]
