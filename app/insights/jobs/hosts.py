"""Find the machines that failures point at."""

from collections import defaultdict
from collections.abc import Sequence

from ...base.verdict import Verdict
from ...runs.jobs.results import HostRecord, JobVerdict
from .causes import cause_key

_ANY_MACHINE = ("localhost", "127.0.0.1")
_FEWEST_FAILURES = 2


def blamed_host(verdict: Verdict) -> str | None:
    """Where the job's first failure was, unless it was stopped from outside."""
    failure = verdict.first_failure
    return failure.host if failure and verdict.outcome in ("failed", "hung") else None


def hosts_of(verdict: Verdict) -> list[str]:
    hosts = (blamed_host(verdict), *(rank.host for rank in verdict.ranks))
    return list(dict.fromkeys(filter(None, hosts)))


def may_be_the_machine(verdict: Verdict) -> bool:
    """An error in the user's code or data, or a full device, would have come on any machine."""
    failure = verdict.first_failure
    if failure is None or (verdict.tied_ranks and verdict.trouble != "hardware"):
        return False
    if failure.kind == "oom" or verdict.trouble in ("data", "memory", "scheduler"):
        return False
    return not (verdict.trouble == "code" and failure.kind == "exception")


def group_by_host(jobs: Sequence[JobVerdict]) -> tuple[HostRecord, ...]:
    users: dict[str, list[JobVerdict]] = defaultdict(list)
    blamed: dict[str, list[JobVerdict]] = defaultdict(list)
    hosts_by_cause: dict[str, set[str]] = defaultdict(set)
    spread: set[str] = set()
    """The jobs that are known to have used several hosts."""
    placed: set[str] = set()
    for job in jobs:
        hosts = hosts_of(job.verdict) if job.verdict else []
        for host in hosts:
            users[host].append(job)
        if len(hosts) > 1:
            spread.add(job.name)
        if hosts:
            placed.add(job.name)
        if job.verdict and (culprit := blamed_host(job.verdict)):
            blamed[culprit].append(job)
            hosts_by_cause[cause_key(job)].add(culprit)

    def is_suspect(host: str) -> bool:
        telling = [
            job
            for job in blamed[host]
            if job.verdict
            and may_be_the_machine(job.verdict)
            and (job.verdict.trouble == "hardware" or len(hosts_by_cause[cause_key(job)]) == 1)
        ]
        if host in _ANY_MACHINE or len(telling) < _FEWEST_FAILURES or 2 * len(telling) < len(users[host]):
            return False
        # Being blamed means nothing unless there were other hosts to blame, or jobs that ran elsewhere.
        return any(job.name in spread for job in telling) or not placed <= {job.name for job in users[host]}

    records = (
        HostRecord(
            host=host,
            jobs=tuple(job.name for job in used),
            blamed_in=tuple(job.name for job in blamed[host]),
            suspect=is_suspect(host),
        )
        for host, used in users.items()
    )
    return tuple(
        sorted(records, key=lambda record: (not record.suspect, -len(record.blamed_in), record.host))
    )
