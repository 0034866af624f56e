"""The lesson that a visitor is making, which lives in their session."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from hedgerow.ui.lessons.export import lesson_html
from hedgerow.ui.lessons.files import (
    MOST_VALUES,
    PLACE,
    WORDS,
    read_lesson,
    read_stop,
    write_lesson,
)
from hedgerow.ui.lessons.formulas import as_markdown
from hedgerow.ui.lessons.lesson import LessonError, Stop
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.navigation import TITLES
from hedgerow.ui.shell.tours import MINE, keep, lesson_named, link_to

LABELS = {
    "try": "Something to try",
    "question": "A question",
    "answer": "Its answer, revealed on a click",
}


def attempt(action: Callable[..., object], *arguments: object, place: int = 0) -> None:
    """From a callback. A refusal stays at the stop numbered `place`, or else at the top."""
    st.session_state.pop(_key(place, "fault"), None)
    try:
        action(*arguments)
    except LessonError as fault:
        st.session_state[_key(place, "fault")] = markdown_literal(fault)


def fault_at(place: int) -> str:
    return str(st.session_state.get(_key(place, "fault"), ""))


def load(content: bytes) -> None:
    keep(read_lesson(content))
    _redraw()


def _redraw() -> None:
    """New keys make new widgets, which start from the lesson as it now is."""
    st.session_state["lesson:edition"] = st.session_state.get("lesson:edition", 0) + 1


def _key(*parts: object) -> str:
    return ":".join(map(str, ["lesson", st.session_state.get("lesson:edition", 0), *parts]))


def edit_title() -> None:
    key = _key("title")

    def rename() -> None:
        keep(replace(lesson_named(MINE), title=st.session_state[key]))

    st.text_input("Title", lesson_named(MINE).title, key=key, on_change=lambda: attempt(rename))


def _arrange(stops: Sequence[Stop]) -> None:
    keep(replace(lesson_named(MINE), stops=tuple(stops)))
    _redraw()


def edit_stop(number: int) -> None:
    stops = lesson_named(MINE).stops
    stop, before, after = stops[number - 1], stops[: number - 1], stops[number:]
    moves = {
        "Up": before and (*before[:-1], stop, before[-1], *after),
        "Down": after and (*before, after[0], stop, *after[1:]),
    }
    with st.container(border=True, gap="xsmall", key=f"stop-{number}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"**{number}\\. {as_markdown(stop.title)}** · {TITLES[stop.page]}"
            st.markdown(name, width="stretch")
            link_to(MINE, number, "Show", ":material/play_arrow:")
            for label, order in moves.items():
                key = _key(number, label)
                st.button(label, key, on_click=_arrange, args=[order], disabled=not order)
            st.button("Remove", _key(number, "remove"), on_click=_arrange, args=[before + after])
        with st.expander("Edit", type="compact", key=_key(number, "fold")):
            _fields(number, stop)
        if fault := fault_at(number):
            st.warning(f"{fault} Until then, its last changes are not kept.")


def _fields(number: int, stop: Stop) -> None:
    """Each change is kept at once, if the stop is sound with it."""
    keys = {name: _key(number, name) for name in ("title", "link", *WORDS, "setting", "values")}

    def changed(name: str) -> None:
        if name == "setting":
            st.session_state[keys["values"]] = []
        attempt(_save, number, keys, place=number)

    def field(name: str) -> dict[str, Any]:
        return {"key": keys[name], "on_change": changed, "args": [name]}

    left, right = st.columns(2)
    left.text_input("The stop's title", stop.title, **field("title"))
    right.text_input("Link", stop.link, **field("link"))
    left.text_area("Text, with formulas as in `$x^2$`", stop.text, height=185, **field("text"))
    for name, label in LABELS.items():
        right.text_input(label, getattr(stop, WORDS[name]), **field(name))

    # The controls that the page had when it was last open. Others can be typed.
    controls = st.session_state.get(f"controls:{stop.page}", {})
    named = {name: each.label for name, each in controls.items() if each.label}
    own, values = (stop.slider.setting, stop.slider.values) if stop.slider else (None, ())
    settings = [name for name in dict.fromkeys([*named, own]) if name and name not in PLACE]
    left, right = st.columns(2)
    setting = left.selectbox(
        "A slider for",
        settings,
        settings.index(own) if own else None,
        lambda name: f"{named[name]} ({name})" if name in named else name,
        placeholder="No slider",
        accept_new_options=True,
        **field("setting"),
    )
    right.multiselect(
        f"Its values, 2 to {MOST_VALUES}",
        list(dict.fromkeys([*(controls[setting].options if setting in controls else ()), *values])),
        values,
        placeholder="Choose or type values",
        accept_new_options=True,
        select_all=False,
        **field("values"),
    )


def _save(number: int, keys: Mapping[str, str]) -> None:
    entries = {name: st.session_state[key] for name, key in keys.items()}
    slider = {name: entries.pop(name) for name in ("setting", "values")}
    if slider["setting"]:
        entries["slider"] = slider
    lesson = lesson_named(MINE)
    stops = *lesson.stops[: number - 1], read_stop(entries, number), *lesson.stops[number:]
    keep(replace(lesson, stops=stops))


def offer_files() -> None:
    """The lesson's own file; and the web page, which is made on request as it takes a while."""
    session, lesson = st.session_state, lesson_named(MINE)
    # The file is made on the click, so that it has the words that were typed just before.
    latest = session.setdefault("lesson:latest", {})
    latest["lesson"] = lesson
    st.download_button(
        "Download the lesson",
        lambda: write_lesson(latest["lesson"]),
        "lesson.toml",
        on_click="ignore",
        icon=":material/download:",
    )
    if st.button("Export as one web page", type="primary", key="export"):
        uploads = {key: session[key] for key in map(str, session) if key.startswith("slot:")}
        bar = st.progress(0.0, width=220)
        try:
            page = lesson_html(lesson, uploads, bar.progress).encode()
        finally:
            bar.empty()
        label = f"Download talk.html ({len(page) / 1e6:.1f} MB)"
        st.download_button(label, page, "talk.html", on_click="ignore", icon=":material/download:")
