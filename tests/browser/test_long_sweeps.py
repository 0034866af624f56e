import re

import pandas as pd
import psutil
import pytest
from browsing import DRAWN, serving, settle, visit
from playwright.sync_api import expect

LONG = "lab?learner=coins&and=coins&seeds=50"


@pytest.fixture(scope="module")
def app(browser):
    with serving() as (address, server):
        yield address, psutil.Process(server.pid)


def trials_done(tab):
    return int(re.search(r"(\d+) of 750 trials", tab.get_by_test_id("stMain").inner_text())[1])


def start(tab, address, seed):
    tab.goto(f"{address}/{LONG}&seed={seed}")
    tab.wait_for_selector(DRAWN)
    tab.get_by_text(re.compile(r"Over [2-9] seeds")).wait_for()


def falls_idle(tab, server):
    """Whether the server and its workers come to a second in which they do next to nothing."""

    def work():
        return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children(recursive=True)])

    for _ in range(15):
        before = work()
        tab.wait_for_timeout(1000)
        if work() - before < 0.05:
            return True
    return False


def test_stop_keeps_the_results_and_frees_the_cores(tab, app):
    start(tab, app[0], seed=0)
    expect(tab.get_by_test_id("stProgress")).to_contain_text("left")
    tab.get_by_role("button", name="Stop").last.click()
    tab.get_by_role("button", name="Resume").wait_for()
    assert falls_idle(tab, app[1])
    with tab.expect_download() as download:
        tab.get_by_role("button", name="CSV").click()
    saved = pd.read_csv(download.value.path())
    assert list(saved.columns) == ["tosses", "coins", "seed", "tran", "error"]
    assert 30 <= len(saved) == trials_done(tab) < 750
    tab.get_by_role("button", name="Resume").click()
    tab.wait_for_selector("[data-testid=stProgress]")
    while trials_done(tab) == len(saved):
        tab.wait_for_timeout(200)


def test_leaving_or_closing_the_page_frees_the_cores(new_tab, app):
    leaving, closing = new_tab(), new_tab()
    start(leaving, app[0], seed=1)
    start(closing, app[0], seed=2)
    leaving.get_by_role("link", name="Home").click()
    closing.close()
    assert falls_idle(leaving, app[1])


def test_one_click_opens_the_best_setting_on_the_same_upload(tab, app):
    visit(tab, app[0], "lab", data="upload", seeds=1, eta_values="0.05")
    rows = "".join(f"{n % 2},{n % 4 // 2 ^ n % 2},{n % 3}\n" for n in range(200))
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": f"a,b,c\n{rows}".encode()}
    tab.locator("input[type=file]").set_input_files(file)
    tab.get_by_text(re.compile(r"η = 0.05: 2\.\d+")).wait_for()
    settle(tab)
    tab.get_by_role("link", name="Open the best setting").click()
    tab.wait_for_url("**/trees?*eta=0.05*")
    expect(tab.locator("p.answer")).to_contain_text("After 160 rounds over 3 trees", timeout=90_000)
    expect(tab.get_by_test_id("stAlert")).to_have_count(0)
