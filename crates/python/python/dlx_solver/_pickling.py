"""The stored form of a problem: arguments for the public constructor, and a state for what those cannot say.

Users keep pickles, so every version stays readable:

- Version 1 gave the constructor the costs themselves. Later ones give it units, and the state has the unit.
- Version 4 is for a job that keeps its soft bounds, which no earlier job did. Any other problem is written
  as version 3.
"""

from collections.abc import Hashable
from typing import Any

from ._costs import Unit
from ._model import Model
from ._records import Amount, Soft

USUAL_VERSION = 3
LATEST_VERSION = 4


def stored(model: Model) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    """The options for the constructor, its keywords, and the state."""
    sides_of_items, entries_of_options, cost_units, constant = model.core.contents()

    primary = {}
    secondary = []
    for item, sides in zip(model.items, sides_of_items, strict=True):
        if sides is None:
            secondary.append(item)
        else:
            primary[item] = Soft(*sides)

    rows = []
    for entries in entries_of_options:
        rows.append({model.items[at]: _mark(model, colour, times) for at, colour, times in entries})
    options = rows if model.labels is None else dict(zip(model.labels, rows, strict=True))

    keywords = {"primary": primary, "secondary": secondary, "costs": cost_units}
    return options, keywords, _state(model, constant)


def _mark(model: Model, colour: int | None, times: int) -> Hashable:
    """What an option maps an item to: a colour, an amount or neither."""
    if colour is None:
        return Amount(times) if times > 1 else None
    # The colours of a problem from a file have no names.
    return model.colours[colour] if model.colours else colour


def _state(model: Model, constant: int) -> dict[str, Any]:
    state: dict[str, Any] = {
        "version": USUAL_VERSION,
        "_parts": model.parts,
        "unit": (model.unit.kind, model.unit.places),
        "constant": constant,
        "maximize": model.maximize,
        "rounding": model.rounding,
    }
    if model.is_job and model.core.keeps_soft_bounds():
        state["version"] = LATEST_VERSION
        state["keeps_soft"] = True
    return state


def restore(model: Model, state: dict[str, Any]) -> None:
    """Completes the model that the constructor has made."""
    if state.get("version", 1) > LATEST_VERSION:
        raise ValueError(f"this problem was pickled by a later release, in version {state['version']}")

    model.parts = state["_parts"]
    model.maximize = state.get("maximize", False)
    model.rounding = state.get("rounding")
    if "unit" in state:
        model.unit = Unit(*state["unit"])
    if state.get("constant"):
        model.core = model.core.repriced(1, state["constant"])
    if model.is_job and not state.get("keeps_soft"):
        model.core = model.core.relaxed()
