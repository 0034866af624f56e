import pandas as pd
from browsing import downloaded, settle, visit
from playwright.sync_api import expect

from hedgerow.core import load


def test_a_click_fixes_or_frees_a_state_and_the_link_follows(tab, address, tmp_path):
    visit(tab, address, "ask")
    answer = tab.locator("p.answer")
    tab.get_by_role("button", name="earthquake = yes is known").click()
    expect(answer).to_contain_text("given alarm = yes, the chance of burglary = yes is 37.4%")
    tab.get_by_role("button", name="alarm = yes is known").click()
    expect(answer).to_contain_text("with nothing known")
    tab.wait_for_url("**given=*")
    tab.reload()
    expect(answer).to_contain_text("with nothing known")
    tab.get_by_role("button", name="Ask about alarm").click()
    tab.get_by_role("button", name="John calls = yes:").click()
    expect(answer).to_contain_text("given John calls = yes, the chance of alarm = yes is 4.3%")
    settle(tab)

    bars = pd.read_csv(downloaded(tab, tab.get_by_role("button", name="CSV"), tmp_path / "bars"))
    saved = downloaded(tab, tab.get_by_role("button", name="The model"), tmp_path / "model")
    beliefs = load(saved).query(given={"John calls": "yes"})
    assert abs(bars["given what is known"] - pd.concat(beliefs).to_numpy()).max() < 1e-12
