"""Find the lines of a file at which a job starts again. Each sign is something that one run cannot print."""

import bisect
import itertools

from ...parsers.stacks.frames import TOP_LEVEL
from ..observe.model import Claim, Observation, SeenError, SeenLog, SeenStep, between, following, thread_of
from .marks import (
    CutMark,
    FileTraits,
    OpeningAgain,
    RunSoFar,
    banner_key,
    is_death,
    rank_key,
    start_key,
    writer_key,
)

_START_UP_SECONDS, _LONGEST_START_UP_SECONDS = 15, 600
"""Ranks that share a stream start about this close together; one process may start this slowly."""
_NODES_START_SECONDS = 120
"""The launchers of a job's nodes, which may share a stream, start about this close together."""
_REPORT_LAG_SECONDS, _LINGERING_SECONDS, _LONGEST_TIMEOUT_SECONDS = 3, 120, 6 * 3600
"""How long a run can go on after a launcher's report, after a signal, and after one rank's death."""
_FEWEST_WORKER_THREADS = 3
_PAGE, _BUFFERED_LINES = 50, 200


def find_restarts(log: SeenLog) -> list[int]:
    """The first line of each run but the first."""
    traits = FileTraits(log)
    run = RunSoFar(1, set(traits.openings))
    cuts: list[int] = []
    marks = traits.marks()
    for mark in marks:
        if _begins_run(mark, run, traits):
            cut = _first_line(mark, run, traits)
            cuts += [cut] if cut > (cuts[-1] if cuts else 1) else []
            run = RunSoFar(mark.first if isinstance(mark, OpeningAgain) else cut, set(run.openings_again))
        run.add(mark, traits)
    if not cuts:
        return cuts
    is_long = sum(track.output_after(cuts[-1]) for track in log.tracks) >= _PAGE
    # A pasted page is a set of snippets: its failure stands though a short healthy one follows.
    if log.pasted and not (run.has_ended or is_long):
        return []
    # A line that merely resembles the first proves no start, if nothing of a job follows it.
    again = {mark.shape for mark in marks if isinstance(mark, OpeningAgain) and mark.first >= cuts[-1]}
    is_a_job = run.busy_until or run.banners or run.starts or run.pids or (is_long and len(again) > 1)
    return cuts if is_a_job else cuts[:-1]


def _begins_run(mark: CutMark, run: RunSoFar, traits: FileTraits) -> bool:
    if isinstance(mark, Claim) and (_starts_again(mark, run, traits) or _is_another_job(mark, run)):
        return True
    if traits.announces_starts:
        return False
    if isinstance(mark, Claim):
        return _is_banner_again(mark, run, traits) or _has_another_pid(mark, run) or _blames_again(mark, run)
    if isinstance(mark, SeenError):
        return _dies_again(mark, run, traits)
    if isinstance(mark, SeenStep):
        return _steps_after_the_end(mark, run, traits) or _steps_go_back(mark, run, traits)
    return isinstance(mark, OpeningAgain) and _opens_again(mark, run, traits)


def _first_line(mark: CutMark, run: RunSoFar, traits: FileTraits) -> int:
    """Where the run that the mark reveals began."""
    if isinstance(mark, Claim) and mark.says == "start":
        return mark.first
    if run.openings_again or isinstance(mark, OpeningAgain):
        return min([mark.first, *run.openings_again.values()])
    # What the old run wrote after its last mark lies before the longest pause.
    track = traits.tracks[mark.origin]
    start = bisect.bisect_left(track.numbers, max(run.first, run.busy_until))
    places = range(start, bisect.bisect_right(track.numbers, mark.first))
    timed = [(time, track.numbers[at]) for at in places if (time := track.times[at]) is not None]
    pause, last = max(((two[0] - one[0], one[1]) for one, two in itertools.pairwise(timed)), default=(0, 0))
    return min(mark.first, max(run.busy_until, last if pause > _START_UP_SECONDS else 0) + 1)


