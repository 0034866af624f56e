"""A lesson: views of the app, in order, each with a few words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode


class LessonError(ValueError):
    """A fault in a lesson. Not an `InputError`, so that the home page starts without `core`."""

    @classmethod
    def at(cls, number: int, title: object, fault: object) -> "LessonError":
        name = f" ({title[:60]})" if title and isinstance(title, str) else ""
        return cls(f"Stop {number}{name}: {fault}")


@dataclass(frozen=True)
class Slider:
    """One setting and a few values of it, as a link writes them."""

    setting: str
    values: tuple[str, ...]

    def around(self, own: str) -> list[str]:
        """Its positions, which include the view's own value."""
        try:
            by_size = {float(text): text for text in (*self.values, own)}
        except ValueError:
            return list(self.values) if own in self.values else [own, *self.values]
        return [by_size[number] for number in sorted(by_size)]


@dataclass(frozen=True)
class Stop:
    title: str
    page: str
    settings: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    attempt: str = ""  # something to try
    question: str = ""
    answer: str = ""
    slider: Slider | None = None

    @property
    def link(self) -> str:
        return f"{self.page}?{urlencode(self.settings, safe=':,')}" if self.settings else self.page


@dataclass(frozen=True)
class Lesson:
    title: str = "My lesson"
    stops: tuple[Stop, ...] = ()
