"""A page's settings as the text of a link: presets, and reading values back."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from hedgerow.viz.assets import subject_text

T = TypeVar("T")
# These say how the page is shown, not what it computes, so a preset leaves them alone.
DISPLAY = ("present", "tour", "stop", "view")
SWITCH = {"true": "1", "yes": "1", "on": "1", "false": "0", "no": "0", "off": "0"}


@dataclass(frozen=True)
class Preset:
    name: str
    about: str
    settings: dict[str, str]


@cache
def presets_of(page: str) -> list[Preset]:
    entries = tomllib.loads(subject_text(page, "presets.toml"))["preset"]
    return [
        Preset(each["name"], each["about"], as_link(each.get("settings", {}))) for each in entries
    ]


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def as_link(settings: Mapping[str, object]) -> dict[str, str]:
    return {name: as_text(value) for name, value in settings.items()}


def read_option(text: str, options: Sequence[T]) -> T:
    """The option that `text` spells. Raises ValueError if there is none."""
    if all(isinstance(option, bool) for option in options):
        text = SWITCH.get(text.lower(), text)
    spellings = [as_text(option) for option in options]
    return options[spellings.index(text if text in spellings else as_text(float(text)))]


def read_number(text: str, low: float, high: float, whole: bool) -> float:
    """Raises ValueError unless `text` is a number in the range."""
    number = float(text)
    if not (math.isfinite(number) and low <= number <= high and (number.is_integer() or not whole)):
        raise ValueError(text)
    return int(number) if whole else number