def _is_late(mark: Observation, run: RunSoFar, seconds: float = _START_UP_SECONDS) -> bool:
    return bool(mark.stamp and run.started_at and abs(mark.when.earliest - run.started_at) > seconds)


def _starts_again(claim: Claim, run: RunSoFar, traits: FileTraits) -> bool:
    if claim.says != "start" or _was_buffered(claim, traits):
        return False
    again = start_key(claim) in run.starts
    got_going = run.has_ended or bool(run.last_steps)
    return (got_going and (again or not traits.has_several_nodes)) or (
        again and _is_late(claim, run, _NODES_START_SECONDS)
    )


def _was_buffered(start: Claim, traits: FileTraits) -> bool:
    """A launcher's prints reach a file only as it exits, and then its stops follow its start at once."""
    next_claims = following(traits.tracks[start.origin].claims, start.last, 1)
    return start.stamp is None and any(
        each.says == "stop" and each.stamp is None and each.first <= start.last + 2 for each in next_claims
    )


def _is_another_job(claim: Claim, run: RunSoFar) -> bool:
    return run.job is not None and claim.fields.get("job", run.job) != run.job


def _has_another_pid(claim: Claim, run: RunSoFar) -> bool:
    """A rank has one PID. NCCL numbers the ranks of each group anew, at any time, so it proves less."""
    known = run.pids.get(rank_key(claim))
    got_going = run.has_ended or (bool(run.last_steps) and not claim.statement.simultaneous)
    return known is not None and known != claim.fields["pid"] and got_going


def _is_banner_again(claim: Claim, run: RunSoFar, traits: FileTraits) -> bool:
    """A process prints each banner once, so the same one again is a new start, or another thread."""
    if claim.says != "banner":
        return False
    thread, key = thread_of(claim.line), banner_key(claim)
    if run.is_over or (traits.one_process and run.deaths):
        return thread not in run.main_threads or key in run.banners
    threads = traits.threads(claim.origin)
    born = max(run.first, threads.first_line(thread)) if thread else claim.first
    is_as_old = any(born <= threads.first_line(each) for each in run.main_threads if each in threads)
    if thread in run.main_threads or is_as_old or threads.outlive(born):
        return False
    if key not in run.banners:
        # A rerun on another device, or on more of them, prints other banners.
        is_new = traits.one_process and bool(thread and run.main_threads)
        return is_new and _is_late(claim, run, _LONGEST_START_UP_SECONDS)
    if (thread is None) != (run.banners[key] is None):
        return False
    steps = traits.tracks[claim.origin].steps
    for before, after in zip(
        between(steps, run.first, claim.first)[-1:], following(steps, claim.first - 1, 1), strict=False
    ):
        if after.step.position < before.step.position:
            return True
        if after.stamp and after.when.earliest - before.when.earliest < _START_UP_SECONDS:
            return False
    if traits.one_process:
        is_alone = threads.count_between(run.first, born) < _FEWEST_WORKER_THREADS
        is_alone &= key not in traits.repeated_banners
        return is_alone and (bool(run.last_steps) or _is_late(claim, run))
    return claim.origin in run.bereaved and _is_late(claim, run)


def _blames_again(claim: Claim, run: RunSoFar) -> bool:
    """A launcher that restarts its workers without a word stops them, and blames one, once an attempt."""
    ending = run.ending
    if ending is None or not (
        ending.statement.blames and claim.launcher and claim.launcher.restarts_silently
    ):
        return False
    thread = claim.line.prefix.tid
    by_the_same = thread is not None and (thread, claim.origin) == (ending.line.prefix.tid, ending.origin)
    return by_the_same and (claim.statement.blames or claim.says == "stop")


