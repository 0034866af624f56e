"""Learn a mixture of networks, choosing what the caller leaves open on held-out rows."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, seeded
from ..structures.space import Structures
from ..structures.trees import Trees
from .experts import Experts, checked_rate, default_tables, experts_for
from .mixture import NetworkMixture
from .tables import AddAlpha, Tables

FOLDS = 5
# The search starts where η × rows is this, and moves in powers of two.
FIRST_EVIDENCE = 256
ALPHA_POWERS = range(-4, 13)
# Held-out rows × families for each setting tried, within the limits on rows.
HELD_OUT_WORK, FEWEST_HELD_OUT, MOST_HELD_OUT = 10**7, 40, 2000


def learn_network(
    table: pd.DataFrame,
    structures: Structures = Trees(),
    tables: Tables | None = None,
    eta: float | None = None,
    seed: int = 0,
) -> NetworkMixture:
    """EWA's prediction after all the rows of `table`, over every structure and table at once.

    If `tables` or `eta` is left out, α or η is chosen by cross-validation on these rows; the
    result's `tables`, `eta` and `tuning` say what was chosen and what was tried. The tables are
    then `AddAlpha`, balanced unless the structures are `Trees`, whose arrows mean nothing.

    >>> table = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20, "c": [0, 0, 1, 1] * 10})
    >>> mix = learn_network(table, tables=AddAlpha(1.0), eta=1.0)
    >>> mix.edge_probabilities().loc["a"].round(2).tolist()
    [0.0, 1.0, 0.5]
    """
    rate = None if eta is None else checked_rate("eta", eta)
    start = default_tables(structures)
    experts, codes = experts_for(table, structures, tables or start)
    counts = experts.cells.count(codes)
    if tables is not None and rate is not None:
        return NetworkMixture(experts, counts, rate)
    search = _Search(experts, codes, counts, seed)
    tables, rate = search.run(None if tables else start, rate)
    return NetworkMixture(replace(experts, tables=tables), counts, rate, search.report())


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
            (codes[:, part], counts - experts.cells.count(codes[:, part])) for part in parts
        ]
        self.tried: dict[tuple[Tables, float], Floats] = {}

    def scores(self, tables: Tables, eta: float) -> Floats:
        if (tables, eta) not in self.tried:
            experts = replace(self.experts, tables=tables)
            parts = [
                NetworkMixture(experts, rest, eta).log_prob_of_codes(held)
                for held, rest in self.folds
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
