"""Learning through blanks: learn from filled rows, redraw the blanks from the result, and repeat.

This is stochastic EM (Celeux and Diebolt, 1985). It assumes that whether a cell is blank depends
at most on the cells that are not.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints, Seed, seeded
from ..encoding import Schema
from .experts import Experts
from .gains import smoothed_marginals
from .inference.gibbs import redraw
from .inference.model import has_blanks
from .mixture import NetworkMixture
from .stack import Stack
from .tables import BDe

Learn = Callable[[Ints, np.random.Generator], Stack]

# Each step shrinks the first fill's bias by the share of pairs of cells that hold a blank.
BIAS_LEFT, MOST_STEPS = 0.01, 24
SWEEPS = 2
# A chance pattern among many drawn cells can feed itself; it does not recur in another chain.
BLANK_SHARE_A_CHAIN, MOST_CHAINS = 0.08, 4
STRUCTURES = 16  # drawn at each step
FILLING_TABLES = BDe(4.0)


def blank_cells(sizes: Ints, codes: Ints) -> np.ndarray:
    return codes == sizes.astype(codes.dtype)[:, None]


def fill_from_marginals(schema: Schema, codes: Ints, rng: np.random.Generator) -> Ints:
    """The rows, with each blank drawn from its own column's frequencies."""
    sizes, filled = schema.sizes, codes.copy()
    blank = blank_cells(sizes, codes)
    marginals = np.split(smoothed_marginals(codes, sizes), sizes.cumsum()[:-1])
    for node in np.flatnonzero(blank.any(axis=1)):
        filled[node, blank[node]] = rng.choice(sizes[node], blank[node].sum(), p=marginals[node])
    return filled


def refill(stack: Stack, filled: Ints, blank: np.ndarray, rng: np.random.Generator) -> Ints:
    """The rows with their blanks drawn again, by Gibbs sweeps in networks drawn from the stack."""
    filled, networks = filled.copy(), stack.draw_networks(filled.shape[1], rng)
    for _ in range(SWEEPS):
        redraw(stack, networks, filled, blank, rng)
    return filled


def completions(schema: Schema, codes: Ints, learn: Learn, seed: Seed) -> list[Ints]:
    """Copies of the rows, each with one draw of the blanks. The more blanks, the more copies."""
    sizes = schema.sizes
    if not has_blanks(sizes, codes):
        return [codes]
    rng, blank, drawn = seeded(seed), blank_cells(sizes, codes), []
    worst = blank.mean(axis=1).max()
    pairs_with_blank = min(1 - (1 - worst) ** 2, 0.99)
    steps = min(math.ceil(math.log(BIAS_LEFT) / math.log(pairs_with_blank)), MOST_STEPS)
    chains = min(math.ceil(worst / BLANK_SHARE_A_CHAIN), MOST_CHAINS)
    for _ in range(chains):
        filled = fill_from_marginals(schema, codes, rng)
        for step in range(1, steps + chains):
            filled = refill(learn(filled, rng), filled, blank, rng)
            if step >= steps:
                drawn.append(filled)
    return drawn


def completions_by(experts: Experts, codes: Ints, seed: Seed) -> list[Ints]:
    """`completions`, by the posterior over these experts' structures."""
    schema = experts.schema
    if not has_blanks(schema.sizes, codes):
        return [codes]
    experts = replace(experts, tables=FILLING_TABLES).centred_on(codes)
    return completions(schema, codes, lambda filled, rng: _learned(experts, [filled], rng), seed)


def one_completion(experts: Experts, codes: Ints, seed: Seed) -> Ints:
    """The rows with one draw of their blanks, for a method that needs whole rows."""
    rng = seeded(seed)
    drawn = completions_by(experts, codes, rng)
    if len(drawn) == 1:
        return drawn[0]
    pooled = _learned(replace(experts, tables=FILLING_TABLES).centred_on(codes), drawn, rng)
    return refill(pooled, drawn[0], blank_cells(experts.schema.sizes, codes), rng)


def mean_counts(experts: Experts, drawn: list[Ints]) -> Floats:
    """The expected counts, given some completions of the rows."""
    return sum(map(experts.cells.count, drawn[1:]), experts.cells.count(drawn[0])) / len(drawn)


def _learned(experts: Experts, drawn: list[Ints], rng: np.random.Generator) -> Stack:
    return NetworkMixture(experts, mean_counts(experts, drawn), 1.0).draw_stack(STRUCTURES, rng)
