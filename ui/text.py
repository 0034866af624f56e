"""Users' text, kept as text."""

import html
import re

# Streamlit makes arrows, emoji and links of `->`, `:x:` and addresses even when they are escaped.
# An invisible word joiner at these places stops it.
REWRITTEN = re.compile(r"(?<=[-<>~])(?=[->=])|(?<=:)(?=\w+[:/]|//)|(?<=www)(?=\.)|(?=@)", re.I)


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
