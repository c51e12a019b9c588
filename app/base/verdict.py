"""The verdict on a run. These types and their JSON are public: add fields, never change them."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ..parsers.events.kinds import FailureKind, Trouble
from .progress import Advice, Concern, Progress

SCHEMA = 1

Outcome = Literal["failed", "hung", "interrupted", "ok"]
Confidence = Literal["high", "medium", "low"]
Role = Literal["cause", "victim", "stopped", "silent", "fine"]
ROLES: tuple[Role, ...] = ("cause", "silent", "victim", "stopped", "fine")
"""The most suspect first."""
Ending = Literal["raised", "signalled", "exited", "quiet", "finished", "running", "unseen"]
NoteRole = Literal["cause", "victim", "harmless"]


@dataclass(frozen=True, kw_only=True)
class SourceFrame:
    path: str
    line: int | None = None
    function: str | None = None


@dataclass(frozen=True, kw_only=True)
class Failure:
    kind: FailureKind
    summary: str
    rank: int | None = None
    pid: int | None = None
    tid: int | None = None
    host: str | None = None
    time: str | None = None
    step: int | None = None
    file: str | None = None
    line: int | None = None
    device: str | None = None
    frame: SourceFrame | None = None
    """The innermost frame of the user's own code."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    text: str
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class RankState:
    rank: int | None
    role: Role
    pids: tuple[int, ...] = ()
    host: str | None = None
    label: str | None = None
    ending: Ending = "unseen"
    device: str | None = None
    last_step: int | None = None
    last_output: str | None = None
    """The time of its last line, as written."""
    seconds_per_step: float | None = None


@dataclass(frozen=True, kw_only=True)
class StackSummary:
    ranks: tuple[int, ...]
    pids: tuple[int, ...]
    frames_total: int
    frames_shown: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class NoteSummary:
    id: str
    role: NoteRole
    title: str
    urls: tuple[str, ...]
    what_to_try: str = ""


@dataclass(frozen=True, kw_only=True)
class AttemptSummary:
    attempt: int
    outcome: Outcome
    headline: str
    started: str | None = None
    ended: str | None = None
    last_step: int | None = None


@dataclass(frozen=True, kw_only=True)
class LastCollective:
    """How far one rank got in one process group."""

    rank: int
    group: str
    sequence: int | None = None
    operation: str | None = None
    sizes: str | None = None
    state: str | None = None
    odd: bool = False
    """It is behind its peers, or its operation or sizes differ from theirs."""
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    outcome: Outcome
    headline: str
    confidence: Confidence
    first_failure: Failure | None = None
    tied_ranks: tuple[int, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    ranks: tuple[RankState, ...] = ()
    stacks: tuple[StackSummary, ...] = ()
    notes: tuple[NoteSummary, ...] = ()
    explanation: str = ""
    """A sentence or two on the other ranks, and on whom the launcher blames."""
    trouble: Trouble | None = None
    attempt: int = 1
    attempts: int = 1
    finished: bool = False
    """The logs show that the job is over."""
    warnings: tuple[str, ...] = ()
    """What could not be read, or had to be repaired."""
    world_size: int | None = None
    missing_evidence: tuple[str, ...] = ()
    """What was looked for and not found."""
    collectives: tuple[LastCollective, ...] = ()
    progress: Progress = field(default_factory=Progress)
    concerns: tuple[Concern, ...] = ()
    advice: Advice = field(default_factory=Advice)
    history: tuple[AttemptSummary, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **asdict(self)}
