"""Which arrows of a DAG are the same in every DAG that data cannot tell from it."""

from collections.abc import Callable, Sequence
from itertools import combinations

Arrow = tuple[int, int]
Parents = Sequence[Sequence[int]]  # of each node


def compelled_arrows(parents: Parents, known: Callable[[Arrow], bool] | None = None) -> set[Arrow]:
    """The arrows of colliders, those whose direction is `known`, and all that these imply.

    Meek (1995), "Causal inference and causal explanation with background knowledge".

    >>> sorted(compelled_arrows([(), (), (0, 1), (2,)]))
    [(0, 2), (1, 2), (2, 3)]
    >>> compelled_arrows([(), (0,), (1,)])
    set()
    """
    arrows = [(parent, child) for child, above in enumerate(parents) for parent in above]
    neighbours: list[set[int]] = [set(above) for above in parents]
    for parent, child in arrows:
        neighbours[parent].add(child)
    compelled = set(filter(known, arrows)) if known else set()
    for child, above in enumerate(parents):
        for one, other in combinations(above, 2):
            if other not in neighbours[one]:
                compelled.update([(one, child), (other, child)])

    def implied(tail: int, head: int) -> bool:
        """Whether head → tail would make a cycle or a new collider."""
        if any((far, tail) in compelled and far not in neighbours[head] for far in parents[tail]):
            return True
        shared = [u for u in parents[head] if (u, head) in compelled and u in neighbours[tail]]
        unmarried = [pair for pair in combinations(shared, 2) if pair[1] not in neighbours[pair[0]]]
        return (
            any((tail, near) in compelled for near in shared)
            or any(not set(pair) <= set(parents[tail]) for pair in unmarried)
            or any(
                (far, near) in compelled and far in neighbours[tail] - neighbours[head]
                for near in shared
                for far in parents[near]
            )
        )

    growing = bool(compelled)
    while growing:
        growing = False
        for arrow in arrows:
            if arrow not in compelled and implied(*arrow):
                compelled.add(arrow)
                growing = True
    return compelled
