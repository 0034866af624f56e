"""The Chordal page's rows: drawn from a known network, or taken from a table."""

from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from hedgerow.core import generate_chordal_network, textbook_network
from hedgerow.core.networks.chordal_truths import CHORDAL_SHAPES
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached
from hedgerow.viz.networks.study import ROUNDS, Rows, generated_rows, picked_rows

TEXTBOOK = ("burglary", "asia")
MOST_COLUMNS = 100
MOST_VALUES = 1_000_000  # rows × columns
# Burglaries and earthquakes are rare, so their arrows need many rows.
LONG_ROUNDS = [*ROUNDS, 20_000, 50_000]


@dataclass(frozen=True)
class Truth:
    """A textbook network or the arguments of `generate_chordal_network`, and the rows to draw."""

    shape: str
    rounds: int
    arguments: tuple[int, int, int, float] | tuple[()] = ()


def truth_controls(page: Page) -> Truth:
    shapes = [*CHORDAL_SHAPES, *TEXTBOOK]
    shape = page.choice("shape", "Truth", shapes, "random chordal", format_func=str.capitalize)
    rounds = page.ladder("rounds", "Rounds", LONG_ROUNDS, 1000)
    if shape in TEXTBOOK:
        return Truth(shape, rounds)
    with st.expander("The truth's size"):
        arguments = (
            page.slider("variables", "Variables", 3, 40, 7),
            page.slider("true_parents", "Most parents in the truth", 1, 3, 2),
            page.slider("states", "States each", 2, 5, 2),
            page.slider("strength", "Strength", 0.0, 1.0, 0.8, step=0.05),
        )
    return Truth(shape, rounds, arguments)


@cached
def chordal_rows(data: Picked | Truth, seed: int) -> Rows:
    if isinstance(data, Picked):
        size = min(data.data.shape[1], MOST_COLUMNS)
        rows, most = picked_rows(data, MOST_COLUMNS, _judged(size), seed), MOST_VALUES // size
        if len(rows.train) <= most:
            return rows
        source = [*rows.source, f"train = train[:{most}]"]
        return replace(rows, train=rows.train[:most], source=source)
    if data.arguments:
        arguments = data.shape, *data.arguments, seed
        truth, code = generate_chordal_network(*arguments), f"generate_chordal_network{arguments}"
    else:
        truth, code = textbook_network(data.shape), f"textbook_network({data.shape!r})"
    return generated_rows(truth, code, data.rounds, _judged(len(truth.tables)), seed)


def _judged(variables: int) -> int:
    return int(np.clip(300_000 // variables**2, 100, 2000))
