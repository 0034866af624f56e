"""K-snapshots of coins: checking them, drawing them, and their likelihood under each bias."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from ...arrays import Floats, Ints, Seed, chunks, log_sum_exp, seeded
from ...errors import InputError, whole_number
from ..bernstein import frequencies, log_binomial
from ..mixture import Mixture

MAX_TOSSES = 10**9
HISTOGRAM_TOSSES = 100_000  # Up to this, every number of heads can be listed.
MAX_COINS = 10**15
FREQUENCIES = 1.5  # Counts that sum to less are shares, of no one knows how many coins.
EXACT_COINS = 1e6
# Likelihoods are raised to this, so that their products neither vanish nor turn subnormal and slow.
LOG_FLOOR = -230.0


@dataclass(frozen=True, eq=False)
class Snapshots:
    """The distinct (heads, tosses) pairs, by tosses then heads, and how many coins showed each."""

    heads: Floats
    tosses: Floats
    counts: Floats

    @cached_property
    def shares(self) -> Floats:
        return self.counts / self.counts.sum()

    @property
    def most_tosses(self) -> int:
        return int(self.tosses[-1])

    def take(self, rows: slice | np.ndarray) -> "Snapshots":
        return Snapshots(self.heads[rows], self.tosses[rows], self.counts[rows])

    def as_coins(self) -> "Snapshots":
        """Bare frequencies are taken to be nearly exact."""
        if self.counts.sum() >= FREQUENCIES or (self.counts == 1).all():
            return self
        return Snapshots(self.heads, self.tosses, self.shares * EXACT_COINS)

    @cached_property
    def _exponents(self) -> Floats:
        heads, tails = self.heads, self.tosses - self.heads
        peak = xlogy(heads, heads / self.tosses) + xlogy(tails, tails / self.tosses)
        return np.array([heads, tails, -peak])

    def find(self, heads: Floats, tosses: Floats) -> tuple[Ints, np.ndarray]:
        """For each pair a row, and whether that row holds the pair."""
        own, keys = _keys(self.heads, self.tosses), _keys(heads, tosses)
        rows = own[:-1].searchsorted(keys)
        return rows, own[rows] == keys

    def log_kernel(self, biases: Floats) -> Floats:
        """ln of each row's likelihood over its largest possible one, of shape (biases, rows)."""
        logs = np.ones((len(biases), 3))
        logs[:, 0], logs[:, 1] = biases, 1 - biases
        logs[:, :2] = np.log(np.maximum(logs[:, :2], 1e-300))
        return logs @ self._exponents

    def kernel(self, biases: Floats) -> Floats:
        """The exponential of `log_kernel`."""
        logs = self.log_kernel(biases)
        return np.exp(np.maximum(logs, LOG_FLOOR, out=logs), out=logs)

    def log_joint(self, mixture: Mixture) -> Iterator[Floats]:
        """ln P(row, point), of shape (rows, points), a block of rows at a time."""
        with np.errstate(divide="ignore"):
            log_weights = np.log(mixture.weights)
        for rows in chunks(len(self.heads), len(log_weights)):
            yield log_binomial(self.heads[rows], self.tosses[rows], mixture.points) + log_weights

    def log_prob(self, mixture: Mixture) -> Floats:
        """ln P(each row's heads), binomial coefficients included."""
        return np.concatenate([*map(log_sum_exp, self.log_joint(mixture))])

    def log_likelihood(self, mixture: Mixture) -> float:
        """ln P(all the coins' heads), binomial coefficients included."""
        return float(self.counts @ self.log_prob(mixture))

    def thinned(self, tosses: int) -> Floats:
        """The expected histogram of heads in `tosses` of each coin's tosses, picked at random."""
        if self.tosses[0] == self.tosses[-1] == tosses:
            return np.bincount(self.heads.astype(int), self.counts, tosses + 1).astype(float)

        def log_choose(total: Floats, some: Floats | int) -> Floats:
            # Where there are too few to choose from, the last term is infinite.
            return gammaln(total + 1) - gammaln(some + 1) - gammaln(total - some + 1)

        kept, heads, total = np.arange(tosses + 1.0), self.heads[:, None], self.tosses[:, None]
        ways = log_choose(heads, kept) + log_choose(total - heads, tosses - kept)
        chances = np.exp(ways - ways.max(axis=1, keepdims=True))
        return self.counts / chances.sum(axis=1) @ chances


