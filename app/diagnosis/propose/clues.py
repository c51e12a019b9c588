"""List what needs explaining in an attempt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...parsers.events.signals import STOPPING, name_signal
from ...parsers.lines.formats import Level
from ..end.model import JobEnd, ProcessEnd
from ..end.survival import Aftermath
from ..identify.clocks import Clocks
from ..identify.model import Census
from ..observe.model import Claim, Observation
from .collectives import CollectiveComparison, compare_collectives
from .model import Clue, ClueKind, Situation
from .steps import fallen_behind, first_nans, still_seconds

_FEWEST_RETRIES = 8
_GRACE_SECONDS = 5
_MOST_COMPARED = 64
_BY_REACTION: dict[str | None, ClueKind] = {
    "own": "own error",
    "symptom": "symptom",
    "unclear": "unclear error",
    "lost": "lost peer",
    "waited": "timeout",
    "stopped": "stop",
}
_BY_WORDS = ("own error", "symptom", "unclear error", "doubtful error")

_Groups = defaultdict[tuple[ClueKind, object], list[tuple[ProcessEnd, Observation]]]


def assess(
    census: Census, aftermath: Aftermath, job: JobEnd, stalled_seconds: float | None, is_incomplete: bool
) -> Situation:
    clocks = Clocks(census)
    collectives = compare_collectives(census, aftermath)
    clues = [*first_nans(job)]
    if job.success:
        clues.append(Clue("success", seen=[job.success]))
    else:
        clues += [
            *_of_processes(job),
            *_of_the_job(census, job, aftermath),
            *_of_signals(census, job, clocks),
        ]
        if not any(end.done for end in job.ends) or any(clue.kind == "timeout" for clue in clues):
            clues += [
                *_of_hangs(census, job, collectives, aftermath),
                *([] if is_incomplete else fallen_behind(job)),
            ]
            clues += [Clue("stall")] if stalled_seconds is not None else []
    signals = next((clue.seen for clue in clues if clue.kind == "outside signal"), ())
    last_words = [
        clue.seen[0] for clue in clues if clue.kind in ("bare exit", "stop", "unclear error") and clue.seen
    ]
    return Situation(
        census=census,
        clocks=clocks,
        job=job,
        collectives=collectives,
        clues=clues,
        before_signal=frozenset(clue for clue in clues if signals and _came_before(clue, signals, clocks)),
        warnings=[
            each for each in census.claims("warning") if not job.success and not aftermath.got_past(each)
        ],
        still_seconds=still_seconds(
            census, clocks, signals[:1] or [*last_words, *(each.claim for each in job.bad_exits[:1])]
        ),
        stalled_seconds=stalled_seconds,
        is_incomplete=is_incomplete,
    )


def _of_processes(job: JobEnd) -> Iterator[Clue]:
    """One clue for all the processes that ended alike."""
    groups: _Groups = defaultdict(list)
    unnamed_errors = any(end.error and end.process.is_anonymous and not end.exit for end in job.ends)
    # Listed with no exit code beside a victim, a process may be the cause or another victim.
    listed = [end for end in job.ends if end.exit and end.exit.is_bad]
    listed_only = any(end.reaction in ("lost", "waited") for end in job.ends) and len(listed) > 1
    for end in job.ends:
        exit_, error = end.exit, end.error
        is_dead = exit_ is not None and exit_.is_bad and not end.was_stopped
        if (
            exit_
            and is_dead
            and (error is None or (not end.is_sure and exit_.signal and not error.event.signal))
        ):
            as_victims_do = exit_.signal == "SIGABRT" or (exit_.signal is None and exit_.code in (None, 1))
            says_nothing = exit_.signal is None and exit_.code is None
            kind: ClueKind = "signal death" if exit_.signal else "exit code"
            kind = (
                "bare exit" if (as_victims_do and unnamed_errors) or (says_nothing and listed_only) else kind
            )
            groups[kind, kind != "bare exit" and (exit_.signal or exit_.code)].append((end, exit_.claim))
        elif error and (kind_of_error := _BY_REACTION.get(end.reaction)):
            kind = (
                "doubtful error" if not end.is_sure and end.reaction in ("own", "symptom") else kind_of_error
            )
            groups[kind, error.likeness if kind in _BY_WORDS else None].append((end, error))
        elif end.was_stopped and (word := exit_.claim if exit_ else end.process.told_to_stop):
            groups["stop", None].append((end, word))
    _join_torn_errors(groups)
    # A launcher ends the idle servers once the trainers have finished.
    stopped = [end.process for end, _ in groups.get(("stop", None), ())]
    are_servers = all(each.rank is None and each.identity.label for each in stopped)
    if (
        [*groups] == [("stop", None)]
        and are_servers
        and any(end.process.rank is not None for end in job.ends)
    ):
        return
    for (kind, _), members in groups.items():
        yield Clue(kind, [end for end, _ in members], [seen for _, seen in members])


def _join_torn_errors(groups: _Groups) -> None:
    """Processes that fail at once in one stream tear each other's tracebacks. The pieces are one error."""
    worded = [key for key in groups if key[0] in ("own error", "doubtful error") and key[1]]
    whole = min(worded, key=lambda key: (key[0] != "own error", -len(groups[key])), default=None)
    if whole is None:
        return
    streams = {seen.origin for _, seen in groups[whole]}
    for key in [key for key in groups if key[0] == "doubtful error" and key[1] in (whole[1], "")]:
        if key != whole and all(seen.origin in streams for _, seen in groups[key]):
            groups[whole] += groups.pop(key)


