"""Rules for processes that died without a word, of which a launcher or the kernel tells."""

from ..parsers.incidents.signals import STOPPING
from ..phrases import Phrase
from ..verdict import FailureKind
from .case import Case, Finding
from .processes import Exit, Process, Report
from .wording import describe_exit, shorten


def reported_death(case: Case) -> Finding | None:
    """A launcher saw it fail, and neither its own log nor a signal to stop explains that."""
    dead = [each for each in case.processes if _died_unexplained(each)]
    # Without a status, "aborted" may be said of a victim whose message is lost.
    dead = [each for each in dead if each.exit and (each.exit.code or each.exit.signal)] or dead
    unnamed_victims = any(each.anonymous for each in case.with_role("victim"))
    dead = [
        each
        for each in dead
        if not (
            unnamed_victims
            and each.exit
            and each.exit.signal in (None, "SIGABRT")
            and each.exit.code in (None, 1, -6)
        )
    ]
    if not dead:
        return None
    # Intel MPI cleans up with SIGKILL.
    odd = [each for each in dead if each.exit and each.exit.signal != "SIGKILL"]
    if odd and dead[0].exit and dead[0].exit.report.fact.statement.id == "mpich-exit":
        dead = odd
    blamed = [each.process for each in case.blamed]
    suspect = min(dead, key=lambda each: (not (each.exit and each.exit.signal), each not in blamed))
    if suspect.exit is None or (
        suspect.exit.signal is None
        and any(each.lead for each in case.with_role("cause") if each is suspect or each.anonymous)
    ):
        return None
    rivals = [each for each in dead if each.exit and bool(each.exit.signal) == bool(suspect.exit.signal)]
    finding = _finding(case, suspect, suspect.exit)
    finding.tied = rivals if len(rivals) > 1 else ()
    certain = (
        suspect.rank is not None
        and "rank" not in suspect.inferred
        and not finding.tied
        and suspect.exit.signal
    )
    complete = not (case.missing_ranks and case.has_file_for_each_rank) and len(case.blamed) == 1
    if certain and complete and suspect.exit.signal != "SIGABRT" and not suspect.exit.report.track.pasted:
        finding.confidence = (
            "high" if case.with_role("victim", "stopped") and not case.with_role("cause") else "medium"
        )
    return finding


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
        return None
    exit_ = min(exits, key=lambda each: (each.signal is None, each.code is None))
    finding = _finding(case, exit_.process, exit_)
    finding.confidence = "low"
    return finding


def _finding(case: Case, suspect: Process | None, exit_: Exit) -> Finding:
    how, who = describe_exit(exit_), suspect.name if suspect else Phrase("A process")
    kind: FailureKind = "killed" if exit_.signal == "SIGKILL" else "signal" if exit_.signal else "exit"
    where = exit_.report.evidence(Phrase("{who} is reported to have ended with {how}", who=who, how=how))
    last_words = _last_error_line(suspect)
    finding = Finding(
        outcome="failed",
        headline=Phrase("{who} ended with {how}, and printed no traceback", who=who, how=how),
        confidence="medium",
        kind=kind,
        summary="\n".join(filter(None, [last_words, how, shorten_report(exit_.report)])),
        suspect=suspect,
        where=where,
        evidence=[where],
    )
    if "Out Of Memory" in exit_.report.message:
        finding.kind, finding.trouble = "oom", "memory"
    elif exit_.signal == "SIGKILL":
        finding.remark = Phrase(
            "SIGKILL most often comes from the kernel when the host runs out of memory; dmesg would show it."
        )
    if suspect is not None:
        suspect.role = "cause" if exit_.signal not in (None, "SIGKILL") else "silent"
    return finding


def shorten_report(report: Report) -> str:
    message = report.message
    return message if len(message) < 300 else f"{message[:150]} … {report.fact.line.message[-150:]}"


def _last_error_line(process: Process | None) -> str:
    """What it logged as an error just before it ended, such as the reason for an MPI_Abort."""
    lines = [line for track in (process.tracks if process else ()) for line in track.lines[-3:]]
    return next((line.message.strip()[:1000] for line in reversed(lines) if line.prefix.level >= 4), "")


def machine_fault(case: Case) -> Finding | None:
    """The kernel or the scheduler reports a fault, in a job that did not end well."""
    faults = case.reports("fault")
    ended_badly = bool(case.bad_exits or case.with_role("victim", "stopped", "cause"))
    only_evidence = not any(track.progress for track in case.tracks)
    for report in sorted(faults, key=lambda each: _struck(case, each) is None):
        suspect = _struck(case, report)
        in_job_log = report.fact.statement.id.startswith(("slurm", "mpirun"))
        if (
            suspect is not None
            and suspect.done is None
            or in_job_log
            or (only_evidence and not ended_badly and not case.ranks)
        ):
            if suspect is not None:
                suspect.role = "cause"
            elif case.with_role("victim") and case.ranks:
                continue  # Silence names the rank, and the fault is added to its evidence.
            return _fault_finding(report, suspect)
    return None


def _struck(case: Case, report: Report) -> Process | None:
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


def _fault_finding(report: Report, suspect: Process | None) -> Finding:
    where = report.evidence(Phrase("The system reports: {message}", message=shorten(report.message)))
    if suspect is None:
        headline = Phrase(
            "The job was struck by a fault of its machine: {message}", message=shorten(report.message)
        )
    else:
        headline = Phrase("{who} failed first: {error}", who=suspect.name, error=shorten(report.message))
    kind: FailureKind = report.fact.statement.kind or "killed"  # type: ignore[assignment]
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
