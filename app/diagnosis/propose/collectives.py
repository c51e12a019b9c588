"""Compare how far the ranks got in their collectives, group by group."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..end.survival import Aftermath
from ..identify.layout import read_ranks
from ..identify.model import Census, Process
from ..observe.model import Claim

_SAME_SIZE_ON_ALL = re.compile(
    r"(?i)_?(?:all_?reduce|broadcast|reduce|reduce_?scatter_base|all_?gather_base)"
)
"""The other operations may have other sizes on each rank."""
_IN_PAIRS = re.compile(r"(?i)send|recv|coalesced")
"""Each rank has its own part in these, and its own count of them."""


class Call(NamedTuple):
    """A rank's part in one collective."""

    process: Process
    claim: Claim
    group: str
    sequence: int
    is_finished: bool

    @property
    def operation(self) -> str | None:
        return self.claim.fields.get("operation")

    @property
    def sizes(self) -> str | None:
        return self.claim.fields.get("sizes")

    @property
    def shape(self) -> tuple[str | None, str | None]:
        """What all the ranks' calls must agree on."""
        return self.operation, self.sizes if _SAME_SIZE_ON_ALL.fullmatch(self.operation or "") else None


@dataclass(frozen=True, kw_only=True)
class CollectiveComparison:
    latest: Sequence[Call] = ()
    """For each rank and group, the call that it waits in, or else its last."""
    waiting: Sequence[Call] = ()
    """Of the ranks that wait for another, one call each."""
    behind: Sequence[Process] = ()
    """The ranks that others wait for, and that wait for nobody."""
    awaited: Call | None = None
    """A call that one of those has not reached or finished."""
    differing: Sequence[Call] = ()
    """The calls of the first collective on which the ranks disagree, the rarest kind first."""
    strays: Sequence[Process] = ()
    """The ranks whose call is of that rarest kind, if they are a minority."""


def compare_collectives(census: Census, aftermath: Aftermath) -> CollectiveComparison:
    calls = [call for process in census.by_rank.values() for call in _calls_of(process, aftermath)]
    if not calls:
        return CollectiveComparison()
    groups: defaultdict[str, dict[Process, Call]] = defaultdict(dict)
    for call in sorted(
        calls, key=lambda each: (not each.is_finished, each.sequence if each.is_finished else -each.sequence)
    ):
        groups[call.group][call.process] = call
    differing = _first_disagreement(calls)
    kinds = Counter(call.shape for call in differing)
    rarest = [call.process for call in differing if call.shape == differing[0].shape]
    behind, waiting = _behind_and_waiting(census, groups)
    for call in differing:
        groups[call.group][call.process] = call
    return CollectiveComparison(
        latest=[call for group in groups.values() for call in group.values()],
        waiting=list(waiting.values()),
        behind=list(behind),
        awaited=next(iter(behind.values()), None),
        differing=differing,
        strays=rarest if kinds and len(rarest) < max(kinds.values()) else (),
    )


def _calls_of(process: Process, aftermath: Aftermath) -> Iterator[Call]:
    """A dump tells more than a watchdog's counts, and those more than the line of a call that timed out."""
    claims = [each for each in process.claims if each.says in ("collective", "lag")]
    claims = [each for each in claims if not aftermath.own_steps(each, process)]
    listed = [each for each in claims if each.says == "collective" and "group" in each.fields]
    counted = [] if listed else [each for each in claims if each.says == "lag"]
    timed_out = [each for each in claims if each.says == "collective" and "group" not in each.fields]
    for claim in listed:
        yield Call(
            process, claim, claim.fields["group"], claim.number("sequence") or 0, "finished" in claim.fields
        )
    details = {each.number("sequence"): each for each in timed_out}
    for claim in counted:
        enqueued, completed = claim.number("enqueued") or 0, claim.number("completed") or 0
        sequence = min(enqueued, max(completed, 0) + 1)
        group = _group_of(claim, process)
        yield Call(process, details.get(sequence, claim), group, sequence, is_finished=enqueued <= completed)
    for claim in () if listed or counted else timed_out[:1]:
        yield Call(
            process, claim, _group_of(claim, process), claim.number("sequence") or 0, is_finished=False
        )


def _group_of(claim: Claim, process: Process) -> str:
    """A line that names no group is of the default one, unless it numbers the rank otherwise."""
    rank, in_group = process.rank or 0, claim.number("group_rank")
    return claim.fields.get("group") or ("0" if in_group in (None, rank) else f"?{rank - (in_group or 0)}")


def _first_disagreement(calls: Sequence[Call]) -> list[Call]:
    by_number: defaultdict[tuple[int, str], dict[Process, Call]] = defaultdict(dict)
    for call in calls:
        if call.operation and not call.group.startswith("?") and not _IN_PAIRS.search(call.operation):
            by_number[call.sequence, call.group].setdefault(call.process, call)
    for _, of_one in sorted(by_number.items(), key=lambda pair: pair[0]):
        kinds = Counter(call.shape for call in of_one.values())
        if len(kinds) > 1:
            return sorted(of_one.values(), key=lambda call: kinds[call.shape])
    return []


def _behind_and_waiting(
    census: Census, groups: Mapping[str, Mapping[Process, Call]]
) -> tuple[dict[Process, Call], dict[Process, Call]]:
    """Those that are behind in some group and wait in none, each with the call that waits for it."""
    members = {each.fields["group"]: each.fields["ranks"] for each in census.claims("members")}
    dumped = {
        process
        for process in census.by_rank.values()
        if any(each.says == "members" for each in process.claims)
    }
    behind: dict[Process, Call] = {}
    waiting: dict[Process, Call] = {}
    for name, calls in groups.items():
        unfinished = [call for call in calls.values() if not call.is_finished]
        if not unfinished:
            continue
        front = max(unfinished, key=lambda call: call.sequence)
        for process, call in calls.items():
            if call.sequence < front.sequence:
                behind.setdefault(process, front)
            elif not call.is_finished:
                waiting.setdefault(process, call)
        listed = (census.by_rank.get(rank) for rank in read_ranks(members.get(name, "")))
        behind |= {
            each: front
            for each in listed
            if each in dumped and each is not None and each not in calls and each not in behind
        }
    suspects = sorted(behind.keys() - waiting.keys(), key=lambda each: each.rank or 0)
    # Most ranks cannot all be late by their own fault; then the front is more likely a miscount.
    is_minority = len(suspects) <= len(waiting) or all(
        groups[behind[each].group].get(each, behind[each]).is_finished for each in suspects
    )
    return {each: behind[each] for each in suspects if is_minority}, waiting
