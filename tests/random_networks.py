"""Small random networks, and their joint distributions by enumeration."""

import numpy as np

from hedgerow.core import BayesNet
from hedgerow.core.encoding import Schema
from hedgerow.core.networks.network_average import NetworkAverage

SIZES = (2, 3, 2, 4, 2)


def random_network(rng, most_parents, sizes=SIZES, zeros=False):
    order, parents, tables = rng.permutation(len(sizes)).tolist(), [], []
    for node in range(len(sizes)):
        before = rng.permutation(order[: order.index(node)]).tolist()
        parents.append(tuple(before[: most_parents - (rng.random() < 0.25)]))
        table = rng.dirichlet(np.ones(sizes[node]), [sizes[parent] for parent in parents[-1]])
        if zeros:
            table = np.where(table < 0.4 / sizes[node], 0, table)
        tables.append(table / table.sum(axis=-1, keepdims=True))
    states = tuple(tuple(f"s{state}" for state in range(size)) for size in sizes)
    schema = Schema(tuple(f"c{node}" for node in range(len(sizes))), states)
    return BayesNet(schema, tuple(parents), tuple(tables))


def random_average(seed, most_parents, sizes=SIZES, zeros=False, count=5):
    rng = np.random.default_rng(seed)
    networks = [random_network(rng, most_parents, sizes, zeros) for _ in range(count)]
    return NetworkAverage.of(networks, rng.random(count)), networks


def all_rows(model):
    return np.indices(model.schema.sizes).reshape(len(model.schema.sizes), -1)
