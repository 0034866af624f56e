"""How far groups agree with known kinds, from the table of kinds (rows) by groups (columns)."""

import numpy as np

from ...arrays import Ints


def cross_table(kinds: Ints, groups: Ints) -> Ints:
    """How many rows of each kind are in each group, both counted from 0."""
    height, width = int(kinds.max(initial=0)) + 1, int(groups.max(initial=0)) + 1
    cells = kinds.astype(np.intp) * width + groups
    return np.bincount(cells, minlength=height * width).reshape(height, width)


def adjusted_rand_index(table: Ints) -> float:
    """1 for the same groups by any names, about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    both, in_kinds, in_groups, pairs = (
        (counts * (counts - 1.0) / 2).sum()
        for counts in (table, table.sum(axis=1), table.sum(axis=0), np.sum(table))
    )
    by_chance, at_most = in_kinds * in_groups / max(pairs, 1), (in_kinds + in_groups) / 2
    return 1.0 if at_most == by_chance else float((both - by_chance) / (at_most - by_chance))


def purity(table: Ints) -> float:
    """The share of rows that are of their group's commonest kind."""
    return float(table.max(axis=0, initial=0).sum() / max(table.sum(), 1))
