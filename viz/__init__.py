"""Every picture, with no Streamlit. `show` draws any result."""

from hedgerow.viz.showing import show

__all__ = ["show"]
