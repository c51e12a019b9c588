"""The notes that are known: ours, and a team's own, which reload when their files change."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from ..base.errors import InputError
from ..base.folders import config_folder
from ..base.phrases import Phrase
from ..config.settings import load_settings
from ..diagnosis.model import Diagnosis
from ..parsers.lines.excerpt import Excerpt, Marker
from ..resources import RESOURCES
from . import versions
from .matching import Matcher
from .model import Note, NoteMatch
from .patterns import marker_text
from .ranking import match_notes
from .reading import parse_note, read_note
from .sites import MatchSites

__all__ = ["NoteLibrary", "NoteMatch"]

FOLDERS_VARIABLE = "PADDLELOGVIEW_NOTES"
SHIPPED_FOLDER = RESOURCES / "notes"
ENTRY_LIMIT = 10_000
"""Files and folders under one notes folder, which is listed every second."""


def own_folder() -> Path:
    return config_folder() / "notes"


def team_folders(flagged: Sequence[Path] = ()) -> tuple[Path, ...]:
    """List the folders from the flag, the environment, the settings and the config folder, in that order."""
    listed = os.environ.get(FOLDERS_VARIABLE, "").split(os.pathsep)
    named = [str(each).strip() for each in (*flagged, *listed, *load_settings().note_folders)]
    # Unlike pathlib's, these two never raise.
    folders = [Path(os.path.expanduser(each)).absolute() for each in named if each]  # noqa: PTH111
    own = [own_folder()] if os.path.isdir(own_folder()) else []  # noqa: PTH112
    return tuple(dict.fromkeys([*folders, *own]))


def note_files(folder: Path) -> list[Path]:
    """The Markdown files under a folder, but for READMEs and hidden ones. Raises InputError."""
    if folder.is_file():
        return [folder]

    def refuse(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise InputError(
                Phrase("Cannot read the notes in {folder}: {reason}", folder=folder, reason=error.strerror)
            )

    files, entries = [], 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        entries += len(folders) + len(names)
        if entries > ENTRY_LIMIT:
            raise InputError(
                Phrase(
                    "{folder} holds over {limit} files; name the folder that has only the notes",
                    folder=folder,
                    limit=ENTRY_LIMIT,
                )
            )
        for name in sorted(names):
            if name.lower().endswith((".md", ".markdown")) and not name.lower().startswith((".", "readme")):
                files.append(Path(parent, name))
    return files


@cache
def shipped_notes() -> tuple[Note, ...]:
    paths = sorted(SHIPPED_FOLDER.glob("*.md"), key=str)
    return tuple(parse_note(path.read_text("utf-8"), path, shipped=True) for path in paths)


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _marker_texts(notes: Iterable[Note]) -> Iterator[str]:
    yield from versions.MARKERS
    for note in notes:
        for rule in note.rules:
            yield from map(marker_text, (*rule.context, *rule.missing))
            # A message that needs frames or a signal is in an incident, and those are read whole.
            if note.scan and not (rule.frames or rule.signal or rule.fatal):
                yield from map(marker_text, rule.message)


class NoteLibrary:
    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self.folders = tuple(folders)
        self.notes: Mapping[str, Note] = {}
        self.markers: tuple[Marker, ...] = ()
        self.problems: tuple[str, ...] = ()
        """Each broken note, by file and line. The others still load."""
        self._read: dict[tuple[Path, tuple[int, ...]], Note | str] = {}
        self._listed: object = None
        self.reload_if_changed()

    def reload_if_changed(self) -> bool:
        """Read the notes whose files have changed. It lists folders, so not on the window's thread."""
        files: list[tuple[Path, tuple[int, ...]]] = []
        problems: list[str] = []
        for folder in team_folders(self.folders):
            try:
                files += [(path, _stamp(path)) for path in note_files(folder)]
            except InputError as error:
                problems.append(error.args[0])
        if self._listed == (files, problems):
            return False
        self._listed = files, list(problems)
        self._read = {file: self._read.get(file) or self._try_reading(file[0]) for file in files}
        notes: dict[str, Note] = {}
        for note in (*self._read.values(), *shipped_notes()):
            if isinstance(note, str):
                problems.append(note)
            else:
                notes.setdefault(note.id, note)
        self.notes, self.problems = notes, tuple(problems)
        self.markers = tuple(Marker(text) for text in sorted(set(_marker_texts(notes.values()))))
        return True

    @staticmethod
    def _try_reading(path: Path) -> Note | str:
        try:
            return read_note(path)[0]
        except InputError as error:
            problem: str = error.args[0]
            return problem

    def match(self, diagnosis: Diagnosis, excerpts: Sequence[Excerpt]) -> tuple[NoteMatch, ...]:
        """Find the notes that match a run, the most telling first."""
        return match_notes(self.notes.values(), Matcher(MatchSites(diagnosis, excerpts)))
