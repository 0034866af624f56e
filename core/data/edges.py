"""A skeleton as a list of edges, from a file or as typed."""

import re
from collections import Counter
from itertools import chain, islice, pairwise
from typing import Unpack

from ..errors import InputError, whole_number
from ..words import counted, listing
from .export import clean
from .files.content import Layout
from .files.grid import load_content
from .files.sources import Source
from .reading import Reading
from .states import NUMBER, merge_spellings, name_key

Edges = list[tuple[str, str]]

MAX_EDGE_LINES = 100_000
SEPARATORS = "\t", ";", ",", r"\|"
LINK = r"<?-+>|[→↔]|--+|(?<=\s)[-–—](?=\s)"
BACKWARD = r"<-+(?![->])|←"
QUOTED = re.compile(r'(?<![^\s,;|>→↔←-])"(?:[^"]|"")*+"')
REMARK = re.compile(r'\s*(#\s|#$|```|sep=|[\s,;"]*$)')
END = r"(node|vertex|var|variable) ?"
HEADINGS = re.compile(rf"source|from|parent|{END}1"), re.compile(rf"target|to|child|{END}2")
MAX_TITLE_ROWS = 20


def read_edges(source: Source, **layout: Unpack[Layout]) -> Edges:
    """Read pairs of names, an edge a line: `a,b`, `a b`, `a - b` or `a -> b`.

    Parameters
    ----------
    source
        A path or an open file.
    **layout
        Corrections to how the file is read; `Layout` lists them.

    Returns
    -------
    list of pairs of names
        Each edge once, whichever way round it was given.

    Examples
    --------
    >>> import io
    >>> read_edges(io.BytesIO(b"rain, wet grass\\nsprinkler -> wet grass\\nrain cloud"))
    [('rain', 'wet grass'), ('sprinkler', 'wet grass'), ('rain', 'cloud')]
    """
    return inspect_edges(source, **layout).data


def inspect_edges(source: Source, **layout: Unpack[Layout]) -> Reading[Edges]:
    content = load_content(source, layout)
    layout = layout | content.layout
    if content.text.count(b"\n") > MAX_EDGE_LINES:
        raise InputError(f"The edge list is past the limit of {MAX_EDGE_LINES:,} lines.")
    skip = whole_number("skip_rows", layout.get("skip_rows", 0))
    numbered = islice(enumerate(content.text.decode().split("\n"), 1), skip, None)
    lines = {number: line.strip(" ") for number, line in numbered if not REMARK.match(line)}
    rows = {number: _cells(line, layout.get("separator")) for number, line in lines.items()}
    start, ends = _find_start(lines, rows, layout.get("header", layout.get("header_rows")))
    notes, pairs = list(content.notes), []
    if above := [line for number, line in lines.items() if number < start]:
        notes.append(f"Above the edges, and passed over: {listing(above, 3)}.")
    for number, cells in (row for row in rows.items() if row[0] >= start):
        if not (found := _pairs([cells[at] for at in ends if at < len(cells)] if ends else cells)):
            raise InputError(
                f"Row {number:,}, {listing([lines[number]])}, is not two names. Write "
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


def _split(text: str, pattern: str) -> list[str]:
    """The parts between matches of `pattern`. A name in quotation marks stays whole."""
    masked = QUOTED.sub(lambda name: "_" * len(name[0]), text)
    cuts = [0, *(at for found in re.finditer(pattern, masked) for at in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _cells(line: str, separator: str | None) -> list[str]:
    """Lines are typed one by one, so each may have its own separator."""
    for pattern in [re.escape(separator)] if separator else SEPARATORS:
        if len(cells := _split(line, pattern)) > 1:
            return cells
    line = _name(line) if QUOTED.fullmatch(line) else line.removesuffix(" {}")
    return [line] if len(_split(line, f"{LINK}|{BACKWARD}")) > 1 else _split(line, r"\s+")


def _name(cell: str) -> str:
    return clean(cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell)


def _pairs(cells: list[str]) -> Edges:
    """The edges in a line's cells: two names and perhaps a weight, or chains like a - b - c."""
    cells = [cell for cell in cells if _name(cell)]
    chains = [max(_split(cell, LINK), _split(cell, BACKWARD)[::-1], key=len) for cell in cells]
    # In "0,1,2" the first number could as well be an index, or a third node.
    weighted = len(cells) == 3 and not all(map(str.isdigit, cells))
    if len(cells) == len(chains[0] if cells else "") == 1 and cells[0].count("-") == 1:
        chains = [_split(cells[0], "-")]
    elif min(map(len, chains), default=0) == 1:
        weighted = weighted and bool(NUMBER.fullmatch(_name(cells[2]).replace(",", ".")))
        chains = [cells[:2]] if len(cells) == 2 or weighted else []
    pairs = [pair for each in chains for pair in pairwise(map(_name, each))]
    return pairs if all(map(all, pairs)) else []


def _find_start(
    lines: dict[int, str], rows: dict[int, list[str]], header: int | None
) -> tuple[int, list[int]]:
    """The number of the first edge's line, and the cells that a header marks as its two ends."""
    names = {number: [*chain(*_pairs(cells))] for number, cells in rows.items()}
    uses, start = Counter(chain(*names.values())), 0
    for number, following in islice(pairwise(rows), MAX_TITLE_ROWS):
        if not header and any(uses[name] > 1 for name in names[number]):
            break  # A node's name is in no title or header.
        cells = rows[number] if len(rows[number]) > 1 else names[number]
        keys = [name_key(_name(cell)) for cell in cells]
        ends = [at for end in HEADINGS for at, key in enumerate(keys) if end.fullmatch(key)]
        if header or (header is None and len(ends) == 2):
            ends = ends if len(ends) == 2 else [at for at, key in enumerate(keys) if key][:2]
            return following, ends if len(rows[number]) > 1 else []
        # A two-word title would pass for an edge, were it not set apart and written otherwise.
        spaced = [" ".join(rows[each]) == clean(lines[each]) for each in (number, following)]
        signs = [following > number + 1, not names[number], spaced == [True, False]]
        start = following if sum(signs) > 1 else start
    return start, []
