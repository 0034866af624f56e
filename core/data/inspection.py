"""Any kind of file, with an account of how it was read."""

from collections.abc import Callable
from contextlib import suppress
from inspect import unwrap
from typing import Any

import pandas as pd

from ..errors import InputError, check_choice
from .coins import read_coins
from .counts import read_counts
from .edges import read_edges
from .files.content import Layout
from .files.layout import likely_grid, read_grid
from .files.sources import Source, load
from .reading import Reading
from .states import distinct_names
from .tables import read_table
from .text import read_text


def _inspect_bif(source: Source, **options: Any) -> Reading[Any]:
    from ..networks.bif_reader import inspect_bif  # Networks themselves import this package.

    return inspect_bif(source, **options)


def _inspect_network(source: Source) -> Reading[Any]:
    from ..saving.networks import inspect_network  # As above.

    if not hasattr(source, "seek"):
        raise InputError("Give an open binary file. For a path, use read_bif or load.")
    return inspect_network(source)


KINDS: dict[str, Callable[..., Reading[Any]]] = {
    "table": unwrap(read_table),
    "edges": unwrap(read_edges),
    "coins": unwrap(read_coins),
    "counts": unwrap(read_counts),
    "text": unwrap(read_text),
    "bif": _inspect_bif,
    "network": _inspect_network,
}


def inspect_file(source: Source, kind: str = "table", **options: Any) -> Reading[Any]:
    """Read a file, with an account of what was understood.

    Parameters
    ----------
    source, **options
        As for `read_<kind>`.
    kind
        "table", "edges", "coins", "counts", "text" or "bif".

    Returns
    -------
    Reading
        The reader's result as `data`, with `summary`, `columns` and `notes`, which it prints.

    Examples
    --------
    >>> from .examples import example_path
    >>> inspect_file(example_path("saxony12"), "coins").size
    '6,115 coins of 12 tosses, in 13 rows'
    """
    check_choice("kind", kind, KINDS)
    return KINDS[kind](source, **options)


def written_cells(source: Source, layout: Layout) -> pd.DataFrame:
    """The rows that `read_table` reads, with every column, and each cell as the file spells it."""
    grid = read_grid(load(source, layout))
    # An exported index has no name, and must not take a column's.
    names = distinct_names([*grid.columns, *["index"] * len(grid.keys)])[0]
    columns = dict(zip(names[len(grid.columns) :], grid.keys, strict=True)) | grid.columns
    return pd.DataFrame({name: cells.to_pandas() for name, cells in columns.items()}).fillna("")


def outline(source: Source, layout: Layout) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The columns and sheets of a file, as far as they can be told."""
    if grid := likely_grid(source, layout):
        return tuple(grid.columns), grid.content.sheets
    with suppress(InputError):
        return (), load(source, layout).sheets
    return (), ()
