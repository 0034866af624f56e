"""Networks with known structure, for the benchmarks of DAGs."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import pyagrum as gum

from hedgerow.core import BayesNet, textbook_network

MakeTable = Callable[[np.random.Generator, tuple[int, ...]], np.ndarray]


def from_pyagrum(net: gum.BayesNet, states: dict[str, list]) -> BayesNet:
    parents = {name: net.cpt(name).names[:0:-1] for name in states}
    return BayesNet.from_tables(states, parents, {name: net.cpt(name).toarray() for name in states})


def random_pyagrum(size: int, seed: int) -> BayesNet:
    gum.initRandom(seed + 1)
    net = gum.randomBN(n=size, ratio_arc=1.4, domain_size=3)
    variables = map(net.variable, net.nodes())
    return from_pyagrum(net, {each.name(): list(range(each.domainSize())) for each in variables})


def random_network(size: int, parents: int, states: int, table: MakeTable, seed: int) -> BayesNet:
    """Each node has up to so many parents and states. The columns come in a random order."""
    rng = np.random.default_rng([seed, size])
    sizes, names = rng.integers(2, states + 1, size), [f"v{v}" for v in rng.permutation(size)]
    above = [rng.choice(v, min(v, rng.integers(parents + 1)), replace=False) for v in range(size)]
    return BayesNet.from_tables(
        dict(sorted(zip(names, map(range, sizes), strict=True))),
        {name: [names[u] for u in us] for name, us in zip(names, above, strict=True)},
        {names[v]: table(rng, (*sizes[us], sizes[v])) for v, us in enumerate(above)},
    )


def _dirichlet(weight: float, rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return rng.dirichlet(np.full(shape[-1], weight), shape[:-1])


def _weak(share: float, rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return share * _dirichlet(1, rng, shape) + (1 - share) * _dirichlet(5, rng, shape[-1:])


def _noisy_or(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    off = np.array(rng.uniform(0.7, 0.95))
    for _ in shape[:-1]:
        off = np.multiply.outer(off, [1, rng.uniform(0.3, 0.8)])
    return np.stack([off, 1 - off], axis=-1)


HARD_NETWORKS: dict[str, Callable[[int], BayesNet]] = {
    "up to seven parents": partial(random_network, 30, 7, 2, partial(_dirichlet, 1)),
    "noisy-or, seven parents": partial(random_network, 30, 7, 2, _noisy_or),
    "weak edges": partial(random_network, 40, 3, 3, partial(_weak, 0.2)),
    "very weak edges": partial(random_network, 40, 3, 3, partial(_weak, 0.07)),
    "nearly deterministic": partial(random_network, 40, 3, 4, partial(_dirichlet, 0.1)),
    "up to eight states": partial(random_network, 20, 3, 8, partial(_dirichlet, 0.5)),
}

SMALL_NETWORKS: dict[str, Callable[[int], BayesNet]] = {
    "asia": lambda seed: textbook_network("asia"),
    "burglary": lambda seed: textbook_network("burglary"),
    "random, 7 nodes": partial(random_network, 7, 3, 3, partial(_dirichlet, 1)),
    "nearly deterministic, 7 nodes": partial(random_network, 7, 3, 4, partial(_dirichlet, 0.1)),
}


def independent_columns(columns: int, rows: int, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng([seed, columns, rows])
    kinds = [[0.99, 0.01], 2, 3, 5, [0.99, 0.01], 10, [0.97, 0.03], 20]
    table = {}
    for column in range(columns):
        kind = kinds[column % len(kinds)]
        shares = kind if isinstance(kind, list) else rng.dirichlet(np.full(kind, 2))
        table[f"c{column}"] = pd.Categorical(rng.choice(len(shares), rows, p=shares))
    return pd.DataFrame(table)
