import re

import pytest
from browsing import DRAWN, ROOT, SCREEN, go_to, settle
from driving import messy_table
from playwright.sync_api import expect

from hedgerow.core import chow_liu, example_path, read_table, to_bif
from hedgerow.ui.lessons.files import tour_named
from hedgerow.ui.shell.navigation import PAGES


def test_home_fits_one_screen_and_its_pictures_are_links(tab, address):
    tab.goto(address)
    pictures = tab.locator("[class*=st-key-card] img")
    expect(pictures).to_have_count(len(PAGES) - 1)
    settle(tab)
    box = tab.locator(".st-key-card-topics").bounding_box()
    assert box["y"] + box["height"] <= SCREEN["height"]
    tab.locator(".st-key-card-trees img").click(force=True)
    tab.wait_for_selector(DRAWN)
    assert tab.url.endswith("/trees")


def test_a_tour_leads_from_page_to_page_and_back(tab, address):
    stops = len(tour_named("networks").stops)
    tab.goto(address)
    tab.get_by_role("link", name="Bayesian networks").click()
    for step, link in [(1, "Next"), (2, "Next"), (3, "Next"), (4, "Back"), (3, None)]:
        expect(tab.locator(".st-key-tour")).to_contain_text(f"{step} of {stops}.")
        settle(tab)
        assert ("stream=adversary" in tab.url) == (step == 3)
        if link:
            tab.get_by_role("link", name=link).click()


def drop(tab, address, name, content):
    tab.goto(address)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    tab.locator("input[type=file]").set_input_files(file)


@pytest.mark.parametrize(
    ("name", "content", "page"),
    [
        ("survey.csv", lambda: messy_table().encode(), "DAGs"),
        ("dice.csv", example_path("weldon").read_bytes, "Coins"),
        ("ship.bif", lambda: to_bif(chow_liu(read_table(example_path("titanic")))).encode(), "Ask"),
    ],
)
def test_a_dropped_file_opens_on_the_page_that_suits_it(tab, address, name, content, page):
    drop(tab, address, name, content())
    expect(tab.locator(".answer")).to_contain_text(name)
    expect(tab).to_have_title(f"{page} · Hedgerow")


def test_a_dropped_edge_list_becomes_the_skeleton_of_the_uploaded_table(tab, address):
    drop(tab, address, "survey.csv", messy_table().encode())
    expect(tab.locator(".answer")).to_contain_text("survey.csv")
    settle(tab)
    go_to(tab, "Home")
    edges = b"source,target\nheight (cm),pressure\npressure,waist - at the navel\n"
    expect(tab.get_by_text("Or drop in your file")).to_be_visible()
    file = {"name": "edges.csv", "mimeType": "text/csv", "buffer": edges}
    tab.locator(".st-key-way-file input[type=file]").set_input_files(file)
    tab.get_by_role("button", name="A skeleton's edges").click()
    expect(tab.locator(".answer")).to_contain_text(re.compile(r"survey\.csv.* of 2 arrows"))


def test_a_dropped_lesson_opens_in_the_editor(tab, address):
    drop(tab, address, "mine.toml", (ROOT / "tests/lessons/version_1.toml").read_bytes())
    expect(tab.locator(".st-key-stop-1")).to_be_visible()


def test_a_file_that_could_be_two_things_is_asked_about(tab, address):
    drop(tab, address, "<b>digits.csv", example_path("digits").read_bytes())
    expect(tab.get_by_text("What does <b>digits.csv hold?")).to_be_visible()
    expect(tab.get_by_role("button", name="A table of variables")).to_be_visible()
    tab.get_by_role("button", name="Documents").click()
    expect(tab.locator(".answer")).to_contain_text("<b>digits.csv")
    expect(tab).to_have_title("Topics · Hedgerow")
