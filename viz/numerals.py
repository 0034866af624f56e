"""Large and small numbers, as sentences and ticks write them."""

import math
from decimal import Decimal

from hedgerow.core.words import counted

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LEADS = 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10


def large_count(count: int, noun: str) -> str:
    """In full up to a trillion, then as 1.2 × 10¹⁵."""
    if count < 10**12:
        return counted(count, noun)
    digits, power = f"{Decimal(count):.1e}".split("e+")
    return f"{digits} × 10{power.translate(RAISED)} {noun}s"


def rounded_up(value: float) -> float:
    """For the end of an axis, which then stays still under small changes.

    >>> rounded_up(0.43), rounded_up(130)
    (0.5, 150.0)
    """
    power = 10.0 ** math.floor(math.log10(value))
    return next(lead * power for lead in LEADS if lead * power >= value)


def round_number(value: float) -> str:
    """A tick's label: in full from 0.0001 to 100,000, then as 10⁶ or 3×10⁻⁵."""
    if 1e-4 <= value <= 1e5:
        return f"{value:,.6g}"
    lead, power = f"{value:.1e}".split("e")
    times = "" if lead == "1.0" else f"{float(lead):g}×"
    return f"{times}10{str(int(power)).translate(RAISED)}"
