"""Names that HTML, Markdown, LaTeX or a spreadsheet would act on are shown as they are."""

import numpy as np
import pandas as pd
import pytest
from browsing import settle, visit
from playwright.sync_api import expect

NAMES = ["<b>x</b>", "a<b & c>d", "$x$", "*x*", "href", "</script>", "=1+1"]
DRAWS = np.random.default_rng(0).integers(0, 3, (200, len(NAMES))).cumsum(axis=1)
STATES = pd.DataFrame(np.array(NAMES)[DRAWS % 3], columns=NAMES)
COUNTS = pd.DataFrame(DRAWS[:, ::-1], columns=NAMES)


def upload(tab, frame):
    content = frame.to_csv(index=False).encode()
    file = {"name": "*mine*.csv", "mimeType": "text/csv", "buffer": content}
    tab.locator("input[type=file]").first.set_input_files(file)
    expect(tab.get_by_test_id("stSidebar")).to_contain_text("*mine*.csv:")
    settle(tab)


@pytest.mark.parametrize(
    ("name", "frame", "drawn"),
    [
        ("experts", STATES, NAMES[:2]),
        ("trees", STATES, NAMES),
        ("chordal", STATES, NAMES),
        ("topics", COUNTS, NAMES[:4]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_in_the_picture_and_the_summary(tab, address, name, frame, drawn):
    visit(tab, address, name, data="upload")
    upload(tab, frame)
    for text in drawn:
        expect(tab.locator(".hedgerow-player").first).to_contain_text(text)
    tab.get_by_role("button", name="Check or correct").click()
    for text in NAMES:
        expect(tab.get_by_role("dialog")).to_contain_text(text)


def test_names_in_a_message(tab, address):
    visit(tab, address, "coins", data="upload")
    upload(tab, STATES)
    for text in NAMES:
        expect(tab.get_by_test_id("stAlertContentError")).to_contain_text(text)
