import base64
import io
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from driving import answer, messy_table, open_page, problems, scenes, upload
from scipy.spatial.distance import pdist

from hedgerow.core import inspect_file, play_rounds
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.learners.trees import TreeSettings
from hedgerow.viz.networks.layout import node_positions, spread
from hedgerow.viz.trees.heat_map import cluster_order
from hedgerow.viz.trees.picture import trees_picture
from hedgerow.viz.trees.study import tree_study


def uploaded(text):
    app = upload(open_page("trees", data="upload"), text)
    assert problems(app) == []
    return app


def edge_weights(app, channel="value"):
    """At the last frame, by the edge's tip."""
    (mark,) = [m for m in scenes(app)[0]["panels"][0]["marks"] if "value" in m["channels"]]
    values = np.frombuffer(base64.b64decode(mark["channels"][channel]["bytes"]), "<f4")
    return dict(zip(mark["tips"], values[-len(mark["tips"]) :], strict=True))


def test_a_chain_of_measurements_is_found_whole():
    text = messy_table(columns=5)
    weights, names = edge_weights(uploaded(text)), pd.read_csv(io.StringIO(text)).columns
    assert {tip for tip, weight in weights.items() if weight > 0.9} == {
        f"{one} – {other}" for one, other in pairwise(names)
    }


def test_the_bins_in_the_review_are_the_ones_learned_on():
    reading = inspect_file(io.BytesIO(messy_table().encode()))
    study = tree_study(TreeSettings(data=Dataset(reading.data, digest="messy")))
    schema = study.run.experts.schema
    for state in schema.states[schema.columns.index("pressure")]:
        assert state in reading.columns["pressure"]


def test_the_answer_names_the_data_and_the_rows_held_out():
    assert answer(uploaded(messy_table())).startswith("mine.csv, with 100 rows held out.")
    assert answer(open_page("trees")).startswith("Generated")


def test_the_download_holds_each_edge_either_way_and_every_curve():
    study = tree_study(TreeSettings(variables=4))
    picture = trees_picture(study)
    last = picture.numbers().iloc[-1]
    edges = last[last.index.str.startswith("P(")]
    assert len(edges) == 6
    np.testing.assert_allclose(edges.sum(), 3)
    assert f"{last['KL to the truth, Chow-Liu']:.4g}" in picture.answer


def test_the_gallery_opens_on_the_best_network_after_the_last_round():
    app = open_page("trees", view="Sampled trees", strength=0.5, rounds=500)
    assert app.button_group(key="trees:draw").value == "best"
    assert app.select_slider(key="trees:after").value == 500
    best = scenes(app)[1]["panels"][0]
    assert float(re.search(r"last round: probability (\S+)", best["title"])[1]) > 0.5


def test_regret_that_is_worked_out_later_is_the_whole_runs():
    study = tree_study(TreeSettings(rounds=100))
    run = play_rounds(study.problem.train, eta=study.run.eta, rwm_eta=study.run.rwm_eta)
    best = run.best_loss.sum()
    totals = [run.ewa_loss.sum() - best, run.rwm_loss.sum() - best]
    assert [regret[-1] for regret in study.regrets] == pytest.approx(totals)


def test_the_page_opens_where_the_mixture_beats_chow_liu_on_most_seeds():
    opening = {name: TreeSettings().describe(name).on_page for name in ("strength", "rounds")}
    trials = [TreeSettings(**opening, seed=seed).trial() for seed in range(20)]
    shown = "{kl:.4g}; Chow-Liu's: {chow_liu:.4g}".format(**trials[0])
    assert shown in answer(open_page("trees"))
    assert sum(trial["kl"] < 0.95 * trial["chow_liu"] for trial in trials) >= 17


def test_the_threshold_hides_just_the_edges_under_it_and_changes_no_number():
    app = open_page("trees", threshold=0.5)
    shown = {edge for edge, opacity in edge_weights(app, "opacity").items() if opacity}
    assert shown
    assert shown == {edge for edge, weight in edge_weights(app).items() if weight >= 0.5}
    assert answer(app) == answer(open_page("trees"))


def test_cluster_order_keeps_each_block_of_columns_together():
    blocks = np.random.default_rng(0).permutation(np.arange(20) % 4)
    order = cluster_order(0.05 + 0.4 * (blocks[:, None] == blocks))
    assert sorted(order) == list(range(20))
    assert np.count_nonzero(np.diff(blocks[order])) == 3


@pytest.mark.parametrize("size", [2, 17, 150])
def test_named_nodes_are_spread_evenly(size):
    points = spread(node_positions(size, [(node // 5, node) for node in range(1, size)]))
    assert 0 < points.min() < points.max() < 1
    assert pdist(points).min() > 0.4 / size**0.5
