"""Inference in a stack: each network's answer, weighed by its probability of the evidence."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints, chunks, draw
from ...structures.space import NO_PARENT
from ..stack import Stack
from .gibbs import anneal, draw_by_annealing
from .junction_tree import JunctionTree
from .posterior import LOWEST, Answer, Posterior, Tally
from .propagation import draw_in_forests, forest_answers

# The limit on a junction tree: MOST_WORK over all the rows, within these limits for each.
MOST_WORK, FEWEST_CELLS, MOST_CELLS = 2**31, 2**17, 2**24
CELLS_AT_ONCE = 2**20
# Costs, in cells of a clique: planning for one node, and sampling one blank.
NODE_COST, SAMPLING_COST = 6000, 12_000
# An average of networks is sampled if that is quicker, and exact answers cost more than this.
EXACT_WORK = 2**29
SPLIT = 4
NO_TARGETS = np.arange(0)
# With fewer forests than this, junction trees are as quick.
FEWEST_FORESTS = 4


def infer(stack: Stack, codes: Ints, targets: Ints, rng: np.random.Generator) -> Posterior:
    """Exact wherever that is within reach, and otherwise by sampling."""
    tally = Tally(stack.sizes[targets].sum(), codes.shape[1], stack.draws)
    too_wide = np.zeros(codes.shape[1], dtype=bool)
    for answer in _answers(stack, codes, targets, too_wide):
        log_joint = answer.log_evidence + stack.log_weights[answer.networks, None]
        copies = stack.weights[answer.networks, None] * stack.draws
        tally.add(answer.rows, log_joint, answer.beliefs, copies)
    posterior = tally.posterior()
    if too_wide.any():
        posterior.put(np.flatnonzero(too_wide), anneal(stack, codes[:, too_wide], targets, rng))
    return posterior


def draw_blanks(stack: Stack, codes: Ints, which: Ints, rng: np.random.Generator) -> Ints:
    """One draw for each entry of `which`, a place among the rows: a network, then the blanks."""
    networks, too_wide = _draw_networks(stack, codes, which, rng)
    filled = codes[:, which]
    in_forest = _forests(stack)[networks] & ~too_wide
    if in_forest.any():
        filled[:, in_forest] = draw_in_forests(
            stack, networks[in_forest], filled[:, in_forest], rng
        )
    blank = filled == stack.sizes[:, None]
    for network in np.unique(networks[~in_forest & ~too_wide]).tolist():
        own = np.flatnonzero((networks == network) & ~too_wide)
        for rows, tree in _batches(stack, network, blank, own, NO_TARGETS):
            if tree is None:
                too_wide[rows] = True
                continue
            for part in chunks(len(rows), tree.cells + len(codes), CELLS_AT_ONCE):
                some = rows[part]
                filled[:, some] = tree.draw(networks[some], filled[:, some], rng)
    # What is left has no evidence below it, and follows from its parents.
    stack.draw_nodes(networks, filled, (filled == stack.sizes[:, None]) & ~too_wide, rng)
    filled[:, too_wide] = draw_by_annealing(stack, filled[:, too_wide], rng)
    return filled


def _draw_networks(
    stack: Stack, codes: Ints, which: Ints, rng: np.random.Generator
) -> tuple[Ints, np.ndarray]:
    """A network for each entry of `which`, by its posterior; and where that was out of reach."""
    networks, too_wide = np.zeros(len(which), dtype=int), np.zeros(codes.shape[1], dtype=bool)
    for part in chunks(codes.shape[1] if len(stack) > 1 else 0, len(stack), cells=2**23):
        log_joint: Floats = np.zeros((len(stack), part.stop - part.start))
        for answer in _answers(stack, codes[:, part], NO_TARGETS, too_wide[part]):
            log_joint[np.ix_(answer.networks, answer.rows)] = answer.log_evidence
        log_joint = np.maximum(log_joint + stack.log_weights[:, None], LOWEST)
        entries = np.flatnonzero((which >= part.start) & (which < part.stop))
        for some in chunks(len(entries), len(stack)):
            networks[entries[some]] = draw(log_joint.T[which[entries[some]] - part.start], rng)
    return networks, too_wide[which]


def _forests(stack: Stack) -> np.ndarray:
    """Which networks go to belief propagation."""
    plural = (stack.families.parents[:, 1:] != NO_PARENT).any(axis=1)
    forests = ~plural[stack.members].any(axis=1)
    return forests & (forests.sum() >= FEWEST_FORESTS)


def _answers(stack: Stack, codes: Ints, targets: Ints, too_wide: np.ndarray) -> Iterator[Answer]:
    """Each network's exact answers. Rows that some network gives up on are marked in `too_wide`."""
    is_forest, blank = _forests(stack), codes == stack.sizes[:, None]
    forests, others = np.flatnonzero(is_forest), np.flatnonzero(~is_forest)
    # For a few rows, planning is most of the cost, and one larger tree for all networks is quicker.
    planning = NODE_COST * blank.any(axis=1).sum() // codes.shape[1]
    if len(others) > 1 and (tree := JunctionTree.plan(stack, others, blank, targets, planning)):
        yield from _by_tree(tree, others, np.arange(codes.shape[1]), codes, targets)
    else:
        yield from _one_by_one(stack, others, codes, targets, too_wide)
    if len(forests) and not too_wide.all():
        alone = stack if stack.is_forests else stack.take(forests)
        for answer in forest_answers(alone, codes, targets):
            yield Answer(forests[answer.networks], answer.rows, answer.log_evidence, answer.beliefs)


