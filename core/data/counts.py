"""Documents as counts of letters: a wide table, or rows of doc, word and count."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ..arrays import Ints
from ..errors import InputError
from ..words import counted, listing
from .blanks import BLANK
from .columns import IDENTIFIER_ENDING, merge_spellings, number_states
from .footers import TOTAL
from .grid import Grid, Layout, clean, load_content, read_grid
from .numerals import as_numbers, is_numeric, read_amounts
from .reading import Reading
from .sources import Source
from .states import name_key, state_of

DOCUMENT = {"doc", "document", "doc id", "docid", "document id", "id", "index"}
WORD = {"word", "term", "token", "letter", "feature", "word id", "wordid", "term id"}
COUNT = {"count", "counts", "n", "freq", "frequency"}
LABEL = {"label", "class", "target", "digit", "category"}


@dataclass(frozen=True, eq=False)
class Counts:
    """A sparse documents × words `matrix`, its vocabulary, and any label and name of each row."""

    matrix: sparse.csr_array
    letters: tuple[str, ...]
    labels: tuple[str, ...] | None = None
    index: pd.Index | None = None

    @property
    def size(self) -> str:
        documents, letters = self.matrix.shape
        return (
            f"{counted(documents, 'document')} over {counted(letters, 'letter')}, "
            f"{counted(self.matrix.sum(), 'token')} in all"
        )


def read_counts(
    source: Source,
    *,
    form: Literal["wide", "long"] | None = None,
    label: str | None = None,
    leave_out: Iterable[str] = (),
    **layout: Unpack[Layout],
) -> Counts:
    """Read documents, a row each with a column a letter ("wide"), or as doc,word,count ("long").

    In a wide table, `label` names the column that labels the documents, by default one of text.

    >>> import io
    >>> counts = read_counts(io.BytesIO(b"doc,word,count\\n1,cat,2\\n2,ant,1\\n2,cat,3\\n"))
    >>> counts.letters, counts.matrix.toarray().tolist()
    (('ant', 'cat'), [[0, 2], [1, 3]])
    """
    return inspect_counts(source, form=form, label=label, leave_out=leave_out, **layout).data


def inspect_counts(
    source: Source,
    *,
    form: Literal["wide", "long"] | None = None,
    label: str | None = None,
    leave_out: Iterable[str] = (),
    **layout: Unpack[Layout],
) -> Reading[Counts]:
    if form not in (None, "wide", "long"):
        raise InputError(f"form must be 'wide' or 'long', not {form!r}.")
    grid = read_grid(load_content(source, layout), layout)
    dropped, notes = grid.find(leave_out), list(grid.notes)
    names = [name for name in grid.columns if name not in dropped]
    label = None if label is None else grid.find(label)[0]
    roles = {} if form == "wide" else _long_roles(grid, names, forced=form == "long")
    if roles:
        counts = _long(grid, roles, notes)
        used = {name: role for role, name in roles.items()}
    else:
        counts, used = _wide(grid, names, label, notes)
    if counts.matrix.nnz == 0:
        raise InputError("Every count in the file is 0. Give documents with at least one letter.")
    meanings = dict.fromkeys(grid.columns, "left out") | used
    if unused := [name for name in grid.columns if name not in used]:
        notes.append(f"Not used: {listing(unused)}.")
    return Reading(counts, counts.size, grid.origin, tuple(notes), meanings, grid.sheets)


def _long_roles(grid: Grid, names: list[str], forced: bool) -> dict[str, str]:
    """The columns of a long table by role, or nothing if it is wide."""
    words = {"document": DOCUMENT, "word": WORD, "count": COUNT}
    roles = {role: name for name in names[::-1] for role in words if name_key(name) in words[role]}
    others = [name for name in names if name not in roles.values()]
    numeric = [name for name in others[:9] if is_numeric(grid, name)]
    # A wide table's vocabulary may itself hold "word" and "count".
    if "word" in roles and (forced or len(others) < 3 or not is_numeric(grid, roles["word"])):
        if "count" not in roles and "document" in roles and len(numeric) == 1:
            roles["count"] = numeric[0]
        if "document" not in roles and "count" in roles and len(others) == 1:
            roles["document"] = others[0]
        if "document" in roles and ("count" in roles or not numeric):
            return roles
        if roles.keys() == {"word", "count"} and not others:
            raise InputError("The file has words and counts but no column 'doc'. Add one.")
        if "count" in roles and not is_numeric(grid, roles["word"]):
            raise InputError(
                f"Columns {listing(others)} could each name the documents. "
                "Call one of them 'doc', or leave the others out."
            )
    spelled = len(names) == 3 and not is_numeric(grid, names[1]) and is_numeric(grid, names[2])
    if spelled or (forced and len(names) in (2, 3)):
        return dict(zip(words, names, strict=False))
    if forced:
        raise InputError(
            f"A long table needs the columns doc, word and count, not {listing(names)}."
        )
    if len(names) == 3 and not grid.has_header and _like_triples(grid, *names[:2]):
        raise InputError(
            "These three columns could be doc, word and count, or the counts of three letters. "
            "Set the form to 'long' or 'wide'."
        )
    return {}


def _like_triples(grid: Grid, first: str, second: str) -> bool:
    """Whether the first column is sorted, with repeats, and no pair of the two recurs."""
    documents, words = (as_numbers(grid.columns[name].combine_chunks()) for name in (first, second))
    steps = np.diff(documents)
    grouped = len(steps) > 4 and steps.min() == 0 < steps.max()
    return bool(grouped and len(np.unique(documents + 1j * words)) == len(documents))


def _long(grid: Grid, roles: dict[str, str], notes: list[str]) -> Counts:
    (rows, documents), (columns, letters) = (
        _index(grid, roles[role], notes) for role in ("document", "word")
    )
    amounts = read_amounts(grid, roles["count"], notes) if "count" in roles else np.ones(len(rows))
    shape = len(documents), len(letters)
    matrix = sparse.csr_array((amounts.astype(np.int64), (rows, columns)), shape)
    if "count" in roles and matrix.nnz < len(rows):
        notes.append(f"Rows added to an earlier one of the same word: {len(rows) - matrix.nnz:,}.")
    matrix.eliminate_zeros()
    return Counts(matrix, letters, documents)


def _index(grid: Grid, name: str, notes: list[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each row's place among the column's sorted values, and those values."""
    encoded = grid.columns[name].dictionary_encode().combine_chunks()
    places = encoded.indices.to_numpy()
    states = [state_of(clean(cell)) for cell in encoded.dictionary.to_pylist()]
    if None in states:
        row = grid.rows[(places == states.index(None)).argmax()]
        raise InputError(f"Row {row:,} has nothing in column {name!r}. Fill it in or delete it.")
    tally = dict.fromkeys(states, 0)
    for state, number in zip(states, np.bincount(places).tolist(), strict=True):
        tally[state] += number
    spelling, merged = merge_spellings(name, tally)
    notes += merged
    ordered, lookup = number_states(states, spelling)
    return lookup[places], tuple(map(str, ordered))


