"""A note, and a match of one in a run. docs/notes.md describes the fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ..phrases import Phrase
from ..verdict import NoteRole, NoteSummary

Basis = Literal["confirmed", "reported", "likely"]


class Rule(NamedTuple):
    """One way for a note to match. Every field that is set must hold; most tuples hold alternatives."""

    message: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    """All of them, innermost first."""
    adjacent: bool = False
    also: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    signal: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    versions: tuple[tuple[str, str], ...] = ()
    outcome: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    at_start: bool = False
    at_end: bool = False
    sent_by_rank: bool | None = None


class Note(NamedTuple):
    id: str
    role: NoteRole
    basis: Basis
    titles: Mapping[str, str]
    bodies: Mapping[str, str]
    """Markdown by language. Like `titles`, it always has "en"."""
    sources: tuple[str, ...]
    rules: tuple[Rule, ...]
    link_frames: tuple[str, ...]
    outranks: tuple[str, ...]
    matches: tuple[str, ...]
    rejects: tuple[str, ...]
    path: Path
    shipped: bool

    def title(self, language: str = "en") -> str:
        return self.titles.get(language[:2], self.titles["en"])

    def body(self, language: str = "en") -> str:
        return self.bodies.get(language[:2], self.bodies["en"])

    @property
    def standing(self) -> Phrase:
        """Its role and how sure it is, in a line."""
        roles = {
            "cause": Phrase("A cause"),
            "victim": Phrase("A consequence of another failure"),
            "harmless": Phrase("Not the fault"),
        }
        bases = {
            "confirmed": Phrase("confirmed by a maintainer or a fix"),
            "reported": Phrase("found by someone who met it"),
            "likely": Phrase("likely, not confirmed"),
        }
        return Phrase("{role}; {basis}", role=roles[self.role], basis=bases[self.basis])


class Reason(NamedTuple):
    """One thing that a note matched."""

    text: Phrase
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class NoteMatch:
    note: Note
    reasons: tuple[Reason, ...]
    """What matched, in the most telling place."""
    lines: tuple[tuple[str, int], ...]
    """The file and number of each line that it matched, on every rank."""
    frame_lines: tuple[tuple[str, int], ...] = ()
    """Those of them that are frames, and show a link."""
    ranks: tuple[int, ...] = ()
    on_first_failure: bool = False

    @property
    def summary(self) -> NoteSummary:
        note = self.note
        return NoteSummary(id=note.id, role=note.role, title=note.title(), urls=note.sources)
