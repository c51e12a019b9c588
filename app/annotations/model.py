"""What the user has written about a run."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from ..base.phrases import Phrase
from ..base.progress import Advice
from ..base.verdict import Evidence, Failure, RankState, Verdict
from ..index.line_ids import split_id

Kind = Literal["bookmark", "comment", "summary", "cause"]


def range_ends(line_ids: Sequence[int]) -> list[int]:
    """The first and last of a selection: one id for one line, and none for no selection."""
    ends = [int(line_ids[0]), int(line_ids[-1])] if len(line_ids) else []
    return sorted(set(ends)) if len({split_id(each)[0] for each in ends}) == 1 else ends


@dataclass(frozen=True, kw_only=True)
class Annotation:
    """One annotation, as it stands in the snapshot that it was read for."""

    id: str
    kind: Kind
    text: str = ""
    rank: int | None = None
    """The rank that it is on, or that its first line belongs to."""
    file: str | None = None
    line: int | None = None
    last_file: str | None = None
    last_line: int | None = None
    """With `last_file`, the end of a range."""
    quote: str = ""
    """The start of its first line, kept in case the line goes."""
    line_id: int | None = None
    last_line_id: int | None = None
    written: str = ""
    """When it was last changed, in ISO 8601."""
    author: str = ""
    """Who last changed it; empty if that is not known."""
    gone: bool = False
    """Its line is no longer in the logs, or other logs have replaced those that it was written on."""
    attempt: int = 1
    saved: bool = True

    @property
    def place(self) -> str:
        """`workerlog.3:210-214`, `rank 3`, or nothing for the whole run."""
        if self.file is None:
            return "" if self.rank is None else Phrase("rank {rank}", rank=self.rank)
        if self.last_line is None:
            return f"{self.file}:{self.line}"
        if self.last_file == self.file:
            return f"{self.file}:{self.line}-{self.last_line}"
        return f"{self.file}:{self.line} – {self.last_file}:{self.last_line}"

    @property
    def byline(self) -> str:
        """The author and the local time, such as `lin, 2026-03-01 10:04`."""
        when = ""
        with suppress(ValueError, OverflowError, OSError):
            when = datetime.fromisoformat(self.written).astimezone().strftime("%Y-%m-%d %H:%M")
        return ", ".join(filter(None, (self.author, when)))


@dataclass(frozen=True, kw_only=True)
class Annotations:
    """A run's annotations. Immutable and in memory, so the window's thread may use it freely."""

    items: tuple[Annotation, ...] = ()
    summary: Annotation | None = None
    cause: Annotation | None = None
    """Like `summary`, the one of `items` that holds for the attempt that was judged."""
    problems: tuple[str, ...] = ()
    """What could not be saved or read."""
    epoch: int = 0
    """That of the snapshot whose line ids these are."""

    @cached_property
    def by_line(self) -> Mapping[int, tuple[Annotation, ...]]:
        """The annotations on lines, by the id of the first line, ascending."""
        found: dict[int, tuple[Annotation, ...]] = {}
        for each in self.items:
            if each.line_id is not None:
                found[each.line_id] = (*found.get(each.line_id, ()), each)
        return dict(sorted(found.items()))

    def find(self, kind: Kind, line_ids: Sequence[int]) -> Annotation | None:
        """The one of this kind on just this selection or, for a single line, that begins there."""
        ends = range_ends(line_ids)
        found = self.by_line.get(ends[0], ()) if ends else ()
        return next(
            (each for each in found if each.kind == kind and ends[1:] in ([], [each.last_line_id])), None
        )

    def on_rank(self, rank: int) -> tuple[Annotation, ...]:
        return tuple(each for each in self.items if each.rank == rank and each.file is None and not each.gone)

    def overrule(self, verdict: Verdict) -> Verdict:
        """The verdict with the user's cause in place of ours; the same object if they named none."""
        cause = self.cause
        if cause is None:
            return verdict
        headline = (
            Phrase("The real cause is at {place} (marked by the user)", place=cause.place)
            if cause.rank is None
            else Phrase("Rank {rank} is the real cause (marked by the user)", rank=cause.rank)
        )
        file, line = (None, None) if cause.gone else (cause.file, cause.line)
        ours = verdict.first_failure
        agrees = ours is not None and ours.rank == cause.rank
        summary = "\n".join(filter(None, (cause.text, cause.quote)))
        if ours and agrees and cause.file is None:
            failure = replace(ours, summary=summary or ours.summary)
        else:
            kind = ours.kind if ours else "exception"
            failure = Failure(kind=kind, summary=summary, rank=cause.rank, file=file, line=line)
        marked = Evidence(text=Phrase("The user marked this as the real cause."), file=file, line=line)
        return replace(
            verdict,
            outcome="failed" if verdict.outcome == "ok" else verdict.outcome,
            headline=headline,
            first_failure=failure,
            tied_ranks=(),
            trouble=verdict.trouble if agrees else None,
            advice=verdict.advice if agrees else Advice(),
            explanation=Phrase("From the logs alone, the verdict was: {headline}", headline=verdict.headline),
            evidence=(marked, *verdict.evidence),
            ranks=tuple(_with_role(state, cause.rank) for state in verdict.ranks),
        )


def _with_role(state: RankState, culprit: int | None) -> RankState:
    if culprit is None:
        return state
    if state.rank == culprit:
        return replace(state, role="cause")
    return replace(state, role="victim") if state.role == "cause" else state
