"""Writing networks as BIF, the interchange format that pgmpy, pyAgrum and bnlearn read."""

import math
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from urllib.parse import quote

import numpy as np
from anyascii import anyascii

from ..arrays import Floats
from ..encoding.bins import lower_edge
from ..errors import InputError
from .bayes_net import BayesNet

KEYWORD = re.compile(
    r"^(network|variable|probability|property|type|discrete|default|table)$"
    r"|(table|default)(?=[-.\deE])"  # pgmpy would take what follows for a table's numbers.
)
SIGNS = {
    "<=": "at_most",
    ">=": "at_least",
    "<": "below",
    ">": "above",
    "+": "plus",
    "%": "percent",
}
WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}")
# pyAgrum refuses a variable of one state, so it gets a second that never occurs.
PADDING = "never"


def to_bif(network: BayesNet) -> str:
    """Write a network as BIF text.

    Other programs take only plain identifiers and whole numbers as names. Any other name or state
    is respelled, and its original follows in a property, from which `read_bif` restores it.

    Parameters
    ----------
    network
        One network, such as a model's `best_network()`.

    Returns
    -------
    str
        The text of a `.bif` file.

    Examples
    --------
    >>> net = BayesNet.from_tables({"рост": ["< 1.7", ">= 1.7"]}, {}, {"рост": [0.4, 0.6]})
    >>> to_bif(net).splitlines()[2:4]
    ['variable rost {', '  type discrete [ 2 ] { below_1.7, at_least_1.7 };']
    """
    if not isinstance(network, BayesNet):
        raise InputError(
            f"BIF holds one network, not a {type(network).__name__}. "
            "Give a model's best_network(), or keep all of it with save."
        )
    schema = network.schema
    names = _identifiers(schema.columns, numbers=False)
    states = [
        _identifiers([*labels, PADDING] if len(labels) == 1 else labels, numbers=True)
        for labels in schema.states
    ]
    lines = ["network hedgerow {", "}"]
    for node, name in enumerate(names):
        lines += _variable(name, schema.columns[node], states[node], schema.states[node])
    for node, (parents, table) in enumerate(zip(network.parent_nodes, network.tables, strict=True)):
        given = " | " + ", ".join(names[parent] for parent in parents) if parents else ""
        lines.append(f"probability ( {names[node]}{given} ) {{")
        lines += _rows(table, [states[parent] for parent in parents])
        lines.append("}")
    return "\n".join(lines) + "\n"


def plain_state(word: str) -> int | str:
    """The state that a word stands for, where no property says otherwise."""
    return int(word) if WHOLE_NUMBER.fullmatch(word) else word


def _variable(
    name: str, column: Hashable, words: list[str], states: Sequence[Hashable]
) -> Iterator[str]:
    yield f"variable {name} {{"
    yield f"  type discrete [ {len(words)} ] {{ {', '.join(words)} }};"
    if name != column:
        yield _property("name", column)
    for word, state in zip(words, states, strict=False):
        if plain_state(word) != state:
            yield _property(f"state_{word}", state)
    if len(words) > len(states):
        yield _property("padding", words[-1])
    yield "}"


def _property(key: str, value: object) -> str:
    """Text is quoted and percent-encoded; numbers and truth values stand bare."""
    bare = isinstance(value, int | float) and math.isfinite(value)
    text = str(value).replace("+", "") if bare else '"{}"'.format(quote(str(value), safe=""))
    return f"  property {key} = {text};"


def _rows(table: Floats, given: list[list[str]]) -> Iterator[str]:
    if table.shape[-1] == 1:
        table = np.concatenate([table, np.zeros_like(table)], axis=-1)
    table = np.broadcast_to(table, (*map(len, given), table.shape[-1]))
    for row in np.ndindex(table.shape[:-1]):
        labels = ", ".join(words[place] for words, place in zip(given, row, strict=True))
        numbers = ", ".join(np.format_float_positional(p, trim="0") for p in table[row])
        yield f"  ({labels}) {numbers};" if given else f"  table {numbers};"


def _identifiers(labels: Iterable[Hashable], numbers: bool) -> list[str]:
    """A word for each label. Names differ in more than case, which pgmpy ignores in them."""
    words: dict[str, str] = {}
    fold = str if numbers else str.lower
    for label in labels:
        stem = word = _respelled(label, numbers)
        copies = 1
        while fold(word) in words:
            copies += 1
            word = f"{stem if stem[0].isalpha() else '_' + stem}_{copies}"
        words[fold(word)] = word
    return [*words.values()]


def _respelled(label: Hashable, numbers: bool) -> str:
    text = anyascii(str(label))
    if numbers and WHOLE_NUMBER.fullmatch(text):
        return text
    if lower_edge(label) is not None and " to " in text:
        text = f"from {text}"
    for sign, word in SIGNS.items():
        text = text.replace(sign, f" {word} ")
    word = KEYWORD.sub(r"\g<0>_", "_".join(re.findall(r"[\w.-]+", text)) or "unnamed")
    return word if re.match(r"[A-Za-z_]", word) else f"_{word}"
