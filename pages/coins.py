"""Learning a mixture of coins from a few tosses of each."""

import streamlit as st

from hedgerow.ui import coin_views
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import CODE, Page
from hedgerow.ui.uploads.picker import Picked, pick_data
from hedgerow.viz.coins.figures import coins_scene
from hedgerow.viz.coins.study import EXAMPLES, Generated, coin_study

page = Page("coins", "What is in the bag of coins?")

with st.sidebar:
    source = pick_data(page, "coins", EXAMPLES) or coin_views.truth_controls(page)
    learner, rival = coin_views.learner_controls(page)
    banded = isinstance(source, Picked) or page.toggle("band", "95% band")
    seed = page.seed()

study = coin_study(source, learner, rival, banded, seed)
page.answer(coin_views.answer(study))
play(coins_scene(study), "coins", lambda: coin_views.numbers(study))
page.note(coin_views.cautions(study))

with_truth = ["Tran by N and K"] if study.truth else []
view = page.more(["All methods", *with_truth, "Each coin", "Formulas"])
if view == "All methods":
    coin_views.all_methods(source, study, seed)
elif view == "Tran by N and K" and isinstance(source, Generated):
    coin_views.rates(page, source, study, seed)
elif view == "Each coin":
    coin_views.each_coin(page, study)
elif view == "Formulas":
    page.formulas()
elif view == CODE:
    page.code(*coin_views.code(source, study, seed))
