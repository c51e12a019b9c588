"""Choose: take the hypothesis that explains most. Confidence is its lead, and the roles follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..base.verdict import Confidence, Role
from .end.model import ProcessEnd
from .identify.model import Process
from .propose.model import ClueKind, Hypothesis, Situation

_CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")
_CLEAR_LEAD = 8
"""The lead that `high` takes. Any lead at all allows `medium`."""
_SILENT = ("went silent", "lags", "fell behind")
_FAILURES: tuple[ClueKind, ...] = ("own error", "symptom", "signal death", "exit code")


@dataclass(frozen=True, kw_only=True)
class Decision:
    hypothesis: Hypothesis
    confidence: Confidence
    tied: Sequence[Process]
    """All that may have been first, by this hypothesis or by one that explains as much."""
    roles: Mapping[Process, Role]


def choose(situation: Situation, hypotheses: Sequence[Hypothesis]) -> Decision:
    best = max(hypotheses, key=lambda each: each.score)
    rivals = [each for each in hypotheses if (each.outcome, each.suspect) != (best.outcome, best.suspect)]
    # A rival that names nobody does not contradict one that does.
    rivals = [each for each in rivals if each.outcome != best.outcome or (each.suspect and best.suspect)]
    lead = best.score - max((each.score for each in rivals), default=best.score - _CLEAR_LEAD)
    by_lead: Confidence = "high" if lead >= _CLEAR_LEAD else "medium" if lead > 0 else "low"
    equals = [each for each in hypotheses if (each.name, each.score) == (best.name, best.score)]
    tied = dict.fromkeys(
        process for each in equals for process in each.suspects or filter(None, [each.suspect])
    )
    return Decision(
        hypothesis=best,
        confidence=min(by_lead, best.ceiling, key=_CONFIDENCES.index),
        tied=[*tied] if len(tied) > 1 or best.suspect is None else (),
        roles=_roles(situation, best, [*tied]),
    )


def _roles(situation: Situation, best: Hypothesis, suspects: Sequence[Process]) -> dict[Process, Role]:
    roles = {end.process: _role_by_ending(end, best) for end in situation.job.ends}
    if best.outcome == "ok":
        return roles
    waiting = situation.of_kind("waiting", "stacks") + (
        situation.of_kind("nan") if best.name == "nan" else []
    )
    if best.outcome != "interrupted" and (suspects or best.name != "odd stack"):
        roles |= {
            end.process: "victim" for clue in waiting for end in clue.ends if roles[end.process] == "silent"
        }
    for clue in situation.of_kind(*_FAILURES):
        first = best.clue.ends[0] if best.clue and best.clue.ends else None
        is_effect = clue in best.explains and clue is not best.clue
        if is_effect and best.outcome == "interrupted":
            role: Role = "stopped"
        else:
            # An error of a known kind stays its process's own, though another came first.
            is_own = clue.kind == "symptom" or (
                clue.kind == "own error" and best.name != "nan" and _is_own(clue.ends, first)
            )
            role = "victim" if is_effect and not is_own else "cause"
        roles |= dict.fromkeys((end.process for end in clue.ends), role)
    if best.name == "own error" and best.clue:
        roles |= dict.fromkeys((end.process for end in best.clue.ends), "cause")
        if len(best.clue.ends) >= situation.census.world > 1:
            # The errors name no rank, but there is one for each.
            roles |= {end.process: "cause" for end in situation.job.members if roles[end.process] == "silent"}
    for process in suspects:
        vanished = (
            best.name == "killed" and process.exit is not None and process.exit.signal in (None, "SIGKILL")
        )
        is_silent = vanished or (
            best.name in _SILENT and not any(each.meaning == "victim" for each in process.errors)
        )
        roles[process] = "silent" if is_silent else "cause"
    return roles


def _is_own(ends: Sequence[ProcessEnd], first: ProcessEnd | None) -> bool:
    is_parent = first is not None and first.process.is_member and not ends[0].process.is_member
    return not is_parent and not (
        ends[0].is_in_unknown_words and (len(ends) > 1 or first is None or first.error is None)
    )


def _role_by_ending(end: ProcessEnd, best: Hypothesis) -> Role:
    """No rank of a dead job is fine without evidence."""
    if best.outcome == "ok":
        return "fine"
    if end.reaction in ("stopped", "interrupted") or (end.was_stopped and end.error is None):
        return "stopped"
    if end.how == "finished":
        return "fine"
    if best.outcome == "interrupted":
        return "stopped"
    if end.reaction in ("lost", "waited", "unclear") or (end.exit and end.exit.is_bad):
        return "victim"
    # A NaN ends no process.
    return "fine" if best.name == "nan" and end.error is None and not end.process.steps else "silent"
