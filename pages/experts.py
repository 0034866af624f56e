"""EWA and RWM on a set of experts small enough to see."""

import streamlit as st

from hedgerow.core.experiments.learners.experts import ExpertSettings
from hedgerow.core.online.lemma import Algorithm
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import sidebar
from hedgerow.viz.experts.adversary import outcomes_after
from hedgerow.viz.experts.picture import experts_picture, lemma_picture
from hedgerow.viz.experts.study import experts_study, lemma_study

ALGORITHMS: list[Algorithm] = ["ewa", "rwm"]

page = Page("experts", "Can we predict almost as well as the best expert?")
settings = sidebar(page, ExpertSettings)
study = experts_study(settings)


def play_outcome(key: str) -> None:
    """After the link's outcomes, which may be ahead of the picture's if the clicks are quick."""
    so_far = page.settings.get("outcomes", settings.describe("outcomes").default)
    page.change(outcomes_after(so_far, key))


if study.playable:
    page.show(
        experts_picture(study),
        on_click=play_outcome,
        hint="Click the next outcome. How close to its bound can you push EWA's regret?",
    )
else:
    invitation = "To choose each outcome yourself, turn on Play the adversary, in the sidebar."
    page.show(experts_picture(study), hint="" if settings.data else invitation)

if page.more(["From regret to KL"]):
    with st.container(width=180):
        algorithm = page.buttons(
            "algorithm",
            "Algorithm",
            ALGORITHMS,
            format_func=str.upper,
            label_visibility="collapsed",
        )
    if lemma := lemma_study(settings, algorithm):
        page.show(lemma_picture(lemma, algorithm, study), height=380)
    else:
        st.info("The lemma is about independent draws from a truth. Choose another stream.")
