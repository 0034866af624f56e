from urllib.parse import parse_qsl, urlsplit

from browsing import settle, visit
from playwright.sync_api import expect

from hedgerow.core import example_path


def link(tab):
    return dict(parse_qsl(urlsplit(tab.url).query))


def go_to(tab, name):
    tab.get_by_test_id("stHeader").get_by_role("link", name=name).click()
    expect(tab).to_have_title(f"{name} · Hedgerow", timeout=60_000)
    settle(tab)


def test_controls_and_presets_write_a_link_that_reproduces_the_page(new_tab, address):
    tab = new_tab()
    visit(tab, address, "trees")
    tab.get_by_text("Weak edges").click()
    expect(tab.locator(".answer")).to_contain_text("After 100 rounds", timeout=60_000)
    tab.get_by_test_id("stNumberInputStepUp").click()
    tab.wait_for_url("**seed=1*")
    settle(tab)
    assert link(tab) == {"strength": "0.2", "rounds": "100", "seed": "1"}
    other = new_tab()
    visit(other, address, "trees", **link(tab))
    assert other.locator(".answer").inner_text() == tab.locator(".answer").inner_text()
    tab.go_back()
    expect(tab.get_by_role("spinbutton", name="Seed")).to_have_value("0", timeout=60_000)


def test_an_upload_survives_a_page_switch_and_a_bad_file_and_is_private(new_tab, address):
    tab = new_tab()
    visit(tab, address, "trees", data="upload")
    votes = example_path("house_votes_1984").read_bytes().splitlines(keepends=True)
    file = {"name": "votes.csv", "mimeType": "text/csv", "buffer": b"".join(votes[:301])}
    tab.locator("input[type=file]").set_input_files(file)
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds", timeout=60_000)
    go_to(tab, "Experts")
    go_to(tab, "Home")
    go_to(tab, "Trees")
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds", timeout=60_000)
    tab.locator("input[type=file]").set_input_files({**file, "buffer": bytes(range(256)) * 9})
    expect(tab.get_by_test_id("stAlertContentError")).to_be_visible(timeout=60_000)
    settle(tab)
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds")
    other = new_tab()
    visit(other, address, "trees", data="upload")
    assert "After 240 rounds" not in other.locator(".answer").inner_text()
