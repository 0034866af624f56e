"""Where the Chordal page's skeleton comes from, and the way out when it can't be used."""

import csv
import io
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import networkx as nx
import streamlit as st

from hedgerow.core import Orientations, inspect_file, propose_skeleton, skeleton_of
from hedgerow.core.data.encoding import encode_table
from hedgerow.core.structures.chordal import chordless_cycle, completion, parents_needed
from hedgerow.core.structures.skeletons import skeleton_from_edges
from hedgerow.core.words import counted
from hedgerow.ui.chordal_rows import Truth, chordal_rows
from hedgerow.ui.player import play
from hedgerow.ui.shell.links import read_option
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.picker import Picked, pick_upload
from hedgerow.viz.cache import cached
from hedgerow.viz.chordal.figures import repair_scene
from hedgerow.viz.chordal.study import MOST_PARENTS, MOST_WORK, Skeleton

SOURCES = {
    "true": "The truth's",
    "proposed": "Proposed from the rows",
    "typed": "Typed or edited",
    "uploaded": "Uploaded",
}


def pick_skeleton(
    page: Page, data: Picked | Truth, limit: int, seed: int
) -> Callable[[], Skeleton]:
    """Draw the controls. The skeleton is made later, so that its faults show on the page."""
    options = list(SOURCES)[isinstance(data, Picked) :]
    source = page.choice("skeleton", "Skeleton", options, format_func=SOURCES.get)
    known = source != "proposed" and isinstance(data, Truth)
    make: Callable[[], Skeleton] = partial(_own, data, known, limit, seed)
    if source == "typed":
        why = "An edge a line: `a,b` or `a - b`. Ctrl+Enter applies."
        text = page.text("edges", "Edges", _as_text(make()), st.text_area, height=160, help=why)
        make = partial(_typed, data, seed, text)
    elif source == "uploaded" and (picked := pick_upload("edges", "Your edge list")):
        make = partial(_given, data, seed, picked.data, picked.code)
    if page.value("complete", False, partial(read_option, options=(False, True))):
        st.button("Undo the added chords", on_click=page.change, args=({"complete": "0"},))
        return lambda: _completed(make())
    return make


def check_skeleton(page: Page, skeleton: Skeleton, limit: int) -> None:
    """Refuse a skeleton that can't be learned on, with a picture and a remedy if there is one."""
    graph = skeleton.graph()
    cycle = chordless_cycle(graph)
    chords = completion(graph) if cycle else []
    completed = nx.compose(graph, nx.Graph(chords))
    needed = parents_needed(completed)
    if not cycle and needed <= limit:
        Orientations(graph, limit).check_size(MOST_WORK)
        return
    remedies, settings = [], {}
    if chords:
        remedies.append(f"add {counted(len(chords), 'chord')}")
        settings["complete"] = "1"
    if needed > limit:
        remedies.append(f"allow {needed} parents")
        settings["max_parents"] = str(needed)
    fault = cycle or max(nx.find_cliques(graph), key=len)
    play(repair_scene(graph, fault, chords), "repair", height=300)
    if needed <= MOST_PARENTS:
        label = " and ".join(remedies).capitalize()
        st.button(label, on_click=page.change, args=(settings,), type="primary", key="remedy")
    Orientations(graph, limit)  # It refuses, in words.


@cached
def _columns(data: Picked | Truth, seed: int) -> tuple[Hashable, ...]:
    return encode_table(chordal_rows(data, seed).train)[0].columns


@cached
def _own(data: Picked | Truth, known: bool, limit: int, seed: int) -> Skeleton:
    rows = chordal_rows(data, seed)
    if known and rows.truth:
        return Skeleton.of(skeleton_of(rows.truth), "skeleton_of(truth)")
    code = f"propose_skeleton(train, max_parents={limit})"
    note = "The skeleton was proposed from all the training rows, so early rounds look too good."
    return Skeleton.of(propose_skeleton(rows.train, limit), code, (note,))


def _typed(data: Picked | Truth, seed: int, text: str) -> Skeleton:
    if not text.strip():
        return _given(data, seed, [], "[]")
    reading = inspect_file(io.StringIO(text), "edges", encoding="utf-8", header=False)
    skeleton = _given(data, seed, reading.data, "")
    return replace(
        skeleton, code=repr(list(skeleton.graph().edges)), notes=skeleton.notes + reading.notes
    )


def _given(data: Picked | Truth, seed: int, edges: list[tuple[str, str]], code: str) -> Skeleton:
    used = _columns(data, seed)
    graph = skeleton_from_edges(edges, list(data.data) if isinstance(data, Picked) else used)
    graph.remove_nodes_from(set(graph) - set(used))
    if lost := len(edges) - len(graph.edges):
        note = f"Edges at columns that are left out are left out too: {lost:,}."
        return Skeleton.of(graph, repr(list(graph.edges)), (note,))
    return Skeleton.of(graph, code)


def _completed(skeleton: Skeleton) -> Skeleton:
    graph = skeleton.graph()
    chords = completion(graph)
    graph.add_edges_from(chords)
    listed = ", ".join(f"{one} – {other}" for one, other in chords[:8]) + ", …" * (len(chords) > 8)
    notes = [f"Chords were added, which can sway the other arrows too: {listed}."] if chords else []
    return Skeleton.of(graph, f"complete_skeleton({skeleton.code})", (*skeleton.notes, *notes))


def _as_text(skeleton: Skeleton) -> str:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(skeleton.graph().edges)
    return lines.getvalue().strip()
