"""The pages in Chromium, beside a bare Streamlit page with as many Plotly charts."""

import statistics
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from shutil import copytree

from playwright.sync_api import Page

from hedgerow.ui.shell.links import presets_of
from hedgerow.ui.shell.navigation import PAGES as EVERY_PAGE
from tests.browsing import DRAWN, PLAYER, ROOT, SCREEN, centre, chromium, serving, settle, visit

from .harness import Table

# Claims and Ask have no seed. `clicks` times Ask.
PAGES = [page for page in EVERY_PAGE if page not in ("home", "claims", "ask")]
# The mark that is dragged on each page, and by how many pixels to the right each time.
DRAGS = {
    "transport": ("P 0 top", 6),
    "coins": ("part 0", -6),
    "trees": ("node 0", 6),
    "chordal": ("node 0", 6),
    "dags": ("node 0", 6),
}
CHANGES, PRESET_CHANGES = 11, 3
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
    addEventListener("{event}", (event) => {{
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


def _type_change(tab: Page, change: int) -> None:
    """A new seed, or else a new weight for Transport's mixture. Enter then sends it."""
    if (seed := tab.locator("input[aria-label=Seed]")).count():
        if (folded := tab.locator("details:not([open])").filter(has=seed)).count():
            folded.locator("summary").click()
        seed.fill(str(10 * change))
    else:
        mixture = tab.locator("textarea").first
        mixture.fill(f"{mixture.input_value().rpartition(':')[0]}: {1 + change / 100}")
        tab.keyboard.down("Control")


def _can_change(tab: Page) -> bool:
    """Some presets have nothing to type, and real coins look the same with any seed."""
    if not tab.locator("input[aria-label=Seed], textarea").count():
        return False
    before = tab.evaluate(OUR_PICTURE)
    _type_change(tab, 10**4)
    tab.keyboard.press("Enter")
    tab.keyboard.up("Control")
    settle(tab)
    return tab.evaluate(OUR_PICTURE) != before


def wait_after_change(tab: Page, picture: str, change: int) -> float:
    """The time from the key that sends a new value to the frame that shows it."""
    _type_change(tab, change)
    tab.evaluate(STOPWATCH.format(picture=picture, event="keydown"))
    tab.keyboard.press("Enter")
    tab.keyboard.up("Control")
    wait = tab.wait_for_function("wait").json_value()
    settle(tab)
    return wait


def medians(pairs: Iterable[tuple[float, float]]) -> list[float]:
    """Ours, the bare app's and their ratio. The two take turns, so a slow spell hits both."""
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    return [ours, bare, ours / bare]


def open_bare_twin(tab: Page, bare: Page, address: str) -> int:
    """With as many charts as our page shows, which is returned."""
    charts = tab.locator(".panel:not(.waiting)").count()
    bare.goto(f"{address}/?charts={charts}")
    bare.wait_for_function(f"document.querySelectorAll('.js-line').length == {charts}")
    return charts


@contextmanager
def side_by_side() -> Iterator[tuple[Page, str, Page, str]]:
    """A tab and the app's address; and a tab and the bare app's."""
    with (
        bare_folder() as folder,
        chromium() as browser,
        serving() as (ours, _),
        serving(*BARE, folder=folder) as (theirs, _),
    ):
        tab, bare = browser.new_page(viewport=SCREEN), browser.new_page(viewport=SCREEN)
        tab.set_default_timeout(120_000)
        visit(tab, ours, PAGES[0])
        tab.wait_for_timeout(8000)  # Libraries load meanwhile.
        yield tab, ours, bare, theirs


@contextmanager
def bare_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "bare.py").write_text(BARE_APP)
        copytree(ROOT / ".streamlit", Path(name) / ".streamlit")
        yield Path(name)


def _pages() -> Iterator[list[object]]:
    with side_by_side() as (tab, ours, bare, theirs):
        changes = count(1)

        def waits(times: int) -> Iterator[tuple[float, float]]:
            for change in islice(changes, times):
                wait = wait_after_change(tab, OUR_PICTURE, change)
                yield wait, wait_after_change(bare, BARE_PICTURE, change)

        for page in PAGES:
            visit(tab, ours, page)
            rate = tab.evaluate(FRAME_RATE) if tab.evaluate(f"{PLAYER}.timeline.last") else "still"
            charts, default = open_bare_twin(tab, bare, theirs), medians(waits(CHANGES))
            others = []
            for preset in presets_of(page)[1:]:
                visit(tab, ours, page, **preset.settings)
                if _can_change(tab):
                    open_bare_twin(tab, bare, theirs)
                    others.append(f"{medians(waits(PRESET_CHANGES))[-1]:.1f}")
            yield [page, charts, *default, ", ".join(others), rate]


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


def _drags() -> Iterator[list[object]]:
    with side_by_side() as (tab, ours, bare, theirs):
        for page, (key, across) in DRAGS.items():
            visit(tab, ours, page)
            charts = open_bare_twin(tab, bare, theirs)
            rate = _drag(tab, key, across, circling=True)[1]
            waits = [
                (_drag(tab, key, across)[0], wait_after_change(bare, BARE_PICTURE, change))
                for change in range(1, CHANGES + 1)
            ]
            yield [page, charts, *medians(waits), rate]


def report(data: Path | None) -> Iterator[Table]:
    yield Table(
        "Pages",
        f"Headless Chromium at 1280 × 720, with no GPU. The wait is the median of {CHANGES} "
        "changes of seed on each page's default, until its main picture is redrawn; a new seed "
        "leaves nothing cached. Loss curves, earlier frames, Topics' rival and the Lab's later "
        "seeds follow. On Groups, and on DAGs' thirty variables, the wait is for a first look. The "
        "bare page draws as many 200-point lines, with the same Streamlit settings. The other "
        f"presets that a seed changes get {PRESET_CHANGES} changes each, in their order.",
        ["page", "charts", "wait, s", "bare, s", "ratio", "other presets", "frames a second"],
        _pages(),
    )
    yield Table(
        "Dragging",
        "A bar on Transport, a spike on Coins, and a node on the others. The wait is the "
        f"median of {CHANGES} drags, from letting go until the main picture is redrawn. The "
        "frame rate is of three seconds in which the pointer moves on every frame.",
        ["page", "charts", "wait, s", "bare, s", "ratio", "frames a second"],
        _drags(),
    )
