"""The log-log slopes that the talks predict, where their assumptions hold."""

from collections.abc import Mapping
from typing import Any

from hedgerow.viz.coins.study import TRUTHS


def theory_slope(trial: str, column: str, setting: str, cell: Mapping[str, Any]) -> float | None:
    """Of a measure's `column` in one `setting`, when all the settings are as in `cell`."""
    slopes: dict[str, float] = {}
    match column:
        case "kl" if _within_reach(trial, cell):
            slopes = {"rounds": -1, "variables": 1, "states": _true_parents(cell) + 1}
        case "ewa_regret" if cell["eta"] <= 1:
            slopes = {"rounds": 0}
        case "rwm_regret" if cell["theory"]:
            slopes = {"rounds": 0.5}
        case "ewa_kl" if cell["eta"] <= 1 and cell["stream"] == "iid":
            slopes = {"rounds": -1}
        case "rwm_kl" if cell["theory"] and cell["stream"] == "iid":
            slopes = {"rounds": -0.5}
        case "tran" if trial == "coins":
            slopes = _coin_slopes(cell)
        case "tran" if trial == "topics":
            slopes = {"documents": -0.5}
    return slopes.get(setting)


def _true_parents(cell: Mapping[str, Any]) -> int:
    return 1 if cell["shape"] == "path" else cell.get("true_parents", 1)


def _within_reach(trial: str, cell: Mapping[str, Any]) -> bool:
    """Whether some expert is the truth, so that KL can fall to 0."""
    if cell["tables"] == "grid" or cell["shape"] == "not a tree":
        return False
    return trial == "trees" or cell["max_parents"] >= _true_parents(cell)


def _coin_slopes(cell: Mapping[str, Any]) -> dict[str, float]:
    spikes, betas = TRUTHS[cell["truth"]]
    if cell["method"] != "spikes":
        return {"plugin": {"tosses": -0.5}, "moments": {"tosses": -1.0}}.get(cell["method"], {})
    identified = not betas and cell["k"] == len(spikes) and cell["tosses"] >= 2 * len(spikes) - 1
    return {"coins": -0.5} if identified else {}
