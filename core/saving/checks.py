"""What must hold of a model that was read, if it is to give right answers."""

from typing import Any

import numpy as np

from ..arrays import starts_of
from ..encoding import Schema
from ..networks.bayes_net import BayesNet
from ..networks.experts import Experts, checked_rate
from ..networks.stack import Stack
from ..structures.space import NO_PARENT
from .values import require


def check_schema(schema: Schema) -> None:
    require(isinstance(schema.columns, tuple), len(schema.columns) == len(schema.states))
    require(len(schema.examples) in (0, len(schema.columns)))
    require(all(isinstance(example, str) for example in schema.examples))
    for names in (schema.columns, *schema.states):
        require(isinstance(names, tuple), 0 < len(names) == len(set(names)), None not in names)


def check_stack(stack: Stack) -> None:
    size, families = len(stack.sizes), stack.families
    require(
        stack.members.shape == (len(stack.weights), size),
        min(stack.members.min(), stack.weights.min(), stack.cells.min()) >= 0,
        np.isclose(stack.weights.sum(), 1),
        (families.children[stack.members] == np.arange(size)).all(),
        NO_PARENT <= families.parents.min() <= families.parents.max() < size,
        stack.cells.shape == (stack.starts[-1],),
        isinstance(stack.draws, int),
    )
    widths = stack.shapes[:, -1].repeat(stack.shapes[:, :-1].prod(axis=1))
    require(np.allclose(np.add.reduceat(stack.cells, starts_of(widths)), 1))
    # With no cycle, every parent comes before its child.
    ranks = np.column_stack([stack.orders.argsort(axis=1), np.full(len(stack), -1)])
    for parents in families.parents.T:
        require((np.take_along_axis(ranks, parents[stack.members], axis=1) < ranks[:, :-1]).all())


def check_network(network: BayesNet) -> None:
    sizes = network.schema.sizes
    for node, (parents, table) in enumerate(zip(network.parent_nodes, network.tables, strict=True)):
        require(table.shape == tuple(sizes[[*parents, node]]), min(parents, default=0) >= 0)
        require(len(set(parents)) == len(parents), table.dtype.kind == "f")
    check_stack(network.stack)
    check_average(network)


def check_average(average: Any) -> None:
    require(isinstance(average.stack, Stack))
    require(np.array_equal(average.stack.sizes, average.schema.sizes))


def check_dags(average: Any) -> None:
    check_average(average)
    pairs = (len(average.schema.sizes),) * 2
    require(average.best.schema == average.schema, average.chain_arrows.shape[1:] == pairs)
    require(average.forced_shares.shape == average.pair_information.shape == pairs)


def check_groups(mixture: Any) -> None:
    check_average(mixture)
    require(isinstance(mixture.grouping, Stack), mixture.grouping.is_forests)
    require(np.array_equal(mixture.grouping.sizes, mixture.schema.sizes))


def check_blend(blend: Any) -> None:
    weights = blend.comparison["weight"][list(blend.names)]
    require("forests" in blend.names, weights.min() >= 0, np.isclose(weights.sum(), 1))
    require(len(blend.fitted) == len(weights), *(m.schema == blend.schema for m in blend.fitted))


def check_rounds(run: Any) -> None:
    sizes = run.experts.schema.sizes
    require(isinstance(run.experts, Experts), run.codes.dtype.kind in "iu", run.codes.ndim == 2)
    require(len(run.codes) == len(sizes), run.codes.min() >= 0, (sizes > run.codes.T).all())
    checked_rate("eta", run.eta)
