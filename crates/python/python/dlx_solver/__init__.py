"""Exact cover: choose options so that each item is covered exactly once.

>>> from dlx_solver import Problem
>>> problem = Problem({"lunch": ["starter", "main"], "pie": ["main", "pudding"], "trifle": ["pudding"]})
>>> problem.first()
['lunch', 'trifle']
"""

from . import compat, sudoku, sudominoku
from ._problem import Problem
from ._records import Argument, Explanation, Priced, Progress

__all__ = ["Argument", "Explanation", "Priced", "Problem", "Progress", "compat", "sudoku", "sudominoku"]
