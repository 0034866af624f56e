"""A distribution on finitely many coins or topics."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError


@dataclass(frozen=True, eq=False)
class Mixture:
    """Weights on points: shape (m,) on the line, or (m, letters) on the simplex.

    The points keep their order. The weights are any non-negative numbers, and are scaled to sum
    to one. Both are copied, as read-only float64 arrays.

    >>> Mixture([0.2, 0.7], [1, 3]).weights
    array([0.25, 0.75])
    """

    points: Floats
    weights: Floats

    def __post_init__(self) -> None:
        points, weights = _finite("points", self.points), _finite("weights", self.weights)
        if points.ndim not in (1, 2) or points.size == 0:
            raise InputError(
                f"The points have shape {points.shape}. Give at least one point: "
                "a number each, or a row of letters' probabilities each."
            )
        if weights.shape != points.shape[:1]:
            raise InputError(
                f"There are {len(points):,} points but the weights have shape {weights.shape}. "
                "Give one weight for each point."
            )
        if weights.min() < 0:
            row = int(np.argmax(weights < 0))
            raise InputError(f"Row {row + 1} has weight {weights[row]:g}. Use 0 or more.")
        if (largest := weights.max()) == 0:
            raise InputError("Every row has weight 0. Give at least one a positive weight.")
        weights /= largest  # so that the sum cannot overflow
        weights /= weights.sum()
        for name, values in ("points", points), ("weights", weights):
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    def cdf(self, at: ArrayLike) -> Floats:
        """The weight at or below each of `at`, for a mixture on the line.

        >>> Mixture([0.7, 0.2], [3, 1]).cdf([0.0, 0.2, 1.0])
        array([0.  , 0.25, 1.  ])
        """
        if self.points.ndim != 1:
            raise InputError("Only a mixture on the line has a CDF. Give one number a point.")
        order = np.argsort(self.points)
        totals = np.concatenate([[0.0], self.weights[order].cumsum()])
        return (totals / totals[-1])[np.searchsorted(self.points[order], np.asarray(at), "right")]


def _finite(name: str, values: ArrayLike) -> Floats:
    try:
        array = np.array(values, dtype=float, ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must be numbers, as many in each row: {error}") from error
    if not np.isfinite(array).all():
        place = tuple(np.argwhere(~np.isfinite(array))[0])
        raise InputError(
            f"Row {place[0] + 1} of the {name} holds {array[place]}. Use a finite number."
        )
    return array
