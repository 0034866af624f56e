"""EWA and RWM over all spanning trees."""

import streamlit as st

from hedgerow.core.networks.generators import SHAPES
from hedgerow.core.words import counted
from hedgerow.ui import tree_views
from hedgerow.ui.network_views import gallery, history_table
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import CODE, Page
from hedgerow.ui.uploads.picker import Picked, pick_data
from hedgerow.viz.networks.study import EWA, ROUNDS, TABLE_EXAMPLES, learner_controls
from hedgerow.viz.numerals import large_count
from hedgerow.viz.trees.figures import settled, trees_scene
from hedgerow.viz.trees.study import CHOW_LIU, Truth, tree_study

page = Page("trees", "Which tree made these rows?")

with st.sidebar:
    data: Picked | Truth = pick_data(page, "table", TABLE_EXAMPLES) or Truth(
        shape=page.choice("shape", "Truth", SHAPES, "random tree", format_func=str.capitalize),
        variables=page.slider("variables", "Variables", 3, 40, 10),
        states=page.slider("states", "States each", 2, 6, 2),
        strength=page.slider("strength", "Strength", 0.0, 1.0, 0.5, step=0.05),
        rounds=page.ladder("rounds", "Rounds", ROUNDS, 500),
    )
    learner = learner_controls(page)
    seed = page.seed()

study = tree_study(data, learner, seed)
rows, run = study.rows, study.run
page.answer(
    f"After {counted(run.rounds, 'round')} over "
    f"{large_count(run.experts.space.count(), 'tree')}, "
    f"{settled(study)[-1]}. {rows.measure}: {rows.number(study.verdicts.last(EWA))}; "
    f"Chow-Liu's: {rows.number(study.verdicts.last(CHOW_LIU))}."
)
play(trees_scene(study), "trees", lambda: history_table(run, study.past))
page.note(" ".join(study.notes))

view = page.more(["Sampled trees", "Edge by edge", "Batch outputs", "Formulas"])
if view == "Sampled trees":
    gallery(page, run, study.positions, seed, arrows=False)
elif view == "Edge by edge":
    tree_views.sampler(page, study, seed)
elif view == "Batch outputs":
    tree_views.outputs(study, seed)
elif view == "Formulas":
    page.formulas()
elif view == CODE:
    page.code(
        *rows.source,
        f"run = play_rounds(train, Trees(), {learner.code()})",
        "mix = run.last()  # try mix.edge_probabilities() and mix.sample_networks(5)",
        rows.judge_code("mix"),
        f"tree = chow_liu(train, alpha={study.chow_liu_alpha})",
        rows.judge_code("tree"),
    )
