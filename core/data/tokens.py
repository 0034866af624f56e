"""Cutting text into words, in any script."""

import html
import unicodedata
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy import sparse

from .counts import Counts

BATCH_DOCUMENTS = 20_000
HTML_TAG = r"</?[a-zA-Z]+[1-6]?(?:\s+[\w-]+=[^<>]*)?\s*/?>"
# Soft hyphens, joiners and the like. A zero-width space does part words.
INVISIBLE = regex.compile(r"[[\p{Cf}\p{Variation_Selector}]--\u200b]", regex.V1)
LINK = regex.compile(
    r"""(?:[a-z]{3,5}://|\bwww\.)[!-~]*              # a web address
    | \b[a-z\d-]{1,63}(?:\.[a-z]{2,63}){1,8}/[!-~]+  # one without its scheme
    | \b[a-z\d.+_-]{1,64}@[a-z\d-]+\.[a-z\d.-]+      # an e-mail address""",
    regex.VERBOSE,
)
UNSPACED = r"\p{Han}\p{Line_Break=Complex_Context}"  # Chinese; Thai, Lao, Khmer and Burmese
SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}\p{{Hiragana}}\p{{Katakana}}ー]]"
WORD = regex.compile(
    rf"""([{UNSPACED}]+)
    | ( \p{{Hiragana}}+ | [\p{{Katakana}}ー]+
      | (?:\p{{Cased}}\.)+\p{{Cased}}(?!{SPACED})            # u.s.a
      | {SPACED}+(?:(?:'|(?<=\d)[.,:](?=\d)){SPACED}+)* )    # isn't, 3.5, 10:30""",
    regex.VERBOSE | regex.V1,
)
CHARACTER = regex.compile(r"\X")


def count_words(documents: pa.Array) -> Counts:
    """Every word of each document, in sorted columns. A link is one word.

    Most of a text repeats, so only the distinct pieces between its spaces are looked into.
    """
    by_piece, pieces = _count_pieces(documents)
    spelled = [split_words(piece) for piece in pieces]
    vocabulary = sorted({word for words in spelled for word in words})
    column = {word: place for place, word in enumerate(vocabulary)}
    columns = np.array([column[word] for words in spelled for word in words], np.int32)
    matrix = by_piece @ _tally([len(words) for words in spelled], columns, len(vocabulary))
    matrix.sort_indices()
    return Counts(matrix, tuple(vocabulary))


def split_words(text: str) -> list[str]:
    """The words of a text in lower case, then its links.

    Scripts that put no space between words give each pair of neighbouring characters.

    >>> split_words("Isn’t hy\\u00adphen U.S. 机器学习 http://a.b/c")
    ["isn't", 'hyphen', 'u.s', '机器', '器学', '学习', 'http://a.b/c']
    """
    if text.isascii() and text.isalnum():
        return [text.lower()]
    text = unicodedata.normalize("NFC", INVISIBLE.sub("", _unescaped(text)))
    text = text.replace("İ", "i").lower().replace("’", "'")
    links = LINK.findall(text) if "." in text or "/" in text else []
    words = []
    for run, word in WORD.findall(LINK.sub(" ", text) if links else text):
        # Ligatures and full-width letters become plain ones.
        words += [unicodedata.normalize("NFKC", word)] if word else _pairs(run)
    return words + links


def is_link(word: str) -> bool:
    return "/" in word or "@" in word or word.startswith("www.")


def _unescaped(text: str) -> str:
    """`html.unescape` alone would also read the "&not" in "pens&notes" as a sign."""
    if "&" not in text:
        return text
    return regex.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text)


def _pairs(run: str) -> list[str]:
    return [first + second for first, second in pairwise(CHARACTER.findall(run))] or [run]


def _count_pieces(documents: pa.Array) -> tuple[sparse.csr_array, list[str]]:
    """Documents × the distinct pieces of text between spaces, and those pieces."""
    lengths, batches = [], []
    for start in range(0, len(documents), BATCH_DOCUMENTS):
        batch = pc.replace_substring_regex(documents.slice(start, BATCH_DOCUMENTS), HTML_TAG, " ")
        pieces = pc.utf8_split_whitespace(batch)
        lengths.append(pc.list_value_length(pieces).to_numpy())
        batches.append(pieces.flatten())
    encoded = pa.chunked_array(batches).dictionary_encode().combine_chunks()
    counts = _tally(np.concatenate(lengths), encoded.indices.to_numpy(), len(encoded.dictionary))
    return counts, encoded.dictionary.to_pylist()


def _tally(lengths: np.ndarray | list[int], columns: np.ndarray, width: int) -> sparse.csr_array:
    """A one in each of `columns`, which are dealt out to rows of these lengths."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    ones = np.ones(len(columns), np.int64)
    return sparse.csr_array((ones, columns, starts), (len(lengths), width))
