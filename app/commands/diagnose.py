"""`paddlelogview diagnose`"""

import json
import re
import shutil
import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

import click

from ..base.errors import InputError
from ..base.language import tr
from ..base.phrases import Phrase
from ..base.plain_text import printable
from ..base.verdict import Verdict
from ..config.options import Options
from ..redaction.redactor import Redactor, redact_verdict
from ..report.text import render_text
from ..runs.loading import open_snapshot
from ..runs.run import Run
from ..runs.snapshot import Snapshot
from .console import has_colour, progress_bar
from .following import describe_changes, follow_changes
from .on_failure import notify
from .opening import cluster_flag, opens_run, warn

_SECONDS_IN = {"s": 1, "m": 60, "h": 3600}


def _read_duration(_context: click.Context, _flag: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    found = re.fullmatch(r"\s*([0-9]{1,7}(?:\.[0-9]+)?)\s*(s|sec|m|min|h|)\s*", text.lower())
    if found is None or not float(found[1]):
        raise click.BadParameter(tr("{text} is not a time such as 90, 90s, 15m or 2h", text=repr(text)))
    return float(found[1]) * _SECONDS_IN[found[2][:1] or "s"]


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@click.option("--each", is_flag=True, help="Give a verdict for each of the jobs in PATHS, as a table.")
@click.option("--csv", "as_csv", is_flag=True, help="With --each, print the table as CSV.")
@click.option("--follow", is_flag=True, help="Print changes until the run ends, fails or stalls.")
@click.option(
    "--stall-after",
    metavar="TIME",
    callback=_read_duration,
    help="Call the run stalled after this much silence, in seconds or as 15m or 2h.  [default: 10m or more]",
)
@click.option(
    "--on-failure",
    metavar="COMMAND",
    help="Unless the outcome is ok, run this shell command with the verdict's JSON on its standard input.",
)
@click.option(
    "--capture-stacks",
    is_flag=True,
    help="If the run is stuck, ask its processes with py-spy where they are.",
)
@click.option(
    "--differences", is_flag=True, help="Add what only the failing rank printed, and what it did not."
)
@click.option(
    "--compare", metavar="GOOD", multiple=True, help="Add what differs from the logs of a run that went well."
)
@click.option("--no-redact", is_flag=True, help="Keep passwords, tokens and the like in the output.")
@cluster_flag
@opens_run()
def command(
    paths: tuple[str, ...],
    options: Options,
    as_json: bool,
    each: bool,
    as_csv: bool,
    follow: bool,
    on_failure: str | None,
    capture_stacks: bool,
    differences: bool,
    compare: tuple[str, ...],
    no_redact: bool,
) -> int:
    """Say how a job is doing or which rank failed first, and what to do. Exits 0 if none failed, else 1.

    Each of PATHS is a folder, a file, an archive, - for standard input, or HOST:PATH.
    """
    if options.cluster is not None and (follow or differences or compare or capture_stacks):
        raise click.UsageError(
            "--cluster cannot be used with --follow, --differences, --compare or --capture-stacks."
        )
    if as_csv and (as_json or not each):
        raise click.UsageError("--csv needs --each, and cannot be used with --json.")
    if each:
        if differences or compare or capture_stacks:
            raise click.UsageError("--each cannot be used with --differences, --compare or --capture-stacks.")
        from .each import Style, diagnose_each

        style: Style = "json" if as_json else "csv" if as_csv else "table"
        return diagnose_each(
            paths, options, style=style, follow=follow, on_failure=on_failure, redact=not no_redact
        )
    output = _Output(as_json=as_json, is_following=follow, redact=not no_redact)
    reads_messages = differences or bool(compare)
    if compare:
        from ..insights.compare.good_run import read_good_run

        # First, so that a mistyped path does not come out only at the end of a watch.
        with progress_bar(tr("Reading")) as advance:
            good = read_good_run(compare, replace(options, attempt=None), progress=advance)
    with ExitStack() as stack:
        if follow:
            # The full index has the lines' times, which tell a stall from the run's usual pauses.
            run = stack.enter_context(Run(paths, replace(options, expect_output=True)))
            snapshot = follow_changes(run, output.show_change)
        else:
            snapshot = _open(stack, paths, options, reads_messages, output)
        if capture_stacks and (folder := _capture(snapshot)):
            snapshot = _open(stack, (*paths, folder), replace(options, one_job=True), reads_messages, output)
        if differences:
            output.additions["differences"] = _find_differences(snapshot, output.redact)
        if compare:
            from .comparing import compare_with

            output.additions["comparison"] = compare_with(good, snapshot, output.redact)
        document = output.show_final(snapshot)
    if document["outcome"] == "ok":
        return 0
    if on_failure:
        notify(on_failure, document)
    return 1


@dataclass(kw_only=True)
class _Output:
    as_json: bool
    is_following: bool
    redact: bool
    additions: dict[str, tuple[dict[str, Any], str]] = field(default_factory=dict)
    """By JSON field: what follows the final verdict, as JSON and as text."""
    _last_shown: Verdict | None = None

    def _verdict(self, snapshot: Snapshot) -> Verdict:
        return redact_verdict(snapshot.verdict, snapshot.excerpts) if self.redact else snapshot.verdict

    def show_early(self, snapshot: Snapshot) -> None:
        headline = self._verdict(snapshot).headline
        text = tr("From the ends of the logs, while the rest is fetched: {headline}", headline=headline)
        click.echo(printable(text), err=True)

    def show_change(self, snapshot: Snapshot) -> None:
        before, self._last_shown = self._last_shown, self._verdict(snapshot)
        if self.as_json:
            click.echo(json.dumps(self._last_shown.to_json()))
            return
        for line in describe_changes(before, self._last_shown):
            click.echo(f"{time.strftime('%H:%M:%S')} {printable(line)}")

    def show_final(self, snapshot: Snapshot) -> dict[str, Any]:
        """Print the verdict, and return its JSON."""
        verdict = self._verdict(snapshot)
        document = verdict.to_json() | {name: value for name, (value, _) in self.additions.items()}
        if not self.as_json:
            text = render_text(
                verdict, colour=has_colour(), width=shutil.get_terminal_size((100, 24)).columns
            )
            sections = (text, *(addition for _, addition in self.additions.values()))
            click.echo("\n" * self.is_following + "\n\n".join(sections))
        elif self._last_shown is None or document != self._last_shown.to_json():
            click.echo(json.dumps(document, indent=None if self.is_following else 2))
        return document


def _open(
    stack: ExitStack, paths: tuple[str, ...], options: Options, reads_messages: bool, output: _Output
) -> Snapshot:
    return stack.enter_context(
        open_snapshot(paths, options, verdict_only=not reads_messages, on_preview=output.show_early)
    )


def _capture(snapshot: Snapshot) -> str | None:
    """The folder of the dumps. Without them there is still a verdict to print, so a refusal only warns."""
    from ..runs.capture.capturing import capture_stacks

    try:
        folder, warnings = capture_stacks(snapshot)
    except InputError as error:
        warn(error.args[:1])
        return None
    warn([*warnings, Phrase("The stacks are saved in {folder}", folder=folder)])
    return str(folder)


def _find_differences(snapshot: Snapshot, redact: bool) -> tuple[dict[str, Any], str]:
    from ..insights.messages import differences

    redactor = Redactor()
    redactor.learn_excerpts(snapshot.excerpts)
    mask = redactor.redact if redact else str
    found = differences.find_differences(snapshot)
    return differences.to_json(found, snapshot, mask), differences.to_text(found, snapshot, mask)
