"""Open a run once, here or on a cluster, for the commands that do not follow it."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec

from ..base.errors import InputError
from ..config.options import Options
from ..sources.catalog import is_pipe, nothing_to_read
from ..sources.ssh.addresses import is_address
from .run import Run
from .snapshot import Snapshot

_PATIENCE_SECONDS = 1.0


@contextmanager
def open_snapshot(
    paths: Sequence[str],
    options: Options,
    *,
    verdict_only: bool = False,
    on_preview: Callable[[Snapshot], None] | None = None,
) -> Iterator[Snapshot]:
    """Read and judge a run. Its lines can be read until the block ends.

    From a cluster the snapshot has excerpts, but no `logs`.
    `on_preview` gets the verdict from the ends of other hosts' logs, if they are large enough to wait for.
    """
    if options.cluster is not None:
        yield _from_cluster(paths, options)
        return
    with Run(paths, options, verdict_only=verdict_only) as run:
        if on_preview and any(map(is_address, paths)):
            _preview(run, on_preview)
        snapshot = run.load()
        if not snapshot.logs:
            raise nothing_to_read(snapshot.listing)
        yield snapshot


def _preview(run: Run, on_preview: Callable[[Snapshot], None]) -> None:
    impatient_at = time.monotonic() + _PATIENCE_SECONDS
    for snapshot in run.follow(threading.Event()):
        if not snapshot.listing.fetching:
            return
        if snapshot.listing.previews and time.monotonic() > impatient_at:
            on_preview(snapshot)
            return


def check_cluster_paths(paths: Sequence[str]) -> None:
    """Raises InputError unless a cluster can be asked to read them."""
    if others := [path for path in paths if is_pipe(path) or is_address(path)]:
        raise InputError(f"{others[0]}: with --cluster, give paths that the workers can open themselves")
    if find_spec("distributed") is None:
        raise InputError("--cluster needs Dask: pip install 'dask[distributed]'")


def _from_cluster(paths: Sequence[str], options: Options) -> Snapshot:
    check_cluster_paths(paths)
    from .cluster.judging import scan_on_cluster

    return scan_on_cluster(paths, options)
