"""From any result to its page's picture."""

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from hedgerow.viz.picture import Picture

Drawing = TypeVar("Drawing", bound=Callable[..., "Picture | None"])
_DRAWINGS: dict[type, list[Callable[..., "Picture | None"]]] = {}


def shows(kind: type) -> Callable[[Drawing], Drawing]:
    """Mark a function of (result, truth, data) in a subject's `picture` module as one that draws
    this kind of result. It returns None to leave a result to another subject."""

    def register(drawing: Drawing) -> Drawing:
        _DRAWINGS.setdefault(kind, []).append(drawing)
        return drawing

    return register


def show(result: Any, truth: Any = None, data: Any = None) -> "Picture":
    """Draw a result as its page does, with the same player and downloads.

    Parameters
    ----------
    result
        A run of experts, rounds or sweeps, any network model, a fit of coins or topics,
        a transport plan, or a sweep's results.
    truth : optional
        What generated the data: a network, groups, a `Mixture`, or the outcomes' chances.
    data : optional
        For a network, held-out rows to judge it by. For topics, the counts that were fitted.
        For fitted groups, the rows to place in them.

    Returns
    -------
    Picture
        As a cell's last value it plays in the notebook. Its `save` writes one HTML file.

    Examples
    --------
    >>> from hedgerow.core import Mixture, optimal_transport
    >>> picture = show(optimal_transport(Mixture([0.2], [1]), Mixture([0.7], [1])))
    >>> picture.answer[:49]
    'The best plan turns P into Q at a cost of 0.5000.'
    """
    from hedgerow.core import InputError  # Here, so that the home page starts without SciPy.

    folder = Path(__file__).parent
    for subject in pkgutil.iter_modules([str(folder)]):
        if (folder / subject.name / "picture.py").exists():
            importlib.import_module(f"hedgerow.viz.{subject.name}.picture")
    for kind in type(result).__mro__:
        for drawing in _DRAWINGS.get(kind, []):
            if picture := drawing(result, truth, data):
                return picture
    raise InputError(
        f"There is no picture of this {type(result).__name__}. Give what a learner, "
        "optimal_transport or sweep returns."
    )


def checked_truth(truth: Any, kind: type) -> Any:
    from hedgerow.core import InputError

    if truth is not None and not isinstance(truth, kind):
        raise InputError(f"This result's truth is a {kind.__name__}, not a {type(truth).__name__}.")
    return truth
