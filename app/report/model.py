"""What a report holds, in every format. The field names are those of its JSON: add, never change."""

from dataclasses import dataclass

from ..annotations.model import Kind
from ..base.verdict import Evidence, NoteRole, Role, Verdict
from ..insights.metrics.series import Axis
from ..notes.environment import EnvironmentFact
from ..parsers.events.kinds import FailureKind
from ..parsers.stacks.model import Language


@dataclass(frozen=True, kw_only=True)
class LogLine:
    line: int
    text: str
    marked: bool = False
    """The verdict or an annotation points at it."""
    after_gap: bool = False
    """Lines of the same process are left out before it."""


@dataclass(frozen=True, kw_only=True)
class Passage:
    """Neighbouring lines of one process."""

    file: str
    rank: int | None
    lines: tuple[LogLine, ...]


@dataclass(frozen=True, kw_only=True)
class FrameRun:
    folded_as: str | None
    frames: tuple[str, ...]
    frames_total: int


@dataclass(frozen=True, kw_only=True)
class FullStack:
    ranks: tuple[int, ...]
    pids: tuple[int, ...]
    role: Role
    language: Language
    summary: str
    file: str
    line: int
    segments: tuple[FrameRun, ...]
    """Innermost first."""


@dataclass(frozen=True, kw_only=True)
class KnownIssue:
    id: str
    role: NoteRole
    title: str
    standing: str
    explains_verdict: bool
    body: str
    """Markdown."""
    matched: tuple[Evidence, ...]
    urls: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ReportedAnnotation:
    kind: Kind
    text: str
    place: str
    rank: int | None
    file: str | None
    line: int | None
    quote: str
    gone: bool
    attempt: int
    written: str
    author: str
    byline: str
    """The author and the local time, as shown."""
    passages: tuple[Passage, ...]


@dataclass(frozen=True, kw_only=True)
class ReportedIncident:
    rank: int | None
    pid: int | None
    attempt: int
    role: Role
    kind: FailureKind
    summary: str
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class TimelineMark:
    at: float
    """From 0 at the start to 1 at the end."""
    role: Role
    text: str
    is_first_failure: bool


@dataclass(frozen=True, kw_only=True)
class TimelineLane:
    name: str
    cells: tuple[int, ...]
    """For each slice of time: 0 quiet, 1 output, 2 a warning, 3 an error."""
    marks: tuple[TimelineMark, ...]


@dataclass(frozen=True, kw_only=True)
class TimelineChart:
    timed: bool
    ticks: tuple[str, ...]
    """Evenly spaced, from the start to the end."""
    lanes: tuple[TimelineLane, ...]


@dataclass(frozen=True, kw_only=True)
class Curve:
    rank: int | None
    x: tuple[float, ...]
    values: tuple[float | None, ...]
    """None for NaN and infinity."""


@dataclass(frozen=True, kw_only=True)
class LossChart:
    name: str
    axis: Axis
    sampled: bool
    curves: tuple[Curve, ...]
    curves_total: int
    first_not_finite: float | None
    """On the axis."""


@dataclass(frozen=True, kw_only=True)
class FileEntry:
    name: str
    lines: int


@dataclass(frozen=True, kw_only=True)
class Report:
    verdict: Verdict
    overruled: Verdict | None
    """Our own verdict, if the user has marked another cause."""
    user_summary: str
    summary_byline: str
    name: str
    """The job's."""
    opened: tuple[str, ...]
    generator: str
    generated: str
    files: tuple[FileEntry, ...]
    passages: tuple[Passage, ...]
    full_stacks: tuple[FullStack, ...]
    known_issues: tuple[KnownIssue, ...]
    annotations: tuple[ReportedAnnotation, ...]
    incidents: tuple[ReportedIncident, ...]
    environment: tuple[EnvironmentFact, ...]
    timeline: TimelineChart | None
    loss: LossChart | None
    omissions: tuple[str, ...]
    """What this report leaves out, and why."""
    secrets_masked: bool = False
    identities_masked: bool = False
