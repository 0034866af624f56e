"""From a gesture to the new settings, without a browser."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hedgerow.core import InputError, optimal_transport
from hedgerow.core.experiments.learners.chordal import ChordalSettings
from hedgerow.core.experiments.learners.coins import TRUTHS, CoinSettings
from hedgerow.core.experiments.learners.experts import ExpertSettings
from hedgerow.core.mixtures.typed import read_mixture
from hedgerow.viz.chordal.skeleton import edges_after, fault_of, skeleton_of_page
from hedgerow.viz.coins import editing as coins
from hedgerow.viz.experts.adversary import outcomes_after
from hedgerow.viz.gestures import Gesture, nodes_after, read_nodes, tidy_pairs
from hedgerow.viz.transport import editing as transport
from hedgerow.viz.transport.challenge import challenge_picture, moves_after, plan_of
from hedgerow.viz.triangle import on_triangle

LINE = {"P": read_mixture("P", "0.1: 1; 0.5: 1; 0.9: 2"), "Q": read_mixture("Q", "0.3")}
TRIANGLE = {"P": read_mixture("P", "8 1 1; 1 8 1", 3), "Q": read_mixture("Q", "1 1 8", 3)}
ANYWHERE = st.floats(-1, 3)


@pytest.mark.parametrize(
    ("gesture", "text"),
    [
        (Gesture("move", "P 0 top", 0.2 - 0.012, 0.4), "0.2: 0.4\n0.5: 0.2\n0.9: 0.4"),
        (Gesture("move", "P 2 top", 0.9, 0.0), "0.1: 0.5\n0.5: 0.5"),
        (Gesture("remove", "P 2 top"), "0.1: 0.5\n0.5: 0.5"),
        (Gesture("remove", "Q 0 top"), "0.3: 1"),
        (Gesture("click", "Q new"), "0.3: 0.5\n0.7: 0.5"),
        (Gesture("move", "Q new", 1.05, 0.25), "0.3: 0.75\n1: 0.25"),
    ],
)
def test_mass_on_the_line_stays_where_it_is_dropped(gesture, text):
    assert transport.edited(LINE, gesture) == {gesture.key[0]: text}


def test_mass_in_the_triangle_moves_by_its_centre_and_grows_by_its_rim():
    moved = Gesture("move", "P 0 centre", *on_triangle([0.2, 0.3, 0.5]))
    assert transport.edited(TRIANGLE, moved)["P"] == "0.2 0.3 0.5: 0.5\n0.1 0.8 0.1: 0.5"
    x, y = on_triangle([0.8, 0.1, 0.1])
    resized = Gesture("move", "P 0 rim", x + transport.RIM / 2, y)
    assert transport.edited(TRIANGLE, resized)["P"] == "0.8 0.1 0.1: 0.25\n0.1 0.8 0.1: 0.75"


@given(st.sampled_from(["P 1 centre", "P 1 rim", "Q 0 centre", "Q new"]), ANYWHERE, ANYWHERE)
def test_any_drag_leaves_a_mixture_that_can_be_read(key, x, y):
    for mixtures, words in (LINE, 1), (TRIANGLE, 3):
        (text,) = transport.edited(mixtures, Gesture("move", key, x, y)).values()
        assert read_mixture("P", text, words).points.min() >= 0


def test_some_order_of_moves_is_the_best_plan_and_none_is_better():
    p, q = TRIANGLE["P"], read_mixture("Q", "5 1 4: 3; 4 5 1: 1", 3)
    lengths = np.abs(p.points[:, None] - q.points).sum(axis=2)
    orders = permutations(product(range(2), repeat=2))
    costs = [(plan_of(p.weights, q.weights, order) * lengths).sum() for order in orders]
    assert min(costs) == pytest.approx(optimal_transport(p, q).distance)


def test_the_challenge_counts_only_moves_that_carry_mass():
    halves = np.array([0.5, 0.5])

    def after(key, other=""):
        return moves_after(halves, halves, [(0, 1)], Gesture("pair", key, other=other))

    assert after("Q 0", "P 1") == "0-1,1-0"
    assert after("P 0", "Q 0") == after("P 0", "P 1") == "0-1"
    assert after("undo") == ""
    crossed = challenge_picture("0; 1", "0.1; 0.9", 1, [(0, 1), (1, 0)])
    assert crossed.answer.startswith("Your plan costs 0.9000, and the best 0.1000.")


@pytest.mark.parametrize("name", TRUTHS)
def test_a_handle_moved_sideways_moves_only_its_part_of_the_truth(name):
    truth = coins.TruthParts.of(CoinSettings(truth=name))
    height = truth.floors[0] + truth.slopes[0] * truth.weights[0]
    link = coins.edited(truth, Gesture("move", "part 0", 0.42, height))
    numbers = {"share": float(link["share"]), "sharpness": int(link["sharpness"])}
    after = coins.TruthParts.of(CoinSettings(**link | numbers))
    assert after.places == pytest.approx([0.42, *truth.places[1:]], abs=1e-4)
    assert after.weights == pytest.approx(truth.weights, abs=1e-3)


def test_the_adversary_plays_the_outcomes_that_were_clicked():
    settings = ExpertSettings(adversary=True, outcomes="H t")
    assert settings.play()[0].stream.outcomes.tolist() == [1, 0]
    assert outcomes_after("H t", "H") == {"outcomes": "HtH"}
    assert outcomes_after("H t", "undo") == {"outcomes": "H"}
    with pytest.raises(InputError, match="like ABC"):
        ExpertSettings(adversary=True, states=3, outcomes="H").play()


def test_two_nodes_gain_or_lose_their_edge():
    path = ChordalSettings(shape="path", variables=4, rounds=50)
    graph = skeleton_of_page(path)[0]
    ends = tuple(place for place, node in enumerate(sorted(graph)) if graph.degree[node] == 1)
    gesture = Gesture("pair", f"node {ends[1]}", other=f"node {ends[0]}")
    assert edges_after(path, gesture) == {"joined": "{}-{}".format(*ends), "parted": ""}
    ring = ChordalSettings(shape="path", variables=4, rounds=50, joined=(ends,))
    assert sorted(fault_of(ring).nodes) == sorted(graph)
    assert edges_after(ring, gesture) == {"joined": "", "parted": ""}
    first = Gesture("pair", "node 0", other="node 1")
    assert edges_after(ring, first)["parted"] == "0-1"
    cut = ChordalSettings(shape="path", variables=4, rounds=50, joined=((1, 2),), parted=((0, 1),))
    assert list(skeleton_of_page(cut)[0].edges) == [("B", "C"), ("C", "D")]
    assert len(graph.edges) == 3


@pytest.mark.parametrize("text", ["1-1", "0-4", "1", "a-b", "-1-2"])
def test_a_link_cannot_join_nodes_that_are_not_there(text):
    with pytest.raises(ValueError, match=r"."):
        tidy_pairs(text, 4)


def test_a_dragged_node_stays_until_it_is_sent_back():
    places = read_nodes(nodes_after({"node 0": (0, 1)}, Gesture("move", "node 3", -0.1, 0.25)))
    assert places == {"node 0": (0, 1), "node 3": (-0.1, 0.25)}
    assert list(read_nodes(nodes_after(places, Gesture("remove", "node 0")))) == ["node 3"]
    with pytest.raises(ValueError, match="nan"):
        read_nodes("0:nan:0")
