"""A skeleton as a list of edges, from a file or as typed."""

from collections import Counter
from collections.abc import Collection
from itertools import chain, islice, pairwise
from typing import Unpack

import regex

from ..encoding.states import NUMBER, merge_spellings, name_key
from ..errors import Doubt, InputError
from ..words import counted, listing
from .export import clean
from .files.content import Layout
from .files.rows import PADDING
from .files.sources import Source, load
from .reading import Reading, reader

Edges = list[tuple[str, str]]
Cells = tuple[str, list[str]]  # what cuts a line, and its parts

MAX_EDGE_LINES, MAX_TITLE_ROWS = 100_000, 20
REPEATS = "Edges given more than once are merged"
SPACES = r"\s+"
LINK = r"<?-+>|<-+|[→←↔]|--+|(?<=\s)[-–—](?=\s)"
SEPARATORS = "\t;,|"
QUOTED = regex.compile(r'(?<![^\s,;|>→↔←-])"(?:[^"]|"")*+"')
IDLE = regex.compile(r'\s*(#\s|#$|```|sep=|[\s,;|"]*$)')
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
    text = content.text.decode()
    numbered = [*enumerate(text.split("\n"), 1)][: text.rstrip(PADDING).count("\n") + 1]
    numbered = numbered[layout.get("skip_rows") : -layout.get("footer_rows", 0) or None]
    lines = {number: line.strip(" ") for number, line in numbered if not IDLE.match(line)}
    cuts = _cuts(lines.values(), layout.get("separator"))
    rows = {number: _cells(line, cuts) for number, line in lines.items()}
    edged = _find_edges(rows, layout)
    passed = [line for number, line in lines.items() if number not in edged]
    notes, pairs = [f"Passed over, as no edges: {listing(passed, 3)}."] * bool(passed), []
    for number, found in edged.items():
        if not found:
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
        notes.append(f"{REPEATS}: {len(pairs) - len(distinct):,}.")
    size = f"{counted(len(distinct), 'edge')} on {counted(len({*spelling.values()}), 'node')}"
    edges = [*distinct.values()]
    return Reading(edges, size, content.origin, (*notes, *merged), sheets=content.sheets)


def _split(text: str, cut: str) -> list[str]:
    """The parts between cuts. A name in quotation marks stays whole."""
    return [part.strip() for part in regex.split(f"{QUOTED.pattern}(*SKIP)(*FAIL)|{cut}", text)]


def _cuts(lines: Collection[str], separator: str | None) -> list[str]:
    """Lines are typed one by one, so each is cut by the first of these that it holds."""
    if separator:
        return [regex.escape(separator), LINK]
    usual = [each for each in SEPARATORS if 2 * sum(each in line for line in lines) > len(lines)]
    return [*map(regex.escape, [*usual, *SEPARATORS]), LINK, SPACES, "-"]


def _cells(line: str, cuts: list[str]) -> Cells:
    line = _name(line) if QUOTED.fullmatch(line) else line.removesuffix(" {}")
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


def _find_edges(rows: dict[int, Cells], layout: Layout) -> dict[int, Edges]:
    """The edges on each line, but for any title, header and footnotes, which share no name."""
    header, ends = _find_header(rows, layout.get("header", layout.get("header_rows")))
    edges = {}
    for number, (cut, cells) in rows.items():
        is_full = ends and len(cells) > max(ends) and cut == rows[header][0]
        if number > header:
            edges[number] = _pairs(cut, [cells[at] for at in ends] if is_full else cells)
    uses, numbers = Counter(chain(*chain(*edges.values()))), [*edges]
    linked = [at for at, n in enumerate(numbers) if any(uses[u] > 1 for u in chain(*edges[n]))]
    first, last = (linked[0], linked[-1]) if linked else (len(numbers) - 1,) * 2

    def captions(outwards: list[int]) -> list[int]:
        """It takes two signs, as each may be chance. All the lines past that one go with it."""
        for at, (inner, number) in enumerate(pairwise(outwards), 1):
            cut, cells = rows[number]
            is_prose = not any(map(_name, cells[1:])) or cut == SPACES != rows[outwards[0]][0]
            signs = [is_prose, abs(number - inner) > 1, ": " in " ".join(cells), not edges[number]]
            # A last line that is merely no edge may be one that was cut short.
            if sum(signs) > 1 and (number < inner or any(signs[1:3])):
                return outwards[at:]
            if any(signs[:2]) and linked and number < inner:
                raise Doubt(
                    f"Row {number:,}, {listing(cells)}, could be a title or an edge.",
                    {"it is a title": {"skip_rows": number}, "it is an edge": {"skip_rows": 0}},
                )
        return []

    above = [] if header or "skip_rows" in layout else captions(numbers[: first + 1][::-1])
    below = [] if "footer_rows" in layout else captions(numbers[last:])
    return {number: edges[number] for number in sorted(edges.keys() - {*above, *below})}


def _find_header(rows: dict[int, Cells], stated: int | None) -> tuple[int, list[int]]:
    """The header's line, or 0, and the cells that it marks as an edge's two ends."""
    uses = Counter(_name(cell) for _, cells in rows.values() for cell in cells if cell)
    for number, (_, cells) in islice(rows.items(), MAX_TITLE_ROWS):
        keys = {at: name_key(_name(cell)) for at, cell in enumerate(cells) if _name(cell)}
        ends = [at for end in HEADINGS for at in keys if regex.fullmatch(end, keys[at])]
        is_own = all(uses[_name(cells[at])] == 1 for at in ends)  # A node may be called "child".
        if stated or (stated is None and len(ends) == 2 and is_own):
            return number, ends if len(ends) == 2 else [*keys][:2]
    return 0, []
