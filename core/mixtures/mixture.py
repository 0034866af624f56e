"""A distribution on finitely many coins or topics."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..words import counted


@dataclass(frozen=True, eq=False)
class Mixture:
    """A mixture of coins or of topics: weights on finitely many points.

    Parameters
    ----------
    points
        Shape (m,) on the line, or (m, words) on the simplex. They keep their order.
    weights
        m numbers of 0 or more, which are scaled to sum to one. Like the points they are copied,
        as a read-only float64 array.
    letters
        On the simplex, the vocabulary: a word for each column of `points`.

    Examples
    --------
    >>> Mixture([0.2, 0.7], [1, 3]).weights
    array([0.25, 0.75])
    """

    points: Floats
    weights: Floats
    letters: tuple[str, ...] | None = field(default=None, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        points, weights = _finite("points", self.points), _finite("weights", self.weights)
        if points.ndim not in (1, 2) or points.size == 0:
            raise InputError(
                "A mixture needs at least one point: a number for each coin, or a row of words' "
                "probabilities for each topic."
            )
        if weights.shape != points.shape[:1]:
            raise InputError(
                f"The mixture has {counted(len(points), 'point')} and "
                f"{counted(weights.size, 'weight')}. Give one weight for each point, in a list."
            )
        if weights.min() < 0:
            row = int(np.argmax(weights < 0))
            raise InputError(f"Row {row + 1} has weight {weights[row]:g}. Use 0 or more.")
        if (largest := weights.max()) == 0:
            raise InputError("Every row has weight 0. Give at least one a positive weight.")
        if self.letters is not None:
            object.__setattr__(self, "letters", tuple(self.letters))
            if points.shape[1:] != (len(self.letters),):
                raise InputError("Name one word for each column of the mixture's points.")
        weights /= largest  # so that the sum cannot overflow
        weights /= weights.sum()
        for name, values in ("points", points), ("weights", weights):
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    def cdf(self, at: ArrayLike) -> Floats:
        """The weight at or below each of `at`, for a mixture on the line.

        Parameters
        ----------
        at
            A number, or an array of them.

        Returns
        -------
        ndarray
            The cumulative distribution function, in the shape of `at`.

        Examples
        --------
        >>> Mixture([0.7, 0.2], [3, 1]).cdf([0.0, 0.2, 1.0])
        array([0.  , 0.25, 1.  ])
        """
        if self.points.ndim != 1:
            raise InputError("Only a mixture on the line has a CDF. Give one number a point.")
        order = np.argsort(self.points)
        totals = np.concatenate([[0.0], self.weights[order].cumsum()])
        return (totals / totals[-1])[np.searchsorted(self.points[order], np.asarray(at), "right")]


def same_vocabulary(first: Mixture, second: Mixture) -> tuple[Mixture, Mixture]:
    """If both name their words, the two mixtures on the union of them, the first's words first."""
    if first.letters is None or second.letters is None or first.letters == second.letters:
        return first, second
    vocabulary = tuple(dict.fromkeys(first.letters + second.letters))
    column = {word: place for place, word in enumerate(vocabulary)}

    def widened(mixture: Mixture, words: tuple[str, ...]) -> Mixture:
        points = np.zeros((len(mixture.weights), len(vocabulary)))
        np.add.at(points.T, [column[word] for word in words], mixture.points.T)
        return Mixture(points, mixture.weights, letters=vocabulary)

    return widened(first, first.letters), widened(second, second.letters)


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
