"""From a path, an open file or a frame to UTF-8 text."""

import codecs
import gzip
import io
import os
import re
import zlib
from typing import IO, Any, TypeAlias

from ...errors import InputError
from ...words import listing
from .content import PIECE, SAVE_AS, Content, check_bytes
from .typed import ARFF, from_arff, from_arrow
from .workbooks import from_workbook

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}")


def load(source: Source, encoding: str | None = None, sheet: str | None = None) -> Content:
    """The text of any file. A table in another format becomes comma-separated text."""
    if hasattr(source, "__arrow_c_stream__"):
        return from_arrow(source)
    data = _read(source)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        content = from_workbook(data, sheet)
    elif data.startswith(b"PAR1\x15"):
        content = from_arrow(data)
    else:
        content = _text(data, encoding)
    if not re.search(rb'[^\s,;"]', content.text):
        what = content.origin if content.sheets else "file"
        raise InputError(f"The {what} is empty. Choose a file with at least one row of data.")
    return from_arff(content.text) if ARFF.match(content.text) else content


def _read(source: Source) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            path = os.path.expanduser(source)
            check_bytes(os.path.getsize(path))
            with open(path, "rb") as file:
                data = _drain(file)
        elif hasattr(source, "read"):
            if source.seekable():
                source.seek(0)
            data = _drain(source)
        else:
            raise InputError(f"Give a path or an open file, not a {type(source).__name__}.")
        return _drain(gzip.GzipFile(fileobj=io.BytesIO(data))) if data[:2] == b"\x1f\x8b" else data
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("The compressed file is cut short or damaged. Copy it again.") from None
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {str(source)[:300]!r}: {reason}.") from None


def _drain(file: Any) -> bytes:
    data = io.BytesIO()
    while piece := file.read(PIECE):
        data.write(piece.encode() if isinstance(piece, str) else piece)
        check_bytes(data.tell())
    return data.getvalue()


def _text(data: bytes, stated: str | None) -> Content:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    encoding = stated or chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"This is a binary file, not text or a workbook. {SAVE_AS}")
    encoding = str(encoding).replace("_", "-")  # as people write it, and Python takes it too
    pieces = io.BytesIO()
    try:
        with io.TextIOWrapper(io.BytesIO(data), encoding) as lines:
            while piece := lines.read(PIECE):
                # Fixed-width exports pad their text with NULs.
                pieces.write(piece.encode().replace(b"\0", b""))
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError:
        raise InputError(
            f"The file is not whole {encoding} text: it is cut short, binary, or in another "
            "encoding. Set the encoding, or save it as UTF-8."
        ) from None
    text, notes = pieces.getvalue().removeprefix(codecs.BOM_UTF8), []
    if not (stated or text.isascii() or encoding.lower().startswith("utf")):
        words = [word.decode(errors="ignore") for word in FOREIGN_WORD.findall(text[: 2**18])]
        sample = listing(dict.fromkeys(words), 3) or "any accented word"
        notes.append(f"If {sample} looks garbled, set the encoding: {encoding} is a guess.")
    return Content(text, f"{encoding.upper()} text", notes=tuple(notes))
