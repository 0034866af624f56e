"""One session's uploads: the latest file, the user's corrections, and the last good reading."""

import hashlib
import io
import time
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from hedgerow.core.data import inspect_file
from hedgerow.core.data.documents import text_column
from hedgerow.core.data.files.content import Layout
from hedgerow.core.data.inspection import outline, written_cells
from hedgerow.core.data.reading import Doubt, Reading, arguments
from hedgerow.core.errors import InputError
from hedgerow.core.saving.networks import reader_of
from hedgerow.core.words import shortened

# A browser replaces a file by emptying the uploader first, just as its × does. Nobody clicks × and
# chooses another file this quickly.
REPLACING_SECONDS = 2.0
COLUMN_OPTIONS = {"leave_out", "keep", "bins", "label", "column"}
COLUMN_OPTIONS |= {"heads", "tosses", "tails", "count", "coin"}


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    digest: str
    kind: str
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def code(self) -> str:
        given = filter(None, [repr(self.name), arguments(self.options)])
        reader = reader_of(self.content) if self.kind == "network" else f"read_{self.kind}"
        return f"{reader}({', '.join(given)})"

    def cells(self) -> pd.DataFrame:
        return written_cells(io.BytesIO(self.content), self.layout)

    @property
    def layout(self) -> Any:
        return {name: self.options[name] for name in Layout.__annotations__ if name in self.options}

    def inspect(self) -> Reading[Any]:
        return inspect_file(io.BytesIO(self.content), self.kind, **self.options)

    def answered(self, answer: dict[str, Any]) -> "Upload":
        """With the options of one answer to a doubt. Its columns join those already chosen."""
        options = self.options | answer
        for option in answer.keys() & self.options.keys():
            old, new = self.options[option], answer[option]
            if isinstance(old, list | dict):
                options[option] = old | new if isinstance(old, dict) else [*old, *new]
        return replace(self, options=options)


@dataclass(eq=False)
class Slot:
    """Lives in session state, which outlasts a page and which no other session can reach.

    `fault` says why `latest` can't be read; `columns` and `sheets` are its own even then. If it
    is a doubt, `choices` holds its answers. `set_aside` holds the choices among columns that the
    present layout lacks, for when they return.
    """

    kind: str
    file_id: str = ""
    latest: Upload | None = None
    good: tuple[Upload, Reading[Any]] | None = None
    fault: str = ""
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)
    set_aside: dict[str, Any] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    tried: Upload | None = None
    reviewing: bool = False
    emptied: tuple[float, tuple[Upload, Reading[Any]]] | None = None

    @property
    def complaint(self) -> str:
        """The fault, with the file that it is in and the file that is used meanwhile."""
        name = shortened(self.latest.name, 60) if self.latest else ""
        other = self.good and self.latest and self.good[0].content is not self.latest.content
        stays = f"Still using {self.good[0].name}." if self.good and other else ""
        return f"{name}: {self.fault} {stays}".strip()

    def receive(self, file_id: str, name: str, content: bytes) -> None:
        if self.emptied and time.monotonic() - self.emptied[0] < REPLACING_SECONDS:
            self.good = self.emptied[1]  # It stays in use if the new file is refused.
        self.emptied = None
        is_text = self.kind == "counts" and name.lower().endswith((".txt", ".md"))
        digest = hashlib.sha256(content).hexdigest()
        self.file_id, self.columns, self.sheets, self.set_aside = file_id, (), (), {}
        self.latest = Upload(name, content, digest, "text" if is_text else self.kind)
        if self.latest.kind == "counts" and (column := text_column(io.BytesIO(content))):
            self.latest = replace(self.latest, kind="text", options={"column": column})

    def read(self) -> None:
        if self.emptied and time.monotonic() - self.emptied[0] >= REPLACING_SECONDS:
            self.emptied = None
        upload = self.latest
        if upload is None or upload is self.tried:
            return
        try:
            reading = upload.inspect()
        except InputError as error:
            # Only a doubt names options, and its answers become buttons instead.
            is_doubt = isinstance(error, Doubt)
            self.fault, self.choices = error.args if is_doubt else (str(error), {})
            self.columns, sheets = outline(io.BytesIO(upload.content), upload.layout)
            self.sheets = sheets or self.sheets
        else:
            self.good, self.fault, self.choices = (upload, reading), "", {}
            # A table that is read as whole lines still has its columns to choose from.
            self.columns, self.sheets = tuple(reading.columns) or self.columns, reading.sheets
        self.tried = upload

    def correct(self, option: str, value: Any) -> None:
        """Set an option of the reader, or with None or nothing chosen leave it to the reader."""
        if self.latest is None:
            return
        if option == "kind":
            self.latest = replace(self.latest, kind=value, options={})
            self.set_aside = {}
            return
        self.set_aside.pop(option, None)
        self.latest = replace(self.latest, options=_given(self.latest.options | {option: value}))
        if option in Layout.__annotations__:
            self._follow_columns(self.latest)

    def answer(self, meaning: str) -> None:
        if self.latest and meaning in self.choices:
            answer = self.choices[meaning]
            self.set_aside = {k: wish for k, wish in self.set_aside.items() if k not in answer}
            self._follow_columns(self.latest.answered(answer))

    def _follow_columns(self, upload: Upload) -> None:
        """Another layout may have other columns. The choices among those that remain stay."""
        self.latest, wishes = upload, upload.options | self.set_aside
        if named := wishes.keys() & COLUMN_OPTIONS:
            columns, _ = outline(io.BytesIO(upload.content), upload.layout)
            options = wishes | {option: _among(wishes[option], columns) for option in named}
            self.set_aside = {each: wishes[each] for each in named if options[each] != wishes[each]}
            self.latest = replace(upload, options=_given(options))

    def end_review(self) -> None:
        self.reviewing = False

    def empty(self) -> None:
        """The uploader has lost its file: to its ×, or to another that is on its way."""
        self.emptied = (time.monotonic(), self.good) if self.good else None
        self.remove()

    def remove(self) -> None:
        """Forget the latest file. If it was never read, the one before it is in use again."""
        if self.good and self.latest and self.good[0].content is self.latest.content:
            self.good = None
        self.latest, self.tried = self.good[0] if self.good else None, None
        self.fault, self.choices, self.set_aside, self.reviewing = "", {}, {}, False


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {option: value for option, value in options.items() if value not in (None, [], {})}


def _among(choice: Any, columns: tuple[str, ...]) -> Any:
    """What is left of a choice of columns."""
    if isinstance(choice, dict):
        return {name: number for name, number in choice.items() if name in columns}
    if isinstance(choice, list):
        return [name for name in choice if name in columns]
    return None if isinstance(choice, str) and choice not in columns else choice
