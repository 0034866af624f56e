from browsing import DRAWN, SCREEN, settle
from playwright.sync_api import expect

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
    tab.get_by_role("link", name="Take the tour").first.click()
    for step, link in [(1, "Next"), (2, "Next"), (3, "Next"), (4, "Back"), (3, None)]:
        expect(tab.locator(".st-key-tour")).to_contain_text(f"{step} of {stops}.")
        settle(tab)
        assert ("stream=adversary" in tab.url) == (step == 3)
        if link:
            tab.get_by_role("link", name=link).click()
