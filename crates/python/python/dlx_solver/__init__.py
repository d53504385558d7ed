"""Exact cover: choose options so that each item is covered exactly once.

>>> from dlx_solver import Problem
>>> problem = Problem({"lunch": ["starter", "main"], "pie": ["main", "pudding"], "trifle": ["pudding"]})
>>> problem.first()
['lunch', 'trifle']
"""

from . import compat, sudoku, sudominoku
from ._problem import Problem
from ._records import (
    Amount,
    Argument,
    Estimate,
    Explanation,
    Found,
    Interval,
    Priced,
    Progress,
    Representative,
    Soft,
    Subproblem,
)

__all__ = [
    "Amount",
    "Argument",
    "Estimate",
    "Explanation",
    "Found",
    "Interval",
    "Priced",
    "Problem",
    "Progress",
    "Representative",
    "Soft",
    "Subproblem",
    "compat",
    "sudoku",
    "sudominoku",
]
