"""How a job is doing, and what to do next. These types are public: add fields, never change them."""

from dataclasses import dataclass, field
from typing import Literal

from ..parsers.steps.model import Phase

JobState = Literal["running", "finished", "failed", "ends"]
"""`ends`: the log just ends, and nothing says how the job did."""
ConcernKind = Literal["slow_rank", "slowdown", "behind", "loss", "quiet", "errors"]
Action = Literal["fix", "restart", "drain", "inspect", "none"]


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    path: str | None = None
    step: int | None = None


@dataclass(frozen=True, kw_only=True)
class Progress:
    state: JobState = "ends"
    phase: Phase | None = None
    """What a job that is not over last said that it was doing, if that was no training step."""
    step: int | None = None
    total_steps: int | None = None
    epoch: int | float | None = None
    seconds_per_step: float | None = None
    seconds_left: float | None = None
    last_output: str | None = None
    """The time of the last line, as written."""
    last_modified: float | None = field(default=None, compare=False)
    """When a log last grew, by the file's own time, in seconds since 1970."""
    checkpoint: Checkpoint | None = None


@dataclass(frozen=True, kw_only=True)
class Concern:
    kind: ConcernKind
    text: str
    rank: int | None = None
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class Advice:
    action: Action = "none"
    text: str = ""
    host: str | None = None
    device: str | None = None
