"""The Ask page's sidebar: the model, the target and the evidence."""

from functools import partial
from typing import Any

import streamlit as st

from hedgerow.core import BayesNet, InputError, to_bif
from hedgerow.core.experiments.learners.trees import TreeSettings
from hedgerow.core.saving.files import model_bytes
from hedgerow.core.words import menu_labels
from hedgerow.ui.player import download
from hedgerow.ui.shell.page import Page
from hedgerow.ui.shell.workarounds import repeating
from hedgerow.ui.sidebar import usable
from hedgerow.ui.uploads.picker import lack_of_network, pick_data, pick_upload
from hedgerow.viz.ask.evidence import Evidence, statement
from hedgerow.viz.ask.picture import ask
from hedgerow.viz.ask.study import (
    TEXTBOOK,
    Refinement,
    Subject,
    quick_subject,
    refinement,
    textbook_subject,
    uploaded_subject,
)

NETWORKS = {"burglary": "Burglary", "asia": "Asia: a chest clinic", "file": "Your own file"}
FIRST_EVIDENCE = {TEXTBOOK["burglary"]: "alarm:yes,earthquake:yes"}
REDRAW = 0.5  # seconds between looks at the work in progress


def pick_subject(page: Page) -> tuple[Subject, Refinement | None]:
    """The model to ask; and, while that is a first answer, the work on a better one."""
    if picked := pick_data(page, "table", generate="Network"):
        data = usable(TreeSettings, picked)
        page.notes += data.notes
        quick, better = quick_subject(data), refinement(data)
        better.want()
        if not better.result.done():
            return quick, better
        # A table can be too small to weigh models on, and still be enough for forests.
        refused = isinstance(better.result.exception(), InputError)
        return quick if refused else better.result.result(), None
    name = page.choice("network", "Network", list(NETWORKS), format_func=NETWORKS.get)
    if name != "file":
        return textbook_subject(name), None
    if file := pick_upload("network", "A BIF file or a saved model"):
        return uploaded_subject(file), None
    page.notice(f"{lack_of_network('network')} Until then, this is Asia.")
    return textbook_subject("asia"), None


def await_refinement(better: Refinement | None) -> None:
    def progress() -> None:
        assert better
        if not better.running:
            st.rerun()
        st.progress(min(better.done, 1.0), "Weighing forests, DAGs and groups")

    repeating(REDRAW, progress if better else None)


class Asking:
    """Draws the target and the evidence, and keeps them in the link."""

    def __init__(self, page: Page, subject: Subject) -> None:
        self.page, self.schema = page, subject.model.schema
        self.names = list(map(str, self.schema.columns))
        for setting in "target", "given":
            page.tie(setting, subject.name)
        self.labels = menu_labels(self.names)
        target = self.names.index(
            page.choice("target", "Ask about", self.names, format_func=self.labels.get)
        )
        self.first = Evidence.read(self.schema, FIRST_EVIDENCE.get(subject.name, ""))
        evidence = page.value("given", self.first, partial(Evidence.read, self.schema))
        self.question, refusal = ask(subject, evidence, target)
        if refusal:
            page.notice(refusal)
            page.settings["given"] = str(self.question.evidence)
        self._list_evidence(self.question.evidence)

    def _list_evidence(self, evidence: Evidence) -> None:
        clues = {
            statement(self.labels[name], state): (node, code)
            for node, name in enumerate(self.names)
            for code, state in enumerate(self.schema.states[node])
        }
        labels = {clue: label for label, clue in clues.items()}
        key = "ask:known"

        def changed() -> None:
            chosen = Evidence(self.schema)
            for label in st.session_state[key]:
                chosen = chosen.fixing(*clues[label])
            self.page.change({"given": str(chosen)})

        known = [labels[clue] for clue in evidence.clues]
        if st.session_state.get(key) != known:
            st.session_state[key] = known
        options: dict[str, Any] = {"placeholder": "Nothing yet", "select_all": False}
        st.multiselect("What is known", list(clues), key=key, on_change=changed, **options)

    def clicked(self, key: str) -> None:
        """From the link as it stands, which a second quick click may already have changed."""
        kind, *places = key.split()
        if int(places[0]) >= len(self.names):
            return
        if kind == "target":
            self.page.change({"target": self.names[int(places[0])]})
            return
        now = Evidence.read(self.schema, self.page.settings.get("given", str(self.first)))
        self.page.change({"given": str(now.toggling(*map(int, places)))})


def offer_model(subject: Subject) -> None:
    model = subject.model
    download("The model, to upload later", "model.hedgerow", partial(model_bytes, model))
    if isinstance(model, BayesNet):
        download("The network (BIF)", "network.bif", partial(to_bif, model))
    elif best := getattr(model, "best_network", None):
        download("Its best single network (BIF)", "network.bif", lambda: to_bif(best()))