def _steps_after_the_end(step: SeenStep, run: RunSoFar, traits: FileTraits) -> bool:
    """Buffered steps can follow the launcher's report, but they bear earlier times."""
    ending = run.ending
    if ending is None or traits.has_several_nodes or "tasks" in ending.fields:
        return False
    if step.stamp and ending.stamp:
        lag = _LINGERING_SECONDS if ending.says == "signalled" else _REPORT_LAG_SECONDS
        # A scheduler's clock may be in another zone than the job's, so its time proves nothing alone.
        on_one_clock = "time" not in ending.fields or bool(run.openings_again)
        return on_one_clock and step.when.earliest >= ending.when.earliest + lag
    later = following(traits.tracks[step.origin].steps, step.first - 1, _BUFFERED_LINES + 1)
    if run.is_over and run.deaths and sum(1 + each.line.skipped_before for each in later) > _BUFFERED_LINES:
        return True
    restarts = ending.launcher is not None and ending.launcher.restarts_silently
    return restarts and ending.statement.blames and not traits.has_last_word


def _steps_go_back(step: SeenStep, run: RunSoFar, traits: FileTraits) -> bool:
    """Each epoch may count anew too, so something else must show an end or a start."""
    last = run.last_steps.get(writer_key(step))
    if last is None or step.step.position >= last.step.position:
        return False
    if len(run.openings_again.keys() - run.recurring) > 1:
        return True
    died = bool(run.deaths) and run.deaths[-1].first > last.first
    if not (died or run.ending) or traits.has_several_nodes:
        return False
    if step.stamp and last.stamp:
        return step.when.earliest > last.when.earliest + _REPORT_LAG_SECONDS
    is_new_process = step.origin != last.origin and traits.tracks[step.origin].numbers[0] > run.busy_until
    return is_new_process or run.is_over or (died and traits.one_process)


def _opens_again(opening: OpeningAgain, run: RunSoFar, traits: FileTraits) -> bool:
    if opening.shape in run.recurring:
        return False
    if run.is_over and not traits.has_several_nodes:
        return True
    if traits.one_process or (traits.is_plain and opening.place == 0):
        return bool(run.deaths)
    # In a shared stream it may be a slow rank's, unless the ranks had got as far as training.
    return run.has_ended and bool(run.last_steps)


def _dies_again(error: SeenError, run: RunSoFar, traits: FileTraits) -> bool:
    """A process dies once, so a second death with no start-up lines before it is another run's."""
    if not run.deaths or not is_death(error):
        return False
    event, previous = error.event, run.deaths[-1].event
    if event.epoch and previous.epoch:
        if not traits.one_process:
            return abs(event.epoch - previous.epoch) > _LONGEST_TIMEOUT_SECONDS
        strangers = event.sender not in (previous.sender, *(each.event.pid for each in run.deaths[-_PAGE:]))
        lag = _REPORT_LAG_SECONDS if strangers else _LINGERING_SECONDS
        return event.pid != previous.pid and event.epoch - previous.epoch > lag
    if not traits.one_process:
        return False
    if _never_ran(error) or _never_ran(run.deaths[-1]):
        return True
    if event.form == "line":
        return None not in (event.tid, previous.tid) and event.tid != previous.tid
    if not _has_header(error):
        return False
    if error.meaning in (None, "cause"):
        return any(each.event.form in ("traceback", "signal") for each in run.deaths)
    return _left_main_thread(error) and any(map(_left_main_thread, run.deaths))


def _has_header(error: SeenError) -> bool:
    return error.event.form == "traceback" and error.event.lines[0].message.startswith("Traceback")


def _never_ran(error: SeenError) -> bool:
    """Python could not open or parse the script, or the script refused its arguments."""
    unparsed = error.event.summary.startswith(("SyntaxError", "IndentationError", "TabError"))
    return (unparsed and not _has_header(error)) or bool(error.signature and error.signature.before_start)


def _left_main_thread(error: SeenError) -> bool:
    """A spawned child's traceback begins in `<string>`, and a script's in its file."""
    stacks = (stack for stack in error.event.stacks if stack.language == "python" and stack.frames)
    return any(
        each.frames[-1].symbol == TOP_LEVEL and "<string>" not in each.frames[-1].location for each in stacks
    )
