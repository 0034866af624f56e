"""Sweeps too large for a shared server. A trial can't be stopped once begun, so each is short."""

import math
from collections.abc import Mapping
from typing import Any

from hedgerow.core import InputError
from hedgerow.viz.lab.design import Design

MOST_TRIALS = 2000
MOST_SECONDS = 3  # for one trial, roughly
NEIGHBOURS = 6  # of a node in a generated skeleton, other than a star's hub


def check_size(design: Design) -> None:
    if (trials := len(design.cells) * len(design.seeds)) > MOST_TRIALS:
        raise InputError(
            f"That is {trials:,} trials, and this page runs at most {MOST_TRIALS:,}. "
            "Use fewer values or seeds, or call sweep from Python."
        )
    # Only these grow exponentially. A skeleton proposed from data is made to be quick.
    if design.trial == "dags" or (design.trial == "chordal" and not design.data):
        cells = [{**design.fixed, **cell} for cell in design.cells]
        if max(_seconds(design, cell) for cell in cells) > MOST_SECONDS:
            raise InputError(
                "These networks have too many parent sets, or too large tables, for this page. "
                "Allow fewer parents, use add-α tables or fewer rows, or call sweep from Python."
            )


def _seconds(design: Design, cell: Mapping[str, Any]) -> float:
    """Each family counts every row, and weighs every cell of its table at every step of a grid."""
    if design.data:
        size, states = design.data.value.shape[1], design.data.states
    else:
        size, states = cell["variables"], cell["states"]
    nodes, neighbours = size, size - 1
    if design.trial == "chordal" and cell["shape"] == "star":
        nodes = 1
    elif design.trial == "chordal":
        neighbours = min(neighbours, 2 if cell["shape"] == "path" else NEIGHBOURS)
    nanoseconds = 10 * (cell["rounds"] + 10_000)
    a_cell = 400 * cell["steps"] if "steps" in cell else 100
    return (
        1e-9
        * nodes
        * sum(
            math.comb(neighbours, parents) * (nanoseconds + a_cell * states ** (parents + 1))
            for parents in range(cell["max_parents"] + 1)
        )
    )
