"""Group the jobs that are not ok by what went wrong."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ...base.phrases import Phrase
from ...base.verdict import Verdict
from ...runs.jobs.results import CauseGroup, JobVerdict
from ..templates import template_of

OUT_OF_MEMORY = Phrase("Out of memory")
UNREADABLE = Phrase("The logs could not be read")
_COMPARED_CHARACTERS = 48
"""Headlines are cut to one length, so two of one cause end at different words if their numbers differ."""

_masked = lru_cache(maxsize=4096)(template_of)


def cause_words(verdict: Verdict) -> str:
    """The headline, without the part that says which rank it was."""
    headline = verdict.headline
    rest = headline.partition(": ")[2]
    if verdict.outcome != "failed" or not rest:
        return headline
    values = headline.values.values() if isinstance(headline, Phrase) else ()
    return next((value for value in values if isinstance(value, str) and value == rest), rest)


def cause_of(job: JobVerdict) -> str:
    if job.verdict is None:
        return UNREADABLE
    failure = job.verdict.first_failure
    return OUT_OF_MEMORY if failure and failure.kind == "oom" else cause_words(job.verdict)


def cause_key(job: JobVerdict) -> str:
    """Equal for jobs that failed in the same way."""
    return _masked(cause_of(job))[:_COMPARED_CHARACTERS]


def group_by_cause(jobs: Sequence[JobVerdict]) -> tuple[CauseGroup, ...]:
    groups: dict[str, list[JobVerdict]] = defaultdict(list)
    for job in jobs:
        if not job.is_ok:
            groups[cause_key(job)].append(job)
    return tuple(
        CauseGroup(text=_shared_words(group), jobs=tuple(job.name for job in group))
        for group in sorted(groups.values(), key=len, reverse=True)
    )


def _shared_words(group: Sequence[JobVerdict]) -> str:
    first = cause_of(group[0])
    return first if all(cause_of(job) == first for job in group) else _masked(first)