def check_rows(
    heads: ArrayLike, tosses: ArrayLike, counts: ArrayLike | None
) -> tuple[Floats, Floats, Floats]:
    """The three columns at full length; an impossible row is refused by its number."""
    _check_order(heads, tosses=tosses, counts=counts)
    heads = _column("heads", heads)
    tosses = _column("tosses", tosses, len(heads))
    counts = _column("counts", 1 if counts is None else counts, len(heads))
    for wrong, advice in [
        (heads % 1 != 0, "Heads must be a whole number."),
        (tosses % 1 != 0, "Tosses must be a whole number."),
        (heads > tosses, "A coin cannot show more heads than tosses."),
        (tosses > MAX_TOSSES, f"The limit is {MAX_TOSSES:,} tosses; past it, use heads / tosses."),
    ]:
        if wrong.any():
            row = int(wrong.argmax())
            raise InputError(
                f"Row {row + 1} has {heads[row]:.12g} heads in {tosses[row]:.12g} tosses. {advice}"
            )
    if counts.max() > MAX_COINS:
        raise InputError(f"Row {counts.argmax() + 1} has a count over {MAX_COINS:.0e}. Scale down.")
    return heads, tosses, counts


def check_snapshots(heads: ArrayLike, tosses: ArrayLike, counts: ArrayLike | None) -> Snapshots:
    """Check the rows, then merge equal ones and drop those that say nothing."""
    heads, tosses, counts = check_rows(heads, tosses, counts)
    used = (counts > 0) & (tosses > 0)
    if not used.any():
        raise InputError(
            f"Rows 1 to {len(heads):,} all have a count of 0 or no tosses. "
            "Give at least one tossed coin a positive count."
        )
    heads, tosses, merged = distinct_pairs(heads[used], tosses[used])
    return Snapshots(heads, tosses, np.bincount(merged, counts[used]).astype(float))


def distinct_pairs(heads: Floats, tosses: Floats) -> tuple[Floats, Floats, Ints]:
    """The distinct heads and tosses, by tosses then heads, and each row's number among them."""
    keys, rows = np.unique(_keys(heads, tosses), return_inverse=True)
    tosses, heads = np.divmod(keys, MAX_TOSSES + 1)
    return heads.astype(float), tosses.astype(float), rows


def _keys(heads: Floats, tosses: Floats) -> Ints:
    return tosses.astype(np.int64) * (MAX_TOSSES + 1) + heads.astype(np.int64)


def check_level(level: float) -> float:
    """The probability of an interval or a band."""
    if not (isinstance(level, float | np.floating) and 0 < level < 1):
        raise InputError(f"The level must be between 0 and 1, such as 0.95, not {level!r}.")
    return float(level)


def _check_order(heads: ArrayLike, **others: ArrayLike | None) -> None:
    """Rows are paired by position, which is in doubt if their labels would pair them otherwise."""
    for name, other in others.items():
        if not (isinstance(heads, pd.Series) and isinstance(other, pd.Series)):
            continue
        ours, theirs = heads.index, other.index
        if ours.equals(theirs):
            continue
        # Shifted numbers are what slicing leaves, but a name is a coin's own.
        if {*ours} == {*theirs} or (ours.dtype.kind == "O" and ours.isin(theirs).any()):
            raise InputError(
                f"The heads and the {name} list coins in different orders. Match them "
                f"with {name}.loc[heads.index], or pair them as they stand with {name}.to_numpy()."
            )


def _column(name: str, values: ArrayLike, rows: int | None = None) -> Floats:
    try:
        column = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must be numbers, one a row: {error}") from error
    if column.ndim == 0:
        column = np.full(rows or 1, column)
    if column.ndim > 1 or not column.size or len(column) != (rows or len(column)):
        wanted = f"one number, or {rows:,} as for heads" if rows else "one number a row"
        raise InputError(f"The {name} have shape {column.shape}. Give {wanted}.")
    wrong = ~(np.isfinite(column) & (column >= 0))
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(f"Row {row + 1} has {name} {column[row]:g}. Use a number, 0 or more.")
    return column


def toss_coins(
    truth: Mixture, tosses: int, coins: int, seed: Seed = 0
) -> tuple[np.ndarray, int, np.ndarray]:
    """Draw coins from the truth and toss each.

    The histogram is drawn directly, so the cost does not depend on the number of coins.

    Parameters
    ----------
    truth
        A mixture of biases.
    tosses, coins
        How often each coin is tossed, up to 100,000, and how many coins there are.
    seed
        A whole number or a NumPy generator.

    Returns
    -------
    heads, tosses, counts
        As `learn_coins` takes them: 0, 1, …, `tosses`, and how many coins showed each.

    Examples
    --------
    >>> toss_coins(Mixture([1.0], [1]), tosses=2, coins=10**9)
    (array([0, 1, 2]), 2, array([         0,          0, 1000000000]))
    """
    tosses = whole_number("tosses", tosses, 1, HISTOGRAM_TOSSES)
    coins = whole_number("coins", coins, 1, MAX_COINS)
    counts = seeded(seed).multinomial(coins, frequencies(truth, tosses))
    return np.arange(tosses + 1), tosses, counts


def to_angle(biases: Floats) -> Floats:
    """The angle in [0, π] on which the noise of K tosses is about 1/√K, whatever the bias."""
    return 2 * np.arcsin(np.sqrt(biases))


def to_bias(angles: Floats) -> Floats:
    """The inverse of `to_angle`."""
    return np.sin(angles / 2) ** 2
