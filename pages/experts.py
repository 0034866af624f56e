"""EWA and RWM on a set of experts small enough to see."""

import streamlit as st

from hedgerow.ui.experts_views import lemma_view
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import CODE, Page
from hedgerow.ui.uploads.picker import pick_data
from hedgerow.viz.experts.figures import experts_scene
from hedgerow.viz.experts.study import Game, column_study, generated_study, rounds_table, verdict
from hedgerow.viz.networks.study import ETAS, ROUNDS, TABLE_EXAMPLES

SHAPES = {2: "Coin", 3: "Triangle"}
STREAMS = {
    "iid": "Independent draws",
    "switching": "The truth switches halfway",
    "adversary": "Against the leader",
}

page = Page("experts", "Can we predict almost as well as the best expert?")

with st.sidebar:
    picked = pick_data(page, "table", TABLE_EXAMPLES)
    if picked:
        column = page.choice("column", "Column", list(picked.data.columns))
    else:
        states = page.buttons("states", "Experts on a", list(SHAPES), format_func=SHAPES.get)
        kind = page.choice("stream", "Stream", list(STREAMS), format_func=STREAMS.get)
        truth = (1 / states,) * states
        if kind != "adversary" and states == 2:
            bias = page.slider("bias", "True chance of heads", 0.0, 1.0, 0.7, step=0.01)
            truth = round(1 - bias, 12), bias
        elif kind != "adversary":
            left, right = st.columns(2)
            with left:
                a = page.slider("a", "Chance of A", 0.0, 0.99, 0.52, step=0.01)
            with right:
                rest = round(1 - a, 12)
                b = page.slider("b", "Chance of B", 0.0, rest, min(0.17, rest), step=0.01)
            truth = a, b, round(rest - b, 12)
    label, default = ("Rounds, at most", ROUNDS[-1]) if picked else ("Rounds", 100)
    rounds = page.ladder("rounds", label, ROUNDS, default)
    eta = page.ladder("eta", "Learning rate η", ETAS, 1.0, help="A weight is exp(−η × total loss).")
    with st.expander("Grid, clipping and RWM"):
        steps = page.slider("steps", "Grid steps", 4, 30, 20)
        why = "The least chance that an expert may give an outcome. 0 turns clipping off."
        floor = page.slider("floor", "Clipping, in steps", 0, 4, 1, help=why)
        why = "√(8 ln N / T) / R, the rate that RWM's bound is best at. Otherwise RWM uses η."
        theory = page.toggle("theory", "RWM at the theory's rate", help=why)
    game = Game(rounds, steps, floor, eta, None if theory else eta, page.seed())

study = column_study(picked, column, game) if picked else generated_study(kind, truth, game)
page.answer(verdict(study))
play(experts_scene(study), "experts", lambda: rounds_table(study))
page.note(study.note)

view = page.more(["From regret to KL", "Formulas"])
if view == "From regret to KL":
    lemma_view(page, study)
elif view == "Formulas":
    page.formulas()
elif view == CODE:
    page.code(
        *study.source,
        f"run = play_experts(experts, stream, eta={eta}, rwm_eta={game.rwm_eta}, seed={game.seed})",
        f'print(f"{{run.predictions[-1, {study.shown_state}]:.3f}}")  # EWA\'s next prediction',
        'print(f"{run.ewa_regret[-1]:z.2f} {run.ewa_bound:.2f} {run.rwm_regret[-1]:z.2f}")',
    )
