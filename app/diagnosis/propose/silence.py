"""Hypotheses for jobs in which all who speak are victims, or were stopped: the culprit says nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...base.verdict import Confidence, Outcome
from ...parsers.events.model import read_field
from ..end.model import ProcessEnd
from ..identify.model import Process, ranks_of
from ..model import Identity
from ..observe.model import Observation, SeenError
from .model import CONSEQUENCES, ClueKind, Hypothesis, Situation

_ONE_SUSPECT, _SEVERAL_SUSPECTS, _NO_SUSPECT = 1, 3, 5
"""What it takes to blame a rank that says nothing, one of several, or one that nothing shows to exist."""
_COMPLAINTS: tuple[ClueKind, ...] = ("lost peer", "timeout", "unclear error", "waiting")


def went_silent(situation: Situation) -> Iterator[Hypothesis]:
    """A rank that says nothing while its peers complain is the suspect. With none, the culprit is absent."""
    clues = situation.of_kind(*_COMPLAINTS)
    if not clues:
        return
    suspects, pointer = _suspects(situation)
    census, complainers = situation.census, set(situation.ends_of(*_COMPLAINTS))
    unheard = set(census.missing_ranks) - set(ranks_of(suspects))
    if (
        not suspects
        and len(unheard) == 1
        and census.by_rank
        and (census.stated_world or len(complainers) > 1)
        and not census.lacks_rank_files
    ):
        suspects, unheard = [Process(identity=Identity(rank=unheard.pop()))], set()
    if all(clue.kind == "unclear error" for clue in clues) and not (
        len(suspects) == 1 and _are_victims(complainers)
    ):
        return
    absent = _culprit_absent(
        situation, _loudest(situation), _NO_SUSPECT if not unheard else _SEVERAL_SUSPECTS
    )
    if situation.is_incomplete or not suspects:
        # A rank's silence means nothing while its error may lie in the part that is unread.
        yield absent
    elif len(suspects) == 1 and (pointer or not unheard):
        has_no_file = census.has_rank_files and suspects[0].rank in census.missing_ranks
        ceiling: Confidence = "low" if has_no_file and not situation.of_kind("waiting") else "medium"
        yield replace(
            absent,
            name="went silent",
            assumes=_ONE_SUSPECT,
            ceiling=ceiling,
            suspect=suspects[0],
            pointer=pointer,
        )
    else:
        yield replace(absent, name="went silent", assumes=_SEVERAL_SUSPECTS, suspects=suspects)


def _culprit_absent(situation: Situation, seen: Observation, assumes: int) -> Hypothesis:
    return Hypothesis(
        name="culprit absent",
        outcome=outcome_of_a_hang(situation),
        explains=situation.with_signal(situation.of_kind(*CONSEQUENCES, "machine fault", "nan")),
        assumes=assumes,
        ceiling="low",
        seen=seen,
    )


def outcome_of_a_hang(situation: Situation) -> Outcome:
    """A job that is stuck has failed once a process has given up."""
    raised = any(end.error and end.error.is_uncaught for end in situation.job.ends)
    return (
        "failed"
        if raised or situation.job.bad_exits or situation.of_kind("lost peer", "bare exit")
        else "hung"
    )


def _are_victims(unclear: set[ProcessEnd]) -> bool:
    """Unclear errors are a peer's doing if several ranks have them, or if a collective raised them."""
    errors = [end.error for end in unclear if end.error]
    if any(error.signature and error.signature.trouble == "code" for error in errors):
        return False
    return len(unclear) > 1 or all(end.site == "collective" and end.is_in_unknown_words for end in unclear)


def _loudest(situation: Situation) -> Observation:
    """The reaction that says most: a timeout before a lost peer, the fullest, the earliest."""
    for kind in ("timeout", "lost peer", "unclear error"):
        if errors := [end.error for end in situation.ends_of(kind) if end.error]:
            worded = [error for error in errors if error.event.form != "signal"] or errors
            return min(
                worded,
                key=lambda error: (-min(len(error.event.stacks), 2), situation.clocks.when(error).latest),
            )
    return situation.of_kind("waiting")[0].seen[0]


