"""A visitor has one current data set."""

import pytest
from driving import answer, messy_table, notes, open_page, problems, upload


def go_to(name, app):
    """As the menu does: the same session, and no link."""
    kept = [key for key in app.session_state if not key.startswith(WIDGETS)]
    return open_page(name, {key: app.session_state[key] for key in kept})


WIDGETS = "upload:", "review:", "download-", "player-", "later-", "script"


@pytest.mark.parametrize("name", ["chordal", "experts", "lab"])
def test_a_table_uploaded_on_trees_is_open_elsewhere(name):
    there = go_to(name, upload(open_page("trees", data="upload"), messy_table(rows=100)))
    assert problems(there) == []
    assert answer(there).startswith("mine.csv")
    assert there.button_group(key=f"{name}:preset").value is None


def test_a_link_or_a_preset_still_says_what_it_opens():
    app = go_to("experts", open_page("trees", data="example", example="titanic"))
    assert answer(app).startswith("Titanic")
    app.button_group(key="experts:preset").set_value("Three outcomes").run()
    assert answer(app).startswith("Generated")


def test_another_kind_of_page_is_left_alone():
    assert answer(go_to("coins", open_page("trees", data="example"))).startswith("Generated")


def test_the_rounds_of_generated_rows_do_not_cut_real_ones():
    app = open_page("trees", rounds=100).button_group(key="trees:data").set_value("example").run()
    assert "After 348 rounds" in answer(app)


@pytest.mark.parametrize("name", ["experts", "lab"])
def test_after_a_reload_the_page_says_that_the_file_is_gone(name):
    app = open_page(name, data="upload")
    assert "Your file is gone" in app.info[0].value
    assert answer(app).startswith("House votes")


@pytest.mark.parametrize(
    ("page", "link", "said"),
    [
        ("dags", {"rules": "1x2"}, "You forbade height (cm) – weight"),
        ("ask", {"target": "pressure"}, "the chance of pressure"),
    ],
)
def test_a_links_settings_wait_for_its_file(page, link, said):
    app = upload(open_page(page, data="upload", **link), messy_table(200, 6))
    assert said in f"{answer(app)} {notes(app)}"
    assert problems(app) == []


def test_rules_that_go_with_a_column_are_said_to_go():
    app = upload(open_page("dags", data="upload", rules="1x2"), messy_table(200, 6))
    app.session_state["slot:table"].correct("leave_out", ["pressure"])
    assert "rules on edges are cleared" in notes(app.run())
