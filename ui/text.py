"""Users' text, kept as text."""

import html
import re
from decimal import Decimal

from core.words import counted

# Streamlit makes arrows, emoji and links of `->`, `:x:` and addresses even when they are escaped.
# An invisible word joiner at these places stops it.
REWRITTEN = re.compile(r"(?<=[-<>~])(?=[->=])|(?<=:)(?=\w+[:/]|//)|(?<=www)(?=\.)|(?=@)", re.I)
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def markdown_literal(text: object) -> str:
    """For anything that Streamlit reads as Markdown: labels, captions and alerts."""
    joined = REWRITTEN.sub("\u2060", str(text))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", joined)


def plotly_literal(text: object) -> str:
    return html.escape(str(text), quote=False)


def shortened(text: object, length: int) -> str:
    """Cut in the middle, as names that start alike often end differently."""
    whole, tail = str(text), (length - 1) // 3
    return (
        whole
        if len(whole) <= length
        else f"{whole[: length - 1 - tail]}…{whole[len(whole) - tail :]}"
    )


def large_count(count: int, noun: str) -> str:
    """In full up to a trillion, then as 1.2 × 10¹⁵."""
    if count < 10**12:
        return counted(count, noun)
    digits, power = f"{Decimal(count):.1e}".split("e+")
    return f"{digits} × 10{power.translate(RAISED)} {noun}s"


def round_number(value: float) -> str:
    """A tick's label: in full from 0.0001 to 100,000, then as 10⁶ or 3×10⁻⁵."""
    if 1e-4 <= value <= 1e5:
        return f"{value:,.6g}"
    lead, power = f"{value:.1e}".split("e")
    times = "" if lead == "1.0" else f"{float(lead):g}×"
    return f"{times}10{str(int(power)).translate(RAISED)}"
