"""The learner's state after some rows: EWA's mixture, and RWM's draws from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ..arrays import Floats, Ints, Seed, chunks, seeded
from ..encoding import Schema
from ..errors import whole_number
from ..structures.space import Families
from .bayes_net import BayesNet
from .distribution import Distribution
from .edges import Arrows
from .experts import Experts
from .forced import arrows_under
from .inference.model import affordable_completions, affordable_draws
from .stack import Stack
from .tables import Tables

FEWEST_DRAWS, MOST_DRAWS, DRAWN_NODES = 200, 2000, 100_000  # in which forced arrows are counted


@dataclass(frozen=True, eq=False, repr=False)
class NetworkMixture(Distribution):
    """All the experts, each weighted by its prior × exp(−η × its total log loss)."""

    experts: Experts
    counts: Floats
    eta: float
    tuning: pd.DataFrame | None = None  # the settings tried, when any were chosen from the data

    def __repr__(self) -> str:
        chosen = "" if self.tuning is None else f", chosen among {len(self.tuning)} settings"
        columns = len(self.schema.columns)
        return (
            f"NetworkMixture({columns} columns, tables={self.tables}, eta={self.eta:.4g}{chosen})"
        )

    @property
    def schema(self) -> Schema:  # type: ignore[override]
        return self.experts.schema

    @property
    def tables(self) -> Tables:
        return self.experts.tables

    @cached_property
    def log_weights(self) -> Floats:
        """Of each family; a structure's weight is the product of its families'."""
        return self.experts.log_weights(self.counts, self.eta)

    @cached_property
    def _predictions(self) -> Floats:
        return self.experts.predictions(self.counts, self.eta)

    @cached_property
    def _log_partition(self) -> float:
        return float(self.experts.space.log_partition(self.log_weights))

    def log_prob_of_codes(self, codes: Ints) -> Floats:
        """Z(weights × each family's prediction for the row) / Z(weights)."""
        score: Callable[[Floats], Floats] = self.experts.space.log_expectation(self.log_weights)
        cells, scores = self.experts.cells, np.empty(codes.shape[1])
        width = len(cells.families)
        for rows in chunks(len(scores), width, cells=max(2**19, min(16 * width, 2**23))):
            scores[rows] = score(self._predictions.take(cells.locate(codes[:, rows])))
        return np.minimum(scores, 0)

    def _most_completions(self, blank: np.ndarray) -> float:
        return affordable_completions(self.schema.sizes, blank, len(self.experts.cells.families))

    def networks_for(self, rows: int, rng: np.random.Generator) -> Stack:
        forests = self.experts.cells.families.parents.shape[1] == 1
        count = affordable_draws(rows * len(self.schema.columns), forests)
        key = count, int(rng.integers(2**32))
        if (stack := self._last_drawn.get(key)) is None:
            self._last_drawn.clear()
            stack = self._last_drawn[key] = self.draw_stack(count, seeded(key[1]))
        return stack

    @cached_property
    def _last_drawn(self) -> dict[tuple[int, int], Stack]:
        """One question after another, with the same seed, is put to the same networks."""
        return {}

    def draw_stack(self, count: int, rng: np.random.Generator) -> Stack:
        """Structures drawn by weight, with their predictive tables: in the mean, this mixture."""
        cells, drawn = self.experts.cells, self.experts.space.sample(self.log_weights, count, rng)
        structures, copies = np.unique(drawn, axis=0, return_counts=True)
        used, members = np.unique(structures, return_inverse=True)
        families = Families(cells.families.children[used], cells.families.parents[used])
        tables = self._predictions[cells.places(used)]
        return Stack(self.schema.sizes, copies / count, members, families, tables, draws=count)

    def sample_codes(self, count: int, seed: Seed) -> Ints:
        rng, codes = seeded(seed), self._zero_codes(whole_number("count", count))
        for rows in chunks(codes.shape[1], len(codes), cells=2**21):
            structures = self.experts.space.sample(self.log_weights, rows.stop - rows.start, rng)
            codes[:, rows] = self._one_row_each(structures, rng).T
        return codes

    def _one_row_each(self, structures: Ints, rng: np.random.Generator) -> Ints:
        """Ancestral sampling in many structures at once: each sweep draws the ready nodes."""
        cells = self.experts.cells
        # The extra last column stands for NO_PARENT, and is always drawn.
        codes = np.append(np.full(structures.shape, -1), np.zeros((len(structures), 1), int), 1)
        row, node = np.nonzero(codes < 0)
        while len(row):
            given = codes[row[:, None], cells.families.parents[structures[row, node]]]
            ready = (given >= 0).all(axis=1)
            family = structures[row[ready], node[ready]]
            cell = cells.start[family] + (given[ready] * cells.strides[family]).sum(axis=1)
            uniform, state = rng.random(len(family)), np.zeros(len(family), dtype=int)
            for _ in range(cells.states[family].max() - 1):
                uniform -= self._predictions[cell + state * cells.pitch[family]]
                state += (uniform >= 0) & (state < cells.states[family] - 1)
            codes[row[ready], node[ready]] = state
            row, node = row[~ready], node[~ready]
        return codes[:, :-1]

    def arrows(self) -> Arrows:
        return self._arrows

    @cached_property
    def _arrows(self) -> Arrows:
        if self.eta != 1:
            return replace(self, eta=1.0).arrows()
        count = np.clip(DRAWN_NODES // self.experts.space.size, FEWEST_DRAWS, MOST_DRAWS)
        return arrows_under(self.experts, self.log_weights, int(count), seeded(0))

    def information(self) -> Floats:
        """From the counts, if every pair of columns is some family."""
        experts, cells = self.experts, self.experts.cells
        single = experts.space.families.indegrees == 1
        covered = experts.edges(single * 1.0)
        if not (covered + covered.T + np.eye(len(covered))).all() or not self.counts.any():
            return super().information()
        children = cells.families.children
        tables = [cells.table(f, self.counts) for f in np.unique(children, return_index=True)[1]]
        alone = np.array([_log_likelihood(t.reshape(-1, t.shape[-1]).sum(axis=0)) for t in tables])
        given = cells.per_family(lambda rows, _: _log_likelihood(rows), self.counts, experts.shares)
        gains = experts.edges((given - alone[children]) * single)
        return np.maximum(gains, gains.T).clip(0) / tables[0].sum()

    def edge_probabilities(self) -> pd.DataFrame:
        """The share of all weight, at this mixture's η, on the structures with each arrow.

        Returns
        -------
        DataFrame
            Parent × child. Equivalent structures split an edge between its two directions, so to
            learn which columns are related, read `edge_table`.

        Examples
        --------
        >>> from hedgerow.core import generate_network, learn_network
        >>> mix = learn_network(generate_network("chain", 2).sample(500))
        >>> mix.edge_probabilities().round(2).to_numpy().tolist()
        [[0.0, 0.5], [0.5, 0.0]]
        """
        shares = self.experts.space.marginals(self.log_weights)
        return self._labelled(self.experts.edges(shares).clip(0, 1))

    def sample_networks(self, count: int, seed: Seed = 0) -> list[BayesNet]:
        """RWM's exact draws: a structure by its weight, then each of its tables by theirs.

        Parameters
        ----------
        count, seed
            How many networks to draw, and with what seed.

        Returns
        -------
        list of BayesNet

        Examples
        --------
        >>> from hedgerow.core import generate_network, learn_network
        >>> mix = learn_network(generate_network("chain", 2).sample(500))
        >>> mix.sample_networks(1)
        [BayesNet(2 columns, 1 edges)]
        """
        rng, cells = seeded(seed), self.experts.cells
        structures = self.experts.space.sample(self.log_weights, whole_number("count", count), rng)
        tables = np.empty(structures.shape, dtype=object)
        for family in np.unique(structures):
            holders = np.flatnonzero(
                structures[:, (node := cells.families.children[family])] == family
            )
            counts = np.moveaxis(
                cells.table(family, self.counts)[None].repeat(len(holders), 0), -1, 0
            )
            shares = np.moveaxis(cells.table(family, self.experts.shares)[None], -1, 0)
            drawn = self.tables.draw(counts, shares, self.eta, rng)
            for holder, table in zip(holders, np.moveaxis(drawn, 0, -1), strict=True):
                tables[holder, node] = table
        return list(map(self.experts.network, structures, tables))

    def best_network(self) -> BayesNet:
        """The structure of greatest weight, with its predictive tables.

        Returns
        -------
        BayesNet

        Examples
        --------
        >>> from hedgerow.core import generate_network, learn_network
        >>> mix = learn_network(generate_network("chain", 2).sample(500))
        >>> len(mix.best_network().edges)
        1
        """
        structure = self.experts.space.best(self.log_weights)
        tables = [self.experts.cells.table(family, self._predictions) for family in structure]
        return self.experts.network(structure, tables)

    def structure_probability(self, network: BayesNet) -> float:
        """The share of all weight on a network's graph.

        Parameters
        ----------
        network
            A `BayesNet` on these columns.

        Returns
        -------
        float
            0 if its graph is not one of the structures.

        Examples
        --------
        >>> from hedgerow.core import generate_network, learn_network
        >>> mix = learn_network(generate_network("chain", 2).sample(500))
        >>> round(mix.structure_probability(mix.best_network()), 2)
        0.5
        """
        families, names, total = self.experts.space.families, self.schema.columns, 0.0
        for child, parents in network.parents.items():
            wanted = tuple(sorted(map(names.index, parents)))
            options = np.flatnonzero(families.children == names.index(child)).tolist()
            found = [family for family in options if families.parents_of(family) == wanted]
            total += self.log_weights[found[0]] if found else -np.inf
        return min(float(np.exp(total - self._log_partition)), 1.0)


def _log_likelihood(counts: Floats) -> Floats:
    """Of each row of counts (states, ...), under its own frequencies."""
    return xlogy(counts, counts / np.maximum(counts.sum(axis=0), 1)).sum(axis=0)
