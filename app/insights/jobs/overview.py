"""Judge many jobs together: each one's advice takes in what happened to the others."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from ...base.errors import InputError
from ...base.phrases import Phrase
from ...config.options import Options
from ...progress.advice import with_host_record
from ...runs.jobs.board import BoardState, JobBoard
from ...runs.jobs.finder import JobFinder
from ...runs.jobs.reader import Digester
from ...runs.jobs.results import CauseGroup, EachVerdict, HostRecord, JobVerdict
from .causes import group_by_cause
from .hosts import group_by_host, may_be_the_machine

_MANY_ALIKE = 3


def read_each(
    paths: Sequence[str],
    options: Options,
    digester: Digester,
    on_progress: Callable[[BoardState], None] | None = None,
) -> BoardState:
    """Read every job once, here or on a cluster. Raises InputError if there is none."""
    state = None
    with closing(JobFinder(paths, options)) as finder:
        if options.cluster is None:
            states = JobBoard(finder, options, digester, follow=False).states(threading.Event())
        else:
            from ...runs.jobs.cluster import states_on_cluster

            states = states_on_cluster(paths, options, digester)
        with closing(states):
            for state in states:
                if on_progress:
                    on_progress(state)
    if state is None or not state.jobs:
        raise InputError(Phrase("There are no logs in {paths}", paths=", ".join(paths)))
    if len(state.jobs) == 1 and state.jobs[0].error:
        raise InputError(state.jobs[0].error)
    return state


def judge_together(state: BoardState) -> EachVerdict:
    """The verdict on those of the jobs that have been read."""
    jobs = [
        JobVerdict(
            name=job.found.name,
            paths=job.found.paths,
            verdict=job.digest.verdict if job.digest else None,
            error=job.error,
            doubt=job.found.doubt,
        )
        for job in state.jobs
        if job.is_read
    ]
    causes, hosts = group_by_cause(jobs), group_by_host(jobs)
    cause_of = {name: cause for cause in causes for name in cause.jobs}
    suspect_in = {name: host for host in hosts if host.suspect for name in host.blamed_in}
    advised = tuple(_advise(job, cause_of.get(job.name), suspect_in.get(job.name)) for job in jobs)
    return EachVerdict(jobs=advised, causes=causes, hosts=hosts, warnings=state.warnings)


def _advise(job: JobVerdict, cause: CauseGroup | None, host: HostRecord | None) -> JobVerdict:
    verdict = job.verdict
    if verdict is None or cause is None:
        return job
    if host and may_be_the_machine(verdict):
        verdict = with_host_record(verdict, host.host, blamed_in=len(host.blamed_in), used_by=len(host.jobs))
    elif (
        len(cause.jobs) >= _MANY_ALIKE and verdict.outcome == "failed" and verdict.advice.action == "restart"
    ):
        text = Phrase(
            "{advice} But {count} other jobs failed in the same way, so look for what they share first.",
            advice=verdict.advice.text,
            count=len(cause.jobs) - 1,
        )
        verdict = replace(verdict, advice=replace(verdict.advice, text=text))
    return replace(job, verdict=verdict)
