"""The user's word on some edges, as a link spells it: `2>5` requires an arrow, `2x5` forbids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hedgerow.core import Dags, InputError
from hedgerow.core.experiments.learners.dags import DagSettings
from hedgerow.core.words import shortened_apart

REQUIRE, FORBID = ">", "x"
NAME_LETTERS = 14

Rule = tuple[int, str, int]


def read_pair(text: str, size: int) -> tuple[int, int]:
    """Two different columns' places, from `2-5`. Raises ValueError."""
    first, second = map(int, text.split("-"))
    if first == second or max(first, second) >= size:
        raise ValueError(text)
    return first, second


@dataclass(frozen=True)
class EdgeRules:
    rules: tuple[Rule, ...] = ()

    @classmethod
    def read(cls, text: str, size: int) -> "EdgeRules":
        """Raises ValueError."""
        rules = cls()
        for word in filter(None, text.split(",")):
            first, sign, second = re.split(f"([{REQUIRE}{FORBID}])", word)
            u, v = read_pair(f"{first}-{second}", size)
            rules = rules.ruling(u, sign, v)
        return rules

    def __str__(self) -> str:
        return ",".join(f"{u}{sign}{v}" for u, sign, v in self.rules)

    def ruling(self, u: int, sign: str, v: int) -> "EdgeRules":
        """With this in place of any rule on the pair; an empty sign leaves it to the rows."""
        others = [rule for rule in self.rules if {rule[0], rule[2]} != {u, v}]
        new = (min(u, v), sign, max(u, v)) if sign == FORBID else (u, sign, v)
        return EdgeRules(tuple(sorted(others + [new] * bool(sign))))

    def pairs(self, sign: str) -> list[tuple[int, int]]:
        return [(u, v) for u, each, v in self.rules if each == sign]

    def applied(self, settings: DagSettings, names: Sequence[object]) -> DagSettings:
        forbidden = [way for u, v in self.pairs(FORBID) for way in ((u, v), (v, u))]
        return replace(
            settings,
            required=tuple((names[u], names[v]) for u, v in self.pairs(REQUIRE)),
            forbidden=tuple((names[u], names[v]) for u, v in forbidden),
        )

    def choices(
        self, pair: tuple[int, int], settings: DagSettings, names: Sequence[object]
    ) -> dict[str, "EdgeRules"]:
        """Each other thing that can be said of an edge, by its label."""
        u, v = pair
        first, second = shortened_apart([names[u], names[v]], NAME_LETTERS)
        options = [
            (f"Require {first} → {second}", self.ruling(u, REQUIRE, v)),
            (
                f"Require {second} → {first}" if first != second else "Require the reverse",
                self.ruling(v, REQUIRE, u),
            ),
            ("Forbid", self.ruling(u, FORBID, v)),
            ("Let the rows decide", self.ruling(u, "", v)),
        ]
        return {text: new for text, new in options if new != self and new._fit(settings, names)}

    def _fit(self, settings: DagSettings, names: Sequence[object]) -> bool:
        """Whether some DAG obeys them all."""
        limit = settings.max_parents if settings.limited else None
        try:
            Dags(limit, self.applied(settings, names).required)
        except InputError:
            return False
        return True

    def sentence(self, names: Sequence[object]) -> str:
        said = [
            f"required {names[u]} → {names[v]}"
            if sign == REQUIRE
            else f"forbade {names[u]} – {names[v]}"
            for u, sign, v in self.rules
        ]
        return f"You {'; '.join(said)}." if said else ""
