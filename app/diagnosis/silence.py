"""Rules for jobs in which all who speak are victims, or were stopped."""

from collections import Counter

from ..base.phrases import Phrase
from ..base.verdict import Evidence
from ..parsers.events.model import read_field
from .attribution import read_ranks
from .case import Case, Finding, ranks_of
from .causes import blame
from .processes import Process, Sighting
from .roles import kind_of, meaning
from .wording import describe_all, list_ranks, title


def only_victims(case: Case) -> Finding | None:
    """Every error is a reaction, so look for a rank that kept quiet or left no log."""
    leads = {each: each.lead for each in case.with_role("victim") if each.lead}
    if not leads:
        return None
    waited = [lead for lead in leads.values() if kind_of(lead.event) == "hang"]
    stated = [lead for lead in leads.values() if lead.event.signature and lead.event.form != "signal"]
    lead = min(
        waited or stated or leads.values(),
        key=lambda each: (-min(len(each.event.stacks), 2), case.clocks.when(each).latest),
    )
    suspects, reasons = _suspects(case, list(leads.values()), bool(waited))
    if all(meaning(each.event) == "either" for each in leads.values()) and (
        len(suspects) != 1 or len(leads) < 2
    ):
        finding = blame(case, list(leads))
        for process in leads:
            process.role = "cause"
        finding.confidence = "low"
        return finding
    finding = Finding(
        outcome="failed",
        headline="",
        confidence="low",
        kind="hang" if waited else "exception",
        summary=lead.event.summary,
        sighting=lead,
        evidence=reasons,
    )
    _name_suspects(case, finding, suspects, title(lead.event), bool(reasons))
    if finding.suspect is not None and not waited:
        finding.kind = "exit" if finding.suspect.done else "killed"
    if finding.suspect is None and len(leads) > 1:
        finding.remark = Phrase("The order among these ranks is unproven.")
    if finding.suspect is None and lead.event.has_signature("parameter-server-lost"):
        finding.remark = Phrase(
            "The order is unproven, and the likely culprit, a parameter server, is not in these logs."
        )
        finding.evidence.append(
            lead.evidence(Phrase("This call to a parameter server failed: read serverlog.N"))
        )
    if finding.suspect is None and len(leads) > 1:
        early = min(leads, key=lambda each: case.clocks.when(leads[each]).latest)
        finding.evidence.append(
            leads[early].evidence(Phrase("{who} is the earliest victim by the clocks", who=early.name))
        )
    return finding


def _suspects(case: Case, leads: list[Sighting], waited: bool) -> tuple[list[Process], list[Evidence]]:
    if named := _named_as_lagging(case, leads):
        return named
    if case.sees_only_echoes:
        return [], []
    servers = any(each.event.has_signature("parameter-server-lost") for each in leads)
    members = [each for each in case.processes if each.rank is not None or each.label]
    quiet = [each for each in members if each.role == "fine" and (each.label is not None or not servers)]
    if not case.has_file_for_each_rank and not servers and len(case.missing_ranks) == 1 and case.census.world:
        quiet.append(case.census.directory.by_rank("", case.missing_ranks[0]))
    # One that stalls stays alive until the launcher stops it.
    suspects = quiet + [each for each in members if each.role == "stopped"] if waited else quiet
    outside = [each for each in suspects if not _stopped_in_collective(case, each)]
    suspects = outside or suspects
    peers = Counter(read_field(each.event.fields, "peer") for each in leads)
    pointed = [each for each in suspects if each.rank is not None and peers[each.rank]]
    if len(pointed) == 1:
        lead = next(each for each in leads if read_field(each.event.fields, "peer") == pointed[0].rank)
        return pointed, [lead.evidence(Phrase("{who} is the peer that a victim names", who=pointed[0].name))]
    if len(suspects) > 1 and (behind := _fewest_steps(case, suspects)):
        return behind
    return suspects, []


def _stopped_in_collective(case: Case, process: Process) -> bool:
    return any(
        case.folder.in_collective(stack) for each in process.sightings for stack in each.event.stacks[:1]
    )


def _fewest_steps(case: Case, suspects: list[Process]) -> tuple[list[Process], list[Evidence]] | None:
    last = {
        each: step
        for each in suspects
        for step in each.steps[-1:]
        if step.progress.step is not None and step.track.is_whole_after(step.progress.line.number)
    }
    counts = {each: step.progress.position for each, step in last.items()}
    fewest = min(counts.values(), default=None)
    behind = [each for each in counts if counts[each] == fewest]
    if len(last) < len(suspects) or len(behind) != 1:
        return None
    track, progress = last[behind[0]]
    text = Phrase("{who} is behind the others, at step {step}", who=behind[0].name, step=progress.step)
    return behind, [Evidence(text=text, file=track.file, line=progress.line.number)]


