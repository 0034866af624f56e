import re
import threading
from urllib.parse import parse_qsl

import pytest
from driving import answer, finish, messy_table, open_page, problems, scenes, upload

from hedgerow.core.experiments.learners import LEARNERS
from hedgerow.ui.lab import running
from hedgerow.ui.shell.links import presets_of

CLAIMS = {preset.name: preset.settings for preset in presets_of("lab")}


def results(app):
    return app.session_state["lab:job"][1].table()


def best_link(app):
    (link,) = app.get("page_link")
    return link.proto.page, dict(parse_qsl(link.proto.query_string))


def slopes(app):
    pairs = re.findall(r"(-?[\d.]+) in [\w ]+ \(theory (\S+)\)", answer(app).replace("−", "-"))
    return [(float(measured), float(theory)) for measured, theory in pairs]


@pytest.mark.parametrize(
    ("preset", "theory", "within"),
    [
        ("KL ≈ nk²/T", [-1, 2], [0.15, 0.6]),
        ("ln N against √T", [0, 0.5], [0.15, 0.15]),
        ("K against error", [-1, -0.5], [0.2, 0.2]),
    ],
)
def test_the_talks_slopes_hold_on_other_seeds_too(preset, theory, within):
    found = slopes(open_page("lab", **CLAIMS[preset], seed=100))
    assert [expected for _, expected in found] == theory
    assert all(abs(a - b) < gap for (a, b), gap in zip(found, within, strict=True))


def test_no_theory_is_quoted_where_it_does_not_hold():
    app = open_page("lab", shape="not a tree", seeds=1)
    assert "theory" not in answer(app)
    assert "Chow-Liu" in answer(app)


@pytest.mark.parametrize(
    ("settings", "column", "form"),
    [
        ({"vary": "eta", "eta_values": "0.05, 0.07", "strength": 0.3}, "kl", ".4g"),
        ({"vary": "steps", "and": "rounds", "rounds_values": "70, 333"}, "kl", ".4g"),
        ({"data": "example", "example": "titanic", "vary": "alpha"}, "loss", ".4g"),
        ({"learner": "experts", "measure": "regret", "vary": "steps"}, "ewa_regret", ".2f"),
        ({"learner": "experts", "measure": "regret", "states": 3}, "ewa_regret", ".2f"),
        ({"learner": "chordal", "vary": "max_parents", "skeleton": "proposed"}, "kl", ".4g"),
        ({"learner": "chordal", "data": "example", "example": "titanic"}, "loss", ".4g"),
        (
            {"learner": "coins", "vary": "method", "and": "tosses", "tosses_values": 6},
            "tran",
            ".2g",
        ),
        ({"learner": "coins", "vary": "k"}, "tran", ".2g"),
        ({"learner": "dags", "variables": 10, "rounds_values": "100, 500"}, "kl", ".4g"),
        ({"learner": "dags", "data": "example", "example": "titanic"}, "loss", ".4g"),
        ({"learner": "groups", "k_values": "1, 3", "rounds": 200}, "loss", ".4g"),
        ({"learner": "topics", "vary": "method", "letters": 30}, "tran", ".3f"),
        ({"learner": "slice", "vary": "length", "length_values": "5, 20"}, "tran", ".3f"),
        ({"learner": "experts"}, "ewa_kl", ".4g"),
        ({"learner": "experts", "data": "example", "column": "party"}, "ewa_loss", ".4g"),
        ({"learner": "coins", "data": "example", "vary": "k"}, "loss", ".4g"),
        ({"learner": "topics", "data": "example", "k_values": "2, 4"}, "loss", ".4g"),
        ({"learner": "slice", "data": "example", "dimension_values": "1"}, "loss", ".4g"),
        ({"data": "example", "vary": "rounds", "rounds_values": "50, 100"}, "loss", ".4g"),
    ],
    ids=str,
)
def test_the_best_setting_opens_in_its_page_with_the_same_result(settings, column, form):
    lab = open_page("lab", **settings, seeds=1, seed=3)
    assert problems(lab) == []
    name, link = best_link(lab)
    assert name == LEARNERS[settings.get("learner", "trees")].page
    page = open_page(name, **link)
    assert problems(page) == []
    least = f"{results(lab)[column].min():{form}}".replace("-", "−")
    assert least in answer(page)
    assert f"(seed 3: {least})" in lab.get("page_link")[0].proto.label


@pytest.mark.parametrize("learner", ["trees", "chordal", "experts"])
def test_an_upload_is_swept_and_carries_over(learner):
    lab = upload(open_page("lab", learner=learner, data="upload", seeds=2), messy_table(columns=30))
    name, link = best_link(lab)
    shown = re.search(r"seed 0: ([\d.]+)", lab.get("page_link")[0].proto.label)[1]
    page = open_page(name, {"slot:table": lab.session_state["slot:table"]}, **link)
    assert problems(page) == []
    assert shown in answer(page)


