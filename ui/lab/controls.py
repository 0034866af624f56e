"""The Lab's sidebar."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from hedgerow.core import InputError
from hedgerow.core.experiments.learners import LEARNERS
from hedgerow.core.experiments.settings import Setting, Settings
from hedgerow.core.experiments.trials import implied
from hedgerow.core.typed_numbers import typed_number, typed_words
from hedgerow.core.words import counted, shortened
from hedgerow.ui.shell.links import as_text, read_number
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import control, data_for
from hedgerow.viz.lab.design import Design
from hedgerow.viz.theme import SERIES

MOST_PLACES, MOST_CURVES = 16, len(SERIES)
MOST_SEEDS = 50
NOTHING = "nothing"

Reader = Callable[[], tuple[Any, ...]]


def design_controls(page: Page) -> Design:
    """Draw every control, and only then refuse what they say, so that it can be mended."""
    labels = {name: each.label for name, each in LEARNERS.items()}
    trial = page.choice("learner", "Learner", list(labels), "trees", format_func=labels.get)
    learner = LEARNERS[trial]
    usual = learner(data=data_for(page, learner))
    settings = {name: usual.describe(name) for name in usual.names(bool(usual.data), "lab")}

    # A list from a link or for another learner gives way to the default; a typed one is explained.
    subject = trial, usual.data
    inherited = page.arrived or st.session_state.get("lab:subject") != subject
    st.session_state["lab:subject"] = subject
    readers = _varied(page, usual, settings, inherited)
    count = page.slider("seeds", "Seeds", 1, MOST_SEEDS, 5)

    measure, *others = measures = usual.on_data if usual.data else usual.with_truth
    if others:
        names = [each.name for each in measures]
        measure = measures[names.index(page.buttons("measure", "Measure", names))]
    with st.expander("Fixed settings"):
        fixed = _fixed(page, usual, list(readers))
        first = page.seed()

    vary = {name: read() for name, read in readers.items()}
    varied = {name: settings[name] for name in vary}
    return Design(learner, usual.data, varied, vary, fixed, range(first, first + count), measure)


def _varied(
    page: Page, usual: Settings, settings: Mapping[str, Setting], inherited: bool
) -> dict[str, Reader]:
    """For each setting to vary, the function that reads its values."""
    titles = {name: each.title for name, each in settings.items() if len(each.swept) > 1}
    usual_first, *usual_second = (
        usual.varied_on_data if usual.data else usual.varied_with_truth
    ) or [next(name for name in titles if settings[name].size != bool(usual.data))]
    first = page.choice("vary", "Vary", list(titles), usual_first, format_func=titles.get)
    readers = {first: _values(page, first, settings[first], MOST_PLACES, inherited)}
    rest = [name for name in titles if name != first and _agree(settings[first], settings[name])]
    default = usual_second[0] if usual_second and first == usual_first else NOTHING
    labels = {NOTHING: "Nothing else", **titles}
    second = page.choice("and", "And vary", [NOTHING, *rest], default, format_func=labels.get)
    if second != NOTHING:
        readers[second] = _values(page, second, settings[second], MOST_CURVES, inherited)
    return readers


def _agree(one: Setting, other: Setting) -> bool:
    """Whether both can have an effect at once, as α and a grid's steps can't."""
    return one.applies(other.needs)


def _values(page: Page, name: str, setting: Setting, most: int, inherited: bool) -> Reader:
    def checked(text: str) -> str:
        read_values(setting, text, most)
        return text

    name, usual = f"{name}_values", ", ".join(map(as_text, setting.swept))
    if inherited:
        page.value(name, usual, checked)
    text = page.text(name, "Over", usual, help=f"Up to {most} values: {_allowed(setting)}.")
    return partial(read_values, setting, text, most)


def _fixed(page: Page, usual: Settings, varied: list[str]) -> dict[str, Any]:
    """A control for each other setting that has an effect, unless the varied ones settle it."""
    fixed: dict[str, Any] = {}
    learner, needed = type(usual), implied(type(usual), varied)
    for name in usual.names(bool(usual.data), "lab"):
        so_far = learner(data=usual.data, **fixed)
        setting = so_far.describe(name)
        if name in varied or not (so_far.applies(name) or setting.needs.keys() & varied):
            continue
        if setting.swept and not setting.numeric:
            setting = replace(setting, options={x: setting.labels[x] for x in setting.swept})
        if name in needed and all(len(usual.describe(v).needs.get(name, " ")) == 1 for v in varied):
            fixed[name] = needed[name]
        elif len(setting.options) != 1:
            page.tie(name, [getattr(so_far, other) for other in setting.tied])
            fixed[name] = control(page, name, setting, setting.in_lab)
    return fixed


def read_values(setting: Setting, text: str, most: int) -> tuple[Any, ...]:
    """The distinct values in a typed list."""
    words = typed_words(text) if setting.numeric else text.replace(";", ",").split(",")
    values = dict.fromkeys(_value(setting, word.strip(), text) for word in words if word.strip())
    if not 1 <= len(values) <= most:
        raise InputError(f"{setting.title} has {counted(len(values), 'value')}. Give 1 to {most}.")
    return tuple(sorted(values) if setting.numeric else values)


def _allowed(setting: Setting) -> str:
    if not setting.numeric:
        return f"any of {', '.join(setting.swept)}"
    kind = "whole numbers" if isinstance(setting.default, int) else "numbers"
    return f"{kind} from {as_text(min(setting.options))} to {as_text(max(setting.options))}"


def _value(setting: Setting, word: str, text: str) -> Any:
    try:
        if not setting.numeric:
            return setting.swept[setting.swept.index(word.lower())]
        whole = isinstance(setting.default, int)
        number = repr(typed_number(word, text, whole))
        return read_number(number, min(setting.options), max(setting.options), whole)
    except InputError:
        raise
    except (ValueError, ArithmeticError):
        raise InputError(
            f"{setting.title} can't be “{shortened(word, 30)}”. "
            f"List {_allowed(setting)}, with a comma and a space between."
        ) from None
