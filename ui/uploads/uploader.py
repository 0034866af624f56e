"""An uploader that hands its file over and keeps no copy."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from hedgerow.ui.shell.workarounds import release_upload


@dataclass
class _Uploader:
    name: str
    files_taken: int = 0
    file: tuple[str, bytes] | None = None  # kept here in case the run is interrupted

    @property
    def key(self) -> str:
        """Only a new key empties an uploader."""
        return f"{self.name}#{self.files_taken}" if self.files_taken else self.name


def dropped_file(label: str, key: str, **options: Any) -> tuple[str, bytes] | None:
    """Draw an uploader. Returns a file's name and bytes, on the one run after it was dropped."""
    uploader = st.session_state.setdefault(f"uploader:{key}", _Uploader(key))
    if isinstance(file := st.session_state.get(used := uploader.key), UploadedFile):
        uploader.file = file.name, file.getvalue()
        uploader.files_taken += 1
        release_upload(file)
        del st.session_state[used]
    st.file_uploader(label, key=uploader.key, **options)
    taken, uploader.file = uploader.file, None
    return taken
