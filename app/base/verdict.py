"""The verdict on a run. These types and their JSON are public: add fields, never change them."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

SCHEMA = 1

Outcome = Literal["failed", "hung", "interrupted", "ok"]
Confidence = Literal["high", "medium", "low"]
FailureKind = Literal["exception", "signal", "oom", "killed", "exit", "nan", "hang"]
Role = Literal["cause", "victim", "stopped", "silent", "fine"]
NoteRole = Literal["cause", "victim", "harmless"]
Trouble = Literal["code", "data", "environment", "memory", "network", "hardware", "scheduler"]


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

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **asdict(self)}
