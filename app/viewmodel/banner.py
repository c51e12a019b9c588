"""What the banner above the log says: the verdict, how the job is doing, and what to do next."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..annotations.model import Annotations
from ..base.language import say, tr
from ..base.plain_text import clip, printable
from ..base.progress import Action, Concern
from ..base.verdict import Failure, SourceFrame, Verdict
from ..progress.wording import describe_checkpoint, describe_progress
from ..report.answer import tone_of
from ..runs.snapshot import Snapshot
from .ranks_standing import Standing, job_standing

Tone = Literal["error", "warning", "success", "neutral"]
_LONGEST_SUMMARY, _LONGEST_FACT = 3000, 32
_TONES: dict[str, Tone] = {"bad": "error", "warning": "warning", "good": "success", "muted": "neutral"}


class BannerChip(NamedTuple):
    text: str
    meaning: str = ""


@dataclass(frozen=True, kw_only=True)
class BannerText:
    """Translated, and safe to print but for the concerns, whose texts are as in the verdict."""

    tone: Tone
    mark: Standing
    title: str
    """The headline or, while nothing has failed, the job's progress."""
    headline: str
    """For a window's title: it does not change by the second."""
    summary: str
    """The failure's message, unless the title holds it whole."""
    detail: str
    """A quieter line: on the other ranks, the progress and the last checkpoint."""
    action: str
    advice: str
    concerns: tuple[Concern, ...]
    chips: tuple[BannerChip, ...]
    frame: SourceFrame | None
    remark: str


def describe_banner(snapshot: Snapshot, annotations: Annotations, now: float | None = None) -> BannerText:
    """Word the banner. Call it again each second, since it gives the age of the last line."""
    verdict, failure = snapshot.verdict, snapshot.verdict.first_failure
    undecided = _why_undecided(snapshot)
    title = headline = undecided or say(verdict.headline)
    progress = "" if undecided else describe_progress(verdict.progress, now)
    details = [say(verdict.explanation), describe_checkpoint(verdict.progress)]
    if verdict.outcome == "ok" and not undecided:
        title, details = progress, [headline, *details]
    elif verdict.progress.state == "running":
        details.insert(0, progress)
    chips = [_moment(failure), _trouble(verdict)]
    if failure and not annotations.cause:
        chips.append(_confidence(verdict))
    summary = say(failure.summary).strip() if failure else ""
    remark = annotations.summary
    advice = "" if undecided else say(verdict.advice.text)
    return BannerText(
        tone="neutral" if undecided else _TONES[tone_of(verdict)],
        mark="ends" if undecided else job_standing(verdict),
        title=_shown(title),
        headline=_shown(headline),
        summary="" if summary in title else _shown(summary),
        detail=_shown("  ·  ".join(filter(None, details))),
        action=_action_word(verdict.advice.action) if advice else "",
        advice=_shown(advice),
        concerns=verdict.concerns,
        chips=tuple(chip for chip in chips if chip.text),
        frame=failure.frame if failure else None,
        remark=_shown(tr("Your summary: {text}", text=remark.text)) if remark else "",
    )


def _shown(text: str) -> str:
    return printable(clip(text, _LONGEST_SUMMARY))


def _why_undecided(snapshot: Snapshot) -> str:
    """Give a headline in place of the verdict's, until there are lines and all have been read."""
    is_partial = snapshot.progress < 1 or snapshot.listing.fetching
    if snapshot.verdict.outcome != "ok":
        # An earlier failure may lie in the part that is unread.
        so_far = tr("Still reading. So far: {verdict}", verdict=say(snapshot.verdict.headline))
        return so_far if is_partial else ""
    if is_partial:
        return tr("No failure in what has been read so far")
    if not any(map(len, snapshot.logs)):
        closed = snapshot.listing.closed
        return tr("There are no log lines here") if closed else tr("Waiting for the first log lines")
    return say(snapshot.verdict.headline) if snapshot.listing.gaps else ""


def _action_word(action: Action) -> str:
    words = {"fix": tr("Fix"), "restart": tr("Restart"), "drain": tr("Drain"), "inspect": tr("Inspect")}
    return words.get(action, "")


def _moment(failure: Failure | None) -> BannerChip:
    if failure is None:
        return BannerChip("")
    # Only a NaN is seen at its step; any other failure comes after the last step that was logged.
    at, after = tr("step {step}", step=failure.step), tr("after step {step}", step=failure.step)
    step = None if failure.step is None else at if failure.kind == "nan" else after
    device = failure.device and tr("device {device}", device=failure.device)
    time = re.sub(r"(:\d\d)[.,]\d+", r"\1", failure.time or "")
    facts = [printable(fact[:_LONGEST_FACT]) for fact in (failure.host, device, time, step) if fact]
    return BannerChip(" · ".join(facts), printable(failure.time or ""))


def _trouble(verdict: Verdict) -> BannerChip:
    words = {
        "code": tr("Code"),
        "data": tr("Data"),
        "environment": tr("Environment"),
        "memory": tr("Memory"),
        "network": tr("Network"),
        "hardware": tr("Hardware"),
        "scheduler": tr("Scheduler"),
    }
    return BannerChip(words.get(verdict.trouble or "", ""), tr("The kind of trouble"))


def _confidence(verdict: Verdict) -> BannerChip:
    return {
        "high": BannerChip(tr("High confidence"), tr("The evidence rules out the other answers.")),
        "medium": BannerChip(
            tr("Medium confidence"), tr("This is the likeliest answer, but not the only one.")
        ),
        "low": BannerChip(tr("Low confidence"), tr("The logs do not settle it: read the evidence.")),
    }[verdict.confidence]
