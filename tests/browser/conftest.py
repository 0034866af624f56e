import os

import pytest
from browsing import CHROMIUM, SCREEN, chromium, serving
from playwright.sync_api import expect

PATIENCE_MS = 90_000  # A busy machine is slow, not wrong.
expect.set_options(timeout=PATIENCE_MS)


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def address(browser):
    with serving() as (served, _):
        yield served


@pytest.fixture
def new_tab(browser):
    """Opens tabs, each its own session. A script error or a request outside fails the test."""
    faults, contexts = [], []

    def refuse(route):
        faults.append(f"requested {route.request.url}")
        route.abort()

    def opened(**options):
        contexts.append(context := browser.new_context(viewport=SCREEN, **options))
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), refuse)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
