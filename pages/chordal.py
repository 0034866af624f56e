"""EWA and RWM over the acyclic orientations of a chordal skeleton."""

from dataclasses import replace

import streamlit as st

from hedgerow.core import InputError
from hedgerow.core.experiments.learners.chordal import COLUMNS, ChordalSettings
from hedgerow.ui.gallery import after_round, gallery
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import Sidebar
from hedgerow.ui.uploads.picker import pick_upload
from hedgerow.viz.chordal.figures import repair_scene
from hedgerow.viz.chordal.picture import chordal_picture, sampler_picture
from hedgerow.viz.chordal.skeleton import as_text, fault_of, skeleton_of_page, typed_edges
from hedgerow.viz.chordal.study import chordal_study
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
    page.tie("complete", [columns, settings.skeleton, settings.edges])
    if "complete" in page.settings:
        settings = replace(settings, complete=page.toggle("complete", "Add chords"))

if fault := fault_of(settings):
    scene = repair_scene(skeleton_of_page(settings)[0], fault.nodes, fault.chords)
    page.show(Picture(scene, "repair"), height=300)
    if fault.remedy:
        mend = (fault.settings,)
        st.button(fault.remedy, on_click=page.change, args=mend, type="primary", key="remedy")
    raise InputError(fault.message)
study = chordal_study(settings)
page.show(chordal_picture(study))

match page.more(["Sampled DAGs", "Clique by clique"]):
    case "Sampled DAGs":
        gallery(page, study, settings.seed, arrows=True)
    case "Clique by clique":
        page.show(sampler_picture(study, after_round(page, study.run)), height=440)