def test_a_setting_with_no_effect_is_not_named():
    both = {"vary": "method", "method_values": "auto, spikes", "and": "k", "k_values": "1, 2"}
    assert "least at auto:" in answer(open_page("lab", learner="coins", seeds=1, **both))


@pytest.mark.parametrize(
    "typed", ["300, 600, 1,200", "300 600 1,200", "300;600;1.200", "300,600,1200"]
)
def test_thousands_in_a_list_are_read_as_meant(typed):
    app = open_page("lab", rounds_values=typed, seeds=1, **{"and": "nothing"})
    assert results(app)["rounds"].tolist() == [300, 600, 1200]


@pytest.mark.parametrize("typed", ["300,600,1,200", "1,200", "500,1,000"])
def test_a_list_that_reads_in_two_ways_is_asked_about(typed):
    app = open_page("lab", seeds=1)
    assert (
        "one number or two"
        in problems(app.text_input(key="lab:rounds_values").set_value(typed).run())[0]
    )


def test_a_failing_cell_is_reported_and_the_rest_are_drawn():
    app = open_page("lab", learner="chordal", shape="k-tree", vary="max_parents", seeds=2)
    (warning,) = problems(app)
    assert "2 of 6 trials failed" in warning
    assert "d = 1, seed 0" in warning
    assert best_link(app)[1]["max_parents"] != "1"


def test_a_sweep_in_which_everything_fails_says_why():
    app = open_page("lab", learner="chordal", shape="k-tree", max_parents=1, seeds=1)
    assert "are all joined" in problems(app)[0]
    assert "No setting" in answer(app)
    assert not app.get("page_link")


def test_stop_keeps_what_is_done_and_resume_finishes(monkeypatch):
    app, gate, trial = open_page("lab"), threading.Event(), LEARNERS["trees"].trial

    def held(settings):
        """The second seed waits at the gate."""
        return (settings.seed == 77 or gate.wait(600)) and trial(settings)

    monkeypatch.setattr(LEARNERS["trees"], "trial", held)
    monkeypatch.setattr("hedgerow.core.experiments.job.FIRST_SECONDS", 600)
    monkeypatch.setattr("hedgerow.core.experiments.job.BATCH_SECONDS", 0)
    monkeypatch.setattr(running, "FIRST_WAIT", 0.2)
    app.number_input(key="lab:seed").set_value(77).run()
    finish(app, until=lambda: len(results(app)) == 9)
    assert re.fullmatch(r"9 of 45 trials, about .* left", app.get("progress")[0].proto.text)
    app.button(key="stop").click().run()
    assert not app.get("progress")
    assert "Over 1 seed," in answer(app)
    assert scenes(app)
    assert best_link(app)
    gate.set()
    finish(app.button(key="resume").click().run())
    assert len(results(app)) == 45


@pytest.mark.parametrize(
    "values", ["1e99", "100, nan", "-5", ",", "1.5", ",".join(map(str, range(20, 2000)))]
)
def test_absurd_values_in_a_link_are_ignored(values):
    app = open_page("lab", rounds_values=values)
    assert "ignored: rounds_values=" in problems(app)[0]
    assert len(results(app)) == 45


def test_too_many_trials_are_refused_before_any_runs():
    many = ",".join(map(str, range(9000, 9016)))
    app = open_page("lab", rounds_values=many, seeds=50)
    assert "2,400 trials" in problems(app)[0]
    assert "lab:job" not in app.session_state


def test_a_typed_mistake_is_explained_and_another_learner_forgets_it():
    app = open_page("lab")
    app.text_input(key="lab:rounds_values").set_value("100, lots").run()
    assert "can't be “lots”" in problems(app)[0]
    assert app.text_input(key="lab:rounds_values").value == "100, lots"
    assert problems(app.selectbox(key="lab:learner").set_value("experts").run()) == []


@pytest.mark.parametrize(
    "settings",
    [
        {"learner": "chordal", "shape": "star", "variables": 40},
        {"learner": "dags", "variables": 40, "rounds_values": "50000"},
    ],
)
def test_trials_that_would_hold_a_core_are_refused(settings):
    app = open_page("lab", **settings, max_parents=4)
    assert "is too long for this page" in problems(app)[0]
    assert "lab:job" not in app.session_state


def test_what_a_link_got_wrong_is_said_until_a_control_changes():
    app = open_page("lab", seed="abc", view="nothing", foo=1, strength=0.35)
    for run in app, app.run():
        assert all(part in problems(run)[0] for part in ("seed=abc", "view=nothing", "foo=1"))
    assert problems(app.slider(key="lab:seeds").set_value(1).run()) == []