def _one_by_one(
    stack: Stack, networks: Ints, codes: Ints, targets: Ints, too_wide: np.ndarray
) -> Iterator[Answer]:
    blank = codes == stack.sizes[:, None]
    budget = max(EXACT_WORK, SAMPLING_COST * blank.sum()) if len(stack) > 1 else np.inf
    for turn, network in enumerate(networks.tolist()):
        work = 0
        for rows, tree in _batches(stack, network, blank, np.flatnonzero(~too_wide), targets):
            if tree is None:
                too_wide[rows] = True
                continue
            work += len(rows) * tree.cells + NODE_COST * len(tree.cliques)
            if work * (len(networks) - turn) > budget:
                too_wide[:] = True
                return
            yield from _by_tree(tree, np.array([network]), rows, codes, targets)


def _by_tree(
    tree: JunctionTree, networks: Ints, rows: Ints, codes: Ints, targets: Ints
) -> Iterator[Answer]:
    width = tree.cells + len(tree.scopes) + len(codes)
    for part in (rows[each] for each in chunks(len(rows), width, CELLS_AT_ONCE)):
        for some in (networks[s] for s in chunks(len(networks), len(part) * width, CELLS_AT_ONCE)):
            copies = np.tile(codes[:, part], len(some))
            log_evidence, beliefs = tree.answer(some.repeat(len(part)), copies, targets)
            by_network = beliefs.reshape(len(beliefs), len(some), len(part)).swapaxes(0, 1)
            yield Answer(some, part, log_evidence.reshape(len(some), len(part)), by_network)


def _batches(
    stack: Stack, network: int, blank: np.ndarray, rows: Ints, targets: Ints
) -> Iterator[tuple[Ints, JunctionTree | None]]:
    """Rows with one tree for all their blanks, split until it costs less than a tree for each."""
    if not len(rows):
        return
    own = blank[:, rows]
    varying = np.flatnonzero(own.any(axis=1) & ~own.all(axis=1))
    most_cells = np.clip(MOST_WORK // blank.shape[1], FEWEST_CELLS, MOST_CELLS)
    if len(varying):
        most_cells = min(most_cells, NODE_COST * own.sum() // len(rows))
    tree = JunctionTree.plan(stack, np.array([network]), own, targets, int(most_cells))
    if tree is not None or not len(varying):
        yield rows, tree
        return
    for part in np.array_split(rows[np.lexsort(own[varying])], SPLIT):
        yield from _batches(stack, network, blank, part, targets)
