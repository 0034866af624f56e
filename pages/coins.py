"""Learning a mixture of coins from a few tosses of each."""

import streamlit as st

from hedgerow.core.experiments.learners.coins import CoinSettings
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import sidebar
from hedgerow.viz.coins.picture import (
    coins_picture,
    each_coin_picture,
    methods_picture,
    rates_picture,
)
from hedgerow.viz.coins.study import coin_study

RATES = "Tran by N and K"  # as links name it
GROWING = {"coins": "More coins", "tosses": "More tosses"}

page = Page("coins", "What is in the bag of coins?")
settings = sidebar(page, CoinSettings)
study = coin_study(settings)
page.show(coins_picture(study))

views = ["All methods", *[RATES] * bool(study.truth), "Each coin"]
view = page.more(views, labels={RATES: "Error by N and K"})
if view == "All methods":
    page.show(methods_picture(settings), height=300)
elif view == RATES:
    across = page.buttons("across", "What helps?", list(GROWING), format_func=GROWING.get)
    with st.spinner("Running five methods on many samples"):
        page.show(rates_picture(settings, across), height=400)
elif view == "Each coin":
    page.show(each_coin_picture(study), height=400)
