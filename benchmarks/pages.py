"""The pages in Chromium, beside a bare Streamlit page with as many Plotly charts."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from shutil import copytree

from playwright.sync_api import Browser, Page

from tests.browsing import DRAWN, PLAYER, ROOT, SCREEN, centre, chromium, serving, settle, visit

from .harness import Table

PAGES = ["experts", "trees", "chordal", "coins", "transport", "topics", "lab"]
# The mark that is dragged on each page, and by how many pixels to the right each time.
DRAGS = {
    "transport": ("P 0 top", 6),
    "coins": ("part 0", -6),
    "trees": ("node 0", 6),
    "chordal": ("node 0", 6),
    "dags": ("node 0", 6),
}
CHANGES, LAUNCHES = 15, 5
BARE = sys.executable, "-m", "streamlit", "run", "bare.py"
BARE_APP = """
import numpy as np, plotly.graph_objects as go, streamlit as st
seed = st.sidebar.number_input("Seed", 0)
for index, column in enumerate(st.columns(int(st.query_params.get("charts", 1)))):
    walk = np.random.default_rng([seed, index]).normal(size=200).cumsum()
    column.plotly_chart(go.Figure(go.Scatter(y=walk)), key=str(index))
"""
# Each reads something that changes once a picture is redrawn.
OUR_PICTURE = f"document.querySelector('{DRAWN}').dataset.drawn"
BARE_PICTURE = "[...document.querySelectorAll('.js-line')].at(-1)?.getAttribute('d')"
STOPWATCH = """() => {{
    const before = {picture};
    window.wait = null;
    const player = document.querySelector(".hedgerow-player");
    window.watching ??= new MutationObserver(() => (window.lastDrawn = performance.now()));
    if (player) watching.observe(player, {{ attributeFilter: ["data-drawn"] }});
    addEventListener("{event}", (event) => {{
        window.pressed = event.timeStamp;
        const check = () => ({picture} ?? before) === before
            ? requestAnimationFrame(check) : (wait = (performance.now() - event.timeStamp) / 1000);
        check();
    }}, {{ once: true, capture: true }});
}}"""
FRAME_RATE = f"""async () => {{
    const {{ timeline }} = {PLAYER}, frame = () => new Promise(requestAnimationFrame);
    timeline.toggle();
    const start = await frame();
    let frames = 0, now = start;
    while (timeline.playing && now - start < 5000) [now, frames] = [await frame(), frames + 1];
    timeline.seek(timeline.last);
    return 1000 * frames / (now - start);
}}"""
DRAG_RATE = """async ([x, y]) => {
    const frame = () => new Promise(requestAnimationFrame), start = await frame();
    let frames = 0, now = start;
    while (now - start < 3000) {
        const [clientX, clientY] = [x + 30 * Math.cos(frames / 9), y + 30 * Math.sin(frames / 9)];
        dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        [now, frames] = [await frame(), frames + 1];
    }
    return 1000 * frames / (now - start);
}"""


def wait_after_change(tab: Page, picture: str, change: int) -> float:
    """The time from the key that sends a new value to the frame that shows it."""
    if (seed := tab.locator("input[aria-label=Seed]")).count():
        if (folded := tab.locator("details:not([open])").filter(has=seed)).count():
            folded.locator("summary").click()
        seed.fill(str(10 * change))
    else:
        tab.locator("textarea").first.fill(f"0.1: 4\n0.55: {change + 2}\n0.9: 4")
        tab.keyboard.down("Control")
    tab.evaluate(STOPWATCH.format(picture=picture, event="keydown"))
    tab.keyboard.press("Enter")
    tab.keyboard.up("Control")
    wait = tab.wait_for_function("wait").json_value()
    settle(tab)
    return wait


def _launch(
    browser: Browser, command: tuple[str, ...], folder: Path, path: str, ready: str
) -> float:
    tab, start = browser.new_page(viewport=SCREEN), time.perf_counter()
    with serving(*command, folder=folder) as (address, _), tab:
        tab.goto(f"{address}/{path}", wait_until="commit")
        tab.wait_for_function(f"document.querySelector('{ready}')", timeout=120_000)
        return time.perf_counter() - start


def medians(pairs: Iterable[tuple[float, float]]) -> list[float]:
    """Ours, the bare app's and their ratio. The two take turns, so a slow spell hits both."""
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    return [ours, bare, ours / bare]


def _open_bare_twin(tab: Page, bare: Page, address: str) -> int:
    """With as many charts as our page shows, which is returned."""
    charts = tab.locator(".panel:not(.waiting)").count()
    bare.goto(f"{address}/?charts={charts}")
    bare.wait_for_function(f"document.querySelectorAll('.js-line').length == {charts}")
    return charts


