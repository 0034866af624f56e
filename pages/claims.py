"""Three claims of the first talk, measured."""

import streamlit as st

from hedgerow.ui.shell.page import Page
from hedgerow.viz.claims.picture import listing_picture, outputs_picture, rows_picture
from hedgerow.viz.claims.study import VARIABLES, listing_study, outputs_study, rows_study

CLAIMS = {"rows": "Rows needed", "outputs": "The two outputs", "listing": "Time to sum all trees"}
# A measurement takes seconds. With one seed there are ten in all, and a whole class shares them.
SEED = 0

page = Page("claims", "What does learning cost, in rows and in time?")
with st.sidebar:
    claim = page.choice("claim", "Claim", list(CLAIMS), format_func=CLAIMS.get)
    if claim == "rows":
        states = page.buttons("states", "States k", list(VARIABLES))
    elif claim == "outputs":
        variables = page.slider("variables", "Variables n", 3, 8, 6)

with st.spinner("Measuring"):
    if claim == "rows":
        picture = rows_picture(rows_study(states, SEED))
    elif claim == "outputs":
        picture = outputs_picture(outputs_study(variables, SEED))
    else:
        picture = listing_picture(listing_study(SEED))
page.show(picture)
page.more()
