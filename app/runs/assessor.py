"""From a run's excerpts to its diagnosis, progress and notes, wherever the excerpts were made."""

from collections.abc import Sequence
from dataclasses import replace

from ..config.knowledge import Knowledge, load_knowledge
from ..config.options import Options
from ..config.steps import step_reader
from ..diagnosis.judge import Circumstances, Judge
from ..diagnosis.model import Diagnosis
from ..notes.library import NoteLibrary, NoteMatch
from ..parsers.lines.excerpt import Excerpt, Marker
from ..progress.assessing import ProgressAssessor
from ..progress.silence import Silence
from ..sources.listing import Listing


class Assessor:
    """Holds the knowledge that a run is judged with."""

    def __init__(self, options: Options, like: "Assessor | None" = None) -> None:
        """With `like`, share that one's knowledge and notes instead of loading them."""
        self.options = options
        self.knowledge: Knowledge = like.knowledge if like else load_knowledge(options.format_files)
        self.formats = self.knowledge.formats
        self.notes: NoteLibrary = like.notes if like else NoteLibrary(options.note_folders)
        self._judge = Judge(self.knowledge)
        self._progress = ProgressAssessor(options.stall_after)

    @property
    def markers(self) -> tuple[Marker, ...]:
        return tuple(dict.fromkeys((*self.knowledge.markers, *self.notes.markers, *step_reader().markers)))

    def assess(
        self,
        excerpts: Sequence[Excerpt],
        listing: Listing,
        circumstances: Circumstances,
        silence: Silence | None = None,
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
        verdict = self._progress.assess(diagnosis, excerpts, listing, silence)
        verdict = replace(verdict, notes=tuple(note.summary for note in notes), warnings=warnings)
        return replace(diagnosis, verdict=verdict), notes
