"""A click on the Ask page's belief bars, beside a change on a bare Streamlit page."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from shutil import copytree

from playwright.sync_api import Page

from hedgerow.ui.shell.links import presets_of
from tests.browsing import ROOT, SCREEN, chromium, serving, settle, visit

from .harness import Table
from .pages import (
    BARE,
    BARE_APP,
    BARE_PICTURE,
    CHANGES,
    OUR_PICTURE,
    STOPWATCH,
    medians,
    wait_after_change,
)

CHARTS = 3


def _wait_after_click(tab: Page, change: int) -> float:
    """Fix one of the last few states, or on the next turn free it."""
    place = -1 - (change - 1) // 2 % 3
    bar = tab.locator(".clickable[data-key^=state]:visible").nth(place)
    bar.hover()
    tab.evaluate(STOPWATCH.format(picture=OUR_PICTURE, event="pointerup"))
    bar.click()
    wait = tab.wait_for_function("wait").json_value()
    settle(tab)
    return wait


def report(data: Path | None) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, rows = Path(name), []
        (folder / "bare.py").write_text(BARE_APP)
        copytree(ROOT / ".streamlit", folder / ".streamlit")
        with serving() as (ours, _), serving(*BARE, folder=folder) as (theirs, _):
            tab, bare = browser.new_page(viewport=SCREEN), browser.new_page(viewport=SCREEN)
            tab.set_default_timeout(120_000)
            bare.goto(f"{theirs}/?charts={CHARTS}")
            bare.wait_for_function(f"document.querySelectorAll('.js-line').length == {CHARTS}")
            for number, preset in enumerate(presets_of("ask")):
                visit(tab, ours, "ask", **preset.settings)
                waits = [
                    (_wait_after_click(tab, n), wait_after_change(bare, BARE_PICTURE, n))
                    for n in range(1 + 2 * CHANGES * number, 2 * CHANGES * number + CHANGES + 1)
                ]
                rows.append([preset.name, *medians(waits)])
    yield Table(
        "A click on Ask",
        f"From clicking a state to the redrawn bars: the median of {CHANGES}, none of them cached, "
        f"in turn with a change on a bare page of {CHARTS} charts.",
        ["preset", "wait, s", "bare page, s", "ratio"],
        rows,
    )
