"""The table of an attempt's processes, each with the observations that are its own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...parsers.events.signals import STOPPING
from ...parsers.lines.prefix import Tag
from ..cut.attempts import Attempt
from ..model import Identity
from ..observe.model import Claim, Origin, SeenError, SeenStep, Track

LAUNCHER = Identity(label="launcher")


class Exit(NamedTuple):
    """A launcher's, a scheduler's or a shell's word that a process has ended."""

    claim: Claim
    code: int | None
    signal: str | None

    @property
    def is_bad(self) -> bool:
        """It is a failure that no signal to stop explains."""
        return self.code != 0 and self.signal not in STOPPING


@dataclass(frozen=True, kw_only=True, eq=False)
class Process:
    identity: Identity
    node: str = ""
    device: str | None = None
    bus_id: str | None = None
    tracks: Sequence[Track] = ()
    """The streams that are its own."""
    may_be_several: bool = False
    """Nothing shows a second writer in its stream, but nothing rules one out."""
    errors: Sequence[SeenError] = ()
    steps: Sequence[SeenStep] = ()
    claims: Sequence[Claim] = ()
    """What it says itself, such as that it has finished."""
    exit: Exit | None = None
    told_to_stop: Claim | None = None

    @property
    def rank(self) -> int | None:
        return self.identity.rank

    @property
    def is_member(self) -> bool:
        """It is known as a rank or a server, and not only by a PID."""
        return self.rank is not None or self.identity.label is not None

    @property
    def is_anonymous(self) -> bool:
        return not self.is_member and self.identity.pid is None

    @property
    def is_certain(self) -> bool:
        """Its rank is stated."""
        return self.rank is not None and "rank" not in self.identity.inferred

    @property
    def writes_alone(self) -> bool:
        return bool(self.tracks) and not self.may_be_several

    @property
    def done(self) -> Claim | None:
        """Its last word that it has finished."""
        return next((each for each in reversed(self.claims) if each.says == "done"), None)

    @cached_property
    def last_step(self) -> SeenStep | None:
        """The furthest of the last steps of its streams."""
        lasts = {step.origin: step for step in self.steps}
        return max(lasts.values(), key=lambda each: each.step.position, default=None)


@dataclass(frozen=True, kw_only=True, eq=False)
class Census:
    """Who took part in one attempt."""

    attempt: Attempt
    processes: Sequence[Process]
    nodes: Mapping[Origin, str]
    owners: Mapping[tuple[str, Tag, int | None], Identity]
    """By file, tag and thread."""
    exits: Sequence[tuple[Exit, Process | None]]
    struck: Mapping[Claim, Process]
    """Whom the reports of a machine's faults name."""
    echoes: Sequence[tuple[SeenError, Process | None]]
    """Copies of errors that are elsewhere too."""
    relays: Sequence[SeenError]
    """Launchers' own tracebacks, which only pass on that a worker failed."""
    stated_world: int | None

    @cached_property
    def tracks(self) -> dict[Origin, Track]:
        return {track.origin: track for _, track in self.attempt.tracks}

    @cached_property
    def _claims(self) -> Mapping[str, list[Claim]]:
        by_saying: defaultdict[str, list[Claim]] = defaultdict(list)
        for claim in (claim for log in self.attempt.logs for claim in log.claims):
            by_saying[claim.says].append(claim)
        return dict(by_saying)

    def claims(self, *sayings: str) -> list[Claim]:
        return [claim for says in sayings for claim in self._claims.get(says, ())]

    def job_ids(self) -> tuple[str, ...]:
        """Every one that a line, a file's name or a side file gives."""
        logs = (*self.attempt.logs, *self.attempt.side_files)
        values = {claim.fields.get("job") for log in logs for claim in log.claims}
        values.update(value for log in logs for value in (log.variables.get("job"), log.place.job))
        return tuple(sorted(filter(None, values)))

    @cached_property
    def by_rank(self) -> dict[int, Process]:
        return dict(sorted((each.rank, each) for each in self.processes if each.rank is not None))

    @cached_property
    def world(self) -> int:
        """The number of ranks, as stated or as far as they were seen."""
        return max(self.stated_world or 0, max(self.by_rank, default=-1) + 1)

    @cached_property
    def missing_ranks(self) -> list[int]:
        return [rank for rank in range(self.world) if rank not in self.by_rank]

    @cached_property
    def has_rank_files(self) -> bool:
        """Each rank has a file, so one with none is missing, and not just quiet."""
        return any(log.place.one_process for log in self.attempt.logs)

    @cached_property
    def lacks_rank_files(self) -> bool:
        """The workers write to files that were not opened, so their silence here means nothing."""
        reports = self.claims("exit", "identity")
        return not self.has_rank_files and any(each.statement.keeps_files for each in reports)

    @cached_property
    def pasted_files(self) -> set[str]:
        return {log.file for log in self.attempt.logs if log.pasted}

    @cached_property
    def blamed(self) -> dict[Process, Claim]:
        """Whom the launchers name first."""
        firsts: dict[str, Claim] = {}
        return {
            process: each.claim
            for each, process in self.exits
            if process and each.claim.statement.blames
            if firsts.setdefault(each.claim.origin.file, each.claim) is each.claim
        }


def ranks_of(processes: Iterable[Process]) -> list[int]:
    return sorted({each.rank for each in processes if each.rank is not None})
