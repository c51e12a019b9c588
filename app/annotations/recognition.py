"""Know a run again by what its logs hold, wherever they now are."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

import numpy as np

from ..index.log import Log
from ..runs.snapshot import Snapshot
from ..sources.catalog import is_pipe
from .anchors import digest_of, find_anchor, make_anchor
from .records import Anchor, StoredAnnotation, Witness

_WITNESSES = 8
_END_CONTEXT = 15
_SAMPLES, _SAMPLE_BYTES = 16, 4096
_FIRST_LINE_BYTES = 256
_MOST_NAMESAKES = 32


class RunMatch(Enum):
    SAME_RUN = auto()
    SAME_PLACE = auto()
    """Written on what this folder held before."""
    NONE = auto()


class _State(Enum):
    SAME = auto()
    DIVERGES = auto()
    """It begins as the witness did, but goes on otherwise."""
    REPLACED = auto()
    ABSENT = auto()


def _sample_ranges(size: int) -> list[tuple[int, int]]:
    last = max(0, size - _SAMPLE_BYTES)
    starts = {min(last, step * max(_SAMPLE_BYTES, size // _SAMPLES)) for step in range(_SAMPLES)} | {last}
    return [(start, min(size, start + _SAMPLE_BYTES)) for start in sorted(starts)]


def _sample_log(log: Log, size: int) -> str:
    return digest_of(log.reader.read(_sample_ranges(size)))


def _sample_file(path: Path, size: int) -> str | None:
    parts = []
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            for start, stop in _sample_ranges(size):
                file.seek(start)
                parts.append(file.read(stop - start))
    except (OSError, ValueError):
        return None
    return digest_of(parts)


def _first_line(log: Log) -> str:
    return digest_of(log.read_lines(np.arange(min(1, len(log))), _FIRST_LINE_BYTES))


def _base_name(name: str) -> str:
    return name.rpartition("/")[2]


def take_witnesses(snapshot: Snapshot, annotated: Iterable[Log]) -> tuple[Witness, ...]:
    """Record the logs that say most about the run: the annotated, the failed and the largest."""
    failure = snapshot.verdict.first_failure
    failed = [log for log in snapshot.logs if failure and log.name == failure.file]
    largest = sorted(snapshot.logs, key=lambda log: -log.size)[:_WITNESSES]
    return tuple(
        Witness(
            path=str(log.file.path.absolute()),
            size=log.size,
            first_line=_first_line(log),
            sample=_sample_log(log, log.size),
            end=end,
        )
        for log in dict.fromkeys((*annotated, *failed, *largest))
        if len(log) and (end := make_anchor(log, len(log) - 1, _END_CONTEXT))
    )


class Recogniser:
    """Tells which annotations belong to one snapshot's run. It reads a few small pieces of the logs."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._found: dict[Witness, tuple[_State, Log | None]] = {}
        self._first_lines: dict[Log, str] = {}

    def run_match(self, record: StoredAnnotation) -> RunMatch:
        at_home = self._is_home(record)
        if not self._snapshot.logs and self._snapshot.excerpts:
            # The logs were scanned on a cluster; they can be checked only if this machine sees them too.
            return RunMatch.SAME_RUN if at_home and _is_intact(record) else RunMatch.NONE
        states = [self._find(witness)[0] for witness in record.witnesses]
        # A log with no times may be nothing but a banner, which other runs print too.
        is_proved = any(
            state is _State.SAME and witness.end.clock
            for state, witness in zip(states, record.witnesses, strict=True)
        )
        if set(states) == {_State.SAME} or (
            set(states) == {_State.SAME, _State.ABSENT} and (at_home or is_proved)
        ):
            return RunMatch.SAME_RUN
        # A new run with fewer ranks overwrites some logs and leaves the others, so those prove little.
        is_successor = at_home or (is_proved and _State.DIVERGES not in states)
        # One folder may hold several runs, and the annotated one may be there still.
        return RunMatch.SAME_PLACE if is_successor and not _is_intact(record) else RunMatch.NONE

    def locate(self, record: StoredAnnotation, anchor: Anchor) -> tuple[Log, int] | None:
        log = next((self._find(each)[1] for each in record.witnesses if each.end.file == anchor.file), None)
        index = None if log is None else find_anchor(anchor, log)
        return None if log is None or index is None else (log, index)

    def _is_home(self, record: StoredAnnotation) -> bool:
        roots = {root for root in self._snapshot.listing.roots if not is_pipe(root)}
        roots |= {str(Path(root).absolute()) for root in roots}
        return not roots.isdisjoint(record.roots) or any(
            each.path in self._paths for each in record.witnesses
        )

    @cached_property
    def _paths(self) -> frozenset[str]:
        return frozenset(str(log.file.path.absolute()) for log in self._snapshot.logs)

    @cached_property
    def _by_base_name(self) -> dict[str, list[Log]]:
        logs = defaultdict(list)
        for log in self._snapshot.logs:
            logs[_base_name(log.name)].append(log)
        return dict(logs)

    def _begins_like(self, log: Log, witness: Witness) -> bool:
        if log not in self._first_lines:
            self._first_lines[log] = _first_line(log)
        return self._first_lines[log] == witness.first_line

    def _find(self, witness: Witness) -> tuple[_State, Log | None]:
        if witness not in self._found:
            self._found[witness] = self._search(witness)
        return self._found[witness]

    def _search(self, witness: Witness) -> tuple[_State, Log | None]:
        logs, name = self._snapshot.logs, witness.end.file
        number = self._snapshot.log_numbers.get(name)
        namesakes = [logs[number]] if number is not None else self._by_base_name.get(_base_name(name), [])
        renamed = logs if not namesakes and len(logs) <= _MOST_NAMESAKES else ()
        for log in (*namesakes, *renamed):
            if self._holds(log, witness):
                return _State.SAME, log
        if len(namesakes) != 1:
            return _State.ABSENT, None
        return _State.DIVERGES if self._begins_like(namesakes[0], witness) else _State.REPLACED, namesakes[0]

    def _holds(self, log: Log, witness: Witness) -> bool:
        if log.size >= witness.size and self._begins_like(log, witness):
            if _sample_log(log, witness.size) == witness.sample:
                return not _diverges_from_original(log, witness)
        elif witness.end.index == 0 and log.size > witness.size:
            return _sample_log(log, witness.size) == witness.sample  # its only line was unfinished
        # Rotation may have dropped the start. Timed lines are proof enough without it.
        return bool(witness.end.clock) and find_anchor(witness.end, log) not in (None, witness.end.index)


def _is_intact(record: StoredAnnotation) -> bool:
    """Whether the logs that it was written on are still where they were."""
    return bool(record.witnesses) and all(
        _sample_file(Path(each.path), each.size) == each.sample for each in record.witnesses
    )


def _diverges_from_original(log: Log, witness: Witness) -> bool:
    """Whether the log goes on otherwise than the witness's own, if that is still there: two runs alike."""
    original = Path(witness.path)
    if log.size == witness.size or original == log.file.path.absolute() or log.seams:
        return False
    if _sample_file(original, witness.size) != witness.sample:
        return False
    try:
        shared = min(log.size, original.stat().st_size)
    except OSError:
        return False
    return _sample_file(original, shared) != _sample_log(log, shared)
