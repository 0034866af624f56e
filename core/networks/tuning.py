"""Fit an exact mixture, choosing what the caller leaves open on held-out rows."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, seeded
from ..encoding import Schema
from ..structures.forests import Forests
from ..structures.prim import prim
from ..structures.space import Structures
from ..structures.trees import Trees
from .blanks import completions_by, mean_counts
from .experts import Experts, experts_on
from .gains import mutual_information
from .mixture import NetworkMixture
from .pairs import pair_counts
from .tables import AddAlpha, BDe, Tables

FOLDS = 5
# The search starts where η × rows is this, and moves in powers of two.
FIRST_EVIDENCE = 256
FIRST_TABLES = BDe(4.0, smoothing=1.0)
ALPHA_POWERS = range(-4, 15)
# Scoring a row costs the cube of the columns, and a part of a wide table says as much of α and η.
MOST_TUNED_COLUMNS = 200
# Held-out rows × families for each setting tried, within the limits on rows.
HELD_OUT_WORK, FEWEST_HELD_OUT, MOST_HELD_OUT = 10**7, 40, 2000


def fit_exact(
    schema: Schema,
    codes: Ints,
    structures: Structures,
    tables: Tables | None,
    rate: float | None,
    seed: int,
) -> NetworkMixture:
    """Whichever of `tables` and `rate` is None is cross-validated."""
    experts = experts_on(schema, structures, tables or FIRST_TABLES).centred_on(codes)
    drawn = completions_by(experts, codes, seed)
    codes, counts = drawn[0], mean_counts(experts, drawn)
    if tables is not None and rate is not None:
        return NetworkMixture(experts, counts, rate)
    if isinstance(structures, Forests | Trees) and len(codes) > MOST_TUNED_COLUMNS:
        kept = _related_columns(codes, schema.sizes)
        part = Schema(tuple(kept), tuple(schema.states[column] for column in kept))
        tuned = fit_exact(part, codes[kept], structures, tables, rate, seed)
        return NetworkMixture(
            replace(experts, tables=tuned.tables), counts, tuned.eta, tuned.tuning
        )
    own_counts = counts if len(drawn) == 1 else experts.cells.count(codes)
    search = _Search(experts, codes, own_counts, seed)
    tables, rate = search.run(None if tables else FIRST_TABLES, rate)
    return NetworkMixture(replace(experts, tables=tables), counts, rate, search.report())


def _related_columns(codes: Ints, sizes: Ints) -> list[int]:
    """A connected part of Chow-Liu's tree. Columns picked at random would lose their neighbours."""
    order = prim(mutual_information(pair_counts(codes, sizes), sizes))[0]
    return order[:MOST_TUNED_COLUMNS].tolist()


class _Search:
    """A pattern search over η and α by held-out log-likelihood."""

    def __init__(self, experts: Experts, codes: Ints, counts: Floats, seed: int) -> None:
        self.experts, self.rows = experts, codes.shape[1]
        budget = np.clip(
            HELD_OUT_WORK // len(experts.space.families), FEWEST_HELD_OUT, MOST_HELD_OUT
        )
        held = seeded(seed).permutation(self.rows)[:budget]
        parts = np.array_split(held, min(math.ceil(FOLDS * len(held) / self.rows), len(held)))
        self.folds = [
            (
                codes[:, part],
                experts.centred_on(np.delete(codes, part, axis=1)),
                counts - experts.cells.count(codes[:, part]),
            )
            for part in parts
        ]
        self.tried: dict[tuple[Tables, float], Floats] = {}

    def scores(self, tables: Tables, eta: float) -> Floats:
        if (tables, eta) not in self.tried:
            parts = [
                NetworkMixture(replace(experts, tables=tables), rest, eta).log_prob_of_codes(held)
                for held, experts, rest in self.folds
            ]
            self.tried[tables, eta] = np.concatenate(parts)
        return self.tried[tables, eta]

    def run(self, start: AddAlpha | None, given_eta: float | None) -> tuple[Tables, float]:
        """Search α from `start` unless it is None, and η unless it is given."""
        tables = self.experts.tables
        etas = [2.0**power for power in range(-math.ceil(math.log2(self.rows)) - 1, 1)]
        eta = given_eta or min(
            etas, key=lambda eta: abs(math.log(eta * self.rows / FIRST_EVIDENCE))
        )
        if given_eta is None:
            eta = etas[self._climb([(tables, other) for other in etas], etas.index(eta), stride=1)]
        if start is not None:
            kinds = [replace(start, alpha=2.0**power) for power in ALPHA_POWERS]
            tables = kinds[
                self._climb([(kind, eta) for kind in kinds], kinds.index(start), stride=2)
            ]
        if given_eta is None:
            # η = 1 gives true posterior probabilities: keep it unless a lower rate clearly wins.
            gains = self.scores(tables, eta) - self.scores(tables, 1.0)
            if gains.mean() <= gains.std() / math.sqrt(len(gains)):
                eta = 1.0
        return tables, eta

    def _climb(self, ladder: list[tuple[Tables, float]], at: int, stride: int) -> int:
        """Step along the ladder, in whichever direction helps, while it does."""
        first = at
        for step in (-stride, stride):
            while 0 <= at + step < len(ladder) and (
                self.scores(*ladder[at + step]).mean() > self.scores(*ladder[at]).mean() + 1e-4
            ):
                at += step
            if at != first:
                break
        return at

    def report(self) -> pd.DataFrame:
        rows = [(tables, eta, -scores.mean()) for (tables, eta), scores in self.tried.items()]
        return pd.DataFrame(rows, columns=["tables", "eta", "held_out_loss"])
