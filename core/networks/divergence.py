"""How far a learned distribution is from a known truth, or from held-out rows."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, seeded
from ..errors import whole_number
from .bayes_net import BayesNet
from .distribution import Distribution


@dataclass(frozen=True)
class Estimate:
    """A number in nats, with its standard error: 0 when it is exact."""

    value: float
    error: float = 0.0

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{self.value:.4g}" + (f" ± {self.error:.2g}" if self.error else "")


def _mean(values: Floats) -> Estimate:
    if not np.isfinite(values).all():
        return Estimate(math.inf)
    return Estimate(float(values.mean()), float(values.std() / math.sqrt(max(len(values) - 1, 1))))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Judges models by their mean log loss on fixed rows, coded as the models code them."""

    codes: Ints

    def __call__(self, model: Distribution) -> Estimate:
        return _mean(-model.log_evidence(self.codes))


class Divergence:
    """Judges models by KL(truth ‖ model), all on the same rows.

    Those are the whole domain if it has at most `rows` points, and otherwise `rows` draws.
    """

    def __init__(self, truth: BayesNet, rows: int = 20_000, seed: int = 0) -> None:
        self.truth, sizes = truth, truth.schema.sizes.tolist()
        self.exact = math.prod(sizes) <= whole_number("rows", rows, 2)
        if self.exact:
            codes: Ints = np.array(np.unravel_index(np.arange(math.prod(sizes)), sizes), np.int32)
        else:
            # A stream of its own: with the bare seed these would be the training rows.
            codes = truth.sample_codes(rows, seeded([whole_number("seed", seed), 1]))
        log_truth = truth.log_prob_of_codes(codes)
        self.codes, self.log_truth = codes[:, log_truth > -np.inf], log_truth[log_truth > -np.inf]

    def __call__(self, model: Distribution) -> Estimate:
        ours, theirs = self.truth.schema, model.schema
        same = (ours.columns, ours.states) == (theirs.columns, theirs.states)
        codes = self.codes if same else theirs.encode(ours.decode(self.codes))
        gaps = self.log_truth - model.log_prob_of_codes(codes)
        if not np.isfinite(gaps).all():
            return Estimate(math.inf)
        if self.exact:
            return Estimate(max(float(np.exp(self.log_truth) @ gaps), 0.0))
        if not same or min(table.min() for table in self.truth.tables) == 0:
            return _mean(gaps)
        # model/truth − 1 has mean 0, and near the truth it cancels nearly all the noise in the
        # gaps. Far from it, its tails are too heavy to trust, so it fades out as they spread.
        trust = math.exp(-gaps.var())
        return _mean(gaps + trust * np.expm1(np.minimum(-gaps, 700)))


def kl_divergence(
    truth: BayesNet, model: Distribution, rows: int = 20_000, seed: int = 0
) -> Estimate:
    """KL(truth ‖ model), in nats.

    Parameters
    ----------
    truth, model
        A `BayesNet`, and any network model on its columns.
    rows, seed
        The sum is exact if the domain has at most `rows` points, and otherwise is over so many
        rows, drawn with this seed.

    Returns
    -------
    Estimate
        Its `value`, and its standard `error`, which is 0 when it is exact.

    Examples
    --------
    >>> from hedgerow.core import generate_network
    >>> truth = generate_network("chain", 3)
    >>> kl_divergence(truth, truth)
    Estimate(value=0.0, error=0.0)
    """
    return Divergence(truth, rows, seed)(model)
