"""An uploaded file, held compressed, with the options that it is read by."""

import hashlib
import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import pandas as pd
import pyarrow as pa

from hedgerow.core.data.documents import text_column
from hedgerow.core.data.files.content import Layout
from hedgerow.core.data.files.layout import outline, written_cells
from hedgerow.core.data.reading import Reading
from hedgerow.core.errors import InputError, arguments
from hedgerow.core.file_kinds import TEXT_ENDINGS, first_part
from hedgerow.core.inspection import inspect_file
from hedgerow.core.memory import return_freed_memory
from hedgerow.core.saving.networks import reader_of
from hedgerow.viz.cache import cached, use_upload

START_BYTES = 16  # enough to tell a format
LARGE_BYTES = 10**7
_reading_large = threading.Lock()
_held: WeakValueDictionary[str, "File"] = WeakValueDictionary()


@dataclass(frozen=True)
class File:
    """Only the same bytes give the same `digest`, so a class that uploads one file holds one."""

    digest: str
    size: int
    start: bytes = field(repr=False)
    packed: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, content: bytes) -> "File":
        digest = hashlib.sha256(content).hexdigest()
        if file := _held.get(digest):
            return file
        packed = pa.compress(content, "zstd", asbytes=True)
        return _held.setdefault(digest, cls(digest, len(content), content[:START_BYTES], packed))

    def read(self, reader: Any, *arguments: Any, **options: Any) -> Any:
        use_upload(self.digest)
        with _in_turn() if self.size > LARGE_BYTES else nullcontext():
            try:
                return reader(self._opened(), *arguments, **options)
            except MemoryError:
                raise InputError(
                    "The server has too little memory to read it. Upload a part of its rows."
                ) from None

    def _opened(self) -> io.BytesIO:
        return io.BytesIO(pa.decompress(self.packed, self.size, "zstd", asbytes=True))


def _text_column(file: io.BytesIO) -> str | None:
    return text_column(io.BytesIO(first_part(file.getvalue())))


@contextmanager
def _in_turn() -> Iterator[None]:
    """Reading takes several times a file's size for a moment, so large files take turns."""
    with _reading_large:
        try:
            yield
        finally:
            return_freed_memory()


@dataclass(frozen=True, eq=False)
class Upload:
    """Equal to another that is read the same way, so each way is read once."""

    name: str
    file: File
    kind: str
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, file: File, kind: str) -> "Upload":
        """The kind "counts" takes plain text too, and a table with a column of it."""
        if kind == "counts" and name.lower().endswith(TEXT_ENDINGS):
            return cls(name, file, "text")
        if kind == "counts" and (column := file.read(_text_column)):
            return cls(name, file, "text", {"column": column})
        return cls(name, file, kind)

    def __hash__(self) -> int:
        return hash((self.file, self.code))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Upload) and (self.file, self.code) == (other.file, other.code)

    @cached_property
    def code(self) -> str:
        given = filter(None, [repr(self.name), arguments(self.options)])
        reader = reader_of(self.file.start) if self.kind == "network" else f"read_{self.kind}"
        return f"{reader}({', '.join(given)})"

    @property
    def layout(self) -> Any:
        return {name: self.options[name] for name in Layout.__annotations__ if name in self.options}

    @cached
    def cells(self) -> pd.DataFrame:
        return self.file.read(written_cells, self.layout)

    @cached
    def inspect(self) -> Reading[Any]:
        return self.file.read(inspect_file, self.kind, **self.options)

    def outline(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        with suppress(InputError):
            return self.file.read(outline, self.layout)
        return (), ()

    def answered(self, answer: dict[str, Any]) -> "Upload":
        """With the options of one answer to a doubt. Its columns join those already chosen."""
        options = self.options | answer
        for option in answer.keys() & self.options.keys():
            old, new = self.options[option], answer[option]
            if isinstance(old, list | dict):
                options[option] = old | new if isinstance(old, dict) else [*old, *new]
        return replace(self, options=options)
