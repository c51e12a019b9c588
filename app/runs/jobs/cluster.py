"""Find and judge many jobs that Dask workers can see."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...config.options import Options
from ...sources.jobs.job import FoundJob
from ..loading import check_cluster_paths, open_snapshot
from .board import BoardState
from .finder import JobFinder
from .reader import Digester, JobStatus


def states_on_cluster(
    paths: Sequence[str], options: Options, digester: Digester
) -> Generator[BoardState, None, None]:
    """As `JobBoard.states`. The workers scan one job after another, each with all their threads."""
    check_cluster_paths(paths)
    jobs = [JobStatus(found=job) for job in _find_on_workers(paths, options)]
    for place, job in enumerate(jobs):
        try:
            with open_snapshot(job.found.paths, replace(options, one_job=True)) as snapshot:
                modified = snapshot.verdict.progress.last_modified or 0.0
                jobs[place] = replace(job, digest=digester(snapshot), modified=modified)
        except InputError as error:
            jobs[place] = replace(job, error=error.args[0])
        yield BoardState(tuple(jobs), fetching=False, warnings=())


def _find_on_workers(paths: Sequence[str], options: Options) -> list[FoundJob]:
    """On nodes' own disks, what has the same paths is one job."""
    from ..cluster.judging import connect
    from ..cluster.workers import Workers

    paths = [str(Path(path).absolute()) if Path(path).exists() else path for path in paths]
    with connect(options.cluster) as client:
        workers = Workers(client, paths)
        on_disks = workers.run([(disk, partial(_find, paths, options)) for disk in workers.disks])
    by_name: dict[str, list[FoundJob]] = defaultdict(list)
    for job in (job for found in on_disks for job in found or ()):
        by_name[job.name].append(job)
    jobs = [
        replace(same[0], paths=tuple(dict.fromkeys(path for job in same for path in job.paths)))
        for same in by_name.values()
    ]
    return jobs or [FoundJob(name=paths[0], paths=tuple(paths))]


def _find(paths: Sequence[str], options: Options) -> list[FoundJob]:
    """Runs on a worker."""
    with closing(JobFinder(paths, options)) as finder:
        return [replace(job, logs=()) for job in finder.refresh(fetch=False)]
