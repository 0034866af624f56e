"""Step 1: drop rare words and split common ones, until all have about the same mass."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .corpus import Corpus

STEADY_COUNT = 20  # a word seen this often has a mass worth dividing by
DROPPED_MASS = 0.05  # at most


@dataclass(frozen=True, eq=False)
class Isotropy:
    """Word i, of mass `masses[i]`, becomes `copies[i]` equal words of about `unit` each.

    A dropped word has no copies. The split is never carried out: it only changes the Euclidean
    norm of x to that of x × `scales`.
    """

    masses: Floats
    copies: Floats
    unit: float

    @property
    def scales(self) -> Floats:
        return (self.copies > 0) / np.sqrt(np.maximum(self.copies, 1) * self.unit)


def isotropy(corpus: Corpus) -> Isotropy:
    """The isotropic position, from 1-snapshots. More documents drop less and split more finely."""
    masses = corpus.masses
    average = 1 / np.count_nonzero(masses)
    unit = min(average, STEADY_COUNT / corpus.totals.sum())
    kept = masses >= min(DROPPED_MASS * average, unit / 2)
    return Isotropy(masses, np.where(kept, np.maximum(np.rint(masses / unit), 1), 0), unit)


def unchanged(corpus: Corpus) -> Isotropy:
    """Every word as it is, which makes the next step plain PCA."""
    return Isotropy(corpus.masses, np.ones(corpus.vocabulary_size), 1 / corpus.vocabulary_size)
