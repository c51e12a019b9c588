"""Hypotheses that a process failed by an error of its own, or that a loss turned NaN."""

from collections.abc import Iterator, Sequence

from ...base.verdict import Confidence
from ..end.model import ProcessEnd
from ..end.survival import PAGE
from ..observe.model import Observation, SeenError, SeenStep
from .model import CONSEQUENCES, Clue, ClueKind, Hypothesis, Situation

_MOST_RIVALS = 8
_UNCLEAR_IS_OWN = 4
_REACTION_SECONDS = 5
"""A victim that is this much earlier than an error is no victim of it."""
_ERRORS: tuple[ClueKind, ...] = ("own error", "symptom", "doubtful error", "unclear error")


def own_error(situation: Situation) -> Iterator[Hypothesis]:
    """One for each kind of error. Causes come before victims, whatever the clocks say."""
    firsts = {clue: _first_of(clue, situation) for clue in situation.of_kind(*_ERRORS)}
    in_one_file = len({error.origin.file for _, error, _ in firsts.values()}) == 1

    def likelihood(clue: Clue) -> tuple[object, ...]:
        end, error, _ = firsts[clue]
        when = situation.clocks.when(error)
        is_blamed = end.process in situation.census.blamed
        return (
            _ERRORS.index(clue.kind),
            error.first if in_one_file else when.latest,
            not _lingered(end),
            not is_blamed,
        )

    for clue in sorted(firsts, key=likelihood)[:_MOST_RIVALS]:
        end, error, tied = firsts[clue]
        explained = [clue, *situation.of_kind(*CONSEQUENCES, "lag", "stacks", "machine fault")]
        explained += [
            each
            for each in firsts
            if each is not clue and _follows(each, firsts[each][1], clue, error, situation)
        ]
        if clue.kind != "doubtful error":
            explained += situation.of_kind("exit code") + [
                each for each in situation.of_kind("signal death") if _aborted(each)
            ]
        if not _nan_has_spread(situation):
            explained += situation.of_kind("nan")
        yield Hypothesis(
            name="own error",
            outcome="failed",
            explains=situation.with_signal(explained),
            assumes=_UNCLEAR_IS_OWN if clue.kind == "unclear error" else 0,
            ceiling=_ceiling(situation, clue, end, error, tied),
            suspect=end.process,
            suspects=[each.process for each in tied] if len(tied) > 1 else (),
            clue=clue,
            seen=error,
        )


def _first_of(clue: Clue, situation: Situation) -> tuple[ProcessEnd, SeenError, list[ProcessEnd]]:
    """Of processes that failed alike, the likeliest to be first, its error, and all that may have been."""
    clocks, blamed = situation.clocks, situation.census.blamed
    errors = {end: end.error for end in clue.ends if end.error}
    times = {end: clocks.when(error) for end, error in errors.items()}
    soonest = min(errors, key=lambda end: (not errors[end].event.summary, times[end].latest))
    limit, origin = times[soonest].latest, errors[soonest].origin
    tied = [
        end
        for end in errors
        if end is soonest or times[end].earliest < limit + clocks.skew(errors[end].origin, origin)
    ]
    by_line = len({errors[end].origin.file for end in tied}) == 1 and not blamed

    def likelihood(end: ProcessEnd) -> tuple[object, ...]:
        time = times[end].earliest if errors[end].is_timed else float("inf")
        process = end.process
        return (
            not errors[end].event.summary,
            process.is_anonymous,
            errors[end].first if by_line else 0,
            time,
            _lingered(end),
            process not in blamed,
            process.rank or 0,
        )

    first = min(tied, key=likelihood)
    return first, errors[first], tied


def _lingered(end: ProcessEnd) -> bool:
    """It was still there when its launcher stopped the job."""
    return end.was_stopped or any(each.meaning == "stopped" for each in end.process.errors)


def _aborted(clue: Clue) -> bool:
    return all(end.exit and end.exit.signal == "SIGABRT" for end in clue.ends)


def is_a_crowd(clue: Clue, size: int = 1) -> bool:
    """Whether more processes than that say the same in unknown words, as victims do."""
    return len(clue.ends) > size and clue.ends[0].is_in_unknown_words


def _follows(other: Clue, its_error: Observation, clue: Clue, error: SeenError, situation: Situation) -> bool:
    """Whether another error can be put down to this one."""
    if _ERRORS.index(other.kind) != _ERRORS.index(clue.kind):
        return _ERRORS.index(other.kind) > _ERRORS.index(clue.kind)
    clocks, is_ranked = situation.clocks, any(end.process.is_member for end in clue.ends)
    if is_ranked and not any(end.process.is_member for end in other.ends):
        # A parent's error that follows its worker's, or a library's line that names nobody.
        is_later = its_error.origin.file == error.origin.file and its_error.first > error.first
        if is_later or all(end.error and end.error.event.form == "line" for end in other.ends):
            return True
    if clocks.precedes(its_error, error):
        return False
    return clocks.precedes(error, its_error) or is_a_crowd(other, len(clue.ends) + 1)


