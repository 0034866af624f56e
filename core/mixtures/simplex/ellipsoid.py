"""Step 3: the John ellipsoid, whose long axes span a space where the L1 ball is nearly round."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .isotropy import Isotropy
from .second_moments import Slice

SHORT_AXIS = 0.01  # of the longest
SLACK = 1e-3
MAX_STEPS = 2000


@dataclass(frozen=True, eq=False)
class Ellipsoid:
    """The largest ellipsoid inside the polytope of all z with |`facets` @ z| ≤ 1.

    Its semi-axes are `radii[j] × directions[j]`, longest first. Scaled by √dimension it holds the
    whole polytope.
    """

    facets: Floats
    directions: Floats
    radii: Floats

    @property
    def basis(self) -> Floats:
        """The long axes, normalised. A short one changes only words of little total mass."""
        return self.directions[self.radii >= SHORT_AXIS * self.radii[0]]


def cube_facets(space: Slice, position: Isotropy) -> Floats:
    """The slice cut by the cube, in which no split word moves by more than its `unit` of mass."""
    return (space.axes * position.scales**2).T[position.copies > 0]


def john_ellipsoid(facets: Floats) -> Ellipsoid:
    """Solve the dual, D-optimal design, by its multiplicative fixed point (Titterington 1976).

    >>> john_ellipsoid(np.array([[0.5, 0.0], [0.0, 1.0]])).radii
    array([2., 1.])
    """
    dimension = facets.shape[1]
    active, design = facets, np.ones(len(facets))
    for _ in range(MAX_STEPS):
        design /= design.sum()
        shape = np.linalg.inv(active.T * design @ active)
        leverages = np.einsum("ij,ij->i", active @ shape, active)
        excess = max(leverages.max() - dimension, 0)
        if excess <= SLACK * dimension:
            break
        # A facet below this bound cannot touch the ellipsoid (Harman and Pronzato 2007).
        bound = 1 + excess / 2 - np.sqrt(excess * (4 + excess - 4 / dimension)) / 2
        kept = leverages >= dimension * bound * (1 - SLACK)
        active, design = active[kept], (design * leverages)[kept]
    reach = np.einsum("ij,ij->i", facets @ shape, facets).max()
    squares, directions = np.linalg.eigh(shape / reach)
    return Ellipsoid(facets, directions.T[::-1], np.sqrt(squares[::-1]))
