"""A settings class as controls, whose values live in the link."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar

import streamlit as st

from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.settings import Setting, Settings
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.picker import pick_data
from hedgerow.viz.cache import cached

S = TypeVar("S", bound=Settings)


def sidebar(page: Page, learner: type[S]) -> S:
    """Draw the learner's controls, and return the settings that they hold."""
    return Sidebar(page, learner).settings()


class Sidebar(Generic[S]):
    """The data, the truth, the learner, the folds and the seed. A page may add to `main`."""

    def __init__(self, page: Page, learner: type[S]) -> None:
        self.page, self.learner = page, learner
        with st.sidebar:
            self.data = data_for(page, learner)
            self._truth, self.main, self._folds = st.container(), st.container(), st.container()
            self.seed = page.seed()
        self._groups: dict[str, Any] = {}

    def settings(self) -> S:
        chosen: dict[str, Any] = {"data": self.data, "seed": self.seed}
        for name in self.learner.names(bool(self.data), "page"):
            so_far = self.learner(**chosen)
            if so_far.applies(name):
                setting = so_far.describe(name)
                self.page.tie(name, [getattr(so_far, other) for other in setting.tied])
                with self._place(setting):
                    chosen[name] = control(self.page, name, setting, setting.on_page)
        return self.learner(**chosen)

    def _place(self, setting: Setting) -> Any:
        if not setting.group:
            return self._truth if setting.on != "any" else self.main
        if setting.group not in self._groups:
            self._groups[setting.group] = self._folds.expander(setting.group)
        return self._groups[setting.group]


def data_for(page: Page, learner: type[Settings]) -> Dataset | None:
    """Draw the picker. As much of the data as the learner takes, or None to generate some."""
    if not (learner.kind and (picked := pick_data(page, learner.kind))):
        return None
    data = usable(learner, picked)
    page.notes += data.notes
    return data


@cached
def usable(learner: type[Settings], data: Dataset) -> Dataset:
    return learner.usable(data)


def control(page: Page, name: str, setting: Setting, start: Any = None) -> Any:
    """The widget that suits a setting's options. It opens on `start`, or else the default."""
    setting = setting if start is None else replace(setting, default=start)
    label, default, options = setting.title, setting.default, setting.options
    if isinstance(default, bool):
        return page.toggle(name, label, default, help=setting.help)
    if not options:
        return page.text(name, label, default, help=setting.help)
    if isinstance(options, range) or setting.step:
        low, high = min(options), max(options)
        return page.slider(name, label, low, high, default, step=setting.step, help=setting.help)
    if setting.numeric and not isinstance(options, Mapping):
        return page.ladder(name, label, list(options), default, help=setting.help)
    draw, labels = page.buttons if setting.buttons else page.choice, setting.labels
    return draw(name, label, list(labels), default, format_func=labels.get, help=setting.help)
