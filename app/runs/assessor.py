"""From a run's excerpts to its diagnosis and notes, wherever the excerpts were made."""

from collections.abc import Sequence
from dataclasses import replace

from ..config.knowledge import load_knowledge
from ..config.options import Options
from ..diagnosis.judge import Circumstances, Judge
from ..diagnosis.model import Diagnosis
from ..notes.library import NoteLibrary, NoteMatch
from ..parsers.lines.excerpt import Excerpt, Marker
from ..sources.listing import Listing


class Assessor:
    """Holds the knowledge that a run is judged with."""

    def __init__(self, options: Options) -> None:
        self.knowledge = load_knowledge(options.format_files)
        self.formats = self.knowledge.formats
        self.notes = NoteLibrary(options.note_folders)
        self._judge = Judge(self.knowledge)

    @property
    def markers(self) -> tuple[Marker, ...]:
        return tuple(dict.fromkeys((*self.knowledge.markers, *self.notes.markers)))

    def assess(
        self, excerpts: Sequence[Excerpt], listing: Listing, circumstances: Circumstances
    ) -> tuple[Diagnosis, tuple[NoteMatch, ...]]:
        incomplete = circumstances.incomplete or listing.blends_runs
        diagnosis = self._judge.diagnose(
            excerpts, replace(circumstances, gaps=listing.gaps, incomplete=incomplete)
        )
        notes = self.notes.match(diagnosis, excerpts)
        warnings = (
            *diagnosis.verdict.warnings,
            *listing.warnings,
            *self.knowledge.problems,
            *self.notes.problems,
        )
        verdict = replace(diagnosis.verdict, notes=tuple(note.summary for note in notes), warnings=warnings)
        return replace(diagnosis, verdict=verdict), notes
