"""A lesson on the pages: the banner of its stop, and the button that adds a stop to one's own."""

from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from hedgerow.ui.lessons.files import PLACE, TOURS, read_lesson, tour_named, write_lesson
from hedgerow.ui.lessons.formulas import as_markdown
from hedgerow.ui.lessons.lesson import Lesson, LessonError, Stop
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.links import read_option
from hedgerow.ui.shell.navigation import page_named

if TYPE_CHECKING:
    from hedgerow.ui.shell.page import Page

MINE = "mine"  # the visitor's own lesson, as a link's `tour`


def lesson_named(tour: str) -> Lesson:
    return st.session_state.get("lesson", Lesson()) if tour == MINE else tour_named(tour)


def keep(lesson: Lesson) -> None:
    """Through its file, so that a lesson that was made here can always be loaded again."""
    st.session_state["lesson"] = read_lesson(write_lesson(lesson))


def link_of(tour: str, number: int) -> dict[str, str]:
    return {**lesson_named(tour).stops[number - 1].settings, "tour": tour, "stop": str(number)}


def link_to(tour: str, number: int, label: str, icon: str, presenting: bool = False) -> None:
    link = link_of(tour, number) | ({"present": "1"} if presenting else {})
    page = page_named(lesson_named(tour).stops[number - 1].page)
    st.page_link(page, label=label, icon=icon, query_params=link)


def offer_to_add(page: "Page", title: str) -> None:
    def add() -> None:
        page.change({})
        _, link = st.session_state["link"]
        stop = Stop(title, page.name, {name: link[name] for name in link if name not in PLACE})
        lesson = lesson_named(MINE)
        try:
            keep(replace(lesson, stops=(*lesson.stops, stop)))
            st.toast(f"Added as stop {len(lesson.stops) + 1}. Give it words under **My lesson**.")
        except LessonError as fault:
            st.toast(markdown_literal(fault))

    label, icon = "Add this view to my lesson", ":material/add:"
    st.sidebar.button(label, "add-view", on_click=add, type="tertiary", icon=icon)


def banner_of(page: "Page") -> "Banner | None":
    """Draw the stop that the page's link names, if it names one."""
    tours = [*TOURS, MINE] if lesson_named(MINE).stops else TOURS
    if not (tour := page.value("tour", "", lambda text: read_option(text, tours))):
        return None
    numbers = range(1, len(lesson_named(tour).stops) + 1)
    return Banner(page, tour, page.value("stop", 0, lambda text: read_option(text, numbers)) or 1)


class Banner:
    """A stop's words, its slider and the way on."""

    def __init__(self, page: "Page", tour: str, number: int) -> None:
        self.page, stops = page, lesson_named(tour).stops
        self.stop = stop = stops[number - 1]
        attempt = f" **Try:** {as_markdown(stop.attempt)}" if stop.attempt else ""
        title = stop.title.strip()
        title += "" if title[-1] in ".?!" else "."
        heading = f"{number} of {len(stops)}\\. {as_markdown(' '.join(title.split()))}"
        with st.container(horizontal=True, vertical_alignment="center", key="tour"):
            with st.container(gap=None, key="tour-words"):
                st.markdown(f"**{heading}** {as_markdown(stop.text)}{attempt}")
                if stop.question:
                    fold = f"tour-question-{tour}-{number}"
                    with st.expander(as_markdown(stop.question), type="compact", key=fold):
                        st.markdown(as_markdown(stop.answer))
            self._slider = st.container(width=170, key="tour-slider") if stop.slider else None
            with st.container(width=80):
                self._ways(tour, number, len(stops))
            st.button("✕", "tour-close", "Close the tour", self._close, type="tertiary")

    def _ways(self, tour: str, number: int, last: int) -> None:
        if number < last:
            with st.container(key="tour-next"):
                link_to(tour, number + 1, "Next", ":material/arrow_forward:", self.page.presenting)
        else:
            end = page_named("lesson" if tour == MINE else "home")
            st.page_link(end, label="Done", icon=":material/check:")
        if number > 1:
            with st.container(key="tour-back"):
                link_to(tour, number - 1, "Back", ":material/arrow_back:", self.page.presenting)

    def _close(self) -> None:
        self.page.change({}, keep=set(self.page.settings) - {"tour", "stop"})

    def finish(self) -> None:
        """The slider comes last, as it takes its label and its value from the page's control."""
        slider, page = self.stop.slider, self.page
        if not (slider and self._slider and (control := page.controls.get(slider.setting))):
            return
        key = f"tour:{page.name}:{slider.setting}"

        def moved() -> None:
            page.change({slider.setting: st.session_state[key]})
            st.session_state["preset chosen"] = True  # so no other setting is forgotten for it

        # The stop's own value stays a position, wherever the slider has been moved.
        own = replace(slider, values=tuple(slider.around(self._own(slider.setting))))
        st.session_state[key] = control.text
        self._slider.select_slider(
            markdown_literal(control.label or slider.setting.capitalize()),
            own.around(control.text),
            format_func=lambda text: markdown_literal(control.written(text)),
            key=key,
            on_change=moved,
        )

    def _own(self, setting: str) -> str:
        return self.stop.settings.get(setting, self.page.controls[setting].default)
