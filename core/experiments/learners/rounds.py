"""The settings that every learner with rounds has."""

import math
from dataclasses import replace

from ..settings import Setting

ROUNDS = Setting(
    "Rounds",
    1000,
    (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000),
    swept=(100, 1000, 10_000),
    symbol="T",
    log=True,
    size=True,
    tied=["data"],
    in_lab=1000,
)
ETA = Setting(
    "Learning rate",
    1.0,
    (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0),
    swept=(0.01, 0.03, 0.1, 0.3, 1.0),
    symbol="η",
    log=True,
    help="A weight is exp(−η × total loss).",
)
THEORY = Setting(
    "RWM at the theory's rate",
    False,
    help="√(8 ln N / T) / R, the rate that RWM's bound is best at. Otherwise RWM uses η.",
)
STEPS = Setting("Grid steps", 12, range(4, 41), swept=(6, 10, 20, 30), log=True)
FLOOR = Setting(
    "Clipping, in steps",
    1,
    range(1, 5),
    help="The least chance that an expert may give an outcome.",
)


def rounds_of_data(rows: int, most: float = math.inf) -> Setting:
    """The rounds on data: by default all its rows, of which the app takes the `most`."""
    taken = int(min(rows, most))
    return replace(
        ROUNDS,
        label="Rows",
        default=rows,
        options=sorted({1, taken, *(rung for rung in ROUNDS.options if rung < taken)}),
        swept=sorted({math.ceil(taken / 2**halvings) for halvings in range(5)}),
        on_page=taken,
        in_lab=taken,
    )
