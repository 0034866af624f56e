"""How many groups? One chain a fold comes down a ladder of k, scoring held-out rows at each."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, log_sum_exp, seeded
from ...data.schema import Schema
from ...workers import Progress, run_all
from ..folds import CLEAR, held_out_folds, shortfalls
from ..network_average import NetworkAverage
from .chain import Chain, pooled
from .effort import Effort

FIRST_SWEEPS, SCORED_SWEEPS = 10, 2
# The descent stops once a rung is this many standard errors behind the best.
HOPELESS = 6.0


@dataclass(frozen=True, eq=False)
class Choice:
    """The held-out log-probabilities (ks, rows) of each number of groups tried, ascending."""

    ks: Ints
    scores: Floats

    @property
    def plausible(self) -> np.ndarray:
        """Which are not clearly behind the best."""
        gaps, errors = shortfalls(self.scores)
        return gaps <= CLEAR * errors

    @property
    def fewest(self) -> int:
        return int(self.ks[self.plausible][0])

    @property
    def most(self) -> int:
        return int(self.ks[self.plausible][-1])

    def averaged_scores(self) -> Floats:
        """Of the average of the plausible models, which is what the final chains make."""
        return _log_mean(self.scores[self.plausible])

    def report(self) -> pd.DataFrame:
        gaps, errors = shortfalls(self.scores)
        losses = -self.scores.mean(axis=1)
        return pd.DataFrame(
            {"k": self.ks, "held_out_loss": losses, "behind_best": gaps, "standard_error": errors}
        )


def choose_k(
    schema: Schema,
    codes: Ints,
    seed: int,
    executor: Executor | None = None,
    progress: Progress | None = None,
    ladder: Sequence[int] | None = None,
) -> Choice:
    """Try a descending `ladder` in full, or else the usual one until fewer groups are hopeless."""
    effort, folds = Effort.of(schema.sizes, codes.shape[1]), held_out_folds(codes, seed)
    stops_early = ladder is None and len(folds) == 1
    ks = list(ladder or effort.ladder())
    jobs = [
        partial(_descend, schema, *fold, ks, stops_early, [seed, index])
        for index, fold in enumerate(folds)
    ]
    parts = run_all(jobs, executor, progress, "Choosing how many groups", effort.is_long(ks[0]))
    scores = np.hstack(parts)
    return Choice(np.array(ks[: len(scores)])[::-1], scores[::-1])


def _descend(
    schema: Schema, rest: Ints, held: Ints, ks: list[int], stops_early: bool, seed: list[int]
) -> Floats:
    rng = seeded(seed)
    chain = Chain(schema, Effort.of(schema.sizes, rest.shape[1]).part_of(rest, rng), ks[0], rng)
    chain.run(FIRST_SWEEPS)
    scores: list[Floats] = []
    for k in ks:
        chain.descend(k)
        average = NetworkAverage(schema, pooled(chain.run(SCORED_SWEEPS)))
        scores.append(average.log_evidence(held))
        gaps, errors = shortfalls(np.array(scores))
        if stops_early and gaps[-1] > HOPELESS * errors[-1]:
            break
    return np.array(scores)


def _log_mean(scores: Floats) -> Floats:
    return log_sum_exp(scores, 0) - np.log(len(scores))
