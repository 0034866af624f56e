"""A quick picture that stands in while slow work is done."""

from collections.abc import Callable, Hashable
from typing import NoReturn, TypeVar

import streamlit as st

from hedgerow.viz.cache import is_known

Result = TypeVar("Result")
Finish = Callable[[], NoReturn]


def after_first_look(
    look: Callable[[Finish], object], work: Callable[..., Result], *given: Hashable
) -> Result:
    """The result of the cached `work(*given)`. Unless it is known, `look` draws first.

    A run can send a picture only once, so the work ends by starting another. `look` is handed
    that step, in case it wants it taken sooner than on its own return.
    """
    # The cache may drop a result at once, and the first look must not come back for ever.
    key = hash((work, given))

    def finish() -> NoReturn:
        work(*given)
        st.session_state["finished"] = key
        st.rerun()

    if st.session_state.get("finished") != key and not is_known(work, *given):
        look(finish)
        finish()
    return work(*given)
