"""`paddlelogview metrics`"""

import sys

import click

from ..base.errors import InputError
from ..config.options import Options
from ..insights.metrics.names import NameFinder
from ..insights.metrics.reader import MetricSetReader
from ..insights.metrics.tables import summarize, write_csv
from ..insights.scanning import WHOLE
from ..redaction.redactor import Redactor
from ..runs.loading import open_snapshot
from ..runs.snapshot import Snapshot
from .opening import opens_run, warn


def _names(finder: NameFinder, snapshot: Snapshot) -> list[str]:
    """List the metrics, without secrets that happen to be numbers and names that hold a secret."""
    redactor = Redactor()
    redactor.learn_excerpts(snapshot.excerpts)
    probes = {each.name: f"{each.name}: 20250314" for each in finder.update(snapshot)}
    return [name for name, probe in probes.items() if redactor.redact(probe) == probe]


@click.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print every reading as CSV, not a summary.")
@click.option("--name", "names", multiple=True, metavar="NAME", help="Only this metric. May be repeated.")
@opens_run()
def command(paths: tuple[str, ...], options: Options, as_csv: bool, names: tuple[str, ...]) -> None:
    """Print the loss, learning rate, step time and other numbers that the ranks logged."""
    with open_snapshot(paths, options) as snapshot:
        warn(snapshot.verdict.warnings)
        finder = NameFinder(WHOLE) if as_csv else NameFinder()
        chosen = list(dict.fromkeys(names)) or _names(finder, snapshot)

        metrics = MetricSetReader(chosen).update(snapshot)
        for metric in metrics if names else ():
            if not metric.series:
                known = ", ".join(_names(NameFinder(), snapshot)) or "none"
                raise InputError(f"No line gives a number for {metric.name!r}. The metrics here: {known}")
        if as_csv:
            write_csv(metrics, snapshot, sys.stdout)
        else:
            click.echo(summarize(metrics, names_sampled=finder.sampled))
