"""How many groups? One chain a fold comes down a ladder of k, scoring held-out rows at each."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, log_sum_exp, seeded
from ...encoding import Schema
from ...workers import Progress, run_all
from ..folds import CLEAR, held_out_folds, shortfalls
from ..network_average import NetworkAverage
from .chain import SETTLING_SWEEPS, Chain, best_of, pooled, warm_chain
from .effort import Effort

SCORED_SWEEPS, SECOND_TRY_SWEEPS = 2, 8
# The descent stops once a rung is this many standard errors behind the best.
HOPELESS = 6.0
# Of the numbers of groups that a person can take in, the few are tried first, briskly. They are
# enough if this many of them are above the one chosen.
MOST_READABLE, FEW, SPARE_RUNGS = 12, 6, 3
# A brisk search does not try again a rung that is this many standard errors behind, if the rows
# were this sure of their groups on the rung above: chains settle quickly on groups so far apart.
FAR, SURE = 4.0, 0.95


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


@dataclass(frozen=True)
class _Search:
    ks: list[int]  # descending
    brisk: bool
    stops_early: bool


def choose_k(
    schema: Schema,
    codes: Ints,
    seed: int,
    executor: Executor | None = None,
    progress: Progress | None = None,
    most: int | None = None,
    brisk: bool = False,
) -> Choice:
    """Try every k up to `most`, or else the ladder until fewer groups are hopeless."""
    effort, folds = Effort.of(schema.sizes, codes.shape[1]), held_out_folds(codes, seed)
    ks = [k for k in effort.ladder() if k <= (most or k)]
    search = _Search(ks, brisk, stops_early=not most and len(folds) == 1)
    jobs = [
        partial(_descend, schema, *fold, search, seed, index) for index, fold in enumerate(folds)
    ]
    parts = run_all(jobs, executor, progress, "Choosing how many groups", effort.is_long(ks[0]))
    scores = np.hstack(parts)
    return Choice(np.array(ks[: len(scores)])[::-1], scores[::-1])


def readable_choice(schema: Schema, codes: Ints, seed: int) -> Choice:
    """Among a few groups; or if more may do better, among as many as a person can take in."""
    few = choose_k(schema, codes, seed, most=FEW, brisk=True)
    best = few.ks[few.scores.mean(axis=1).argmax()]
    if few.ks[-1] < FEW or (best < FEW and few.fewest + SPARE_RUNGS <= FEW):
        return few
    return choose_k(schema, codes, seed, most=MOST_READABLE)


def _descend(
    schema: Schema, rest: Ints, held: Ints, search: _Search, seed: int, fold: int
) -> Floats:
    rng, effort, ks = seeded([seed, fold]), Effort.of(schema.sizes, rest.shape[1]), search.ks
    # A short ladder leaves a plain start few sweeps to find edges in, so every other fold has none.
    plain_start = not effort.is_long(ks[0]) and not (search.brisk and fold % 2)
    chain = warm_chain(schema, rest, ks[0], rng, plain_start)
    chain.settle(SETTLING_SWEEPS)
    scores: list[Floats] = []

    def score(chain: Chain) -> Floats:
        return NetworkAverage(schema, pooled(chain.settle(SCORED_SWEEPS))).log_evidence(held)

    def is_behind(errors_allowed: float) -> bool:
        gaps, errors = shortfalls(np.array(scores))
        return bool(gaps[-1] > errors_allowed * errors[-1])

    was_behind = False
    for k in ks:
        was_sure = search.brisk and chain.sureness() > SURE
        chain.descend(k)
        scores.append(score(chain))
        # The first rung to fall behind may only have dropped the wrong group: try it afresh.
        in_doubt = is_behind(CLEAR) and not (was_sure and is_behind(FAR))
        if in_doubt and not was_behind and k > 1 and not effort.is_long(k):
            fresh = warm_chain(schema, rest, k, rng, not chain.plain_start)
            fresh.settle(SECOND_TRY_SWEEPS)
            if best_of([chain.fit(), fresh.fit()]):
                chain, scores[-1] = fresh, score(fresh)
        was_behind = is_behind(CLEAR)
        if search.stops_early and is_behind(HOPELESS):
            break
    return np.array(scores)


def _log_mean(scores: Floats) -> Floats:
    return log_sum_exp(scores, 0) - np.log(len(scores))
