"""The live table of many jobs: its rows, their order and filter, and what is to be said about them."""

import threading
from collections.abc import Collection, Sequence
from contextlib import closing, nullcontext
from typing import NamedTuple

from ..base.errors import InputError, describe_error
from ..base.language import say, tr
from ..base.plain_text import blank_controls
from ..config.options import Options
from ..insights.jobs.curves import small_loss_curve
from ..insights.jobs.overview import judge_together
from ..progress.wording import describe_progress
from ..report.job_rows import (
    JobColumn,
    JobFinding,
    JobRow,
    RowState,
    describe_counts,
    list_findings,
    make_rows,
)
from ..runs.jobs.board import JobBoard
from ..runs.jobs.finder import JobFinder
from ..runs.jobs.reader import JobDigest
from ..runs.jobs.results import EachVerdict
from ..runs.snapshot import Snapshot
from ..sources.jobs.corrections import pieces_of
from .background import EventLoop, Task
from .job_comparison import ComparedJob
from .listeners import Listeners
from .ranks_standing import Standing
from .target import Target

JOB_STANDINGS: dict[RowState, Standing] = {
    "failed": "cause",
    "hung": "silent",
    "interrupted": "stopped",
    "unreadable": "concern",
    "running": "running",
    "ends": "ends",
    "finished": "finished",
    "reading": "unseen",
}
_FILTERED_COLUMNS: tuple[JobColumn, ...] = ("name", "state", "cause", "host", "advice")


class _Reading(NamedTuple):
    rows: list[JobRow]
    together: EachVerdict
    share_read: float


def _digest(snapshot: Snapshot) -> JobDigest:
    return JobDigest(snapshot.verdict, small_loss_curve(snapshot))


