"""Users' text, kept as text where Streamlit reads Markdown."""

import re

# Streamlit makes arrows, emoji and links of `->`, `:x:` and addresses even when they are escaped.
# An invisible word joiner at these places stops it.
REWRITTEN = re.compile(r"(?<=[-<>~])(?=[->=])|(?<=:)(?=\w+[:/]|//)|(?<=www)(?=\.)|(?=@)", re.I)


def markdown_literal(text: object) -> str:
    """For anything that Streamlit reads as Markdown: labels, captions and alerts."""
    joined = REWRITTEN.sub("\u2060", str(text))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", joined)
