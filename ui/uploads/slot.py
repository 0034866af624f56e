"""One session's uploads: the latest file, the user's corrections, and the last good reading."""

from dataclasses import dataclass, field, replace
from typing import Any

from hedgerow.core.data.files.content import Layout
from hedgerow.core.data.reading import Reading
from hedgerow.core.errors import Doubt, InputError
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.words import shortened
from hedgerow.ui.uploads.budget import BUDGET
from hedgerow.ui.uploads.footprint import Footprint, footprint
from hedgerow.ui.uploads.upload import File, Upload

COLUMN_OPTIONS = {"leave_out", "keep", "bins", "label", "column"}
COLUMN_OPTIONS |= {"heads", "tosses", "tails", "count", "coin"}


@dataclass(eq=False)
class Slot:
    """Lives in session state, which outlasts a page and which no other session can reach.

    `fault` says why `latest` can't be read; `columns` and `sheets` are its own even then. If it
    is a doubt, `choices` holds its answers. `set_aside` holds the choices among columns that the
    present layout lacks, for when they return. `refusal` names a file that had no room.
    """

    kind: str
    latest: Upload | None = None
    good: tuple[Upload, Reading[Any]] | None = None
    fault: str = ""
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)
    set_aside: dict[str, Any] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    tried: Upload | None = None
    reviewing: bool = False
    refusal: str = ""
    data: Dataset | None = None  # the good reading, as the pages take it
    _reading_parts: Footprint = field(default_factory=dict)

    @property
    def complaint(self) -> str:
        """The fault, with the file that it is in and the file that is used meanwhile."""
        name = shortened(self.latest.name, 60) if self.latest else ""
        return f"{name}: {self.fault} {self._meanwhile(self.latest)}".strip()

    def _meanwhile(self, upload: Upload | None) -> str:
        if not (self.good and upload):
            return ""
        is_other = self.good[0].file != upload.file
        return f"Still using {self.good[0].name if is_other else 'the earlier reading'}."

    def _files(self) -> list[File]:
        return [each.file for each in (self.latest, self.good and self.good[0]) if each]

    def digests(self) -> set[str]:
        return {file.digest for file in self._files()}

    def parts(self) -> Footprint:
        return _parts_of(*self._files()) | self._reading_parts

    def receive(self, name: str, content: bytes) -> None:
        file, self.refusal = File.of(content), ""
        try:
            with BUDGET.lock:
                BUDGET.check(self, _parts_of(file))
                self.latest, self.tried = Upload(name, file, self.kind), None
            self.columns, self.sheets, self.set_aside = (), (), {}
            self.latest = Upload.of(name, file, self.kind)
        except InputError as error:
            self._refuse(Upload(name, file, self.kind), error)

    def read(self) -> None:
        upload = self.latest
        if upload is None or upload is self.tried:
            return
        try:
            reading = upload.inspect()
        except InputError as error:
            # Only a doubt names options, and its answers become buttons instead.
            is_doubt = isinstance(error, Doubt)
            self.fault, self.choices = error.args if is_doubt else (str(error), {})
            self.columns, sheets = upload.outline()
            self.sheets, self.tried = sheets or self.sheets, upload
        else:
            self._accept(upload, reading)
        BUDGET.trim()

    def _accept(self, upload: Upload, reading: Reading[Any]) -> None:
        parts = footprint(reading)
        with BUDGET.lock:
            try:
                BUDGET.check(self, _parts_of(upload.file) | parts)
            except InputError as error:
                self._refuse(upload, error)
                return
            self.good, self._reading_parts = (upload, reading), parts
        name, digest = shortened(upload.name, 40), upload.file.digest
        self.data = Dataset(
            reading.data, name, upload.code, digest, cells=upload.cells, encoded=reading.encoded
        )
        self.fault, self.choices, self.tried = "", {}, upload
        # A table that is read as whole lines still has its columns to choose from.
        self.columns, self.sheets = tuple(reading.columns) or self.columns, reading.sheets

    def _refuse(self, upload: Upload, error: InputError) -> None:
        self._go_back()
        self.refusal = f"{shortened(upload.name, 60)}: {error} {self._meanwhile(upload)}".strip()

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
            columns, _ = upload.outline()
            options = wishes | {option: _among(wishes[option], columns) for option in named}
            self.set_aside = {each: wishes[each] for each in named if options[each] != wishes[each]}
            self.latest = replace(upload, options=_given(options))

    def end_review(self) -> None:
        self.reviewing = False

    def remove(self) -> None:
        """Forget the latest file. If it was never read, the one before it is in use again."""
        if self.good and self.latest and self.good[0].file == self.latest.file:
            self.good, self.data, self._reading_parts = None, None, {}
        self._go_back()

    def _go_back(self) -> None:
        self.latest, self.tried = self.good[0] if self.good else None, None
        self.fault, self.choices, self.set_aside, self.reviewing = "", {}, {}, False
        self.refusal = ""


def _parts_of(*files: File) -> Footprint:
    return {id(file.packed): len(file.packed) for file in files}


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {option: value for option, value in options.items() if value not in (None, [], {})}


def _among(choice: Any, columns: tuple[str, ...]) -> Any:
    """What is left of a choice of columns."""
    if isinstance(choice, dict):
        return {name: number for name, number in choice.items() if name in columns}
    if isinstance(choice, list):
        return [name for name in choice if name in columns]
    return None if isinstance(choice, str) and choice not in columns else choice
