"""The parts that every page has, in the order that it has them."""

import html
from collections.abc import Sequence
from typing import Any

import streamlit as st

from hedgerow.core.words import shortened
from hedgerow.ui.controls import Controls
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.links import DISPLAY, presets_of, read_option
from hedgerow.ui.shell.tours import TOURS, show_stop, stops_of
from hedgerow.viz.assets import asset_text, subject_text

CODE = "Show the code"


class Page(Controls):
    """Draws the question, the presets and the presenter switch; the rest is asked for."""

    def __init__(self, name: str, question: str) -> None:
        super().__init__(name)
        st.session_state["page"] = self
        with st.container(horizontal=True, vertical_alignment="center", key="question"):
            st.subheader(question, anchor=False, width="stretch")
            self.presenting = self.toggle("present", "Present")
        st.html(f"<style>{asset_text('presenter.css') if self.presenting else ' '}</style>")
        self._about = ""
        if tour := self.value("tour", "", lambda text: read_option(text, TOURS)):
            stops = range(1, len(stops_of(tour)) + 1)
            show_stop(
                tour,
                self.value("stop", 0, lambda text: read_option(text, stops)) or 1,
                self.presenting,
            )
        else:
            self._presets()
        self.footer: Any = st  # `play` moves it up, beside the main picture's downloads
        self._notices = st.container(key="notices")

    def _presets(self) -> None:
        presets, key = {each.name: each for each in presets_of(self.name)}, f"{self.name}:preset"

        def chosen() -> None:
            if st.session_state[key]:
                self.change(presets[st.session_state[key]].settings, keep=["present"])

        now = {name: text for name, text in self.settings.items() if name not in DISPLAY}
        view = {**now, "view": self.settings.get("view")}
        matches = [
            each for target in (view, now) for each in presets.values() if each.settings == target
        ]
        st.session_state[key] = matches[0].name if matches else None
        with st.container(key="presets", gap="xxsmall"):
            st.pills(
                "Presets", list(presets), key=key, on_change=chosen, label_visibility="collapsed"
            )
        self._about = matches[0].about if matches else ""

    def answer(self, sentence: str) -> None:
        """The computed answer to the page's question, as plain text."""
        about = f'<p class="about">{html.escape(self._about)}</p>' if self._about else ""
        st.html(f'{about}<p class="answer">{html.escape(sentence)}</p>')

    def note(self, sentence: str) -> None:
        """Small plain text, such as what was thinned to keep the page quick."""
        if sentence:
            st.caption(markdown_literal(sentence))

    def more(self, views: Sequence[str] = ()) -> str | None:
        """The row of secondary views, ending with the code. Returns the one that is open."""
        options = [*views, CODE]
        return self._control(
            self.footer.pills,
            "view",
            None,
            lambda text: read_option(text, options),
            label="More",
            options=options,
            label_visibility="collapsed",
        )

    def formulas(self) -> None:
        st.markdown(subject_text(self.name, "formulas.md"))

    def code(self, *lines: str) -> None:
        """A script whose every printed number is also in the answer."""
        st.code("\n".join(["from hedgerow.core import *", "", *lines]), language="python")

    def finish(self, complete: bool) -> None:
        self.write_link(complete)
        if self.ignored:
            pairs = [shortened(f"{name}={text}", 40) for name, text in self.ignored.items()]
            listed = ", ".join(pairs[:8]) + (", …" if len(pairs) > 8 else "")
            message = f"This link has settings that the page can't use, so it ignored: {listed}"
            self._notices.warning(markdown_literal(message))
