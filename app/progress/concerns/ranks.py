"""Ranks that are slower than their peers, or behind them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from statistics import median, median_low, quantiles

from ...base.phrases import Phrase
from ...base.progress import Concern, ConcernKind
from ...base.ranges import describe_ranges
from ...parsers.steps.model import Step
from ..courses import Course
from ..observing import Observations
from ..wording import describe_number

Hosts = Mapping[int | None, str | None]

_SLOWER_LOADING, _SLOWER_STEPS = 3.0, 1.5
_SHARE_OF_A_STEP = 0.2
"""Loading that costs less of a step than this holds nobody up."""
_WARM_UP_READINGS, _FEWEST_READINGS, _RECENT_READINGS = 1, 6, 24
_LINES_BEHIND, _SECONDS_BEHIND = 10, 120.0
_LINES_IN_A_BUFFER = 200


def name_ranks(courses: Sequence[Course], hosts: Hosts) -> Phrase:
    """`Rank 17 on gpu03`. The host is named only if the job has several, and these ranks share one."""
    ranks = [course.rank for course in courses if course.rank is not None]
    who = Phrase("Rank {rank}", rank=ranks[0])
    if len(ranks) > 1:
        who = Phrase("Ranks {ranks}", ranks=describe_ranges(ranks))
    host, *others = {hosts.get(rank) for rank in ranks}
    if host and not others and len(set(hosts.values()) - {None}) > 1:
        return Phrase("{who} on {host}", who=who, host=host)
    return who


def slow_ranks(seen: Observations, hosts: Hosts) -> Concern | None:
    """Ranks wait for each other, so a slow one mostly shows in the part of a step that is its own."""
    courses = [course for course in seen.courses if course.rank is not None]
    step_seconds = (seen.furthest and seen.furthest.seconds_per_step) or 0.0
    slow, own, usual = _slower(courses, lambda step: step.data_seconds, _SLOWER_LOADING)
    if slow and own - usual > _SHARE_OF_A_STEP * (step_seconds or own):
        text = Phrase(
            "{who}: loading data takes {own} s a step, against {usual} s on the other ranks",
            who=name_ranks(slow, hosts),
            own=describe_number(own),
            usual=describe_number(usual),
        )
        return _concern("slow_rank", text, slow)
    slow, own, usual = _slower(courses, lambda step: step.seconds, _SLOWER_STEPS)
    if not slow:
        return None
    text = Phrase(
        "{who}: a step takes {own} s, against {usual} s on the other ranks",
        who=name_ranks(slow, hosts),
        own=describe_number(own),
        usual=describe_number(usual),
    )
    return _concern("slow_rank", text, slow)


def _slower(
    courses: Sequence[Course], measure: Callable[[Step], float | None], factor: float
) -> tuple[list[Course], float, float]:
    """The ranks that are nearly always slower, the slowest first; its median, and the usual rank's."""
    quartiles = {}
    for course in courses:
        values = [value for each in course.readings if (value := measure(each.step)) is not None]
        if len(values := values[_WARM_UP_READINGS:][-_RECENT_READINGS:]) >= _FEWEST_READINGS:
            quartiles[course] = quantiles(values)
    if len(quartiles) < 2:
        return [], 0.0, 0.0
    usual = median_low(middle for _, middle, _ in quartiles.values())
    usual_high = median_low(high for _, _, high in quartiles.values())
    slow = [
        each for each, (low, middle, _) in quartiles.items() if low > usual_high and middle > factor * usual
    ]
    slow.sort(key=lambda course: -quartiles[course][1])
    return slow, quartiles[slow[0]][1] if slow else 0.0, usual


def ranks_behind(seen: Observations, hosts: Hosts, is_still: bool) -> Concern | None:
    """Buffers alone put moving ranks some way apart. Once the job `is_still`, one line counts."""
    courses = [
        each for each in seen.courses if each.rank is not None and len(each.numbered) >= _FEWEST_READINGS
    ]
    if len(courses) < 2:
        return None
    leader = max(courses, key=lambda course: course.reach)
    known = _with_last_step_read(seen, courses)
    behind = sorted(
        (each for each in known if _is_behind(each, leader, is_still)), key=lambda each: each.reach
    )
    # Where most seem behind, the few are ahead: rank 0 often flushes its lines sooner.
    if not behind or 2 * len(behind) > len(courses):
        return None
    text = Phrase(
        "{who}: the last step is {step}, while the others have reached {others}",
        who=name_ranks(behind, hosts),
        step=f"{behind[0].last.step.number:,}",
        others=f"{leader.last.step.number:,}",
    )
    return _concern("behind", text, behind)


def _with_last_step_read(seen: Observations, courses: Sequence[Course]) -> list[Course]:
    """A rank that is only named in its messages has no end in the excerpts, so later steps may be unread."""
    read_from = {}
    for log in seen.logs:
        gaps = [after.number for before, after in pairwise(log.lines) if after.number > before.number + 1]
        read_from[log.file] = gaps[-1] if gaps else 0
    files = [course.file for course in courses]
    shared = {file for file, following in pairwise(sorted(files)) if file == following}
    return [
        course
        for course in courses
        if course.file not in shared
        or any(course.last.line.prefix.tag[:4])
        or course.last.line.number >= read_from[course.file]
    ]


def _is_behind(course: Course, leader: Course, is_still: bool) -> bool:
    lag = leader.steps_between(course.last.step, leader.last.step) or 0
    strides = [
        course.steps_between(a.step, b.step) or 0 for a, b in pairwise(course.numbered[-_FEWEST_READINGS:])
    ]
    lines = lag / max(1, median(strides))
    if is_still and leader.last.step.elapsed is None:
        return lines >= 1
    seconds = lag * (leader.seconds_per_step or 0)
    return lines > _LINES_IN_A_BUFFER or (lines >= _LINES_BEHIND and seconds > _SECONDS_BEHIND)


def _concern(kind: ConcernKind, text: Phrase, courses: Sequence[Course]) -> Concern:
    worst = courses[0]
    return Concern(kind=kind, text=text, rank=worst.rank, file=worst.file, line=worst.last.line.number)
