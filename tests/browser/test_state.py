from urllib.parse import parse_qsl, urlsplit

import pytest
from browsing import DRAWN, downloaded, go_to, serving, settle, visit
from playwright.sync_api import expect

from hedgerow.core import example_path


def link(tab):
    return dict(parse_qsl(urlsplit(tab.url).query))


def test_controls_and_presets_write_a_link_that_reproduces_the_page(new_tab, address):
    tab = new_tab()
    visit(tab, address, "trees")
    tab.get_by_text("A tree settles").click()
    expect(tab.locator(".answer")).to_contain_text("After 500 rounds")
    tab.get_by_test_id("stNumberInputStepUp").click()
    tab.wait_for_url("**seed=1*")
    settle(tab)
    assert link(tab) == {"strength": "0.5", "rounds": "500", "seed": "1"}
    other = new_tab()
    visit(other, address, "trees", **link(tab))
    assert other.locator(".answer").inner_text() == tab.locator(".answer").inner_text()
    tab.go_back()
    expect(tab.get_by_role("spinbutton", name="Seed")).to_have_value("0")


def test_an_upload_survives_a_page_switch_and_a_bad_file_and_is_private(new_tab, address):
    tab = new_tab()
    visit(tab, address, "trees", data="upload")
    votes = example_path("house_votes_1984").read_bytes().splitlines(keepends=True)
    file = {"name": "votes.csv", "mimeType": "text/csv", "buffer": b"".join(votes[:301])}
    tab.locator("input[type=file]").set_input_files(file)
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds")
    go_to(tab, "Experts")
    go_to(tab, "Home")
    go_to(tab, "Trees")
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds")
    tab.locator("input[type=file]").set_input_files({**file, "buffer": bytes(range(256)) * 9})
    expect(tab.get_by_test_id("stAlertContentError")).to_be_visible(timeout=60_000)
    settle(tab)
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds")
    other = new_tab()
    visit(other, address, "trees", data="upload")
    assert "After 240 rounds" not in other.locator(".answer").inner_text()


@pytest.mark.parametrize("pause", [60, 200, 400])
def test_quick_steps_of_a_slider_are_all_kept(tab, address, pause):
    visit(tab, address, "trees", seed=pause)
    tab.get_by_text("A tree settles").click()
    tab.wait_for_url("**strength=0.5*")
    settle(tab)
    slider = tab.get_by_role("slider", name="Strength")
    for _ in range(6):
        slider.press("ArrowLeft")
        tab.wait_for_timeout(pause)
    tab.wait_for_url(lambda url: "strength" not in url)  # 0.2, the default
    settle(tab)
    expect(slider).to_have_value("0.2")


def test_a_slider_steps_off_a_value_between_its_rungs(tab, address):
    visit(tab, address, "trees", rounds=177)
    slider = tab.get_by_role("slider", name="Rounds")
    slider.press("ArrowRight")
    tab.wait_for_url("**rounds=200*")
    settle(tab)
    expect(slider).to_have_attribute("aria-valuetext", "200")


def test_each_gesture_is_one_step_of_history(tab, address):
    def steps():
        return tab.evaluate("navigation.entries().length")

    visit(tab, address, "trees", seed=0, rounds=20)
    assert steps() == 1
    go_to(tab, "Lab")
    tab.get_by_role("link", name="Open the best setting").click()
    tab.wait_for_url("**/trees?*")
    tab.wait_for_selector(DRAWN)
    settle(tab)
    best = link(tab)
    assert steps() == 3
    go_to(tab, "Coins")
    go_to(tab, "Trees")
    assert steps() == 5
    assert link(tab).items() <= best.items()
    assert link(tab)
    tab.go_back()
    expect(tab).to_have_title("Coins · Hedgerow")


def test_downloads_outlive_a_restart_of_the_server(tab, tmp_path):
    with serving() as (address, _):
        visit(tab, address, "trees", rounds=20)
        before = downloaded(tab, tab.get_by_role("button", name="CSV"), tmp_path / "before.csv")
    with serving(port=urlsplit(address).port):
        tab.wait_for_selector("[data-test-script-state=running]")
        settle(tab)
        after = downloaded(tab, tab.get_by_role("button", name="CSV"), tmp_path / "after.csv")
    assert after.read_bytes() == before.read_bytes()
