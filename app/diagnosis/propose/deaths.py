"""Hypotheses that a process died without a word, of which a launcher or the machine tells."""

from collections.abc import Iterator

from ...parsers.events.signals import CRASHES
from ..end.model import ProcessEnd
from ..observe.model import Claim
from .errors import is_a_crowd
from .model import CONSEQUENCES, Clue, Hypothesis, Situation

_MOST_RIVALS = 8
_NAMES_NOBODY = 2


def killed(situation: Situation) -> Iterator[Hypothesis]:
    """A launcher saw it fail, and neither its own log nor a signal to stop explains that."""
    blamed = situation.census.blamed
    deaths = situation.of_kind("signal death", "exit code")
    deaths.sort(key=lambda clue: not any(end.process in blamed for end in clue.ends))
    for clue in deaths[:_MOST_RIVALS]:
        end = min(clue.ends, key=lambda each: each.process not in blamed)
        explained = [clue, *situation.of_kind(*CONSEQUENCES, "lag", "stacks", "machine fault", "nan")]
        if clue.kind == "signal death":
            explained += situation.of_kind("exit code", "doubtful error")
        if end.exit and end.exit.signal not in (None, "SIGABRT"):
            # Nothing that a peer does kills a process so, while its death can raise anything in them.
            errors = (each for each in situation.of_kind("own error") if each.ends[0].is_in_unknown_words)
            explained += [each for each in errors if is_a_crowd(each) or end.process in blamed]
            explained += [
                each for each in deaths if each.ends[0].exit and each.ends[0].exit.signal == "SIGABRT"
            ]
        yield Hypothesis(
            name="killed",
            outcome="failed",
            explains=situation.with_signal(explained),
            ceiling="high" if _is_sure(situation, clue, end) else "medium",
            suspect=end.process,
            suspects=[each.process for each in clue.ends] if len(clue.ends) > 1 else (),
            clue=clue,
            seen=end.exit and end.exit.claim,
        )


def _is_sure(situation: Situation, clue: Clue, end: ProcessEnd) -> bool:
    census, signal = situation.census, end.exit and end.exit.signal
    has_rivals = len(clue.ends) > 1 or situation.of_kind(
        "own error", "symptom", "doubtful error", "outside signal"
    )
    if has_rivals or signal in (None, "SIGABRT") or clue.seen[0].origin.file in census.pasted_files:
        return False
    if len(census.processes) == 1 and census.world <= 1 and not end.done:
        return signal in CRASHES
    is_unseen = census.lacks_rank_files or (census.has_rank_files and census.missing_ranks)
    borne_out = situation.of_kind("lost peer", "timeout", "unclear error", "stop")
    return end.process.is_certain and end.process in census.blamed and bool(borne_out) and not is_unseen


def machine_fault(situation: Situation) -> Iterator[Hypothesis]:
    """The kernel or the scheduler reports a fault."""
    for clue in situation.of_kind("machine fault"):
        fault = clue.seen[0]
        struck = situation.census.struck.get(fault) if isinstance(fault, Claim) else None
        explained = [clue, *situation.of_kind(*CONSEQUENCES, "stacks", "doubtful error", "nan")]
        deaths = situation.of_kind("signal death", "exit code")
        explained += [each for each in deaths if not any(end.process.is_member for end in each.ends)]
        is_of_this_job = isinstance(fault, Claim) and fault.launcher is not None and not struck
        yield Hypothesis(
            name="machine fault",
            outcome="failed",
            explains=situation.with_signal(explained),
            assumes=0 if struck or deaths else _NAMES_NOBODY,
            ceiling="high" if is_of_this_job and not situation.of_kind("own error") else "medium",
            suspect=struck,
            clue=clue,
            seen=fault,
        )


def unexplained_exit(situation: Situation) -> Iterator[Hypothesis]:
    """Something failed, and that is all that the logs say."""
    clues = situation.of_kind("bare exit")
    seen = [each for clue in clues for each in clue.seen]
    exits = {each.claim: (each, process) for each, process in situation.job.exits}
    telling = [exits[each] for each in seen if isinstance(each, Claim) and each in exits]
    telling.sort(key=lambda pair: (pair[0].signal is None, pair[0].code is None))
    if seen:
        yield Hypothesis(
            name="unexplained exit",
            outcome="failed",
            explains=situation.with_signal([*clues, *situation.of_kind("stop", "retries", "stall", "nan")]),
            assumes=_NAMES_NOBODY,
            ceiling="medium" if telling and telling[0][0].signal else "low",
            suspect=telling[0][1] if telling else None,
            seen=telling[0][0].claim if telling else seen[-1],
        )
