"""Which cells are blank, and what a blank means."""

import re
from collections.abc import Collection, Sequence
from typing import Any, Literal, TypeAlias

Blanks: TypeAlias = Literal["missing", "state"]

DEFAULT_BLANKS: Blanks = "missing"
BLANK = "(blank)"

SPREADSHEET_ERROR = r"#(N/A|NAME\?|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!)"
NO_ANSWER = re.compile(rf"NA|na|(?i:n/a)|\?|NaN|nan|{SPREADSHEET_ERROR}")
# Among words these may be answers; among measurements they can only stand for no number.
NO_NUMBER = re.compile(rf"(?i:na|nan|null|none)|[-–.]|--|{re.escape(BLANK)}|{NO_ANSWER.pattern}")
TWO_LETTER_CODES = {"NA": re.compile("[A-Z]{2}"), "na": re.compile("[a-z]{2}")}


def marks_of_no_answer(states: Collection[Any]) -> set[str]:
    """The states of a column that stand for a blank. Among two-letter codes, NA is one of them.

    >>> marks_of_no_answer(["yes", "None", "NA"]), marks_of_no_answer(["EU", "AS", "NA", "?"])
    ({'NA'}, {'?'})
    """
    marks = {state for state in states if isinstance(state, str) and NO_ANSWER.fullmatch(state)}
    for mark in marks & TWO_LETTER_CODES.keys():
        others = [str(state) for state in states if state not in marks and state is not None]
        codes = sum(bool(TWO_LETTER_CODES[mark].fullmatch(other)) for other in others)
        if 2 * codes > len(others) > 1:
            marks.remove(mark)
    return marks


def blank_code(states: Sequence[Any]) -> int:
    """A blank is missing, and its code one past the last, unless the column has a state for it."""
    return states.index(BLANK) if BLANK in states else len(states)


def is_gap(state: object) -> bool:
    """Whether this stands for no number, in a column of measurements."""
    return state is None or (isinstance(state, str) and bool(NO_NUMBER.fullmatch(state)))
