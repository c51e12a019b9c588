"""A note, and a match of one in a run. docs/notes.md describes the fields."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from ..base.phrases import Bilingual, Phrase
from ..base.verdict import NoteRole, NoteSummary, Outcome
from ..parsers.events.kinds import FailureKind

Basis = Literal["confirmed", "reported", "likely"]
Product = Literal["paddle", "torch", "cuda", "driver", "cudnn", "nccl", "python"]
Texts = tuple[Annotated[str, msgspec.Meta(min_length=1)], ...]

_HEADING = re.compile(r"^#{2,6} .*", re.MULTILINE)
_ADVICE = re.compile(r"(?i)what to |建议")
_WRAPPED = re.compile(r"(?<!\n)(?<!```)\n *+(?![-*+] |\d+\. |```|\n)")
"""A line break inside a paragraph or a point."""


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One way for a note to match. Every field that is set must hold; most tuples hold alternatives."""

    message: Texts = ()
    frames: Texts = ()
    """All of them, innermost first."""
    adjacent: bool = False
    also: Texts = ()
    unless: Texts = ()
    signal: Texts = ()
    context: Texts = ()
    unless_frames: Texts = ()
    missing: Texts = ()
    versions: dict[Product, str] = msgspec.field(default_factory=dict)
    outcome: tuple[Outcome, ...] = ()
    kind: tuple[FailureKind, ...] = ()
    fatal: bool = False
    at_start: bool = False
    at_end: bool = False
    sent_by_rank: bool | None = None


def describe_rule(rule: Rule) -> list[str]:
    """List the fields that are set, one a line."""
    lines = []
    for key, value in msgspec.to_builtins(rule).items():
        if key == "versions":
            lines += [f"{product}: {wanted}" for product, wanted in value.items()]
        elif isinstance(value, bool):
            lines.append(f"{key}: {str(value).lower()}")
        elif value:
            lines.append(f"{key}: {(' < ' if key == 'frames' else ' | ').join(value)}")
    return lines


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
    fallback: bool
    """It is offered only when no other note explains the failure."""
    scan: bool
    """Whole logs are searched for its messages, not only incidents and the lines beside them."""
    matches: tuple[str, ...]
    rejects: tuple[str, ...]
    path: Path
    shipped: bool

    def title(self, language: str = "en") -> str:
        return self.titles.get(language[:2], self.titles["en"])

    def body(self, language: str = "en") -> str:
        return self.bodies.get(language[:2], self.bodies["en"])

    def what_to_try(self, language: str = "en") -> str:
        """Give the Markdown under "What to try", or else under the last heading, a line for each point."""
        body = self.body(language)
        headings = list(_HEADING.finditer(body))
        named = [each for each in headings if _ADVICE.search(each[0])]
        advice = body[(named or headings)[-1].end() :] if headings else body
        return _WRAPPED.sub(" ", _HEADING.split(advice)[0].strip())

    def mentions(self, query: str) -> bool:
        """Is every word in its name, its text in either language, or its patterns?"""
        patterns = (text for rule in self.rules for text in (*rule.message, *rule.frames, *rule.signal))
        parts = (self.id, self.role, *self.titles.values(), *self.bodies.values(), *patterns)
        text = "\n".join(parts).casefold()
        return all(word in text for word in query.casefold().split())

    @property
    def role_phrase(self) -> Phrase:
        return {
            "cause": Phrase("A cause"),
            "victim": Phrase("A consequence of another failure"),
            "harmless": Phrase("Not the fault"),
        }[self.role]

    @property
    def standing(self) -> Phrase:
        """Its role and how sure it is, in a line."""
        bases = {
            "confirmed": Phrase("confirmed by a maintainer or a fix"),
            "reported": Phrase("found by someone who met it"),
            "likely": Phrase("likely, not confirmed"),
        }
        return Phrase("{role}; {basis}", role=self.role_phrase, basis=bases[self.basis])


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
    explains_verdict: bool = False
    """It is about why the run ended: not about a later failure, a bystander or mere noise."""

    @property
    def summary(self) -> NoteSummary:
        note = self.note
        return NoteSummary(
            id=note.id,
            role=note.role,
            title=Bilingual(note.title(), note.title("zh")),
            urls=note.sources,
            what_to_try=Bilingual(note.what_to_try(), note.what_to_try("zh")),
        )
