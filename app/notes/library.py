"""The notes that are known, and what they match in a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..diagnosis.model import Diagnosis
from ..parsers.excerpt import Excerpt, Marker
from ..verdict import NoteSummary


@dataclass(frozen=True)
class NoteMatch:
    summary: NoteSummary
    lines: tuple[tuple[str, int], ...]
    """The file and number of each line that it matched."""
    frame_lines: tuple[tuple[str, int], ...] = ()
    """Those of them that are frames, and show a link."""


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
