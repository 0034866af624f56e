"""The families worth considering: those within a step or two of the ones that the chains hold."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, Ints
from ..structures.dag_rules import Rules
from ..structures.space import NO_PARENT, Families
from .set_scores import Columns, SetScores

Family = tuple[int, Columns]  # a child and its parents


MOST_CELLS = 20_000  # in a table of several parents
BEST_ANYWHERE, BEST_IN_ORDER = 6, 3  # extensions kept for each family
SLACK = 7.0  # nats below its base at which an extension is dropped


def candidates_near(
    held: Iterable[Family], ranks: Ints, sets: SetScores, rules: Rules, eta: float
) -> tuple[Families, Floats]:
    """The held families' neighbours, and the best one-parent extensions of them all, sorted by
    child, with their log-weights."""
    bases = _bases(held, rules)
    near = Families.of(bases)
    children, parents, degrees = near.children, near.parents, near.indegrees
    scores = sets.of(tuple(sorted((child, *above))) for child, above in bases)
    scores -= sets.of(above for _, above in bases)
    costs = rules.costs[degrees + 1] - rules.costs[degrees]
    gains = eta * (scores[:, :-1] - scores[:, -1:]) - costs[:, None]
    gains[~_can_extend(children, parents, sets.counter.sizes, rules)] = -np.inf
    base, added = np.nonzero(_promising(gains, children, ranks))

    size = ranks.shape[1]
    base, added = np.append(np.arange(len(bases)), base), np.append([NO_PARENT] * len(bases), added)
    grown = np.column_stack([parents[base], added])
    grown = np.sort(np.where(grown == NO_PARENT, size, grown), axis=1)
    kept = _distinct(np.column_stack([children[base], grown]))
    families = Families(children[base][kept], np.where(grown == size, NO_PARENT, grown)[kept])
    return families, eta * scores[base, added][kept] + rules.log_prior(families)


def _bases(held: Iterable[Family], rules: Rules) -> list[Family]:
    """Each family, those with a parent fewer, and those that reversing one of its arrows needs."""
    bases = {(child, above) for child, least in enumerate(rules.required) for above in ((), least)}
    for child, parents in held:
        bases.add((child, parents))
        for place, parent in enumerate(parents):
            others = parents[:place] + parents[place + 1 :]
            bases.add((child, others))
            bases.add((parent, tuple(sorted((child, *others)))))
    return sorted(bases)


def _can_extend(children: Ints, parents: Ints, sizes: Ints, rules: Rules) -> np.ndarray:
    """(bases, n): whether each column may join each base's parents."""
    heights = np.where(parents == NO_PARENT, 1, sizes[parents]).prod(axis=1)
    small = (heights * sizes[children])[:, None] * sizes <= MOST_CELLS
    free = np.pad(rules.allowed.T[children] & (small | (heights == 1)[:, None]), [(0, 0), (0, 1)])
    np.put_along_axis(free, parents, False, axis=1)
    return free[:, :-1]


def _promising(gains: Floats, children: Ints, ranks: Ints) -> np.ndarray:
    """The best extensions of each base. These are often its descendants, so also the best among
    the columns that come before the child in one of the chains."""
    chain = ranks[np.arange(len(gains)) % len(ranks)]
    before = chain < np.take_along_axis(chain, children[:, None], axis=1)
    best = _top(gains, BEST_ANYWHERE)
    best |= _top(np.where(before & ~best, gains, -np.inf), BEST_IN_ORDER) & before
    return best & (gains > -SLACK)


def _top(values: Floats, count: int) -> np.ndarray:
    top = np.zeros(values.shape, dtype=bool)
    count = min(count, values.shape[1])
    np.put_along_axis(top, values.argpartition(-count, axis=1)[:, -count:], True, axis=1)
    return top


def _distinct(rows: Ints) -> Ints:
    """One place for each distinct row, in the rows' sorted order."""
    order = np.lexsort(rows.T[::-1])
    return order[np.append(True, np.diff(rows[order], axis=0).any(axis=1))]
