"""Random tables, each saved with a random mix of people's habits, and what reading them gives."""

import csv
import io
from datetime import date, timedelta

import numpy as np

from hedgerow.core import InputError, read_table
from hedgerow.core.data.reading import Doubt

OUTCOMES = "same", "asked", "named by its title", "refused", "misread"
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


def _file(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def saved_table(seed, widths, lengths):
    """The bytes of a clean file, and of the same table as someone might save it."""
    rng = np.random.default_rng(seed)

    def sometimes(share):
        return rng.random() < share

    def one_of(options):
        return options[rng.integers(len(options))]

    width, length, blank = one_of(widths), one_of(lengths), one_of([0, 0, 0.1])
    rows = zip(*(_column(rng, length) for _ in range(width)), strict=True)
    rows = [["" if sometimes(blank) else cell for cell in row] for row in rows]
    rows = [row for row in rows if any(cell != "" for cell in row)]
    names = rng.choice(NAMES, width, replace=False).tolist()
    has_header, separator = sometimes(0.75), one_of(",;\t|")
    clean = _file([names if has_header else [f"column {n + 1}" for n in range(width)], *rows])

    if separator == ";" and sometimes(0.5):
        rows = [[str(cell).replace(".", ",") for cell in row] for row in rows]
    if has_header and sometimes(0.2):
        names, rows = ["", *names], [[place, *row] for place, row in enumerate(rows)]
    if sometimes(0.2):
        rows.insert(rng.integers(1, len(rows)), [])
    rows = one_of(TITLES) * sometimes(0.5) + [names] * has_header + rows
    rows += one_of(FOOTNOTES) * sometimes(0.4) + [[], []] * sometimes(0.2)
    if sometimes(0.5):
        rows = [row + [""] * (len(names) - len(row)) for row in rows]
    return clean, _file(
        rows,
        one_of(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        delimiter=separator,
        quoting=csv.QUOTE_ALL if sometimes(0.15) else csv.QUOTE_MINIMAL,
        lineterminator=one_of(["\n", "\r\n"]),
    )


def outcome(clean, saved):
    """One of OUTCOMES. A question counts only if its answers lead to the clean file's table."""
    try:
        expected = read_table(io.BytesIO(clean), header_rows=1, skip_rows=0, footer_rows=0)
    except InputError:  # Every column passes for an identifier.
        return "refused"
    return _outcome(expected, saved, {})


def _outcome(expected, saved, options):
    try:
        table = read_table(io.BytesIO(saved), **options)
    except Doubt as doubt:
        answers = (options | each for each in doubt.choices.values() if options | each != options)
        is_offered = any(_outcome(expected, saved, each) in ("same", "asked") for each in answers)
        return "asked" if is_offered else "refused"
    except InputError:
        return "refused"
    if table.to_csv(index=False, header=False) != expected.to_csv(index=False, header=False):
        return "misread"
    if list(table) == list(expected):
        return "same"
    return "named by its title" if "column 1" in expected else "misread"
