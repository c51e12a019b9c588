"""Files that are parts or copies of one log: rotated sets, and glog's file for each severity."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from ...config.knowledge import launcher_file
from .candidates import Candidate

_DATE = r"(?:19|20)\d\d-?[01]\d-?[0-3]\d(?:[-_T.]?\d\d(?:[-_:.]?\d\d){0,2}|-\d{10})?"
_ROTATED = re.compile(rf"(?P<log>.+?)(?:[._-](?P<date>{_DATE})|\.(?P<number>\d{{1,3}}|old))")
_SEVERITIES = ("INFO", "WARNING", "ERROR", "FATAL")
_GLOG = re.compile(rf"(.+)\.({'|'.join(_SEVERITIES)})(?:\.\d{{8}}-\d{{6}}\.(\d+))?")
_GLOG_BUFFER_SECONDS = 30


def find_rotated(logs: Mapping[str, Candidate], listed: Collection[str]) -> dict[str, list[Candidate]]:
    """The older parts of each log, oldest first. `listed` are being read, and may be away just now."""
    parts: dict[str, list[tuple[tuple[str, int], Candidate]]] = defaultdict(list)
    for name, part in logs.items():
        rotated = None if name in listed else _ROTATED.fullmatch(name)
        if rotated is None or (rotated["log"] not in logs and rotated["log"] not in listed):
            continue
        log, date, number = rotated.group("log", "date", "number")
        if number and (f"{log}.0" in logs or (launcher_file(name) and not launcher_file(log))):
            continue
        if log not in logs or not _written_together(logs[log], part):
            parts[log].append(((date or "", -int(number) if (number or "").isdigit() else 0), part))
    older = {part.name for found in parts.values() for _, part in found}
    return {
        log: [part for _, part in sorted(found, key=lambda each: each[0])]
        for log, found in parts.items()
        if log not in older
    }


def _written_together(log: Candidate, other: Candidate) -> bool:
    """Whether their times overlap: some programs name rank 1's file `train.log.1`."""
    ours, theirs = log.span(), other.span()
    if ours is None or theirs is None:
        return False
    shorter = min(ours.last - ours.first, theirs.last - theirs.first)
    if ours.overlap(theirs) <= shorter / 2:
        return False
    is_copy = log.sample()[0].startswith(other.sample()[0])  # Rotation is about to truncate the log.
    return not is_copy


def find_glog_copies(logs: Iterable[Candidate]) -> dict[str, str]:
    """For each file whose lines are all in a lower severity's file too, that file's name."""
    processes: dict[tuple[str, str | None], list[tuple[int, Candidate]]] = defaultdict(list)
    for log in logs:
        if glog := _GLOG.fullmatch(log.name):
            processes[glog[1], glog[3]].append((_SEVERITIES.index(glog[2]), log))
    copies = {}
    for files in processes.values():
        files.sort(key=lambda each: each[0])
        lowest = files[0][0]
        fullest = max((log for severity, log in files if severity == lowest), key=lambda log: log.name)
        for severity, log in files:
            if severity == lowest or log.named:
                continue
            if _outlasts(log, fullest):
                fullest = log
            else:
                copies[log.name] = fullest.name
    return copies


def _outlasts(copy: Candidate, log: Candidate) -> bool:
    """Whether `copy` ends later. INFO is buffered, so a killed process's last words may be missing there."""
    if time.time() - copy.modified < _GLOG_BUFFER_SECONDS:
        return False
    ours, theirs = copy.span(), log.span()
    return ours is not None and (theirs is None or ours.last > theirs.last)
