"""From a path, an open file or a frame to UTF-8 text."""

import gzip
import io
import os
import re
import zlib
from codecs import lookup
from collections.abc import Callable
from typing import IO, Any, TypeAlias

import numpy as np

from ...errors import Doubt, InputError
from ...words import listing
from .content import PIECE, SAVE_AS, Content, Layout, check_bytes, check_layout
from .formats import from_arff, from_arrow, from_workbook

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

ARFF = re.compile(rb"(?:\s|%[^\n]*+)*+@relation\s", re.IGNORECASE)
# In East Asian encodings, a character's second byte may be any from @ up.
FOREIGN_WORD = re.compile(rb"(?<![\d@-\xff])[\d@-\x7f]*+[\x80-\xff][\d@-\xff]*")
SAMPLE_BYTES, LONGEST_WORD = 2**17, 40
# A reading with this share of the best one's confidence is too often the right one to pass over.
# So is any other, if the best one has characters that can't be printed.
RIVAL, MOST_CHOICES = 0.4, 4


def load(source: Source, layout: Layout) -> Content:
    """The text of any file. A table in another format becomes comma-separated text."""
    check_layout(layout)
    if hasattr(source, "__arrow_c_stream__"):
        content = from_arrow(source)
    elif (data := _read(source)).startswith(b"PAR1\x15"):
        content = from_arrow(data)
    elif data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        content = from_workbook(data, layout.get("sheet"))
    else:
        content = _decoded(data, layout.get("encoding"))
    if not re.search(rb'[^\s,;"]', content.text):
        what = content.origin if content.sheets else "file"
        raise InputError(f"The {what} is empty. Choose a file with at least one row of data.")
    content = from_arff(content.text) if ARFF.match(content.text) else content
    return content._replace(layout=layout | content.layout)


def load_text(source: Source, encoding: str | None, check: Callable[[int], None]) -> Content:
    """A file that must be text, plain or gzipped. `check` refuses its size as it is unpacked."""
    return _decoded(_read(source, check), encoding)


def _read(source: Source, check: Callable[[int], None] = check_bytes) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            with open(os.path.expanduser(source), "rb") as file:
                check(os.path.getsize(file.name))
                return _read(file, check)
        if not hasattr(source, "read"):
            raise InputError(f"Give a path or an open file, not a {type(source).__name__}.")
        if source.seekable():
            source.seek(0)
        data = _drain(source, check)
        packed = data[:2] == b"\x1f\x8b"
        return _drain(gzip.GzipFile(fileobj=io.BytesIO(data)), check) if packed else data
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("The compressed file is cut short or damaged. Copy it again.") from None
    except (OSError, UnicodeDecodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {str(source)[:300]!r}: {reason}.") from None


def _drain(file: Any, check: Callable[[int], None] = check_bytes) -> bytes:
    data = io.BytesIO()
    while piece := file.read(PIECE):
        data.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
        check(data.tell())
    return data.getvalue()


def _encoding_of(data: bytes) -> tuple[str, list[str]]:
    """chardet's choice, and the words that it rests on. Plain ASCII would only dilute them."""
    import chardet

    first = int((np.frombuffer(data or b" ", np.int8) < 0).argmax())
    start = max(0, first - LONGEST_WORD)
    end = data.find(b"\n", start + SAMPLE_BYTES) + 1 or len(data)
    words = b" ".join(dict.fromkeys(FOREIGN_WORD.findall(data[start:end])))
    sample = words + b"\n" if words and b"\0" not in data[:end] else data[:SAMPLE_BYTES]
    readings: dict[str, Any] = {}
    for guess in chardet.detect_all(sample, True, encoding_era=chardet.EncodingEra.MODERN_WEB):
        if guess["encoding"] is None:
            raise InputError(f"This is a binary file, not text or a workbook. {SAVE_AS}")
        readings.setdefault(sample.decode(guess["encoding"], "replace"), guess)
    texts, guesses = [text.split() for text in readings], [*readings.values()]
    bar = RIVAL * guesses[0]["confidence"] * "".join(texts[0]).isprintable()
    if len(guesses) == 1 or guesses[1]["confidence"] < bar:
        return guesses[0]["encoding"].replace("_", "-"), texts[0]
    agreed = {*texts[0]} & {*texts[1]}
    choices: dict[str, Any] = {}
    for text, guess in zip(texts[:MOST_CHOICES], guesses, strict=False):
        shown = listing(sorted(text, key=agreed.__contains__)[:2])
        choices.setdefault(f"it has {shown}", {"encoding": lookup(guess["encoding"]).name})
    raise Doubt("The file is not Unicode, and its letters can be read in several ways.", choices)


def _decoded(data: bytes, stated: str | None) -> Content:
    encoding, words = (str(stated), []) if stated else _encoding_of(data)
    try:
        text = _drain(io.TextIOWrapper(io.BytesIO(data), encoding))
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError:
        fault = f"The file is not whole {encoding} text: it is cut short, or in another encoding."
        raise InputError(f"{fault} Set the encoding, or save it as UTF-8.") from None
    # Fixed-width exports pad their text with NULs.
    text = text.removeprefix("\ufeff".encode()).replace(b"\0", b"")
    guessed = words and not encoding.lower().startswith(("utf", "ascii"))
    example = f" such as {listing(words[:1])}" if guessed else ""
    return Content(text, f"{encoding.upper()} text{example}", {})