class JobTable:
    """Reads and follows the jobs on other threads. Use it on the view's thread, where its listeners run."""

    def __init__(
        self, target: Target, options: Options, loop: EventLoop, finder: JobFinder | None = None
    ) -> None:
        """`finder`: that of the `SeveralJobs` which opening the target raised, to save a second search."""
        self.target, self.options = target, options
        self.changed = Listeners[[]]()
        self.job_failed = Listeners[[str, str]]()
        """Gets a job's name and headline, when it fails or stalls while it is followed."""
        self.rows: list[JobRow] = []
        """Those that pass the filter, in the chosen order."""
        self.error: str | None = None
        self.sorting: tuple[JobColumn, bool] | None = None
        self.filter_text = ""
        self.only: JobFinding | None = None
        self.stopped = False
        self._reading = _Reading([], EachVerdict(), share_read=0.0)
        self._outcomes: dict[str, tuple[str, int]] = {}
        self._first_names: set[str] | None = None
        self._finder = finder
        self._stop, self._closed = threading.Event(), threading.Event()
        self._newest: list[_Reading] = []
        self._queue = loop.queue()
        self._queue.submit(self._follow, on_error=self._on_error)

    @property
    def all_rows(self) -> list[JobRow]:
        return self._reading.rows

    @property
    def together(self) -> EachVerdict:
        return self._reading.together

    @property
    def summary(self) -> str:
        return describe_counts(self.all_rows) if self.all_rows else ""

    @property
    def findings(self) -> list[JobFinding]:
        return list_findings(self.together)

    @property
    def share_read(self) -> float | None:
        """From 0 to 1 while jobs are still being fetched or read; otherwise None."""
        return None if self.stopped or self._reading.share_read >= 1 else self._reading.share_read

    def sort_by(self, column: JobColumn | None, descending: bool = False) -> None:
        """With no column: those that need the user most, and of those the newest."""
        self.sorting = (column, descending) if column else None
        self._arrange()

    def set_filter(self, text: str) -> None:
        """Keep the rows that hold every word, in any letter case."""
        self.filter_text = text
        self._arrange()

    def show_only(self, finding: JobFinding | None) -> None:
        self.only = finding
        self._arrange()

    def describe_selection(self, rows: Sequence[JobRow]) -> str:
        """For one job, its headline and advice; else what can be done, or what went wrong."""
        if len(rows) != 1:
            hint = tr("Enter opens a job. Select several to compare them.")
            return self.error or "\n".join(map(say, self.together.warnings[:2])) or hint
        verdict, doubt = rows[0].verdict, rows[0].status.found.doubt
        if verdict is None:
            sentences = [rows[0].cell("cause")]
        elif verdict.outcome == "ok":
            sentences = [describe_progress(verdict.progress), rows[0].cell("cause")]
        else:
            sentences = [say(verdict.headline), say(verdict.advice.text)]
        return "\n".join(blank_controls(text) for text in (*sentences, say(doubt or "")) if text)

    def target_of(self, row: JobRow) -> Target:
        """Open it with the option `one_job`."""
        found = row.status.found
        source = self._finder.source_of(found) if self._finder else found.paths
        return Target(row.name, lambda: nullcontext(source), () if found.copies else found.paths)

    def remarks_on(self, row: JobRow) -> tuple[str, ...]:
        """What a job's own logs cannot tell whoever opens it: advice that the others changed, and doubt."""
        own = row.status.digest.verdict.advice if row.status.digest else None
        advice = row.verdict.advice.text if row.verdict and row.verdict.advice != own else None
        return tuple(filter(None, (advice, row.status.found.doubt)))

    def compared(self, rows: Sequence[JobRow]) -> list[ComparedJob]:
        """For a `JobComparison`: those of the rows that have a verdict."""
        return [
            ComparedJob(row.name, row.cell("state"), row.verdict.outcome != "ok", self.target_of(row))
            for row in rows
            if row.verdict
        ]

    def can_split(self, row: JobRow) -> bool:
        return not self.stopped and len(pieces_of(row.status.found.logs)) > 1

    def split(self, row: JobRow) -> None:
        """Take each folder and log at the top of this job for a job of its own."""
        if self._finder:
            self._first_names = None
            self._finder.split(row.name)

    def join(self, names: Collection[str]) -> None:
        if self._finder:
            self._first_names = None
            self._finder.join(tuple(names))

    def stop_reading(self) -> None:
        """What has been read stays on view, and can still be opened."""
        self.stopped = True
        self._stop.set()
        self.changed()

    def close(self) -> None:
        self._queue.cancel()
        self._stop.set()
        self._closed.set()

    def _follow(self, task: Task) -> None:
        self._finder = self._finder or JobFinder(self.target.paths, self.options)
        with closing(self._finder) as finder:
            for state in JobBoard(finder, self.options, _digest, follow=True).states(self._stop):
                together = judge_together(state)
                self._newest.append(_Reading(make_rows(state, together), together, state.share_read))
                task.post(self._take_newest)
            self._closed.wait()  # The jobs of an archive or another host are read from the finder's copies.

    def _take_newest(self) -> None:
        if count := len(self._newest):
            self._reading = self._newest[count - 1]
            del self._newest[:count]
            self._tell_failures()
            self._arrange()

    def _tell_failures(self) -> None:
        """What had failed before the table was opened, or its jobs were joined or split, is no news."""
        names = {row.name for row in self.all_rows}
        if self._first_names is None and not names <= self._outcomes.keys():
            self._first_names = names
        for row in self.all_rows:
            if verdict := row.verdict:
                before, now = self._outcomes.get(row.name), (verdict.outcome, verdict.attempts)
                self._outcomes[row.name] = now
                is_news = before != now if before else row.name not in (self._first_names or names)
                if is_news and verdict.outcome != "ok":
                    self.job_failed(row.name, say(verdict.headline))

    def _arrange(self) -> None:
        rows = self.all_rows
        if self.only:
            # A finding grows as more jobs fail, and its words change with it.
            first, is_host = self.only.jobs[0], self.only.is_host
            same = (each for each in self.findings if each.is_host == is_host and first in each.jobs)
            self.only = self.only if self.only in self.findings else next(same, None)
            rows = [row for row in rows if self.only is None or row.name in self.only.jobs]
        if words := self.filter_text.casefold().split():
            texts = (" ".join(map(row.cell, _FILTERED_COLUMNS)).casefold() for row in rows)
            rows = [row for row, text in zip(rows, texts, strict=True) if all(word in text for word in words)]
        if self.sorting:
            column, descending = self.sorting
            rows = sorted(rows, key=lambda row: row.order(column), reverse=descending)
            rows.sort(key=lambda row: not row.cell(column))
        self.rows = rows
        self.changed()

    def _on_error(self, error: Exception) -> None:
        self.error = say(describe_error(error))
        self.stop_reading()
        if not isinstance(error, InputError | OSError):
            raise error
