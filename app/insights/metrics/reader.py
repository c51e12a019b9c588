"""The metrics that a run prints, and the values of one of them by rank."""

import re
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import compress, count
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ...index.column import Column
from ...index.line_ids import INDEX_BITS
from ...parsers.lines.formats import ZERO_DIGITS
from ...runs.snapshot import Snapshot
from ..scanning import NO_RANK, WHOLE, Batch, BatchReader, Progress
from ..templates import ADDRESSES
from .assembling import assemble
from .fields import EVALUATION_SUFFIX, LONGEST_RECORD, FieldLayout, Kind, name_of, vocabulary
from .readings import READING, Extractor, Readings
from .series import Metric

NAMES_BUDGET = 2 << 20
QUICK_BUDGET = 48 << 20
_MOST_NAMES, _MOST_SHAPES, _READINGS_HELD = 2000, 50_000, 1 << 18
_VARIABLE = re.compile(r"FLAGS_\w+|[A-Z0-9]+_[A-Z0-9_]+")
"""An environment variable is no metric, however often it is printed."""


class MetricName(NamedTuple):
    name: str
    kind: Kind


@dataclass
class _Sightings:
    has_step: bool = False
    has_epoch: bool = False
    repeated: bool = False
    sources: set[tuple[int, int]] = field(default_factory=set)

    @property
    def is_metric(self) -> bool:
        return self.has_step or self.has_epoch or self.repeated


class NameFinder:
    """Finds which metrics there are. Use it from one thread at a time."""

    def __init__(self, budget_bytes: int = NAMES_BUDGET) -> None:
        self._scan = BatchReader(budget_bytes)
        self._exhausted: set[bytes] = set()
        self._seen: dict[str, _Sightings] = {}

    @property
    def sampled(self) -> bool:
        return self._scan.sampled

    def update(self, snapshot: Snapshot, cancel: threading.Event | None = None) -> tuple[MetricName, ...]:
        """The loss first. A number that a rank prints once, with no step, is a setting and no metric."""
        if not self._scan.move_to(snapshot):
            self._seen, self._exhausted = {}, set()
        for batch in self._scan.new_lines(snapshot, cancel):
            self._note(snapshot, batch, settled=True)
        for batch in self._scan.unfinished_lines(snapshot):
            self._note(snapshot, batch, settled=False)
        listed = []
        for name, seen in self._seen.items():
            kind, place = vocabulary().classify(name.removesuffix(EVALUATION_SUFFIX))
            if seen.is_metric:
                order = name.endswith(EVALUATION_SUFFIX), get_args(Kind).index(kind), not seen.has_step, place
                listed.append((order, MetricName(name, kind)))
        return tuple(name for _, name in sorted(listed, key=lambda pair: pair[0]))

    def _note(self, snapshot: Snapshot, batch: Batch, settled: bool) -> None:
        data = ADDRESSES.sub(b"0x0", batch.data)
        if b"\r" in data:
            # The last state of a progress bar has the names of all the others.
            data = b"\n".join(line.rstrip(b"\r\b ").rpartition(b"\r")[2] for line in data.split(b"\n"))
        shapes = data.translate(ZERO_DIGITS).split(b"\n")[:-1]
        if len(self._exhausted) > _MOST_SHAPES:
            self._exhausted.clear()
        places: dict[bytes, list[int]] = defaultdict(list)
        for place in compress(count(), map(set(shapes).difference(self._exhausted).__contains__, shapes)):
            places[shapes[place]].append(place)
        lines = data.split(b"\n") if places else []
        logs, ranks = (batch.line_ids >> INDEX_BITS).tolist(), batch.ranks.tolist()
        for shape, own in places.items():
            layout = vocabulary().layout(lines[own[0]][:LONGEST_RECORD], snapshot.formats)
            # Names that differ only in digits, as top1 and top5 do, share a shape.
            varies = any(b"0" in shape[slice(*each.name)] for each in layout.fields)
            for place in own:
                names = dict.fromkeys(name_of(each, layout, lines[place]) for each in layout.fields)
                source = (logs[place], ranks[place]) if settled else None
                listed = [self._sight(name, layout, source) for name in names]
                if all(listed) and not varies:
                    self._exhausted.update([shape] if len(shape) <= LONGEST_RECORD else [])
                    break

    def _sight(self, name: str, layout: FieldLayout, source: tuple[int, int] | None) -> bool:
        """Returns whether seeing the name again would change nothing."""
        if name not in self._seen and len(self._seen) >= _MOST_NAMES:
            return True
        seen = self._seen.setdefault(name, _Sightings())
        seen.has_step |= "step" in layout.counters
        seen.has_epoch |= "epoch" in layout.counters
        if source is not None and not seen.is_metric and not _VARIABLE.fullmatch(name):
            seen.repeated = source in seen.sources
            seen.sources.add(source)
        return seen.is_metric


