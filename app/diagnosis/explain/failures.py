"""Word the hypotheses in which a process failed, and is known to have."""

from collections.abc import Sequence

from ...base.phrases import Phrase
from ...base.verdict import Evidence
from ...parsers.events.kinds import FailureKind, Trouble
from ...parsers.events.signals import CRASHES
from ...parsers.lines.formats import Level
from ..choose import Decision
from ..end.model import ProcessEnd
from ..identify.model import Census, Exit, Process, ranks_of
from ..observe.errors import HEADLINE_WIDTH
from ..observe.model import Claim, Observation, SeenError, SeenStep, thread_of
from ..propose.model import Situation
from .account import Account
from .wording import describe_all, describe_exit, gist, name_of, shorten, title

_MOST_OTHERS = 4
_LAST_LINES = 3
_LONGEST_REPORT = 300


def tell_own_error(situation: Situation, decision: Decision) -> Account:
    best = decision.hypothesis
    assert best.clue and isinstance(best.seen, SeenError)
    error, alike = best.seen, [end.process for end in best.clue.ends]
    end = next(each for each in best.clue.ends if each.error is error)
    who = name_of(end.process)
    evidence = [
        error.evidence(Phrase("{who} failed by an error of its own: {error}", who=who, error=gist(error)))
    ]
    if error.event.earlier and error.event.form == "traceback":
        text = Phrase(
            "The same traceback also holds: {error}", error=shorten(error.event.earlier.partition("\n")[0])
        )
        evidence.append(Evidence(text=text, file=error.origin.file, line=error.first))
    others = [
        each for each in situation.job.ends if each is not end and decision.roles[each.process] == "cause"
    ]
    evidence += [_failed_too(each, each.error, decision.tied) for each in others[:_MOST_OTHERS] if each.error]
    return Account(
        headline=_headline(situation.census, end.process, decision.tied, alike, title(error)),
        kind=error.kind,
        summary="\n".join(each.event.summary or gist(each) for each in (error, end.sequel) if each),
        evidence=evidence,
        remark=_remark(situation.census, decision.tied, alike),
        trouble=_trouble(end, error, is_alone=len(alike) == 1),
    )


def _failed_too(end: ProcessEnd, error: SeenError, tied: Sequence[Process]) -> Evidence:
    who, words = name_of(end.process), gist(error)
    if end.process in tied:
        return error.evidence(
            Phrase("{who} failed too, and the logs do not order the two: {error}", who=who, error=words)
        )
    return error.evidence(Phrase("{who} failed too: {error}", who=who, error=words))


def _headline(
    census: Census, first: Process, tied: Sequence[Process], alike: Sequence[Process], error: str
) -> str:
    count, all_alike = census.world, set(tied) <= set(alike)
    if len(alike) >= count > 1 and all_alike and (census.stated_world or census.has_rank_files):
        if not tied:
            return Phrase(
                "{who} failed first, then all {count} alike: {error}",
                who=name_of(first),
                count=count,
                error=error,
            )
        if count == 2:
            return Phrase("Same failure on both ranks: {error}", error=error)
        return Phrase("Same failure on all {count} ranks: {error}", count=count, error=error)
    if tied and not all_alike:
        return Phrase("{who} failed, in unknown order: {error}", who=describe_all(tied), error=error)
    if len(ranks_of(tied)) == 1:
        return Phrase("{who} and others failed alike: {error}", who=describe_all(tied), error=error)
    if tied:
        return Phrase("{who} failed alike: {error}", who=describe_all(tied), error=error)
    peers = (
        each for each in census.processes if each is not first and (each.errors or not each.is_anonymous)
    )
    if first.is_anonymous or census.lacks_rank_files or not any(peers):
        return Phrase("{who} failed: {error}", who=name_of(first), error=error)
    return Phrase("{who} failed first: {error}", who=name_of(first), error=error)


def _remark(census: Census, tied: Sequence[Process], alike: Sequence[Process]) -> str:
    if len(alike) > 1:
        failed = set(alike)
        machines = {_machine_of(each) for each in alike}
        spared = {_machine_of(each) for each in census.processes if each.is_member and each not in failed} - {
            None
        }
        if len(machines) == 1 and None not in machines and spared and not spared & machines:
            return Phrase(
                "Only the ranks of {node} failed, which points at that machine.", node=machines.pop()
            )
        return Phrase("The same failure on several ranks points at the code, the data or the environment.")
    if tied:
        return Phrase("The logs cannot tell which was first.")
    if census.lacks_rank_files and census.world > 1:
        return Phrase(
            "The console shows only some workers, so another may have failed sooner: open the log folder too."
        )
    return ""


def _machine_of(process: Process) -> str | None:
    return process.identity.host or process.node or None


def _trouble(end: ProcessEnd, error: SeenError, is_alone: bool) -> Trouble | None:
    for signature in filter(None, (each.signature for each in (error, end.sequel) if each)):
        if signature.trouble_if_alone and is_alone and end.process.steps:
            return signature.trouble_if_alone  # The same code ran well on other batches.
        if signature.trouble:
            return signature.trouble
    return "code" if error.event.signal in ("SIGSEGV", "SIGFPE") and error.places and is_alone else None


