"""What the simplex learners return, and the choices that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, chunks
from ...errors import InputError
from ...words import counted
from ..mixture import Mixture
from .corpus import Corpus, CountsLike, count_matrix
from .isotropy import Isotropy, isotropy, unchanged
from .polish import log_letters, posterior
from .second_moments import Slice
from .tomography import Tomography

METHODS = ("auto", "tomography")
REDUCTIONS: dict[str, Callable[[Corpus], Isotropy]] = {"isotropic": isotropy, "pca": unchanged}


@dataclass(frozen=True, eq=False)
class SimplexFit(Mixture):
    """A learned mixture, heaviest point first, with the steps that led to it.

    `notes` say what the documents could not determine, and what would. `held_out` is the mean
    log-probability of held-out documents for each k tried, when k was chosen.
    """

    notes: tuple[str, ...] = ()
    space: Slice | None = field(default=None, repr=False)
    tomography: Tomography | None = field(default=None, repr=False)
    held_out: dict[int, float] = field(default_factory=dict, repr=False)

    def log_prob(self, counts: CountsLike) -> Floats:
        """ln P of each document's letters, in a given order: no multinomial coefficient."""
        matrix, logs = self._checked(counts), log_letters(self.points)
        blocks = (matrix[rows] for rows in chunks(matrix.shape[0], len(self.weights)))
        return np.concatenate([posterior(block, logs, self.weights)[1] for block in blocks])

    def memberships(self, counts: CountsLike) -> Floats:
        """The chance that each document came from each point: documents × points."""
        return posterior(self._checked(counts), log_letters(self.points), self.weights)[0].T

    def _checked(self, counts: CountsLike) -> CountsLike:
        matrix = count_matrix(counts)
        if matrix.shape[1] != self.points.shape[1]:
            raise InputError(
                f"These counts have {matrix.shape[1]:,} letters and the fit has "
                f"{self.points.shape[1]:,}. Give the same columns, in the same order."
            )
        return matrix


def heaviest_first(mixture: Mixture) -> tuple[Floats, Floats]:
    order = np.argsort(-mixture.weights, kind="stable")
    return mixture.points[order], mixture.weights[order]


def noise_notes(space: Slice, rank: int, wanted: int) -> list[str]:
    """A note if the documents show fewer directions than were asked for."""
    if space.rank == 0:
        return [
            "The documents differ no more than chance would make them, so any differences in the "
            "result may be noise. More or longer documents are needed."
        ]
    if rank < wanted:
        return [
            f"The documents vary in {counted(rank, 'direction')}, not {wanted}, so the "
            "result does too. A fainter one would take more or longer documents to show."
        ]
    return []
