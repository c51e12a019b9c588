"""Wording that the terminal's verdict and the reports share."""

from collections import defaultdict
from collections.abc import Iterable

from ..base.plain_text import count_of
from ..base.ranges import describe_ranges
from ..base.verdict import RankState, Role, Verdict

ROLE_MEANINGS: dict[Role, str] = {
    "cause": "failed by itself",
    "silent": "its log just ends",
    "victim": "lost a peer, or timed out waiting",
    "stopped": "stopped by the launcher, scheduler or user",
    "fine": "no failure seen",
}
_MOST_RANGES = 8


def describe_place(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if file and line else file or ""


def describe_owners(ranks: Iterable[int], pids: Iterable[int] = (), *, whole: bool = False) -> str:
    """`ranks 0-2, 4`, or the PIDs where no rank is known. Unless `whole`, a long list is counted."""
    for noun, numbers in (("rank", set(ranks)), ("pid", set(pids))):
        if numbers:
            ranges = describe_ranges(numbers).split(", ")
            if len(ranges) > _MOST_RANGES and not whole:
                return f"{count_of(len(numbers), noun)}: {', '.join(ranges[:_MOST_RANGES])}, …"
            return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(ranges)}"
    return ""


def ranks_by_role(verdict: Verdict, *, whole: bool = False) -> dict[Role, str]:
    """Each role that somebody has, the most suspect first, and who has it."""
    states: defaultdict[Role, list[RankState]] = defaultdict(list)
    for state in verdict.ranks:
        states[state.role].append(state)
    return {role: _describe_states(states[role], whole) for role in ROLE_MEANINGS if role in states}


def _describe_states(states: list[RankState], whole: bool) -> str:
    unranked = [state for state in states if state.rank is None]
    nameless = sum(not state.pids for state in unranked)
    parts = (
        describe_owners((state.rank for state in states if state.rank is not None), whole=whole),
        describe_owners((), (pid for state in unranked for pid in state.pids), whole=whole),
        f"{nameless} of unknown rank" if nameless else "",
    )
    return "; ".join(filter(None, parts))


def verdict_facts(verdict: Verdict) -> list[str]:
    """What stands under the headline: `high confidence`, `step 40`, `pid 4121`."""
    facts = [f"{verdict.confidence} confidence"]
    if verdict.attempts > 1:
        facts.append(f"attempt {verdict.attempt} of {verdict.attempts}")
    if verdict.tied_ranks:
        facts.append(f"tied: {describe_owners(verdict.tied_ranks)}")
    if failure := verdict.first_failure:
        named = {"at": failure.time, "step": failure.step, "host": failure.host, "pid": failure.pid}
        facts += [f"{name} {value}" for name, value in named.items() if value is not None]
    if verdict.trouble:
        facts.append(f"{verdict.trouble} trouble")
    return facts
