"""Learning a mixture of coins from a few tosses of each."""

import streamlit as st

from hedgerow.core.experiments.learners.coins import CoinSettings
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import sidebar
from hedgerow.ui.tables import show_table
from hedgerow.viz.coins.each_coin import coin_table, each_coin_picture, matching, read_bias
from hedgerow.viz.coins.editing import TruthParts, edited, with_handles
from hedgerow.viz.coins.picture import coins_picture, methods_picture, rates_picture
from hedgerow.viz.coins.study import coin_study

RATES = "Tran by N and K"  # as links name it
GROWING = {"coins": "More coins", "tosses": "More tosses"}

page = Page("coins", "What is in the bag of coins?")
settings = sidebar(page, CoinSettings)
study = coin_study(settings)
if settings.data:
    page.show(coins_picture(study))
else:
    truth = TruthParts.of(settings)
    page.show(
        with_handles(coins_picture(study), truth),
        on_gesture=lambda gesture: page.change(edited(truth, gesture)),
        hint="Drag a green diamond to move or resize a spike or hill; double-click removes it.",
    )

views = ["All methods", *[RATES] * bool(study.truth), "Each coin"]
view = page.more(views, labels={RATES: "Error by N and K"})
if view == "All methods":
    page.show(methods_picture(settings), height=300)
elif view == RATES:
    across = page.buttons("across", "What helps?", list(GROWING), format_func=GROWING.get)
    with st.spinner("Running five methods on many samples"):
        page.show(rates_picture(settings, across), height=400)
elif view == "Each coin":
    left, right, _ = st.columns([1, 1, 2])
    with left:
        search = page.text("find", "Find by name", "")
    with right:
        above = read_bias(
            page.text("above", "Chance of a bias above", "", placeholder="such as 0.3")
        )
    page.show(each_coin_picture(study, search, above), height=470)
    table = matching(coin_table(study, above), search)
    rounded = st.column_config.NumberColumn(format="%.4g")
    biases = table.select_dtypes(float).columns.difference(["count", "rank"])
    formats = dict.fromkeys(biases, rounded) | {
        "rank": st.column_config.NumberColumn(format="%.1f")
    }
    show_table(table, formats)
