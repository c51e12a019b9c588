"""Rules for jobs that were stopped from outside."""

from ..base.phrases import Phrase
from ..parsers.events.signals import STOPPING, describe_signal, name_signal
from .case import Case, Finding
from .processes import LauncherReport, Sighting
from .roles import kind_of, meaning
from .wording import TITLE_WIDTH, describe_all, shorten, title

_GRACE_SECONDS = 5


def interrupted_from_outside(case: Case) -> Finding | None:
    """A user or a scheduler signalled the job, and nothing had failed by then."""
    signals: list[LauncherReport | Sighting] = [*case.reports("signalled")]
    signals += [
        each.lead for each in case.processes if each.lead and meaning(each.lead.event) == "interrupted"
    ]
    if not signals:
        return None
    first = min(signals[:64], key=lambda one: sum(case.clocks.precedes(other, one) for other in signals[:64]))
    if _failed_before(case, first):
        return None
    # A scheduler's reason says more than the signal that it led to.
    reason = next(
        (each for each in signals if isinstance(each, LauncherReport) and each.fact.statement.trouble), first
    )
    finding = _finding(case, reason)
    clear = (
        isinstance(reason, LauncherReport)
        and reason.fact.statement.launcher == "paddle"
        and not reason.track.pasted
    )
    finding.confidence = "high" if clear and not case.with_role("cause") and not finding.remark else "medium"
    return finding


def _failed_before(case: Case, signal: LauncherReport | Sighting) -> bool:
    clocks = case.clocks
    if any(clocks.precedes(each.report, signal) for each in case.bad_exits):
        return True
    if any(each.fact.statement.id == "slurm-node-failure" for each in case.reports("fault")):
        return True
    for process in case.with_role("cause", "victim"):
        if process.lead is None or process.doubtful or clocks.precedes(signal, process.lead):
            continue
        event = process.lead.event
        if (
            meaning(event) == "cause"
            and clocks.when(process.lead).earliest + 1 < clocks.when(signal).earliest
        ):
            return True
        if meaning(event) == "cause" and (clocks.precedes(process.lead, signal) or event.form != "signal"):
            return True
        long_before = clocks.when(process.lead).latest + _GRACE_SECONDS < clocks.when(signal).earliest
        if long_before or (kind_of(event) == "hang" and clocks.precedes(process.lead, signal)):
            return True
    return False


def only_stopped(case: Case) -> Finding | None:
    """Every process that says anything got a signal to stop, before anyone lost a peer."""
    stops: list[Sighting | LauncherReport] = [each.lead for each in case.with_role("stopped") if each.lead]
    stops += [each.report for each in case.attribution.exits if each.signal in STOPPING]
    if not stops or case.bad_exits:
        return None
    first = min(stops, key=lambda each: case.clocks.when(each).latest)
    victims = [each.lead for each in case.with_role("victim") if each.lead]
    if victims:
        accounted = not case.with_role("fine") and not case.missing_ranks and len(case.ranks) > 1
        limit = case.clocks.when(first).earliest - 1
        sooner = any(
            kind_of(each.event) == "hang"
            or meaning(each.event) == "either"
            or case.clocks.when(each).earliest < limit
            for each in victims
        )
        if sooner or not accounted:
            return None
    finding = _finding(case, first)
    finding.confidence = "low" if victims or case.missing_ranks or case.with_role("fine") else "medium"
    return finding


def _finding(case: Case, reason: LauncherReport | Sighting) -> Finding:
    if isinstance(reason, LauncherReport):
        signal = name_signal(reason.fact.fields.get("signal"))
        how, summary = describe_signal(signal) if signal else _slurms_words(reason), reason.message
        trouble = reason.fact.statement.trouble
    else:
        signal = reason.event.signal or name_signal(reason.event.fields.get("signal"))
        how, summary, trouble = (
            describe_signal(signal) if signal else title(reason.event),
            reason.event.summary,
            None,
        )
    where = reason.evidence(Phrase("Nothing had failed when the job was told to stop: {how}", how=how))
    heard = next((each.lead for each in case.with_role("stopped") if each.lead), None)
    if heard is not None and heard is not reason:
        summary = f"{summary}\n{heard.event.summary}"
    finding = Finding(
        outcome="interrupted",
        headline=Phrase("Stopped from outside: {how}", how=how),
        confidence="medium",
        kind="killed",
        summary=summary,
        sighting=reason if isinstance(reason, Sighting) else None,
        where=where,
        evidence=[where],
        trouble=trouble,
    )
    _note_earlier_stall(case, finding, reason)
    for process in case.with_role("cause", "victim", "fine"):
        if not process.done and not process.anonymous:
            process.role = "stopped"
    return finding


def _slurms_words(report: LauncherReport) -> str:
    _, due, why = report.message.partition("DUE TO ")
    return shorten(f"CANCELLED {due}{why}" if due else report.message.rpartition("*** ")[2], TITLE_WIDTH)


def _note_earlier_stall(case: Case, finding: Finding, reason: LauncherReport | Sighting) -> None:
    """Someone who stops a job that has long been still wants to know where it stood."""
    longest = max(case.processes, key=lambda each: len(each.steps), default=None)
    steps = longest.steps[-8:] if longest else []
    times = [time for track, step in steps if (time := track.time_of(step.line)) is not None]
    if len(times) < 4 or longest is None:
        return
    still = case.clocks.when(reason).earliest - times[-1] - case.clocks.shifts.get(longest.node, 0)
    if not max(10, 20 * (times[-1] - times[0]) / (len(times) - 1)) < still < 1800:
        return
    finding.remark = Phrase("The job had made no step for {seconds} s by then.", seconds=round(still))
    stopped = [each for each in case.with_role("stopped") if each.lead and each.lead.event.form == "signal"]
    apart = [
        each
        for each in stopped
        if each.lead and not any(map(case.folder.in_collective, each.lead.event.stacks))
    ]
    if apart and 2 * len(apart) < len(stopped) and apart[0].lead:
        text = Phrase("{who} was outside the collective that the others waited in", who=describe_all(apart))
        finding.evidence.append(apart[0].lead.evidence(text))
