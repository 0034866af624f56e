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


def watched_tab(browser, faults, **options):
    """A tab in a window of its own. Its script errors and requests outside go into `faults`."""

    def refuse(route):
        faults.append(f"requested {route.request.url}")
        route.abort()

    context = browser.new_context(viewport=SCREEN, **options)
    context.set_default_timeout(PATIENCE_MS)
    context.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), refuse)
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(str(error)))
    return tab


@pytest.fixture
def new_tab(browser):
    """Opens tabs, each its own session. A script error or a request outside fails the test."""
    faults, tabs = [], []

    def opened(**options):
        tabs.append(watched_tab(browser, faults, **options))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.context.close()
    assert faults == []


@pytest.fixture(scope="module")
def _module_tab(browser):
    tab = watched_tab(browser, faults := [])
    yield tab, faults
    tab.context.close()


@pytest.fixture
def warm_tab(_module_tab):
    """One tab for a whole file, in which a visit is still a new session. It loads a page in a third
    of a new tab's time, and is for tests that leave no listener, script or setting behind."""
    tab, faults = _module_tab
    faults.clear()
    yield tab
    assert faults == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
