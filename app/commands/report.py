"""`paddlelogview report`"""

from pathlib import Path

import click

from ..annotations.store import AnnotationStore
from ..base.language import tr
from ..base.plain_text import printable
from ..config.options import Options
from ..report.captions import describe_masking
from ..report.export import format_of, write_report
from ..report.gathering import draft_report
from ..runs.loading import open_snapshot
from .opening import cluster_flag, opens_run, warn


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    required=True,
    metavar="FILE",
    help="Its name gives the format: .html, .md or .json.",
)
@click.option("--no-redact", is_flag=True, help="Leave passwords, keys and tokens as they are.")
@click.option("--anonymize", is_flag=True, help="Also mask user names, hosts and addresses.")
@click.option("--each", is_flag=True, help="Write one page for all the jobs in PATHS.")
@cluster_flag
@opens_run()
def command(
    paths: tuple[str, ...], options: Options, output: Path, no_redact: bool, anonymize: bool, each: bool
) -> None:
    """Write the verdict, its evidence and your annotations to one file."""
    format_of(output)
    if each:
        from .each import report_each

        report_each(paths, options, output, secrets=not no_redact, identities=anonymize)
        return
    with open_snapshot(paths, options) as snapshot:
        annotations = AnnotationStore().read(snapshot)
        report, _ = draft_report(snapshot, annotations).masked(secrets=not no_redact, identities=anonymize)
        write_report(report, output, snapshot.listing)
    warn(annotations.problems)
    click.echo(
        printable(tr("Wrote {file}. {masking}", file=output, masking=describe_masking(report))), err=True
    )
