"""A sweep's findings as a sentence, and the code that prints its numbers."""

import math

from hedgerow.core.words import counted
from hedgerow.viz.lab.study import Findings, Slope, number_format, signed


def _quoted_slopes(found: Findings) -> list[Slope]:
    predicted = [each for each in found.slopes if each.theory is not None]
    return predicted[:1] + predicted[1:][-1:]


def _quotes_rival(found: Findings) -> bool:
    """Whether the answer quotes Chow-Liu, which it does when it has no slope to quote."""
    return "chow_liu" in found.means and not _quoted_slopes(found)


def answer(found: Findings) -> str:
    measure, form, failed = found.design.measure, number_format(found), len(found.failed)
    said = [f"{counted(failed, 'trial')} failed: see below."] * bool(failed)
    if found.best is None:
        begun = "No setting has a finite result." if len(found.results) else "The sweep has begun."
        return " ".join([begun, *said])
    if slopes := _quoted_slopes(found):
        said.append(f"The slope is {' and '.join(map(str, slopes))}.")
    whose = "EWA's " * measure.series[0].column.startswith("ewa")
    best = found.named(found.design.cells[found.best])
    over = f"Over {counted(found.seeds, 'seed')}" if found.seeds else "So far"
    said.append(
        f"{over}, {whose}{measure.name} is least at "
        f"{best}: {signed(found.main['mean'][found.best], form)}."
    )
    if _quotes_rival(found) and math.isfinite(rival := found.means["chow_liu"]["mean"].min()):
        said.append(f"Chow-Liu's least is {rival:{form}}.")
    return " ".join(said)


def code(found: Findings) -> list[str]:
    form, column = number_format(found), found.design.measure.series[0].column
    lines = [
        *found.design.code(),
        f"means = sweep_means(results, {column!r})  # each setting's mean and 95% interval",
        f"print(f\"{{means['mean'].min():{form}}}\")",
    ]
    for each in _quoted_slopes(found):
        rows = "".join(f"[results[{key!r}] == {value!r}]" for key, value in each.where.items())
        slope = f"sweep_slope(results{rows}, {each.setting.name!r}, {each.series.column!r})"
        lines.append(f'print(f"{{{slope}.value:z.2f}}")')
    if _quotes_rival(found):
        lines.append(f"print(f\"{{sweep_means(results, 'chow_liu')['mean'].min():{form}}}\")")
    return lines
