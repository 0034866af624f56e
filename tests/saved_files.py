"""Random files of each kind, saved with a random mix of habits, and what reading them gives."""

import csv
import io
from datetime import date, timedelta

import numpy as np

from hedgerow.core import InputError, read_coins, read_counts, read_edges, read_table
from hedgerow.core.errors import Doubt

OUTCOMES = "same", "asked", "refused", "misnamed", "misread"
NAMES = ["age", "Sex", "Town", "Q1", "Q2", "Height (cm)", "Do you smoke?", "Date", "x", "y", "A"]
NAMES += ["B", "item 4", "dose_mg", "V1", "Région", "Größe", "status", "income", "group"]
ANSWERS = [
    ["yes", "no"],
    ["M", "F"],
    ["A", "B", "C"],
    ["Yes, often", "No, never"],
    ["Zürich", "Genève", "Bern"],
    ["red", "green", "blue", "light blue"],
    ["Strongly agree", "Agree", "Neutral", "Other: please say"],
    ["Leeds", "New York", "Bath", "St Ives", "York", "Hull", "Ely", "Rye"],
]
WORDS = ["cat", "dog", "fish", "the", "café", "total", "none", "year", "New York", "x1", "size"]
TITLES = [
    [["Survey of pupils"]],
    [["Results 2024"], []],
    [["Table 3: results, spring term"], []],
    [["Exported", "2024-03-01"], []],
    [["Our survey"], ["Wave 2"], []],
]
FOOTNOTES = [
    [["Note: rounded"]],
    [[], ["All figures are rounded"]],
    [[], ["Source: a survey, by us"], ["of 2020"]],
]


def _column(rng, rows):
    match rng.integers(6):
        case 0 | 1:
            answers = ANSWERS[rng.integers(len(ANSWERS))]
            return rng.choice(answers, rows, p=rng.dirichlet([2] * len(answers))).tolist()
        case 2:
            return rng.integers(
                *rng.choice([(0, 2), (1, 6), (18, 90), (1990, 2024)]), rows
            ).tolist()
        case 3:
            return rng.normal(rng.choice([0, 50, 900]), 10, rows).round(rng.integers(1, 4)).tolist()
        case 4:
            return [
                date(2023, 1, 1) + timedelta(int(days)) for days in rng.integers(500, size=rows)
            ]
    return [f"S{number}" for number in rng.integers(1, 9, rows)]


def _one_of(rng, options):
    return options[rng.integers(len(options))]


def _table(rng, width, length):
    blank, rows = (
        _one_of(rng, [0, 0, 0.1]),
        zip(*(_column(rng, length) for _ in range(width)), strict=True),
    )
    rows = [["" if rng.random() < blank else cell for cell in row] for row in rows]
    names = rng.choice(NAMES, width, replace=False).tolist() if rng.random() < 0.75 else None
    return names, [row for row in rows if any(cell != "" for cell in row)]


def _coins(rng, width, length):
    tosses = rng.integers(1, _one_of(rng, [8, 40, 3000]), length)
    heads, names = rng.binomial(tosses, 0.4), [f"{_one_of(rng, WORDS)} {n}" for n in range(length)]
    columns = _one_of(
        rng,
        [
            {"heads": heads, "tosses": tosses},
            {"Player": names, "At bats": tosses, "Hits": heads},
            {"site": names, "successes": heads, "failures": tosses - heads},
            {"heads": range(length), "tosses": [length] * length, "count": tosses},
            {"coin": rng.integers(4, size=length), "result": rng.choice(["H", "T"], length)},
            {"tosses": ["".join(rng.choice(["H", "T"], each % 9 + 2)) for each in tosses]},
        ],
    )
    is_bare = next(iter(columns)) in ("heads", "tosses") and rng.random() < 0.3
    return None if is_bare else list(columns), [*map(list, zip(*columns.values(), strict=True))]


