"""The one call that learns any class of networks."""

from concurrent.futures import Executor
from typing import Any, Literal

import pandas as pd

from ..arrays import Ints
from ..encoding import Schema, encode_table
from ..encoding.blanks import Blanks
from ..errors import InputError
from ..structures.dags import Dags
from ..structures.forests import Forests
from ..structures.space import Structures
from ..workers import Progress
from .auto import Interim, fit_auto
from .dag_learner import sample_dags
from .experts import checked_rate
from .few_dags import exact_dags
from .groups import Groups
from .tables import Tables
from .tuning import fit_exact


def learn_network(
    table: pd.DataFrame,
    structures: Structures | Groups | Literal["auto"] = Forests(),
    tables: Tables | None = None,
    eta: float | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
    blanks: Blanks = "missing",
    interim: Interim | None = None,
) -> Any:
    """EWA's prediction after all the rows of `table`, over every structure and table at once.

    Parameters
    ----------
    table
        The rows to learn from. Blanks are missing values, and are learned through.
    structures
        `Forests()`, `Trees()`, `Orientations(...)`, `Dags(...)` or `Groups(...)`; or "auto", which
        fits forests, DAGs and groups, and weighs them on held-out rows.
    tables
        `BDe(alpha)`, `AddAlpha(alpha)` or `Grid(steps)`. By default `BDe`, with α chosen by
        cross-validation on these rows.
    eta
        The learning rate; by default it is cross-validated too.
    seed
        Picks the held-out rows, draws the blanks and starts the chains.
    executor
        Runs the chains; by default, all cores do. The result is the same.
    progress
        Called with the share of the work done and what is under way; `print` will do.
    blanks
        "state" takes a blank for an answer of its own, `(blank)`.
    interim
        For "auto": called with each model that is the best so far on held-out rows, to use while
        the rest are fitted. The first comes almost at once. The result is the same without it.

    Returns
    -------
    NetworkMixture, GroupMixture or Blend
        Its `tuning` says what was tried; for "auto", its `comparison` says how each class did.

    Examples
    --------
    >>> table = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20, "c": [0, 0, 1, 1] * 10})
    >>> learn_network(table).edge_table().round(1).head(2)
      source target  probability  directed  strength
    0      a      b          1.0       0.0       0.7
    1      a      c          0.0       0.0       0.0

    References
    ----------
    Bhattacharyya, Gayen, John, Sen and Vinodchandran, "Distribution Learning Meets Graph Structure
    Sampling".
    """
    schema, codes = encode_table(table, blanks)
    return fit_network(schema, codes, structures, tables, eta, seed, executor, progress, interim)


def fit_network(
    schema: Schema,
    codes: Ints,
    structures: Structures | Groups | Literal["auto"] = Forests(),
    tables: Tables | None = None,
    eta: float | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
    interim: Interim | None = None,
) -> Any:
    """`learn_network` on rows that are coded already."""
    if interim is not None and not (structures == "auto" and callable(interim)):
        raise InputError('interim is for "auto" alone, and must be a function of one model.')
    if structures is Groups:
        raise InputError("structures must be Groups(), with its brackets.")
    if isinstance(structures, Groups | str):
        if not isinstance(structures, Groups) and structures != "auto":
            raise InputError(
                f'The only word for structures is "auto", not {structures!r}. '
                "Otherwise give a class: Forests(), Trees(), Dags() or Groups()."
            )
        if tables is not None or eta is not None:
            raise InputError(f"{structures!r} chooses its own smoothing. Leave out tables and eta.")
        if isinstance(structures, Groups):
            return structures.fit(schema, codes, seed, executor, progress)
        return fit_auto(fit_network, schema, codes, seed, executor, progress, interim)
    rate = None if eta is None else checked_rate("eta", eta)
    if not isinstance(structures, Dags):
        return fit_exact(schema, codes, structures, tables, rate, seed)
    if mixture := exact_dags(schema, codes, structures, tables, rate, seed):
        return mixture
    return sample_dags(schema, codes, structures, tables, rate, seed, executor, progress)
