"""The Lab's sidebar."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from hedgerow.ui.chordal_rows import MOST_VALUES
from hedgerow.ui.lab_learners import DIMENSION, LEARNERS, ROWS, Learner
from hedgerow.ui.lab_limits import check_size
from hedgerow.ui.lab_settings import Setting
from hedgerow.ui.shell.links import as_text
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.picker import pick_data
from hedgerow.viz.lab.design import Data, Design, usable_data
from hedgerow.viz.theme import SERIES

MOST_PLACES, MOST_CURVES = 16, len(SERIES)
MOST_SEEDS = 50
NOTHING = "nothing"

Reader = Callable[[], tuple[Any, ...]]


def design_controls(page: Page) -> Design:
    """Draw every control, and only then refuse what they say, so that it can be mended."""
    labels = {name: each.label for name, each in LEARNERS.items()}
    trial = page.choice("learner", "Learner", list(LEARNERS), format_func=labels.get)
    learner = LEARNERS[trial]
    picked = pick_data(page, learner.kind, learner.examples)
    origin: dict[str, str] = {
        name: page.settings[name]
        for name in ("data", "example")
        if name in page.used and name in page.settings
    }
    data = usable_data(picked, learner.most_columns) if picked else None
    settings = {each.name: each for each in _settings(trial, learner, data)}

    # A list from a link or for another learner gives way to the default; a typed one is explained.
    subject = trial, picked and picked.key
    inherited = page.arrived or st.session_state.get("lab:subject") != subject
    st.session_state["lab:subject"] = subject
    readers = _varied(page, settings, inherited, two=not picked and trial == "trees")
    count = page.slider("seeds", "Seeds", 1, MOST_SEEDS, 5)

    measure, *others = measures = learner.held_out if picked else learner.known
    if others:
        names = [each.name for each in measures]
        measure = measures[names.index(page.buttons("measure", "Measure", names))]
    with st.expander("Fixed settings"):
        fixed = _fixed(page, settings, readers, bool(data))
        first = page.seed()

    vary = {name: read() for name, read in readers.items()}
    design = Design(
        trial, data, settings, vary, fixed, range(first, first + count), measure, origin
    )
    check_size(design)
    return design


def _settings(trial: str, learner: Learner, data: Data | None) -> list[Setting]:
    if not data:
        return [*learner.truth, *learner.settings]
    if learner.kind != "table":
        return [*[DIMENSION] * (trial == "slice"), *learner.settings]
    rows, columns = data.value.shape
    extra = []
    if trial == "experts":
        names = list(data.value.columns)
        extra, rows = [Setting("column", "Column", names, names[0])], min(rows, ROWS.options[-1])
    else:
        rows = max(rows - min(max(rows // 5, 1), 2000), 1)
        if trial != "trees":
            rows = min(rows, MOST_VALUES // columns)
    ladder = sorted({math.ceil(rows / 2**power) for power in range(5)})
    part = replace(ROWS, options=[1, rows], default=rows, swept=ladder)
    return [*learner.settings, part, *extra]


def _varied(
    page: Page, settings: Mapping[str, Setting], inherited: bool, two: bool
) -> dict[str, Reader]:
    """For each setting to vary, the function that reads its values."""
    titles = {name: each.title for name, each in settings.items() if each.swept}
    first = page.choice("vary", "Vary", list(titles), format_func=titles.get)
    readers = {first: _values(page, settings[first], MOST_PLACES, inherited)}
    rivals = {"alpha": "steps", "steps": "alpha"}
    rest = [name for name in titles if name not in (first, rivals.get(first))]
    default = rest[0] if two and first == "rounds" else NOTHING
    labels = {NOTHING: "Nothing else", **titles}
    second = page.choice("and", "And vary", [NOTHING, *rest], default, format_func=labels.get)
    if second != NOTHING:
        readers[second] = _values(page, settings[second], MOST_CURVES, inherited)
    return readers


def _values(page: Page, setting: Setting, most: int, inherited: bool) -> Reader:
    def checked(text: str) -> str:
        setting.read(text, most)
        return text

    name, usual = f"{setting.name}_values", ", ".join(map(as_text, setting.swept))
    if inherited:
        page.value(name, usual, checked)
    text = page.text(name, "Over", usual, help=f"Up to {most} values: {setting.allowed}.")
    return partial(setting.read, text, most)


def _fixed(
    page: Page, settings: Mapping[str, Setting], varied: Mapping[str, Any], on_data: bool
) -> dict[str, Any]:
    """A control for each other setting that has an effect. To vary k is to choose "spikes"."""
    forced = {name: allowed[0] for each in varied for name, allowed in settings[each].needs.items()}
    if on_data and "rounds" in settings:
        forced["rounds"] = settings["rounds"].default
    fixed: dict[str, Any] = {}
    for name, setting in settings.items():
        if name not in varied and setting.applies({key: [x] for key, x in fixed.items()}):
            fixed[name] = forced[name] if name in forced else setting.control(page)
    return fixed
