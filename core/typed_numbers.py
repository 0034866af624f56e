"""Numbers as people type them, where a comma may part a list, group thousands or be the point."""

import re
from fractions import Fraction
from itertools import pairwise

from .errors import InputError

GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ",."}
NUMERAL = re.compile(r"\d[\d.,]*\d")


def typed_number(word: str, among: str = "", whole: bool = False) -> float:
    """A decimal or a fraction. The text that it stands `among` may show what its comma means.

    Raises `InputError` where it could be read in two ways, and `ValueError` if it is no number.

    >>> typed_number("1,5"), typed_number("1,000", among="0.2: 1,000"), typed_number("1/4")
    (1.5, 1000.0, 0.25)
    """
    if "/" in word:
        return float(Fraction(word))
    points = {mark for other in NUMERAL.findall(among) for mark in _decimal_mark(other)}
    if re.fullmatch(rf"{GROUPED[','].pattern}\.\d+", word):
        return float(word.replace(",", ""))
    for mark, other in (",."), (".,"):
        if not GROUPED[mark].fullmatch(word):
            continue
        bare, decimal = word.replace(mark, ""), word.replace(mark, ".")
        if whole or word.count(mark) > 1 or (mark == "," and points == {other}):
            return float(bare)
        if mark == "," or other in points:
            raise InputError(
                f"“{word}” could be {bare} or {float(decimal):g}. Write which you mean."
            )
    return float(word.replace(",", "."))


def _decimal_mark(numeral: str) -> str:
    """The mark that can only be this numeral's decimal point, if there is one."""
    found = re.fullmatch(r"\d+([.,])\d+", numeral)
    return found[1] if found and not GROUPED[found[1]].fullmatch(numeral) else ""


def typed_words(text: str) -> list[str]:
    """The numerals of a list. Where spaces or semicolons part them, a bare comma is inside one.

    >>> typed_words("300, 600, 1,200"), typed_words("20,50,100")
    (['300', '600', '1,200'], ['20', '50', '100'])
    """
    spaced = [word for word in re.split(r"[,;]*[\s;][\s,;]*", text.strip(" ,;")) if word]
    if len(spaced) > 1:
        return spaced
    words = [word for word in text.strip().split(",") if word]
    for earlier, (first, second) in enumerate(pairwise(words)):
        joined = f"{first},{second}"
        # A list that rises all the way reads as one, unless it is just such a pair.
        falls = earlier > 0 and first.isdigit() and len(words[earlier - 1]) > len(first)
        lone_pair = len(words) == 2 and len(first) == 1
        if GROUPED[","].fullmatch(joined) and (second[0] == "0" or falls or lone_pair):
            raise InputError(
                f"“{joined}” could be one number or two. Write {first}{second}, or put a space "
                "after each comma."
            )
    return words
