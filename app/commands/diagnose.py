"""`paddlelogview diagnose`"""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import Any

import click

from ..base.plain_text import printable
from ..base.verdict import Verdict
from ..config.options import Options
from ..redaction.redactor import Redactor, redact_verdict
from ..report.text import render_text
from ..runs.loading import open_snapshot
from ..runs.run import Run
from ..runs.snapshot import Snapshot
from .opening import cluster_flag, opens_run


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@click.option("--follow", is_flag=True, help="Print changes until the run ends, fails or stalls.")
@click.option(
    "--on-failure",
    metavar="COMMAND",
    help="Unless the outcome is ok, run this shell command with the verdict's JSON on its standard input.",
)
@click.option(
    "--differences", is_flag=True, help="Add what only the failing rank printed, and what it did not."
)
@click.option("--no-redact", is_flag=True, help="Keep passwords, tokens and the like in the output.")
@cluster_flag
@opens_run()
def command(
    paths: tuple[str, ...],
    options: Options,
    as_json: bool,
    follow: bool,
    on_failure: str | None,
    differences: bool,
    no_redact: bool,
) -> int:
    """Say which rank failed first, and why. Exits 0 if none did, and 1 otherwise.

    Each of PATHS is a folder, a file, an archive, - for standard input, or HOST:PATH.
    """
    if options.cluster is not None and (follow or differences):
        raise click.UsageError("--cluster cannot be used with --follow or --differences.")
    output = _Output(as_json=as_json, one_line=follow, differences=differences, redact=not no_redact)
    if follow:
        from .following import follow_changes

        # The full index has the lines' times, which tell a stall from the run's usual pauses.
        with Run(paths, options) as run:
            document = output.show_final(follow_changes(run, output.show_change))
    else:
        with open_snapshot(
            paths, options, verdict_only=not differences, on_preview=output.show_early
        ) as snapshot:
            document = output.show_final(snapshot)
    if document["outcome"] == "ok":
        return 0
    if on_failure:
        _run_on_failure(on_failure, document)
    return 1


@dataclass(kw_only=True)
class _Output:
    as_json: bool
    one_line: bool
    differences: bool
    redact: bool
    _last_shown: Verdict | None = None

    def _verdict(self, snapshot: Snapshot) -> Verdict:
        return redact_verdict(snapshot.verdict, snapshot.excerpts) if self.redact else snapshot.verdict

    def show_early(self, snapshot: Snapshot) -> None:
        headline = printable(self._verdict(snapshot).headline)
        click.echo(f"From the ends of the logs, while the rest is fetched: {headline}", err=True)

    def show_change(self, snapshot: Snapshot) -> None:
        before, verdict = self._last_shown, self._verdict(snapshot)
        self._last_shown = verdict
        if self.as_json:
            click.echo(json.dumps(verdict.to_json()))
            return
        known = before.warnings if before else ()
        lines = [f"warning: {each}" for each in verdict.warnings if each not in known]
        lines += [f"no longer so: {each}" for each in known if each not in verdict.warnings]
        if (
            not lines
            or before is None
            or (before.outcome, before.headline) != (verdict.outcome, verdict.headline)
        ):
            state = (
                verdict.outcome if verdict.outcome != "ok" else "finished" if verdict.finished else "running"
            )
            lines.append(f"{state}: {verdict.headline}")
        for line in lines:
            click.echo(f"{time.strftime('%H:%M:%S')} {printable(line)}")

    def show_final(self, snapshot: Snapshot) -> dict[str, Any]:
        """Print the verdict, and return its JSON."""
        verdict = self._verdict(snapshot)
        document, addition = verdict.to_json(), ""
        if self.differences:
            document["differences"], addition = self._find_differences(snapshot)
        if not self.as_json:
            colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            text = render_text(verdict, colour=colour, width=shutil.get_terminal_size((100, 24)).columns)
            click.echo("\n" * self.one_line + "\n\n".join(filter(None, (text, addition))))
        elif verdict != self._last_shown or self.differences:
            click.echo(json.dumps(document, indent=None if self.one_line else 2))
        return document

    def _find_differences(self, snapshot: Snapshot) -> tuple[dict[str, Any], str]:
        from ..insights.messages import differences

        redactor = Redactor()
        redactor.learn_excerpts(snapshot.excerpts)
        mask = redactor.redact if self.redact else str
        found = differences.find_differences(snapshot)
        return differences.to_json(found, snapshot, mask), differences.to_text(found, snapshot, mask)


def _run_on_failure(shell_command: str, document: dict[str, Any]) -> None:
    """Run the user's command. Log text reaches it only as data, and its output stays out of ours."""
    done = subprocess.run(
        shell_command, shell=True, input=f"{json.dumps(document)}\n".encode(), stdout=sys.stderr, check=False
    )
    if done.returncode:
        click.echo(f"paddlelogview: the --on-failure command ended with status {done.returncode}", err=True)
