"""Find each process's ending: the first thing that went wrong with it and that it did not outlive."""

from collections.abc import Mapping, Sequence

from ...base.verdict import Ending
from ...parsers.events.signals import STOPPING
from ..identify.model import Census, Exit, Process
from ..observe.model import Claim, SeenError, Site
from .model import JobEnd, ProcessEnd, Reaction
from .survival import Aftermath, Fate, Fates

_STOPS = ("stopped", "interrupted")
_OWN = (None, "cause")


def find_endings(census: Census, aftermath: Aftermath) -> JobEnd:
    exits = [pair for pair in census.exits if not _was_a_helpers(*pair, aftermath)]
    success = _success(census, [each for each, _ in exits])
    is_troubled = any(each.code != 0 for each, _ in exits) or _anyone_reacts(census)
    reader = _EndingReader(
        census, aftermath, Fates(census, aftermath, is_troubled).weigh(), exits, success is not None
    )
    return JobEnd(ends=[*map(reader.read, census.processes)], exits=exits, success=success)


def _was_a_helpers(exit_: Exit, process: Process | None, aftermath: Aftermath) -> bool:
    """A command or an actor can end while the job trains on."""
    launcher = exit_.claim.launcher
    is_of_a_worker = (process is not None and process.is_member) or (
        launcher is not None and launcher.per_node
    )
    return not is_of_a_worker and aftermath.job_went_on(exit_.claim)


def _success(census: Census, exits: Sequence[Exit]) -> Claim | None:
    """The last word of success, if every launcher has one."""
    if any(each.code != 0 for each in exits):
        return None
    words = census.claims("success")
    for origin, last in {each.claim.origin: each.claim for each in exits}.items():
        claims = census.tracks[origin].claims
        size = next(filter(None, (claim.number("local_size") for claim in claims)), 1)
        words += [last] if sum("success" in claim.fields for claim in claims) >= size else []
    launchers = {log.file for log in census.attempt.logs if log.has_node_launcher}
    return words[-1] if words and launchers <= {claim.origin.file for claim in words} else None


def _anyone_reacts(census: Census) -> bool:
    """Whether a process lost a peer or was stopped, or a parent passes on that a worker failed."""
    lasts = [(process, process.errors[-1]) for process in census.processes if process.errors]
    has_workers = any(process.is_member for process, _ in lasts)
    return bool(census.relays) or any(
        error.is_uncaught
        and (error.meaning in ("victim", "stopped") or (has_workers and not process.is_member))
        for process, error in lasts
    )


class _EndingReader:
    def __init__(
        self,
        census: Census,
        aftermath: Aftermath,
        fates: Mapping[Process, Mapping[SeenError, Fate]],
        exits: Sequence[tuple[Exit, Process | None]],
        succeeded: bool,
    ) -> None:
        self._aftermath, self._fates, self._succeeded = aftermath, fates, succeeded
        self._exits = {each.claim for each, _ in exits}
        self._has_peers = census.world > 1 or len(census.processes) > 1
        self._another_died = any(each.is_bad and each.signal != "SIGKILL" for each, _ in exits)
        sweeps = [each for each in census.claims("stop") if "pid" not in each.fields]
        self._sweeps = {each.origin.file: each.first for each in reversed(sweeps)}
        self._victims_abort = any(
            any(each.meaning == "victim" for each in process.errors)
            and any(each.event.signal == "SIGABRT" for each in process.errors)
            for process in census.processes
        )

    def read(self, process: Process) -> ProcessEnd:
        done, fates = process.done, self._fates.get(process, {})
        standing = [] if self._succeeded else [each for each in fates if fates[each] != "outlived"]
        error = _first_telling(standing, fates, process.may_be_several)
        later = standing[standing.index(error) + 1 :] if error else []
        exit_ = process.exit if process.exit and process.exit.claim in self._exits else None
        was_stopped = process.told_to_stop is not None or (exit_ is not None and self._is_clean_up(exit_))
        dump = self._last_dump(process)
        site = _site(error, later) if error else dump.site if dump else None
        return ProcessEnd(
            process=process,
            how=self._how(process, error, exit_, was_stopped, done),
            site=site,
            error=error,
            sequel=error and _sequel(error, later),
            reaction=self._reaction(error, standing, site, process) if error else None,
            is_sure=error is None
            or any(
                fates[each] == "fatal"
                for each in (error, *later)
                if each.meaning not in _STOPS or each is error
            ),
            exit=exit_,
            was_stopped=was_stopped and not (exit_ and exit_.is_bad and exit_.signal != "SIGKILL"),
            done=done,
            dump=dump,
            outlived=frozenset(fates).difference(standing),
        )

    def _is_clean_up(self, exit_: Exit) -> bool:
        """Whether the signal came from a launcher that was ending the job."""
        if exit_.signal != "SIGKILL" or exit_.claim.statement.kind == "oom":
            return exit_.signal in STOPPING
        claim = exit_.claim
        by_habit = claim.launcher is not None and claim.launcher.cleans_up_with_sigkill and self._another_died
        return by_habit or self._sweeps.get(claim.origin.file, claim.first) < claim.first

    def _last_dump(self, process: Process) -> SeenError | None:
        """A dump that steps follow caught no hang."""
        dump = next((each for each in reversed(process.errors) if each.is_dump and each.event.stacks), None)
        return None if dump is None or self._succeeded or self._aftermath.own_steps(dump, process) else dump

    def _how(
        self,
        process: Process,
        error: SeenError | None,
        exit_: Exit | None,
        was_stopped: bool,
        done: Claim | None,
    ) -> Ending:
        if error is not None:
            return "signalled" if error.event.form == "signal" or error.meaning == "stopped" else "raised"
        if was_stopped or (exit_ and exit_.signal):
            return "signalled"
        if exit_ and exit_.code != 0:
            return "exited"
        if exit_ or done or self._succeeded:
            return "finished"
        return "running" if process.tracks or process.steps or process.claims or process.errors else "unseen"

    def _reaction(
        self, error: SeenError, standing: Sequence[SeenError], site: Site | None, process: Process
    ) -> Reaction:
        """An error raised inside a collective is a victim's until something shows otherwise."""
        match error.meaning:
            case "victim":
                return "waited" if error.kind == "hang" else "lost"
            case "stopped" | "interrupted" | "symptom" as meaning:
                return meaning
            case "either":
                return "lost" if any(each.meaning == "victim" for each in standing) else "unclear"
        if error.meaning == "cause" and not (error.signature and error.signature.shared):
            return "own"
        if self._victims_abort and _is_bare_abort(error, process):
            return "lost"
        return "unclear" if site == "collective" or (site == "synchronising" and self._has_peers) else "own"


