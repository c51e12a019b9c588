"""`paddlelogview cat`"""

import sys
import threading
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from ..base.errors import InputError
from ..base.ranges import parse_ranges
from ..config.options import Options
from ..parsers.lines.formats import LEVEL_NAMES, Level
from .opening import opens_run, warn

if TYPE_CHECKING:
    from ..runs.snapshot import Snapshot

_LEVELS = click.Choice(["debug", "info", "warn", "warning", "error", "fatal"], case_sensitive=False)


def _numbers(texts: tuple[str, ...]) -> frozenset[int | None] | None:
    return frozenset(number for text in texts for number in parse_ranges(text)) if texts else None


@click.command()
@click.option("--rank", "ranks", multiple=True, metavar="R", help="Only these ranks, such as 0-3,17.")
@click.option("--pid", "pids", multiple=True, metavar="P", help="Only these processes.")
@click.option("--tid", "tids", multiple=True, metavar="T", help="Only these threads.")
@click.option("--level", type=_LEVELS, help="Only this level and above.")
@click.option("--grep", metavar="RE", help="Only lines that match this regular expression.")
@click.option("--fold", is_flag=True, help="Fold stacks to the frames that matter.")
@click.option("--label", is_flag=True, help="Put each line's rank before it.")
@click.option("--follow", "-f", is_flag=True, help="Go on printing lines as they are written.")
@click.option("--count", is_flag=True, help="Print only the number of lines.")
@opens_run()
def command(
    paths: tuple[str, ...],
    options: Options,
    ranks: tuple[str, ...],
    pids: tuple[str, ...],
    tids: tuple[str, ...],
    level: str | None,
    grep: str | None,
    fold: bool,
    label: bool,
    follow: bool,
    count: bool,
) -> None:
    """Print the chosen lines of all the logs, merged by time."""
    from ..index.search import SearchPattern, searcher_for

    if follow and count:
        raise InputError("--count cannot be used with --follow, which has no last line")
    pattern = None if grep is None else SearchPattern(grep, is_regex=True)
    if pattern and count and not (ranks or pids or tids or level or options.attempt):
        from ..index.counting import count_matching_lines

        total, warnings = count_matching_lines(paths, options, pattern)
        warn(warnings)
        print(total)
        return

    from ..runs.selection import Query, select
    from .printing import LinePrinter

    query = Query(
        ranks=_numbers(ranks),
        pids=_numbers(pids),
        tids=_numbers(tids),
        level=LEVEL_NAMES[level.upper()] if level else Level.NONE,
        judged_attempt_only=options.attempt is not None,
    )
    if pattern:
        searcher_for(pattern)  # A bad expression is reported before the logs are read.
        query = replace(query, include=(pattern,))
    printer, warned = LinePrinter(sys.stdout.buffer, query, fold=fold, label=label), set[str]()
    with closing(_snapshots(paths, options, follow)) as snapshots:
        for snapshot in snapshots:
            warn([warning for warning in snapshot.verdict.warnings if warning not in warned])
            warned.update(snapshot.verdict.warnings)
            if count:
                print(sum(len(line_ids) for line_ids in select(snapshot, query)))
            elif gone := printer.print_new(snapshot, last=not follow or snapshot.listing.closed):
                warn([f"{gone} lines left the disk before they could be printed"])


def _snapshots(paths: tuple[str, ...], options: Options, follow: bool) -> "Generator[Snapshot]":
    from ..runs.loading import open_snapshot
    from ..runs.run import Run

    if follow:
        with Run(paths, options) as run:
            yield from run.follow(threading.Event(), preview=False)
    else:
        with open_snapshot(paths, options) as snapshot:
            yield snapshot
