"""Which arrows of a DAG are the same in every DAG that data cannot tell from it."""

from collections.abc import Callable, Sequence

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
    # Each node's compelled parents. Two that are not adjacent make it a collider.
    into = [
        {u for u in above if (known and known((u, v))) or len({*above} - neighbours[u]) > 1}
        for v, above in enumerate(parents)
    ]

    def implied(tail: int, head: int) -> bool:
        """Whether head → tail would make a cycle or a new collider."""
        if not into[tail] <= neighbours[head]:
            return True
        shared = into[head] & neighbours[tail]
        return any(
            tail in into[near]
            or (into[near] & neighbours[tail]) - neighbours[head]
            or (near not in parents[tail] and len(shared - neighbours[near]) > 1)
            for near in shared
        )

    growing = any(into)
    while growing:
        growing, arrows = False, [(u, v) for u, v in arrows if u not in into[v]]
        for tail, head in arrows:
            if implied(tail, head):
                into[head].add(tail)
                growing = True
    return {(u, v) for v, above in enumerate(into) for u in above}
