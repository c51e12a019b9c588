"""The reasoning. The first rule that applies gives the verdict; docs/verdicts.md explains each."""

from collections.abc import Callable

from ..base.phrases import Phrase
from .case import Case, Finding
from .causes import doubtful_error, sure_error
from .deaths import add_faults, machine_fault, reported_death, unexplained_exit
from .hangs import odd_stack_out, stalled_while_watched, told_of_a_timeout, waiting_for_peers
from .interruptions import interrupted_from_outside, only_stopped
from .nans import loss_turned_nan
from .silence import only_victims, stopped_around_a_silent_rank


def launcher_reports_success(case: Case) -> Finding | None:
    if not case.succeeded:
        return None
    report = (case.reports("success") or case.reports("exit"))[-1]
    evidence = [report.evidence(Phrase("The launcher reports that every worker ended well"))]
    return Finding(
        outcome="ok",
        headline=Phrase("The job finished with no failure"),
        confidence="high",
        evidence=evidence,
    )


def nothing_failed(case: Case) -> Finding:
    if case.lives and not case.tracks:
        return Finding(outcome="ok", headline=Phrase("No failure seen: the logs are empty"), confidence="low")
    done = case.reports("done")
    if not done:
        return Finding(outcome="ok", headline=Phrase("No failure seen"), confidence="low")
    evidence = [done[-1].evidence(Phrase("The script reports that it has finished"))]
    return Finding(
        outcome="ok",
        headline=Phrase("The job finished with no failure"),
        confidence="medium",
        evidence=evidence,
    )


RULES: tuple[Callable[[Case], Finding | None], ...] = (
    loss_turned_nan,
    launcher_reports_success,
    interrupted_from_outside,
    sure_error,
    reported_death,
    machine_fault,
    doubtful_error,
    odd_stack_out,
    stopped_around_a_silent_rank,
    only_stopped,
    only_victims,
    unexplained_exit,
    told_of_a_timeout,
    waiting_for_peers,
    stalled_while_watched,
)


def apply_rules(case: Case) -> Finding:
    finding = next(filter(None, (rule(case) for rule in RULES)), None) or nothing_failed(case)
    if finding.outcome == "failed":
        add_faults(case, finding)
    return finding
