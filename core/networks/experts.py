"""The experts of the one learner: every structure of a class, with every table of a kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, chunks
from ..encoding import Schema, encode_table
from ..errors import InputError, positive_number
from ..structures.forests import ForestSpace
from ..structures.space import RULED_OUT, Families, Space, Structures
from ..structures.trees import Trees
from .bayes_net import BayesNet
from .cells import Cells
from .gains import smoothed_marginals
from .tables import AddAlpha, BDe, Tables

MAX_ETA = 100.0


@dataclass(frozen=True, eq=False)
class Experts:
    """The prior is the space's over structures and, given a structure, uniform over its tables."""

    schema: Schema
    space: Space
    cells: Cells
    tables: Tables
    shares: Floats  # each cell's share of its table's prior

    def centred_on(self, codes: Ints) -> "Experts":
        """These experts for a batch of rows: `BDe` tables take its marginals."""
        if not isinstance(self.tables, BDe):
            return self
        return replace(self, shares=self.cells.shares(smoothed_marginals(codes, self.schema.sizes)))

    def log_weights(self, counts: Floats, eta: float) -> Floats:
        """Each family's log-weight: (..., cells) → (..., F)."""
        of_rows = partial(self.tables.log_weight, eta=eta)
        return self.cells.per_family(of_rows, counts, self.shares) + self.space.log_prior

    def predictions(self, counts: Floats, eta: float) -> Floats:
        """EWA's probability of each cell, given its row."""
        return self.cells.per_cell(partial(self.tables.predict, eta=eta), counts, self.shares)

    def least_losses(self, counts: Floats) -> Floats:
        """Each family's total loss with its best table: (..., cells) → (..., F)."""
        losses = self.cells.per_family(self.tables.least_loss, counts, self.shares)
        return np.where(self.allowed, losses, -RULED_OUT)

    @property
    def allowed(self) -> np.ndarray:
        """The families that break no rule of the user's. The others are part of no expert."""
        return self.space.log_prior > RULED_OUT

    @cached_property
    def log_structures(self) -> float:
        return self.space.log_prior_total()

    def surprises(self) -> Floats:
        """Each family's part of −ln of an expert's prior. The rest is `log_structures`."""
        per_row = np.empty(len(self.space.families))
        for block in self.cells.blocks:
            per_row[block.families] = self.tables.log_experts(block.states)
        return per_row * self.cells.height - self.space.log_prior

    def counts_after(self, codes: Ints, rounds: Ints) -> Iterator[Floats]:
        """The counts after each of the ascending `rounds`, as successive (part, cells) arrays."""
        counts, done = np.zeros(self.cells.total), 0
        for part in chunks(len(rounds), self.cells.total):
            batch = np.empty((len(rounds[part]), self.cells.total))
            for index, end in enumerate(rounds[part]):
                counts += self.cells.count(codes[:, done:end])
                batch[index], done = counts, end
            yield batch

    def cells_of(self, structure: Ints) -> Cells:
        """The layout of one structure's tables alone."""
        families = self.space.families
        chosen = Families(families.children[structure], families.parents[structure])
        return Cells(chosen, self.schema.sizes)

    def network(self, structure: Ints, tables: Sequence[Floats]) -> BayesNet:
        parents = tuple(map(self.space.families.parents_of, structure))
        return BayesNet(self.schema, parents, tuple(tables))

    def edges(self, per_family: Floats) -> Floats:
        """Sum over the families that hold each edge: (..., F) → (..., parent, child)."""
        return self.space.families.by_arrow(per_family, self.space.size)


def default_tables(structures: Structures) -> AddAlpha:
    """For rounds: balanced wherever edges are a finding. A tree must attach every column."""
    return AddAlpha(balanced=not isinstance(structures, Trees))


def experts_for(
    table: pd.DataFrame, structures: Structures, tables: Tables
) -> tuple[Experts, Ints]:
    """The experts on a table's columns, and its rows as codes."""
    schema, codes = encode_table(table)
    return experts_on(schema, structures, tables), codes


def experts_on(schema: Schema, structures: Structures, tables: Tables) -> Experts:
    if isinstance(structures, type) or not hasattr(structures, "over"):
        raise InputError(
            "structures must be Forests(), Trees(), Orientations(...) or Dags(...), "
            f"not {structures!r}."
        )
    if isinstance(tables, type) or not hasattr(tables, "observe"):
        raise InputError(f"tables must be BDe(...), AddAlpha(...) or Grid(...), not {tables!r}.")
    space = structures.over(schema.columns)
    # No row can speak against an edge at a column of one state.
    if isinstance(space, ForestSpace) and 1 in schema.sizes:
        space.keep_apart(np.flatnonzero(schema.sizes == 1))
    widest = int(schema.sizes.argmax())
    try:
        tables.log_experts(int(schema.sizes[widest]))
    except InputError as error:
        raise InputError(f"Column {schema.columns[widest]!r}: {error}") from None
    cells = Cells(space.families, schema.sizes)
    return Experts(schema, space, cells, tables, cells.shares())


def checked_rate(name: str, eta: object) -> float:
    if (rate := positive_number(name, eta)) > MAX_ETA:
        raise InputError(f"{name} must be at most {MAX_ETA:g}, not {eta!r}.")
    return rate