def _pages(browser: Browser, folder: Path) -> list[list[object]]:
    rows: list[list[object]] = []
    with serving() as (ours, _), serving(*BARE, folder=folder) as (theirs, _):
        tab, bare = browser.new_page(viewport=SCREEN), browser.new_page(viewport=SCREEN)
        for page in PAGES:
            visit(tab, ours, page)
            tab.wait_for_timeout(8000 if page == PAGES[0] else 0)  # Libraries load meanwhile.
            rate = tab.evaluate(FRAME_RATE) if tab.evaluate(f"{PLAYER}.timeline.last") else "still"
            charts = _open_bare_twin(tab, bare, theirs)
            waits, wholes = [], []
            for change in range(1, CHANGES + 1):
                wait = wait_after_change(tab, OUR_PICTURE, change)
                wholes.append(max(wait, tab.evaluate("(lastDrawn - pressed) / 1000")))
                waits.append((wait, wait_after_change(bare, BARE_PICTURE, change)))
            rows.append([page, charts, *medians(waits), statistics.median(wholes), rate])
        visit(tab, ours, "trees", variables=12, rounds=2000)
        rows.append(["trees, 12 variables, 2,000 rounds", 5, *[""] * 4, tab.evaluate(FRAME_RATE)])
        tab.close()
        bare.close()
    return rows


def _drag(tab: Page, key: str, across: int, circling: bool = False) -> tuple[float, float]:
    """The time from letting go to the new picture, and the frame rate while circling first."""
    x, y = centre(tab.locator(f'.draggable[data-key="{key}"]').first)
    tab.mouse.move(x, y)
    tab.mouse.down()
    rate = tab.evaluate(DRAG_RATE, [x, y]) if circling else 0.0
    tab.mouse.move(x + across, y)
    tab.evaluate(STOPWATCH.format(picture=OUR_PICTURE, event="pointerup"))
    tab.mouse.up()
    wait = tab.wait_for_function("wait").json_value()
    settle(tab)
    return wait, rate


def _drags(browser: Browser, folder: Path) -> list[list[object]]:
    rows: list[list[object]] = []
    with serving() as (ours, _), serving(*BARE, folder=folder) as (theirs, _):
        tab, bare = browser.new_page(viewport=SCREEN), browser.new_page(viewport=SCREEN)
        for page, (key, across) in DRAGS.items():
            visit(tab, ours, page)
            tab.wait_for_timeout(0 if rows else 8000)  # Libraries load meanwhile.
            charts = _open_bare_twin(tab, bare, theirs)
            rate = _drag(tab, key, across, circling=True)[1]
            waits = [
                (_drag(tab, key, across)[0], wait_after_change(bare, BARE_PICTURE, change))
                for change in range(1, CHANGES + 1)
            ]
            rows.append([page, charts, *medians(waits), rate])
        tab.close()
        bare.close()
    return rows


def report(data: Path | None) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        (folder / "bare.py").write_text(BARE_APP)
        copytree(ROOT / ".streamlit", folder / ".streamlit")
        yield Table(
            "Pages",
            f"Headless Chromium at 1280 × 720, with no GPU. The wait is the median of {CHANGES} "
            "uncached changes to each page's default, until its main picture is redrawn. The loss "
            "curves, the earlier frames of Coins and Topics, and the Lab's later seeds follow. The "
            "bare page draws as many 200-point lines, with the same Streamlit settings.",
            [
                "page",
                "charts",
                "wait, s",
                "bare page, s",
                "ratio",
                "all views, s",
                "frames a second",
            ],
            rows := _pages(browser, folder),
        )
        yield Table(
            "Dragging",
            "A bar on Transport, a spike on Coins, and a node on the others. The wait is the "
            f"median of {CHANGES} drags, from letting go until the main picture is redrawn. The "
            "frame rate is of three seconds in which the pointer moves on every frame.",
            ["page", "charts", "wait, s", "bare page, s", "ratio", "frames a second"],
            _drags(browser, folder),
        )
        charts, launches = {"": 1} | {row[0]: row[1] for row in rows}, []
        for page in "", *PAGES:
            times = (
                (
                    _launch(browser, (), ROOT, page, DRAWN if page else "img[src^=data]"),
                    _launch(browser, BARE, folder, f"?charts={charts[page]}", ".js-line"),
                )
                for _ in range(LAUNCHES)
            )
            launches.append([page or "home", *medians(times)])
        yield Table(
            "Launch",
            f"From starting the server to the first picture, in a new tab; median of {LAUNCHES}.",
            ["page", "Hedgerow, s", "bare app, s", "ratio"],
            launches,
        )
