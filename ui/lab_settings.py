"""The settings that the Lab can sweep or fix, under the names that their own pages give them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hedgerow.core import InputError
from hedgerow.core.words import shortened
from hedgerow.ui.shell.links import as_text, read_number
from hedgerow.ui.shell.page import Page
from hedgerow.viz.numerals import round_number


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    options: Sequence[Any]  # of the control; a swept number may be anywhere between the ends
    default: Any
    swept: Sequence[Any] = ()  # the values first offered; with none it is always fixed
    symbol: str = ""
    log: bool = False
    size: bool = False  # errors follow a power of it, so it has a slope
    needs: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # of earlier settings

    @property
    def numeric(self) -> bool:
        return not isinstance(self.default, str | bool)

    @property
    def title(self) -> str:
        return f"{self.label} {self.symbol}".strip()

    @property
    def short(self) -> str:
        return self.symbol or self.label.lower()

    def spelled(self, value: Any) -> str:
        return round_number(value) if self.numeric and _is_round(value) else as_text(value)

    def named(self, value: Any) -> str:
        return f"{self.short} = {self.spelled(value)}" if self.numeric else as_text(value)

    def applies(self, values: Mapping[str, Sequence[Any]]) -> bool:
        """Whether it has any effect, given the values that the other settings take."""
        return all(
            {*allowed} & {*values.get(name, allowed)} for name, allowed in self.needs.items()
        )

    def control(self, page: Page) -> Any:
        if isinstance(self.default, bool):
            return page.toggle(self.name, self.title, self.default)
        if isinstance(self.options, range):
            return page.slider(
                self.name, self.title, self.options[0], self.options[-1], self.default
            )
        draw = page.ladder if self.numeric else page.choice
        return draw(self.name, self.title, self.options, self.default)

    def read(self, text: str, most: int) -> tuple[Any, ...]:
        """The distinct values in a typed list."""
        words = re.split(r"[,;\s]" if self.numeric else "[,;]", text)
        values = dict.fromkeys(self._value(word.strip()) for word in words if word.strip())
        if not 1 <= len(values) <= most:
            raise InputError(f"{self.title} has {len(values):,} values. Give 1 to {most}.")
        return tuple(sorted(values) if self.numeric else values)

    @property
    def allowed(self) -> str:
        if not self.numeric:
            return f"any of {', '.join(self.options)}"
        kind = "whole numbers" if isinstance(self.default, int) else "numbers"
        return f"{kind} from {as_text(self.options[0])} to {as_text(self.options[-1])}"

    def _value(self, word: str) -> Any:
        try:
            if not self.numeric:
                return self.options[self.options.index(word.lower())]
            whole = isinstance(self.default, int)
            return read_number(word, self.options[0], self.options[-1], whole)
        except ValueError:
            raise InputError(
                f"{self.title} can't be “{shortened(word, 30)}”. "
                f"List {self.allowed}, with commas between."
            ) from None


def _is_round(value: float) -> bool:
    """Whether a tick's spelling, which keeps two digits of a very large number, is exact."""
    return 1e-4 <= value <= 1e5 or (value > 0 and float(f"{value:.1e}") == value)
