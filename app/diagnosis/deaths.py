"""Rules for processes that died without a word, of which a launcher or the kernel tells."""

import re
from collections.abc import Callable
from typing import cast

from ..base.phrases import Phrase
from ..base.verdict import FailureKind
from ..parsers.events.signals import STOPPING
from ..parsers.lines.formats import Level
from .case import Case, Finding
from .processes import Exit, LauncherReport, Process
from .tracks import glog_id
from .wording import TITLE_WIDTH, describe_all, describe_exit, shorten


def reported_death(case: Case) -> Finding | None:
    """A launcher saw it fail, and neither its own log nor a signal to stop explains that."""
    exits = _telling_exits(case)
    if not exits:
        return None
    blamed = {each.process for each in case.blamed}
    suspect = min(exits, key=lambda each: (exits[each].signal is None, each not in blamed))
    exit_, others_erred = exits[suspect], case.with_role("cause")
    listed_only = (exit_.code, exit_.signal) == (None, None) and len(exits) > 1 and case.with_role("victim")
    if listed_only or (exit_.signal is None and any(each.anonymous for each in others_erred)):
        return None
    finding = _finding(case, suspect, exit_)
    rivals = [each for each in exits if bool(exits[each].signal) == bool(exit_.signal)]
    finding.tied = rivals if len(rivals) > 1 else ()
    if finding.tied and finding.kind != "oom" and len({describe_exit(exits[each]) for each in rivals}) == 1:
        finding.headline = _ended_quietly(describe_all(rivals), exit_)
    named = suspect.rank is not None and "rank" not in suspect.inferred and not exit_.report.track.pasted
    complete = (
        not (case.missing_ranks and case.has_file_for_each_rank)
        and len(case.blamed) == 1
        and not case.sees_only_echoes
    )
    own_signal = exit_.signal not in (None, "SIGABRT") and not finding.tied and not others_erred
    if named and complete and own_signal and case.with_role("victim", "stopped"):
        finding.confidence = "high"
    return finding


def _telling_exits(case: Case) -> dict[Process, Exit]:
    exits = {each: each.exit for each in case.processes if each.exit and _died_unexplained(each)}

    def keep(wanted: Callable[[Exit], object]) -> dict[Process, Exit]:
        return {process: exit_ for process, exit_ in exits.items() if wanted(exit_)}

    exits = keep(lambda each: each.code or each.signal) or exits
    if any(each.anonymous for each in case.with_role("victim")):
        # These are the ways that victims end, and some victims' messages bear no name.
        exits = keep(
            lambda each: (
                each.signal not in (None, "SIGABRT") or (each.signal is None and each.code not in (None, 1))
            )
        )
    if keep(lambda each: each.report.fact.statement.id == "mpich-exit"):
        exits = keep(lambda each: each.signal != "SIGKILL") or exits  # Intel MPI cleans up with SIGKILL.
    return exits


def _died_unexplained(process: Process) -> bool:
    exit_ = process.exit
    if exit_ is None or exit_.code == 0 or exit_.signal in STOPPING:
        return False
    if exit_.signal == "SIGKILL" and process.told_to_stop:
        return False
    return process.lead is None or (
        process.doubtful and exit_.signal is not None and process.lead.event.signal is None
    )


def unexplained_exit(case: Case) -> Finding | None:
    """Something failed, and that is all that the logs say."""
    ends = [
        Exit(each, None, each.fact.number("code"), None)
        for each in case.reports("end")
        if each.fact.number("code")
    ]
    exits = case.bad_exits or ([] if case.attribution.exits else ends)
    if not exits:
        return _launcher_raised(case)
    exit_ = min(exits, key=lambda each: (each.signal is None, each.code is None))
    finding = _finding(case, exit_.process, exit_)
    finding.confidence = "low"
    return finding


def _launcher_raised(case: Case) -> Finding | None:
    for sighting in case.attribution.of_launchers[-1:]:
        if not any(step.line.number > sighting.event.last for step in sighting.track.progress[-1:]):
            headline = Phrase("A worker failed, but its own error is not in these logs")
            summary, evidence = sighting.event.summary, [sighting.evidence(headline)]
            return Finding(
                outcome="failed",
                headline=headline,
                confidence="low",
                kind="exit",
                summary=summary,
                sighting=sighting,
                evidence=evidence,
            )
    return None


def _ended_quietly(who: str, exit_: Exit) -> str:
    return Phrase("{who} ended with {how}, and printed no traceback", who=who, how=describe_exit(exit_))


