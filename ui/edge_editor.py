"""The DAGs page's controls: the edge that was clicked, and the user's word on edges."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from hedgerow.core.experiments.learners.dags import DagSettings
from hedgerow.core.structures.chordal import Edge
from hedgerow.core.words import counted
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.page import Page
from hedgerow.viz.dags.rules import EdgeRules, read_pair
from hedgerow.viz.gestures import read_pairs, tidy_pairs


class EdgeEditor:
    """They live in the link, by the columns' places, until the `subject` changes."""

    def __init__(
        self, page: Page, settings: DagSettings, names: Sequence[object], subject: object
    ) -> None:
        self.page, self.names = page, names
        had_rules = "rules" in page.settings
        for name in "rules", "edge", "skeleton":
            page.tie(name, subject)
        if had_rules and "rules" not in page.settings:
            page.notes.append("Your rules on edges are cleared, as the columns have changed.")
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
