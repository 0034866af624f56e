from browsing import settle, visit
from playwright.sync_api import expect


def test_a_clicked_edge_shows_its_rows_and_can_be_required(tab, address):
    visit(tab, address, "dags", rounds=2000)
    tab.get_by_role("button", name="smoker and cancer").or_(
        tab.get_by_role("button", name="cancer and smoker")
    ).click()
    expect(tab.locator(".hedgerow-player")).to_contain_text("blue is more than by chance")
    settle(tab)
    tab.get_by_text("Require smoker → cancer").click()
    expect(tab.locator("p.notes")).to_contain_text("You required smoker → cancer.")
    tab.wait_for_url("**/dags?*rules=2%3E3*")
