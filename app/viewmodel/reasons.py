"""The evidence and the notes behind a verdict, as both views word them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..base.language import say, tr
from ..base.plain_text import clip
from ..base.progress import Concern
from ..base.verdict import Evidence
from ..notes.model import NoteMatch
from ..runs.snapshot import Snapshot

_LONGEST_TEXT, _MOST_PIECES = 600, 60


class Reason(NamedTuple):
    text: str
    place: str
    line_id: int | None


def shortened(texts: Sequence[str]) -> list[str]:
    """As many, and as much of each, as a panel has room for."""
    return [clip(say(text), _LONGEST_TEXT) for text in texts[:_MOST_PIECES]]


def list_reasons(snapshot: Snapshot, pieces: Sequence[Evidence | Concern]) -> list[Reason]:
    return [
        Reason(text, _place(snapshot, piece), snapshot.line_id(piece.file, piece.line))
        for text, piece in zip(shortened([each.text for each in pieces]), pieces, strict=False)
    ]


def _place(snapshot: Snapshot, piece: Evidence | Concern) -> str:
    # A preview's line numbers are not the real ones.
    is_numbered = piece.file and piece.line and not snapshot.preview
    return f"{piece.file}:{piece.line}" if is_numbered else piece.file or ""


def leading_note(snapshot: Snapshot, chosen_id: str | None) -> NoteMatch | None:
    """The one that the user chose, or else the first, if that is about the failure or its kind."""
    chosen = (match for match in snapshot.notes if match.note.id == chosen_id)
    first = (match for match in snapshot.notes[:1] if match.explains_verdict or match.note.fallback)
    return next(chosen, None) or next(first, None)


def note_heading(match: NoteMatch) -> str:
    return tr("General advice") if match.note.fallback else tr("Known issue")
