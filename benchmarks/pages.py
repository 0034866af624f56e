"""The pages in Chromium, beside a bare Streamlit page with as many Plotly charts."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from shutil import copytree

from playwright.sync_api import Browser, Page

from tests.browsing import DRAWN, PLAYER, ROOT, SCREEN, chromium, serving, settle, visit

from .harness import Table

PAGES = ["experts", "trees", "chordal", "coins", "transport", "topics", "lab"]
CHANGES, LAUNCHES = 7, 3
BARE_APP = """
import numpy as np, plotly.graph_objects as go, streamlit as st
seed = st.sidebar.number_input("Seed", 0)
for index, column in enumerate(st.columns(int(st.query_params.get("charts", 1)))):
    walk = np.random.default_rng([seed, index]).normal(size=200).cumsum()
    column.plotly_chart(go.Figure(go.Scatter(y=walk)), key=str(index))
"""
# Each reads something that changes once the whole picture is redrawn.
OUR_PICTURE = f"document.querySelector('{DRAWN}').dataset.drawn"
BARE_PICTURE = "[...document.querySelectorAll('.js-line')].at(-1).getAttribute('d')"
STOPWATCH = """() => {{
    const before = {picture};
    window.wait = new Promise((done) => addEventListener("keydown", (event) => {{
        const check = () => {picture} === before
            ? requestAnimationFrame(check) : done((performance.now() - event.timeStamp) / 1000);
        check();
    }}, {{ once: true, capture: true }}));
}}"""
FRAME_RATE = f"""async () => {{
    const {{ timeline }} = {PLAYER}, frame = () => new Promise(requestAnimationFrame);
    timeline.toggle();
    const start = await frame();
    let frames = 0, now = start;
    while (timeline.playing && now - start < 5000) [now, frames] = [await frame(), frames + 1];
    return 1000 * frames / (now - start);
}}"""


def _wait_after_change(tab: Page, picture: str) -> float:
    """The median time from the key that sends a new value to the frame that shows it."""
    waits = []
    for change in range(1, CHANGES + 1):
        if (seed := tab.locator("input[aria-label=Seed]")).count():
            seed.evaluate("input => input.closest('details')?.setAttribute('open', '')")
            seed.fill(str(10 * change))
        else:
            tab.locator("textarea").first.fill(f"0.1: 4\n0.55: {change + 2}\n0.9: 4")
            tab.keyboard.down("Control")
        tab.evaluate(STOPWATCH.format(picture=picture))
        tab.keyboard.press("Enter")
        tab.keyboard.up("Control")
        waits.append(tab.evaluate("wait"))
        settle(tab)
    return statistics.median(waits)


def _launch(
    browser: Browser, command: tuple[str, ...], folder: Path, path: str, ready: str
) -> float:
    times = []
    for _ in range(LAUNCHES):
        tab, start = browser.new_page(viewport=SCREEN), time.perf_counter()
        with serving(*command, folder=folder) as (address, _):
            tab.goto(f"{address}/{path}", wait_until="commit")
            tab.wait_for_function(f"document.querySelector('{ready}')", timeout=120_000)
            times.append(time.perf_counter() - start)
        tab.close()
    return statistics.median(times)


def report(data: Path | None) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        (folder / "bare.py").write_text(BARE_APP)
        copytree(ROOT / ".streamlit", folder / ".streamlit")
        bare = sys.executable, "-m", "streamlit", "run", "bare.py"
        rows, charts = [], {"": 1}
        with serving() as (ours, _), serving(*bare, folder=folder) as (theirs, _):
            tab = browser.new_page(viewport=SCREEN)
            for page in PAGES:
                visit(tab, ours, page)
                tab.wait_for_timeout(8000 if page == PAGES[0] else 0)  # Libraries load meanwhile.
                charts[page] = tab.locator(".panel:not(.waiting)").count()
                moves = tab.evaluate(f"{PLAYER}.timeline.last")
                rate = tab.evaluate(FRAME_RATE) if moves else "still"
                wait = _wait_after_change(tab, OUR_PICTURE)
                tab.goto(f"{theirs}/?charts={charts[page]}")
                tab.wait_for_function(
                    f"document.querySelectorAll('.js-line').length == {charts[page]}"
                )
                floor = _wait_after_change(tab, BARE_PICTURE)
                rows.append([page, charts[page], wait, floor, wait / floor, rate])
            visit(tab, ours, "trees", variables=12, rounds=2000)
            rows.append(
                ["trees, 12 variables and 2,000 rounds", 5, "", "", "", tab.evaluate(FRAME_RATE)]
            )
            tab.close()
        yield Table(
            "Pages",
            f"Headless Chromium at 1280 × 720, with no GPU. The wait is the median of {CHANGES} "
            "uncached changes to each page's default, until the main picture is redrawn. The bare "
            "page draws as many 200-point lines, with the same Streamlit settings.",
            ["page", "charts", "wait, s", "bare page, s", "ratio", "playback, frames a second"],
            rows,
        )
        rows = []
        for page, ready in [
            ("", "img[src^=data]"),
            ("experts", DRAWN),
            ("trees", DRAWN),
            ("coins", DRAWN),
        ]:
            took = _launch(browser, (), ROOT, page, ready)
            floor = _launch(browser, bare, folder, f"?charts={charts[page]}", ".js-line")
            rows.append([page or "home", took, floor, took / floor])
        yield Table(
            "Launch",
            f"From starting the server to the first picture, in a new tab; median of {LAUNCHES}.",
            ["page", "Hedgerow, s", "bare app, s", "ratio"],
            rows,
        )
