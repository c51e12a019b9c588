"""Open a run once, here or on a cluster, for the commands that do not follow it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from .options import Options
from .run import Run
from .snapshot import Snapshot

cluster_flag = click.option(
    "--cluster", metavar="ADDRESS", help="Scan the files on the workers of this Dask scheduler."
)
"""Put it above `opens_run`, which gathers it into `Options`."""


@contextmanager
def open_snapshot(
    paths: Sequence[str], options: Options, *, verdict_only: bool = False
) -> Iterator[Snapshot]:
    """Its lines can be read until the block ends. From a cluster it has excerpts, but no `logs`."""
    with Run(paths, options, verdict_only=verdict_only) as run:
        yield run.load()
