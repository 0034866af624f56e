"""Questions put to a network: beliefs, predictions, blanks and odd rows."""

import streamlit as st

from hedgerow.ui.ask import views
from hedgerow.ui.ask.controls import Asking, await_refinement, offer_model, pick_subject
from hedgerow.ui.shell.page import Page
from hedgerow.viz.ask.picture import ask_picture

page = Page("ask", "If we know this, what follows?")
with st.sidebar:
    subject, better = pick_subject(page)
    asking = Asking(page, subject)
    with st.container(gap=None):
        offer_model(subject)

hint = "Click a state to fix it or free it, or a name to ask about it."
page.show(ask_picture(asking.question), on_click=asking.clicked, hint=hint)

match page.more(["Predict", "Fill the blanks", "Odd rows"]):
    case "Predict":
        views.predict(page, subject, asking.question.target)
    case "Fill the blanks":
        views.fill(subject)
    case "Odd rows":
        views.odd(subject)

with st.sidebar:
    await_refinement(better)
