"""Documents as counts of words: a wide table, rows of doc, word and count, or Matrix Market."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ..arrays import Floats, Ints, Seed, seeded
from ..encoding.blanks import BLANK
from ..encoding.columns import Rules, number_states
from ..encoding.states import KEY_NAME, state_of
from ..errors import Doubt, InputError
from ..words import counted, listing
from .export import clean
from .files.content import MAX_CELLS, MAX_ROWS, Layout
from .files.grid import MAX_COUNT, Grid, as_index
from .files.headers import YEARS
from .files.layout import read_grid
from .files.sources import Source, load
from .reading import Reading, reader

HEADINGS = {
    "document": "(doc|document)( ?id)?",
    "word": "(word|term|token)( ?id)?",
    "count": "counts?|n|freq(uency)?",
}
LABEL = "label|class|target|doc|document"
# No word holds this share of the tokens, or rises through this many documents.
MOST_TOKENS, RISING_ROWS = 0.9, 10


@dataclass(frozen=True, eq=False)
class Counts:
    """A sparse documents × words `matrix`, its vocabulary, and any label and name of each row."""

    matrix: sparse.csr_array
    letters: tuple[str, ...]
    labels: tuple[str, ...] | None = None
    index: pd.Index | None = None

    @property
    def size(self) -> str:
        documents, words = self.matrix.shape
        return (
            f"{counted(documents, 'document')} over {counted(words, 'word')}, "
            f"{counted(self.matrix.sum(), 'token')} in all"
        )

    def take(self, rows: Ints) -> "Counts":
        """The documents at these positions."""
        labels = self.labels and tuple(self.labels[row] for row in rows)
        index = None if self.index is None else self.index[rows]
        return Counts(self.matrix[rows], self.letters, labels, index)

    def sample(self, documents: int, words: int, seed: Seed = 0) -> "Counts":
        """At most so many documents, drawn at random, over the commonest words."""
        part = self.take(np.sort(seeded(seed).permutation(self.matrix.shape[0])[:documents]))
        kept = np.sort(np.argsort(-self.matrix.sum(axis=0), kind="stable")[:words])
        vocabulary = tuple(self.letters[column] for column in kept)
        return Counts(part.matrix[:, kept], vocabulary, part.labels, part.index)


@reader
def read_counts(
    source: Source,
    *,
    form: Literal["wide", "long"] | None = None,
    label: str | None = None,
    leave_out: Iterable[str] = (),
    keep: Iterable[str] = (),
    **layout: Unpack[Layout],
) -> Reading[Counts]:
    """Read documents as counts of their words.

    Parameters
    ----------
    source
        A path, an open file or a frame. In a Matrix Market file, the rows are the documents.
    form
        "wide" has a row a document and a column a word; "long" has doc, word and count.
    label
        The column of a wide table that labels the documents; by default, one of text.
    leave_out, keep
        Columns to drop, and columns to count as words whatever they look like.
    **layout
        Corrections to how the file is read; `Layout` lists them.

    Returns
    -------
    Counts
        `matrix`, its vocabulary `letters`, any `labels`, and each row's name or line as `index`.

    Examples
    --------
    >>> import io
    >>> counts = read_counts(io.BytesIO(b"doc,word,count\\n1,cat,2\\n2,ant,1\\n2,cat,3\\n"))
    >>> counts.letters, counts.matrix.toarray().tolist()
    (('ant', 'cat'), [[0, 2], [1, 3]])
    """
    if form not in (None, "wide", "long"):
        raise InputError(f"form must be 'wide' or 'long', not {form!r}.")
    content = load(source, layout)
    if content.text.startswith(b"%%MatrixMarket"):
        counts = _matrix_market(content.text)
        return Reading(counts, counts.size, "a Matrix Market file")
    grid = read_grid(content)
    dropped, label = grid.find(leave_out), None if label is None else grid.find(label)[0]
    names = [name for name in grid.columns if name not in dropped]
    if roles := {} if form == "wide" else _long_roles(grid, names, forced=form == "long"):
        counts, used = _long(grid, roles), {name: role for role, name in roles.items()}
    else:
        counts, used = _wide(grid, names, label, grid.find(keep))
    if counts.matrix.nnz == 0:
        raise InputError("Every count in the file is 0. Give documents with at least one word.")
    return grid.reading(counts, counts.size, used)


def _matrix_market(text: bytes) -> Counts:
    from scipy.io import mminfo, mmread

    try:
        documents, words, entries, *_ = mminfo(io.BytesIO(text))
        if max(documents, words) > MAX_ROWS or entries > min(MAX_CELLS, len(text)):
            raise ValueError(f"it claims {entries:,} of {documents:,} × {words:,} cells")
        matrix = sparse.csr_array(mmread(io.BytesIO(text.rstrip() + b"\n")))
    except (ValueError, OverflowError) as error:
        raise InputError(f"Can't read the Matrix Market file ({error}). Save it again.") from None
    if not matrix.nnz or (matrix.data != matrix.data.real.clip(0, MAX_COUNT).round()).any():
        raise InputError("The matrix must hold counts: whole numbers of 0 or more, not all 0.")
    index = pd.RangeIndex(1, documents + 1, name="row")
    return Counts(matrix.real.astype(np.int64), tuple(map(str, range(1, words + 1))), None, index)


def _long_roles(grid: Grid, names: list[str], forced: bool) -> dict[str, str]:
    """The columns of a long table by role, or nothing if it is wide."""
    roles = {role: n for role in HEADINGS for n in grid.headed(HEADINGS[role])[::-1] if n in names}
    others = [name for name in names if name not in roles.values()]
    # A wide table's vocabulary may itself hold "word" and "count".
    if "word" in roles and (forced or len(others) < 2 or not grid.is_numeric(roles["word"])):
        for role in (role for role in ("document", "count") if role not in roles):
            fit = [name for name in others if role == "document" or grid.is_numeric(name)]
            if len(fit) > 1:
                choices = {repr(name): {"leave_out": [n for n in fit if n != name]} for name in fit}
                raise Doubt(f"Columns {listing(fit)} could each be the {role}.", choices)
            if fit:
                roles[role] = others.pop(others.index(fit[0]))
        if "document" not in roles:
            raise InputError("The file has words but no column 'doc'. Add one.")
        return roles
    if forced and len(names) not in (2, 3):
        raise InputError(f"A long table has the columns doc, word and count, not {listing(names)}.")
    if forced or (len(names) == 3 and not grid.is_numeric(names[1]) and grid.is_numeric(names[2])):
        return dict(zip(HEADINGS, names, strict=False))
    if len(names) == 3 and _like_triples(grid, *names):
        raise Doubt(
            f"Columns {listing(names)} could be doc, word and count, or three words' counts.",
            {"a row is one count": {"form": "long"}, "a row is a document": {"form": "wide"}},
        )
    return {}


def _like_triples(grid: Grid, first: str, second: str, third: str) -> bool:
    """Whether the first column repeats, its pairs with the second hardly do, and no count is 0."""
    (rows, documents), (columns, words) = grid.distinct(first), grid.distinct(second)
    pairs = len(np.unique(rows.astype(np.int64) * len(words) + columns))
    has_zero = "0" in grid.distinct(third)[1].to_pylist()
    return len(documents) < len(rows) and pairs > 0.8 * len(rows) and not has_zero


def _long(grid: Grid, roles: dict[str, str]) -> Counts:
    rows, documents = _sorted_values(grid, roles["document"])
    columns, words = _sorted_values(grid, roles["word"])
    amounts = grid.amounts(roles["count"]) if "count" in roles else np.ones(len(rows))
    matrix = sparse.csr_array((amounts.astype(np.int64), (rows, columns)))
    if "count" in roles and (repeats := len(rows) - matrix.nnz):
        grid.notes.append(f"Rows added to an earlier one of the same word: {repeats:,}.")
    matrix.eliminate_zeros()
    return Counts(matrix, words, documents, as_index(pa.array(documents), roles["document"]))


def _sorted_values(grid: Grid, name: str) -> tuple[Ints, tuple[str, ...]]:
    """Each row's place among the column's sorted values, and those values."""
    places, cells = grid.distinct(name)
    values = [*map(state_of, cells.to_pylist())]
    ordered, codes, merged = number_states(name, places, values, Rules("missing"))
    grid.check(name, codes < len(ordered), "a name in every row")
    grid.notes.extend(merged)
    return codes, tuple(map(str, ordered))


def _wide(
    grid: Grid, names: list[str], label: str | None, kept: list[str]
) -> tuple[Counts, dict[str, str]]:
    # Inside the table, a column "class" is a word like any other.
    ends = [name for name in grid.headed(LABEL) if name in names[:1] + names[-1:]]
    ends += [n for n in names[:1] if KEY_NAME.search(n) and grid.row_names([n]).name == n]
    ends += ["column 1"] if grid.has_header and "column 2" not in names else []
    aside = [n for n in names if n not in kept and (n in (label, *ends) or not grid.is_numeric(n))]
    words = [name for name in names if name not in aside]
    if not words:
        raise InputError(
            f"None of the columns {listing(grid.columns)} holds counts. Give a column of "
            "numbers for each word, or the columns doc, word and count, or read it as text."
        )
    by_word = [sparse.csr_array(grid.amounts(name, blank=0)[None]) for name in words]
    matrix = sparse.vstack(by_word, dtype=np.int64).T
    lengths, totals = matrix.sum(axis=1), matrix.sum(axis=0)
    for place in sorted({0, int(totals.argmax()), len(words) - 1}, reverse=True):
        name, column = words[place], matrix[:, [place]].toarray().ravel()
        if name in kept or len(words) < 2:
            continue
        if min(matrix.shape) > 2 and column.any() and np.array_equal(2 * column, lengths):
            matrix = matrix[:, np.arange(len(words)) != place]
            grid.notes.append(f"Column {words.pop(place)!r} is the sum of the others.")
        elif _unlike_a_word(column, lengths):
            aside_by = {"leave_out": [name]} if label else {"label": name}
            raise Doubt(
                f"Column {name!r}, with values such as {column[0]:,}, is unlike a word's counts.",
                {"it describes the documents": aside_by, "it is a word": {"keep": [name]}},
            )
    used, index = dict.fromkeys(words, "word"), grid.row_names(aside)
    cells = grid.keys[0] if grid.keys and index.dtype.kind != "i" else None
    if aside:
        label = label or min(aside, key=lambda name: name == index.name)
        cells = grid.columns[label]
        used |= {name: "label" for name in aside if name in (label, index.name)}
        grid.notes.append(f"Column {label!r} labels the documents, and is not counted.")
    labels = cells and tuple(clean(cell) or BLANK for cell in cells.to_pylist())
    return Counts(matrix.tocsr(), tuple(words), labels, index), used


def _unlike_a_word(column: Floats, lengths: Floats) -> bool:
    years = YEARS.start <= column.min() and column.max() < YEARS.stop
    rising = len(column) >= RISING_ROWS and (np.diff(column) > 0).all()
    return bool(years or rising or (column > MOST_TOKENS * lengths).all())
