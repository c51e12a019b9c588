"""How a rank stands, in one word: its role in a failure, or what its log shows if it has none."""

from typing import Literal

from ..base.language import tr
from ..base.progress import JobState
from ..base.verdict import Outcome, RankState, Role, Verdict

Standing = Role | Literal["concern", "unseen", "ends", "running", "finished"]
STANDINGS: tuple[Standing, ...] = (
    *("cause", "silent", "concern", "victim", "stopped"),
    *("unseen", "ends", "fine", "running", "finished"),
)
"""The most suspect first."""
SUSPECT: tuple[Standing, ...] = ("cause", "silent", "concern")
OUTCOME_STANDINGS: dict[Outcome, Standing] = {
    "failed": "cause",
    "hung": "silent",
    "interrupted": "stopped",
    "ok": "ends",
}


def standing_of(state: RankState, job: JobState, *, has_lines: bool, has_concern: bool) -> Standing:
    """Say how a rank stands. It is `running` or `finished` only where the logs show it."""
    if state.role != "fine":
        return state.role
    if has_concern:
        return "concern"
    if not has_lines:
        return "unseen"
    if job == "finished" or state.ending == "finished":
        return "finished"
    return "running" if job == "running" else "ends"


def job_standing(verdict: Verdict) -> Standing:
    """Say how the whole job stands, in the marks that its ranks have."""
    if verdict.outcome != "ok":
        return OUTCOME_STANDINGS[verdict.outcome]
    if verdict.concerns:
        return "concern"
    return "ends" if verdict.progress.state == "failed" else verdict.progress.state


def standing_word(standing: Standing) -> str:
    return {
        "cause": tr("cause"),
        "silent": tr("silent"),
        "concern": tr("concern"),
        "victim": tr("victim"),
        "stopped": tr("stopped"),
        "unseen": tr("unseen"),
        "ends": tr("log ends"),
        "fine": tr("fine"),
        "running": tr("running"),
        "finished": tr("finished"),
    }[standing]
