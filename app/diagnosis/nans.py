"""The rule for a loss that turned NaN."""

from ..base.phrases import Phrase
from ..base.verdict import Evidence
from ..parsers.events.progress import Progress
from .case import Case, Finding
from .processes import Process, Step
from .roles import kind_of
from .wording import describe_all


def first_nans(case: Case) -> dict[Process, Step]:
    """For each process whose last loss is NaN, the step from which it was."""
    firsts = {}
    for process in (*case.processes, *case.attribution.unowned_steps.values()):
        for step in reversed([each for each in process.steps if each.progress.nan is not None]):
            if not step.progress.nan:
                break
            firsts[process] = step
    return firsts


def _order(step: Step) -> tuple[float, int]:
    return step.progress.position


def _describe(progress: Progress) -> str:
    if progress.step is not None:
        return Phrase("step {step}", step=progress.step)
    if progress.epoch is not None:
        return Phrase("epoch {epoch}", epoch=f"{progress.epoch:g}")
    return Phrase("line {line}", line=progress.line.number)


def loss_turned_nan(case: Case) -> Finding | None:
    """NaN spreads by all-reduce, so the earliest step tells where it arose, whoever raised first."""
    raised = [each.lead for each in case.with_role("cause") if each.lead and not each.doubtful]
    firsts = first_nans(case)
    if not firsts or any(kind_of(each.event) != "nan" for each in raised) or len(raised) == 1:
        return None
    if not raised and (case.bad_exits or case.with_role("victim")):
        return None
    earliest = min(map(_order, firsts.values()))
    tied = [each for each, step in firsts.items() if _order(step) == earliest]
    tied = [each for each in tied if not each.anonymous] or tied[:1]
    suspect = tied[0]
    track, progress = firsts[suspect]
    step = _describe(progress)
    where = Evidence(
        text=Phrase("The first NaN loss, at {step}", step=step), file=track.file, line=progress.line.number
    )
    others_log = any(each.steps and each not in tied for each in case.processes if each.rank is not None)
    alone = len(tied) == 1 and others_log
    finding = Finding(
        outcome="failed",
        headline=Phrase("The loss turned NaN at {step}", step=step),
        confidence="medium" if alone or len(case.processes) <= 1 else "low",
        kind="nan",
        summary="\n".join(
            [progress.line.message.strip()[:1000], *(each.event.summary for each in raised[:1])]
        ),
        suspect=suspect,
        where=where,
        step=progress.step,
        tied=tied if len(tied) > 1 else (),
        evidence=[
            where,
            *(each.evidence(Phrase("The script's own check raised later")) for each in raised[:1]),
        ],
    )
    if alone:
        finding.headline = Phrase("{who} had the first NaN loss, at {step}", who=suspect.name, step=step)
        for process in (*firsts, *case.with_role("cause")):
            process.role = "victim"
    elif len(tied) > 1:
        finding.remark = Phrase(
            "{who} report it at the same step, so the logs cannot tell where it arose.",
            who=describe_all(tied),
        )
    for process in tied:
        process.role = "cause"
    return finding
