"""What stands around a failure: faults and warnings, the other ranks, the launcher, and what is missing."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.phrases import Phrase
from ...base.verdict import Evidence
from ..choose import Decision
from ..observe.model import END_OF_FILE, SeenStep
from ..propose.model import Situation
from .account import Account
from .failures import system_reports
from .wording import describe_all, describe_exit, gist, join_sentences, list_ranks, mention, name_of

_MOST_REPORTS = 3
_MOST_WRITERS = 64


def with_context(account: Account, situation: Situation, decision: Decision) -> Account:
    if decision.hypothesis.outcome == "ok":
        return account
    account = _with_warnings(account, situation, decision)
    if decision.hypothesis.outcome != "failed":
        return account
    account = _with_faults(account, situation, decision)
    said = [
        *_lead_up(account, situation, decision),
        *_others(situation, decision),
        *_launcher(situation, decision),
    ]
    cited = {(each.file, each.line) for each in account.evidence}
    evidence = [each for _, each in said if each and (each.file, each.line) not in cited]
    remark = join_sentences([account.remark, *(sentence for sentence, _ in said)])
    return replace(account, evidence=[*account.evidence, *evidence], remark=remark)


def _with_warnings(account: Account, situation: Situation, decision: Decision) -> Account:
    """A warning of the fabric's that no step follows says where to look, if nothing else does."""
    warnings = sorted(situation.warnings, key=lambda each: each.statement.trouble is None)
    cited = {(each.file, each.line) for each in account.evidence}
    distinct = {
        each.words: each
        for each in reversed(warnings[:_MOST_WRITERS])
        if (each.origin.file, each.first) not in cited
    }
    evidence = [
        each.evidence(Phrase("The job never got past this warning: {message}", message=each.words))
        for each in [*reversed(distinct.values())][:_MOST_REPORTS]
    ]
    is_unexplained = decision.hypothesis.name in (
        "culprit absent",
        "stopped from outside",
        "stalled",
    ) and not situation.of_kind("lost peer")
    trouble = warnings[0].statement.trouble if warnings and is_unexplained else None
    return replace(account, evidence=[*account.evidence, *evidence], trouble=trouble or account.trouble)


def _with_faults(account: Account, situation: Situation, decision: Decision) -> Account:
    """A fault beside a failure says what kind of trouble it is, if it can be about the same process."""
    best = decision.hypothesis
    for fault in situation.census.claims("fault")[:_MOST_REPORTS]:
        struck, statement = situation.census.struck.get(fault), fault.statement
        if fault is best.seen or struck not in (None, best.suspect):
            continue
        fits = (
            account.kind in ("killed", "exit")
            if statement.kind == "oom"
            else account.trouble in (None, "network")
        )
        if struck is not None or (fits and (best.name != "own error" or account.kind == "killed")):
            kind = "oom" if statement.kind == "oom" else account.kind
            summary = f"{account.summary}\n{fault.message}"
            if kind == "oom" and account.kind == "killed" and best.name in ("killed", "unexplained exit"):
                headline = Phrase(
                    "{who} got SIGKILL for running out of host memory",
                    who=describe_all(best.suspects) if best.suspects else name_of(best.suspect),
                )
                account = replace(account, headline=headline)
            account = replace(
                account, kind=kind, summary=summary, trouble=statement.trouble or account.trouble
            )
        account = replace(account, evidence=[*account.evidence, system_reports(fault)])
    return account


def last_step_before(situation: Situation, decision: Decision) -> SeenStep | None:
    """The suspect's own, or else anyone's, since often only one rank logs steps. None if it was not read."""
    seen, census = decision.hypothesis.seen, situation.census
    loggers = (each for each in census.processes if each.steps)
    for process in filter(
        None,
        [
            decision.hypothesis.suspect,
            *(each for each, _ in zip(loggers, range(_MOST_WRITERS), strict=False)),
        ],
    ):
        for step in reversed(process.steps):
            until = seen.first if seen and seen.origin == step.origin else END_OF_FILE
            if step.step.number is not None and step.first <= until:
                return step if census.tracks[step.origin].is_whole(step.last, until) else None
    return None


Said = Iterator[tuple[str, Evidence | None]]
"""Sentences for the explanation, each with the line that bears it out. Either may be absent."""


