"""The fitted groups: one grouping to read, and the average of many to predict with."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, log_sum_exp
from ...encoding import Rows, as_frame
from ...errors import whole_number
from ..bayes_net import BayesNet
from ..edges import Arrows
from ..inference.propagation import forest_answers
from ..network_average import NetworkAverage
from ..stack import Stack
from .traits import Trait, find_traits


@dataclass(frozen=True, eq=False, repr=False)
class GroupMixture(NetworkAverage):
    """A mixture of k groups, numbered from 1 by falling size.

    Predictions and edges average the forests of many sweeps and chains, and of every k that the
    rows leave plausible. Groups can't be averaged so, and are those of the chain that fits best.

    Attributes
    ----------
    tuning
        If k was chosen: the `held_out_loss` of each `k` tried, how far it is `behind_best`, and
        that gap's `standard_error`.
    """

    grouping: Stack  # a forest for each group
    tuning: pd.DataFrame | None = None

    def __repr__(self) -> str:
        groups = f"{self.k} group{'s' * (self.k > 1)}"
        return f"GroupMixture({len(self.schema.columns)} columns, {groups})"

    @property
    def k(self) -> int:
        """The number of groups."""
        return len(self.grouping)

    @property
    def shares(self) -> pd.Series:
        """Each group's share of the rows."""
        return pd.Series(self.grouping.weights, self._numbers, name="share")

    def memberships(self, rows: Rows) -> pd.DataFrame:
        """The probability that each row is of each group.

        Parameters
        ----------
        rows
            A table with some or all of the model's columns. It may have blanks.

        Returns
        -------
        DataFrame
            A column for each group, on the rows' index. `.idxmax(axis=1)` is each row's group.

        Examples
        --------
        >>> from hedgerow.core import generate_groups
        >>> truth = generate_groups(k=2)
        >>> truth.memberships(truth.sample(3)).sum(axis=1).round(9).tolist()
        [1.0, 1.0, 1.0]
        """
        chances = memberships_in(self.grouping, self.schema.encode(rows, partial=True))
        return pd.DataFrame(chances.T, as_frame(rows).index, self._numbers)

    def traits(self, count: int = 3) -> pd.DataFrame:
        """The answers that set each group apart, from different columns, the most telling first.

        Parameters
        ----------
        count
            At most this many for each group.

        Returns
        -------
        DataFrame
            The `group`, `column` and `state`, with the state's probability `inside` the group and
            `outside` it.

        Examples
        --------
        >>> from hedgerow.core import generate_groups
        >>> traits = generate_groups(k=2).traits(1)
        >>> traits["group"].tolist(), bool((traits["inside"] > traits["outside"]).all())
        ([1, 2], True)
        """
        found = find_traits(self.schema, self.grouping, whole_number("count", count, 1))
        traits = pd.DataFrame(found, None, list(Trait._fields), object)
        return traits.astype({"group": int, "inside": float, "outside": float})

    def group(self, number: int) -> BayesNet:
        """One group's forest.

        Parameters
        ----------
        number
            From 1 to k.

        Returns
        -------
        BayesNet
            The distribution of that group's rows.

        Examples
        --------
        >>> from hedgerow.core import generate_groups
        >>> generate_groups(k=2, variables=5).group(2)
        BayesNet(5 columns, 4 edges)
        """
        index = whole_number("number", number, 1, self.k) - 1
        return NetworkAverage(self.schema, self.grouping).network(index)

    def arrows(self) -> Arrows:
        """An arrow's share of the forests. No data force an arrow of a forest."""
        size, stack = len(self.schema.columns), self.stack
        present = np.zeros((size + 1, size))  # the last line is that of NO_PARENT
        parents = stack.families.parents[stack.members, 0]
        np.add.at(present, (parents, np.arange(size)), stack.weights[:, None])
        return Arrows(present[:-1], np.zeros((size, size)))

    def best_network(self) -> BayesNet:
        """The forest of the largest group."""
        return self.group(1)

    @property
    def _numbers(self) -> pd.Index:
        return pd.RangeIndex(1, self.k + 1, name="group")


def by_size(grouping: Stack) -> Stack:
    """The same groups, the largest first."""
    return grouping.take((-grouping.weights).argsort(kind="stable"))


def memberships_in(grouping: Stack, codes: Ints) -> Floats:
    """(groups, rows): each group's posterior probability, with blanks summed out."""
    scores = log_joint(grouping, codes)
    return np.exp(scores - log_sum_exp(scores, 0))


def log_joint(grouping: Stack, codes: Ints) -> Floats:
    """(groups, rows): ln P(group, row), with blanks summed out."""
    scores = np.empty((len(grouping), codes.shape[1]))
    for answer in forest_answers(grouping, codes, np.arange(0)):
        scores[np.ix_(answer.networks, answer.rows)] = answer.log_evidence
    return scores + grouping.log_weights[:, None]
