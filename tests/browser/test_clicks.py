import sys

from browsing import serving, visit
from playwright.sync_api import expect


def test_python_hears_a_click_or_a_key_and_the_player_keeps_its_frame(tab):
    command = sys.executable, "-m", "streamlit", "run", "tests/browser/clicking.py"
    with serving(*command) as (address, _):
        visit(tab, address, "")
        tab.get_by_label("Frame").fill("1")
        edge = tab.get_by_role("button", name='"edge"').bounding_box()
        tab.mouse.click(edge["x"] + 100, edge["y"] + edge["height"] / 2 + 5)  # a near miss
        expect(tab.locator("figcaption")).to_have_text('"edge"')
        tab.get_by_role("button", name="The bar").press("Enter")
        expect(tab.locator("figcaption")).to_have_text("bar")
        tab.wait_for_url("**chosen=bar")
        expect(tab.get_by_role("button", name="The bar")).to_be_focused()
        tab.keyboard.press("Shift+Tab")
        tab.keyboard.press("Space")
        expect(tab.locator("figcaption")).to_have_text('"edge"')
        expect(tab.locator("output")).to_have_text("b")
