"""Turn a rule's finding into the verdict: add what the other ranks did, and whom the launcher blames."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import cast

from ..base.phrases import Phrase
from ..base.verdict import Evidence, Failure, RankState, StackSummary, Trouble, Verdict
from ..parsers.lines.clock import describe_clock
from ..parsers.lines.formats import Level
from .case import Case, Finding, ranks_of
from .model import StackGroup
from .nans import first_nans
from .processes import Process
from .wording import describe_all, describe_exit, gist, join_sentences, mention

_MOST_STACKS = 50


def tell(case: Case, finding: Finding, groups: Sequence[StackGroup]) -> Verdict:
    evidence, sentences = list(finding.evidence), [finding.remark]
    if finding.outcome == "failed":
        _add_context(case, finding, evidence)
        _add_others(case, finding, evidence, sentences)
        _add_launcher(case, finding, evidence, sentences)
    elif finding.outcome == "ok":
        survived = [
            each for process in case.processes for each in process.sightings if each.event in process.outlived
        ]
        evidence += [
            each.evidence(Phrase("The job outlived this error: {error}", error=gist(each.event)))
            for each in survived[:3]
        ]
    over = case.succeeded or bool(case.reports("end") or case.bad_exits)
    all_done = bool(case.ranks or case.processes) and all(
        each.done or each.role != "fine" for each in case.ranks or case.processes
    )
    return Verdict(
        outcome=finding.outcome,
        headline=finding.headline,
        confidence=finding.confidence,
        first_failure=None if finding.outcome == "ok" else _failure(case, finding),
        tied_ranks=tuple(ranks) if len(ranks := ranks_of(finding.tied)) > 1 else (),
        evidence=tuple(dict.fromkeys(evidence)),
        ranks=tuple(_state(each) for each in _listed(case)),
        stacks=tuple(map(_summarise, groups[:_MOST_STACKS])),
        explanation=join_sentences(sentences),
        trouble=cast(Trouble | None, finding.trouble),
        finished=over
        or (
            all_done
            and finding.outcome != "hung"
            and not any(track.launcher == "paddle" for track in case.tracks)
        ),
    )


def _listed(case: Case) -> list[Process]:
    known = [each for each in case.processes if not each.anonymous] or case.processes[:1]
    return sorted(known, key=lambda each: (each.rank is None, each.rank or 0, each.pid or 0))


def _state(process: Process) -> RankState:
    pids = (process.pid,) if process.pid else ()
    return RankState(rank=process.rank, role=process.role, pids=pids, host=process.host, label=process.label)


def _summarise(group: StackGroup) -> StackSummary:
    identities = [incident.identity for incident in group.incidents]
    return StackSummary(
        ranks=tuple(sorted({each.rank for each in identities if each.rank is not None})),
        pids=tuple(sorted({each.pid for each in identities if each.pid is not None})),
        frames_total=len(group.stack.frames),
        frames_shown=tuple(frame.symbol for frame in group.stack.shown),
    )


def _failure(case: Case, finding: Finding) -> Failure:
    where = finding.where or (finding.sighting.evidence("") if finding.sighting else Evidence(text=""))
    failure = Failure(
        kind=finding.kind,
        summary=finding.summary,
        file=where.file,
        line=where.line,
        step=finding.step,
    )
    suspect = finding.suspect
    if suspect is None:
        return failure
    failure = replace(failure, rank=suspect.rank, pid=suspect.pid, host=suspect.host)
    if finding.step is None and (step := _last_step(case, finding)):
        failure = replace(failure, step=step[0])
    if finding.sighting is not None and finding.sighting in suspect.sightings:
        event = finding.sighting.event
        stamp = (
            event.intro and event.intro.prefix.level >= Level.WARNING and event.intro.prefix.stamp
        ) or event.lines[0].prefix.stamp
        epoch = event.epoch and datetime.fromtimestamp(event.epoch, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        written = stamp and (f"{stamp.year}-" if stamp.year else "") + describe_clock(
            stamp.clock
        ).removesuffix(".000000")
        failure = replace(failure, tid=event.tid, time=written or epoch or None)
    return failure


def _last_step(case: Case, finding: Finding) -> tuple[int, Evidence] | None:
    """The suspect's own, or else anyone's, since often only one rank logs steps."""
    writers = [finding.suspect, *case.processes[:64], *case.attribution.unowned_steps.values()]
    sighting = finding.sighting
    for process in filter(None, writers):
        for track, progress in reversed(process.steps):
            until = sighting.event.first if sighting and track is sighting.track else math.inf
            if progress.step is not None and progress.line.number <= until:
                if not track.is_whole_after(progress.line.number, until):
                    return None
                text = Phrase("The last step logged before the failure is {step}", step=progress.step)
                return progress.step, Evidence(text=text, file=track.file, line=progress.line.number)
    return None


def _add_context(case: Case, finding: Finding, evidence: list[Evidence]) -> None:
    suspect = finding.suspect
    if finding.kind != "nan" and (step := _last_step(case, finding)):
        evidence.append(step[1])
    if finding.kind != "nan" and (nans := first_nans(case)):
        track, progress = min(nans.values(), key=lambda each: each.progress.position)
        evidence.append(
            Evidence(
                text=Phrase("The loss had turned NaN before"), file=track.file, line=progress.line.number
            )
        )
    for exit_ in case.bad_exits[:8]:
        if exit_.report.fact.statement.launcher == "shell" and exit_.process in (None, suspect):
            evidence.append(
                exit_.report.evidence(Phrase("The shell reports {how}", how=describe_exit(exit_)))
            )
            break
    if suspect is not None and suspect.role == "cause" and finding.sighting is not None:
        stop = next(
            (
                each
                for each in suspect.sightings
                if each.event.signal == "SIGTERM" and each.event not in suspect.outlived
            ),
            None,
        )
        if stop is not None:
            evidence.append(
                stop.evidence(
                    Phrase("{who} lingered after its error, until the launcher stopped it", who=suspect.name)
                )
            )


def _add_others(case: Case, finding: Finding, evidence: list[Evidence], sentences: list[str]) -> None:
    victims = [each for each in case.with_role("victim") if each is not finding.suspect]
    stopped = [each for each in case.with_role("stopped") if each is not finding.suspect]
    if victims:
        who = describe_all(victims)
        sentences.append(
            Phrase("{who} only got the NaN from it, or lost a peer.", who=who)
            if finding.kind == "nan" and any(each in first_nans(case) for each in victims[:1])
            else Phrase("{who} only lost a peer, or timed out waiting for one.", who=who)
        )
        speaker = next((each for each in victims if each.lead and each.lead == finding.sighting), victims[0])
        if speaker.lead:
            text = Phrase(
                "{who} is a victim, not the cause: {error}", who=speaker.name, error=gist(speaker.lead.event)
            )
            evidence.append(speaker.lead.evidence(text))
    if stopped:
        sentences.append(Phrase("{who} got a signal to stop afterwards.", who=describe_all(stopped)))
        if stopped[0].lead:
            evidence.append(
                stopped[0].lead.evidence(
                    Phrase("{who} was only stopped; this summary is not the cause", who=stopped[0].name)
                )
            )


def _add_launcher(case: Case, finding: Finding, evidence: list[Evidence], sentences: list[str]) -> None:
    named = [each.process for each in case.blamed if each.process]
    if not named:
        return
    report, who = case.blamed[0].report, mention(named)
    if finding.suspect in named:
        if all(each.line != report.fact.line.number or each.file != report.track.file for each in evidence):
            evidence.append(report.evidence(Phrase("The launcher names {who}", who=who)))
        return
    sentence = Phrase("The launcher names {who}, but it only knows whose exit it noticed first.", who=who)
    sentences.append(sentence)
    evidence.append(report.evidence(sentence))
