"""What was understood of an upload, and the controls that correct it."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from hedgerow.core.data.files.delimited import SEPARATORS
from hedgerow.core.data.reading import Reading
from hedgerow.core.encoding.bins import DEFAULT_BINS
from hedgerow.core.words import shortened
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.uploads.doubts import ask
from hedgerow.ui.uploads.slot import Slot
from hedgerow.ui.uploads.upload import Upload

MOST_LINES = 200
ACCOUNT_HEIGHT = 240
NO_CORRECTIONS = "bif", "network"
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gbk": "Chinese (GBK)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese",
    "cp949": "Korean",
}


def review(slot: Slot) -> None:
    """The body of a dialog, which reruns on its own; the page follows when it is closed."""
    slot.read()
    if slot.latest is None:
        return
    with st.container(gap="xsmall"):
        if slot.choices:
            ask(slot, "review")
        elif slot.fault:
            st.error(markdown_literal(slot.fault))
        elif slot.good:
            _account(slot.good[1])
    if slot.kind in NO_CORRECTIONS:
        return
    form = Corrections(slot, slot.latest)
    for controls in (form.columns, form.cells, form.layout):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls()


def _account(reading: Reading[Any]) -> None:
    st.text(reading.summary)
    if not (reading.notes or reading.columns):
        return
    with st.container(
        height=ACCOUNT_HEIGHT if len(reading.columns) + len(reading.notes) > 6 else "content"
    ):
        if reading.notes:
            st.text("\n".join(reading.notes[:MOST_LINES]))
        columns = [*reading.columns.items()][:MOST_LINES]
        rows = [(shortened(name, 40), meaning) for name, meaning in columns]
        if rows:
            table = pd.DataFrame(rows).map(markdown_literal)
            st.table(table, border="horizontal", hide_index=True, hide_header=True)
        if max(len(reading.notes), len(reading.columns)) > MOST_LINES:
            st.caption(f"These are the first {MOST_LINES}.")


class Corrections:
    """Each control shows one option of the reader, and sets it in the slot."""

    def __init__(self, slot: Slot, upload: Upload) -> None:
        self.slot, self.kind, self.options = slot, upload.kind, upload.options

    def layout(self) -> None:
        if self.slot.kind == "counts":
            kinds = {"counts": "Counts", "text": "Plain text"}
            self._control(
                st.selectbox, "kind", "Read as", self.kind, options=kinds, format_func=kinds.get
            )
        if self.slot.sheets:
            self._choice("sheet", "Sheet", {name: name for name in self.slot.sheets})
        else:
            self._choice("encoding", "Encoding", ENCODINGS)
        is_lines = self.kind == "text" and "column" not in self.options
        if not (self.slot.sheets or is_lines):
            marks = {mark: name.title() for mark, name in SEPARATORS.items()}
            self._choice("separator", "Separator", marks | {"": "None"})
        self._number("skip_rows", "Rows to skip", 0, 10_000)
        if not is_lines:
            self._choice("header", "First row", {True: "Names", False: "Data"})
        if self.kind not in ("text", "edges"):
            self._number("header_rows", "Rows of names", 1, 20)
            self._number("footer_rows", "Rows to cut at the end", 0, 10_000)

    def cells(self) -> None:
        if self.kind not in ("text", "edges"):
            self._choice("decimal", "Decimal mark", {".": "1.5", ",": "1,5"})
        if self.kind == "table":
            self._choice("day_first", "01/02/2024 is", {True: "1 February", False: "2 January"})
            self._control(
                st.toggle,
                "blanks",
                "A blank is a state of its own",
                self.options.get("blanks") == "state",
                lambda is_state: "state" if is_state else None,
                help="Otherwise blanks, NA, N/A and ? are missing, and are learned through.",
            )

    def columns(self) -> None:
        names: dict[Any, str] = {name: name for name in self.slot.columns}
        if self.kind == "table":
            self._several("leave_out", "Leave out")
            self._several("keep", "Keep as written", help="Never left out, merged or binned.")
            self._bins()
        elif self.kind == "coins":
            for role in ("heads", "tosses", "tails"):
                self._choice(role, role.title(), names)
            self._number("tosses", "Or, tosses of each coin", 1, 10**9)
            self._choice("count", "Count", names | {1: "One coin a row"})
            self._choice("coin", "Names", names)
        elif self.kind == "counts":
            self._choice("form", "A row is", {"wide": "A document", "long": "doc, word, count"})
            self._choice("label", "Labels", names)
            self._several("leave_out", "Leave out")
            self._several("keep", "Count as words")
        elif self.kind == "text":
            self._control(
                st.toggle,
                "keep_all",
                "Keep stop words, links and words seen once",
                self.options.get("keep_all", False),
            )
            self._number("max_words", "Keep the commonest words", 2, 10**6, "All")

    def text_column(self) -> None:
        """Which column of a table holds the documents. It stands in the sidebar."""
        if self.kind == "text" and self.slot.columns:
            names = {name: name for name in self.slot.columns}
            self._choice("column", "Text column", names, "Whole lines")

    def _bins(self) -> None:
        bins = self.options.get("bins", {})
        number = next(iter(bins.values()), DEFAULT_BINS)
        self._several("bins", "Bin", convert=lambda names: dict.fromkeys(names, number))
        if bins:
            self._control(
                st.number_input,
                "bins",
                "Bins",
                number,
                lambda number: dict.fromkeys(bins, number),
                min_value=2,
                max_value=20,
                width=110,
            )

    def _choice(
        self, option: str, label: str, labels: Mapping[Any, str], empty: str = "Auto"
    ) -> None:
        value = self.options.get(option)
        self._control(
            st.selectbox,
            option,
            label,
            value if value in labels else None,
            options=[*labels],
            index=None,
            format_func=labels.get,
            placeholder=empty,
        )

    def _several(self, option: str, label: str, **more: Any) -> None:
        chosen = [name for name in self.options.get(option, []) if name in self.slot.columns]
        more |= {"options": self.slot.columns, "placeholder": "Columns"}
        self._control(st.multiselect, option, label, chosen, **more)

    def _number(self, option: str, label: str, low: int, high: int, empty: str = "Auto") -> None:
        value = self.options.get(option)
        more: dict[str, Any] = {
            "min_value": low,
            "max_value": high,
            "value": None,
            "placeholder": empty,
        }
        self._control(st.number_input, option, label, value if type(value) is int else None, **more)

    def _control(
        self,
        widget: Callable[..., Any],
        option: str,
        label: str,
        shown: Any,
        /,
        convert: Callable[[Any], Any] = lambda value: value,
        **more: Any,
    ) -> None:
        key = f"correct:{self.slot.kind}:{label}"
        st.session_state[key] = shown
        widget(
            label,
            key=key,
            on_change=lambda: self.slot.correct(option, convert(st.session_state[key])),
            **more,
        )
