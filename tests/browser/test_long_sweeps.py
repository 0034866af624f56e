import re

import pandas as pd
import psutil
import pytest
from browsing import DRAWN, serving, settle, visit
from playwright.sync_api import expect

# Minutes of work on the two cores that it is given, however quick the machine.
LONG = (
    "lab?learner=topics&vary=length&length_values=15,19,25,40,60&and=k&k_values=5,6,7,8,9,10,11,12"
)
TRIALS = 2000


@pytest.fixture(scope="module")
def app(browser):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "2")
        with serving() as (address, server):
            yield address, psutil.Process(server.pid)


def trials_done(tab):
    said = re.search(rf"([\d,]+) of {TRIALS:,} trials", tab.get_by_test_id("stMain").inner_text())
    return int(said[1].replace(",", "")) if said else 0


def goes_past(tab, trials):
    for _ in range(450):
        if trials_done(tab) > trials:
            return
        tab.wait_for_timeout(200)
    pytest.fail(f"The sweep stays at {trials} trials: {tab.get_by_test_id('stMain').inner_text()}")


def start(tab, address, seed):
    tab.goto(f"{address}/{LONG}&documents=8000&seeds=50&seed={seed}")
    tab.wait_for_selector(DRAWN)
    goes_past(tab, max(trials_done(tab), 30))


def falls_idle(tab, server):
    """Whether the server and its workers come to a second in which they do next to nothing."""

    def work():
        return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children(recursive=True)])

    for _ in range(120):
        before = work()
        tab.wait_for_timeout(1000)
        if work() - before < 0.05:
            return True
    return False


def test_each_update_of_a_running_sweep_arrives_whole(tab, app):
    """Streamlit drops what a run has not sent when the next one starts."""
    frames = []
    tab.on("websocket", lambda socket: socket.on("framereceived", lambda got: frames.append(got)))
    start(tab, app[0], seed=3)
    for _ in range(12):
        goes_past(tab, trials_done(tab))
    begun = sum(b'class="answer"' in frame for frame in frames)
    assert begun >= 12
    assert sum(b"download-sweep.csv" in frame for frame in frames) >= begun - 2


def test_stop_keeps_the_results_and_frees_the_cores(tab, app):
    start(tab, app[0], seed=0)
    expect(tab.get_by_test_id("stProgress")).to_contain_text("left")
    tab.get_by_role("button", name="Stop").last.click()
    tab.get_by_role("button", name="Resume").wait_for()
    assert falls_idle(tab, app[1])
    with tab.expect_download() as download:
        tab.get_by_role("button", name="CSV").click()
    saved = pd.read_csv(download.value.path())
    assert list(saved.columns) == ["length", "k", "seed", "tran", "error"]
    assert saved["tran"].between(0, 2).all()
    assert 30 <= len(saved) == trials_done(tab) < TRIALS
    tab.get_by_role("button", name="Resume").click()
    tab.wait_for_selector("[data-testid=stProgress]")
    goes_past(tab, len(saved))


def test_leaving_or_closing_the_page_frees_the_cores(new_tab, app):
    leaving, closing = new_tab(), new_tab()
    start(leaving, app[0], seed=1)
    start(closing, app[0], seed=2)
    leaving.get_by_role("link", name="Home").click()
    closing.close()
    assert falls_idle(leaving, app[1])
    start(leaving, app[0], seed=1)  # so it was idle with work left


def test_one_click_opens_the_best_setting_on_the_same_upload(tab, app):
    visit(tab, app[0], "lab", data="upload", seeds=1, eta_values="0.05")
    rows = "".join(f"{n % 2},{n % 4 // 2 ^ n % 2},{n % 3}\n" for n in range(200))
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": f"a,b,c\n{rows}".encode()}
    tab.locator("input[type=file]").set_input_files(file)
    tab.get_by_text(re.compile(r"η = 0.05: 2\.\d+")).wait_for()
    settle(tab)
    tab.get_by_role("link", name="Open the best setting").click()
    tab.wait_for_url("**/trees?*eta=0.05*")
    expect(tab.locator("p.answer")).to_contain_text("After 160 rounds over 16 rooted forests")
    expect(tab.get_by_test_id("stAlert")).to_have_count(0)


def test_a_change_made_while_a_link_opens_is_kept(tab, app):
    tab.goto(f"{app[0]}/lab?seeds=20&variables=30&seed=11")
    tab.get_by_role("textbox", name="Over").first.fill("200, 2000")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**rounds_values=200*")
    expect(tab.get_by_role("textbox", name="Over").first).to_have_value("200, 2000")
