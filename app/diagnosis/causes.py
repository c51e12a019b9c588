"""Rules for processes that failed by an error of their own, and for the order among them."""

import re
from collections.abc import Sequence

from ..base.phrases import Phrase
from ..base.verdict import Confidence, Evidence
from .case import Case, Finding, ranks_of
from .nameless import DEVICE_ASSERTED
from .processes import Process, Sighting
from .roles import kind_of, meaning
from .wording import describe_all, gist, title

_VARYING = re.compile(r"0x[0-9a-f]+|\d+")
_MOST_EVIDENCE = 4


def sure_error(case: Case) -> Finding | None:
    """Causes come before victims, whatever the clocks say."""
    causes = [each for each in case.with_role("cause") if each.lead and not each.doubtful]
    explained = [each for each in causes if each.lead and meaning(each.lead.event) != "symptom"]
    return blame(case, _without_loose_assertions(explained) or causes) if causes else None


def _without_loose_assertions(causes: list[Process]) -> list[Process]:
    """A kernel's assertion names no rank, and is no rival to the ranks that report it."""
    events = {each: each.lead.event for each in causes if each.lead}
    if not any(DEVICE_ASSERTED in event.summary for each, event in events.items() if not each.anonymous):
        return causes
    return [
        each
        for each, event in events.items()
        if not (each.anonymous and event.has_signature("kernel-assertion"))
    ]


def doubtful_error(case: Case) -> Finding | None:
    """An error that may have been caught counts once nothing better explains the end."""
    causes = [each for each in case.with_role("cause") if each.lead]
    if not causes:
        return None
    finding = blame(case, causes)
    finding.confidence = "medium" if case.bad_exits or case.with_role("victim") else "low"
    return finding


def blame(case: Case, causes: Sequence[Process]) -> Finding:
    leads = {each: each.lead for each in causes if each.lead}
    first, tied = _order(case, leads)
    lead = leads[first]
    alike = [each for each in leads if _likeness(leads[each]) == _likeness(lead)]
    error = gist(lead.event)
    finding = Finding(
        outcome="failed",
        headline=_headline(case, first, tied, alike, title(lead.event)),
        confidence=_confidence(case, first, lead, len(leads), tied),
        kind=kind_of(lead.event),
        summary=_summary(first, lead),
        suspect=first,
        sighting=lead,
        tied=tied if len(tied) > 1 else (),
        trouble=lead.event.signature.trouble if lead.event.signature else None,
        evidence=[
            lead.evidence(Phrase("{who} failed by an error of its own: {error}", who=first.name, error=error))
        ],
    )
    if lead.event.earlier and lead.event.form == "traceback":
        finding.evidence.append(
            Evidence(
                text=Phrase(
                    "The same traceback also holds: {error}",
                    error=lead.event.earlier.partition("\n")[0][:200],
                ),
                file=lead.track.file,
                line=lead.event.first,
            )
        )
    for other in [each for each in leads if each is not first][:_MOST_EVIDENCE]:
        if other in tied:
            text = Phrase(
                "{who} failed too, and the logs do not order the two: {error}",
                who=other.name,
                error=gist(leads[other].event),
            )
        else:
            text = Phrase("{who} failed later: {error}", who=other.name, error=gist(leads[other].event))
        finding.evidence.append(leads[other].evidence(text))
    if case.sees_only_echoes and case.world > 1:
        finding.remark = Phrase(
            "Paddle's console shows only some workers, so another may have failed sooner: "
            "open the log folder too."
        )
    if len(tied) > 1 and len(alike) == 1:
        finding.remark = Phrase("The logs cannot tell which was first.")
    if len(alike) > 1:
        finding.remark = Phrase(
            "The same failure on several ranks points at code, data or environment, not at one machine."
        )
    if lead.event.has_signature("shape-mismatch") and len(alike) == 1 and first.steps:
        finding.trouble = "data"  # The same code ran well on other batches.
    if finding.trouble is None and lead.event.signal in ("SIGSEGV", "SIGFPE"):
        finding.trouble = "code" if lead.event.stacks and len(alike) == 1 else None
    return finding


