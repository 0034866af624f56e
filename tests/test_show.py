"""`show` draws every result, with the page's own numbers."""

import json

import numpy as np
import plotly.graph_objects as go
import pytest
from driving import answer, open_page

from hedgerow import core
from hedgerow.viz import show
from hedgerow.viz.payload import scene_json

TREE = core.generate_network("random tree", 5)
CHORDAL = core.generate_chordal_network("k-tree", 5)
COINS = core.coin_truth(spikes=[(0.2, 1), (0.7, 1)])
TOPICS, RING = core.random_topics(3, 20), core.random_slice("ring", 20)
DOCUMENTS = core.sample_documents(TOPICS, 500, 8)
STREAM = core.iid_stream([0.3, 0.7], 60)


def rounds(truth, structures):
    return core.play_rounds(truth.sample(60), structures)


def orientations():
    return rounds(CHORDAL, core.Orientations(core.skeleton_of(CHORDAL)))


def sweep(*arguments, **settings):
    return core.sweep(*arguments, seeds=2, workers=1, **settings)


# A result, its truth and data, and some words of its answer.
CASES = {
    "a grid of experts": lambda: (core.play_experts(core.clipped_grid(2, 10), STREAM), "heads"),
    "any experts": lambda: (core.play_experts([[0.5, 0.5], [0.1, 0.9], [0.4, 0.6]], STREAM), "60"),
    "one expert": lambda: (core.play_experts([[0.5, 0.5]], [0]), "1 round "),
    "four outcomes": lambda: (
        core.play_experts(core.clipped_grid(4, 6), [0, 3, 2]),
        [0.25] * 4,
        "0.25",
    ),
    "a column": lambda: (
        core.play_experts(core.clipped_grid(3, 6), core.column_stream(list("xyzx"))),
        "x",
    ),
    "trees": lambda: (rounds(TREE, core.Trees()), "125 trees"),
    "trees with a truth": lambda: (rounds(TREE, core.Trees()), TREE, "KL to the truth"),
    "trees with held-out rows": lambda: (
        rounds(TREE, core.Trees()),
        None,
        TREE.sample(9),
        "Held-out",
    ),
    "forests": lambda: (rounds(TREE, core.Forests()), TREE, "KL to the truth"),
    "all DAGs": lambda: (rounds(CHORDAL, core.Dags(max_parents=2)), "60 rounds"),
    "orientations": lambda: (orientations(), "orientations"),
    "orientations with a truth": lambda: (orientations(), CHORDAL, "KL to the truth"),
    "a network": lambda: (CHORDAL, "7"),
    "a mixture of networks": lambda: (core.learn_network(TREE.sample(500)), TREE, "edges"),
    "groups": lambda: (core.learn_network(TREE.sample(60), core.Groups(2, chains=1)), "2 groups"),
    "sweeps of groups": lambda: (core.play_sweeps(TREE.sample(60), k=1, sweeps=1), "1 group"),
    "coins": lambda: (core.learn_coins(*core.toss_coins(COINS, 8, 300)), "300 coins"),
    "spikes with a truth": lambda: (
        core.learn_coins(*core.toss_coins(COINS, 8, 300), method="spikes", k=2),
        COINS,
        "2 spikes is",
    ),
    "a plan": lambda: (core.optimal_transport(COINS, core.Mixture([0.7], [1])), "0.2500"),
    "topics": lambda: (core.learn_topics(DOCUMENTS, 3), "3 topics"),
    "one topic": lambda: (core.learn_topics(DOCUMENTS, 1), "1 topic"),
    "topics with all": lambda: (
        core.learn_topics(DOCUMENTS, 3),
        TOPICS,
        DOCUMENTS,
        "500 documents",
    ),
    "a slice": lambda: (core.learn_slice(core.sample_documents(RING, 300, 40), 2), RING, "truth"),
    "a sweep": lambda: (
        sweep("trees", {"rounds": [400, 100], "states": [2, 3]}, variables=3),
        "(theory −1)",
    ),
    "a sweep of names": lambda: (sweep("coins", {"method": ["plugin", "npmle"]}), "least at npmle"),
    "a sweep of tuples": lambda: (
        sweep("experts", {"truth": [(0.5, 0.5), (0.1, 0.9)]}),
        "least at (",
    ),
    "one's own sweep": lambda: (
        sweep(lambda x, y, seed: x - 5, {"x": [3, 1], "y": [0]}),
        "x = 1: −4",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_result_gets_valid_figures_a_sentence_and_its_numbers(case):
    *given, words = CASES[case]()
    picture = show(*given)
    assert words in picture.answer
    assert len(picture.numbers()) > 0
    for panel in json.loads(scene_json(picture.scene))["panels"]:
        go.Figure(panel["figure"])


def test_it_says_what_the_page_says():
    truth = core.generate_network("random tree", 10, 2, 0.5)
    picture = show(core.play_rounds(truth.sample(500), rwm_eta=1.0), truth)
    assert (
        answer(open_page("trees", strength=0.5, rounds=500)) == f"Generated rows. {picture.answer}"
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((np.zeros(3),), "no picture of this ndarray"),
        ((TREE.sample(5),), "no picture of this DataFrame"),
        ((core.learn_coins([1, 2], 3), TREE), "truth is a Mixture"),
        ((core.optimal_transport(TOPICS, TOPICS),), "three"),
    ],
)
def test_what_has_no_picture_is_refused(given, message):
    with pytest.raises(core.InputError, match=message):
        show(*given)
