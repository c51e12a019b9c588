"""Rules for jobs that are stuck."""

from collections import Counter

from ..base.phrases import Phrase
from ..base.verdict import Evidence
from ..parsers.lines.formats import Level
from ..parsers.stacks.model import Stack
from .case import Case, Finding
from .processes import Process, Sighting
from .roles import kind_of
from .wording import describe_all, describe_stack, short_name

_FEWEST_RETRIES = 8


def odd_stack_out(case: Case) -> Finding | None:
    """Most ranks of a stuck job wait in a collective. The one that does not is what they wait for."""
    dumps = {each: dump for each in case.processes if (dump := _last_dump(each))}
    if not dumps or any(each.done for each in dumps):
        return None
    outside = [
        each for each, dump in dumps.items() if not any(map(case.folder.in_collective, dump.event.stacks))
    ]
    mains = Counter(_key(dump.event.stacks[0]) for dump in dumps.values())
    rare = [
        each
        for each, dump in dumps.items()
        if 2 * mains[_key(dump.event.stacks[0])] < max(mains.values()) + 1
    ]
    odd = outside if 0 < len(outside) < len(dumps) else rare if len(mains) > 1 else []
    if len(odd) > 1:
        odd = [each for each in odd if each in rare] or odd
    process = odd[0] if odd else next(iter(dumps))
    dump = dumps[process]
    common = {
        _key(stack)
        for each, other in dumps.items()
        if each not in odd and odd
        for stack in other.event.stacks
    }
    stacks = [stack for stack in dump.event.stacks if _key(stack) not in common and odd] or dump.event.stacks[
        :1
    ]
    stacks.sort(key=lambda stack: any("join" in frame.symbol for frame in stack.frames[:6]))
    place = short_name(describe_stack(stacks[0], 1))
    timed_out = any(each.lead and kind_of(each.lead.event) == "hang" for each in case.with_role("victim"))
    finding = Finding(
        outcome="failed" if timed_out or case.bad_exits else "hung",
        headline=Phrase("Hung, not crashed: waiting in {place}", place=place),
        confidence="medium",
        kind="hang",
        summary="\n".join(describe_stack(stack, 4) for stack in stacks[:3]),
        sighting=dump,
        where=Evidence(text="", file=dump.track.file, line=(stacks[0].shown or stacks[0].frames)[0].lines[0]),
    )
    if odd:
        finding.suspect, finding.tied = process, odd if len(odd) > 1 else ()
        finding.headline = Phrase(
            "{who} hangs in {place}, unlike the others", who=describe_all(odd), place=place
        )
        complete = (
            len(dumps) >= max(3, case.world) and process.rank is not None and "rank" not in process.inferred
        )
        finding.confidence = (
            "high" if complete and odd == outside and len(odd) == 1 and not case.bad_exits else "medium"
        )
        for each in dumps:
            each.role = "cause" if each in odd else "victim"
        other = next(each for each in dumps if each not in odd)
        text = Phrase(
            "{who} is waiting in {place}", who=other.name, place=describe_stack(dumps[other].event.stacks[0])
        )
        finding.evidence.append(dumps[other].evidence(text))
    elif len(dumps) == 1:
        finding.suspect = process if outside else None
        if any(
            "Reader" in frame.symbol or "ataloader" in frame.location.lower()
            for frame in stacks[0].frames[:12]
        ):
            finding.headline, finding.trouble = (
                Phrase("Hung waiting for data, not crashed: in {place}", place=place),
                "data",
            )
    elif len(mains) == 1 or not outside:
        finding.headline = Phrase(
            "All {count} dumped processes wait in {place}", count=len(dumps), place=place
        )
    finding.evidence.insert(
        0,
        dump.evidence(
            Phrase("{who} is waiting in {place}", who=process.name, place=describe_stack(stacks[0]))
        ),
    )
    return finding


def _last_dump(process: Process) -> Sighting | None:
    """A dump that steps follow in the same log caught no hang."""
    dumps = [each for each in process.sightings if each.event.form == "dump" and each.event.stacks]
    if not dumps or any(step.line.number > dumps[-1].event.last for step in dumps[-1].track.progress[-1:]):
        return None
    return dumps[-1]


def _key(stack: Stack) -> tuple[str, ...]:
    return tuple(frame.symbol for frame in stack.shown[:6])


def told_of_a_timeout(case: Case) -> Finding | None:
    """NCCL's watchdog tells every rank of a timeout, so this shows one even if the victim's log is absent."""
    if case.reports("done"):
        return None
    for report in case.reports("lag"):
        line = report.fact.line
        went_on = any(step.line.number > line.number for step in report.track.progress[-1:])
        if line.prefix.level >= Level.ERROR and not went_on:
            headline = Phrase("A collective timed out, but the rank that waited is not in these logs")
            evidence = report.evidence(headline)
            return Finding(
                outcome="hung",
                headline=headline,
                confidence="low",
                kind="hang",
                summary=report.message,
                where=evidence,
                evidence=[evidence],
            )
    return None


def waiting_for_peers(case: Case) -> Finding | None:
    """Retries are harmless at start-up, unless they are how the log ends."""
    for track in case.tracks:
        waits = [fact for fact in track.facts if fact.says == "waiting"]
        if (
            len(waits) >= _FEWEST_RETRIES
            and track.ordinary_lines_after(waits[-1].line.number) == 0
            and not track.progress
        ):
            where = next(each for each in reversed(case.reports("waiting")) if each.track is track)
            evidence = where.evidence(Phrase("The log ends in retries to reach a peer"))
            return Finding(
                outcome="hung",
                headline=Phrase("Stuck at start-up, waiting for peers"),
                confidence="low",
                kind="hang",
                summary="\n".join(dict.fromkeys(fact.line.message.strip()[:1000] for fact in waits[-2:])),
                where=evidence,
                evidence=[evidence],
                trouble="network",
            )
    return None


def stalled_while_watched(case: Case) -> Finding | None:
    if case.stalled_seconds is None or (case.processes and any(each.done for each in case.processes)):
        return None
    # No time in it, so that the headline does not change while the stall lasts.
    headline = Phrase("Stalled: the logs have been still for far longer than is usual for this run")
    summary = Phrase("No new line for {seconds} s", seconds=round(case.stalled_seconds))
    remark = Phrase("To find the rank, save `py-spy dump` of each process in the log folder.")
    return Finding(
        outcome="hung", headline=headline, confidence="low", kind="hang", summary=summary, remark=remark
    )