def has_stalled(situation: Situation) -> bool:
    """Whether the ranks waited for a peer, rather than lost one."""
    if situation.of_kind("timeout", "waiting"):
        return True
    is_unclear = bool(situation.of_kind("unclear error")) and not situation.of_kind("lost peer")
    return is_unclear and situation.still_seconds is not None


def _suspects(situation: Situation) -> tuple[list[Process], Observation | None]:
    """The ranks that did not complain, narrowed down where a line allows, and that line."""
    if situation.census.lacks_rank_files or not situation.ends_of(*_COMPLAINTS):
        return [], None
    complainers = set(situation.ends_of(*_COMPLAINTS))
    errors = [end.error for end in complainers if end.error]
    peer = next((error.signature.peer for error in errors if error.signature and error.signature.peer), None)
    others = [end for end in situation.job.members if end not in complainers]
    others = [end for end in others if peer is None or (end.process.identity.label or "").startswith(peer)]
    ends = [end for end in others if end.is_quiet]
    # One that stalls stays alive until the launcher stops it.
    in_collectives = (
        not ends
        and len(complainers) > 1
        and all(end.site == "collective" and end.reaction == "unclear" for end in complainers)
    )
    if has_stalled(situation) or in_collectives or (not ends and situation.still_seconds):
        ends += [end for end in others if end.reaction == "stopped" or (end.was_stopped and not end.error)]
    ends = [end for end in ends if end.site not in ("collective", "synchronising")] or ends
    suspects = [end.process for end in ends]
    return _named_by_a_victim(suspects, errors) or _with_fewest_steps(situation, suspects) or (suspects, None)


def _named_by_a_victim(
    suspects: Sequence[Process], errors: Sequence[SeenError]
) -> tuple[list[Process], Observation] | None:
    peers = {
        read_field(error.fields, "peer"): error
        for error in sorted(errors, key=lambda each: (each.origin.file, each.first))
    }
    named = [each for each in suspects if each.rank is not None and each.rank in peers]
    return (named, peers[named[0].rank]) if len(named) == 1 else None


def _with_fewest_steps(
    situation: Situation, suspects: Sequence[Process]
) -> tuple[list[Process], Observation] | None:
    tracks = situation.census.tracks
    lasts = {each: step for each in suspects if (step := each.last_step) and step.step.number is not None}
    if (
        len(suspects) < 2
        or len(lasts) < len(suspects)
        or not all(tracks[step.origin].is_whole(step.last) for step in lasts.values())
    ):
        return None
    counts = Counter(step.step.position for step in lasts.values())
    behind = min(lasts, key=lambda each: lasts[each].step.position)
    return ([behind], lasts[behind]) if counts[lasts[behind].step.position] == 1 else None


def died_before_the_stop(situation: Situation) -> Iterator[Hypothesis]:
    """A launcher stops the living when one worker has died, so the dead one prints no SIGTERM."""
    census = situation.census
    stopped = [end for end in situation.ends_of("stop") if end.error and end.error.event.signal == "SIGTERM"]
    quiet = [end.process for end in situation.job.members if end.is_quiet and not end.done]
    error = stopped[0].error if stopped else None
    # A signal from PID 0 comes from outside the container.
    if error is None or error.event.sender == 0 or situation.of_kind(*_COMPLAINTS, "outside signal"):
        return
    if not (census.has_rank_files or any(each.tracks for each in quiet)):
        return
    highest = census.stated_world or max(ranks_of(end.process for end in stopped), default=0)
    gaps = [Process(identity=Identity(rank=rank)) for rank in census.missing_ranks if rank < highest]
    if len(quiet or gaps) == 1:
        absent = replace(_culprit_absent(situation, error, _ONE_SUSPECT), outcome="failed")
        ceiling: Confidence = "medium" if quiet and len(stopped) > 1 else "low"
        named = replace(absent, name="went silent", ceiling=ceiling, suspect=(quiet or gaps)[0])
        yield absent if situation.is_incomplete else named
