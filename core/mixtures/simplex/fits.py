"""What the simplex learners return, and the choices that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, chunks
from ...errors import InputError, whole_number
from ...words import counted, listing
from ..mixture import Mixture
from .corpus import Corpus
from .inputs import CountsLike, aligned, document_names
from .isotropy import Isotropy, isotropy, unchanged
from .polish import log_words, posterior
from .second_moments import Slice
from .tomography import Tomography
from .top_words import telling, topic_names

METHODS = ("auto", "tomography")
REDUCTIONS: dict[str, Callable[[Corpus], Isotropy]] = {"isotropic": isotropy, "pca": unchanged}


@dataclass(frozen=True, eq=False)
class SimplexFit(Mixture):
    """A learned mixture, heaviest point first, with the steps that led to it.

    `notes` say what the documents could not determine, and what would. `held_out` is the mean
    log-probability of held-out documents for each k tried, when k was chosen. `letters` is the
    vocabulary, if the counts had names: documents with names are then matched by name.
    """

    notes: tuple[str, ...] = ()
    space: Slice | None = field(default=None, repr=False)
    tomography: Tomography | None = field(default=None, repr=False)
    held_out: dict[int, float] = field(default_factory=dict, repr=False)
    leading_words: Ints | None = field(default=None, repr=False)

    def top_words(self, n: int = 10) -> pd.DataFrame:
        """The words that tell each topic from the others, best first.

        A word scores p ln(p / q), for its chance p in the topic and q overall. Among a topic's 30
        best, those come first that documents use together, and that no other topic lists.

        Parameters
        ----------
        n
            How many words, at most, for each topic.

        Returns
        -------
        DataFrame
            A column for each topic, "A", "B", …, in the order of `points`, and a row for each rank
            from 1. Words that had no names are given by their columns' positions.

        Examples
        --------
        >>> from hedgerow.core import learn_topics, read_text
        >>> texts = read_text(["oil paint, oil, canvas"] * 30 + ["ink, ink and paper"] * 10)
        >>> learn_topics(texts, k=2).top_words(2).to_dict("list")
        {'A': ['oil', 'canvas'], 'B': ['ink', 'paper']}
        """
        order = self.word_order(whole_number("n", n, 1))
        words = np.array(self.letters, dtype=object)[order] if self.letters else order
        ranks = pd.RangeIndex(1, order.shape[1] + 1, name="rank")
        return pd.DataFrame(words.T, ranks, pd.Index(topic_names(len(order)), name="topic"))

    def word_order(self, n: int) -> Ints:
        """The columns of `points` that `top_words(n)` names: topics × n."""
        scores = telling(self.points, self.weights @ self.points)
        if (leading := self.leading_words) is not None:
            first = scores.max() + np.arange(leading.shape[1], 0, -1)
            np.put_along_axis(scores, leading, first, axis=1)
        return np.argsort(-scores, axis=1, kind="stable")[:, :n]

    def assign(self, counts: CountsLike) -> pd.DataFrame:
        """Each document's likeliest topic.

        Parameters
        ----------
        counts
            Documents, as for `learn_topics`: those that were fitted, or new ones.

        Returns
        -------
        DataFrame
            On the documents' own index: their "first words" or "label" if they have them, the
            "topic" as `top_words` names it, and its "probability". The last two are missing for a
            document with no word that the fit knows.

        Examples
        --------
        >>> from hedgerow.core import learn_topics, read_text
        >>> fit = learn_topics(read_text(["oil paint, canvas"] * 30 + ["ink, paper"] * 10), k=2)
        >>> fit.assign(read_text(["Ink on old paper", "Bronze"])).round(2)
                first words topic  probability
        0  Ink on old paper     B          1.0
        1            Bronze   NaN          NaN
        """
        matrix = aligned(counts, self)[0]
        shares = posterior(matrix, log_words(self.points), self.weights)[0]
        informed = matrix @ self.points.sum(axis=0) > 0
        codes, names = np.where(informed, shares.argmax(axis=0), -1), topic_names(len(shares))
        return document_names(counts, len(codes)).assign(
            topic=pd.Categorical.from_codes(codes, names),
            probability=np.where(informed, shares.max(axis=0), np.nan),
        )

    def memberships(self, counts: CountsLike) -> Floats:
        """The chance that each document came from each point.

        Parameters
        ----------
        counts
            Documents, as for `learn_topics`. A word that the fit has never seen is passed over.

        Returns
        -------
        ndarray
            Documents × points. Each row sums to one.

        Examples
        --------
        >>> SimplexFit([[0.9, 0.1], [0.1, 0.9]], [1, 1]).memberships([[1, 0]]).round(2)
        array([[0.9, 0.1]])
        """
        return posterior(aligned(counts, self)[0], log_words(self.points), self.weights)[0].T

    def log_prob(self, counts: CountsLike) -> Floats:
        """ln P of each document's words, in a given order: no multinomial coefficient.

        Parameters
        ----------
        counts
            Documents, as for `learn_topics`. A word that the fit has never seen is refused.

        Returns
        -------
        ndarray
            Nats, one number for each document.

        Examples
        --------
        >>> np.exp(SimplexFit([[0.9, 0.1], [0.1, 0.9]], [1, 1]).log_prob([[2, 0]])).round(2)
        array([0.41])
        """
        (matrix, unknown), logs = aligned(counts, self), log_words(self.points)
        if unknown:
            raise InputError(
                f"The fit gives no probability to {listing(unknown)}, which it has never seen. "
                "Leave them out, or read all the documents together and then split the rows."
            )
        blocks = (matrix[rows] for rows in chunks(matrix.shape[0], len(self.weights)))
        return np.concatenate([posterior(block, logs, self.weights)[1] for block in blocks])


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
    if space.rank < rank // 2:
        return [
            f"The documents clearly tell at most {space.rank + 1} topics apart, so some of these "
            "may be noise. More or longer documents would show."
        ]
    return []
