"""The jobs among some logs, each with its name and the paths that open it alone."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...base.phrases import Phrase
from .clues import JobLog
from .grouping import Grouper
from .parts import Part

_NAMES_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class FoundJob:
    name: str
    """Unique among the jobs that were found together."""
    paths: tuple[str, ...]
    logs: tuple[JobLog, ...] = field(default=(), compare=False)
    copies: frozenset[str] = frozenset()
    """The names of its logs, if they were fetched. Its paths are then all that was opened."""
    doubt: str | None = None
    """Says with what it may belong together, if the logs cannot tell."""


def list_names(names: Sequence[str], between: str = ", ") -> str:
    return between.join([*names[:_NAMES_SHOWN], *["…"] * (len(names) > _NAMES_SHOWN)])


def name_of(part: Part) -> str:
    """`a + b` for a job in two folders, and `{gpu01,gpu02}/exp` for one of the same name on two nodes."""
    places = [name.rpartition("/") for name in part.names]
    if len(places) > 1 and len({label for _, _, label in places}) == 1:
        return f"{{{list_names([folder for folder, _, _ in places], ',')}}}/{places[0][2]}"
    return list_names(part.names, " + ")


class JobNamer:
    """Turns parts into jobs. `typed` are the names of the files and folders that the user gave."""

    def __init__(self, logs: Sequence[JobLog], typed: Collection[str]) -> None:
        self._logs, self._typed = logs, typed
        self._logs_below = _count_below(logs)

    def find(self, *, split_unclear: bool) -> list[Part]:
        return Grouper(split_unclear, self._typed).group(self._logs) if self._logs else []

    def describe(self, part: Part) -> FoundJob:
        others = [name for name in dict.fromkeys(part.unclear) if name not in part.names]
        doubt = Phrase("It may be one job with {names}: the logs do not say", names=list_names(others))
        return FoundJob(
            name=name_of(part),
            paths=self._paths(part.logs),
            logs=tuple(part.logs),
            doubt=doubt if others else None,
        )

    def _paths(self, logs: Sequence[JobLog]) -> tuple[str, ...]:
        """The widest folders that hold nothing of another job, and the files that have no such folder."""
        own = _count_below(logs)
        widest: dict[str, str] = {}
        for log in logs:
            name, steps = log.name, 0
            for folder in _folders_above(log):
                if name in self._typed or own[folder] < self._logs_below[folder]:
                    break
                name, steps = folder, steps + 1
            if name not in widest:
                widest[name] = os.path.normpath(Path(log.path, *[".."] * steps))
        return tuple(widest.values())


def _folders_above(log: JobLog) -> Iterator[str]:
    folder = log.folder
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def _count_below(logs: Sequence[JobLog]) -> Counter[str]:
    return Counter(folder for log in logs for folder in _folders_above(log))
