"""Say what to do next: fix, restart, drain or inspect."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..base.durations import describe_duration
from ..base.phrases import Phrase
from ..base.progress import Action, Advice
from ..base.verdict import Failure, Verdict
from ..diagnosis.model import AttemptResult, Diagnosis
from .checkpoints import SavePoint

_NOT_THE_HOST = ("code", "memory", "scheduler")


class _Suggestion(NamedTuple):
    action: Action
    text: Phrase
    host: str | None = None
    device: str | None = None


class _Facts(NamedTuple):
    verdict: Verdict
    failure: Failure
    earlier: Sequence[AttemptResult]
    result: AttemptResult


def advise(diagnosis: Diagnosis, save_point: SavePoint | None) -> Advice:
    """The verdict must have its progress and concerns."""
    verdict = diagnosis.verdict
    if verdict.first_failure is None:
        return _about_concerns(verdict)
    *before, result = diagnosis.attempt_results[: verdict.attempt] or [AttemptResult()]
    facts = _Facts(verdict, verdict.first_failure, before, result)
    action, text, host, device = next(filter(None, (rule(facts) for rule in _RULES)), None) or _by_kind(facts)
    if resuming := _resuming(verdict, save_point):
        text = _then(text, resuming)
    return Advice(action=action, text=text, host=host, device=device)


def with_host_record(verdict: Verdict, host: str, *, blamed_in: int, used_by: int) -> Verdict:
    """Advise draining a host on which other jobs have failed too."""
    record = Phrase(
        "{host} is blamed in {blamed} of the {used} jobs that used it.",
        host=host,
        blamed=blamed_in,
        used=used_by,
    )
    advice, checkpoint = verdict.advice, verdict.progress.checkpoint
    if advice.action == "drain" and advice.host == host:
        return replace(verdict, advice=replace(advice, text=_then(advice.text, record)))
    text = _then(_drain(host), record)
    if resuming := _resuming(verdict, SavePoint(checkpoint) if checkpoint else None):
        text = _then(text, resuming)
    device = verdict.first_failure.device if verdict.first_failure else None
    return replace(verdict, advice=Advice(action="drain", text=text, host=host, device=device))


def _about_concerns(verdict: Verdict) -> Advice:
    concerns = {each.kind: each for each in verdict.concerns}
    if verdict.progress.state == "finished":
        return Advice()
    if "quiet" in concerns:
        text = Phrase(
            "Check whether the job is still alive. If it is, `--capture-stacks` shows where it waits."
        )
        return Advice(action="inspect", text=text)
    if "loss" in concerns:
        text = Phrase(
            "Look at the learning rate and the data where the loss rose, and resume from before that."
        )
        return Advice(action="inspect", text=text)
    if (slow := concerns.get("slow_rank") or concerns.get("behind")) is None:
        return Advice()
    places = ((each.host, each.device) for each in verdict.ranks if each.rank == slow.rank)
    host, device = next(places, (None, None))
    text = Phrase("Look at the disk, data shard, CPU load and device of rank {rank}.", rank=slow.rank)
    return Advice(action="inspect", text=text, host=host, device=device)


def _faulty_hardware(facts: _Facts) -> _Suggestion | None:
    failure = facts.failure
    if facts.verdict.trouble != "hardware":
        return None
    text, bus_id = _drain(failure.host), facts.result.bus_id
    if failure.device is not None and bus_id:
        part = Phrase("The fault is in device {device}, bus id {bus}.", device=failure.device, bus=bus_id)
    elif failure.device is not None:
        part = Phrase("The fault is in device {device}.", device=failure.device)
    elif bus_id:
        part = Phrase("The fault is in the device with bus id {bus}.", bus=bus_id)
    else:
        part = Phrase("The logs point at its hardware.")
    return _Suggestion("drain", _then(text, part), failure.host, failure.device)


def _same_failure_again(facts: _Facts) -> _Suggestion | None:
    failure = facts.failure
    if failure.step is None or facts.verdict.outcome == "interrupted":
        return None
    earlier = [each.failure for each in facts.earlier if each.failure]
    if not any(each.step == failure.step and _wording(each) == _wording(failure) for each in earlier):
        return None
    text = Phrase(
        "Fix the code or the data: the job has failed like this at step {step} before, and would again.",
        step=f"{failure.step:,}",
    )
    return _Suggestion("fix", text)


def _one_host_fails_again(facts: _Facts) -> _Suggestion | None:
    host = facts.failure.host
    there = [each for each in (*facts.earlier, facts.result) if _is_confined(each, host, facts.verdict)]
    errors = {_wording(each.failure) for each in there if each.failure}
    # Somebody who fixes one bug after another gets different errors too.
    are_bugs = all(each.trouble in (*_NOT_THE_HOST, "data") for each in there)
    if len(errors) < 2 or facts.result not in there or are_bugs:
        return None
    why = Phrase("{count} attempts failed there first, with different errors.", count=len(there))
    return _Suggestion("drain", _then(_drain(host), why), host)


def _one_node_fails(facts: _Facts) -> _Suggestion | None:
    count, host = sum(each.role == "cause" for each in facts.verdict.ranks), facts.failure.host
    # A pipeline's stage has a node to itself, and so its own bugs and its own need of memory.
    if (
        count < 2
        or not _is_confined(facts.result, host, facts.verdict)
        or facts.verdict.trouble in _NOT_THE_HOST
    ):
        return None
    why = Phrase(
        "Its {count} ranks failed, and no other node's did: it is faulty, or lacks something that they have.",
        count=count,
    )
    return _Suggestion("drain", _then(_drain(host), why), host)


def _is_confined(result: AttemptResult, host: str | None, verdict: Verdict) -> bool:
    """The attempt failed on that host alone. This proves nothing of a host that had the whole job."""
    if host is None or result.failure is None or result.failure.host != host or result.failure.kind == "nan":
        return False
    return set(result.failed_hosts) <= {host} and any(each.host not in (None, host) for each in verdict.ranks)


def _stopped_from_outside(facts: _Facts) -> _Suggestion | None:
    if facts.failure.kind == "hang":
        return None
    if facts.verdict.trouble == "scheduler":
        return _Suggestion(
            "restart", Phrase("Submit the job again. If it reached its time limit, ask for more.")
        )
    if facts.verdict.outcome == "interrupted":
        return _Suggestion(
            "restart", Phrase("Start the job again when you wish: it was stopped from outside.")
        )
    return None


def _collectives_differ(facts: _Facts) -> _Suggestion | None:
    calls: dict[tuple[str, int | None], set[tuple[str | None, str | None]]] = {}
    for each in facts.verdict.collectives:
        calls.setdefault((each.group, each.sequence), set()).add((each.operation, each.sizes))
    if not any(each.odd and len(calls[each.group, each.sequence]) > 1 for each in facts.verdict.collectives):
        return None
    return _Suggestion(
        "fix", Phrase("Fix the code, so that all ranks call the same collective with the same sizes.")
    )


_RULES: tuple[Callable[[_Facts], _Suggestion | None], ...] = (
    _faulty_hardware,
    _same_failure_again,
    _one_host_fails_again,
    _one_node_fails,
    _stopped_from_outside,
    _collectives_differ,
)
"""What the history and the other ranks show, in order of strength. The first that applies wins."""


def _by_kind(facts: _Facts) -> _Suggestion:
    verdict, failure = facts.verdict, facts.failure
    if failure.kind == "nan":
        return _Suggestion("fix", Phrase("Lower the learning rate, or fix the data or the loss scaling."))
    if failure.kind == "oom" or verdict.trouble == "memory":
        return _Suggestion("fix", Phrase("Use less memory, or ask for more: the job would run out again."))
    if verdict.trouble in ("code", "data", "environment") and failure.kind != "hang":
        return _fix(facts)
    if failure.kind == "hang":
        return _Suggestion("inspect", _about_hang(facts), failure.host)
    if verdict.trouble == "network":
        return _Suggestion(
            "restart",
            Phrase("Start the job again. If it fails so again, set NCCL_DEBUG=INFO and check the network."),
        )
    if failure.kind == "killed":
        text = Phrase("Read `dmesg -T` on its host, or `sacct`: the logs do not say who killed the process.")
    elif failure.kind == "signal":
        text = Phrase(
            "Run it again with PYTHONFAULTHANDLER=1 and `ulimit -c unlimited`, to see what crashes."
        )
    elif failure.kind == "exit":
        text = Phrase("Look for where the code exits, and for the standard error of that process.")
    elif facts.result.is_own_error:
        return _fix(facts)
    else:
        text = Phrase("Find the logs of the other ranks and nodes: these show only the victims.")
    return _Suggestion("inspect", text, failure.host)


def _fix(facts: _Facts) -> _Suggestion:
    frame = facts.failure.frame
    if facts.verdict.trouble == "environment":
        text = Phrase("Fix the installation or the launch settings: the job would fail again.")
    elif frame and frame.line:
        text = Phrase(
            "Fix the code or the data that fails at {place}: the job would fail again.",
            place=f"{frame.path}:{frame.line}",
        )
    else:
        text = Phrase("Fix the code or the data: the job would fail again.")
    return _Suggestion("fix", text)


def _about_hang(facts: _Facts) -> Phrase:
    verdict, rank = facts.verdict, facts.failure.rank
    if rank is not None and any(rank in each.ranks for each in verdict.stacks):
        return Phrase("Look at the stack of rank {rank}: the others wait for it.", rank=rank)
    if verdict.outcome == "hung" and not verdict.finished:
        return Phrase("While the job is alive, `--capture-stacks` shows where each rank waits.")
    return Phrase(
        "Run it again, and use `--capture-stacks` when it sticks. "
        "With PyTorch, TORCH_NCCL_DUMP_ON_TIMEOUT=1 and TORCH_NCCL_TRACE_BUFFER_SIZE=2000 "
        "record the last collectives."
    )


def _then(first: str, second: str) -> Phrase:
    return Phrase("{first} {second}", first=first, second=second)


def _drain(host: str | None) -> Phrase:
    if host is None:
        return Phrase("Drain the host that failed, and run elsewhere.")
    return Phrase("Drain {host}, and run without it.", host=host)


def _wording(failure: Failure) -> tuple[str, str]:
    """Equal for one error, whatever its numbers and addresses."""
    return failure.kind, re.sub(r"0x[0-9a-f]+|\d+", "", failure.summary.strip().partition("\n")[0])


def _resuming(verdict: Verdict, save_point: SavePoint | None) -> Phrase | None:
    progress = verdict.progress
    if save_point is None:
        return Phrase("The logs name no checkpoint.") if progress.step else None
    path, step = save_point.checkpoint.path, save_point.checkpoint.step
    if not path:
        path = (
            Phrase("the last checkpoint")
            if step is None
            else Phrase("the checkpoint of step {step}", step=f"{step:,}")
        )
    if not (lost := save_point.steps_since):
        return Phrase("Resume from {checkpoint}.", checkpoint=path)
    work = Phrase("1 step is lost") if lost == 1 else Phrase("{count} steps are lost", count=f"{lost:,}")
    if (seconds := lost * (progress.seconds_per_step or 0)) >= 1:
        work = Phrase("{steps} ({duration})", steps=work, duration=describe_duration(seconds))
    return Phrase("Resume from {checkpoint}; {work}.", checkpoint=path, work=work)
