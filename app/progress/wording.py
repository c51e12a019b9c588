"""The sentences in which every view and report gives a job's progress."""

import time

from ..base.durations import describe_duration
from ..base.language import tr
from ..base.progress import Progress


def describe_number(number: float) -> str:
    """Give about three digits that matter: 0.41, 12.5, 1840, 2.45e+08."""
    return f"{number:.0f}" if 1000 <= abs(number) < 1e6 else f"{number:.3g}"


def describe_progress(progress: Progress, now: float | None = None) -> str:
    """Say, in the language in use, "Running: step 12 of 500, 0.41 s a step; last line 2 s ago"."""
    facts = _position(progress)
    if progress.state == "running":
        if progress.seconds_per_step:
            facts.append(tr("{seconds} s a step", seconds=describe_number(progress.seconds_per_step)))
        if progress.seconds_left:
            facts.append(tr("about {duration} left", duration=describe_duration(progress.seconds_left)))
    if progress.state == "failed":
        return tr("Got as far as {position}", position=_listed(facts)) if facts else ""
    sentence = (
        tr("{state}: {facts}", state=_state(progress), facts=_listed(facts)) if facts else _state(progress)
    )
    if progress.state == "finished" or progress.last_modified is None:
        return sentence
    age = max(0.0, (time.time() if now is None else now) - progress.last_modified)
    return tr("{sentence}; last line {age} ago", sentence=sentence, age=describe_duration(age))


def describe_checkpoint(progress: Progress) -> str:
    """In the language in use; empty if the logs name none."""
    if progress.checkpoint is None:
        return ""
    path, step = progress.checkpoint.path, progress.checkpoint.step
    facts = [path] if path else []
    if step is not None:
        facts.append(tr("step {step}", step=f"{step:,}"))
    return tr("Last checkpoint: {facts}", facts=_listed(facts))


def _state(progress: Progress) -> str:
    if progress.state != "running":
        return tr("Finished") if progress.state == "finished" else tr("The log just ends")
    return {
        "saving": tr("Saving a checkpoint"),
        "evaluating": tr("Evaluating"),
        "compiling": tr("Compiling"),
        "loading": tr("Loading"),
    }.get(progress.phase or "", tr("Running"))


def _position(progress: Progress) -> list[str]:
    facts = [] if progress.epoch is None else [tr("epoch {epoch}", epoch=f"{progress.epoch:g}")]
    if progress.step is not None and progress.total_steps:
        facts.append(
            tr("step {step} of {total}", step=f"{progress.step:,}", total=f"{progress.total_steps:,}")
        )
    elif progress.step is not None:
        facts.append(tr("step {step}", step=f"{progress.step:,}"))
    return facts


def _listed(facts: list[str]) -> str:
    return facts[0] if len(facts) == 1 else tr("{first}, {rest}", first=facts[0], rest=_listed(facts[1:]))
