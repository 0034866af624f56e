"""What a file that comes with no word of explanation may hold, judged by its first rows."""

import io
import math
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .data.documents import text_column
from .data.edges import REPEATS
from .data.files.layout import likely_grid
from .data.reading import Reading, by_first_answers
from .encoding.numerals import NUMERAL
from .errors import Doubt, InputError
from .inspection import inspect_file

FIRST_BYTES, FIRST_ROWS = 2**17, 1000
MOST_PACKED_BYTES = 2**22  # of a workbook or the like, which can't be read in part
NETWORK_ENDINGS, TEXT_ENDINGS = (".bif", ".bif.gz", ".hedgerow"), (".txt", ".md")
# Counts of words are many, and often 0. Answers on a scale are neither.
FEWEST_WORDS, FEWEST_ZEROS = 10, 0.25
MOST_COIN_COLUMNS = 4  # where no heading says that they are coins

# The columns that can mean nothing else, perhaps none; or None if the file is not of this kind.
Claim = list[str] | None


def kinds_of(name: str, content: bytes) -> list[str]:
    """Among "network", "edges", "coins", "counts" and "table", the likeliest first; never none.

    "counts" takes in plain text. A file that nothing reads is a table, whose reader will say why.
    """
    content = first_part(content, MOST_PACKED_BYTES)
    if name.lower().endswith(NETWORK_ENDINGS) or isinstance(_read(content, "network"), Reading):
        return ["network"]
    if _are_edges(content):
        return ["edges", "table"]
    head, cells = _first_rows(content)
    variables = _variables(head)
    claims = {"coins": _as_coins(head, cells), "counts": _as_documents(head, variables)}
    if whole := [kind for kind, claim in claims.items() if claim and len(claim) == cells.shape[1]]:
        return whole
    kinds = [kind for kind, claim in claims.items() if claim is not None]
    if len(variables.difference(*filter(None, claims.values()))) > 1:
        return [*kinds, "table"]
    return kinds or ["counts" if name.lower().endswith(TEXT_ENDINGS) else "table"]


def first_part(content: bytes, most_packed: float = math.inf) -> bytes:
    """Whole rows from the start of a text. Other files are kept whole, up to a size."""
    if len(content) <= (most_packed if b"\0" in content[:FIRST_BYTES] else FIRST_BYTES):
        return content
    lines = content[:FIRST_BYTES].split(b"\n")[:-1]
    # A row ends only outside quotation marks, unless one is stray and so never closed.
    quotes = np.cumsum([line.count(b'"') for line in lines], dtype=int)
    ends = np.flatnonzero(quotes % 2 == 0)[1:] + 1
    return b"\n".join(lines[: max(ends, default=None)])


def _first_rows(content: bytes) -> tuple[bytes, pd.DataFrame]:
    """As a plain file, with no doubt left about its layout, and as cells. Not all have rows."""
    if not (grid := likely_grid(io.BytesIO(content), {})):
        return content, pd.DataFrame()
    cells = pa.table(grid.columns)[:FIRST_ROWS].to_pandas()
    return cells.to_csv(sep="\t", index=False, header=grid.has_header).encode(), cells


def _read(head: bytes, kind: str) -> Reading[Any] | InputError:
    try:
        return inspect_file(io.BytesIO(head), kind)
    except InputError as error:
        return error


def _variables(head: bytes) -> set[str]:
    """The columns that a table would keep."""
    table = by_first_answers(lambda options: inspect_file(io.BytesIO(head), **options), {})
    return set(table.data.columns) if table else set()


def _used(reading: Reading[Any]) -> list[str]:
    return [name for name, meaning in reading.columns.items() if meaning != "left out"]


def _are_edges(content: bytes) -> bool:
    """Pairs of names that never repeat, and that join up: they are no sample of two variables."""
    reading = _read(content, "edges")
    if not isinstance(reading, Reading) or any(REPEATS in note for note in reading.notes):
        return False
    first, second = map(set, zip(*reading.data, strict=True))
    return any(not NUMERAL.fullmatch(name) for name in first & second)


def _as_coins(head: bytes, cells: pd.DataFrame) -> Claim:
    coins = _read(head, "coins")
    if isinstance(coins, InputError):
        return [] if isinstance(coins, Doubt) and cells.shape[1] <= MOST_COIN_COLUMNS else None
    # Tosses may be written as 0 and 1, but so may any table of two states.
    if "heads" not in coins.columns.values() and cells.isin(["0", "1"]).any().sum() > 1:
        return None
    return _used(coins)


def _as_documents(head: bytes, variables: set[str]) -> Claim:
    if column := text_column(io.BytesIO(head)):
        # Answers such as "strongly agree" are words too, but they repeat.
        return None if column in variables and len(variables) > 1 else [column]
    counts = _read(head, "counts")
    if not isinstance(counts, Reading):
        return None
    if not counts.columns or ("count" in counts.columns.values() and len(counts.columns) <= 3):
        return _used(counts)
    matrix = counts.data.matrix
    sparse = matrix.nnz <= (1 - FEWEST_ZEROS) * np.prod(matrix.shape)
    return [] if sparse and matrix.shape[1] >= FEWEST_WORDS and matrix.max() > 1 else None
