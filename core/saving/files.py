"""A model file: a zip archive of one JSON document, and the bytes of the arrays that it cites."""

import io
import json
import os
import uuid
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any, TypeAlias

import networkx as nx

from ..errors import InputError
from .kinds import KINDS, MODELS
from .values import Reader, UnknownKind, Writer, require

FORMAT, VERSION = "hedgerow-model", 1
DOCUMENT, ARRAYS = "model.json", "arrays.bin"
MAX_BYTES, MAX_DOCUMENT_BYTES = 2**30, 2**26
# A value of two characters takes thirty times the room once it is parsed.
MAX_VALUES, MAX_CONTAINERS = 5_000_000, 100_000
LIMITS = "the limit of 1 GB, or of 64 MB, 5 million values or 100,000 lists for its names"
ZIP_START = b"PK\x03\x04"

File: TypeAlias = str | os.PathLike[str] | IO[bytes]
# All that a damaged archive, or a document that describes no model, can raise.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, nx.NetworkXException),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)
NEWER = "was saved by a newer Hedgerow. Upgrade Hedgerow to read it."
FOREIGN = "is not a saved Hedgerow model. Choose a file that Hedgerow saved."


def save(model: Any, path: File) -> None:
    """Write a fitted model, with its names, states and bins. A failed save changes no file.

    Parameters
    ----------
    model
        Any network model or run of rounds, or a mixture of coins or of topics.
    path
        Where to write, by custom a name that ends in ".hedgerow"; or an open binary file.

    Examples
    --------
    >>> from hedgerow.core import textbook_network
    >>> save(textbook_network("asia"), file := io.BytesIO())
    >>> load(file)
    BayesNet(8 columns, 8 edges)
    """
    data = model_bytes(model)
    if not isinstance(path, str | os.PathLike):
        _open_file(path, "write").write(data)
        return
    target = Path(os.path.realpath(os.path.expanduser(path)))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Can't write {os.fspath(path)!r}: {error.strerror or error}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def load(path: File) -> Any:
    """Read a model that `save` wrote, with this or any earlier version. No code in it is run.

    Parameters
    ----------
    path
        A path, or an open binary file. It may hold up to 1 GB, once unpacked.

    Returns
    -------
    The model, which gives the answers that it gave before.

    Examples
    --------
    >>> from hedgerow.core import Mixture
    >>> save(Mixture([0.2, 0.7], [1, 3]), file := io.BytesIO())
    >>> load(file).weights
    array([0.25, 0.75])
    """
    name = repr(os.fspath(path)) if isinstance(path, str | os.PathLike) else "The file"
    try:
        return _unpack(_contents(path))
    except _Refused as refusal:
        raise InputError(f"{name} {refusal}") from None
    except UnknownKind:
        raise InputError(f"{name} {NEWER}") from None


def model_bytes(model: Any) -> bytes:
    """The contents of a model's file. The same model gives the same bytes."""
    if not isinstance(model, MODELS):
        raise InputError(f"Only a fitted model can be saved, not a {type(model).__name__}.")
    writer = Writer(KINDS)
    document = {"format": FORMAT, "version": VERSION, "model": writer.write(model)}
    members = {DOCUMENT: json.dumps(document).encode(), ARRAYS: writer.arrays.getvalue()}
    arrays = max(len(members[ARRAYS]), writer.unpacked)
    if _too_large(len(members[DOCUMENT]), arrays) or _too_many_values(members[DOCUMENT]):
        raise InputError(f"The model's file would pass {LIMITS}. Use fewer columns.")
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for member, content in members.items():
            archive.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


class _Refused(Exception):
    """What is wrong with a file, as the end of a sentence about it."""


def _too_large(document: int, arrays: int) -> bool:
    return document > MAX_DOCUMENT_BYTES or document + arrays > MAX_BYTES


def _too_many_values(document: bytes) -> bool:
    containers = document.count(b"[") + document.count(b"{")
    return containers > MAX_CONTAINERS or document.count(b",") > MAX_VALUES


def _open_file(file: Any, method: str) -> Any:
    if not hasattr(file, method) or isinstance(file, io.TextIOBase):
        raise InputError(f"Give a path or an open binary file, not a {type(file).__name__}.")
    return file


def _contents(path: File) -> bytes:
    try:
        if isinstance(path, str | os.PathLike):
            with open(os.path.expanduser(path), "rb") as file:
                return _contents(file)
        if _open_file(path, "read").seekable():
            path.seek(0)
        if path.read(len(ZIP_START)) != ZIP_START:
            raise _Refused(FOREIGN)
        return ZIP_START + path.read(MAX_BYTES)
    except OSError as error:
        raise _Refused(f"can't be read: {error.strerror or error}.") from None


def _unpack(data: bytes) -> Any:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            if DOCUMENT not in sizes:
                raise _Refused(FOREIGN)
            too_large = _too_large(sizes[DOCUMENT], sizes.get(ARRAYS, 0))
            if too_large or _too_many_values(text := _member(archive, DOCUMENT)):
                raise _Refused(f"holds more than {LIMITS}.")
            document = json.loads(text)
            if not isinstance(document, dict) or document.get("format") != FORMAT:
                raise _Refused(FOREIGN)
            if document["version"] > VERSION:
                raise _Refused(NEWER)
            model = Reader(KINDS, _member(archive, ARRAYS), MAX_BYTES).read(document["model"])
        if not isinstance(model, MODELS):
            raise ValueError("no model")
    except MemoryError:
        raise _Refused("needs more memory than is free. Use a smaller model.") from None
    except DAMAGE as error:
        raise _Refused("is damaged or cut short. Copy it again, or save it again.") from error
    return model


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than its stated size is unpacked, and its checksum is tested."""
    # zipfile unpacks the other methods with no bound.
    require(archive.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)
