"""What a note that is being written would do."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..config.knowledge import Knowledge, load_knowledge
from ..diagnosis.model import Diagnosis
from ..parsers.lines.excerpt import Excerpt
from .examples import check_examples
from .matching import Matcher
from .model import Note, NoteMatch
from .ranking import match_notes
from .reading import NoteError, parse_note
from .sites import MatchSites


class TrialResult(NamedTuple):
    note: Note | None
    """None if it cannot be read."""
    faults: tuple[NoteError, ...]
    matches: tuple[NoteMatch, ...] = ()
    """The run's notes, were it saved."""

    @property
    def match(self) -> NoteMatch | None:
        return next((match for match in self.matches if match.note is self.note), None)


class Trial:
    """Tries a draft on one run, and keeps its work between keystrokes. For one thread at a time."""

    def __init__(
        self, diagnosis: Diagnosis, excerpts: Sequence[Excerpt], matched: Sequence[NoteMatch]
    ) -> None:
        self._diagnosis, self._excerpts = diagnosis, excerpts
        self._others = [match.note for match in matched]

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(MatchSites(self._diagnosis, self._excerpts))

    @cached_property
    def _knowledge(self) -> Knowledge:
        return load_knowledge()

    def run(self, text: str, path: Path) -> TrialResult:
        try:
            note = parse_note(text, path)
        except NoteError as error:
            return TrialResult(None, (error,))
        notes = [note, *(other for other in self._others if other.id != note.id)]
        faults = tuple(check_examples(note, text, self._knowledge))
        return TrialResult(note, faults, match_notes(notes, self._matcher))
