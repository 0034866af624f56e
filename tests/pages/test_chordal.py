import re
from dataclasses import replace
from itertools import combinations
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from driving import answer, finish, messy_table, notes, open_page, problems, scenes, upload

from hedgerow.core import generate_network
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.learners.chordal import ChordalSettings
from hedgerow.ui.shell.links import presets_of
from hedgerow.ui.shell.page import Page
from hedgerow.viz.cache import ENTRIES
from hedgerow.viz.chordal.picture import chordal_picture
from hedgerow.viz.chordal.study import chordal_study
from hedgerow.viz.networks.study import problem_of


def preset(name):
    (found,) = [each for each in presets_of("chordal") if each.name == name]
    return open_page("chordal", **found.settings)


def final_values(app):
    """Where each curve of the loss panel ends."""
    traces = scenes(app)[0]["panels"][4]["figure"]["data"]
    return {trace["name"]: trace["y"][-1] for trace in traces if trace["name"]}


def test_the_presets_show_what_they_say():
    assert "4 of 9 arrows are forced, above 0.95; the truth forces 4." in answer(
        preset("Colliders settle")
    )
    assert "4 of 4 arrows are forced" in answer(preset("Burglary"))
    assert re.search(
        "0 of 7 arrows are forced.*prior makes [5-7] more", answer(preset("An unfair prior"))
    )
    cramped = final_values(preset("Too few parents"))
    assert cramped["EWA"] > 5 * cramped["3 parents"]
    real = final_values(preset("Titanic"))
    assert real["EWA"] < real["Trees"]


def test_no_arrow_of_an_uploaded_star_is_claimed_or_drawn():
    rows = generate_network("star", 25, strength=0.8).sample(2000)
    settings = ChordalSettings(data=Dataset(rows, digest="star"))
    picture = chordal_picture(chordal_study(settings))
    assert "0 of 24 arrows are forced" in picture.answer
    marks = {mark.name: mark for mark in picture.scene.panels["graph"].marks}
    assert marks["forced"].opacity[-1].max() < 0.25 < marks["undecided"].opacity[-1].min()


def test_a_chordless_cycle_is_drawn_and_completed_in_one_click():
    app = open_page("chordal", shape="asia")
    assert "not chordal" in problems(app)[0]
    assert len(scenes(app)) == 1
    assert app.button(key="remedy").label == "Add 2 chords"
    app.button(key="remedy").click().run()
    assert problems(app) == []
    assert answer(open_page("chordal", shape="asia", complete=True)) == answer(app)


def test_too_large_a_clique_is_named_and_allowed_in_one_click():
    app = open_page("chordal", skeleton="typed", edges="A - B - C - D - A - C\nB,D")
    assert re.search("are all joined.*3 parents, and at most 2", problems(app)[0])
    assert "over 24 orientations" in answer(app.button(key="remedy").click().run())


@pytest.mark.parametrize(
    ("edges", "message"),
    [("A,<b>", "names '<b>'"), ("A,B\nC,C", "joins 'C' to itself"), ("A,B\nC", "not two names")],
)
def test_bad_edges_are_explained(edges, message):
    assert message in problems(open_page("chordal", skeleton="typed", edges=edges))[0]


def test_a_repeated_edge_counts_once_with_a_note():
    app = open_page("chordal", skeleton="typed", edges="a,b\nb,a")
    assert "over 2 orientations" in answer(app)
    assert "more than once" in notes(app)


def test_editing_starts_from_the_skeleton_in_use_and_may_clear_it():
    app = open_page("chordal", shape="burglary", skeleton="typed")
    assert answer(app) == answer(open_page("chordal", shape="burglary"))
    assert "0 of 0 arrows" in answer(app.text_area(key="chordal:edges").set_value("").run())


def test_a_hub_is_refused_by_name():
    app = open_page("chordal", shape="star", variables=40, max_parents=5)
    assert "'X1' (39 neighbours)" in problems(app)[0]
    assert "Dags(" not in problems(app)[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "edges", "code"),
    [
        (
            {"shape": "star", "variables": 30, "max_parents": 5, "seed": 3},
            29,
            ["'star', 30,", "seed=3", "Dags(max_parents=5, skeleton=[('X1', 'X2'),"],
        ),
        (
            {"data": "example", "example": "titanic", "rounds": 500, "max_parents": 1}
            | {"joined": "0-1,1-2,2-3,0-3", "parted": "0-2,1-3"},
            4,
            ["'titanic'", "head(500)", "Dags(skeleton=[("],
        ),
    ],
)
def test_a_refused_skeleton_leads_on_to_dags_on_the_same_rows(settings, edges, code):
    (link,) = open_page("chordal", **settings).get("page_link")
    app = open_page("dags", **dict(parse_qsl(link.proto.query_string)), view="Show the code")
    assert problems(app) == []
    assert f"Only the skeleton's {edges} edges may appear." in notes(app)
    assert [part for part in code if part not in app.code[0].value] == []
    (free,) = [button for button in app.button if button.label == "Allow every edge"]
    assert "skeleton" not in finish(free.click().run()).code[0].value


