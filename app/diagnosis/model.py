"""What a diagnosis tells the window, the notes and the reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.verdict import Failure, Role, Verdict
from ..parsers.events.kinds import FailureKind, Trouble
from ..parsers.lines.prefix import Tag
from ..parsers.stacks.model import Stack


class Identity(NamedTuple):
    """Whom lines belong to. What the logs do not tell is None."""

    rank: int | None = None
    pid: int | None = None
    host: str | None = None
    label: str | None = None
    """For what is no rank: "launcher", "server 1"."""
    inferred: frozenset[str] = frozenset()
    """The names of the fields that no line states."""


UNASSIGNED = Identity()


@dataclass(frozen=True, kw_only=True)
class Incident:
    """One thing that happened to one process, such as an exception and the abort that it led to."""

    identity: Identity
    file: str
    line: int
    """The line to go to: that of the summary."""
    lines: tuple[int, ...]
    """All its lines, ascending. Other processes' lines may lie between."""
    kind: FailureKind
    role: Role
    """`fine` for one that the process outlived."""
    summary: str
    text: str = ""
    """The messages of all its lines, joined by newlines."""
    signal: str | None = None
    stacks: tuple[Stack, ...] = ()
    attempt: int = 1
    is_echo: bool = False
    """A console's copy of an incident that is also in the worker's own file."""


@dataclass(frozen=True)
class StackGroup:
    stack: Stack
    """The fullest of the equal stacks; the first incident printed it."""
    incidents: tuple[Incident, ...]


@dataclass(frozen=True, kw_only=True)
class AttemptResult:
    """How one attempt ended, and where its lines are."""

    failure: Failure | None = None
    trouble: Trouble | None = None
    is_own_error: bool = False
    """The failure is a process's own, and not its reaction to another's."""
    bus_id: str | None = None
    """Of the failure's device, such as `3b:00`."""
    failed_hosts: tuple[str, ...] = ()
    """The hosts of all the processes that failed by themselves."""
    lines: Mapping[str, range] = field(default_factory=dict)
    """The line numbers of each file that the attempt wrote to."""


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    verdict: Verdict
    incidents: tuple[Incident, ...] = ()
    """Of every attempt."""
    first_incident: Incident | None = None
    """The one behind `verdict.first_failure`, if it printed anything."""
    stack_groups: tuple[StackGroup, ...] = ()
    """Of the attempt that was judged, the suspect's first."""
    owners: Mapping[tuple[str, Tag, int | None], Identity] = field(default_factory=dict)
    """By file, tag and glog id. The entry with no id covers the rest of its stream."""
    sole_writers: Mapping[str, Identity] = field(default_factory=dict)
    """By file, for those that one process writes, whatever their lines' tags."""
    attempt_lines: Mapping[str, range] = field(default_factory=dict)
    """Each file's line numbers in the attempt that was judged. A file not listed is wholly in it."""
    attempt_starts: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    """For each file, the line numbers at which the second and later attempts begin, and their numbers."""
    attempt_results: tuple[AttemptResult, ...] = ()
    """One for each entry of `verdict.history`."""
    job_ids: tuple[str, ...] = ()
    """What schedulers call the attempt that was judged."""
    clock_shifts: Mapping[str, int] = field(default_factory=dict)
    """Microseconds to add to a file's times, to order them with the others'."""

    def identify(self, file: str, tag: Tag, tid: int | None) -> Identity:
        owner = self.owners.get((file, tag, tid)) or self.owners.get((file, tag, None))
        return owner or self.sole_writers.get(file, UNASSIGNED)
