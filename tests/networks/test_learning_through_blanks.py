"""Every learner on tables with missing cells."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hedgerow.core import (
    Dags,
    Forests,
    InputError,
    Orientations,
    Trees,
    chow_liu,
    column_stream,
    generate_chordal_network,
    generate_network,
    kl_divergence,
    learn_network,
    play_rounds,
    propose_skeleton,
    skeleton_of,
)

CHAIN = generate_network("chain", 5, states=3, strength=0.8)
LEARNERS = {
    "forests": learn_network,
    "trees": lambda rows: learn_network(rows, Trees()),
    "orientations": lambda rows: learn_network(rows, Orientations(skeleton_of(CHAIN))),
    "dags": lambda rows: learn_network(rows, Dags(2)),
    "chow-liu": chow_liu,
    "rounds": lambda rows: play_rounds(rows, scored_rounds=0).last(),
}


def masked(rows, share, seed=1):
    return rows.mask(np.random.default_rng(seed).random(rows.shape) < share)


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_third_of_the_cells_blank_costs_little(learner):
    rows = CHAIN.sample(3000)
    model = LEARNERS[learner](masked(rows, 1 / 3))
    assert model.schema.states == CHAIN.schema.states
    # 26 parameters cost 0.004 on whole rows, and 0.033 on the eighth of them that have no blank.
    assert kl_divergence(CHAIN, model).value < 0.016


@pytest.mark.parametrize("learner", LEARNERS)
def test_blanks_that_depend_on_another_column_leave_no_bias(learner):
    rows = CHAIN.sample(4000)
    hidden = (rows["A"] == 0) & (np.random.default_rng(1).random(len(rows)) < 0.7)
    rows["B"] = rows["B"].mask(hidden)
    assert (rows["B"].dropna() == 0).mean() < CHAIN.query("B")[0] - 0.1
    learned = LEARNERS[learner](rows).query("B")
    assert learned.tolist() == pytest.approx(CHAIN.query("B").tolist(), abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_shared_blanks_make_no_edge(share):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        rows = pd.DataFrame(rng.integers(2, size=(2000, 4)), columns=list("abcd")).astype(float)
        rows.loc[rng.random(len(rows)) < share, ["a", "b"]] = np.nan
        assert learn_network(rows).edge_table()["probability"].max() < 0.5
        assert not propose_skeleton(rows).edges


def test_a_skeleton_is_found_through_blanks():
    truth = generate_chordal_network("k-tree", 6, strength=0.9)
    found = propose_skeleton(masked(truth.sample(5000), 0.2))
    assert nx.utils.edges_equal(found.edges, skeleton_of(truth).edges)


def test_rounds_play_on_one_draw_and_say_so():
    rows = masked(CHAIN.sample(50), 0.1)
    run = play_rounds(rows, Forests())
    blanks, known = rows.isna().sum().sum(), rows.notna().to_numpy().T
    assert f"50 rounds on one draw of {blanks} blanks" in repr(run)
    assert (run.codes[known] == CHAIN.schema.encode(rows)[known]).all()
    assert run.codes.max() == 2
    assert (run.codes == play_rounds(rows, Forests()).codes).all()
    assert (run.codes != play_rounds(rows, Forests(), seed=1).codes).any()


def test_a_blank_can_still_be_an_answer():
    rows = pd.DataFrame({"a": ["x", None] * 20, "b": ["y", "z"] * 20})
    assert learn_network(rows, blanks="state").query("a", {"b": "z"}).idxmax() == "(blank)"
    with pytest.raises(InputError, match="blanks must be"):
        learn_network(rows, blanks="drop")


def test_a_stream_passes_over_blanks():
    stream = column_stream(["a", None, "b", "?", "a"])
    assert (stream.states, stream.outcomes.tolist()) == (("a", "b"), [0, 1, 0])
    assert stream.skipped_blanks == 2


def test_a_skipped_question_makes_no_row_odd():
    rows = masked(CHAIN.sample(500), 0.02)
    scores = learn_network(rows).log_prob(rows)
    skipped = rows.isna().any(axis=1)
    assert scores[skipped].mean() > scores[~skipped].mean()


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["forests", "dags", "chow-liu", "rounds"])
def test_a_state_column_that_is_all_blank_and_a_row_that_is_too(learner):
    rows = CHAIN.sample(40)
    rows["E"], rows.iloc[0] = rows["E"].mask(np.ones(40, dtype=bool)), None
    assert np.isfinite(LEARNERS[learner](rows).log_prob(rows)).all()
