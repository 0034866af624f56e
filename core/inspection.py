"""Any kind of file, with an account of how it was read."""

from collections.abc import Callable
from inspect import unwrap
from typing import Any

from .data.coins import read_coins
from .data.counts import read_counts
from .data.edges import read_edges
from .data.files.sources import Source
from .data.reading import Reading
from .data.tables import read_table
from .data.text import read_text
from .errors import check_choice
from .networks.bif_reader import inspect_bif
from .saving.networks import inspect_network

KINDS: dict[str, Callable[..., Reading[Any]]] = {
    "table": unwrap(read_table),
    "edges": unwrap(read_edges),
    "coins": unwrap(read_coins),
    "counts": unwrap(read_counts),
    "text": unwrap(read_text),
    "bif": inspect_bif,
    "network": inspect_network,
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
    >>> from .data.examples import example_path
    >>> inspect_file(example_path("saxony12"), "coins").size
    '6,115 coins of 12 tosses, in 13 rows'
    """
    check_choice("kind", kind, KINDS)
    return KINDS[kind](source, **options)
