"""`paddlelogview diagnose --each` and `paddlelogview report --each`"""

import json
import shutil
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal

import click

from ..base.language import say, tr
from ..base.plain_text import blank_controls
from ..config.options import Options
from ..insights.jobs.hosts import hosts_of
from ..insights.jobs.overview import judge_together, read_each
from ..redaction.redactor import Redactor, redact_verdict
from ..report.job_rows import JobRow, make_rows, state_word
from ..report.job_text import render_job_csv, render_job_table
from ..runs.jobs.board import BoardState, JobBoard
from ..runs.jobs.finder import JobFinder
from ..runs.jobs.reader import Digester, JobDigest
from ..runs.snapshot import Snapshot
from .console import has_colour, is_terminal, progress_bar
from .on_failure import notify
from .opening import warn

Style = Literal["table", "json", "csv"]


def diagnose_each(
    paths: Sequence[str],
    options: Options,
    *,
    style: Style,
    follow: bool,
    on_failure: str | None,
    redact: bool,
) -> int:
    """Print a verdict for each job. Returns the exit status."""

    def digest(snapshot: Snapshot) -> JobDigest:
        return JobDigest(redact_verdict(snapshot.verdict, snapshot.excerpts) if redact else snapshot.verdict)

    alarm = _Alarm(on_failure)
    state = _follow(paths, options, digest, style, alarm) if follow else _read(paths, options, digest)
    together = judge_together(state)
    rows = make_rows(state, together)
    if style == "json":
        click.echo(json.dumps(together.to_json(), indent=None if follow else 2))
    elif style == "csv":
        click.echo(render_job_csv(rows), nl=False)
    else:
        width = shutil.get_terminal_size().columns if is_terminal(sys.stdout) else None
        click.echo("\n" * follow + render_job_table(rows, together, colour=has_colour(), width=width))
    warn(together.warnings)
    for row in rows:
        alarm.sound_for(row)
    return 0 if all(job.is_ok for job in together.jobs) else 1


def report_each(
    paths: Sequence[str], options: Options, output: Path, *, secrets: bool, identities: bool
) -> None:
    """Write one report on all the jobs, with `secrets` and `identities` masked."""
    from ..insights.jobs.curves import small_loss_curve
    from ..report.export import format_of
    from ..report.job_page import write_job_report

    format_of(output)
    redactor, learning = Redactor(secrets=secrets, identities=identities), threading.Lock()

    def digest(snapshot: Snapshot) -> JobDigest:
        with learning:
            redactor.learn_excerpts(snapshot.excerpts)
            redactor.learn_hosts(hosts_of(snapshot.verdict))
        return JobDigest(snapshot.verdict, small_loss_curve(snapshot))

    state = _read(paths, options, digest)
    together = redactor.redact_all(judge_together(state))
    write_job_report(make_rows(state, together), together, output)
    click.echo(blank_controls(tr("Wrote {path}.", path=output)), err=True)


def _read(paths: Sequence[str], options: Options, digest: Digester) -> BoardState:
    with progress_bar(tr("Reading jobs")) as advance:
        return read_each(paths, options, digest, lambda state: advance(state.share_read))


class _Alarm:
    """Runs the --on-failure command, once for each job that has a verdict other than ok."""

    def __init__(self, shell_command: str | None) -> None:
        self._shell_command = shell_command
        self._sounded: set[str] = set()

    def sound_for(self, row: JobRow) -> None:
        if self._shell_command is None or row.job is None or row.verdict is None or row.job.is_ok:
            return
        # A job's name may change as others appear beside it, but its files stay.
        files = {log.path for log in row.status.found.logs} or {row.name}
        if self._sounded.isdisjoint(files):
            self._sounded |= files
            notify(self._shell_command, row.job.to_json())


def _follow(
    paths: Sequence[str], options: Options, digest: Digester, style: Style, alarm: _Alarm
) -> BoardState:
    """Print each job's changes, until none is running."""
    told: dict[str, object] = {}
    options = replace(options, expect_output=True)
    with (
        closing(JobFinder(paths, options)) as finder,
        closing(JobBoard(finder, options, digest, follow=True).states(threading.Event())) as states,
    ):
        while True:
            state = next(states)
            # A host is known to be suspect only once the others are read. An enormous one is not awaited.
            knows_others = all(job.is_read or job.share_read for job in state.jobs)
            for row in make_rows(state, judge_together(state)):
                news = (
                    row.state,
                    row.verdict and (row.verdict.attempt, [each.kind for each in row.verdict.concerns]),
                )
                if row.job and told.get(row.name) != news:
                    told[row.name] = news
                    _tell(row, style)
                if row.status.settled and knows_others:
                    alarm.sound_for(row)
            if state.jobs and not state.fetching and all(job.settled for job in state.jobs):
                return state


def _tell(row: JobRow, style: Style) -> None:
    if style == "json" and row.job:
        click.echo(json.dumps(row.job.to_json()))
    elif style == "table":
        detail = (
            say(row.verdict.headline) if row.verdict and row.verdict.outcome != "ok" else row.cell("cause")
        )
        line = ": ".join(filter(None, (row.name, state_word(row.state), detail)))
        click.echo(f"{time.strftime('%H:%M:%S')} {blank_controls(line)}")
