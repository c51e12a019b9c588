"""Where on a metric's axis the job saved a checkpoint or started again."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ...base.phrases import Phrase
from ...index.line_ids import INDEX_BITS, LineIds
from ...progress.checkpoints import saves_in
from ...runs.snapshot import Snapshot
from ..scanning import attempt_starts
from .series import Floats, Metric

LandmarkKind = Literal["checkpoint", "restart"]


class Landmark(NamedTuple):
    kind: LandmarkKind
    x: float
    text: str
    line_id: int


def find_landmarks(metric: Metric, snapshot: Snapshot) -> list[Landmark]:
    """List them from left to right. Of those that many ranks print at one place, one is kept."""
    curves: dict[int, tuple[LineIds, Floats]] = {}
    for series in metric.series:
        line_ids = series.readings["line_id"]
        own = line_ids >> INDEX_BITS == line_ids[-1] >> INDEX_BITS
        curves.setdefault(int(line_ids[-1]) >> INDEX_BITS, (line_ids[own], series.x[own]))
    found: dict[tuple[LandmarkKind, float], Landmark] = {}
    for kind, text, line_id in _events(snapshot):
        if line_id is None or line_id >> INDEX_BITS not in curves:
            continue
        line_ids, x = curves[line_id >> INDEX_BITS]
        before = int(np.searchsorted(line_ids, line_id, "right"))
        # A checkpoint follows the step that it holds, and a restart comes before its first.
        if before > 0 and (kind == "checkpoint" or before < len(x)):
            place = float(x[before - (kind == "checkpoint")])
            found.setdefault((kind, place), Landmark(kind, place, text, line_id))
    return sorted(found.values(), key=lambda each: each.x)


def _events(snapshot: Snapshot) -> Iterator[tuple[LandmarkKind, str, int | None]]:
    for line_id, attempt in attempt_starts(snapshot).items():
        yield "restart", Phrase("Attempt {number} begins", number=attempt), line_id
    for file, line, checkpoint in saves_in(snapshot.excerpts):
        name = checkpoint.path or ("" if checkpoint.step is None else checkpoint.step)
        yield "checkpoint", Phrase("Checkpoint {name}", name=name), snapshot.line_id(file, line)
