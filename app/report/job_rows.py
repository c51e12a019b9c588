"""The table of jobs in words, as the window, the terminal, `diagnose --each` and the report all show it."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ..base.durations import describe_duration
from ..base.language import say, tr
from ..base.plain_text import blank_controls, clip
from ..base.verdict import Verdict
from ..insights.jobs.causes import OUT_OF_MEMORY, UNREADABLE, cause_words
from ..insights.jobs.hosts import blamed_host, hosts_of
from ..runs.jobs.board import BoardState
from ..runs.jobs.reader import JobStatus
from ..runs.jobs.results import CauseGroup, EachVerdict, HostRecord, JobVerdict

RowState = Literal["failed", "hung", "interrupted", "unreadable", "running", "ends", "finished", "reading"]
JobColumn = Literal["name", "state", "step", "when", "cause", "host", "advice", "attempts"]
ROW_STATES: tuple[RowState, ...] = get_args(RowState)
"""Those that need the user most come first."""
JOB_COLUMNS: tuple[JobColumn, ...] = get_args(JobColumn)

_LONGEST_CELL = 300
_DAY_AND_TIME = re.compile(r"([01]\d)[-/]?([0-3]\d)[ T]([0-2]\d:[0-5]\d)")


def column_titles() -> dict[JobColumn, str]:
    return {
        "name": tr("Job"),
        "state": tr("State"),
        "step": tr("Step"),
        "when": tr("When"),
        "cause": tr("Cause"),
        "host": tr("Host"),
        "advice": tr("Next"),
        "attempts": tr("Attempts"),
    }


def state_word(state: RowState) -> str:
    return {
        "failed": tr("failed"),
        "hung": tr("stuck"),
        "interrupted": tr("stopped"),
        "unreadable": tr("unreadable"),
        "running": tr("running"),
        "ends": tr("log ends"),
        "finished": tr("finished"),
        "reading": tr("being read"),
    }[state]


@dataclass(frozen=True)
class JobRow:
    status: JobStatus
    job: JobVerdict | None
    """None until it has been read."""

    @property
    def name(self) -> str:
        return self.job.name if self.job else self.status.found.name

    @property
    def verdict(self) -> Verdict | None:
        return self.job.verdict if self.job else None

    @property
    def curve(self) -> tuple[float, ...]:
        return self.status.digest.curve if self.status.digest else ()

    @property
    def state(self) -> RowState:
        if self.verdict is None:
            return "unreadable" if self.job else "reading"
        return self.verdict.progress.state if self.verdict.outcome == "ok" else self.verdict.outcome

    def cell(self, column: JobColumn) -> str:
        """One line of plain text, in the language in use."""
        return blank_controls(clip(self._words(column), _LONGEST_CELL))

    def order(self, column: JobColumn) -> tuple[float, str]:
        """What the column sorts by."""
        verdict = self.verdict
        match column:
            case "state":
                return ROW_STATES.index(self.state), ""
            case "step":
                return (verdict.progress.step or 0) if verdict else 0, ""
            case "when":
                return time.localtime(self.status.modified).tm_year, self._last_time()
            case "attempts":
                return verdict.attempts if verdict else 0, ""
        return 0, re.sub(r"\d+", lambda number: number[0].zfill(12), self.cell(column).casefold())

    def _words(self, column: JobColumn) -> str:
        verdict = self.verdict
        if column == "name":
            return self.name
        if column == "state":
            share = self.status.share_read
            return state_word(self.state) + (f" {share:.0%}" if share and self.job is None else "")
        if column == "when":
            age = max(0.0, time.time() - self.status.modified)
            running = self.state == "running" and self.status.modified
            return tr("{age} ago", age=describe_duration(age)) if running else self._last_time()
        if verdict is None:
            return say(self.job.error or "") if self.job and column == "cause" else ""
        match column:
            case "step":
                step, total = verdict.progress.step, verdict.progress.total_steps
                return "" if step is None else f"{step}/{total}" if total else str(step)
            case "cause":
                return _describe_trouble(verdict)
            case "host":
                hosts = hosts_of(verdict)
                return blamed_host(verdict) or "".join(hosts[:1]) + f" +{len(hosts) - 1}" * (len(hosts) > 1)
            case "advice":
                words = {
                    "fix": tr("fix"),
                    "restart": tr("restart"),
                    "drain": tr("drain"),
                    "inspect": tr("inspect"),
                }
                return words.get(verdict.advice.action, "")
        return str(verdict.attempts) if verdict.attempts > 1 else ""

    def _last_time(self) -> str:
        """When it failed or last wrote: by the log if it says, since copying changes a file's time."""
        if verdict := self.verdict:
            written = verdict.first_failure.time if verdict.first_failure else None
            if found := _DAY_AND_TIME.search(written or verdict.progress.last_output or ""):
                return f"{found[1]}-{found[2]} {found[3]}"
        return (
            time.strftime("%m-%d %H:%M", time.localtime(self.status.modified)) if self.status.modified else ""
        )


