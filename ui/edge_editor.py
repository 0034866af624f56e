"""The DAGs page's controls: the edge that was clicked, and the user's word on edges."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from hedgerow.core.experiments.learners.dags import DagSettings
from hedgerow.core.structures.chordal import Edge
from hedgerow.core.words import counted
from hedgerow.ui.first_look import after_first_look
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import Page
from hedgerow.viz.dags.picture import still_picture
from hedgerow.viz.dags.rules import EdgeRules, read_pair
from hedgerow.viz.dags.study import DagStudy, Watcher, dag_study, first_look
from hedgerow.viz.gestures import read_pairs, tidy_pairs

SLOW_SECONDS = 0.5
FIRST_LOOK = "A first look, with one parent a variable"


class EdgeEditor:
    """They live in the link, by the columns' places, until the `subject` changes."""

    def __init__(
        self, page: Page, settings: DagSettings, names: Sequence[object], subject: object
    ) -> None:
        self.page, self.names = page, names
        for name in "rules", "edge", "skeleton":
            page.tie(name, subject)
        size = len(names)
        self.rules = EdgeRules.read(
            page.value("rules", "", lambda text: str(EdgeRules.read(text, size))), size
        )
        edge = page.value("edge", "", lambda text: text and "{}-{}".format(*read_pair(text, size)))
        self.chosen = read_pair(edge, size) if edge else None
        self.settings = replace(self.rules.applied(settings, names), skeleton=self._skeleton())
        if self.rules.rules:
            st.button("Clear my rules on edges", on_click=page.change, args=({"rules": ""},))

    def _skeleton(self) -> tuple[Edge, ...]:
        """The only edges allowed, if the link gives any."""
        page, names = self.page, self.names
        pairs = read_pairs(page.value("skeleton", "", partial(tidy_pairs, columns=len(names))))
        if pairs:
            page.notes.append(f"Only the skeleton's {counted(len(pairs), 'edge')} may appear.")
            st.button("Allow every edge", on_click=page.change, args=({"skeleton": ""},))
        return tuple((names[u], names[v]) for u, v in pairs)

    def choose(self, key: str) -> None:
        """A second click on an edge lets it go."""
        edge = "-".join(key.split()[1:])
        self.page.change({"edge": "" if edge == self.page.settings.get("edge") else edge})

    def offer_rules(self, pair: tuple[int, int]) -> None:
        changes = {
            label: {"rules": str(rules)}
            for label, rules in self.rules.choices(pair, self.settings, self.names).items()
        } | {"Close": {"edge": ""}}

        def chosen() -> None:
            self.page.change(changes.get(st.session_state["dags:ruling"], {}))

        st.session_state["dags:ruling"] = None
        self.page.footer.segmented_control(
            "This edge",
            list(changes),
            format_func=markdown_literal,
            key="dags:ruling",
            on_change=chosen,
            label_visibility="collapsed",
        )


def sharpened(settings: DagSettings) -> DagStudy:
    """The study. While a slow one runs, forests stand in for it."""
    if settings.seconds() < SLOW_SECONDS:
        return dag_study(settings, Watcher())
    bars = []

    def look(_: object) -> None:
        bars.append(st.progress(0.0, FIRST_LOOK))
        # Under the name of the picture to come, so that the browser keeps one player for both.
        play(still_picture(first_look(settings), "").scene, "dags")

    def report(done: float, doing: str) -> None:
        for bar in bars:
            bar.progress(done, f"{FIRST_LOOK}. {doing}…")

    return after_first_look(look, dag_study, settings, Watcher(report))
