"""Each gesture, by mouse and by keyboard, from the picture to the link."""

from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from browsing import DRAWN, centre, settle, visit
from playwright.sync_api import expect

from hedgerow.core.mixtures.typed import read_mixture
from hedgerow.viz.transport.editing import with_handles
from hedgerow.viz.transport.picture import plan_picture


def mark(tab, key):
    return tab.locator(f'.touchable[data-key="{key}"]').first


def link(tab):
    return dict(parse_qsl(urlsplit(tab.url).query))


def points(tab, name):
    """The link's mixture, as rows of a point's numbers and then its weight."""
    lines = link(tab)[name].replace(";", "\n").replace(":", "").splitlines()
    return [[float(word) for word in line.split()] for line in lines]


@contextmanager
def answered(tab):
    before = tab.url
    yield
    tab.wait_for_url(lambda url: url != before)
    settle(tab)


def drag(tab, key, across, down):
    """The mark is under the pointer before Python has heard of it."""
    x, y = centre(mark(tab, key))
    with answered(tab):
        tab.mouse.move(x, y)
        tab.mouse.down()
        tab.mouse.move(x + across, y + down, steps=2)
        assert centre(mark(tab, key))[0] == pytest.approx(x + across, abs=1)
        tab.mouse.up()
    return x + across, y + down


def press(tab, key, button):
    with answered(tab):
        mark(tab, key).press(button)


def click(tab, *keys, count=1):
    with answered(tab):
        for key in keys:
            tab.mouse.click(*centre(mark(tab, key)), click_count=count)


def test_mass_is_moved_resized_added_and_removed(tab, address):
    visit(tab, address, "transport")
    top = tab.locator(".grid").bounding_box()["y"]
    drag(tab, "P 0 top", 40, 30)
    assert tab.locator(".grid").bounding_box()["y"] == top, "leaving the preset moves nothing"
    bias, weight = points(tab, "p")[0]
    assert bias > 0.15
    assert weight < 0.35
    press(tab, "P 0 top", "ArrowRight")
    assert points(tab, "p")[0] == pytest.approx([bias + 0.01, weight])
    expect(mark(tab, "P 0 top")).to_be_focused()
    press(tab, "P 0 top", "Shift+ArrowUp")
    assert points(tab, "p")[0][1] > weight
    press(tab, "P 0 top", "Delete")
    click(tab, "P 0 top", count=2)
    assert points(tab, "p") == [[0.9, 1]]
    press(tab, "P new", "Enter")
    drag(tab, "P new", -200, 80)
    assert len(points(tab, "p")) == 3

    visit(tab, address, "transport", space="triangle", q3="5 1 4; 4 5 1; 1 4 5")
    dropped = drag(tab, "P 0 centre", 40, -30)
    assert centre(mark(tab, "P 0 centre")) == pytest.approx(dropped, abs=4)
    drag(tab, "P 0 rim", 8, 0)
    assert (weight := points(tab, "p3")[0][3]) > 0.5
    press(tab, "P 0 rim", "ArrowLeft")
    assert points(tab, "p3")[0][3] < weight
    click(tab, "Q new")
    press(tab, "Q 0 centre", "Delete")
    assert len(points(tab, "q3")) == 3


def test_the_challenge_sets_your_cost_beside_the_best(tab, address):
    visit(tab, address, "transport", lesson="challenge", p="0;1", q="0.1;0.9")
    click(tab, "P 0", "Q 1")
    mark(tab, "P 1").press("Enter")
    press(tab, "Q 0", "Enter")
    expect(tab.locator("p.answer")).to_contain_text("costs 0.9000, and the best 0.1000")
    click(tab, "undo")
    assert link(tab)["moves"] == "0-1"


def test_the_truth_of_the_coins_is_dragged(tab, address):
    visit(tab, address, "coins", coins=1000, rival="none")
    drag(tab, "part 0", -30, 0)
    assert points(tab, "spikes")[0][0] < 0.75
    assert points(tab, "spikes")[0][1] == pytest.approx(0.3, abs=0.002)
    press(tab, "part 1", "Shift+ArrowLeft")
    assert points(tab, "hills")[0][0] < 0.25


def test_the_adversary_chooses_the_outcomes(tab, address):
    visit(tab, address, "experts", adversary=1)
    click(tab, "T")
    press(tab, "H", "Enter")
    assert link(tab)["outcomes"] == "HTH"
    expect(tab.locator("output")).to_contain_text("Round 3: heads")
    click(tab, "undo")
    expect(tab.locator("p.answer")).to_contain_text("After 2 rounds")


def test_edges_come_and_go_and_dragged_nodes_stay(tab, address):
    visit(tab, address, "chordal", shape="path", variables=4, rounds=100)
    edge = tab.locator('[data-key="edge 0 1"]:visible').first
    before = edge.get_attribute("d")
    dropped = drag(tab, "node 0", 30, 10)
    assert edge.get_attribute("d") != before
    press(tab, "node 1", "Shift+ArrowRight")
    assert link(tab)["nodes"].count(",") == 1
    tab.reload()
    tab.wait_for_selector(DRAWN)
    settle(tab)
    assert centre(mark(tab, "node 0")) == pytest.approx(dropped, abs=2)

    click(tab, "node 0", "node 3")
    expect(tab.get_by_text("a cycle with no chord")).to_be_visible()
    mark(tab, "node 0").press("Enter")
    press(tab, "node 2", "Enter")
    expect(tab.locator("p.answer")).to_contain_text("10 orientations")
    expect(mark(tab, "node 2")).to_be_focused()
    mark(tab, "node 0").press("Enter")
    press(tab, "node 2", "Enter")
    expect(tab.get_by_text("a cycle with no chord")).to_be_visible()
    expect(mark(tab, "node 2")).to_be_focused()
    click(tab, "node 0", count=2)
    assert link(tab)["nodes"].startswith("1:")


def test_a_finger_drags_pairs_and_zooms(new_tab, address):
    tab = new_tab(has_touch=True, is_mobile=True)
    tab.set_viewport_size({"width": 390, "height": 844})
    visit(tab, address, "chordal", shape="path", variables=4, rounds=100)
    boxes = [panel.bounding_box() for panel in tab.locator(".panel").all()]
    assert {box["x"] for box in boxes} == {boxes[0]["x"]}, "the panels stack"

    screen, (x, y) = tab.context.new_cdp_session(tab), centre(mark(tab, "node 0"))
    with answered(tab):
        for kind, down in ("Start", [0]), ("Move", [20]), ("Move", [40]), ("End", []):
            fingers = [{"x": x, "y": y + each} for each in down]
            screen.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers}
            )
    assert centre(mark(tab, "node 0")) == pytest.approx((x, y + 40), abs=2)
    with answered(tab):
        for key in "node 0", "node 2":
            tab.touchscreen.tap(*centre(mark(tab, key)))
    assert link(tab)["joined"] == "0-2"
    tab.get_by_title("Zoom in").first.tap()
    expect(tab.locator(".magnified")).to_have_count(1)


def test_a_saved_picture_has_nothing_to_touch(tab, tmp_path):
    mixtures = {name: read_mixture(name, "0.5") for name in "PQ"}
    with_handles(plan_picture("0.5", "0.5", 1), mixtures).save(tmp_path / "plan.html")
    tab.goto((tmp_path / "plan.html").as_uri())
    tab.wait_for_selector(DRAWN)
    assert tab.locator('[data-key="piece 0"]').count() > 0
    assert tab.locator('.touchable, [data-key="P new"]').count() == 0