def _first_telling(
    standing: Sequence[SeenError], fates: Mapping[SeenError, Fate], may_be_several: bool
) -> SeenError | None:
    """What follows a signal to stop comes of it. Before that, a symptom gives way to the error behind it."""
    stop = next((at for at, each in enumerate(standing) if each.meaning in _STOPS), len(standing))
    stopped, before = next(iter(standing[stop:]), None), standing[:stop]
    if not before or (stopped and may_be_several and all(each.meaning not in _OWN for each in before)):
        return stopped
    choices = [
        each for each in before if each.meaning != "symptom" and each.event.summary and not _is_abort(each)
    ] or before
    if may_be_several:
        choices = [each for each in choices if each.meaning in _OWN] or choices
    first, fatal = choices[0], next((each for each in choices if fates[each] == "fatal"), None)
    if fatal is None:
        return stopped if stopped and first.event.handling == "unsure" and not first.event.stacks else first
    # A process that has an error of its own often fails in its next collective too.
    is_own = first.meaning in _OWN and first.event.handling != "unsure"
    return (
        first
        if is_own and (fatal.meaning not in _OWN or (first.is_weak and fatal.site != "own code"))
        else fatal
    )


def _sequel(error: SeenError, later: Sequence[SeenError]) -> SeenError | None:
    is_torn = error.event.form == "traceback" and not error.event.summary
    if error.event.form != "line" and error.meaning != "symptom" and not is_torn:
        return None
    blocks = (
        each
        for each in later
        if (is_torn or each.event.form != "line") and each.origin.file == error.origin.file
    )
    return next((each for each in blocks if each.meaning in (*_OWN, "symptom") and each.event.summary), None)


def _site(error: SeenError, later: Sequence[SeenError]) -> Site | None:
    """The abort that an error leads to may have the stack that it lacks."""
    aborts = (each.site for each in later[:1] if _is_abort(each) and each.site != "own code")
    return next(filter(None, aborts), error.site)


def _is_abort(error: SeenError) -> bool:
    return error.event.form == "signal" and error.event.signal in ("SIGABRT", None)


def _is_bare_abort(error: SeenError, process: Process) -> bool:
    """Whether it is an abort whose message is lost or torn."""
    event = error.event
    if not _is_abort(error):
        return (
            event.form == "abort" and event.summary.startswith("terminate") and "what()" not in event.summary
        )
    symbols = {frame.symbol for stack in event.stacks[:1] for frame in stack.frames}
    was_thrown = any("terminate" in symbol or "ThrowException" in symbol for symbol in symbols)
    return event.signal is None or was_thrown or not process.tracks
