"""A click on the Ask page's belief bars, beside a change on a bare Streamlit page."""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from hedgerow.ui.shell.links import presets_of
from tests.browsing import settle, visit

from .harness import Table
from .pages import (
    BARE_PICTURE,
    CHANGES,
    OUR_PICTURE,
    STOPWATCH,
    medians,
    open_bare_twin,
    side_by_side,
    wait_after_change,
)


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


def _clicks() -> Iterator[list[object]]:
    with side_by_side() as (tab, ours, bare, theirs):
        for number, preset in enumerate(presets_of("ask")):
            visit(tab, ours, "ask", **preset.settings)
            open_bare_twin(tab, bare, theirs)
            waits = [
                (_wait_after_click(tab, n), wait_after_change(bare, BARE_PICTURE, n))
                for n in range(1 + 2 * CHANGES * number, 2 * CHANGES * number + CHANGES + 1)
            ]
            yield [preset.name, *medians(waits)]


def report(data: Path | None) -> Iterator[Table]:
    yield Table(
        "A click on Ask",
        f"From clicking a state to the redrawn bars: the median of {CHANGES}, none of them cached, "
        "in turn with a change on a bare page of as many charts.",
        ["preset", "wait, s", "bare page, s", "ratio"],
        _clicks(),
    )
