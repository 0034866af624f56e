"""Hidden groups of rows, each with its own forest."""

import math

import streamlit as st

from hedgerow.core.experiments.learners.groups import GroupSettings
from hedgerow.ui.first_look import Finish, after_first_look
from hedgerow.ui.nodes import edge_threshold
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import sidebar
from hedgerow.ui.tables import show_table
from hedgerow.viz.groups.figures import FORESTS_ACROSS
from hedgerow.viz.groups.forests import FAINTEST_EDGE
from hedgerow.viz.groups.picture import (
    choice_picture,
    forests_picture,
    groups_picture,
    rough_picture,
)
from hedgerow.viz.groups.study import group_study, rough_study, traits_table

page = Page("groups", "Are there kinds of rows?")
settings = sidebar(page, GroupSettings)


def look(finish: Finish) -> None:
    """With as many cards as these data last had, so that they change at most once."""
    page.show(rough_picture(rough_study(settings, cards.get(source, 1)), finish))


source, cards = hash(settings.data), st.session_state.get("groups:cards", {})
study = after_first_look(look, group_study, settings)
st.session_state["groups:cards"] = {source: study.model.k}
page.show(groups_picture(study))

match page.more(["How many groups", "What sets them apart", "Their forests"]):
    case "How many groups":
        with st.spinner("Trying each number of groups"):
            page.show(choice_picture(study), height=380)
    case "What sets them apart":
        if (traits := traits_table(study)).empty:
            st.info("No answer is much likelier in one group than in the others.")
        else:
            show_table(traits)
    case "Their forests":
        picture = forests_picture(study, edge_threshold(page, FAINTEST_EDGE, width=400))
        page.show(picture, height=340 * math.ceil(study.model.k / FORESTS_ACROSS))
