"""Where a page's data comes from: a generator, an example or an upload."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.data import example_path, inspect_file
from core.errors import InputError

from .page import Page
from .text import markdown_literal


@dataclass(frozen=True, eq=False)
class Picked:
    data: Any  # what the kind's reader returns
    name: str
    code: str  # an expression of the public API that reads it
    key: str  # a digest of the content


def pick_data(page: Page, kind: str, examples: Mapping[str, str]) -> Picked | None:
    """Draw the picker. `examples` maps file stems to labels. None means: generate."""
    source = page.buttons("data", "Data", ["generate", "example", "upload"], format_func=str.title)
    if source == "generate":
        return None
    if source == "upload":
        if file := st.file_uploader("Your file", key=f"upload:{kind}"):
            try:
                data = inspect_file(io.BytesIO(file.getvalue()), kind).data
                digest = hashlib.sha256(file.getvalue()).hexdigest()
                st.session_state[f"picked:{kind}"] = Picked(
                    data, file.name, f"read_{kind}({file.name!r})", digest
                )
            except InputError as error:
                st.error(markdown_literal(error))
        if picked := st.session_state.get(f"picked:{kind}"):
            return picked
    name = page.choice("example", "Example", list(examples), format_func=examples.get)
    data = inspect_file(example_path(name), kind).data
    return Picked(data, examples[name], f"read_{kind}(example_path({name!r}))", name)
