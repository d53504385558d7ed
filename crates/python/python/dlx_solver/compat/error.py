"""The exceptions of `exact_cover.error`."""

__all__ = ["ExactCoverError", "NoSolution"]


class ExactCoverError(Exception):
    """The base of the errors of `exact_cover`."""


class NoSolution(ExactCoverError):
    """The matrix has no exact cover."""
