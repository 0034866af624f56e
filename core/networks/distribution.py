"""The questions that every network model answers."""

import warnings
from collections.abc import Hashable
from typing import Any, overload

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..encoding import Rows, as_frame
from ..errors import whole_number
from .edges import Graphical
from .evidence import Given, check_possible, encode_given, encode_without, node_of
from .filling import fill_blanks
from .inference.model import Model, has_blanks


class Distribution(Model, Graphical):
    """A distribution over rows: a network, or a mixture of networks.

    Answers are exact unless that is out of reach. They are then sampled, from `seed`, and the
    result's `attrs["error"]` is the largest standard error of its probabilities; otherwise it is 0.
    """

    def log_prob(self, rows: Rows, seed: int = 0) -> Floats:
        """ln P(row) for each row. Blanks, and columns that the rows lack, are summed out.

        Parameters
        ----------
        rows
            A table with some or all of the model's columns. A misspelt one is refused.
        seed
            Used only if there are too many blanks to sum exactly. A warning then gives the error.

        Returns
        -------
        ndarray
            In nats; −inf for an impossible row.

        Examples
        --------
        >>> from hedgerow.core import textbook_network
        >>> np.exp(textbook_network("burglary").log_prob({"burglary": "yes"})).round(4)
        array([0.001])
        """
        codes = self.schema.encode(rows, partial=True)
        if not has_blanks(self.schema.sizes, codes):
            return self.log_prob_of_codes(codes)
        posterior = self.infer(codes, seed=seed)
        if posterior.log_error.any():
            warnings.warn(
                f"The blanks of {np.count_nonzero(posterior.log_error):,} rows were summed out by "
                f"sampling, with standard errors of up to {posterior.log_error.max():.2g} nats.",
                stacklevel=2,
            )
        return np.minimum(posterior.log_evidence, 0)

    def sample(self, count: int, seed: int = 0, given: Given = None) -> pd.DataFrame:
        """Draw independent rows.

        Parameters
        ----------
        count
            The number of rows.
        seed
            The same seed gives the same rows.
        given
            Values that every row has, by column; the other columns are drawn given these.

        Returns
        -------
        DataFrame
            A Categorical for each column. With `given`, `attrs["error"]` is that of `query`: above
            0 if the draws are only approximate.

        Examples
        --------
        >>> from hedgerow.core import textbook_network
        >>> rows = textbook_network("burglary").sample(1000, given={"burglary": "yes"})
        >>> bool((rows["alarm"] == "yes").mean() > 0.9)
        True
        """
        row = encode_given(self.schema, given)
        if (row[:, 0] == self.schema.sizes).all():
            return self.schema.decode(self.sample_codes(count, seed))
        posterior = self.infer(row, np.arange(len(row)), seed)
        check_possible(self, row, posterior)
        codes = self.draw_blanks(row.repeat(whole_number("count", count), axis=1), seed)
        return _with_error(self.schema.decode(codes), posterior.errors)

    @overload
    def query(
        self, column: None = None, given: Given = None, seed: int = 0
    ) -> dict[Hashable, pd.Series]: ...

    @overload
    def query(self, column: Hashable, given: Given = None, seed: int = 0) -> pd.Series: ...

    def query(self, column: Hashable = None, given: Given = None, seed: int = 0) -> Any:
        """P(column | given).

        Parameters
        ----------
        column
            The column asked about; by default, every one.
        given
            The known values, by column. That of a measurement is a number.
        seed
            Used only if the answer is sampled.

        Returns
        -------
        Series
            The probability of each state. With no `column`, a dict of these, one for each.

        Examples
        --------
        >>> from hedgerow.core import textbook_network
        >>> net = textbook_network("burglary")
        >>> net.query("burglary", given={"alarm": "yes"}).round(3).to_dict()
        {'no': 0.626, 'yes': 0.374}

        References
        ----------
        Lauritzen and Spiegelhalter (1988), "Local computations with probabilities on graphical
        structures and their application to expert systems".
        """
        schema, row = self.schema, encode_given(self.schema, given)
        nodes = list(range(len(row))) if column is None else [node_of(schema, column)]
        posterior = self.infer(row, nodes, seed)
        check_possible(self, row, posterior)
        answers, start = {}, 0
        for node in nodes:
            lines = slice(start, start := start + schema.sizes[node])
            name = schema.columns[node]
            answer = pd.Series(posterior.beliefs[lines, 0], self._states(node), name=name)
            answers[name] = _with_error(answer, posterior.errors[lines])
        return answers if column is None else answers[schema.columns[nodes[0]]]

    def predict_proba(self, rows: Rows, column: Hashable, seed: int = 0) -> pd.DataFrame:
        """P(column | the rest of the row), for each row.

        Parameters
        ----------
        rows
            A table with some or all of the model's columns. It may have blanks.
        column
            The column to predict. Its own cells, if the rows have it, are not looked at.
        seed
            Used only if the answer is sampled.

        Returns
        -------
        DataFrame
            A column for each state, on the rows' index.

        Examples
        --------
        >>> from hedgerow.core import textbook_network
        >>> rows = pd.DataFrame({"alarm": ["yes", "yes"], "earthquake": [None, "yes"]})
        >>> textbook_network("burglary").predict_proba(rows, "burglary")["yes"].round(3).tolist()
        [0.374, 0.003]
        """
        node, index = node_of(self.schema, column), as_frame(rows).index
        codes = encode_without(self.schema, rows, node)
        posterior = self.infer(codes, [node], seed)
        check_possible(self, codes, posterior, np.arange(len(index)))
        answer = pd.DataFrame(posterior.beliefs.T, index, self._states(node))
        return _with_error(answer, posterior.errors)

    def predict(self, rows: Rows, column: Hashable, seed: int = 0) -> pd.Series:
        """The likeliest state of a column, given the rest of each row.

        Parameters
        ----------
        rows, column, seed
            As for `predict_proba`.

        Returns
        -------
        Series
            A Categorical of the column's states, on the rows' index.

        Examples
        --------
        >>> from hedgerow.core import textbook_network
        >>> textbook_network("burglary").predict({"burglary": ["no", "yes"]}, "alarm").tolist()
        ['no', 'yes']
        """
        chances = self.predict_proba(rows, column, seed)
        states = pd.Categorical.from_codes(chances.to_numpy().argmax(axis=1), chances.columns)
        name = self.schema.columns[node_of(self.schema, column)]
        return _with_error(pd.Series(states, chances.index, name=name), chances.attrs["error"])

    def impute(self, rows: Rows, seed: int = 0) -> pd.DataFrame:
        """The rows, with each blank filled by its likeliest state given the rest of its row.

        Parameters
        ----------
        rows
            A table with some or all of the model's columns.
        seed
            Used only if the answer is sampled.

        Returns
        -------
        DataFrame
            A copy, with the same index and columns, and every other cell as it was. A
            measurement's state is its bin, such as "3.5 to < 4".

        Examples
        --------
        >>> from hedgerow.core import textbook_network
        >>> rows = pd.DataFrame({"burglary": ["no", "yes"], "alarm": [None, None]})
        >>> textbook_network("burglary").impute(rows)["alarm"].tolist()
        ['no', 'yes']
        """
        filling = fill_blanks(self, rows, seed)
        return _with_error(filling.rows, filling.error)

    def _states(self, node: int) -> pd.Index:
        return pd.Index(self.schema.states[node], tupleize_cols=False)


def _with_error(answer: Any, errors: Floats | float) -> Any:
    answer.attrs["error"] = float(np.max(errors, initial=0))
    return answer