def _named_as_lagging(case: Case, leads: list[Sighting]) -> tuple[list[Process], list[Evidence]] | None:
    """By a desync report, or by the numbers of the collectives of one group."""
    directory = case.census.directory
    for report in case.reports("absent"):
        if named := [directory.by_rank("", rank) for rank in read_ranks(report.fact.fields["ranks"])[:64]]:
            return named, [
                report.evidence(Phrase("{who} did not join the collective", who=describe_all(named)))
            ]
    reports = case.reports("lag")
    if len({each.fact.fields.get("group") for each in reports}) == 1:
        counts = {}
        for report in reports:
            rank = report.fact.line.prefix.tag.rank
            rank = report.fact.number("group_rank") if rank is None else rank
            if process := case.census.owners.get(report.track) or (
                rank is not None and directory.by_rank("", rank)
            ):
                counts[process] = report.fact.number("enqueued") or 0, report
        lowest = min((count for count, _ in counts.values()), default=0)
        behind = [each for each, (count, _) in counts.items() if count == lowest]
        if behind and 2 * len(behind) <= len(counts):
            text = Phrase(
                "{who} had enqueued fewer collectives than the others: {count}",
                who=describe_all(behind),
                count=lowest,
            )
            return behind, [counts[behind[0]][1].evidence(text)]
    calls = {
        each: (each.event.fields.get("sequence"), each.event.fields.get("operation"))
        for each in leads
        if "sequence" in each.event.fields
    }
    tally = Counter(calls.values())
    if len(tally) == 2 and len(calls) > 2 and min(tally.values()) == 1 and len(calls) >= case.world:
        odd = next(each for each, call in calls.items() if tally[call] == 1)
        process = next(each for each in case.processes if each.lead is odd)
        return [process], [
            odd.evidence(Phrase("{who} waited in another collective than the rest", who=process.name))
        ]
    return None


def _name_suspects(case: Case, finding: Finding, suspects: list[Process], error: str, shown: bool) -> None:
    missing = case.missing_ranks if case.has_file_for_each_rank else []
    # In a shared stream, a rank that wrote nothing at all is as silent as one that stopped writing.
    unheard = set(case.missing_ranks) - set(ranks_of(suspects))
    if case.incomplete:
        # A rank's silence means nothing while its error may lie in the part that is unread.
        finding.headline = Phrase("No cause in the part read so far: {error}", error=error)
    elif len(suspects) == 1 and (shown or not (missing or unheard)):
        suspect = finding.suspect = suspects[0]
        finding.confidence = "medium"
        if finding.kind == "hang":
            finding.headline = Phrase("{who} stalled, and its peers timed out waiting", who=suspect.name)
        elif suspect.done:
            finding.headline = Phrase("{who} finished early, and its peers lost it", who=suspect.name)
        else:
            finding.headline = Phrase("{who} went silent first, and printed no error", who=suspect.name)
        suspect.role = "silent" if suspect.role != "victim" else "cause"
        if finding.sighting not in suspect.sightings:
            finding.remark = Phrase("The error shown is another process's reaction.")
        finding.where = _last_line(suspect)
        finding.evidence[:0] = filter(None, [finding.where])
    elif missing and not suspects:
        finding.headline = Phrase(
            "The culprit is not in these logs; missing ranks: {ranks}", ranks=list_ranks(missing)
        )
        if len(missing) == 1:
            finding.suspect = case.census.directory.by_rank("", missing[0])
            finding.suspect.role = "silent"
    elif suspects:
        finding.tied = suspects
        finding.headline = Phrase(
            "{who} printed no error, and one of them is the likely culprit", who=describe_all(suspects)
        )
        if len(suspects) == 1:
            finding.headline = Phrase(
                "{who} printed no error, but the culprit may not be in these logs", who=suspects[0].name
            )
        for each in suspects:
            each.role = "silent" if each.role == "fine" else each.role
    elif finding.kind == "hang" and len(ranks_of(case.with_role("victim"))) == case.census.world:
        finding.headline = Phrase(
            "All {count} ranks timed out together, which points at the network or a device", count=case.world
        )
        finding.trouble = "network"
    else:
        finding.headline = Phrase("The culprit is not in these logs: {error}", error=error)


def _last_line(process: Process) -> Evidence | None:
    if process.lead is not None:
        return process.lead.evidence(Phrase("{who} was still alive when its peers gave up", who=process.name))
    text = Phrase("{who} writes nothing after this line", who=process.name)
    if process.tracks:
        track = process.steps[-1].track if process.steps else process.tracks[0]
        line = track.lines[-1] if track in process.tracks else process.steps[-1].progress.line
        return Evidence(text=text, file=track.file, line=line.number)
    return next(
        (Evidence(text=text, file=track.file, line=step.line.number) for track, step in process.steps[-1:]),
        None,
    )


def stopped_around_a_silent_rank(case: Case) -> Finding | None:
    """A launcher stops the living when one worker has died, so the dead one prints no SIGTERM."""
    stopped = [
        each for each in case.with_role("stopped") if each.lead and each.lead.event.signal == "SIGTERM"
    ]
    quiet = [
        each for each in case.with_role("fine") if (each.rank is not None or each.label) and not each.done
    ]
    lead = stopped[0].lead if stopped else None
    if (
        lead is None
        or case.with_role("victim")
        or not (case.has_file_for_each_rank or any(each.tracks for each in quiet))
    ):
        return None
    below = [
        rank for rank in case.missing_ranks if case.census.world or rank < max(ranks_of(stopped), default=0)
    ]
    if len(quiet) > 1 or (not quiet and len(below) != 1) or lead.event.sender == 0:
        return None
    finding = Finding(
        outcome="failed",
        headline="",
        confidence="low",
        kind="killed",
        summary=lead.event.summary,
        sighting=lead,
    )
    _name_suspects(case, finding, quiet, title(lead.event), shown=True)
    finding.confidence = "medium" if len(stopped) > 1 and quiet and finding.suspect else "low"
    return finding
