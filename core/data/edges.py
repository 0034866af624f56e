"""A skeleton as a list of edges, from a file or as typed."""

import re
from collections import Counter
from itertools import pairwise
from typing import Unpack

from ..errors import InputError, whole_number
from ..words import counted, listing
from .columns import merge_spellings
from .delimited import split_rows
from .grid import Layout, clean, load_content
from .reading import Reading
from .sources import Source
from .states import NUMBER, name_key

Edges = list[tuple[str, str]]

MAX_EDGE_LINES = 100_000
LINK = re.compile(r"<?-+>|[→↔]|--+|(?<=\s)[-–—](?=\s)")
BACKWARD = re.compile(r"<-+(?![->])|←")
QUOTED = re.compile(r'("[^"]*")')
END = r"(node|vertex|variable|var|end|name) ?"
STARTS = re.compile(rf"source|src|from|parent|start|tail|u|{END}[1a]")
FINISHES = re.compile(rf"target|dst|destination|to|child|end|head|v|{END}[2b]")


def read_edges(source: Source, **layout: Unpack[Layout]) -> Edges:
    """Read pairs of names, an edge a line: `a,b`, `a b`, `a - b` or `a -> b`.

    >>> import io
    >>> read_edges(io.BytesIO(b"rain, wet grass\\nsprinkler -> wet grass\\nrain cloud"))
    [('rain', 'wet grass'), ('sprinkler', 'wet grass'), ('rain', 'cloud')]
    """
    return inspect_edges(source, **layout).data


def inspect_edges(source: Source, **layout: Unpack[Layout]) -> Reading[Edges]:
    content = load_content(source, layout)
    if content.text.count(b"\n") > MAX_EDGE_LINES:
        raise InputError(f"The edge list is past the limit of {MAX_EDGE_LINES:,} lines.")
    skip = whole_number("skip_rows", layout.get("skip_rows", 0))
    lines = {
        number: line
        for number, line in enumerate(content.text.decode().split("\n"), 1)
        if number > skip and line.strip(' \t,;"') and not re.match(r"\s*(#\s|#$|```|sep=)", line)
    }
    rows = {number: _split(line, layout.get("separator")) for number, line in lines.items()}
    notes: list[str] = []
    start, ends = _find_start(lines, rows, layout.get("header"))
    if above := [line.strip() for number, line in lines.items() if number < start]:
        notes.append(f"Above the edges, and passed over: {listing(above, 3)}.")

    pairs = []
    for number, cells in rows.items():
        if number >= start:
            found = _pairs([cells[end] for end in ends if end < len(cells)] if ends else cells)
            if not found:
                raise InputError(
                    f"Row {number:,}, {listing([lines[number].strip()])}, is not two names. Write "
                    "an edge a line, as a,b or a - b, and quote a name that holds a comma."
                )
            pairs += found
    if not pairs:
        raise InputError("The file has no edges. Write an edge a line, as a,b or a - b.")
    spelling, merged = merge_spellings("the edges", Counter(name for p in pairs for name in p))
    distinct: dict[frozenset[str], tuple[str, str]] = {}
    for first, second in pairs:
        pair = spelling[first], spelling[second]
        distinct.setdefault(frozenset(pair), pair)
    if len(distinct) < len(pairs):
        notes.append(f"Edges given more than once are merged: {len(pairs) - len(distinct):,}.")
    size = f"{counted(len(distinct), 'edge')} on {counted(len({*spelling.values()}), 'node')}"
    return Reading(
        [*distinct.values()], size, content.origin, (*notes, *merged), {}, content.sheets
    )


def _split(line: str, separator: str | None) -> list[str]:
    """A line's cells. Lines are typed one by one, so each may have its own separator."""
    bare = QUOTED.sub("", line)
    separator = separator or next((mark for mark in "\t;,|" if mark in bare.strip(" ")), None)
    if separator:
        return [clean(cell) for cell in split_rows(line, separator, 1)[0]]
    if LINK.search(bare) or BACKWARD.search(bare) or (not bare.strip() and line.count('"') == 2):
        return [line.strip()]
    return [clean(cell) for cell in split_rows(line.strip().removesuffix(" {}"), " ", 1)[0]]


def _pairs(cells: list[str]) -> Edges:
    """The edges in a line's cells: two names and perhaps a weight, or chains like a - b - c."""
    cells = [cell for cell in cells if cell]
    chains = [
        LINK.split(cell) if LINK.search(cell) else BACKWARD.split(cell)[::-1] for cell in cells
    ]
    if len(cells) == 1 and len(chains[0]) == 1 and cells[0].count("-") == 1:
        chains = [cells[0].split("-")]
    if all(len(chain) > 1 for chain in chains):
        names = [[clean(name.strip().strip('"')) for name in chain] for chain in chains]
        return [pair for chain in names for pair in pairwise(chain)] if all(map(all, names)) else []
    weighted = len(cells) == 3 and NUMBER.fullmatch(cells[2].replace(",", "."))
    # In "0,1,2" the first number could as well be an index, or a third node.
    if len(cells) == 2 or (weighted and not all(map(str.isdigit, cells))):
        return [(cells[0], cells[1])]
    return []


def _find_start(
    lines: dict[int, str], rows: dict[int, list[str]], header: bool | None
) -> tuple[int, list[int]]:
    """The number of the first edge's line, and the cells that a header marks as its two ends."""
    top = [*rows][:20]
    uses = Counter(name for cells in rows.values() for pair in _pairs(cells) for name in pair)
    for number in top if header is not False else []:
        names = [name for pair in _pairs(rows[number]) for name in pair]
        keys = [name_key(cell) for cell in (names if len(rows[number]) == 1 else rows[number])]
        ends = [
            next((place for place, key in enumerate(keys) if pattern.fullmatch(key)), -1)
            for pattern in (STARTS, FINISHES)
        ]
        if any(uses[name] > 1 for name in names):
            break
        if min(ends) >= 0 and (number == top[0] or keys != ["u", "v"]) and len(rows) > 1:
            return number + 1, ends if len(rows[number]) > 1 else []
    if header and top:
        named = [place for place, cell in enumerate(rows[top[0]]) if cell]
        return top[0] + 1, named[:2] if len(named) > 1 else []
    for number, following in pairwise(top):
        names = [name for pair in _pairs(rows[number]) for name in pair]
        if any(uses[name] > 1 for name in names):
            break
        # A two-word title would pass for an edge, were it not set apart and written otherwise.
        spaced = [" ".join(rows[each]) == clean(lines[each]) for each in (number, following)]
        apart = following > number + 1
        if (apart or not names) and _pairs(rows[following]) and spaced[0] and not spaced[1]:
            return following, []
        if apart and not names:
            return following, []
    return 0, []