def _lead_up(account: Account, situation: Situation, decision: Decision) -> Said:
    suspect = decision.hypothesis.suspect
    if account.kind != "nan":
        if step := last_step_before(situation, decision):
            yield (
                "",
                step.evidence(
                    Phrase("The last step logged before the failure is {step}", step=step.step.number)
                ),
            )
        for clue in situation.of_kind("nan"):
            yield "", clue.seen[0].evidence(Phrase("The loss had turned NaN before"))
    for exit_, process in situation.job.exits[:_MOST_WRITERS]:
        launcher = exit_.claim.launcher
        if (
            exit_.signal
            and exit_.is_bad
            and launcher
            and launcher.runs_one_command
            and process in (None, suspect)
        ):
            yield "", exit_.claim.evidence(Phrase("The shell reports {how}", how=describe_exit(exit_)))
            break
    for end in (each for each in situation.job.ends if each.process is suspect and each.reaction == "own"):
        stops = [
            each for each in end.process.errors if each.event.signal == "SIGTERM" and each not in end.outlived
        ]
        for stop in stops[:1]:
            yield (
                "",
                stop.evidence(
                    Phrase(
                        "{who} lingered after its error, until the launcher stopped it", who=name_of(suspect)
                    )
                ),
            )


def _others(situation: Situation, decision: Decision) -> Said:
    best = decision.hypothesis
    others = [end for end in situation.job.ends if end.process is not best.suspect]
    if victims := [end for end in others if decision.roles[end.process] == "victim"]:
        who = describe_all([end.process for end in victims])
        if best.name == "nan":
            sentence = Phrase("{who} only got the NaN from it, or lost a peer.", who=who)
        else:
            sentence = Phrase("{who} only lost a peer, or timed out waiting for one.", who=who)
        speaker = next((end for end in victims if end.error and end.error is best.seen), victims[0])
        text = Phrase(
            "{who} is a victim, not the cause: {error}",
            who=name_of(speaker.process),
            error=gist(speaker.error) if speaker.error else "",
        )
        yield sentence, speaker.error.evidence(text) if speaker.error else None
    if stopped := [end for end in others if decision.roles[end.process] == "stopped"]:
        who, error = describe_all([end.process for end in stopped]), stopped[0].error
        text = Phrase(
            "{who} was only stopped; this summary is not the cause", who=name_of(stopped[0].process)
        )
        yield (
            Phrase("{who} got a signal to stop afterwards.", who=who),
            error.evidence(text) if error else None,
        )


def _launcher(situation: Situation, decision: Decision) -> Said:
    blamed = situation.census.blamed
    if not blamed:
        return
    report, who = next(iter(blamed.values())), mention([*blamed])
    if decision.hypothesis.suspect in blamed:
        yield "", report.evidence(Phrase("The launcher names {who}", who=who))
    else:
        sentence = Phrase("The launcher names {who}, but it only knows whose exit it noticed first.", who=who)
        yield sentence, report.evidence(sentence)


def missing_evidence(account: Account, situation: Situation, decision: Decision) -> Iterator[str]:
    """What was looked for and not found."""
    census, best = situation.census, decision.hypothesis
    if census.missing_ranks and census.has_rank_files:
        yield Phrase("No log of ranks {ranks}", ranks=list_ranks(census.missing_ranks))
    if best.outcome == "ok":
        if best.seen is None:
            yield Phrase("No report from the script or a launcher that the job is over")
        return
    if census.lacks_rank_files:
        yield Phrase("No worker's own log, only the launcher's console")
    elif census.missing_ranks and census.by_rank and not census.has_rank_files:
        yield Phrase("No line that names ranks {ranks}", ranks=list_ranks(census.missing_ranks))
    if best.outcome == "interrupted":
        yield from [Phrase("No word on who sent the signal")] if best.clue is None else []
        return
    if not situation.job.exits and best.outcome == "failed" and best.name != "nan" and census.world > 1:
        yield Phrase("No launcher's report, which would give the exit codes")
    if account.kind == "killed" and not census.claims("fault"):
        yield Phrase("No kernel log (dmesg), which would show a kill for lack of memory")
    if account.kind == "hang" and not situation.of_kind("stacks"):
        yield Phrase("No stacks of the stuck processes")
    if account.kind == "hang" and not situation.collectives.latest and census.world > 1:
        yield Phrase("No record of the last collectives")