def _of_the_job(census: Census, job: JobEnd, aftermath: Aftermath) -> Iterator[Clue]:
    """What launchers and machines report without naming a worker."""
    unplaced = [each for each, process in job.exits if process is None]
    failures: list[Observation] = [each.claim for each in unplaced if each.is_bad]
    if not job.exits:
        failures += [each for each in census.claims("end") if each.number("code")]
    if not job.bad_exits:
        failures += [each for each in census.relays[-1:] if not aftermath.job_went_on(each)]
    if failures:
        yield Clue("bare exit", seen=failures)
    if stops := [each.claim for each in unplaced if each.signal in STOPPING]:
        yield Clue("stop", seen=stops)
    stands_alone = not (
        census.by_rank or job.bad_exits or any(end.error or end.process.steps for end in job.ends)
    )
    faults = [
        each for each in census.claims("fault") if stands_alone or _concerns_the_job(each, census, aftermath)
    ]
    if faults:
        yield Clue("machine fault", seen=sorted(faults, key=lambda each: each not in census.struck))


def _concerns_the_job(fault: Claim, census: Census, aftermath: Aftermath) -> bool:
    """The kernel's log tells of other programs too, and of other days."""
    if process := census.struck.get(fault):
        return not any(claim.says == "done" for claim in process.claims)
    in_its_log = fault.launcher is not None or bool(census.tracks[fault.origin].steps)
    return in_its_log and not aftermath.job_went_on(fault)


def _of_signals(census: Census, job: JobEnd, clocks: Clocks) -> Iterator[Clue]:
    interrupted = [end.error for end in job.ends if end.error and end.reaction == "interrupted"]
    signals: list[Observation] = [*census.claims("signalled")[:_MOST_COMPARED], *interrupted[:_MOST_COMPARED]]
    if signals:
        yield Clue(
            "outside signal",
            seen=sorted(signals, key=lambda one: sum(clocks.precedes(other, one) for other in signals)),
        )


def _of_hangs(
    census: Census, job: JobEnd, collectives: CollectiveComparison, aftermath: Aftermath
) -> Iterator[Clue]:
    if dumped := [(end, end.dump) for end in job.ends if end.dump]:
        yield Clue("stacks", [end for end, _ in dumped], [dump for _, dump in dumped])
    if collectives.differing:
        yield Clue("mismatch", seen=[call.claim for call in collectives.differing])
    absences = [each for each in census.claims("absent") if not aftermath.job_went_on(each)]
    if absences or (collectives.awaited and not collectives.differing):
        yield Clue("lag", seen=absences or [call.claim for call in [collectives.awaited] if call])
    ends = {end.process: end for end in job.ends}
    told = [each for each in census.claims("lag") if each.line.prefix.level >= Level.ERROR]
    if waiting := collectives.waiting:
        yield Clue("waiting", [ends[call.process] for call in waiting], [call.claim for call in waiting])
    elif told := [each for each in told if not aftermath.job_went_on(each)]:
        yield Clue("waiting", seen=told)
    for track in census.tracks.values():
        retries = [each for each in track.claims if each.says == "waiting"]
        if len(retries) >= _FEWEST_RETRIES and not track.steps and not track.output_after(retries[-1].last):
            yield Clue("retries", seen=retries[-2:])
            break


def is_deliberate(signal: Observation) -> bool:
    """A bare SIGTERM may be another node's launcher cleaning up; a key press or a scheduler's word is not."""
    if not isinstance(signal, Claim):
        return True
    is_of_a_step = "job" in signal.fields and " STEP " in f" {signal.message}"
    return bool(signal.statement.trouble) or not (
        is_of_a_step or name_signal(signal.fields.get("signal")) == "SIGTERM"
    )


def _came_before(clue: Clue, signals: Sequence[Observation], clocks: Clocks) -> bool:
    """Whether a clue shows that the job had failed already when it was signalled from outside."""
    if clue.kind in ("nan", "lag", "mismatch"):
        return True
    signal, seen = signals[0], clue.seen[:_MOST_COMPARED]
    if clue.kind == "machine fault":
        return any(
            isinstance(each, Claim) and each.launcher and each.statement.trouble == "hardware"
            for each in seen
        )
    if clue.kind in ("signal death", "exit code", "bare exit"):
        return any(isinstance(each, Claim) and clocks.precedes(each, signal) for each in seen)
    if clue.kind not in ("own error", "symptom", "unclear error", "lost peer", "timeout"):
        return False
    began = clocks.when(signal).earliest
    # A deliberate signal reaches the nodes one by one, so an unclear error just before it may be a victim's.
    may_be_cause = clue.kind in ("own error", "timeout") or (
        clue.kind == "unclear error" and not any(map(is_deliberate, signals))
    )
    for end, error in zip(clue.ends, seen, strict=False):
        if not end.is_sure or clocks.precedes(signal, error):
            continue
        when, is_before = clocks.when(error), clocks.precedes(error, signal)
        # A process that is told to stop may crash as it exits, and its peers lose it.
        is_no_effect = clue.kind == "own error" and (end.how != "signalled" or when.earliest + 1 < began)
        if is_no_effect or when.latest + _GRACE_SECONDS < began or (is_before and may_be_cause):
            return True
    return False
