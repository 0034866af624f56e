"""Documents of plain text, as counts of their words."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..words import counted
from .counts import Counts
from .documents import TextSource, read_documents
from .files.content import Layout
from .reading import Reading, reader
from .tokens import count_words
from .vocabulary import choose_words

FIRST_WORDS = 80  # characters, at most


@dataclass(frozen=True, eq=False, kw_only=True)
class Texts(Counts):
    """The counts of a text's words, with each document's `first_words` as they were written.

    `index` holds the documents' line or row numbers, or a list's or Series' own index. `notes`
    say what was left out, and `uncut` counts every word, for a fit that knows some of those.
    """

    starts: pd.Series = field(repr=False)
    uncut: Counts = field(repr=False)
    notes: tuple[str, ...]

    @cached_property
    def first_words(self) -> pd.Series:
        """Each document's start, on one line, cut between words where it has spaces."""
        starts = self.starts.str.replace(r"\s+", " ", regex=True).str.strip()
        cut = starts.str.slice(0, FIRST_WORDS).str.replace(r" \S{0,20}$", "", regex=True) + "…"
        return starts.where(starts.str.len() <= FIRST_WORDS, cut).rename("first words")


@reader
def read_text(
    source: TextSource,
    column: str | None = None,
    *,
    keep_all: bool = False,
    extra_stop_words: Iterable[str] = (),
    max_words: int | None = None,
    **layout: Unpack[Layout],
) -> Reading[Texts]:
    """Count each document's words, in lower case and without punctuation.

    Links, stop words and words seen only once are left out, as they tell no subjects apart.

    Parameters
    ----------
    source
        A file with one document a line, a list or Series of strings, or a table with `column`.
    column
        The column that holds the text, in a DataFrame, a CSV file or a workbook.
    keep_all
        Keep links, stop words and words seen once, as telling authors apart needs.
    extra_stop_words
        Further words to leave out.
    max_words
        Keep only this many of the commonest words.
    **layout
        Corrections to how a file is read, such as `encoding`, `sheet` or `skip_rows`.

    Returns
    -------
    Texts
        The sparse documents × words `matrix`, its vocabulary `letters`, each document's `index`
        and `first_words`, and `notes` on what was left out. A file's blank lines have no row.

    Examples
    --------
    >>> texts = read_text(["The cat, the hat.", "A cat! A hat! A cat!", "See www.cats.org"])
    >>> texts.letters, texts.matrix.toarray().tolist()
    (('cat', 'hat'), [[1, 1], [2, 1], [0, 0]])
    >>> print(texts.notes[0])
    Left out: 1 link, 2 English stop words ('a' and 'the') and 1 word seen once.
    """
    found = read_documents(source, column, layout)
    uncut = count_words(pa.array(found.data)) if len(found.data) else None
    if uncut is None or not uncut.letters:
        raise InputError("The text has no words. Give plain text, with one document a line.")
    kept, left_out = choose_words(uncut, keep_all, extra_stop_words, max_words)
    matrix, notes = uncut.matrix[:, kept], [*left_out, *found.notes]
    if empty := int((np.diff(matrix.indptr) == 0).sum()):
        notes.append(f"With no word left, and so no topic: {counted(empty, 'document')}.")
    vocabulary = tuple(uncut.letters[place] for place in kept)
    starts, index = found.data.str.slice(0, 3 * FIRST_WORDS), found.data.index
    texts = Texts(matrix, vocabulary, index=index, starts=starts, uncut=uncut, notes=tuple(notes))
    return Reading(texts, texts.size, found.origin, texts.notes, found.columns, found.sheets)
