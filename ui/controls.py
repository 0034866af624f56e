"""Controls whose values live in the URL.

Streamlit's own binding writes a control's label rather than its value, shares a name among pages,
ignores links followed inside the app and drops bad values silently, so one dictionary of text for
each page is the state instead: read from the URL on arrival, and written back after each run.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

import streamlit as st

from hedgerow.ui.shell.links import as_text, read_number, read_option
from hedgerow.ui.shell.workarounds import starting_at

T = TypeVar("T")
Number = TypeVar("Number", int, float)
LONGEST_TEXT = 20_000


@dataclass
class Control:
    """A setting as a run drew it, for a lesson's slider. Values are as a link writes them."""

    text: str
    default: str
    label: str = ""
    options: dict[str, str] = field(default_factory=dict)  # with their labels

    def written(self, text: str) -> str:
        return self.options.get(text) or (f"{int(text):,}" if text.isdecimal() else text or "none")


class Controls:
    """Each method draws a control in the current container, and returns its value."""

    def __init__(self, name: str) -> None:
        self.name = name
        session, link = st.session_state, st.query_params.to_dict()
        self.settings: dict[str, str] = session.setdefault(f"settings:{name}", {})
        last_page, last_link = session.get("link", (None, None))
        if last_page != name:
            session["drawn"], session["moved"] = {}, set()
            # A page resumes as it was left, but a tour is entered only by its link.
            for setting in "tour", "stop", "present":
                self.settings.pop(setting, None)
        # Each widget's last value and its default; and those that we moved since the user last did.
        self._drawn: dict[str, tuple[object, object]] = session["drawn"]
        self._moved: set[str] = session["moved"]
        self._take_changes()
        clicked = session.pop("clicked", False)
        # After a click the browser's URL may be a run behind; with no settings, a page resumes.
        new_link = link != last_link if last_page == name else bool(link)
        if followed := new_link and not clicked:
            self.settings.clear()
            self.settings.update(link)
        # When a page reruns itself, what it was finding wrong with its link still stands.
        if followed or clicked or last_page != name:
            session["arriving"], session["ignored"] = followed, {}
        session["link"] = name, link
        self.arrived: bool = session["arriving"]
        self.ignored: dict[str, str] = session["ignored"]
        self.used: list[str] = []
        self.controls: dict[str, Control] = {}
        session[f"controls:{name}"] = self.controls

    def _take_changes(self) -> None:
        """Not by the widgets' callbacks, which are lost when a newer run cuts one short."""
        session = st.session_state
        # A second preset, clicked quickly, comes with values from before the first.
        stale = self._moved if session.get("clicked") else set()
        changes = {
            name: (value, default)
            for name, (drawn, default) in self._drawn.items()
            if (value := session.get(f"{self.name}:{name}", drawn)) != drawn and name not in stale
        }
        if changes:
            self.change({})
            self._moved.clear()
            self._drawn |= changes
        for name, (value, default) in changes.items():
            self._store(name, value, default)

    def change(self, settings: Mapping[str, str], keep: Collection[str] | None = None) -> None:
        """From a callback: set some settings, and if `keep` is given reset all but those."""
        if keep is not None:
            for name in set(self.settings) - set(keep):
                del self.settings[name]
        self.settings.update(settings)
        st.session_state["clicked"] = True

    def follow(self, link: Mapping[str, str]) -> NoReturn:
        """Start again, as if the user had just arrived by this link."""
        st.query_params.from_dict(link)
        st.session_state["link"] = self.name, None
        st.rerun()

    def write_link(self, complete: bool) -> None:
        """Put the settings in the URL. After a complete run, only those that it used."""
        if complete and self.arrived:
            for name in set(self.settings) - set(self.used):
                self.ignored[name] = self.settings.pop(name)
        link = {
            name: text for name, text in self.settings.items() if name in self.used or not complete
        }
        # A good link stays as it was given, so that Back has no tidied twin to stop at.
        given = st.query_params.to_dict()
        if self.arrived and not self.ignored and link.keys() <= given.keys():
            link = given
        if link != given:
            st.query_params.from_dict(link)
        st.session_state["link"], st.session_state["arriving"] = (self.name, link), False

    def value(self, name: str, default: T, read: Callable[[str], T]) -> T:
        """A setting with no control. `read` raises ValueError for text that it can't take."""
        self.used.append(name)
        try:
            value = read(self.settings[name]) if name in self.settings else default
        except ValueError:
            if self.arrived:
                self.ignored[name] = self.settings[name]
            value = default
        self._store(name, value, default)
        self.controls[name] = Control(as_text(value), as_text(default))
        return value

    def _store(self, name: str, value: object, default: object) -> None:
        if value == default or value is None:
            self.settings.pop(name, None)
        else:
            self.settings[name] = as_text(value)

    def _control(
        self,
        widget: Callable[..., Any],
        name: str,
        default: T,
        read: Callable[[str], T],
        **options: Any,
    ) -> T:
        key, value = f"{self.name}:{name}", self.value(name, default, read)
        control, named = self.controls[name], options.get("format_func", str)
        control.label = options["label"]
        control.options = {as_text(each): named(each) for each in options.get("options", ())}
        if isinstance(default, bool):
            control.options = {"0": "Off", "1": "On"}
        # A value that the widget already has is never sent, as the user may have moved on from it.
        held = st.session_state.get(key, value)
        if as_text(held) != as_text(value) or name in self._moved:
            st.session_state[key] = value
            self._moved.add(name)
        else:
            options |= starting_at(value, widget, options)
        self._drawn[name] = value, default
        self._drawn[name] = widget(key=key, **options), default
        return value

    def choice(
        self,
        name: str,
        label: str,
        options: Sequence[T],
        default: T | None = None,
        widget: Callable[..., Any] = st.selectbox,
        **more: Any,
    ) -> T:
        """One of `options`, by default the first. `more` goes to the Streamlit widget."""
        first = options[0] if default is None else default
        return self._control(
            widget,
            name,
            first,
            lambda text: read_option(text, options),
            label=label,
            options=options,
            **more,
        )

    def buttons(
        self, name: str, label: str, options: Sequence[T], default: T | None = None, **more: Any
    ) -> T:
        """Two to four short options, side by side."""
        return self.choice(
            name,
            label,
            options,
            default,
            st.segmented_control,
            required=True,
            width="stretch",
            **more,
        )

    def ladder(
        self, name: str, label: str, options: Sequence[Number], default: Number, **more: Any
    ) -> Number:
        """A slider over a scale such as 10, 30, 100. A link may also give a value in between."""

        def read(text: str) -> Any:
            return read_number(text, min(options), max(options), whole=isinstance(default, int))

        linked: float = self.value(name, default, read)
        rungs: list[float] = [*options, linked]
        more.setdefault("format_func", lambda x: f"{x:,}" if isinstance(x, int) else as_text(x))
        return self._control(
            st.select_slider, name, default, read, label=label, options=sorted(set(rungs)), **more
        )

    def slider(
        self,
        name: str,
        label: str,
        low: Number,
        high: Number,
        default: Number,
        widget: Callable[..., Any] = st.slider,
        **more: Any,
    ) -> Number:
        def read(text: str) -> Any:
            return read_number(text, low, high, whole=isinstance(default, int))

        return self._control(
            widget, name, default, read, label=label, min_value=low, max_value=high, **more
        )

    def seed(self) -> int:
        return self.slider("seed", "Seed", 0, 10**9, 0, st.number_input)

    def toggle(self, name: str, label: str, default: bool = False, **more: Any) -> bool:
        return self._control(
            st.toggle,
            name,
            default,
            lambda text: read_option(text, (False, True)),
            label=label,
            **more,
        )

    def text(
        self,
        name: str,
        label: str,
        default: str,
        widget: Callable[..., Any] = st.text_input,
        **more: Any,
    ) -> str:
        def read(text: str) -> str:
            if len(text) > LONGEST_TEXT:
                raise ValueError(text)
            return text

        return self._control(
            widget, name, default, read, label=label, max_chars=LONGEST_TEXT, **more
        )
