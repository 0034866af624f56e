"""One session's uploads: the latest file, the user's corrections, and the last good reading."""

import hashlib
import io
from dataclasses import dataclass, field, replace
from typing import Any

from hedgerow.core.data import inspect_file
from hedgerow.core.data.files.content import Layout
from hedgerow.core.data.inspection import outline
from hedgerow.core.data.reading import Reading
from hedgerow.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    digest: str
    kind: str
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def code(self) -> str:
        options = (f"{option}={value!r}" for option, value in self.options.items())
        return f"read_{self.kind}({', '.join([repr(self.name), *options])})"

    @property
    def layout(self) -> Any:
        return {name: self.options[name] for name in Layout.__annotations__ if name in self.options}


@dataclass(eq=False)
class Slot:
    """Lives in session state, which outlasts a page and which no other session can reach.

    `fault` says why `latest` can't be read; `columns` and `sheets` are its own even then.
    """

    kind: str
    file_id: str = ""
    latest: Upload | None = None
    good: tuple[Upload, Reading[Any]] | None = None
    fault: str = ""
    columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    tried: Upload | None = None
    reviewing: bool = False

    def receive(self, file_id: str, name: str, content: bytes) -> None:
        is_text = self.kind == "counts" and name.lower().endswith((".txt", ".md"))
        digest = hashlib.sha256(content).hexdigest()
        self.file_id, self.sheets = file_id, ()
        self.latest = Upload(name, content, digest, "text" if is_text else self.kind)

    def read(self) -> None:
        upload = self.latest
        if upload is None or upload is self.tried:
            return
        try:
            reading = inspect_file(io.BytesIO(upload.content), upload.kind, **upload.options)
        except InputError as error:
            self.fault = str(error)
            self.columns, sheets = outline(io.BytesIO(upload.content), upload.layout)
            self.sheets = sheets or self.sheets
        else:
            self.good, self.fault = (upload, reading), ""
            self.columns, self.sheets = tuple(reading.columns), reading.sheets
        self.tried = upload

    def correct(self, option: str, value: Any) -> None:
        """Set an option of the reader, or with None or nothing chosen leave it to the reader."""
        if self.latest is None:
            return
        if option == "kind":
            self.latest = replace(self.latest, kind=value, options={})
            return
        # Another layout may have other columns, so the choices among them start afresh.
        moves_columns = option in Layout.__annotations__ and option != "decimal"
        options = (self.latest.layout if moves_columns else self.latest.options) | {option: value}
        chosen = {name: each for name, each in options.items() if each not in (None, [], {})}
        self.latest = replace(self.latest, options=chosen)

    def end_review(self) -> None:
        self.reviewing = False

    def dismiss(self) -> None:
        """Go back from a refused file to the last good one."""
        if self.fault:
            self.latest, self.fault = self.good[0] if self.good else None, ""
