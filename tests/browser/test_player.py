import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyagrum
import pytest
from browsing import DRAWN, PLAYER, downloaded, settle, visit
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import maximum_filter

from hedgerow.ui.shell.links import presets_of


def pictures(tab):
    return [layer.inner_html() for layer in tab.locator(".marks").all()]


def test_playing_and_scrubbing_move_every_view_without_the_server(tab, address):
    sent = []
    tab.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visit(tab, address, "trees")
    finished = pictures(tab)
    sent.clear()
    tab.get_by_role("button", name="Play").click()
    tab.wait_for_function(f"{PLAYER}.timeline.time > 2 && {PLAYER}.timeline.playing")
    tab.get_by_role("button", name="Pause").click()
    tab.get_by_label("Frame").fill("5")
    expect(tab.locator(".timeline output")).to_contain_text("Round 5:")
    assert all(now != before for now, before in zip(pictures(tab), finished, strict=True))
    assert sent == []


def test_hovering_over_an_edge_lights_it_in_the_heat_map(tab, address):
    visit(tab, address, "trees", shape="star")
    tab.locator(".marks").nth(2).locator('[data-key="edge 0 3"]').first.hover(force=True)
    assert tab.locator(".marks").first.locator(".lit").count() == 2
    expect(tab.locator(".tip")).to_contain_text("A – D: ")


def test_an_exported_animation_plays_with_no_server(new_tab, address, tmp_path):
    tab = new_tab()
    visit(tab, address, "trees")
    path = downloaded(tab, tab.get_by_role("button", name="Animation"), tmp_path / "trees.html")
    alone = new_tab(offline=True)
    alone.goto(path.as_uri())
    alone.wait_for_selector(DRAWN, state="attached")
    finished = pictures(alone)
    alone.keyboard.press("Space")
    alone.wait_for_function(f"{PLAYER}.timeline.time > 2 && {PLAYER}.timeline.playing")
    assert len(finished) == 5
    assert pictures(alone) != finished


@pytest.mark.parametrize(
    ("name", "preset"),
    [("experts", "Three outcomes"), ("transport", presets_of("transport")[1].name)],
)
def test_an_export_matches_the_screen_after_a_change_of_preset(
    new_tab, address, tmp_path, name, preset
):
    def ink(image, box):
        return np.asarray(image.convert("L").crop(box)) < 200

    tab = new_tab(device_scale_factor=3)
    visit(tab, address, name)
    tab.locator(".st-key-presets").get_by_text(preset).click()
    tab.wait_for_url("**=*")
    settle(tab)
    for panel in tab.locator(".panel:not(.waiting)").all():
        tab.mouse.move(0, 0)
        screen = Image.open(io.BytesIO(panel.locator(".stage").screenshot()))
        button = panel.get_by_title("Download as SVG")
        drawing = ElementTree.parse(downloaded(tab, button, tmp_path / "panel.svg"))
        shift = re.findall(r"\d+", drawing.find("{*}g").get("transform"))
        left, top = (3 * int(pixels) for pixels in shift)
        button = panel.get_by_title("Download as PNG")
        exported = Image.open(downloaded(tab, button, tmp_path / "panel.png"))
        button.blur()
        width, height = screen.width - 6, screen.height - 6  # A screenshot is rounded outwards.
        seen = ink(screen, (0, 0, width, height))
        saved = ink(exported, (left, top, left + width, top + height))
        for one, other in (seen, saved), (saved, seen):  # to within two pixels of the page
            assert (one & ~maximum_filter(other, 13)).sum() < 0.002 * one.sum()


def test_charts_stay_when_new_data_overtakes_their_first(tab, address):
    """Streamlit then cleans up after the first, though the player is still on the page."""
    tab.add_init_script("""
        window.gate = new Promise((open) => (window.openGate = open));
        window.Blob = class extends Blob {
            constructor(parts, options) {
                const held = options?.type === "text/javascript";
                super(held ? ["await gate;", ...parts] : parts, options);
            }
        };
    """)
    tab.goto(f"{address}/trees")
    tab.locator("[class*=st-key-player] .stBidiComponent").wait_for(state="attached")
    tab.get_by_test_id("stNumberInputStepUp").click()
    tab.wait_for_url("**seed=1*")
    settle(tab)
    tab.evaluate("openGate()")
    tab.wait_for_selector(DRAWN)
    settle(tab)
    assert tab.locator(".marks path[d]").count() > 0


def test_figures_numbers_and_networks_download(tab, address, tmp_path):
    visit(tab, address, "trees", view="Sampled trees")
    picture = downloaded(tab, tab.get_by_title("Download as SVG").first, tmp_path / "graph.svg")
    assert {"A", "J", "true edge"} <= set(ElementTree.parse(picture).getroot().itertext())
    image = Image.open(
        downloaded(tab, tab.get_by_title("Download as PNG").first, tmp_path / "a.png")
    )
    assert len(image.getcolors(10**6)) > 50

    def fetch(name, file):
        return downloaded(tab, tab.get_by_role("button", name=name).first, tmp_path / file)

    numbers = pd.read_csv(io.BytesIO(fetch("CSV", "numbers.csv").read_bytes()))
    assert numbers.filter(like=" – ").dropna().sum(axis=1).to_numpy() == pytest.approx(9)
    assert pyagrum.loadBN(str(fetch("BIF", "network.bif"))).sizeArcs() == 9
    assert pd.read_csv(fetch("final mixture", "rows.csv")).shape == (1000, 10)
    graph = tab.frame_locator("iframe")
    expect(graph.locator("canvas")).to_be_visible()
    expect(graph.locator("h3")).to_contain_text("P(J | ")


@pytest.mark.parametrize("name", ["trees", "coins"])
def test_later_panels_belong_to_the_settings_on_screen(new_tab, address, name):
    def second_frame(tab):
        tab.get_by_label("Frame").fill("1")
        drawn = "({ plot, spec }) => [plot.data.map((trace) => trace.y), spec.marks]"
        return tab.evaluate(f"JSON.stringify({PLAYER}.panels.map({drawn}))")

    tab, direct = new_tab(), new_tab()
    visit(tab, address, name, seed=1)
    first = second_frame(tab)
    for seed in "2", "3", "4":  # with no pause for any to be drawn
        tab.get_by_role("spinbutton", name="Seed").fill(seed)
        tab.keyboard.press("Enter")
    visit(direct, address, name, seed=4)
    tab.wait_for_url("**seed=4*")
    settle(tab)
    assert first != second_frame(tab) == second_frame(direct)
    assert tab.locator(".panel.stale, .panel.waiting").count() == 0


def test_play_waits_for_frames_that_are_still_to_come(tab, address):
    visit(tab, address, "coins")
    states = tab.evaluate(f"""() => {{
        const player = {PLAYER}, {{ timeline, scene }} = player, [whole] = scene.panels;
        player.fill({{ 0: {{ ...whole, draft: true, shown: [false] }} }});
        timeline.toggle();
        const early = [timeline.playing, timeline.time === timeline.last];
        player.fill({{ 0: whole }});
        return [...early, timeline.playing, timeline.time];
    }}""")
    assert states == [False, True, True, 0]


def test_an_exported_animation_has_the_score_that_came_later(tab, address, tmp_path):
    visit(tab, address, "topics", pca=1, documents=1000, letters=30)
    path = downloaded(tab, tab.get_by_role("button", name="Animation"), tmp_path / "topics.html")
    assert re.search(r"Plain PCA: \d\.\d{3}\.", path.read_text(encoding="utf-8"))
