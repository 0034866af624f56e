"""The app on loopback, and Chromium to visit it: for the browser tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

from hedgerow.ui.shell.navigation import TALKS

ROOT = Path(__file__).parent.parent
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SCREEN = {"width": 1280, "height": 720}
DRAWN = ".hedgerow-player[data-drawn]"
PLAYER = "document.querySelector('.hedgerow-player').player"
# A player that is about to be plotted at a new size will make its marks anew.
AT_REST = """[...document.querySelectorAll('.hedgerow-player')]
    .every(({ ariaBusy, player }) => ariaBusy === 'false' && !player.timer)"""


@contextmanager
def serving(*command, folder=ROOT, port=None, headless=True):
    """Start the app, or another command with Streamlit's flags; yield its address and process."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = port or spare.getsockname()[1]
    command = command or (sys.executable, "-m", "streamlit", "run", "app.py")
    flags = "--server.port", str(port), "--server.headless", str(headless)
    with subprocess.Popen([*command, *flags], cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 120
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The server did not start.")
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.terminate()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def settle(tab):
    """Wait for the script to end and for every player to be drawn."""
    # Widgets that are still loading stand as skeletons of another height, which moves the player.
    tab.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    tab.wait_for_timeout(250)
    tab.wait_for_selector('[data-test-script-state="notRunning"]')
    tab.wait_for_selector("[data-testid=stProgress]", state="detached")
    tab.wait_for_function(AT_REST)


def visit(tab, address, name, **settings):
    tab.goto(f"{address}/{name}?{urlencode(settings)}")
    tab.wait_for_selector(DRAWN)
    settle(tab)


def go_to(tab, name):
    header, role = tab.get_by_test_id("stHeader"), "link"
    for talk, pages in TALKS.items():
        if name in pages:
            header.get_by_text(talk.title()).locator("visible=true").click()
            role = "menuitem"
    tab.get_by_role(role, name=name, exact=True).locator("visible=true").first.click()
    expect(tab).to_have_title(f"{name} · Hedgerow")
    settle(tab)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def downloaded(tab, button, path):
    with tab.expect_download() as download:
        button.click()
    download.value.save_as(path)
    return path
