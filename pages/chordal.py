"""EWA and RWM over the acyclic orientations of a chordal skeleton."""

import streamlit as st

from hedgerow.core.words import counted
from hedgerow.ui import chordal_views
from hedgerow.ui.chordal_rows import truth_controls
from hedgerow.ui.network_views import gallery, history_table
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import CODE, Page
from hedgerow.ui.skeleton_picker import check_skeleton, pick_skeleton
from hedgerow.ui.uploads.picker import pick_data
from hedgerow.viz.chordal.figures import chordal_scene, orientations, settled
from hedgerow.viz.chordal.study import MOST_PARENTS, TREES, chordal_study, defaults
from hedgerow.viz.networks.study import EWA, TABLE_EXAMPLES, learner_controls

page = Page("chordal", "Which way do the arrows point?")

with st.sidebar:
    data = pick_data(page, "table", TABLE_EXAMPLES) or truth_controls(page)
    skeleton_slot = st.container()
    first_limit, first_alpha = defaults(data)
    limit = page.slider("max_parents", "Most parents allowed", 1, MOST_PARENTS, first_limit)
    learner = learner_controls(page, balanced=True, alpha=first_alpha)
    seed = page.seed()
with skeleton_slot:
    make_skeleton = pick_skeleton(page, data, limit, seed)

skeleton = make_skeleton()
check_skeleton(page, skeleton, limit)
study = chordal_study(data, skeleton, limit, learner, seed)
rows, run = study.rows, study.run
page.answer(
    f"After {counted(run.rounds, 'round')} over {orientations(study)}, "
    f"{settled(study)[-1]}. {rows.measure}: {rows.number(study.verdicts.last(EWA))}; "
    f"the best tree mixture's: {rows.number(study.verdicts.last(TREES))}."
)
play(chordal_scene(study), "chordal", lambda: history_table(run, study.past))
page.note(" ".join([*skeleton.notes, *study.notes]))

view = page.more(["Sampled DAGs", "Clique by clique", "Formulas"])
if view == "Sampled DAGs":
    gallery(page, run, study.positions, seed, arrows=True)
elif view == "Clique by clique":
    chordal_views.sampler(page, study, seed)
elif view == "Formulas":
    page.formulas()
elif view == CODE:
    page.code(
        *rows.source,
        f"skeleton = {skeleton.code}",
        f"structures = Orientations(skeleton, max_parents={limit})  # try structures.count()",
        f"run = play_rounds(train, structures, {learner.code()})",
        "mix = run.last()  # try mix.edge_probabilities() and mix.sample_networks(5)",
        rows.judge_code("mix"),
        f"trees = learn_network(train, Trees(), seed={seed})",
        rows.judge_code("trees"),
    )