def tell_nan(situation: Situation, decision: Decision) -> Account:
    best = decision.hypothesis
    assert isinstance(best.seen, SeenStep)
    seen, step = best.seen, _describe_step(best.seen)
    raised = [end.error for end in situation.ends_of("own error")[:1] if end.error]
    headline = Phrase("The loss turned NaN at {step}", step=step)
    if best.pointer:
        headline = Phrase("{who} had the first NaN loss, at {step}", who=name_of(best.suspect), step=step)
    remark = ""
    if decision.tied:
        remark = Phrase(
            "{who} report it at the same step, so the logs cannot tell where it arose.",
            who=describe_all(decision.tied),
        )
    return Account(
        headline=headline,
        kind="nan",
        summary="\n".join([seen.line.message.strip()[:1000], *(each.event.summary for each in raised)]),
        evidence=[
            seen.evidence(Phrase("The first NaN loss, at {step}", step=step)),
            *(each.evidence(Phrase("The script's own check raised later")) for each in raised),
        ],
        remark=remark,
        step=seen.step.number,
    )


def _describe_step(seen: SeenStep) -> str:
    if seen.step.number is not None:
        return Phrase("step {step}", step=seen.step.number)
    if seen.step.epoch is not None:
        return Phrase("epoch {epoch}", epoch=f"{seen.step.epoch:g}")
    return Phrase("line {line}", line=seen.first)


def tell_exit(situation: Situation, decision: Decision) -> Account:
    """For a death that only a launcher, a scheduler or a shell reports."""
    best, seen = decision.hypothesis, decision.hypothesis.seen
    assert seen is not None
    if not isinstance(seen, Claim):
        headline = Phrase("A worker failed, but its own error is not in these logs")
        summary = seen.event.summary if isinstance(seen, SeenError) else ""
        return Account(headline=headline, kind="exit", summary=summary, evidence=[seen.evidence(headline)])
    exit_ = next(
        (each for each, _ in situation.job.exits if each.claim is seen), Exit(seen, seen.number("code"), None)
    )
    how, last_words = describe_exit(exit_), _last_words(situation.census, best.suspect, seen)
    who = describe_all(best.suspects) if best.suspects else name_of(best.suspect)
    is_known = exit_.signal is not None or exit_.code is not None
    kind: FailureKind = "signal" if exit_.signal in CRASHES else "killed" if exit_.signal else "exit"
    if seen.statement.kind == "oom":
        headline = _killed_for_memory(name_of(best.suspect))
    elif last_words and not exit_.signal:
        headline = Phrase(
            "{who} ended with {how}: {error}", who=who, how=how, error=shorten(last_words, HEADLINE_WIDTH)
        )
    elif is_known or best.suspect:
        headline = Phrase("{who} ended with {how}, and printed no traceback", who=who, how=how)
    else:
        headline = Phrase(
            "The launcher reports a failure: {error}", error=shorten(seen.message, HEADLINE_WIDTH)
        )
    is_unexplained = (
        exit_.signal == "SIGKILL" and seen.statement.kind != "oom" and not situation.census.claims("fault")
    )
    return Account(
        headline=headline,
        kind=seen.statement.kind or kind,
        summary="\n".join(filter(None, [last_words, how if is_known else "", _shorten_report(seen)])),
        evidence=[
            seen.evidence(
                Phrase("{who} is reported to have ended with {how}", who=name_of(best.suspect), how=how)
            )
        ],
        remark=Phrase(
            "SIGKILL most often comes from the kernel when the host runs out of memory; dmesg would show it."
        )
        if is_unexplained
        else "",
        trouble=seen.statement.trouble,
    )


def _killed_for_memory(who: str) -> Phrase:
    return Phrase("{who} was killed for running out of host memory", who=who)


def _shorten_report(claim: Claim) -> str:
    message, half = claim.line.message.strip(" *="), _LONGEST_REPORT // 2
    return message if len(message) < _LONGEST_REPORT else f"{message[:half]} … {message[-half:]}"


def _last_words(census: Census, process: Process | None, report: Claim) -> str:
    """What a process logged as an error just before it ended, such as the reason for an MPI_Abort."""
    lines = [line for track in process.tracks for line in track.lines[-_LAST_LINES:]] if process else []
    if process and not lines and (pid := process.identity.pid):
        lines = [line for track in census.tracks.values() for line in track.lines if thread_of(line) == pid][
            -1:
        ]
    logged = (
        line for line in reversed(lines) if line.prefix.level >= Level.ERROR and line is not report.line
    )
    # In a launcher's console the line before its report is its own, or any worker's.
    is_a_workers = not (report.launcher and report.launcher.per_node)
    line = next(logged, report.complaint if is_a_workers else None)
    return line.message.strip()[:1000] if line else ""


def tell_fault(situation: Situation, decision: Decision) -> Account:
    fault, suspect = decision.hypothesis.seen, decision.hypothesis.suspect
    assert isinstance(fault, Claim)
    error = shorten(fault.words, HEADLINE_WIDTH)
    if fault.statement.kind == "oom":
        headline = _killed_for_memory(name_of(suspect))
    elif suspect is None and fault.statement.trouble == "hardware":
        headline = Phrase("The machine failed: {error}", error=error)
    else:
        headline = Phrase("{who} failed: {error}", who=name_of(suspect), error=error)
    return Account(
        headline=headline,
        kind=fault.statement.kind or "killed",
        summary=fault.message,
        evidence=[system_reports(fault)],
        trouble=fault.statement.trouble,
    )


def system_reports(fault: Observation) -> Evidence:
    return fault.evidence(Phrase("The system reports: {message}", message=gist(fault)))