def _describe_trouble(verdict: Verdict) -> str:
    if verdict.outcome == "ok":
        return say(verdict.concerns[0].text) if verdict.concerns else ""
    cause, failure = cause_words(verdict), verdict.first_failure
    if cause == verdict.headline or failure is None or failure.rank is None:
        return say(cause)
    if cause.startswith(f"Rank {failure.rank} "):
        return say(cause)
    return tr("rank {rank}: {cause}", rank=failure.rank, cause=cause)


def make_rows(state: BoardState, together: EachVerdict) -> list[JobRow]:
    """Those that need the user most come first, and of those the newest."""
    judged = iter(together.jobs)
    rows = [JobRow(status, next(judged) if status.is_read else None) for status in state.jobs]
    rows.sort(key=lambda row: row.order("when"), reverse=True)
    return sorted(rows, key=lambda row: row.order("state"))


def filled_columns(rows: Sequence[JobRow]) -> list[JobColumn]:
    """Those in which some row has something."""
    return [column for column in JOB_COLUMNS if any(row.cell(column) for row in rows)]


class JobFinding(NamedTuple):
    """Something that several jobs have in common."""

    text: str
    jobs: tuple[str, ...]
    is_host: bool = False


def describe_counts(rows: Sequence[JobRow]) -> str:
    """Such as `30 jobs: 9 failed, 4 running, 17 finished`."""
    counts = Counter(row.state for row in rows)
    parts = [f"{counts[state]:,} {state_word(state)}" for state in ROW_STATES if counts[state]]
    if len(rows) == 1:
        return tr("1 job: {states}", states=state_word(rows[0].state))
    return tr("{count:,} jobs: {states}", count=len(rows), states=", ".join(parts))


def list_findings(together: EachVerdict) -> list[JobFinding]:
    """The suspect hosts, and then the causes that more than one job has."""
    hosts = [JobFinding(_describe_host(host), host.jobs, True) for host in together.hosts if host.suspect]
    causes = [
        JobFinding(_describe_cause(cause), cause.jobs) for cause in together.causes if len(cause.jobs) > 1
    ]
    return [finding._replace(text=blank_controls(finding.text)) for finding in (*hosts, *causes)]


def _describe_host(host: HostRecord) -> str:
    return tr(
        "{host} is blamed in {blamed} of the {used} jobs that used it",
        host=host.host,
        blamed=len(host.blamed_in),
        used=len(host.jobs),
    )


def _describe_cause(cause: CauseGroup) -> str:
    count = len(cause.jobs)
    if cause.text == OUT_OF_MEMORY:
        return tr("{count} jobs ran out of memory", count=count)
    if cause.text == UNREADABLE:
        return tr("{count} jobs could not be read", count=count)
    return tr("{count} jobs: {cause}", count=count, cause=cause.text)
