"""Choose the job to read, when what was opened holds several and only one is wanted."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from ...base.phrases import Phrase
from ...parsers.lines.clock import SEPARATE_SECONDS
from ..listing import RunChoice, Skipped
from .clues import JobLog
from .job import FoundJob, JobNamer, list_names, name_of
from .parts import Part


class ListedLog(Protocol):
    path: str
    size: int
    modified: float


class Choice(NamedTuple):
    runs: tuple[RunChoice, ...] = ()
    left_out: frozenset[str] = frozenset()
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()


class JobChooser:
    """Opens the newest job, and keeps to it while tailing."""

    def __init__(self, one_job: bool) -> None:
        """With `one_job`, all the logs are read."""
        self._one_job = one_job
        self._state: object = None
        self._parts: list[Part] = []
        self._jobs: list[FoundJob] = []
        """As `--each` would list them, which may be more than the parts."""

    def choose(self, logs: Mapping[str, ListedLog], listed: Collection[str], typed: Iterable[str]) -> Choice:
        """All by name: `listed` are being read, and `typed` are the files and folders that the user gave."""
        if self._one_job:
            return Choice()
        state = [(name, log.size > 0) for name, log in logs.items()]
        if state != self._state:
            self._state = state
            self._find(logs, set(typed))
        if len(self._jobs) < 2:
            return Choice()

        def modified(own: Sequence[JobLog]) -> float:
            return max(logs[log.name].modified for log in own)

        def recency(part: Part) -> tuple[object, ...]:
            """Copying gives all files nearly the same time, and then the times in them decide."""
            when = modified(part.logs)
            return not part.is_leftover, when // SEPARATE_SECONDS, part.span.last if part.span else 0, when

        parts = sorted(self._parts, key=recency, reverse=True)
        opened = [part for part in parts if any(log.name in listed for log in part.logs)] or parts[:1]
        others = [name_of(part) for part in parts if part not in opened]
        wanted = {log.name for part in opened for log in part.logs}
        runs = [
            RunChoice(
                name=job.name, paths=job.paths, modified=modified(job.logs), opened=job.logs[0].name in wanted
            )
            for job in self._jobs
        ]
        runs.sort(key=lambda run: (run.opened, run.modified), reverse=True)
        return Choice(
            tuple(runs),
            frozenset(logs.keys() - wanted),
            tuple(Skipped(name, Phrase("another run")) for name in others),
            _warnings([run.name for run in runs if run.opened], others),
        )

    def _find(self, logs: Mapping[str, ListedLog], typed: Collection[str]) -> None:
        namer = JobNamer([JobLog(name, log.path) for name, log in logs.items()], typed)
        parts = self._parts = namer.find(split_unclear=False)
        if any(part.unclear for part in parts):
            parts = namer.find(split_unclear=True)
        self._jobs = [namer.describe(part) for part in parts] if len(parts) > 1 else []


def _warnings(opened: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    warnings = []
    if len(opened) > 1:
        warnings.append(
            Phrase(
                "These logs were read as one job, but may be of separate runs ({names}). "
                "Say which with --each or --one-job",
                names=list_names(opened),
            )
        )
    if others:
        warnings.append(
            Phrase(
                "There are {count} runs here, and only {name} was read. "
                "Open another by its path, or all with --each: {others}",
                count=len(others) + 1,
                name=opened[0],
                others=list_names(others),
            )
        )
    return tuple(warnings)