def _finding(case: Case, suspect: Process | None, exit_: Exit) -> Finding:
    how, who = describe_exit(exit_), suspect.name if suspect else Phrase("A process")
    kind: FailureKind = "killed" if exit_.signal == "SIGKILL" else "signal" if exit_.signal else "exit"
    where = exit_.report.evidence(Phrase("{who} is reported to have ended with {how}", who=who, how=how))
    last_words = _last_error_line(case, suspect) if suspect else ""
    finding = Finding(
        outcome="failed",
        headline=_ended_quietly(who, exit_),
        confidence="medium",
        kind=kind,
        summary="\n".join(
            filter(
                None, [last_words, how if exit_.code or exit_.signal else "", _shorten_report(exit_.report)]
            )
        ),
        suspect=suspect,
        where=where,
        evidence=[where],
    )
    if "Out Of Memory" in exit_.report.message:
        finding.kind, finding.trouble, finding.headline = "oom", "memory", _killed_for_memory(who)
    elif exit_.signal == "SIGKILL":
        finding.remark = Phrase(
            "SIGKILL most often comes from the kernel when the host runs out of memory; dmesg would show it."
        )
    if suspect is not None:
        suspect.role = "cause" if exit_.signal not in (None, "SIGKILL") else "silent"
    return finding


def _killed_for_memory(who: str) -> str:
    return Phrase("{who} was killed for running out of host memory", who=who)


def _shorten_report(report: LauncherReport) -> str:
    message = report.message
    return message if len(message) < 300 else f"{message[:150]} … {report.fact.line.message[-150:]}"


def _last_error_line(case: Case, process: Process) -> str:
    """What it logged as an error just before it ended, such as the reason for an MPI_Abort."""
    lines = [line for track in process.tracks for line in track.lines[-3:]]
    if not lines and process.pid is not None:
        lines = [line for track in case.tracks for line in track.lines if glog_id(line) == process.pid][-1:]
    return next(
        (line.message.strip()[:1000] for line in reversed(lines) if line.prefix.level >= Level.ERROR), ""
    )


def machine_fault(case: Case) -> Finding | None:
    """The kernel or the scheduler reports a fault, in a job that did not end well."""
    faults = case.reports("fault")
    ended_badly = bool(case.bad_exits or case.with_role("victim", "stopped", "cause"))
    only_evidence = not (ended_badly or case.ranks or any(track.progress for track in case.tracks))
    for report in sorted(faults, key=lambda each: _struck(case, each) is None):
        suspect = _struck(case, report)
        ends_the_steps = (
            report.track.progress and report.track.progress[-1].line.number < report.fact.line.number
        )
        in_job_log = ends_the_steps or report.fact.statement.id.startswith(("slurm", "mpirun"))
        if (suspect is not None and suspect.done is None) or in_job_log or only_evidence:
            if suspect is not None:
                suspect.role = "cause"
            elif case.with_role("victim") and case.ranks:
                continue  # Silence names the rank, and the fault is added to its evidence.
            return _fault_finding(report, suspect)
    return None


def _struck(case: Case, report: LauncherReport) -> Process | None:
    fact = report.fact
    process = case.census.directory.by_id(case.census.nodes[report.track], fact.number("pid"))
    if process is None and "bus" in fact.fields:
        bus = fact.fields["bus"].replace(":", "").lower() + "0"
        users = {
            each.fact.number("rank")
            for each in case.reports("identity")
            if each.fact.fields.get("bus", "").zfill(5) == bus
        }
        process = next((each for each in case.ranks if {each.rank} == users), None)
    return process


def _fault_finding(report: LauncherReport, suspect: Process | None) -> Finding:
    where = report.evidence(Phrase("The system reports: {message}", message=shorten(report.message)))
    error = shorten(re.sub(r"^.{0,200}?(?:kernel|error): |^\[[\d. ]+\] ", "", report.message), TITLE_WIDTH)
    if report.fact.statement.kind == "oom":
        headline = _killed_for_memory(suspect.name if suspect else Phrase("A process"))
    elif suspect is None and report.fact.statement.trouble == "code":
        headline = Phrase("{who} failed: {error}", who=Phrase("A process"), error=error)
    elif suspect is None:
        headline = Phrase("The machine failed: {error}", error=error)
    else:
        headline = Phrase("{who} failed first: {error}", who=suspect.name, error=error)
    kind = cast(FailureKind, report.fact.statement.kind or "killed")
    return Finding(
        outcome="failed",
        headline=headline,
        confidence="medium",
        kind=kind,
        summary=report.message,
        suspect=suspect,
        where=where,
        evidence=[where],
        trouble=report.fact.statement.trouble,
    )


def add_faults(case: Case, finding: Finding) -> None:
    """A fault beside a failure says what kind of trouble it is, if it can be about the same process."""
    for report in case.reports("fault")[:3]:
        struck, statement = _struck(case, report), report.fact.statement
        if finding.summary == report.message or (struck is not None and struck is not finding.suspect):
            continue
        fits = (
            finding.kind in ("killed", "exit")
            if statement.kind == "oom"
            else finding.trouble in (None, "network")
        )
        if (
            struck is not None
            or (fits and finding.suspect is not None and finding.suspect.role != "cause")
            or (fits and finding.kind == "killed")
        ):
            finding.trouble = statement.trouble or finding.trouble
            finding.summary = f"{finding.summary}\n{report.message}"
            if statement.kind == "oom":
                finding.kind, finding.remark = "oom", ""
        finding.evidence.append(
            report.evidence(Phrase("The system reports: {message}", message=shorten(report.message)))
        )
