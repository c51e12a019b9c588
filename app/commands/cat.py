"""`paddlelogview cat`"""

import sys
import threading
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

import click

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.ranges import parse_ranges
from ..config.options import Options
from ..parsers.lines.formats import LEVEL_NAMES, Level
from .console import is_terminal
from .opening import opens_run, warn

if TYPE_CHECKING:
    from ..runs.snapshot import Snapshot

_LEVELS = click.Choice(["debug", "info", "warn", "warning", "error", "fatal"], case_sensitive=False)
_COUNT = click.IntRange(0)
_HOSTS_NAMED = 8


def _numbers(texts: tuple[str, ...]) -> frozenset[int | None] | None:
    return frozenset(number for text in texts for number in parse_ranges(text)) if texts else None


@click.command()
@click.option("--rank", "ranks", multiple=True, metavar="R", help="Only these ranks, such as 0-3,17.")
@click.option("--host", "hosts", multiple=True, metavar="H", help="Only these hosts, such as node1,node2.")
@click.option("--pid", "pids", multiple=True, metavar="P", help="Only these processes.")
@click.option("--tid", "tids", multiple=True, metavar="T", help="Only these threads.")
@click.option("--since", metavar="T", help="From this time or line on: 04:02, '12-25 04:02:33', FILE:LINE.")
@click.option("--until", metavar="T", help="Up to and including this time or line.")
@click.option("--level", type=_LEVELS, help="Only this level and above.")
@click.option("--grep", metavar="RE", help="Only lines that match this regular expression.")
@click.option("--exclude", multiple=True, metavar="RE", help="No lines that match this regular expression.")
@click.option("-A", "--after-context", "after", type=_COUNT, metavar="N", help="Also N lines after a match.")
@click.option("-B", "--before-context", "before", type=_COUNT, metavar="N", help="Also N lines before it.")
@click.option("-C", "--context", type=_COUNT, default=0, metavar="N", help="Also N lines on both sides.")
@click.option("--tail", type=_COUNT, metavar="N", help="Only the last N of the lines.")
@click.option("--follow", "-f", is_flag=True, help="Go on printing lines as they are written.")
@click.option("--fold", is_flag=True, help="Fold stacks to the frames that matter.")
@click.option("--label", is_flag=True, help="Put each line's rank before it.")
@click.option("--json", "as_json", is_flag=True, help="Print each line as a JSON object, with its fields.")
@click.option("--count", is_flag=True, help="Print only the number of lines.")
@opens_run()
def command(
    *,
    paths: tuple[str, ...],
    options: Options,
    ranks: tuple[str, ...],
    hosts: tuple[str, ...],
    pids: tuple[str, ...],
    tids: tuple[str, ...],
    since: str | None,
    until: str | None,
    level: str | None,
    grep: str | None,
    exclude: tuple[str, ...],
    after: int | None,
    before: int | None,
    context: int,
    tail: int | None,
    follow: bool,
    fold: bool,
    label: bool,
    as_json: bool,
    count: bool,
) -> None:
    """Print the chosen lines of all the logs, merged by time."""
    from ..index.search import SearchPattern, searcher_for

    if follow and count:
        raise InputError(Phrase("--count cannot be used with --follow, which has no last line"))
    if fold and as_json:
        raise InputError(Phrase("--fold cannot be used with --json, which gives each line as written"))
    pattern = None if grep is None else SearchPattern(grep, is_regex=True)
    narrowed = any((ranks, hosts, pids, tids, since, until, level, exclude, after, before, context))
    if pattern and count and not (narrowed or tail is not None or options.attempt):
        from ..index.counting import count_matching_lines

        total, warnings = count_matching_lines(paths, options, pattern)
        warn(warnings)
        print(total)
        return

    from ..runs.selection import Query
    from .choosing import Extent, LineChooser
    from .printing import Form, LinePrinter

    query = Query(
        ranks=_numbers(ranks),
        hosts=frozenset(" ".join(hosts).replace(",", " ").split()) if hosts else None,
        pids=_numbers(pids),
        tids=_numbers(tids),
        level=LEVEL_NAMES[level.upper()] if level else Level.NONE,
        include=(pattern,) if pattern else (),
        exclude=tuple(SearchPattern(text, is_regex=True) for text in exclude),
        judged_attempt_only=options.attempt is not None,
    )
    for each in (*query.include, *query.exclude):
        searcher_for(each)  # A bad expression is reported before the logs are read.
    before, after = (context if lines is None else lines for lines in (before, after))
    chooser = LineChooser(query, Extent(since=since, until=until, before=before, after=after, tail=tail))
    form: Form = "json" if as_json else "terminal" if is_terminal(sys.stdout) else "raw"
    warned: set[str] = set()
    with closing(_snapshots(paths, options, follow)) as snapshots:
        for snapshot in snapshots:
            warnings = [*snapshot.verdict.warnings, *_unknown_hosts(query.hosts, snapshot)]
            warn(warning for warning in warnings if warning not in warned)
            warned.update(warnings)
            chosen = chooser.choose_new(snapshot, is_last=not follow or snapshot.listing.closed)
            if count:
                print(sum(map(len, chosen)))
                return
            printer = LinePrinter(snapshot, form, fold=fold, label=label, highlight=pattern)
            if gone := printer.write(chosen, sys.stdout.buffer):
                warn([Phrase("{count} lines left the disk before they could be printed", count=gone)])
            if chooser.is_past_its_end(snapshot):
                return


def _unknown_hosts(hosts: frozenset[str | None] | None, snapshot: "Snapshot") -> list[str]:
    """A warning for each host that the logs do not name, since no lines would look like a quiet host."""
    if hosts is None:
        return []
    known = {member.identity.host for member in snapshot.members}
    known |= {incident.identity.host for incident in snapshot.diagnosis.incidents}
    names = ", ".join(sorted(filter(None, known))[:_HOSTS_NAMED]) or Phrase("none")
    return [
        Phrase("No line is known to be from {host}. Hosts in these logs: {names}", host=host, names=names)
        for host in sorted(filter(None, hosts - known))
    ]


def _snapshots(paths: tuple[str, ...], options: Options, follow: bool) -> "Generator[Snapshot]":
    from ..runs.loading import open_snapshot
    from ..runs.run import Run

    if follow:
        with Run(paths, options) as run:
            yield from run.follow(threading.Event(), preview=False)
    else:
        with open_snapshot(paths, options) as snapshot:
            yield snapshot
