"""Chains of DAGs on a table too wide to sum over: anneal, growing the families, and then draw."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap

import numpy as np

from ..arrays import Floats, Ints
from ..callers import checkpoint
from ..encoding import Schema
from ..structures.crossover import cross, ranks_fitting
from ..structures.dag_rules import Rules
from ..structures.orders import Orders
from ..structures.space import NO_PARENT, Families
from .bayes_net import BayesNet
from .candidates import Family, candidates_near
from .edges import Graph
from .set_scores import SetScores
from .smoothing import smoothed
from .tables import AddAlpha

WALKERS = 3  # orders in a chain, which trade parts while it warms up
MEMORY = 3  # steps for which a family stays a candidate after it was last held
FIRST_EVIDENCE = 100  # η × rows at the first step
ANNEALING_STEPS, FIRST_CROSSING, ALPHA_STEP = 14, 4, 9
MOST_CLIMBING_STEPS, LEAST_CLIMB = 10, 1.0  # at η = 1, while a chain gains this many nats
ALPHAS: Floats = np.geomspace(2, 1024, 10).round()


@dataclass(frozen=True, eq=False)
class Draws:
    networks: list[BayesNet]
    present: Floats  # (chains, parent, child): each arrow's probability given the chain's orders
    best: BayesNet
    best_log_weight: float

    @staticmethod
    def of_chains(parts: Sequence["Draws"]) -> "Draws":
        """The draws of different chains, side by side."""
        networks = [network for part in parts for network in part.networks]
        present = np.concatenate([part.present for part in parts])
        best = max(parts, key=lambda part: part.best_log_weight)
        return replace(best, networks=networks, present=present)

    @staticmethod
    def of_blocks(parts: Sequence["Draws"]) -> "Draws":
        """Successive draws of the same chains."""
        present = np.mean([part.present for part in parts], axis=0)
        return replace(Draws.of_chains(parts), present=present)


class Chains:
    """Independent chains of a few orders each, which share their candidate families.

    With `tables`, α is theirs and so are the predictions. Otherwise the chains choose both.
    """

    def __init__(
        self,
        schema: Schema,
        scores: SetScores,
        rules: Rules,
        tables: AddAlpha | None,
        chains: int,
        rng: np.random.Generator,
    ) -> None:
        self.schema, self.scores, self.rules = schema, scores, rules
        self.tables, self.rng = tables, rng
        size, count = len(schema.columns), chains * WALKERS
        # (orders, n, most parents): the DAG that each order holds
        self.parents = Families.of(enumerate(rules.required)).parents[None].repeat(count, axis=0)
        shuffled = rng.permuted(np.tile(np.arange(size), (count, 1)), axis=1)
        self.ranks = ranks_fitting(self.parents, shuffled)
        self._held: deque[set[Family]] = deque(maxlen=MEMORY)
        self._known_tables: dict[Family, Floats] = {}

    def use_rows(self, codes: Ints) -> None:
        """Go on from the same DAGs with other rows."""
        self.scores = replace(self.scores, counter=replace(self.scores.counter, codes=codes))
        self._known_tables = {}

    def warm_up(self) -> Iterator[float]:
        """Take the steps that find the likely DAGs, and yield the share that is done after each."""
        rows, steps = self.scores.counter.codes.shape[1], ANNEALING_STEPS + MOST_CLIMBING_STEPS
        for step, eta in enumerate(np.geomspace(min(FIRST_EVIDENCE / rows, 1), 1, ANNEALING_STEPS)):
            if step == ALPHA_STEP and self.tables is None:
                self._choose_alpha()
            self.step(eta, crossing=step >= FIRST_CROSSING)
            yield (step + 1) / steps
        reached = self.step(1.0)
        for step in range(ANNEALING_STEPS, steps):
            before, reached = reached, np.maximum(reached, self.step(1.0))
            yield (step + 1) / steps
            if (reached - before).max() < LEAST_CLIMB:
                break

    def step(self, eta: float, crossing: bool = True) -> Floats:
        """Renew the candidates, move the orders, and hold their best DAGs, whose greatest weight
        in each chain is returned."""
        orders = self._orders(eta)
        orders.sweep(self.rng)
        best = self._hold(orders, orders.best())
        if crossing:
            own = np.arange(len(best))
            partners = own - own % WALKERS + (own + self.rng.integers(1, WALKERS)) % WALKERS
            self.parents = cross(self.parents, orders.log_sums(), partners)
            self.ranks = ranks_fitting(self.parents, self.ranks)
        return orders.log_weights[best].sum(axis=1).reshape(-1, WALKERS).max(axis=1)

    def draw(self, sweeps: int, eta: float = 1.0) -> Draws:
        """`draw_graphs`, with their tables."""
        graphs, present, best, weight = self.draw_graphs(sweeps, eta)
        return Draws(list(map(self._network, graphs)), present, self._network(best), weight)

    def draw_graphs(self, sweeps: int, eta: float) -> tuple[list[Graph], Floats, Graph, float]:
        """Plain Gibbs sampling over fixed candidates, with a DAG from each order a sweep."""
        orders = self._orders(eta)
        drawn: list[Ints] = []
        best: list[Ints] = []
        families, shares = orders.families, np.zeros((len(self.ranks), len(orders.families)))
        for _ in range(sweeps):
            checkpoint()
            orders.sweep(self.rng)
            shares += orders.marginals() / sweeps
            best.extend(orders.best())
            drawn.extend(self._hold(orders, orders.draw(self.rng)))
        parents_of = cache(families.parents_of)

        def graph(structure: Ints) -> Graph:
            return tuple(map(parents_of, structure.tolist()))

        weights = orders.log_weights[np.array(best)].sum(axis=1)
        by_chain = shares.reshape(-1, WALKERS, len(families)).mean(axis=1)
        present = families.by_arrow(by_chain, len(self.schema.columns))
        return list(map(graph, drawn)), present, graph(best[weights.argmax()]), weights.max()

    def held(self) -> list[BayesNet]:
        """The DAG that each order holds."""
        return [self._network(tuple(map(_unpadded, graph))) for graph in self.parents.tolist()]

    def _network(self, graph: Graph) -> BayesNet:
        return BayesNet(self.schema, graph, tuple(starmap(self._table, enumerate(graph))))

    def _orders(self, eta: float) -> Orders:
        checkpoint()
        self._held.append(_families_in(self.parents))
        held = set().union(*self._held)
        candidates = candidates_near(held, self.ranks, self.scores, self.rules, eta)
        return Orders(*candidates, self.ranks)

    def _hold(self, orders: Orders, structures: Ints) -> Ints:
        width = max(1, orders.families.indegrees[structures].max())
        self.ranks, self.parents = orders.ranks[:, :-1], orders.families.parents[structures, :width]
        return structures

    def _choose_alpha(self) -> None:
        """The α at which the first DAG gains most over no edges."""
        score = self.scores.counter.score
        gains = [
            score((*parents, child), ALPHAS) - score(parents, ALPHAS) - score((child,), ALPHAS)
            for child, parents in sorted(_families_in(self.parents[:1]))
            if parents
        ]
        if gains:
            alpha = float(ALPHAS[(np.mean(gains, axis=0) + score((), ALPHAS)).argmax()])
            if alpha != self.scores.alpha:
                self.scores = replace(self.scores, alpha=alpha)

    def _table(self, child: int, parents: tuple[int, ...]) -> Floats:
        if (child, parents) not in self._known_tables:
            self._known_tables[child, parents] = self._fitted_table(child, parents)
        return self._known_tables[child, parents]

    def _fitted_table(self, child: int, parents: tuple[int, ...]) -> Floats:
        cell, shares = self.scores.counter.cells((*parents, child))
        shape = self.schema.sizes[[*parents, child]]
        counts = np.bincount(cell, minlength=len(shares)).astype(float).reshape(shape)
        if self.tables is None:
            return smoothed(counts)
        return self.tables.predict(counts.T, shares.reshape(shape).T, 1.0).T


def _families_in(parents: Ints) -> set[Family]:
    distinct = {(child, *row) for graph in parents.tolist() for child, row in enumerate(graph)}
    return {(child, _unpadded(row)) for child, *row in distinct}


def _unpadded(parents: list[int]) -> tuple[int, ...]:
    return tuple(parent for parent in parents if parent != NO_PARENT)
