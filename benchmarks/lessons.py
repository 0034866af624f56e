"""The size of each tour as one web page."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Table
from hedgerow.ui.lessons.export import lesson_html
from hedgerow.ui.lessons.files import TOURS, tour_named


def report(data: Path | None) -> Iterator[Table]:
    method = "`hedgerow export`, with Plotly and a scene for each position of every slider."
    yield Table("Exported tours", method, ["tour", "stops", "sliders", "MB"], map(_row, TOURS))


def _row(tour: str) -> list[object]:
    lesson = tour_named(tour)
    sliders = sum(stop.slider is not None for stop in lesson.stops)
    return [tour, len(lesson.stops), sliders, round(len(lesson_html(lesson).encode()) / 1e6, 1)]
