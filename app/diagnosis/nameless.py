"""Errors that name no process, and the named processes that must have printed them."""

import re
from collections import defaultdict

from ..parsers.events.model import Event
from ..parsers.events.signals import STOPPING
from .processes import Directory, Exit, Process

DEVICE_ASSERTED = "device-side assert triggered"
_MOST_COMPARED = 256
_DEVICE_ERROR = re.compile(r"CUDA error: ([a-z][\w -]{1,80})")


def give_nameless_errors_to_the_blamed(directory: Directory, exits: list[Exit]) -> None:
    """A process that the launcher saw fail, and that printed nothing by name, printed one of the rest."""
    nameless: defaultdict[str, list[Process]] = defaultdict(list)
    for process in directory.processes:
        unnamed = process.rank is None and process.label is None and not process.tracks and not process.exit
        if unnamed and any(_could_end(each.event) for each in process.sightings):
            nameless[process.node].append(process)
    failed = {each.process for each in exits if each.code != 0 and each.signal not in STOPPING} - {None}
    for exit_ in exits:
        blamed = exit_.process
        if blamed not in failed or blamed is None or exit_.signal in (*STOPPING, "SIGKILL"):
            continue
        own = [each.event for each in blamed.sightings if _could_end(each.event)]
        # Paddle's launcher ends with the failed worker's text; elsewhere that comes first.
        by_tail = exit_.report.fact.statement.id == "paddle-container-failed"
        if own and not (by_tail and all(each.form == "signal" for each in own) and not blamed.tracks):
            continue
        candidates = nameless[blamed.node][:_MOST_COMPARED]
        fitting = [each for each in candidates if (by_tail and own) or _fits(each, blamed, exit_)]
        if fitting:
            chosen = fitting[-1 if by_tail else 0]
            if len(fitting) > 1 or len(failed) > 1:
                blamed.inferred.add("rank")
            blamed.sightings[:0] = chosen.sightings
            if chosen.pid is not None:
                directory.set_pid(blamed, chosen.pid)
            nameless[blamed.node].remove(chosen)
            directory.remove(chosen)


def join_reports_of_a_device_error(directory: Directory) -> None:
    """A kernel's assertion has no rank's tag, and is the error of the one rank that goes on to report it."""
    reporters: defaultdict[tuple[str, str], list[Process]] = defaultdict(list)
    for process in directory.processes:
        for error in {_device_error(each.event) for each in process.sightings} - {""}:
            reporters[process.node, error].append(process)
    for (_, error), processes in reporters.items():
        named = [each for each in processes if not each.anonymous]
        for process in processes if len(named) == 1 else ():
            alike = all(_device_error(each.event) == error for each in process.sightings)
            if process.anonymous and alike and not process.tracks:
                # A traceback with no tag may yet be another rank's.
                if any(each.event.form != "line" for each in process.sightings):
                    named[0].inferred.add("rank")
                named[0].sightings += process.sightings
                directory.remove(process)


def _device_error(event: Event) -> str:
    if event.has_signature("kernel-assertion"):
        return DEVICE_ASSERTED
    found = _DEVICE_ERROR.search(event.summary)
    return found[1].strip() if found else ""


def _could_end(event: Event) -> bool:
    harmless = event.signature is not None and event.signature.role == "harmless"
    return event.form != "dump" and not harmless and event.signal not in STOPPING


def _fits(process: Process, blamed: Process, exit_: Exit) -> bool:
    event = process.sightings[0].event
    if process.pid is not None and blamed.pid is not None:
        return False
    if exit_.signal is None:
        return exit_.code is None or event.signal is None
    aborts = exit_.signal == "SIGABRT" and event.signature is not None and event.signal is None
    return event.signal == exit_.signal or aborts
