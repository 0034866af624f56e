"""Real columns keep their whole names, by a zoom where there are too many."""

from itertools import combinations

import numpy as np
import pandas as pd
from browsing import DRAWN, centre, visit
from playwright.sync_api import expect

from hedgerow.core import Forests, example_path, play_rounds, read_table
from hedgerow.viz import show

LINES = """panel => [...panel.querySelectorAll('.name tspan')].map((line) => {
    const { x, width } = line.getBBox(), y = +line.getAttribute('y');
    return { x, width, y, size: +line.parentNode.getAttribute('font-size') };
})"""


def names_in(panel):
    """Those in sight, none of which may cover another."""
    for a, b in combinations(panel.evaluate(LINES), 2):
        beside = a["x"] + a["width"] <= b["x"] + 1 or b["x"] + b["width"] <= a["x"] + 1
        assert beside or abs(a["y"] - b["y"]) >= 0.85 * a["size"]
    return set(panel.locator(".name").all_text_contents()) - {""}


def test_house_votes_are_named_in_every_panel_and_the_network_follows_the_dark(new_tab, address):
    tab, columns = new_tab(color_scheme="dark"), set(read_table(example_path("house_votes_1984")))
    visit(tab, address, "trees", data="example", eta=0.1, view="Sampled trees")
    expect(tab.locator(DRAWN)).to_have_count(2)
    panels = tab.locator(".panel", has=tab.locator(".name")).all()
    assert len(panels) == 3 + 7
    assert [names_in(panel) for panel in panels] == [columns] * len(panels)
    ink = tab.locator("p.answer").evaluate("answer => getComputedStyle(answer).color")
    expect(tab.frame_locator("iframe").locator("td").first).to_have_css("color", ink)


def test_zooming_by_keys_and_buttons_brings_every_name_of_a_wide_table(tab, tmp_path):
    columns = [f"Question {number}, which has a rather long name" for number in range(60)]
    rows = pd.DataFrame(np.random.default_rng(0).random((40, 60)) < 0.5, columns=columns)
    show(play_rounds(rows, Forests(), scored_rounds=5)).save(tmp_path / "wide.html")
    tab.goto((tmp_path / "wide.html").as_uri())
    tab.wait_for_selector(DRAWN)
    graph, heat_map = tab.locator(".panel").nth(0), tab.locator(".panel").nth(2)
    expect(graph.locator(".unnamed")).to_contain_text("zoom in")
    before, caption = names_in(graph), tab.locator("output").text_content()
    assert set() < before < set(columns)

    for _ in range(3):
        tab.keyboard.press("+")
    expect(graph.locator(".unnamed")).to_have_text("")
    assert names_in(graph) == set(columns)
    pane = graph.locator(".window").element_handle()
    left = pane.evaluate("pane => pane.scrollLeft")
    tab.keyboard.press("ArrowLeft")
    tab.wait_for_function("([pane, left]) => pane.scrollLeft < left", arg=[pane, left])
    assert tab.locator("output").text_content() == caption
    tab.keyboard.press("0")
    expect(graph.locator(".unnamed")).to_contain_text("zoom in")
    assert names_in(graph) == before

    for _ in range(2):
        heat_map.get_by_title("Zoom in").click()
    expect(heat_map.locator(".unnamed")).to_have_text("")
    assert names_in(heat_map) == set(columns)


def test_no_name_covers_another_in_a_dag(tab, address):
    visit(tab, address, "dags", data="example")
    graph = tab.locator(".panel", has=tab.locator(".name")).first
    assert names_in(graph) == set(read_table(example_path("house_votes_1984")))


def test_a_tip_does_not_outlive_its_frame(tab, address):
    visit(tab, address, "topics")
    tip = tab.locator(".tip")
    tab.mouse.move(*centre(tab.locator('.panel:not(.waiting) [data-key="topic 0"]').first))
    expect(tip).to_contain_text("topic A")
    tab.keyboard.press("Home")
    expect(tip.filter(visible=True, has_text="topic A")).to_have_count(0)
