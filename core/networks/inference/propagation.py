"""Belief propagation (Pearl, 1988) in thousands of forests at once.

Each step passes a message along one edge of every forest, for a batch of rows. Only edges at a
column with a blank pass messages; the others are scored as whole rows are.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, chunks, pick, places_within, starts_of
from ...structures.space import NO_PARENT
from ..scoring import Scorer
from ..stack import Stack
from .posterior import Answer, allowed, states_of

CELLS_AT_ONCE = 2**22
ROWS_AT_ONCE = 128
TINY = np.finfo(float).tiny


def forest_answers(stack: Stack, codes: Ints, targets: Ints) -> Iterator[Answer]:
    """What each forest says about each row."""
    unknown = (codes == stack.sizes[:, None]).any(axis=1)
    unknown[targets] = True
    count, everything = codes.shape[1], np.arange(len(stack.sizes))
    # A node and its two neighbours, on average.
    width = min(stack.sizes.sum(), 3 * stack.sizes[unknown].sum()) * min(count, ROWS_AT_ONCE)
    for part in chunks(len(stack), width, CELLS_AT_ONCE):
        networks = np.arange(part.start, part.stop)
        forests = stack if len(networks) == len(stack) else stack.take(networks)
        schedule = _Schedule(forests, unknown)
        score = Scorer(forests, count, ~schedule.passing)
        for rows in chunks(count, len(schedule.states), CELLS_AT_ONCE):
            evidence = allowed(stack.sizes, codes[:, rows], everything)
            beliefs = np.vstack([evidence, np.ones(evidence.shape[1])])[schedule.states]
            log_evidence, messages = schedule.collect(beliefs)
            if len(targets):
                schedule.distribute(beliefs, messages)
            log_evidence += score(np.where(unknown[:, None], 0, codes[:, rows]))
            column, state = states_of(stack.sizes, targets)
            wanted = beliefs[schedule.first[:, column] + state]
            yield Answer(networks, np.arange(rows.start, rows.stop), log_evidence, wanted)


def draw_in_forests(stack: Stack, networks: Ints, codes: Ints, rng: np.random.Generator) -> Ints:
    """Fill each row's blanks by an exact draw in its own forest."""
    filled, everything = codes.copy(), np.arange(len(stack.sizes))
    unknown = (codes == stack.sizes[:, None]).any(axis=1)
    for rows in chunks(len(networks), int(stack.sizes.sum()), CELLS_AT_ONCE // 8):
        schedule = _Schedule(stack.take(networks[rows]), unknown)
        evidence = allowed(stack.sizes, codes[:, rows], everything)
        evidence = np.vstack([evidence, np.ones(evidence.shape[1])])
        beliefs = evidence[schedule.states, schedule.owners][:, None]
        schedule.collect(beliefs)
        schedule.draw(beliefs[:, 0], rng)
        for node in np.flatnonzero(unknown):
            states = schedule.first[:, node, None] + np.arange(stack.sizes[node])
            filled[node, rows] = beliefs[states, 0].argmax(axis=1)
    return filled


@dataclass(frozen=True, eq=False)
class _Step:
    """Edges of different forests, with tables of one shape. The ends are lines of the beliefs."""

    forests: Ints
    tables: Floats  # (edges, parent's states, child's states)
    parents: Ints  # (edges, parent's states)
    children: Ints  # (edges, child's states)


class _Schedule:
    """The edges at unknown columns, parents' before children's.

    Beliefs have a line for each state of each node at such an edge, in each forest. A root hangs
    from a node of one state, which comes last, where NO_PARENT points.
    """

    def __init__(self, stack: Stack, unknown: np.ndarray) -> None:
        self.count = len(stack)
        self.passing = np.append(unknown, False)[stack.scopes].sum(axis=1) > 0
        ordered = np.take_along_axis(stack.members, stack.orders, axis=1)
        forest, place = np.nonzero(self.passing[ordered])
        family = ordered[forest, place]
        parent, child = stack.scopes[family].T

        sizes = np.append(stack.sizes, 1)
        lines = np.zeros((len(stack), len(sizes)), dtype=int)
        lines[:, NO_PARENT] = 1
        lines[forest, parent], lines[forest, child] = sizes[parent], sizes[child]
        lengths = lines.ravel()
        self.first = starts_of(lengths).reshape(lines.shape)
        self.owners = np.arange(len(stack)).repeat(lines.sum(axis=1))
        offsets = np.tile(starts_of(sizes), len(stack))
        self.states = offsets.repeat(lengths) + places_within(lengths)

        turn = places_within(np.bincount(forest))
        keys = (turn * (sizes.max() + 1) + sizes[parent]) * (sizes.max() + 1) + sizes[child]
        order = keys.argsort(kind="stable")
        self.steps = []
        for edges in np.split(order, np.flatnonzero(np.diff(keys[order], prepend=-1)))[1:]:
            height, width = stack.shapes[family[edges[0]]]
            cells = stack.starts[family[edges], None] + np.arange(height * width)
            self.steps.append(
                _Step(
                    forest[edges],
                    stack.cells[cells].reshape(-1, height, width),
                    self.first[forest[edges], parent[edges], None] + np.arange(height),
                    self.first[forest[edges], child[edges], None] + np.arange(width),
                )
            )

    def collect(self, beliefs: Floats) -> tuple[Floats, list[Floats]]:
        """Leaves to roots: each node's beliefs become the likelihood of the evidence below it."""
        log_evidence, messages = np.zeros((self.count, beliefs.shape[1])), []
        for step in reversed(self.steps):
            messages.append(step.tables @ beliefs[step.children])
            product = beliefs[step.parents]
            product *= messages[-1]
            total = np.einsum("ekr->er", product)
            product /= np.maximum(total, TINY)[:, None]
            beliefs[step.parents] = product
            with np.errstate(divide="ignore"):
                log_evidence[step.forests] += np.log(total)
        return log_evidence, messages[::-1]

    def distribute(self, beliefs: Floats, messages: list[Floats]) -> None:
        """Roots to leaves: the likelihoods become posterior probabilities."""
        for step, message in zip(self.steps, messages, strict=True):
            rest = beliefs[step.parents]
            rest /= np.maximum(message, TINY, out=message)
            beliefs[step.children] *= step.tables.swapaxes(1, 2) @ rest

    def draw(self, beliefs: Floats, rng: np.random.Generator) -> None:
        """Roots to leaves: the likelihoods become 1 at a drawn state, and 0 at the others."""
        for step in self.steps:
            given = step.tables[np.arange(len(step.tables)), beliefs[step.parents].argmax(axis=1)]
            state = pick((given * beliefs[step.children]).T, rng)
            beliefs[step.children] = np.arange(given.shape[1]) == state[:, None]
