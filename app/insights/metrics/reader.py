"""Read the values of metrics, by rank."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...index.column import Column
from ...index.line_ids import INDEX_BITS
from ...runs.snapshot import Snapshot
from ..scanning import NO_RANK, WHOLE, BatchReader, ReportShare, attempt_starts
from .assembling import assemble
from .fields import vocabulary
from .names import NameFinder
from .readings import READING, Extractor, NamedReadings, Readings, group_by
from .series import Metric

QUICK_BUDGET = 48 << 20
_READINGS_HELD = 1 << 19

_Source = tuple[int, int, int]
"""The numbers of a name, a rank and a log."""


class MetricSetReader:
    """Reads some metrics in one pass, and then only new lines. Use it from one thread at a time."""

    def __init__(
        self, names: Sequence[str], budget_bytes: int = WHOLE, *, every_attempt: bool = False
    ) -> None:
        self.names, self.every_attempt = tuple(dict.fromkeys(names)), every_attempt
        self._scan = BatchReader(budget_bytes, every_attempt=every_attempt)
        self._extractor = Extractor(self.names)
        self._columns: dict[_Source, Column] = {}
        self._held: list[NamedReadings] = []

    def update(
        self, snapshot: Snapshot, cancel: threading.Event | None = None, progress: ReportShare | None = None
    ) -> list[Metric]:
        """Give a metric for each name, in order. One that no line gives has no series."""
        if not self._scan.move_to(snapshot):
            self._columns, self._held = {}, []
        for batch in self._scan.new_lines(snapshot, cancel, progress):
            self._held.append(self._extractor.extract(batch, snapshot))
            if sum(len(found.readings) for found in self._held) > _READINGS_HELD:
                self._file_held()
        self._file_held()
        sources: dict[_Source, Readings] = {key: each.values for key, each in self._columns.items()}
        for batch in self._scan.unfinished_lines(snapshot):
            for key, readings in _by_source(self._extractor.extract(batch, snapshot)):
                sources[key] = np.concatenate([sources[key], readings]) if key in sources else readings
        by_name: list[dict[int | None, list[Readings]]] = [defaultdict(list) for _ in self.names]
        for name, rank, log in sorted(sources):
            by_name[name][None if rank == NO_RANK else rank].append(sources[name, rank, log])
        restarts = np.array(sorted(attempt_starts(snapshot)) if self.every_attempt else [], np.int64)
        return [
            assemble(name, vocabulary().classify(name)[0], by_rank, self._scan.sampled, restarts)
            for name, by_rank in zip(self.names, by_name, strict=True)
        ]

    def _file_held(self) -> None:
        """Sort the held readings in bulk, since each batch of a shared file has a few of every rank."""
        if self._held:
            found, self._held = NamedReadings(*map(np.concatenate, zip(*self._held, strict=True))), []
            for key, readings in _by_source(found):
                self._columns.setdefault(key, Column(READING)).append(readings)


def _by_source(found: NamedReadings) -> Iterator[tuple[_Source, Readings]]:
    writers = (found.ranks.astype(np.int64) << 32) + (found.readings["line_id"] >> INDEX_BITS)
    distinct, writer_of = np.unique(writers, return_inverse=True)
    for key, places in group_by(found.names * len(distinct) + writer_of).items():
        name, writer = divmod(key, len(distinct))
        rank, log = divmod(int(distinct[writer]), 1 << 32)
        yield (name, rank, log), found.readings.take(places)


class MetricReader:
    """Reads one metric, as `MetricSetReader` does several."""

    def __init__(self, name: str, budget_bytes: int = WHOLE) -> None:
        self.name = name
        self._reader = MetricSetReader([name], budget_bytes)

    def update(
        self, snapshot: Snapshot, cancel: threading.Event | None = None, progress: ReportShare | None = None
    ) -> Metric:
        return self._reader.update(snapshot, cancel, progress)[0]


def read_loss(snapshot: Snapshot, budget_bytes: int = QUICK_BUDGET) -> Metric | None:
    """Read the run's main loss, from a sample if the logs are larger than the budget."""
    name = next((each.name for each in NameFinder().update(snapshot) if each.kind == "loss"), None)
    return None if name is None else MetricReader(name, budget_bytes).update(snapshot)