class MetricReader:
    """Reads one metric, and then only the lines that are new. Use it from one thread at a time."""

    def __init__(self, name: str, budget_bytes: int = WHOLE) -> None:
        self.name = name
        self._scan = BatchReader(budget_bytes)
        self._extractor: Extractor | None = None
        self._columns: dict[tuple[int, int], Column] = {}
        self._held: list[tuple[Readings, NDArray[np.int32]]] = []

    def update(
        self, snapshot: Snapshot, cancel: threading.Event | None = None, progress: Progress | None = None
    ) -> Metric:
        self._extractor = self._extractor or Extractor(self.name, snapshot.formats)
        if not self._scan.move_to(snapshot):
            self._columns, self._held = {}, []
        for batch in self._scan.new_lines(snapshot, cancel, progress):
            self._held.append(self._extractor.extract(batch))
            if sum(len(readings) for readings, _ in self._held) > _READINGS_HELD:
                self._file_held()
        self._file_held()
        sources: dict[tuple[int, int], Readings] = {key: each.values for key, each in self._columns.items()}
        for batch in self._scan.unfinished_lines(snapshot):
            for key, readings in _by_source(*self._extractor.extract(batch)).items():
                sources[key] = np.concatenate([sources[key], readings]) if key in sources else readings
        by_rank: dict[int | None, list[Readings]] = defaultdict(list)
        for (rank, _), readings in sorted(sources.items()):
            by_rank[None if rank == NO_RANK else rank].append(readings)
        kind, _ = vocabulary().classify(self.name.removesuffix(EVALUATION_SUFFIX))
        return assemble(self.name, kind, by_rank, self._scan.sampled)

    def _file_held(self) -> None:
        """In bulk, since each batch of a shared file has a few lines of every rank."""
        if self._held:
            readings, ranks = (np.concatenate(each) for each in zip(*self._held, strict=True))
            self._held = []
            for key, own in _by_source(readings, ranks).items():
                self._columns.setdefault(key, Column(READING)).append(own)


def _by_source(readings: Readings, ranks: NDArray[np.int32]) -> dict[tuple[int, int], Readings]:
    """By rank and log."""
    keys = (ranks.astype(np.int64) << 32) + (readings["line_id"] >> INDEX_BITS)
    order = np.argsort(keys, kind="stable")
    distinct, firsts = np.unique(keys[order], return_index=True)
    parts = np.split(readings[order], firsts[1:]) if len(keys) else []
    return {divmod(key, 1 << 32): part for key, part in zip(distinct.tolist(), parts, strict=True)}


def read_loss(snapshot: Snapshot, budget_bytes: int = QUICK_BUDGET) -> Metric | None:
    """The run's main loss, from a sample if the logs are larger than the budget."""
    name = next((each.name for each in NameFinder().update(snapshot) if each.kind == "loss"), None)
    return None if name is None else MetricReader(name, budget_bytes).update(snapshot)
