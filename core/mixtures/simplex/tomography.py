"""The talk's algorithm inside the slice (Li, Rabani, Schulman and Swamy 2015): steps 3 to 5."""

from dataclasses import dataclass

import numpy as np

from ..mixture import Mixture
from .assembly import NET_POINTS, assemble, bin_views, point_net, settle
from .corpus import Corpus
from .ellipsoid import Ellipsoid, cube_facets, john_ellipsoid
from .isotropy import Isotropy
from .projections import MAX_TOSSES, Projection, direction_net, learn_projection, usable_tosses
from .second_moments import Slice

MAX_SPIKES = len(NET_POINTS) + 1


@dataclass(frozen=True, eq=False)
class Tomography:
    """Each step's result, in the slice's coordinates. Plain PCA has no ellipsoid."""

    ellipsoid: Ellipsoid | None
    projections: tuple[Projection, ...]
    assembled: Mixture
    result: Mixture


def tomography(
    corpus: Corpus,
    space: Slice,
    position: Isotropy | None,
    k: int | None,
    rng: np.random.Generator,
) -> Tomography:
    """Learn k spikes, or any mixture if k is None, from its projections alone."""
    ellipsoid = john_ellipsoid(cube_facets(space, position)) if position else None
    basis = ellipsoid.basis if ellipsoid else np.eye(space.dimension)
    tosses = usable_tosses(corpus, 2 * k - 1 if k else MAX_TOSSES)
    long_enough = corpus.take(np.flatnonzero(corpus.lengths >= tosses))  # once for all directions
    projections = tuple(
        learn_projection(long_enough, space, direction, tosses, k)
        for direction in direction_net(len(basis)) @ basis
    )
    views = bin_views(projections)
    assembled = assemble(views, point_net(views, basis, for_spikes=bool(k)))
    result = settle(views, assembled, basis, k, rng) if k else assembled
    return Tomography(ellipsoid, projections, assembled, result)
