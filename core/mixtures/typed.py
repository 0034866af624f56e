"""A mixture typed as text, short enough to live in a link: `point: weight` on each line."""

import re

import numpy as np

from ..errors import InputError
from ..typed_numbers import typed_number
from ..words import counted, shortened
from .mixture import Mixture

MOST_POINTS = 12


def read_mixture(name: str, text: str, words: int = 1) -> Mixture:
    """Biases from 0 to 1, or with several `words` their shares, which are scaled to sum to 1.

    Lines may also end in semicolons. A missing weight is 1.
    """
    lines = [line.strip() for line in re.split(r"[\n;]", text) if line.strip()]
    example = "0.25: 2" if words == 1 else " ".join(["1"] * words) + ": 2"
    if not 1 <= len(lines) <= MOST_POINTS:
        given = counted(len(lines), "line")
        raise InputError(f"{name} has {given}. Give 1 to {MOST_POINTS}, each like “{example}”.")
    points, weights = [], []
    for number, line in enumerate(lines, 1):
        place, _, weight = line.partition(":")
        try:
            point = [_number(part, text) for part in re.split(r",?\s+", place.strip())]
            weights.append(_number(weight.strip() or "1", text))
        except InputError as doubt:
            raise InputError(f"Line {number} of {name}: {doubt}") from None
        except (ValueError, ArithmeticError):
            point = []
        if len(point) != words or not (point[0] <= 1 if words == 1 else any(point)):
            what = "a bias from 0 to 1" if words == 1 else f"{words} shares, not all 0"
            raise InputError(
                f"Line {number} of {name} is “{shortened(line, 30)}”. Write {what}, a colon and a "
                f"weight of 0 or more, like “{example}”."
            )
        points.append(point[0] if words == 1 else [share / sum(point) for share in point])
    if not any(weights):
        raise InputError(f"Every line of {name} has weight 0. Give one a positive weight.")
    return Mixture(np.array(points), np.array(weights))


def _number(part: str, text: str) -> float:
    value = typed_number(part, among=text)
    if not 0 <= value < 1e100:
        raise ValueError(part)
    return value
