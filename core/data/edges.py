"""A skeleton as a list of edges, from a file or as typed."""

from collections import Counter
from itertools import chain, pairwise, zip_longest
from typing import Unpack

import regex

from ..errors import InputError
from ..words import counted, listing
from .export import clean
from .files.content import Layout
from .files.sources import Source, load
from .reading import Reading, reader
from .states import NUMBER, merge_spellings, name_key

Edges = list[tuple[str, str]]
Cells = tuple[str, list[str]]  # what cuts a line, and its parts

MAX_EDGE_LINES, MAX_TITLE_ROWS = 100_000, 20
LINK = r"<?-+>|<-+|[→←↔]|--+|(?<=\s)[-–—](?=\s)"
# Lines are typed one by one, so each is cut by the first of these that it holds.
CUTS = "\t", ";", ",", r"\|", LINK, r"\s+", "-"
QUOTED = regex.compile(r'(?<![^\s,;|>→↔←-])"(?:[^"]|"")*+"')
REMARK = regex.compile(r'\s*(#\s|#$|```|sep=|[\s,;"]*$)')
END = r"(node|vertex|var|variable) ?"
HEADINGS = f"source|from|parent|{END}1", f"target|to|child|{END}2"


@reader
def read_edges(source: Source, **layout: Unpack[Layout]) -> Reading[Edges]:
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
    content = load(source, layout)
    layout = content.layout
    if content.text.count(b"\n") > MAX_EDGE_LINES:
        raise InputError(f"The edge list is past the limit of {MAX_EDGE_LINES:,} lines.")
    numbered = [*enumerate(content.text.decode().split("\n"), 1)][layout.get("skip_rows", 0) :]
    lines = {number: line.strip(" ") for number, line in numbered if not REMARK.match(line)}
    rows = {number: _cells(line, layout.get("separator")) for number, line in lines.items()}
    start, ends = _find_start(rows, layout.get("header", layout.get("header_rows")))
    above = [line for number, line in lines.items() if number < start]
    notes, pairs = [f"Above the edges, and passed over: {listing(above, 3)}."] * bool(above), []
    for number, (cut, cells) in (row for row in rows.items() if row[0] >= start):
        if not (found := _pairs(cut, [cells[at] for at in ends if at < len(cells)] or cells)):
            raise InputError(
                f"Row {number:,}, {listing([lines[number]])}, is not two names. Write "
                "an edge a line, as a,b or a - b, and quote a name that holds a comma."
            )
        pairs += found
    if not pairs:
        raise InputError("The file has no edges. Write an edge a line, as a,b or a - b.")
    spelling, merged = merge_spellings("the edges", Counter(chain(*pairs)))
    distinct: dict[frozenset[str], tuple[str, str]] = {}
    for pair in ((spelling[first], spelling[second]) for first, second in pairs):
        distinct.setdefault(frozenset(pair), pair)
    if len(distinct) < len(pairs):
        notes.append(f"Edges given more than once are merged: {len(pairs) - len(distinct):,}.")
    size = f"{counted(len(distinct), 'edge')} on {counted(len({*spelling.values()}), 'node')}"
    edges = [*distinct.values()]
    return Reading(edges, size, content.origin, (*notes, *merged), sheets=content.sheets)


def _split(text: str, cut: str) -> list[str]:
    """The parts between cuts. A name in quotation marks stays whole."""
    return [part.strip() for part in regex.split(f"{QUOTED.pattern}(*SKIP)(*FAIL)|{cut}", text)]


def _cells(line: str, separator: str | None) -> Cells:
    line = _name(line) if QUOTED.fullmatch(line) else line.removesuffix(" {}")
    cuts = [regex.escape(separator), LINK] if separator else CUTS
    return next(((cut, cells) for cut in cuts if (cells := _split(line, cut))[1:]), ("", [line]))


def _name(cell: str) -> str:
    return clean(cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell)


def _pairs(cut: str, cells: list[str]) -> Edges:
    """The edges in a line's cells: two names and perhaps a weight, or chains like a - b - c."""
    chains = [cells] if cut == LINK else [_split(cell, LINK) for cell in cells if _name(cell)]
    if min(map(len, chains), default=0) == 1:
        cells = [cell for cell in cells if _name(cell)]
        # In "0,1,2" the first number could as well be an index, or a third node.
        weight = len(cells) == 3 and cut != "-" and not all(map(str.isdigit, cells))
        weight = weight and bool(NUMBER.fullmatch(_name(cells[2]).replace(",", ".")))
        chains = [cells[:2]] if len(cells) == 2 + weight else []
    pairs = [pair for each in chains for pair in pairwise(map(_name, each))]
    unclosed = any(cell.startswith('"') and cell.count('"') % 2 for cell in cells)
    return pairs if all(map(all, pairs)) and not unclosed else []


def _find_start(rows: dict[int, Cells], header: int | None) -> tuple[int, list[int]]:
    """The number of the first edge's line, and the cells that a header marks as its two ends."""
    names = {number: [*chain(*_pairs(*row))] for number, row in rows.items()}
    uses, start = Counter(chain(*names.values())), 0
    for number, following in zip_longest([*rows][:MAX_TITLE_ROWS], [*rows][1:MAX_TITLE_ROWS]):
        if not header and any(uses[name] > 1 for name in names[number]):
            break  # A node's name is in no title or header.
        cut, cells = rows[number]
        keys = {at: name_key(_name(cell)) for at, cell in enumerate(cells) if _name(cell)}
        ends = [at for end in HEADINGS for at in keys if regex.fullmatch(end, keys[at])]
        if header or (header is None and len(ends) == 2):
            return number + 1, ends if len(ends) == 2 else [*keys][:2]
        if following:
            # A two-word title would pass for an edge, were it not set apart and written otherwise.
            spaced = cut in (r"\s+", "") and rows[following][0] != cut
            signs = [following > number + 1, not names[number], spaced]
            start = following if sum(signs) > 1 else start
    return start, []
