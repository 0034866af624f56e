import re
import sys

import numpy as np
from browsing import serving, settle, visit
from driving import messy_table
from playwright.sync_api import expect

COMMAND = sys.executable, "-m", "streamlit", "run", "app.py"
FULL = "The server's memory for files is full"


def drop(tab, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    tab.locator("input[type=file]").first.set_input_files(file)


def large(seed):
    """Its bytes and its reading take about 0.5 MB."""
    cells = np.random.default_rng(seed).integers(3, size=(30_000, 10))
    return "\n".join(["a,b,c,d,e,f,g,h,i,j", *(",".join(map(str, row)) for row in cells)])


def test_a_closed_tab_gives_its_room_back_and_an_open_one_keeps_it(new_tab, monkeypatch):
    monkeypatch.setenv("HEDGEROW_UPLOAD_MB", "1")
    with serving(*COMMAND, "--server.disconnectedSessionTTL", "1") as (address, _):
        first, second = new_tab(), new_tab()
        for tab in first, second:
            visit(tab, address, "experts", data="upload")
        drop(first, "first.csv", large(0))
        expect(first.get_by_text("30,000 rows and 10 columns")).to_be_visible()
        drop(second, "second.csv", large(1))
        expect(second.get_by_text(FULL)).to_be_visible()
        expect(first.get_by_text("30,000 rows and 10 columns")).to_be_visible()
        first.close()
        for attempt in range(60):  # as the message advises
            second.wait_for_timeout(2000)
            drop(second, f"try{attempt}.csv", large(1))
            second.get_by_text(re.compile(f"try{attempt}.*: ")).wait_for()
            settle(second)
            if not second.get_by_text(FULL).count():
                break
        expect(second.get_by_text("30,000 rows and 10 columns")).to_be_visible()


def test_a_file_outlasts_a_lost_connection(tab, address):
    tab.add_init_script(
        """window.sockets = [];
        window.WebSocket = class extends WebSocket {
            constructor(...given) { super(...given); sockets.push(this); }
        }"""
    )
    visit(tab, address, "trees", data="upload")
    drop(tab, "mine.csv", messy_table(300))
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds")
    tab.context.set_offline(True)
    tab.evaluate("sockets.at(-1).close()")
    tab.wait_for_timeout(6000)  # The server tidies up meanwhile.
    tab.context.set_offline(False)
    tab.wait_for_function("sockets.length > 1 && sockets.at(-1).readyState === WebSocket.OPEN")
    tab.get_by_role("spinbutton", name="Seed").fill("3")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**seed=3*")
    settle(tab)
    expect(tab.locator(".answer")).to_contain_text("After 240 rounds")
