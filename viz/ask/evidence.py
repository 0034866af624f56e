"""What is known, as a link spells it: `alarm:yes,earthquake:no`."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from hedgerow.core.arrays import Ints
from hedgerow.core.encoding import Schema
from hedgerow.core.networks.evidence import encode_given


@dataclass(frozen=True)
class Evidence:
    """(column, state) pairs by their places in the schema, in the order that they were given."""

    schema: Schema
    clues: tuple[tuple[int, int], ...] = ()

    @classmethod
    def read(cls, schema: Schema, text: str) -> "Evidence":
        """A measurement may be given by a number. Raises ValueError for an unknown name, or for
        more clues than there are columns."""
        evidence, names = cls(schema), list(map(str, schema.columns))
        pieces = [piece for piece in text.split(",") if piece]
        if len(pieces) > len(names):
            raise ValueError(text)
        for piece in pieces:
            name, value = map(unquote, piece.split(":"))
            node = names.index(name)
            spellings = list(map(str, schema.states[node]))
            given = schema.states[node][spellings.index(value)] if value in spellings else value
            state = int(encode_given(schema, {schema.columns[node]: given})[node, 0])
            if state < len(spellings):
                evidence = evidence.fixing(node, state)
        return evidence

    def __str__(self) -> str:
        return ",".join(f"{_quoted(name)}:{_quoted(state)}" for name, state in self.given.items())

    @property
    def given(self) -> dict[Any, Any]:
        columns, states = self.schema.columns, self.schema.states
        return {columns[node]: states[node][state] for node, state in self.clues}

    @property
    def row(self) -> Ints:
        codes = self.schema.sizes.copy()
        for node, state in self.clues:
            codes[node] = state
        return codes[:, None]

    def freeing(self, node: int) -> "Evidence":
        return Evidence(self.schema, tuple(clue for clue in self.clues if clue[0] != node))

    def fixing(self, node: int, state: int) -> "Evidence":
        return Evidence(self.schema, (*self.freeing(node).clues, (node, state)))

    def toggling(self, node: int, state: int) -> "Evidence":
        return self.freeing(node) if (node, state) in self.clues else self.fixing(node, state)


def statement(column: object, state: object) -> str:
    """
    >>> statement("island", "Dream"), statement("mass", ">= 4800")
    ('island = Dream', 'mass >= 4800')
    """
    return f"{column} {'' if str(state).startswith(('< ', '>= ')) else '= '}{state}"


def _quoted(value: object) -> str:
    return re.sub("[%:,]", lambda mark: f"%{ord(mark[0]):02X}", str(value))