def _ceiling(
    situation: Situation, clue: Clue, end: ProcessEnd, error: SeenError, tied: Sequence[ProcessEnd]
) -> Confidence:
    borne_out = bool(
        situation.job.bad_exits or situation.of_kind("lost peer", "timeout", "stop", "bare exit")
    )
    if clue.kind == "doubtful error":
        return "medium" if borne_out else "low"
    if clue.kind == "unclear error":
        has_other_suspects = situation.census.missing_ranks or any(
            each.is_quiet for each in situation.job.members
        )
        return "low" if has_other_suspects or (error.meaning == "either" and len(tied) > 1) else "medium"
    if error.event.handling == "unsure" and error.signature is None and not borne_out:
        return "low"
    is_sure = clue.kind == "own error" and _surely_fatal(situation, error, borne_out)
    return "high" if is_sure and _surely_first(situation, clue, end, error, tied) else "medium"


def _surely_fatal(situation: Situation, error: SeenError, borne_out: bool) -> bool:
    census = situation.census
    if (
        error.origin.file in census.pasted_files
        or situation.of_kind("outside signal")
        or not error.event.summary
    ):
        return False
    if error.event.handling == "thread":  # A process can outlive a thread, unless something shows otherwise.
        return borne_out or any(
            each.is_uncaught
            for end in situation.job.ends
            if end.error is error
            for each in end.process.errors
        )
    ends_its_stream = census.tracks[error.origin].output_after(error.last) <= PAGE
    return borne_out or (error.is_uncaught and ends_its_stream)


def _surely_first(
    situation: Situation, clue: Clue, end: ProcessEnd, error: SeenError, tied: Sequence[ProcessEnd]
) -> bool:
    census, clocks = situation.census, situation.clocks
    rivals = [
        each
        for each in situation.of_kind("own error", "signal death", "exit code", "mismatch")
        if each is not clue
    ]
    if any(not _is_bystander(each, error) for each in rivals) or (error.signature and error.signature.shared):
        return False
    quiet = [each for each in situation.job.members if each.is_quiet]
    if end.is_in_unknown_words and len(quiet) == 1 and situation.of_kind("lost peer", "unclear error"):
        return False
    began = clocks.when(error).earliest
    reactions = (seen for each in situation.of_kind("lost peer", "timeout", "stop") for seen in each.seen)
    if any(clocks.when(each).latest + _REACTION_SECONDS < began for each in reactions):
        return False
    if len(clue.ends) > 1:  # Which was first matters little if there is no other rank.
        alike = set(clue.ends)
        return len(alike) >= census.world and all(each in alike for each in situation.job.members)
    members = situation.job.members
    if end.process.is_anonymous and len(members) >= census.world > 1 and all(each.error for each in members):
        return False  # Every rank has an error of its own name, so this one is a stranger's.
    is_unseen = census.lacks_rank_files or (census.has_rank_files and census.missing_ranks)
    return (end.process.is_certain or end.process.rank is None) and not is_unseen


def _is_bystander(rival: Clue, error: SeenError) -> bool:
    """Whether it is only a parent's later error, beside a worker's."""
    is_parent = not any(end.process.is_member or not end.process.tracks for end in rival.ends)
    return (
        rival.kind == "own error"
        and is_parent
        and all(each.origin.file == error.origin.file and each.first > error.last for each in rival.seen)
    )


def _nan_has_spread(situation: Situation) -> bool:
    """Whether all that raised did so over a NaN, which reached them by all-reduce."""
    raised = [end.error for end in situation.ends_of("own error") if end.error]
    return len(raised) > 1 and all(error.kind == "nan" for error in raised)


def loss_turned_nan(situation: Situation) -> Iterator[Hypothesis]:
    """NaN spreads by all-reduce, so the earliest step tells where it arose, whoever raised first."""
    for clue in situation.of_kind("nan"):
        steps = {
            end: step for end, step in zip(clue.ends, clue.seen, strict=True) if isinstance(step, SeenStep)
        }
        earliest = min(step.step.position for step in steps.values())
        tied = [end for end, step in steps.items() if step.step.position == earliest]
        tied = [end for end in tied if not end.process.is_anonymous] or tied[:1]
        others_log = any(end.process.steps and end is not tied[0] for end in situation.job.members)
        explained = [clue, *situation.of_kind("success", "stop", "stall", "doubtful error")]
        if _nan_has_spread(situation):
            explained += situation.of_kind("own error", "exit code", *CONSEQUENCES)
        # If only one of several ranks logs, its loss is the mean of them all.
        is_placed = len(tied) == 1 and (others_log or situation.census.world <= 1)
        yield Hypothesis(
            name="nan",
            outcome="failed",
            explains=situation.with_signal(explained),
            ceiling="medium" if len(tied) == 1 else "low",
            suspect=tied[0].process if is_placed or len(tied) > 1 else None,
            suspects=[end.process for end in tied] if len(tied) > 1 else (),
            clue=clue,
            seen=steps[tied[0]],
            pointer=steps[tied[0]] if is_placed and others_log else None,
        )
