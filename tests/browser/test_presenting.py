"""Presenter mode, a clicker's keys and the tours."""

from browsing import DRAWN, PLAYER, SCREEN, settle, visit
from playwright.sync_api import expect

from hedgerow.ui.lessons.files import tour_named
from hedgerow.ui.shell.tours import link_of

STOPS = tour_named("networks").stops


def follows_a_clicker(tab):
    keys = {"Home": 0, "ArrowRight": 1, "PageDown": 2, "ArrowLeft": 1, "PageUp": 0}
    for key, frame in keys.items():
        tab.keyboard.press(key)
        assert tab.get_by_label("Frame").first.input_value() == str(frame)


def at_stop(tab, number):
    expect(tab.locator(".st-key-tour")).to_contain_text(f"{number} of {len(STOPS)}.")
    tab.wait_for_selector(DRAWN)
    settle(tab)


def test_presenter_mode_by_keyboard_alone(tab, address):
    visit(tab, address, "trees", rounds=20)
    tab.keyboard.press("Tab")
    tab.get_by_label("Present").press("Space")
    tab.wait_for_url("**present=1*")
    settle(tab)
    expect(tab.get_by_test_id("stSidebar")).to_be_hidden()
    tab.wait_for_function(f"{PLAYER}.element.clientHeight > {0.8 * SCREEN['height']}")
    follows_a_clicker(tab)
    tab.keyboard.press("Space")
    assert tab.evaluate(f"{PLAYER}.timeline.playing")
    expect(tab.get_by_label("Present")).to_be_checked()
    tab.keyboard.press("Escape")
    tab.wait_for_url(lambda url: "present" not in url)
    expect(tab.get_by_test_id("stSidebar")).to_be_visible()


def test_a_clicker_works_whichever_button_has_the_focus(tab, address):
    visit(tab, address, "trees", rounds=20, tour="networks", stop=4)
    tab.keyboard.press("Tab")
    for role, name in ("button", "Step back"), ("link", "Next"), ("combobox", "Speed"):
        tab.get_by_role(role, name=name).focus()
        follows_a_clicker(tab)


def test_a_clicker_turns_the_stops_of_a_tour_and_shows_their_views(tab, address):
    visit(tab, address, STOPS[0].page, **link_of("networks", 1), present="true")
    tab.keyboard.press("End")
    tab.keyboard.press("PageDown")
    at_stop(tab, 2)
    expect(tab.get_by_test_id("stSidebar")).to_be_hidden()
    tab.keyboard.press("Home")
    tab.keyboard.press("PageUp")
    at_stop(tab, 1)
    number, stop = next(each for each in enumerate(STOPS, 1) if "view" in each[1].settings)
    visit(tab, address, stop.page, **link_of("networks", number))
    expect(tab.locator(".hedgerow-player").last).to_be_in_viewport(ratio=0.9)
    expect(tab.get_by_text(f"{number} of {len(STOPS)}.")).to_be_in_viewport()
    tab.get_by_role("link", name="Next").click()
    at_stop(tab, number + 1)
    expect(tab.locator(".answer").first).to_be_in_viewport()


def test_a_tour_ends_when_it_is_done_or_closed(tab, address):
    last = STOPS[-1]
    visit(tab, address, last.page, **link_of("networks", len(STOPS)), present=1)
    tab.get_by_role("link", name="Done").click()
    tab.locator(f".st-key-card-{last.page} a").click()
    expect(tab.locator(".st-key-presets")).to_be_visible()
    expect(tab.get_by_test_id("stSidebar")).to_be_visible()
    expect(tab.locator(".st-key-tour")).to_have_count(0)
    visit(tab, address, last.page, **link_of("networks", len(STOPS)))
    tab.get_by_role("button", name="✕").click()
    expect(tab.locator(".st-key-presets")).to_be_visible()
    tab.wait_for_url(lambda url: "tour" not in url and "stop" not in url)
