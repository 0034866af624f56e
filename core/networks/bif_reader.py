"""Reading a network from BIF."""

import json
import math
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

import numpy as np

from ..arrays import Floats
from ..data.files.sources import Source, load_text
from ..data.reading import Reading
from ..errors import InputError
from ..words import counted, listing
from .bayes_net import BayesNet
from .bif import plain_state

MAX_BIF_MB = 50
MAX_BIF_STATEMENTS = 1_000_000
MAX_BIF_STATES = 100_000
MAX_BIF_CELLS = 10_000_000
MAX_BIF_VARIABLES = 5000
MAX_BIF_PARENTS = 30

QUOTED = r'"[^"\n]*+"'
# The text between comments is its first group, taken in one piece.
COMMENT = re.compile(rf'((?:[^"/]++|{QUOTED}|"|/(?![/*]))++)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
BLOCK = re.compile(
    r"(?P<kind>network|variable|probability)\b(?P<head>[^{}]*+)"
    rf'\{{(?P<body>(?:[^{{}}"]++|{QUOTED}|\{{[^{{}}]*+\}})*+)\}}\s*'
)
STATEMENT = re.compile(rf'(?:[^;"]++|{QUOTED})++')
WORD = re.compile(rf'{QUOTED}|[^\s,"]+')
TYPE = re.compile(r"type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{(.*)\}", re.DOTALL)
ORIGINAL = re.compile(
    rf"property (\S+) = ({QUOTED}|True|False|-?[1-9]\d{{0,99}}|-?\d[-.e\d]{{0,30}})"
)
ROW = re.compile(r"(?:\((?P<given>.*)\)|(?P<keyword>table|default))(?P<numbers>[^()]*+)", re.DOTALL)


@dataclass(frozen=True)
class Variable:
    """`words` numbers its states as the file spells them. `name` and `states` are the originals."""

    name: Hashable
    words: dict[str, int]
    states: list[Hashable]


def read_bif(source: Source, *, encoding: str | None = None) -> BayesNet:
    """Read a discrete Bayesian network from a BIF file, plain or gzipped, of up to 50 MB.

    Parameters
    ----------
    source
        A path or an open file.
    encoding
        The text's encoding, if it is not to be worked out.

    Returns
    -------
    BayesNet
        Its columns are in the file's order. What `to_bif` respelled has its original name again.

    Examples
    --------
    >>> import io
    >>> text = b'''variable rain { type discrete [ 2 ] { no, yes }; }
    ... probability ( rain ) { table 0.8, 0.2; }'''
    >>> read_bif(io.BytesIO(text)).table("rain").values.tolist()
    [[0.8, 0.2]]
    """
    return inspect_bif(source, encoding=encoding).data


def inspect_bif(source: Source, *, encoding: str | None = None) -> Reading[BayesNet]:
    content = load_text(source, encoding, lambda size: _check("MB", size / 2**20, MAX_BIF_MB))
    _check("statements", sum(map(content.text.count, (b";", b"//", b"/*"))), MAX_BIF_STATEMENTS)
    # One block for the network, two for each variable, and one more to show that it is too many.
    blocks = list(islice(_blocks(content.text.decode()), 2 * MAX_BIF_VARIABLES + 2))
    declared = [(head.strip('"'), body) for kind, head, body in blocks if kind == "variable"]
    _check("variables", max(len(declared), len(blocks) // 2), MAX_BIF_VARIABLES)
    _check("states", sum(_declared_states(body)[0] for _, body in declared), MAX_BIF_STATES)
    variables = {word: _variable(word, body) for word, body in declared}
    if not declared:
        raise InputError("The file is empty of variables. Choose a network in the BIF format.")
    if len({variable.name for variable in variables.values()}) < len(declared):
        raise InputError("The file declares a variable twice. Delete one of them.")

    parents, tables, cells = {}, {}, 0
    for head, body in ((head, body) for kind, head, body in blocks if kind == "probability"):
        child, *given = _family(head, variables)
        cells += math.prod(len(member.words) for member in [*given, child])
        if cells > MAX_BIF_CELLS or len(given) > MAX_BIF_PARENTS:
            raise InputError(
                f"At {child.name!r} the network passes the limit of {MAX_BIF_CELLS:,} table cells "
                f"or {MAX_BIF_PARENTS} parents. Use a smaller network."
            )
        if child.name in tables:
            raise InputError(f"{child.name!r} has two tables. Delete one of them.")
        parents[child.name] = [parent.name for parent in given]
        tables[child.name] = _table(child, given, body)
    states = {variable.name: variable.states for variable in variables.values()}
    if lacking := [name for name in states if name not in tables]:
        raise InputError(f"The file has no table for {listing(lacking)}. It may be cut short.")

    network = BayesNet.from_tables(states, parents, tables)
    size = f"{counted(len(states), 'variable')} and {counted(len(network.edges), 'edge')}"
    columns = {str(name): f"states {listing(each)}" for name, each in states.items()}
    return Reading(network, size, content.origin, (), columns, ())


def _check(what: str, amount: float, limit: int) -> None:
    if amount > limit:
        raise InputError(
            f"The BIF file is past the limit of {limit:,} {what}. Use a smaller network."
        )


def _blocks(text: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each block's keyword, what follows that, and the statements between its braces."""
    text = COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    place = len(text) - len(text.lstrip())
    while place < len(text):
        if not (block := BLOCK.match(text, place)):
            line, start = text.count("\n", 0, place) + 1, text[place:].partition("\n")[0]
            raise InputError(
                f"Line {line:,}, {listing([start])}, starts no whole block of a BIF file. "
                "The file may be cut short, or of another kind."
            )
        statements = map(str.strip, STATEMENT.findall(block["body"]))
        yield block["kind"], block["head"].strip(), [*filter(None, statements)]
        place = block.end()


def _words(text: str, most: int) -> list[str]:
    """Names in a list, which older files separate by spaces alone. It stops one past the `most`."""
    if '"' not in text and ("," in text or most == 1):
        words = text.split(",", most)
    else:
        words = [found[0] for found in islice(WORD.finditer(text), most + 1)]
    return [word.strip().strip('"') for word in words]


def _declared_states(statements: list[str]) -> tuple[int, str]:
    """How many states a variable is said to have, and their list."""
    kind = next(filter(None, map(TYPE.fullmatch, statements)), None)
    return (int(kind[1]), kind[2]) if kind else (0, "")


def _variable(word: str, statements: list[str]) -> Variable:
    size, listed = _declared_states(statements)
    words = _words(listed, size)
    originals = {
        found[1]: _original(found[2]) for found in map(ORIGINAL.fullmatch, statements) if found
    }
    real = words[:-1] if words[1:] == [originals.get("padding")] else words
    states = [originals.get(f"state_{each}", plain_state(each)) for each in real]
    if not (0 < len(words) == size and len(set(states)) == len(states)):
        raise InputError(
            f"The variable {word!r} must list its different states, as in "
            "'type discrete [ 2 ] { no, yes };'."
        )
    places = {each: place for place, each in enumerate(words)}
    return Variable(originals.get("name", word), places, states)


def _original(text: str) -> Hashable:
    try:
        return unquote(text[1:-1]) if text.startswith('"') else json.loads(text.lower())
    except ValueError:
        return text


def _family(head: str, variables: dict[str, Variable]) -> list[Variable]:
    """A table's own variable, and then its parents."""
    child, bar, given = head.removeprefix("(").removesuffix(")").partition("|")
    words = [
        word
        for part in ([child, given] if bar else [child])
        for word in (
            [part.strip()] if part.strip() in variables else _words(part, len(variables) + 1)
        )
    ]
    if not words or len(set(words)) < len(words) or not set(words) <= variables.keys():
        raise InputError(
            f"The table {listing([head])} must name declared variables, each once. Correct it."
        )
    return [variables[word] for word in words]


def _table(child: Variable, parents: list[Variable], statements: list[str]) -> Floats:
    shape = [len(member.words) for member in [*parents, child]]
    table, default = np.full(shape, np.nan), np.full(shape[-1], np.nan)
    for statement in (each for each in statements if not each.startswith("property")):
        try:
            if not (row := ROW.fullmatch(statement)):
                raise ValueError
            numbers = np.array(row["numbers"].replace(",", " ").split(None, table.size), float)
            if row["keyword"] == "table":
                # In a whole table, the variable's own state changes slowest.
                table[...] = np.moveaxis(numbers.reshape(shape[-1], *shape[:-1]), 0, -1)
            elif row["keyword"] == "default":
                default = numbers.reshape(shape[-1])
            else:
                given = zip(parents, _words(row["given"], len(parents)), strict=True)
                place = tuple(parent.words[word] for parent, word in given)
                table[place] = numbers.reshape(shape[-1])
        except (ValueError, KeyError):
            raise InputError(
                f"In the table of {child.name!r}, {listing([statement])} must give a state of each "
                f"parent and then {counted(shape[-1], 'number')}. Correct it."
            ) from None
    table = np.where(np.isnan(table), default, table)
    if np.isnan(table).any():
        raise InputError(f"The table of {child.name!r} lacks a row. The file may be cut short.")
    return table[tuple(slice(len(member.states)) for member in [*parents, child])]
