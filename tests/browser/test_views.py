from browsing import settle, visit
from playwright.sync_api import expect


def test_the_code_comes_into_sight_and_can_be_copied(new_tab, address):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"])
    visit(tab, address, "trees", rounds=20)
    tab.get_by_text("Show the code").click()
    expect(tab.get_by_test_id("stCode")).to_be_in_viewport(ratio=0.9)
    tab.get_by_test_id("stCode").hover()
    tab.get_by_role("button", name="Copy to clipboard").click()
    assert tab.evaluate("navigator.clipboard.readText()").startswith("from hedgerow.core")


def test_a_table_does_not_offer_a_csv_whose_cells_could_run(tab, address):
    visit(tab, address, "lab", view="Table", seeds=1)
    tab.get_by_test_id("stDataFrame").hover()
    settle(tab)
    expect(tab.get_by_role("button", name="Search")).to_be_visible()
    expect(tab.get_by_role("button", name="Download as CSV")).to_have_count(0)
