"""Hypotheses for jobs that are stuck."""

from collections import Counter
from collections.abc import Iterator

from ..identify.layout import read_ranks
from ..identify.model import Process
from ..model import Identity
from ..observe.model import Claim, SeenError
from .model import CONSEQUENCES, Clue, Hypothesis, Situation
from .silence import outcome_of_a_hang

_FEWEST_TO_COMPARE = 3
_FRAMES_COMPARED = 6
_MOST_NAMED = 64


def _effects(situation: Situation, *more: Clue) -> frozenset[Clue]:
    """What a stuck rank leads to. Its peers' watchdogs abort them."""
    aborts = [
        clue
        for clue in situation.of_kind("signal death")
        if clue.ends[0].exit and clue.ends[0].exit.signal == "SIGABRT"
    ]
    return situation.with_signal(
        [*more, *aborts, *situation.of_kind(*CONSEQUENCES, "exit code", "stacks", "machine fault")]
    )


def lags(situation: Situation) -> Iterator[Hypothesis]:
    """The others wait in a collective that one rank has not joined."""
    census, comparison = situation.census, situation.collectives
    for clue in situation.of_kind("lag"):
        word, behind = clue.seen[0], comparison.behind
        if isinstance(word, Claim) and word.says == "absent":
            ranks = read_ranks(word.fields.get("ranks", ""))[:_MOST_NAMED]
            behind = [census.by_rank.get(rank) or Process(identity=Identity(rank=rank)) for rank in ranks]
        heard = {call.process for call in comparison.latest}.union(behind)
        is_complete = (
            len(heard) >= max(_FEWEST_TO_COMPARE, census.world) and len(behind) == 1 and behind[0].is_certain
        )
        timeouts = [seen for each in situation.of_kind("timeout") for seen in each.seen]
        if behind:
            yield Hypothesis(
                name="lags",
                outcome=outcome_of_a_hang(situation),
                explains=_effects(situation, clue),
                ceiling="high" if is_complete else "medium",
                suspect=behind[0],
                suspects=behind if len(behind) > 1 else (),
                clue=clue,
                seen=next(iter(timeouts), word),
                pointer=word,
            )


def collectives_differ(situation: Situation) -> Iterator[Hypothesis]:
    """The ranks made different calls at one place in a group's sequence. The minority has strayed."""
    calls, strays = situation.collectives.differing, situation.collectives.strays
    for clue in situation.of_kind("mismatch"):
        is_complete = len(strays) == 1 and strays[0].is_certain and len(calls) >= situation.census.world
        # Lines that name no group may be of several.
        is_one_group = all("group" in call.claim.fields for call in calls)
        yield Hypothesis(
            name="collectives differ",
            outcome=outcome_of_a_hang(situation),
            explains=_effects(situation, clue, *situation.of_kind("lag")),
            ceiling="high" if is_complete and is_one_group else "medium",
            suspect=next(iter(strays), None),
            suspects=() if len(strays) == 1 else strays or [call.process for call in calls],
            clue=clue,
            seen=calls[0].claim,
        )


def main_frames(dump: SeenError) -> tuple[str, ...]:
    return tuple(frame.symbol for frame in dump.event.stacks[0].shown[:_FRAMES_COMPARED])


def odd_stack(situation: Situation) -> Iterator[Hypothesis]:
    """Most ranks of a stuck job wait in a collective. The one that does not is what they wait for."""
    for clue in situation.of_kind("stacks"):
        dumps = {end: end.dump for end in clue.ends if end.dump}
        outside = [end for end, dump in dumps.items() if dump.site not in ("collective", "synchronising")]
        counts = Counter(map(main_frames, dumps.values()))
        most = max(counts.values())
        rare = {end: None for end, dump in dumps.items() if 2 * counts[main_frames(dump)] <= most}
        odd = outside if 0 < len(outside) < len(dumps) else [*rare]
        odd = [end for end in odd if end in rare] or odd
        first = odd[0] if odd else clue.ends[0]
        is_complete = (
            len(dumps) >= max(_FEWEST_TO_COMPARE, situation.census.world) and first.process.is_certain
        )
        is_sure = is_complete and odd == outside and len(odd) == 1 and not situation.job.bad_exits
        timed_out = situation.of_kind("timeout") or situation.job.bad_exits
        yield Hypothesis(
            name="odd stack",
            outcome="failed" if timed_out else "hung",
            explains=situation.with_signal([clue, *situation.of_kind(*CONSEQUENCES)]),
            ceiling="high" if is_sure else "medium",
            suspect=first.process if odd or (len(dumps) == 1 and outside) else None,
            suspects=[end.process for end in odd] if len(odd) > 1 else (),
            clue=clue,
            seen=dumps[first],
            pointer=next((dump for end, dump in dumps.items() if end not in odd), None) if odd else None,
        )


def fell_behind(situation: Situation) -> Iterator[Hypothesis]:
    """A rank stopped logging while its peers went on."""
    for clue in situation.of_kind("behind"):
        yield Hypothesis(
            name="fell behind",
            outcome=outcome_of_a_hang(situation),
            explains=situation.with_signal(situation.of_kind(*CONSEQUENCES)),
            suspect=clue.ends[0].process,
            suspects=[end.process for end in clue.ends] if len(clue.ends) > 1 else (),
            clue=clue,
            seen=clue.seen[0],
        )


def stuck_at_start(situation: Situation) -> Iterator[Hypothesis]:
    """Retries are harmless at start-up, unless they are how the log ends."""
    for clue in situation.of_kind("retries"):
        explains = frozenset(situation.of_kind("retries", "stall"))
        yield Hypothesis(
            name="stuck at start",
            outcome="hung",
            explains=explains,
            ceiling="low",
            clue=clue,
            seen=clue.seen[-1],
        )


def stalled(situation: Situation) -> Iterator[Hypothesis]:
    """A run that is being watched has been still for far longer than is usual for it."""
    for clue in situation.of_kind("stall"):
        yield Hypothesis(name="stalled", outcome="hung", explains=frozenset([clue]), ceiling="low", clue=clue)
