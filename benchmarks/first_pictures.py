"""The wait for a first picture: after starting the server, and after uploading a large table."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

from tests.browsing import DRAWN, ROOT, SCREEN, chromium, serving, settle, visit

from .harness import Table
from .pages import BARE, bare_folder, medians

LAUNCHED = {"": 1, "trees": 5, "dags": 3, "coins": 4, "topics": 2, "lab": 3}  # with their charts
UPLOADED = ["trees", "chordal", "dags", "ask", "groups", "lab"]
ROWS, COLUMNS, TIMES = 50_000, 30, 3
ANSWERS = np.array(["never", "seldom", "at times", "often", "always"])
# From the uploader's getting its file to the first frame in which a picture is new.
STOPWATCH = f"""() => {{
    const drawn = () => [...document.querySelectorAll('{DRAWN}')].map((each) => each.player.scene.id
        == each.dataset.drawn && each.player.scene.checksum).filter(Boolean);
    const before = drawn();
    window.wait = null;
    addEventListener("change", (event) => {{
        const check = () => drawn().every((each) => before.includes(each))
            ? requestAnimationFrame(check) : (wait = (performance.now() - event.timeStamp) / 1000);
        check();
    }}, {{ once: true, capture: true }});
}}"""


def mixed_table(seed: int) -> bytes:
    """A chain of measurements, five-point answers and yes or no, with some blanks."""
    rng, columns = np.random.default_rng(seed), {}
    value = rng.normal(size=ROWS)
    for place in range(COLUMNS):
        value = 0.7 * (value + rng.normal(size=ROWS))
        answer = ANSWERS[np.digitize(value, [-1, -0.3, 0.3, 1])]
        cells = [(50 + 10 * value).round(2), answer, np.where(value > 0, "yes", "no")][place % 3]
        blank = rng.random(ROWS) < 0.02 * (place % 4 == 0)
        columns[f"Question {place}: how it went"] = pd.Series(cells).mask(blank)
    return pd.DataFrame(columns).to_csv(index=False).encode()


def _after_upload(browser: Browser, address: str, page: str, seed: int) -> float:
    with browser.new_page(viewport=SCREEN) as tab:
        tab.set_default_timeout(120_000)
        visit(tab, address, page, data="upload")
        file = {"name": "survey.csv", "mimeType": "text/csv", "buffer": mixed_table(seed)}
        tab.evaluate(STOPWATCH)
        tab.locator("input[type=file]").first.set_input_files(file)
        wait: float = tab.wait_for_function("wait").json_value()
        visit(tab, address, "transport")  # Leaving the page stops its longer work.
        settle(tab)
        return wait


def _uploads(browser: Browser) -> Iterator[list[object]]:
    with serving() as (address, _):
        for place, page in enumerate(UPLOADED):
            seeds = range(TIMES * place, TIMES * (place + 1))
            yield [page, statistics.median(_after_upload(browser, address, page, s) for s in seeds)]


def _launch(
    browser: Browser, command: tuple[str, ...], folder: Path, path: str, ready: str
) -> float:
    tab, start = browser.new_page(viewport=SCREEN), time.perf_counter()
    with serving(*command, folder=folder) as (address, _), tab:
        tab.goto(f"{address}/{path}", wait_until="commit")
        tab.wait_for_function(f"document.querySelector('{ready}')", timeout=120_000)
        return time.perf_counter() - start


def _launches(browser: Browser) -> Iterator[list[object]]:
    with bare_folder() as folder:
        for page, charts in LAUNCHED.items():
            times = (
                (
                    _launch(browser, (), ROOT, page, DRAWN if page else "img[src^=data]"),
                    _launch(browser, BARE, folder, f"?charts={charts}", ".js-line"),
                )
                for _ in range(TIMES)
            )
            yield [page or "home", *medians(times)]


def report(data: Path | None) -> Iterator[Table]:
    with chromium() as browser:
        yield Table(
            "A large upload",
            f"From choosing a new file of {ROWS:,} rows × {COLUMNS} mixed columns (8 MB) to its "
            f"first picture; median of {TIMES}. On every page that is a first look.",
            ["page", "wait, s"],
            _uploads(browser),
        )
        yield Table(
            "Launch",
            f"From starting the server to the first picture, in a new tab; median of {TIMES}.",
            ["page", "Hedgerow, s", "bare app, s", "ratio"],
            _launches(browser),
        )