def _order(case: Case, leads: dict[Process, Sighting]) -> tuple[Process, list[Process]]:
    """The best candidate, and all that may have been first."""
    clocks = case.clocks
    times = {each: clocks.when(lead) for each, lead in leads.items()}
    soonest = min(leads, key=lambda each: times[each].latest)
    limit = times[soonest].latest
    tied = [
        each
        for each, lead in leads.items()
        if each is soonest or times[each].earliest < limit + clocks.skew(lead.track, leads[soonest].track)
    ]
    blamed = {each.process for each in case.blamed}
    one_file = len({leads[each].track.file for each in tied}) == 1
    one_error = len({_likeness(leads[each]) for each in tied}) == 1

    def likelihood(process: Process) -> tuple[object, ...]:
        lead = leads[process]
        timed = times[process].latest - times[process].earliest <= 1
        lingered = any(meaning(each.event) == "stopped" for each in process.sightings) or bool(
            process.told_to_stop
        )
        return (
            one_error and process.anonymous,
            lead.event.first if one_file and not (one_error and blamed) else 0,
            times[process].earliest if timed else times[process].latest if not one_error else float("inf"),
            lingered,
            process not in blamed,
            process.rank or 0,
        )

    return min(tied, key=likelihood), tied


def _likeness(lead: Sighting) -> object:
    event = lead.event
    if event.form == "signal":
        return event.signal, tuple(frame.symbol for stack in event.stacks[:1] for frame in stack.shown[:3])
    return _VARYING.sub("0", event.summary[:100])


def _headline(case: Case, first: Process, tied: list[Process], alike: list[Process], error: str) -> str:
    if len(alike) > 1 and len(alike) >= case.world > 1 and case.world_is_known:
        if len(tied) > 1 and case.world == 2:
            return Phrase("Same failure on both ranks: {error}", error=error)
        if len(tied) > 1:
            return Phrase("Same failure on all {count} ranks: {error}", count=case.world, error=error)
        return Phrase(
            "{who} failed first, then all {count} alike: {error}",
            who=first.name,
            count=case.world,
            error=error,
        )
    if len(tied) > 1 and set(tied) <= set(alike):
        if len(ranks_of(tied)) == 1:
            return Phrase("{who} and others failed alike: {error}", who=describe_all(tied), error=error)
        return Phrase("{who} failed alike: {error}", who=describe_all(tied), error=error)
    if len(tied) > 1:
        return Phrase(
            "{who} failed, in unknown order: {error}",
            who=describe_all(tied),
            error=error,
        )
    if len(case.processes) == 1 or first.anonymous or case.sees_only_echoes:
        return Phrase("{who} failed: {error}", who=first.name, error=error)
    return Phrase("{who} failed first: {error}", who=first.name, error=error)


def _summary(process: Process, lead: Sighting) -> str:
    """A lone line, such as a kernel's assertion, is completed by the exception that it leads to."""
    summary = lead.event.summary or gist(lead.event)
    if lead.event.form == "line" or meaning(lead.event) == "symptom":
        later = (
            each.event
            for each in process.sightings
            if each.track is lead.track and each.event.first > lead.event.first
        )
        sequel = next(
            (each for each in later if each.form != "line" and meaning(each) in ("cause", "symptom")), None
        )
        if sequel is not None and sequel.summary:
            return f"{summary}\n{sequel.summary}"
    return summary


def _confidence(case: Case, first: Process, lead: Sighting, causes: int, tied: list[Process]) -> Confidence:
    if len(tied) > 1:
        return "medium" if len({_likeness(each.lead) for each in tied if each.lead}) == 1 else "low"
    if meaning(lead.event) != "cause" or lead.event.handling == "unsure":
        return "medium" if meaning(lead.event) == "symptom" else "low"
    if lead.event.has_signature("collectives-differ"):
        return "medium"  # The rank that notices need not be the one that strayed.
    named = first.rank is not None and "rank" not in first.inferred
    others = [each for each in case.processes if each is not first]
    borne_out = bool(case.bad_exits) or any(each.role in ("victim", "stopped") for each in others)
    rival = any(each.role == "fine" and each.exit.code != 0 for each in others if each.exit)
    unseen = (case.missing_ranks and case.has_file_for_each_rank) or case.sees_only_echoes
    stopped_sooner = any(
        each.lead
        and each.role in ("victim", "stopped")
        and case.clocks.when(each.lead).latest + 5 < case.clocks.when(lead).earliest
        for each in others
    )
    certain = (
        named and borne_out and causes == 1 and not (rival or unseen or stopped_sooner or lead.track.pasted)
    )
    # A process can outlive a thread, so only its victims prove that it did not.
    return "high" if certain and (lead.event.handling != "thread" or case.with_role("victim")) else "medium"
