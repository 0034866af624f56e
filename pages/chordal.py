"""EWA and RWM over the acyclic orientations of a chordal skeleton."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from hedgerow.core import InputError
from hedgerow.core.experiments.learners.chordal import COLUMNS, ChordalSettings
from hedgerow.ui.first_look import after_first_look
from hedgerow.ui.gallery import after_round, gallery
from hedgerow.ui.shell.links import as_link
from hedgerow.ui.shell.navigation import page_named
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import Sidebar
from hedgerow.ui.uploads.picker import pick_upload, source_of
from hedgerow.viz.chordal.figures import repair_scene
from hedgerow.viz.chordal.picture import chordal_picture, sampler_picture
from hedgerow.viz.chordal.skeleton import (
    CLICKED,
    as_dag_settings,
    as_text,
    edges_after,
    fault_of,
    is_slow_to_propose,
    skeleton_of_page,
    typed_edges,
    untouched_positions,
)
from hedgerow.viz.chordal.study import chordal_study
from hedgerow.viz.dags.picture import first_look_picture
from hedgerow.viz.gestures import read_pairs, tidy_pairs
from hedgerow.viz.networks.study import problem_of
from hedgerow.viz.picture import Picture

page = Page("chordal", "Which way do the arrows point?")
sidebar = Sidebar(page, ChordalSettings)
settings = sidebar.settings()

with sidebar.main:
    columns = [getattr(settings, name) for name in COLUMNS]
    page.tie("edges", columns)
    if settings.skeleton == "typed":
        own, why = as_text(skeleton_of_page(settings)[0]), "An edge a line: `a,b` or `a - b`."
        text = page.text("edges", "Edges", own, st.text_area, height=160, help=why)
        settings = replace(settings, edges=typed_edges(text))
    elif settings.skeleton == "uploaded":
        settings = replace(settings, edges=pick_upload("edges", "Your edge list"))
    width = len(problem_of(settings).train.columns)
    clicked: dict[str, Any] = {}
    for name in CLICKED:
        page.tie(name, [*columns, settings.skeleton, settings.edges, settings.seed])
        clicked[name] = tuple(read_pairs(page.value(name, "", partial(tidy_pairs, columns=width))))
    settings = replace(settings, **clicked)
    if any(clicked.values()):
        st.button(
            "Undo my clicks on edges", on_click=page.change, args=(dict.fromkeys(CLICKED, ""),)
        )
    page.tie("complete", [*columns, settings.skeleton, settings.edges, clicked])
    if "complete" in page.settings:
        settings = replace(settings, complete=page.toggle("complete", "Add chords"))

touch: dict[str, Any] = {
    "on_gesture": lambda gesture: page.change(edges_after(settings, gesture)),
    "hint": "Click two nodes of the skeleton to add or remove their edge.",
}


def offer_dags() -> None:
    st.page_link(
        page_named("dags"),
        label="**Sample DAGs on this skeleton instead**",
        icon=":material/arrow_forward:",
        query_params=source_of(page) | as_link(as_dag_settings(settings)),
    )


def look(_: object) -> None:
    page.show(first_look_picture(settings, "chordal", "a skeleton is proposed"))


is_slow = is_slow_to_propose(settings)  # Then it has no fault: a proposal is chordal.
if not is_slow and (fault := fault_of(settings)):
    graph, places = skeleton_of_page(settings)[0], untouched_positions(settings)
    scene = repair_scene(graph, places, fault.nodes, fault.chords)
    # Under the main picture's name, so that the player stays, and with it the keyboard's focus.
    page.show(Picture(scene, "chordal"), height=300, **touch)
    with st.container(horizontal=True, vertical_alignment="center"):
        if fault.remedy:
            mend = (fault.settings,)
            st.button(fault.remedy, on_click=page.change, args=mend, type="primary", key="remedy")
        offer_dags()
    raise InputError(fault.message)
try:
    study = after_first_look(look, chordal_study, settings) if is_slow else chordal_study(settings)
except InputError:
    offer_dags()
    raise
page.show(chordal_picture(study), **touch)

match page.more(["Sampled DAGs", "Clique by clique"]):
    case "Sampled DAGs":
        gallery(page, study, settings.seed, arrows=True)
    case "Clique by clique":
        page.show(sampler_picture(study, after_round(page, study.run)), height=440)
