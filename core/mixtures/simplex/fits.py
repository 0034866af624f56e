"""What the simplex learners return, and the choices that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from ...arrays import Floats, chunks
from ...errors import InputError
from ...words import counted, listing
from ..mixture import Mixture
from .corpus import Corpus, CountsLike, count_matrix, letter_names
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
    log-probability of held-out documents for each k tried, when k was chosen. `letters` names the
    points' columns, if the counts had names: documents with names are then matched by name.
    """

    notes: tuple[str, ...] = ()
    space: Slice | None = field(default=None, repr=False)
    tomography: Tomography | None = field(default=None, repr=False)
    held_out: dict[int, float] = field(default_factory=dict, repr=False)

    def log_prob(self, counts: CountsLike) -> Floats:
        """ln P of each document's letters, in a given order: no multinomial coefficient."""
        (matrix, unknown), logs = self._aligned(counts), log_letters(self.points)
        if unknown:
            raise InputError(
                f"The fit gives no probability to {listing(unknown)}, which it has never seen. "
                "Leave them out, or read all the documents together and then split the rows."
            )
        blocks = (matrix[rows] for rows in chunks(matrix.shape[0], len(self.weights)))
        return np.concatenate([posterior(block, logs, self.weights)[1] for block in blocks])

    def memberships(self, counts: CountsLike) -> Floats:
        """The chance that each document came from each point: documents × points.

        A letter that the fit has never seen favours no point, and is passed over.
        """
        return posterior(self._aligned(counts)[0], log_letters(self.points), self.weights)[0].T

    def _aligned(self, counts: CountsLike) -> tuple[sparse.csr_array, list[str]]:
        """The counts in the fit's columns, and the letters in them that it has no column for."""
        matrix, names = count_matrix(counts), letter_names(counts)
        if names is None or self.letters is None or names == self.letters:
            if matrix.shape[1] != self.points.shape[1]:
                raise InputError(
                    f"These counts have {matrix.shape[1]:,} letters and the fit has "
                    f"{self.points.shape[1]:,}. Give the same columns, in the same order."
                )
            return matrix, []
        column = {name: place for place, name in enumerate(self.letters)}
        places = np.array([column.get(name, -1) for name in names])
        if not (known := np.flatnonzero(places >= 0)).size:
            raise InputError(
                f"The fit has none of the letters {listing(names)}, only {listing(self.letters)}."
            )
        shape = len(names), len(self.letters)
        moves = sparse.csr_array((np.ones(len(known)), (known, places[known])), shape)
        unknown = np.flatnonzero((places < 0) & (matrix.sum(axis=0) > 0))
        return matrix @ moves, [names[place] for place in unknown]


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
