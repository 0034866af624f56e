"""The parts that every page has, in the order that it has them."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.script import Script
from hedgerow.core.words import shortened
from hedgerow.ui.controls import Controls
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.nodes import NODES, THRESHOLD, with_dragged_nodes
from hedgerow.ui.player import play
from hedgerow.ui.shell.links import DISPLAY, presets_of, read_option
from hedgerow.ui.shell.tours import banner_of, offer_to_add
from hedgerow.viz.assets import asset_text, subject_text
from hedgerow.viz.picture import Picture

FORMULAS, CODE = "Formulas", "Show the code"


class Page(Controls):
    """Draws the question, the presets and the presenter switch; the rest is asked for."""

    def __init__(self, name: str, question: str) -> None:
        super().__init__(name)
        st.session_state["page"] = self
        with st.container(horizontal=True, vertical_alignment="center", key="question"):
            st.subheader(question, anchor=False, width="stretch")
            self.presenting = self.toggle("present", "Present")
        self._about: dict[str, str] = {}  # a paragraph, by its class
        self._script: Script | None = None
        self.notes: list[str] = []  # on the data, for beside the answer
        self.pictures: list[Picture] = []  # those shown, for a lesson's export
        offer_to_add(self, question)
        self._banner = banner_of(self)
        if not self._banner:
            self._presets()
        sheets = ["tour.css"] * bool(self._banner) + ["presenter.css"] * self.presenting
        st.html(f"<style>{asset_text(*sheets)} </style>")
        self.footer: Any = st  # `play` moves it up, beside the main picture's downloads
        self._notices = st.container(key="notices")

    def _presets(self) -> None:
        presets, key = {each.name: each for each in presets_of(self.name)}, f"{self.name}:preset"

        def chosen() -> None:
            if st.session_state[key]:
                self.change(presets[st.session_state[key]].settings, keep=["present"])
                st.session_state["preset chosen"] = True

        looks = *DISPLAY, NODES, THRESHOLD
        now = {name: text for name, text in self.settings.items() if name not in looks}
        view = {**now, "view": self.settings.get("view")}
        matches = [
            each for target in (view, now) for each in presets.values() if each.settings == target
        ]
        st.session_state[key] = matches[0].name if matches else None
        with st.container(key="presets", gap="xxsmall"):
            st.pills(
                "Presets", list(presets), key=key, on_change=chosen, label_visibility="collapsed"
            )
        # A preset's words leave their room behind, so that the picture stays under the hand.
        last = "" if self.arrived else st.session_state.get(f"about:{self.name}", "")
        self._about = {"about": matches[0].about} if matches else {"former": last}
        st.session_state[f"about:{self.name}"] = matches[0].about if matches else last

    @property
    def dictated(self) -> bool:
        """Whether a link or a preset has just given all the settings."""
        return self.arrived or st.session_state.get("preset chosen", False)

    def tie(self, name: str, subject: object) -> None:
        """Forget a setting when the user changes what it was about, such as the data.

        A correction to how a file is read is no such change, unless it changes the columns.
        """
        parts = subject if isinstance(subject, list) else [subject]
        subject = [each.identity if isinstance(each, Dataset) else each for each in parts]
        subjects = st.session_state.setdefault(f"subjects:{self.name}", {})
        if subjects.get(name, subject) != subject and not self.dictated:
            self.settings.pop(name, None)
        subjects[name] = subject

    def notice(self, sentence: str) -> None:
        """Plain text that must not be missed, above the answer."""
        self._notices.info(markdown_literal(sentence))

    def withdraw_notice(self) -> None:
        """Streamlit would leave the last run's on show until this one ends."""
        self._notices.empty()

    def answer(self, picture: Picture) -> None:
        """The main picture's sentence, with whatever changes its meaning."""
        self.pictures = [picture]
        self._answer = st.html(self._take(picture))

    def amend(self, picture: Picture) -> None:
        """Put another sentence and code in place of the main picture's."""
        self._answer.html(self._take(picture))

    def _take(self, picture: Picture) -> str:
        """Make it the main picture, and return its paragraphs."""
        self._script, self.pictures[0] = picture.script, picture
        parts = {
            **self._about,
            "answer": picture.answer,
            "notes": " ".join([*self.notes, *picture.notes]),
        }
        return "".join(
            f'<p class="{k}">{html.escape(text)}</p>' for k, text in parts.items() if text
        )

    def show(self, picture: Picture | str, height: int | None = None, **more: Any) -> None:
        """The main picture, or with a `height` a secondary one. `more` goes to `play`.

        A sentence says why there is no picture.
        """
        if isinstance(picture, str):
            st.info(markdown_literal(picture))
            return
        picture, more = with_dragged_nodes(self, picture, more)
        if height is None:
            self.answer(picture)
        else:
            self.pictures.append(picture)
        if height and picture.answer:
            st.markdown(f"**{markdown_literal(picture.heading)}**")
        place = len(self.pictures) - 1  # `amend` may yet put another there
        play(
            picture.scene,
            picture.name,
            picture.numbers,
            height,
            lambda: self.pictures[place].heading,
            **more,
        )
        if picture.footnote:
            st.caption(markdown_literal(picture.footnote))

    def more(self, views: Sequence[str] = (), labels: Mapping[str, str] = {}) -> str | None:
        """The row of secondary views. Shows the formulas or the code, or returns the open view."""
        options, named = [*views, FORMULAS, CODE], {text: name for name, text in labels.items()}
        view: str | None = self._control(
            self.footer.pills,
            "view",
            None,
            lambda text: read_option(named.get(text, text), options),
            label="More",
            options=options,
            format_func=lambda name: labels.get(name, name),
            label_visibility="collapsed",
        )
        if view == FORMULAS:
            st.markdown(subject_text(self.name, "formulas.md"))
        elif view == CODE:
            st.code(str(self._script), language="python")
        return view if view in views else None

    def finish(self, complete: bool) -> None:
        if self._banner:
            self._banner.finish()
        self.write_link(complete)
        st.session_state["preset chosen"] = False
        if self.ignored:
            pairs = [shortened(f"{name}={text}", 40) for name, text in self.ignored.items()]
            listed = ", ".join(pairs[:8]) + (", …" if len(pairs) > 8 else "")
            message = f"This link has settings that the page can't use, so it ignored: {listed}"
            self._notices.warning(markdown_literal(message))
