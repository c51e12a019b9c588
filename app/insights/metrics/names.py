"""Find which of the numbers in a run's logs are metrics: those that the job reports as it trains."""

import threading
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ...index.line_ids import INDEX_BITS
from ...runs.snapshot import Snapshot
from ..scanning import BatchReader
from .fields import EVALUATION_SUFFIX, Kind, vocabulary
from .readings import Extractor, NamedReadings, Readings, group_by
from .series import Floats

NAMES_BUDGET = 2 << 20
_MOST_METRICS = 2000


class MetricName(NamedTuple):
    name: str
    kind: Kind


@dataclass
class _Sightings:
    """What the lines so far say about one name."""

    kind: Kind
    place: int
    """In a list of names of its kind."""
    has_step: bool = False
    on_training_line: bool = False
    epochs: set[float] = field(default_factory=set)
    values: set[float] = field(default_factory=set)
    values_in_training: set[float] = field(default_factory=set)
    """Each of these sets holds only enough to tell whether the number changes."""

    def is_metric(self, run_trains: bool) -> bool:
        """A setting stays the same, or differs between ranks before training begins."""
        if self.on_training_line or len(self.epochs) > 1 or len(self.values_in_training) > 1:
            return True
        return not run_trains and self.kind != "other" and len(self.values) > 1


def _note_extremes(seen: set[float], numbers: Floats) -> None:
    if len(seen) < 2 and len(finite := numbers[np.isfinite(numbers)]):
        seen.update((float(finite.min()), float(finite.max())))


class NameFinder:
    """Finds which metrics there are. Use it from one thread at a time."""

    def __init__(self, budget_bytes: int = NAMES_BUDGET, *, every_attempt: bool = False) -> None:
        self._scan = BatchReader(budget_bytes, every_attempt=every_attempt)
        self._extractor = Extractor(None)
        self._seen: dict[str, _Sightings] = {}
        self._training_began: dict[int, int] = {}
        """The id of each log's first training line."""

    @property
    def sampled(self) -> bool:
        return self._scan.sampled

    def update(self, snapshot: Snapshot, cancel: threading.Event | None = None) -> tuple[MetricName, ...]:
        """List the metrics, the loss first."""
        if not self._scan.move_to(snapshot):
            self._seen, self._training_began = {}, {}
        for batch in self._scan.new_lines(snapshot, cancel):
            self._note(self._extractor.extract(batch, snapshot))
        for batch in self._scan.unfinished_lines(snapshot):
            self._note(self._extractor.extract(batch, snapshot))

        def order(name: str) -> tuple[bool, int, bool, int]:
            seen = self._seen[name]
            return (
                name.endswith(EVALUATION_SUFFIX),
                get_args(Kind).index(seen.kind),
                not seen.has_step,
                seen.place,
            )

        names = [name for name, seen in self._seen.items() if seen.is_metric(bool(self._training_began))]
        return tuple(
            MetricName(name, self._seen[name].kind) for name in sorted(names, key=order)[:_MOST_METRICS]
        )

    def _note(self, found: NamedReadings) -> None:
        groups = {self._extractor.names[number]: places for number, places in group_by(found.names).items()}
        for name in [name for name in groups if name not in self._seen]:
            self._seen[name] = _Sightings(*vocabulary().classify(name))
        readings, line_ids = found.readings, found.readings["line_id"]
        is_training = ~np.isnan(readings["step"])
        for name, places in groups.items():
            if vocabulary().is_main_loss(name) or name.endswith(EVALUATION_SUFFIX):
                is_training[places] = True
        training_lines = line_ids[is_training]
        logs, firsts = np.unique(training_lines >> INDEX_BITS, return_index=True)
        for log, line_id in zip(logs.tolist(), training_lines[firsts].tolist(), strict=True):
            self._training_began.setdefault(log, line_id)
        is_training = np.isin(line_ids, training_lines)
        in_training = self._is_in_training(readings)
        for name, places in groups.items():
            seen, own = self._seen[name], readings[places]
            seen.has_step |= not np.isnan(own["step"]).all()
            counted = in_training[places] & ~np.isnan(own["epoch"])
            seen.on_training_line |= bool(is_training[places].any() or counted.any())
            _note_extremes(seen.epochs, own["epoch"])
            _note_extremes(seen.values, own["value"])
            _note_extremes(seen.values_in_training, own["value"][in_training[places]])

    def _is_in_training(self, readings: Readings) -> NDArray[np.bool_]:
        logs, places = np.unique(readings["line_id"] >> INDEX_BITS, return_inverse=True)
        never = np.iinfo(np.int64).max
        began = np.array([self._training_began.get(log, never) for log in logs.tolist()], np.int64)
        return np.asarray(readings["line_id"] >= began[places])
