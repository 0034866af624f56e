"""A lesson's TOML file, and the tours, which are such files."""

import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import tomli_w

from hedgerow.ui.lessons.formulas import as_html
from hedgerow.ui.lessons.lesson import Lesson, LessonError, Slider, Stop
from hedgerow.ui.shell.links import as_text, presets_of
from hedgerow.ui.shell.navigation import PAGES, TALKS
from hedgerow.viz.assets import ASSETS

VERSION = 1
MOST_BYTES, MOST_STOPS, MOST_VALUES, LONGEST_WORDS = 200_000, 50, 8, 2000
TOURS = tuple(TALKS)
WORDS = {"text": "text", "try": "attempt", "question": "question", "answer": "answer"}
PLACE = ("tour", "stop", "present")  # where a link was in a lesson, which is no part of its view
# Between double quotes, TOML reads the start of \beta, \frac, \theta or \nu as a control character.
LOST_BACKSLASH = re.compile(r"[\b\f]|\r[a-z]|\$[^$]*(\t[a-z]|\n(u|eq?|abla)\b)[^$]*\$")

# tomllib's time and memory grow with the square of the number of parts in a dotted key.
DEEP_KEY = re.compile(r"""(\.[ \t]*+([\w-]++|"([^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}""")


@cache
def tour_named(name: str) -> Lesson:
    return read_lesson((ASSETS / "tours" / f"{name}.toml").read_bytes())


def read_lesson(content: bytes) -> Lesson:
    """Raises LessonError, naming the stop at fault."""
    if len(content) > MOST_BYTES:
        raise LessonError(f"A lesson's file holds at most {MOST_BYTES // 1000} kB.")
    entries = _toml(content)
    version, stops = entries.get("version"), entries.get("stop", [])
    if type(version) is not int or version < 1:
        raise LessonError(f"This is not a lesson, which begins with the line version = {VERSION}.")
    if version > VERSION:
        raise LessonError(f"This lesson is of version {version}. Upgrade Hedgerow to open it.")
    if not isinstance(stops, list) or not all(isinstance(stop, dict) for stop in stops):
        raise LessonError("Begin each stop with the line [[stop]].")
    if len(stops) > MOST_STOPS:
        raise LessonError(f"A lesson has at most {MOST_STOPS} stops. Split this one.")
    try:
        _refuse_other_keys(entries, ["version", "title", "stop"])
        title = _words(entries, "title") or Lesson.title
    except ValueError as fault:
        raise LessonError(f"Before the first stop: {fault}") from None
    return Lesson(title, tuple(read_stop(stop, number) for number, stop in enumerate(stops, 1)))


def write_lesson(lesson: Lesson) -> bytes:
    heading = tomli_w.dumps({"version": VERSION, "title": lesson.title})
    return "\n".join([heading, *map(_written, lesson.stops)]).encode()


def _written(stop: Stop) -> str:
    words = {key: getattr(stop, name) for key, name in WORDS.items() if getattr(stop, name)}
    text = "[[stop]]\n" + tomli_w.dumps({"title": stop.title, "link": stop.link} | words)
    if stop.slider:
        text += "[stop.slider]\n" + tomli_w.dumps(vars(stop.slider))
    return text


def _toml(content: bytes) -> dict[str, Any]:
    try:
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
    except UnicodeDecodeError:
        raise LessonError("This is not a lesson's TOML file, saved as UTF-8.") from None
    if DEEP_KEY.search(text):
        raise LessonError("This is not a lesson: it has a key of over 100 parts.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        before = text.split("\n")[: int(line[1]) if line else None]
        number = sum(each.strip().startswith("[[stop]]") for each in before)
        fault = f"{error}."
        if "'\\'" in fault or "hex value" in fault:
            fault += " Put text that has a formula in 'single quotes'."
        raise (
            LessonError.at(number, "", fault)
            if number
            else LessonError(f"This isn't TOML: {fault}")
        ) from None


def read_stop(entries: Mapping[str, Any], number: int) -> Stop:
    """From the keys of a [[stop]]."""
    try:
        _refuse_other_keys(entries, ["title", "link", "preset", *WORDS, "slider"])
        page, settings = _view(entries)
        words = {name: _words(entries, key) for key, name in WORDS.items()}
        if not (title := _words(entries, "title")).strip():
            raise ValueError("it needs a title.")
        if bool(words["question"]) != bool(words["answer"]):
            raise ValueError("give both a question and its answer, or neither.")
        return Stop(title, page, settings, slider=_slider(entries.get("slider")), **words)
    except ValueError as fault:
        raise LessonError.at(number, entries.get("title"), fault) from None


def _refuse_other_keys(entries: Mapping[str, Any], keys: Collection[str]) -> None:
    for key in entries:
        if key not in keys:
            raise ValueError(f'"{key[:40]}" is not one of {", ".join(keys)}.')


def _words(entries: Mapping[str, Any], key: str) -> str:
    text = entries.get(key, "")
    if not isinstance(text, str):
        raise ValueError(f"its {key} must be text, in quotes.")
    if len(text) > LONGEST_WORDS:
        raise ValueError(f"its {key} is over {LONGEST_WORDS:,} characters long.")
    if LOST_BACKSLASH.search(text):
        raise ValueError(f"its {key} has lost a backslash. Put it in 'single quotes'.")
    as_html(text)
    return text


def _view(entries: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    """A link may be a whole address, as the browser shows it. Its host is ignored."""
    link = entries.get("link")
    if not link or not isinstance(link, str):
        raise ValueError('it needs a link, such as "trees?rounds=100".')
    address = urlsplit(link.strip())
    page = address.path.rstrip("/").rpartition("/")[2]
    pages = [name for name in PAGES if name != "home"]
    if page not in pages:
        raise ValueError(f'its link is to "{page[:40]}", which is not one of {", ".join(pages)}.')
    pairs = parse_qsl(address.query, keep_blank_values=True)
    settings = {name: text for name, text in pairs if name not in PLACE}
    if "preset" not in entries:
        return page, settings
    for preset in presets_of(page):
        if preset.name == entries["preset"]:
            return page, preset.settings | settings
    raise ValueError(f"its preset is not one of {'; '.join(p.name for p in presets_of(page))}.")


def _slider(entries: object) -> Slider | None:
    match entries:
        case None:
            return None
        case {"setting": str(setting), "values": list(values), **others} if not others:
            plain = all(isinstance(value, str | int | float) for value in values)
            texts = tuple(dict.fromkeys(map(as_text, values)))
            if setting and setting not in PLACE and plain and 2 <= len(texts) <= MOST_VALUES:
                return Slider(setting, texts)
    raise ValueError(f"its slider needs a setting, and 2 to {MOST_VALUES} different values.")
