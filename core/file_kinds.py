"""What a file that comes with no word of explanation may hold, judged by its first lines."""

import io
from typing import Any

import numpy as np

from .data import inspect_file
from .data.documents import text_column
from .data.inspection import outline, written_cells
from .data.reading import Doubt, Reading
from .errors import InputError

FIRST_BYTES = 2**17
NETWORK_ENDINGS, TEXT_ENDINGS = (".bif", ".bif.gz", ".hedgerow"), (".txt", ".md")
# Counts of words are many, and often 0. Answers on a scale are neither.
FEWEST_WORDS, FEWEST_ZEROS = 10, 0.25
MOST_COIN_COLUMNS = 4  # where no heading says that they are coins


def kinds_of(name: str, content: bytes) -> list[str]:
    """Among "network", "coins", "counts" and "table", the likeliest first; never none.

    "counts" takes in plain text. A file that nothing reads is a table, whose reader will say why.
    """
    head = (
        content if len(content) <= FIRST_BYTES else content[: content.rfind(b"\n", 0, FIRST_BYTES)]
    )
    if name.lower().endswith(NETWORK_ENDINGS) or isinstance(_read(head, "network"), Reading):
        return ["network"]
    table = _read(head, "table")
    variables = set(table.data.columns) if isinstance(table, Reading) else set()
    claims = {"coins": _as_coins(head), "counts": _as_documents(head, variables)}
    kinds = [kind for kind, columns in claims.items() if columns]
    kinds = kinds or [kind for kind, columns in claims.items() if columns is not None]
    if len(variables.difference(*filter(None, claims.values()))) > 1:
        return [*kinds, "table"]
    is_text = name.lower().endswith(TEXT_ENDINGS) and not isinstance(table, Doubt)
    return kinds or ["counts" if is_text else "table"]


def _read(head: bytes, kind: str) -> Reading[Any] | InputError:
    try:
        return inspect_file(io.BytesIO(head), kind)
    except InputError as error:
        return error


def _as_coins(head: bytes) -> list[str] | None:
    """The columns that can mean nothing else, if the file may hold coins at all."""
    coins = _read(head, "coins")
    if isinstance(coins, Doubt):
        return [] if len(outline(io.BytesIO(head), {})[0]) <= MOST_COIN_COLUMNS else None
    if isinstance(coins, InputError):
        return None
    if "heads" in coins.columns.values():
        return list(coins.columns)
    # Tosses may be written as 0 and 1, but so may any table of two states.
    if (written_cells(io.BytesIO(head), {}).isin(["0", "1"]).sum() > 0).sum() > 1:
        return None
    return list(coins.columns)


def _as_documents(head: bytes, variables: set[str]) -> list[str] | None:
    """The columns that can mean nothing else, if the file may hold documents at all."""
    if column := text_column(io.BytesIO(head)):
        # Answers such as "strongly agree" are words too, but they repeat.
        return None if column in variables and len(variables) > 1 else [column]
    counts = _read(head, "counts")
    if not isinstance(counts, Reading):
        return None
    if not counts.columns or ("count" in counts.columns.values() and len(counts.columns) <= 3):
        return list(counts.columns)
    matrix = counts.data.matrix
    sparse = matrix.nnz <= (1 - FEWEST_ZEROS) * np.prod(matrix.shape)
    return [] if sparse and matrix.shape[1] >= FEWEST_WORDS and matrix.max() > 1 else None
