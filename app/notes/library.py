"""The notes that are known, and what they match in a run."""

from collections.abc import Sequence
from pathlib import Path

from ..diagnosis.model import Diagnosis
from ..parsers.excerpt import Excerpt, Marker
from .model import NoteMatch

__all__ = ["NoteLibrary", "NoteMatch"]


class NoteLibrary:
    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self.folders = tuple(folders)
        self.markers: tuple[Marker, ...] = ()
        self.problems: tuple[str, ...] = ()

    def reload_if_changed(self) -> bool:
        return False

    def match(self, diagnosis: Diagnosis, excerpts: Sequence[Excerpt]) -> tuple[NoteMatch, ...]:
        """The most telling first."""
        return ()
