import re

import numpy as np
import pandas as pd
import pytest
from driving import answer, finish, messy_table, notes, open_page, problems, scenes, upload

from hedgerow.core import (
    Dags,
    Forests,
    InputError,
    generate_chordal_network,
    generate_network,
    learn_network,
    textbook_network,
    to_bif,
)
from hedgerow.core.encoding import encode_table
from hedgerow.core.experiments.learners.dags import DagSettings
from hedgerow.core.networks.generators import network_on
from hedgerow.ui.shell.links import presets_of
from hedgerow.viz import show
from hedgerow.viz.dags.evidence import cross_table
from hedgerow.viz.dags.graph import graph_panel
from hedgerow.viz.dags.rules import EdgeRules
from hedgerow.viz.dags.study import Findings, Watcher, dag_study
from hedgerow.viz.marks import Names


def preset(name):
    (found,) = [each for each in presets_of("dags") if each.name == name]
    return open_page("dags", **found.settings)


def in_sight(panel, name):
    """The tips of a named mark's items that show in the last frame."""
    marks = [mark for mark in panel.marks if mark.name == name]
    return [t for m in marks for t, o in zip(m.tips, m.opacity[-1], strict=True) if o > 0.4]


def test_the_presets_show_what_they_say():
    assert "7 likely edges, 5 with a forced direction; 1 missing" in answer(
        preset("A chest clinic")
    )
    helped = preset("What you know helps")
    assert "7 likely edges, 6 with a forced" in answer(helped)
    assert "You required smoker → cancer." in notes(helped)
    assert "only if nothing relevant is unmeasured" in notes(helped)
    assert " 0 likely edges, 0 with a forced direction; 0 missing" in answer(
        preset("Nothing to find")
    )


def test_the_picture_marks_what_the_sentence_counts():
    def net(*parents):
        return network_on(parents, 2, 0.8, np.random.default_rng(0))

    found = Findings(net((), (0, 2), (), (), (3,), ()), net((), (0,), (1,), (2,), (), ()))
    panel = graph_panel(found, found.beliefs)
    assert sorted(in_sight(panel, "forced arrow")) == ["A → B", "C → B"]
    assert in_sight(panel, "direction undecided") == ["D – E"]
    marked = [in_sight(panel, kind) for kind in ("missing", "extra", "reversed")]
    assert marked == [["C – D"], ["D – E"], ["B – C"]]
    said = "3 likely edges, 2 with a forced direction; 1 missing, 1 extra, 1 reversed."
    assert show(found.model, truth=found.truth).answer == said
    assert found.layers.positions[5, 1] < found.layers.apart < found.layers.positions[:5, 1].min()


@pytest.mark.parametrize(("size", "name"), [(8, "a rather long name, number {}"), (37, "NAME{}")])
def test_names_are_whole_and_arrows_point_down(size, name):
    truth = generate_chordal_network("random chordal", size, 2)
    rows = truth.sample(1500).set_axis([name.format(at) for at in range(size)], axis=1)
    found = Findings(learn_network(rows, Dags()))
    (names,) = [mark for mark in graph_panel(found, found.beliefs).marks if type(mark) is Names]
    assert names.text == list(rows)
    y = found.layers.positions[:, 1]
    assert all(y[u] > y[v] for u, v in np.argwhere(found.arrows.forced > 0.5))


@pytest.mark.parametrize("variables", [6, 14])
def test_the_structure_settles_as_rows_arrive(variables):
    study = dag_study(DagSettings(variables=variables, rounds=2000), Watcher())
    past = study.past()
    assert len(past.draws) == len(past.beliefs.joined) == len(study.rows)
    wrong = sum(past.beliefs.mistakes(study.found.true_arrows).values()).sum(axis=(1, 2))
    assert wrong[0] >= len(study.problem.truth.edges) / 2
    assert wrong[-2:].max() <= 2


def test_an_edge_shows_its_rows_and_can_be_forbidden_and_freed():
    app = open_page("dags", edge="2-3", rounds=2000)
    assert "an edge has probability 1.00" in notes(app)
    assert scenes(app)[0]["panels"][2]["title"].startswith("2,000 rows")
    app.button_group(key="dags:ruling").set_value("Forbid").run()
    assert "an edge has probability 0.00" in notes(app)
    assert "You forbade smoker – cancer." in notes(app)
    app.button_group(key="dags:ruling").set_value("Let the rows decide").run()
    assert "rules" not in app.query_params
    app.selectbox(key="dags:shape").set_value("burglary").run()
    assert "edge" not in app.query_params


def test_an_arrow_that_would_close_a_cycle_is_not_offered():
    choices = EdgeRules.read("0>1,1>2", 3).choices((0, 2), DagSettings(), "ABC")
    assert list(choices) == ["Require A → C", "Forbid"]


@pytest.mark.parametrize("link", [{"edge": "1-1"}, {"edge": "0-99"}, {"rules": "0>x,"}])
def test_a_bad_edge_in_a_link_is_ignored(link):
    (message,) = problems(open_page("dags", rounds=20, **link))
    assert "ignored" in message


def test_the_cross_table_leaves_out_blanks():
    table = pd.DataFrame({"a": ["x", "y", None, "y", "x"], "b": [1, 2, 2, None, 1]})
    assert cross_table(*encode_table(table), (0, 1)).tolist() == [[2, 0], [0, 1]]


def test_an_uploaded_network_is_the_truth():
    app = open_page("dags", shape="uploaded", rounds=2000)
    notice = app.info[0].value.replace("\\", "")
    assert notice.startswith("No network is uploaded, and a link doesn't keep one.")
    upload(app, to_bif(generate_network("chain", 4, strength=0.9)), "bif", "chain.bif")
    assert problems(app) == []
    assert answer(app).startswith("Rows generated from chain.bif. 3 likely edges, 0 with a forced")
    assert "0 missing, 0 extra, 0 reversed" in answer(app)


@pytest.mark.parametrize("page", ["dags", "trees"])
def test_unrelated_columns_of_an_upload_get_no_edge(page):
    app = finish(upload(open_page(page, data="upload"), messy_table(columns=9)))
    assert problems(app) == []
    assert re.search(
        "4 variables with no likely edge|forests, the weights put 4 edges", answer(app)
    )


def test_every_network_model_can_be_shown():
    asia = textbook_network("asia")
    assert show(asia).answer == "8 likely edges, 5 with a forced direction."
    forests = learn_network(asia.sample(2000)[list(reversed(asia.parents))], Forests())
    assert re.search("0 with a forced direction; [12] missing", show(forests, truth=asia).answer)
    assert show(generate_network("chain", 1)).to_html()
    with pytest.raises(InputError, match="same columns"):
        show(forests, truth=textbook_network("burglary"))