def _wide(
    grid: Grid, names: list[str], label: str | None, notes: list[str]
) -> tuple[Counts, dict[str, str]]:
    # Inside the table, a column "class" is a word like any other.
    ends = [name for name in names[:1] + names[-1:] if name_key(name) in LABEL | DOCUMENT]
    ends += [name for name in names[:1] if _names_rows(grid, name)]
    aside = [name for name in names if name in (label, *ends) or not is_numeric(grid, name)]
    letters = [name for name in names if name not in aside]
    if not letters:
        raise InputError(
            f"None of the columns {listing([*grid.columns])} holds counts. Give a column of "
            "numbers for each letter, or the columns doc, word and count, or read it as text."
        )
    rows, amounts = [], []
    for name in letters:
        column = read_amounts(grid, name, notes, blank=0)
        rows.append(np.flatnonzero(column))
        amounts.append(column[rows[-1]].astype(np.int64))
    starts = np.cumsum([0, *map(len, rows)])
    shape = len(grid.rows), len(letters)
    matrix = sparse.csc_array((np.concatenate(amounts), np.concatenate(rows), starts), shape)
    for place, name in enumerate(letters):
        named = TOTAL.fullmatch(name) and len(letters) > 2
        if named and (2 * matrix[:, [place]].sum(axis=1) == matrix.sum(axis=1)).all():
            matrix = matrix[:, np.arange(len(letters)) != place]
            notes.append(f"Column {letters.pop(place)!r} is the sum of the others.")
            break
    used = dict.fromkeys(letters, "letter")
    labels = None
    if aside:
        label = label or min(aside, key=lambda name: name_key(name) in DOCUMENT)
        used[label], labels = "label", _texts(grid.columns[label])
        notes.append(f"Column {label!r} labels the documents, and is not counted.")
    return Counts(matrix.tocsr(), tuple(letters), labels), used


def _names_rows(grid: Grid, name: str) -> bool:
    """Whether a first column is headed as a key, or is the one column with no heading."""
    if name == "column 1":
        return grid.has_header and "column 2" not in grid.columns
    column = grid.columns[name]
    return bool(IDENTIFIER_ENDING.search(name)) and len(column.unique()) == len(column)


def _texts(column: pa.ChunkedArray) -> tuple[str, ...]:
    return tuple(clean(cell) or BLANK for cell in column.to_pylist())