AWKWARD = pd.DataFrame(
    {"0": [0, 1, 1, 0] * 15, "a, <b>": list("xyyx") * 15, "same": "k", "z": ["p", "r", "q"] * 20}
)


@pytest.mark.parametrize("view", ["Sampled DAGs", "Clique by clique"])
@pytest.mark.parametrize("columns", [1, 4])
def test_any_uploaded_table_works_with_no_further_input(columns, view):
    app = open_page("chordal", data="upload", view=view)
    upload(app, AWKWARD.iloc[:, -columns:].to_csv(index=False))
    assert problems(app) == []
    assert "After 48 rounds" in answer(app)


def test_awkward_names_survive_editing_and_uploading_a_skeleton():
    app = upload(open_page("chordal", data="upload"), AWKWARD.to_csv(index=False))
    proposed = answer(app)
    assert answer(app.selectbox(key="chordal:skeleton").select("typed").run()) == proposed
    app.selectbox(key="chordal:skeleton").select("uploaded").run()
    assert "over 4 orientations" in answer(
        upload(app, 'from,to\n0,Z\nz,"a, <b>"\nsame,z\n', "edges")
    )


@pytest.mark.parametrize(
    "name", ["Q1 - rain", "a -> b", 'say "yes"', "x; y|z", "# of cars", "from"]
)
def test_the_filled_in_skeleton_is_read_back_whatever_the_names(name):
    table = pd.DataFrame({name: [0, 1] * 40, "to": [0, 1] * 40, "Q2 - sun": [0, 1, 0, 0] * 20})
    app = upload(open_page("chordal", data="upload"), table.to_csv(index=False))
    proposed = answer(app)
    app.selectbox(key="chordal:skeleton").select("typed").run()
    assert (problems(app), answer(app)) == ([], proposed)


def test_added_chords_are_marked_and_go_with_their_skeleton():
    app = open_page("chordal", shape="asia").button(key="remedy").click().run()
    assert "added chords" in notes(app)
    assert "added chord" in [mark["name"] for mark in scenes(app)[0]["panels"][0]["marks"]]
    app.selectbox(key="chordal:shape").select("path").run()
    assert "complete" not in app.query_params
    assert "not chordal" in problems(app.selectbox(key="chordal:shape").select("asia").run())[0]


def test_typed_edges_go_with_their_data():
    app = open_page("chordal", skeleton="typed", edges="A,B")
    assert problems(app.button_group(key="chordal:data").set_value("example").run()) == []
    assert dict(app.query_params).keys() == {"data"}


def test_no_advice_goes_past_the_slider():
    clique = "\n".join(f"{u},{v}" for u, v in combinations("ABCDEFG", 2))
    app = open_page("chordal", skeleton="typed", edges=clique)
    assert "Remove some edges" in problems(app)[0]
    assert not [button for button in app.button if button.key == "remedy"]


def test_a_measurement_counts_as_its_bins_so_a_collider_is_found():
    rng = np.random.default_rng(0)
    heater, sun = rng.integers(2, size=(2, 2000))
    warmth = (17 + 2 * heater + 2 * sun + rng.normal(0, 1, 2000)).round(2)
    table = pd.DataFrame({"heater": heater, "sun": sun, "temperature": warmth})
    app = upload(open_page("chordal", data="upload"), table.to_csv(index=False))
    assert app.slider(key="chordal:max_parents").value == 2
    assert app.select_slider(key="chordal:alpha").value <= 5
    assert "2 of 2" in answer(app)


@pytest.mark.parametrize("seed", range(6))
def test_the_sentence_counts_the_arrows_that_are_drawn_sure(seed):
    settings = ChordalSettings(shape="star", true_parents=3, rounds=5000, balanced=False, seed=seed)
    picture = chordal_picture(chordal_study(settings))
    (heads,) = [mark for mark in picture.scene.panels["graph"].marks if mark.name == "forced"]
    assert f"{(heads.value[-1] > 0.95).sum()} of 6 arrows are forced" in picture.answer


def test_the_code_names_the_rows_even_after_the_cache_has_dropped_them():
    settings = ChordalSettings(rounds=20, seed=41)
    chordal_study(settings)
    for seed in range(ENTRIES):
        problem_of(replace(settings, seed=100 + seed))
    assert "play_rounds(train, structures" in str(chordal_study(replace(settings, eta=0.5)).script)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["chordal", "trees"])
def test_a_large_upload_gets_a_first_look_only_while_it_is_new(monkeypatch, page):
    shown, draw = [], Page.show
    app = open_page(page, data="upload")
    monkeypatch.setattr(
        Page,
        "show",
        lambda page, picture, **more: (shown.append(picture.answer), draw(page, picture, **more)),
    )
    upload(app, messy_table(rows=40_000, columns=12, seed=len(page)))
    app.toggle(key=f"{page}:balanced").set_value(False).run()
    assert ["A first look" in each for each in shown] == [True, False, False]
    assert (answer(app), problems(app)) == (shown[-1], [])
