"""Compare some jobs of the table: one metric of each, and the settings in which they differ."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..base.errors import InputError
from ..base.language import say, tr
from ..base.plain_text import blank_controls
from ..config.options import Options
from ..insights.jobs.comparison import (
    SettingDifference,
    find_differences,
    metric_names,
    read_curve,
    settings_of,
)
from ..insights.jobs.curves import JobCurve
from ..insights.scanning import raise_if_cancelled
from ..redaction.redactor import Redactor
from ..runs.run import Run
from ..runs.snapshot import Snapshot
from ..sources.jobs.job import list_names
from .background import EventLoop, Task
from .listeners import Listeners
from .target import Target

MOST_COMPARED = 64


class ComparedJob(NamedTuple):
    name: str
    state: str
    failed: bool
    target: Target


class _Found(NamedTuple):
    names: list[str]
    differences: list[SettingDifference]


class JobComparison:
    """Reads the jobs on another thread. Use it on the view's thread, where `changed` is called."""

    def __init__(self, jobs: Sequence[ComparedJob], options: Options, loop: EventLoop) -> None:
        self.jobs = sorted(jobs, key=lambda job: not job.failed)
        self.changed = Listeners[[]]()
        self.differences: list[SettingDifference] = []
        """With a value for each of `jobs`, and secrets masked."""
        self.metric_names: list[str] = []
        self.metric: str | None = None
        self.curves: dict[str, JobCurve] = {}
        self.error: str | None = None
        self._options = replace(options, one_job=True)
        self._runs: list[Run] = []
        self._snapshots: list[Snapshot] = []
        self._queue = loop.queue()
        self._queue.submit(self._open, self._on_opened, self._on_error)

    @property
    def summary(self) -> str:
        parting = [blank_controls(each.name) for each in self.differences if each.parts_them]
        if self.error:
            return self.error
        if parting:
            return tr("The failed jobs differ from the healthy in: {names}", names=list_names(parting))
        if self.differences:
            return tr("Settings that differ: {count}", count=len(self.differences))
        return tr("The logs show no setting in which these jobs differ")

    def choose_metric(self, name: str) -> None:
        def read(task: Task) -> dict[str, JobCurve]:
            curves = (read_curve(snapshot, name, task.cancel) for snapshot in self._snapshots)
            return {job.name: curve for job, curve in zip(self.jobs, curves, strict=True) if curve}

        def show(curves: dict[str, JobCurve]) -> None:
            self.metric, self.curves = name, curves
            self.changed()

        self._queue.submit(read, show, self._on_error)

    def close(self) -> None:
        self._queue.submit(self._close_runs)

    def _close_runs(self, _: Task) -> None:
        for run in self._runs:
            run.close()

    def _open(self, task: Task) -> _Found:
        redactor = Redactor()
        for job in self.jobs:
            self._snapshots.append(self._read(job.target, task.cancel))
            redactor.learn_excerpts(self._snapshots[-1].excerpts)
        settings = [settings_of(snapshot) for snapshot in self._snapshots]
        differences = find_differences(settings, [job.failed for job in self.jobs])
        return _Found(
            metric_names(self._snapshots, task.cancel), [_masked(each, redactor) for each in differences]
        )

    def _read(self, target: Target, cancel: threading.Event) -> Snapshot:
        like = self._runs[0].assessor if self._runs else None
        with target.provide() as source:
            self._runs.append(run := Run(source, self._options, verdict_only=True, like=like))
        while run.read_a_while() < 1:
            raise_if_cancelled(cancel)
        return run.load()

    def _on_opened(self, found: _Found) -> None:
        self.metric_names, self.differences = found
        if found.names:
            self.choose_metric(found.names[0])
        self.changed()

    def _on_error(self, error: Exception) -> None:
        if not isinstance(error, InputError | OSError):
            raise error
        self.error = say(error)
        self.changed()


def _masked(difference: SettingDifference, redactor: Redactor) -> SettingDifference:
    """A secret is known by its name, so the two are masked together."""
    lead = f"{difference.name} " if difference.name.startswith("--") else f"{difference.name}: "
    values = (value and redactor.redact(lead + value).removeprefix(lead) for value in difference.values)
    return difference._replace(values=tuple(values))
