"""The slides' clipping and bucketing: a finite set of distributions to serve as experts."""

import math
from itertools import chain, combinations

import numpy as np

from ..arrays import Floats
from ..errors import InputError, whole_number

MAX_CELLS = 10_000_000


def clipped_grid(states: int, steps: int, floor: int = 1) -> Floats:
    """Every distribution (j₁ … j_k) / steps with whole j ≥ floor, one a row.

    Parameters
    ----------
    states
        The number of outcomes, k.
    steps
        Probabilities are multiples of 1 / steps.
    floor
        The clipping: no loss exceeds ln(steps / floor). A floor of 0 turns it off.

    Returns
    -------
    ndarray
        Experts × states.

    Examples
    --------
    >>> clipped_grid(states=2, steps=4)
    array([[0.75, 0.25],
           [0.5 , 0.5 ],
           [0.25, 0.75]])
    """
    states = whole_number("states", states, 1, 1000)
    steps = whole_number("steps", steps, 1, MAX_CELLS)
    floor = whole_number("floor", floor)
    spare = steps - states * floor
    if spare < 0:
        raise InputError(
            f"Clipping each of {states} states at {floor} takes {states * floor} steps, and the "
            f"grid has {steps}. Clip less, or add steps."
        )
    size = math.comb(spare + states - 1, states - 1)
    if size * states > MAX_CELLS:
        raise InputError(
            f"{steps:,} steps on {states} states make more than {MAX_CELLS // states:,} experts. "
            "Use fewer steps."
        )
    # Stars and bars: the gaps between states − 1 bars share out the spare steps.
    bars = chain.from_iterable(combinations(range(spare + states - 1), states - 1))
    places = np.fromiter(bars, int).reshape(size, states - 1)
    gaps = np.diff(places, axis=1, prepend=-1, append=spare + states - 1) - 1
    return (gaps[:, ::-1] + floor) / steps
