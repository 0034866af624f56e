"""Plain text, one document a line, as counts of its words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..errors import InputError, whole_number
from ..words import counted
from .counts import Counts
from .delimited import MAX_ROWS
from .reading import Reading
from .sources import Source, load

MAX_TEXT_BYTES = 200 * 2**20
BATCH_LINES = 20_000


def read_text(
    source: Source,
    *,
    max_words: int | None = None,
    skip_rows: int = 0,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Counts:
    """Count each line's words, in lower case and without punctuation.

    `max_words` keeps only that many of the commonest words.

    >>> import io
    >>> counts = read_text(io.BytesIO(b"The cat, the hat.\\nA cat!"), max_words=2)
    >>> counts.letters, counts.matrix.toarray().tolist()
    (('cat', 'the'), [[1, 2], [1, 0]])
    """
    return inspect_text(
        source, max_words=max_words, skip_rows=skip_rows, encoding=encoding, sheet=sheet
    ).data


def inspect_text(
    source: Source,
    *,
    max_words: int | None = None,
    skip_rows: int = 0,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Reading[Counts]:
    content = load(source, encoding, sheet)
    if len(content.text) > MAX_TEXT_BYTES or content.text.count(b"\n") > MAX_ROWS:
        raise InputError(f"The text is past the limit of 200 MB or {MAX_ROWS:,} lines. Use a part.")
    lines = content.text.rstrip().split(b"\n")[whole_number("skip_rows", skip_rows) :]
    lengths, words = _split_words(lines)
    if len(words) == 0:
        raise InputError("The file has no words. Give plain text, with one document a line.")
    notes = []
    if wordless := int((lengths == 0).sum()):
        notes.append(f"Lines with no words are passed over: {wordless:,}.")

    columns, vocabulary = words.indices.to_numpy(), words.dictionary
    starts = np.append(0, lengths[lengths > 0].cumsum())
    matrix = sparse.csr_array((np.ones(len(columns), np.int64), columns.copy(), starts))
    order = pc.sort_indices(vocabulary).to_numpy()
    if max_words is not None and whole_number("max_words", max_words, 1) < len(order):
        commonest = np.argsort(-np.bincount(columns)[order], kind="stable")[: int(max_words)]
        notes.append(f"Left out: {counted(len(order) - len(commonest), 'rarer word')}.")
        order = order[np.sort(commonest)]
    matrix = matrix[:, order]
    matrix.sum_duplicates()
    counts = Counts(matrix, tuple(vocabulary.take(order).to_pylist()))
    return Reading(counts, counts.size, content.origin, tuple(notes), {}, content.sheets)


def _split_words(lines: list[bytes]) -> tuple[np.ndarray, pa.DictionaryArray]:
    """The number of words on each line, and all the words in order."""
    lengths, batches = [np.zeros(0, int)], []
    for start in range(0, len(lines), BATCH_LINES):
        batch = pa.array(lines[start : start + BATCH_LINES], pa.string())
        batch = pc.replace_substring(pc.utf8_lower(pc.utf8_normalize(batch, "NFC")), "’", "'")
        spaced = pc.replace_substring_regex(batch, r"[^\pL\pM\pN' ]+", " ")
        pieces = pc.ascii_split_whitespace(spaced)
        words = pc.utf8_trim(pieces.flatten(), "'")
        real = pc.not_equal(words, "")
        owners = pc.list_parent_indices(pieces).filter(real).to_numpy()
        lengths.append(np.bincount(owners, minlength=len(batch)))
        batches.append(words.filter(real))
    words = pa.chunked_array(batches, pa.string()).dictionary_encode().combine_chunks()
    return np.concatenate(lengths), words
