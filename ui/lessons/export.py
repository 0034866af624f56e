"""A whole lesson as one web page, which plays with no server and no network."""

import html
import json
from collections.abc import Callable, Mapping
from string import Template
from typing import Any

from hedgerow.ui.lessons.capture import View, view_of
from hedgerow.ui.lessons.formulas import as_html
from hedgerow.ui.lessons.lesson import Lesson, LessonError, Stop
from hedgerow.viz.assets import PLAYER_SCRIPT, PLAYER_STYLE, asset_text
from hedgerow.viz.picture import packed_plotly


def lesson_html(
    lesson: Lesson,
    uploads: Mapping[str, Any] = {},
    progress: Callable[[float, str], object] = lambda done, doing: None,
) -> str:
    """Raises LessonError, naming the stop, if one can't be shown as its link asks."""
    if not lesson.stops:
        raise LessonError("This lesson has no stops yet.")
    stops = []
    for number, stop in enumerate(lesson.stops, 1):
        progress((number - 1) / len(lesson.stops), f"Stop {number} of {len(lesson.stops)}")
        try:
            stops.append(_words(stop) | _views(stop, uploads))
        except LessonError as fault:
            raise LessonError.at(number, stop.title, fault) from None
    scenes: dict[str, int] = {}  # Stops often share one.
    for view in (view for stop in stops for view in stop["views"]):
        view["scene"] = scenes.setdefault(view["scene"], len(scenes))
    content = {"stops": stops, "scenes": list(scenes), "plotly": packed_plotly()}
    return Template(asset_text("lesson/lesson.html")).substitute(
        title=html.escape(lesson.title),
        style=PLAYER_STYLE + asset_text("lesson/lesson.css"),
        script=PLAYER_SCRIPT + asset_text("lesson/lesson.js"),
        lesson=json.dumps(content).replace("<", r"\u003c"),
    )


def _words(stop: Stop) -> dict[str, Any]:
    names = "title", "text", "attempt", "question", "answer"
    return {"name": stop.title} | {name: as_html(getattr(stop, name)) for name in names}


def _views(stop: Stop, uploads: Mapping[str, Any]) -> dict[str, Any]:
    """The stop's own view, among one for each other position of its slider."""
    own = view_of(stop.page, stop.settings, uploads)
    if not stop.slider:
        return {"views": [_shown(own)], "start": 0}
    setting = stop.slider.setting
    if setting not in own.controls:
        names = ", ".join(name for name, each in own.controls.items() if each.label)
        raise LessonError(f'its slider is for "{setting}", which is not one of {names}.')
    control = own.controls[setting]
    positions, views = stop.slider.around(control.text), []
    for text in positions:
        link = {**stop.settings, setting: text}
        view = own if text == control.text else view_of(stop.page, link, uploads)
        views.append(_shown(view) | {"value": control.written(text)})
    label = control.label or setting.capitalize()
    return {"views": views, "start": positions.index(control.text), "label": label}


def _shown(view: View) -> dict[str, Any]:
    return {name: getattr(view, name) for name in ("answer", "footnote", "scene", "table")}