def _counts(rng, width, length):
    words, counts = (
        rng.permutation(WORDS)[:width].tolist(),
        rng.poisson(2, (length, width)) + np.eye(length, width, dtype=int),
    )
    if rng.random() < 0.5:
        cells = np.argwhere(counts).tolist()
        return ["doc", "word", "count"], [[f"d{d}", words[w], counts[d, w]] for d, w in cells]
    if rng.random() < 0.5:
        return words, counts.tolist()
    return ["author", *words], [[_one_of(rng, ANSWERS[5]), *row] for row in counts.tolist()]


def _edges(rng, width, length):
    nodes = rng.permutation(NAMES)[: min(length, len(NAMES))].tolist()
    rows = [[nodes[rng.integers(place)], node] for place, node in enumerate(nodes) if place]
    return _one_of(rng, [None, ["source", "target"], ["From", "To"]]), rows


def _as_lists(counts):
    return [counts.letters, counts.labels, counts.matrix.toarray().tolist()]


# How each kind is made, how it is read, and what of the result counts.
KINDS = {
    "table": (_table, read_table, lambda table: table.to_csv(index=False)),
    "coins": (_coins, read_coins, lambda coins: coins.values.tolist()),
    "counts": (_counts, read_counts, _as_lists),
    "edges": (_edges, read_edges, list),
}


def _file(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def _saved(rng, names, rows):
    def sometimes(share):
        return rng.random() < share

    separator = _one_of(rng, ",;\t|")
    if separator == ";" and sometimes(0.5):
        rows = [[str(cell).replace(".", ",") for cell in row] for row in rows]
    if names and sometimes(0.2):
        names, rows = ["", *names], [[place, *row] for place, row in enumerate(rows)]
    width, gap = len(rows[0]), rng.integers(1, len(rows))
    rows = [names] * bool(names) + rows[:gap] + [[]] * sometimes(0.2) + rows[gap:]
    rows = _one_of(rng, TITLES) * sometimes(0.5) + rows + _one_of(rng, FOOTNOTES) * sometimes(0.4)
    rows += [[], []] * sometimes(0.2)
    if sometimes(0.5):
        rows = [row + [""] * (width - len(row)) for row in rows]
    return _file(
        rows,
        _one_of(rng, ["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        delimiter=separator,
        quoting=csv.QUOTE_ALL if sometimes(0.15) else csv.QUOTE_MINIMAL,
        lineterminator=_one_of(rng, ["\n", "\r\n"]),
    )


def random_file(kind, seed, widths, lengths):
    """A clean file, the options that state its layout, and the same as someone might save it."""
    rng = np.random.default_rng(seed)
    names, rows = KINDS[kind][0](rng, _one_of(rng, widths), _one_of(rng, lengths))
    layout = {"header_rows": 1} if names else {"header": False}
    layout |= {"separator": ",", "skip_rows": 0, "footer_rows": 0}
    return _file([names] * bool(names) + rows), layout, _saved(rng, names, rows)


def outcome(kind, seed, widths, lengths):
    """One of OUTCOMES. A question counts only if its answers lead to the clean file's result."""
    (_, read, result), (clean, layout, saved) = (
        KINDS[kind],
        random_file(kind, seed, widths, lengths),
    )

    def given(options):
        try:
            found = result(read(io.BytesIO(saved), **options))
        except Doubt as doubt:
            answers = [options | each for each in doubt.choices.values()]
            ends = {given(each) for each in answers if each.keys() > options.keys()}
            return "asked" if ends & {"same", "asked"} else "refused"
        except InputError:
            return "refused"
        if found == expected:
            return "same"
        same_rows = kind == "table" and found.splitlines()[1:] == expected.splitlines()[1:]
        return "misnamed" if same_rows else "misread"

    try:
        expected = result(read(io.BytesIO(clean), **layout))
    except InputError as error:  # as it would be, however it was saved
        return "asked" if isinstance(error, Doubt) else "refused"
    return given({})
