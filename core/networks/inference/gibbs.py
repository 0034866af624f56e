"""Sampling, where exact inference is too dear: Gibbs sweeps, and annealed importance sampling."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints, chunks, draw, places_within, starts_of
from ..stack import Stack
from .posterior import Posterior, Tally, allowed

# The weight of the evidence rises slowly at first, where it changes the distribution most.
TEMPERATURES = np.linspace(0, 1, 13)[1:] ** 2
AVERAGED_SWEEPS = 3
# Particles × blanks in all, within the limits on particles for a row.
WORK, FEWEST_PARTICLES, MOST_PARTICLES = 2**17, 32, 2048
LOG_ZERO = -1e30


def redraw(
    stack: Stack,
    networks: Ints,
    filled: Ints,
    blank: np.ndarray,
    rng: np.random.Generator,
    temperature: float = 1.0,
) -> dict[int, Floats]:
    """One Gibbs sweep over the `blank` cells of `filled`, in place, each row in its own network.

    The tables of observed cells are raised to the power `temperature`. Returns, for each column
    with blanks, the log-weights (its blanks, states) that they were drawn by.
    """
    bounds, families, strides = stack.blankets
    weights = {}
    for node in np.flatnonzero(blank.any(axis=1)).tolist():
        rows = np.flatnonzero(blank[node])
        keys = networks[rows] * len(stack.sizes) + node
        lengths = bounds[keys + 1] - bounds[keys]
        entries, row = bounds[keys].repeat(lengths) + places_within(lengths), rows.repeat(lengths)
        filled[node, rows] = 0
        cells = stack.locate_each(families[entries], filled, row)
        steps = np.arange(stack.sizes[node])[:, None] * strides[entries]
        logs = np.maximum(stack.log_cells.take(cells + steps), LOG_ZERO)
        if temperature != 1:
            logs *= np.where(blank[stack.scopes[families[entries], -1], row], 1, temperature)
        weights[node] = np.add.reduceat(logs, starts_of(lengths), axis=1)
        filled[node, rows] = draw(weights[node], rng, axis=0)
    return weights


def anneal(stack: Stack, codes: Ints, targets: Ints, rng: np.random.Generator) -> Posterior:
    """Estimate each row's probability and beliefs by annealed importance sampling (Neal, 2001)."""
    count, sizes = _particles_for(stack, codes), stack.sizes
    tally = Tally(sizes[targets].sum(), codes.shape[1], min(count, stack.draws or count))
    firsts = dict(zip(targets.tolist(), starts_of(sizes[targets]), strict=True))
    for rows, networks, filled, blank, log_weights in _particles(stack, codes, count, rng):
        beliefs = allowed(sizes, np.where(blank, 0, filled), targets)
        for node, first in firsts.items():
            beliefs[first, blank[node]] = 0
        for _ in range(AVERAGED_SWEEPS if firsts else 0):
            for node, logs in redraw(stack, networks, filled, blank, rng).items():
                if node in firsts:
                    shares = np.exp(logs - logs.max(axis=0))
                    lines = slice(firsts[node], firsts[node] + sizes[node])
                    beliefs[lines, blank[node]] += shares / shares.sum(axis=0) / AVERAGED_SWEEPS
        by_particle = beliefs.reshape(len(beliefs), count, len(rows)).swapaxes(0, 1)
        tally.add(rows, log_weights - np.log(count), by_particle, tally.draws / count)
    return tally.posterior()


def draw_by_annealing(stack: Stack, codes: Ints, rng: np.random.Generator) -> Ints:
    """Fill each row's blanks from one of its particles, picked by weight."""
    drawn, count = codes.copy(), FEWEST_PARTICLES
    for rows, _, filled, _, log_weights in _particles(stack, codes, count, rng):
        chosen = draw(np.maximum(log_weights, LOG_ZERO), rng, axis=0)
        drawn[:, rows] = filled[:, chosen * len(rows) + np.arange(len(rows))]
    return drawn


def _particles_for(stack: Stack, codes: Ints) -> int:
    blanks = (codes == stack.sizes[:, None]).sum()
    return int(np.clip(WORK // max(blanks, 1), FEWEST_PARTICLES, MOST_PARTICLES))


def _particles(
    stack: Stack, codes: Ints, count: int, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints, Ints, np.ndarray, Floats]]:
    """For successive rows: `count` filled copies, with their networks, blanks and log-weights."""
    for part in chunks(codes.shape[1], count * int(stack.sizes.sum()), cells=2**22):
        filled = np.tile(codes[:, part], count)
        blank = filled == stack.sizes[:, None]
        networks = stack.draw_networks(filled.shape[1], rng)
        stack.draw_nodes(networks, filled, blank, rng)
        node, row = np.nonzero(~blank)
        observed, log_weights = stack.members[networks[row], node], np.zeros(len(networks))
        for rise, temperature in zip(np.diff(TEMPERATURES, prepend=0), TEMPERATURES, strict=True):
            logs = stack.log_cells[stack.locate_each(observed, filled, row)]
            log_weights += rise * np.bincount(row, logs, minlength=len(networks))
            redraw(stack, networks, filled, blank, rng, temperature)
        rows = np.arange(part.start, part.stop)
        yield rows, networks, filled, blank, log_weights.reshape(count, len(rows))
