"""Networks as BIF, the interchange format that pgmpy, pyAgrum and bnlearn read."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from urllib.parse import quote

import numpy as np

from .bayes_net import BayesNet

KEYWORDS = {
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "default",
    "table",
}


def to_bif(network: BayesNet) -> str:
    """The network as BIF text.

    Readers take only plain identifiers and whole numbers as names. Any other name or state is
    respelled, still distinct, and its original follows in a property, percent-encoded.
    """
    schema = network.schema
    names = _identifiers(schema.columns, numbers=False)
    states = [_identifiers(labels, numbers=True) for labels in schema.states]
    lines = ["network hedgerow {", "}"]
    for node, name in enumerate(names):
        lines += [
            f"variable {name} {{",
            f"  type discrete [ {len(states[node])} ] {{ {', '.join(states[node])} }};",
        ]
        spellings = [("name", name, schema.columns[node])]
        spellings += [
            (f"state_{new}", new, old)
            for new, old in zip(states[node], schema.states[node], strict=True)
        ]
        lines += [
            '  property {} = "{}";'.format(key, quote(str(old), safe=""))
            for key, new, old in spellings
            if new != str(old)
        ]
        lines.append("}")
    for node, (parents, table) in enumerate(zip(network.parent_nodes, network.tables, strict=True)):
        given = " | " + ", ".join(names[parent] for parent in parents) if parents else ""
        lines.append(f"probability ( {names[node]}{given} ) {{")
        for row in np.ndindex(table.shape[:-1]):
            labels = ", ".join(states[parent][at] for parent, at in zip(parents, row, strict=True))
            numbers = ", ".join(np.format_float_positional(p, trim="0") for p in table[row])
            lines.append(f"  ({labels}) {numbers};" if parents else f"  table {numbers};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _identifiers(labels: Iterable[Hashable], numbers: bool) -> list[str]:
    words: list[str] = []
    for label in labels:
        plain = unicodedata.normalize("NFKD", str(label)).encode("ascii", "ignore").decode()
        word = re.sub(r"\W", "_", plain)
        if not (word[:1].isalpha() or (numbers and word.isdigit())) or word in KEYWORDS:
            word = f"x{word}"
        while word in words:
            word = f"x{word}" if word.isdigit() else f"{word}_"
        words.append(word)
    return words
