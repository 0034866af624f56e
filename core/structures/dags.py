"""All DAGs, as users name them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product

import networkx as nx

from ..arrays import Ints
from ..errors import InputError, whole_number
from .chordal import Edge
from .dag_rules import NamedArrow, Rules, check_possible, checked_arrows, rules_for
from .dag_space import DagSpace
from .skeletons import skeleton_from_edges

MOST_NODES = 12  # for exact sums, whose time triples with each
PARENTS_IN_ROUNDS = 2
MOST_CHAINS = 64


@dataclass(frozen=True)
class Dags:
    """Every directed acyclic graph on the columns.

    On few columns the sum over all of them is exact. On more, up to 1,000, orders of the columns
    are sampled, and the sum is exact given each. A family of j parents has a prior of
    1 / C(n − 1, j), and less where most columns are unrelated.

    Parameters
    ----------
    max_parents
        The most parents that a column may have. By default `learn_network` lets the rows decide,
        and `play_rounds`, which may not look ahead, allows 2.
    required, forbidden
        Arrows as (parent, child). To rule an edge out altogether, forbid it both ways.
    chains
        How many independent chains sample the orders.
    skeleton
        A networkx graph or a list of edges, chordal or not. Only these edges and the required
        arrows may appear; the rows decide which of them do.

    Examples
    --------
    >>> from hedgerow.core import learn_network, textbook_network
    >>> rows = textbook_network("asia").sample(5000)
    >>> model = learn_network(rows, Dags(required=[("smoker", "cancer")]))
    >>> round(model.to_networkx().edges["smoker", "cancer"]["directed"], 3)
    1.0

    References
    ----------
    Friedman and Koller (2003), "Being Bayesian about network structure".
    Tian and He (2009), "Computing posterior probabilities of structural features in Bayesian
    networks".
    """

    max_parents: int | None = None
    required: Sequence[NamedArrow] = ()
    forbidden: Sequence[NamedArrow] = ()
    chains: int = 4
    skeleton: nx.Graph | Iterable[Edge] | None = None

    def __post_init__(self) -> None:
        if self.max_parents is not None:
            object.__setattr__(self, "max_parents", whole_number("max_parents", self.max_parents))
        object.__setattr__(self, "chains", whole_number("chains", self.chains, 1, MOST_CHAINS))
        for name in ("required", "forbidden"):
            object.__setattr__(self, name, checked_arrows(name, getattr(self, name)))
        if self.skeleton is not None:
            object.__setattr__(self, "skeleton", tuple(skeleton_from_edges(self.skeleton).edges))
        check_possible(self.max_parents, self.required, self.forbidden)

    def rules(self, nodes: Sequence[Hashable]) -> Rules:
        return rules_for(nodes, self.max_parents, self.required, self.forbidden, self.skeleton)

    def apart_from_constants(self, nodes: Sequence[Hashable], sizes: Ints) -> "Dags":
        """No row can speak against an arrow at a column of one state, so each is forbidden."""
        constant = list(compress(nodes, sizes == 1))
        arrows = [*product(constant, nodes), *product(nodes, constant)]
        added = [arrow for arrow in arrows if arrow not in self.required]
        return replace(self, forbidden=[*self.forbidden, *added])

    def fewest_parents(self) -> int:
        """The lowest limit that leaves room for the required arrows, and for a collider."""
        children = [child for _, child in self.required]
        return max([PARENTS_IN_ROUNDS, *map(children.count, children)])

    def over(self, nodes: Sequence[Hashable]) -> DagSpace:
        if len(nodes) > MOST_NODES:
            raise InputError(
                f"Rounds over all DAGs take at most {MOST_NODES} columns, as their time triples "
                f"with each, and this table has {len(nodes):,}. Keep fewer, or use learn_network."
            )
        limit = self.fewest_parents() if self.max_parents is None else self.max_parents
        rules = replace(self, max_parents=limit).rules(nodes)
        space = DagSpace(len(nodes), rules.max_parents)
        space.log_prior = rules.log_prior(space.families)
        return space
