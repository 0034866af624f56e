import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from driving import answer, messy_table, open_page, problems, upload

from hedgerow import core
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.learners.groups import GroupSettings
from hedgerow.ui.shell.links import presets_of
from hedgerow.ui.shell.page import Page
from hedgerow.viz import show
from hedgerow.viz.cache import Store
from hedgerow.viz.groups.layout import Cards
from hedgerow.viz.groups.picture import (
    choice_picture,
    forests_picture,
    groups_picture,
    rough_picture,
)
from hedgerow.viz.groups.study import group_study, rough_study
from hedgerow.viz.marks import Dots
from hedgerow.viz.payload import scene_json

PRESETS = {preset.name: preset.settings for preset in presets_of("groups")}


@pytest.fixture(scope="module")
def penguins():
    data = Dataset(core.read_table(core.example_path("penguins")), "Penguins")
    return group_study(GroupSettings(data=data, rounds=276, colour="sex", choose=False, k=3))


@pytest.mark.parametrize(
    ("preset", "verdict"), [("Rows sort themselves", "Yes: 3 groups"), ("No groups", "No: 1 group")]
)
def test_the_page_finds_as_many_groups_as_there_are(preset, verdict):
    assert verdict in answer(open_page("groups", **PRESETS[preset]))


@pytest.mark.parametrize("preset", ["Penguins", "House votes", "Digits"])
def test_the_hidden_column_largely_reappears(preset):
    said = answer(open_page("groups", **PRESETS[preset]))
    assert int(re.search(r"(\d+)% of the time", said)[1]) >= 75


def test_the_learner_never_sees_the_column_that_colours(penguins):
    assert "sex" not in penguins.model.schema.columns
    assert "without sex" in groups_picture(penguins).answer


def test_the_curve_is_the_loss_after_each_sweep_and_ends_at_the_answer(penguins):
    for sweeps in (1, 7, 30):
        loss = penguins.problem.loss(penguins.run.after(sweeps))
        assert penguins.losses[sweeps - 1] == pytest.approx(loss)
    assert f"loss: {penguins.losses[-1]:.4g};" in groups_picture(penguins).answer


def test_groups_keep_their_places_from_sweep_to_sweep(penguins):
    run = penguins.run
    for labels, stack in zip(run.labels, run.stacks, strict=False):
        assert stack.weights == pytest.approx((np.bincount(labels, minlength=3) + 1) / (276 + 3))


def test_the_download_has_every_row_in_order_and_agrees_with_the_dots(penguins):
    picture, rows = groups_picture(penguins), penguins.problem.every_row
    table = picture.numbers().set_index(rows.index.name)
    assert table.index.tolist() == rows.index.tolist()
    assert table["sex"].equals(rows["sex"])
    assert table.filter(like="P(group").sum(axis=1).tolist() == pytest.approx([1] * len(rows))

    dots = [m for m in picture.scene.panels["cards"].marks if isinstance(m, Dots) and m.name]
    assert [mark.name for mark in dots] == ["female", "male", "blank"]
    trained = table.loc[penguins.problem.train.index]
    for mark in dots[:2]:
        cards = np.searchsorted(Cards(3).left, mark.x[-1])
        assert cards.tolist() == trained["group"][trained["sex"] == mark.name].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "only\n" + "a\nb\n" * 10,
        "group,r0c0\n" + "x,1\ny,0\n,1\n" * 4,
        "r0c0,r0c1\n" + "0,1\n1,0\n1,1\n" * 20,
    ],
)
def test_a_tiny_table_is_drawn_in_every_view(text):
    app = upload(open_page("groups", data="upload", choose=False, k=5), text)
    for view in ("How many groups", "What sets them apart", "Their forests"):
        app.button_group(key="groups:view").set_value(view).run()
        assert problems(app) == []


def test_show_draws_a_run_and_a_model():
    truth = core.generate_groups(k=2, separation=0.7)
    rows = truth.sample(300)
    run = core.play_sweeps(rows, k=2, sweeps=12)
    played, still = show(run, truth, truth.sample(300, 1)), show(run.last(), data=rows)
    assert played.scene.frames == 14
    assert played.answer.startswith("Yes: 2 groups")
    assert still.scene.frames == 1
    groups = run.last().memberships(rows).idxmax(axis=1)
    assert still.numbers()["group"].tolist() == groups.tolist()
    many = show(core.generate_groups(k=14))
    assert many.answer.startswith("Rows drawn from the model. 14 groups")
    assert many.notes == ["The 12 largest are drawn."]
    assert all(scene_json(each.scene) for each in (played, still, many))


def test_the_choice_of_k_names_the_fewest_within_noise(penguins, monkeypatch):
    tuning = pd.DataFrame({"k": [1, 2, 3], "held_out_loss": [7.0, 6.1, 6.0]})
    tuning = tuning.assign(behind_best=[1, 0.1, 0], standard_error=[0.1, 0.06, 0])
    monkeypatch.setitem(vars(penguins), "tuning", tuning)
    assert choice_picture(penguins).answer.endswith(": 2 groups.")
    assert len(forests_picture(penguins, 0.3).scene.panels) == 3


def test_too_few_rows_are_counted_as_the_user_counts_them():
    rows = pd.DataFrame({"a": list("xxyyxy"), "b": list("uuvvuv")})
    assert len(GroupSettings(data=Dataset(rows)).problem().train) == 5
    with pytest.raises(core.InputError, match=r"at least 6 rows.*has 5"):
        GroupSettings(data=Dataset(rows.head(5))).problem()


def test_a_first_look_is_of_the_same_rows_and_says_that_it_is_unfinished():
    rows = core.read_table(io.BytesIO(messy_table().encode()))
    settings = GroupSettings(data=Dataset(rows, "mine.csv"), rounds=400)
    first = rough_picture(rough_study(settings, 2), pytest.fail)
    assert first.answer.startswith("mine.csv")
    assert "Unfinished: a first look at 2 groups." in first.answer
    assert "Group 2: " in scene_json(first.scene, drafts=True)
    assert first.scene.columns == groups_picture(group_study(settings)).scene.columns
    assert rough_study(replace(settings, choose=False, k=4), 2).model.k == 4


def test_only_new_settings_get_a_first_look_with_the_cards_that_were_on_screen(monkeypatch):
    shown, draw = [], Page.show
    monkeypatch.setattr(
        Page, "show", lambda page, picture: (shown.append(picture.answer), draw(page, picture))
    )
    app = open_page("groups", rounds=200, choose=False, k=4, seed=7301)
    app.toggle(key="groups:choose").set_value(True).run()
    assert ["first look at 4 groups" in each for each in shown] == [True, False, True, False]
    assert (answer(app), problems(app)) == (shown[-1], [])
    assert answer(open_page("groups", rounds=200, seed=7301)) == shown[3]
    assert len(shown) == 5


def test_the_page_finishes_even_if_its_study_is_never_kept(monkeypatch):
    monkeypatch.setattr(Store, "_keep", lambda store, result: None)
    assert "as asked" in answer(open_page("groups", rounds=100, choose=False, seed=7302))


def test_an_upload_is_sorted():
    app = upload(open_page("groups", data="upload"), messy_table(rows=100))
    assert problems(app) == []
    assert re.search(r"Held-out loss: \d", answer(app))
