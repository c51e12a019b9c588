"""From each log's readings to a metric: drop the echoes, and put the ranks on one axis."""

from collections.abc import Mapping

import numpy as np

from ...index.line_ids import LineIds
from .fields import Kind
from .readings import Readings
from .series import Axis, Floats, Metric, Series

_PROBE_READINGS, _EDGE_READINGS = 8, 64


def _fingerprints(readings: Readings) -> list[bytes]:
    return [each[8:] for each in readings.view(f"V{readings.itemsize}").tolist()]


def _edges(readings: Readings) -> list[bytes]:
    return _fingerprints(readings[:_EDGE_READINGS]) + _fingerprints(readings[-_EDGE_READINGS:])


def _is_echo(readings: Readings, originals: set[bytes]) -> bool:
    """A console copies the start of one rank's file and the end of another's."""
    probes = _fingerprints(readings[:_PROBE_READINGS]), _fingerprints(readings[-_PROBE_READINGS:])
    return any(2 * sum(each in originals for each in probe) > len(probe) for probe in probes)


def _without_echoes(sources: list[Readings], others: list[Readings], sampled: bool) -> list[Readings]:
    """`sources` has one rank's readings in each log. Samples of two copies need not overlap."""
    if len(sources) == 1 and not others:
        return sources
    if sampled:
        return [] if others else [max(sources, key=len)]
    originals = {each for readings in others for each in _edges(readings)}
    kept = []
    for place in sorted(range(len(sources)), key=lambda place: -len(sources[place])):
        if not _is_echo(sources[place], originals):
            kept.append(place)
            originals.update(_edges(sources[place]))
    return [sources[place] for place in sorted(kept)]


def _without_repeats(readings: Readings, restarts: LineIds) -> Readings:
    """A progress bar draws a step again, and a launcher prints the failed rank's last lines again."""
    steps = readings["step"]
    if np.all(steps[1:] > steps[:-1]):
        return readings
    words = np.ascontiguousarray(readings).view(np.uint64).reshape(len(readings), -1)[:, 1:]
    mixed = words ^ (words >> np.uint64(32))
    keys = mixed @ np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
    # A rerun with the same seed prints the same numbers, and those are no repeats.
    keys += np.searchsorted(restarts, readings["line_id"], "right").astype(np.uint64)
    kept = np.isnan(steps)
    kept[np.unique(keys, return_index=True)[1]] = True
    # A number that comes before the first step is the setting of that name.
    kept[: np.isnan(steps).argmin()] = False
    return readings.compress(kept)


def _filled(numbers: Floats) -> Floats:
    """Each NaN takes the number before it."""
    missing = np.isnan(numbers)
    if not missing.any():
        return numbers
    return np.nan_to_num(numbers[np.maximum.accumulate(np.where(missing, 0, np.arange(len(numbers))))])


def _counts_anew_each_epoch(readings: Readings) -> bool:
    """An epoch's summary has no step, and must not hide the turn."""
    counted = readings.compress(~np.isnan(readings["step"]))
    return bool(np.any((np.diff(np.floor(_filled(counted["epoch"]))) > 0) & (np.diff(counted["step"]) <= 0)))


def _place(curves: list[Readings], has_steps: bool) -> tuple[Axis, list[Floats]]:
    if not has_steps:
        if all(np.isnan(each["epoch"]).all() for each in curves):
            return "reading", [np.arange(1.0, len(each) + 1) for each in curves]
        return "epoch", [_filled(each["epoch"]) for each in curves]
    steps = [_filled(each["step"]) for each in curves]
    if not any(map(_counts_anew_each_epoch, curves)):
        return "step", steps
    epochs = [np.floor(_filled(each["epoch"])) for each in curves]
    first = min(each.min() for each in epochs)
    strides = np.diff(steps[0])
    stride = np.median(strides[strides > 0]) if np.any(strides > 0) else 1
    period = max(each.max() for each in steps) - min(each.min() for each in steps) + stride
    return "step across epochs", [(e - first) * period + s for e, s in zip(epochs, steps, strict=True)]


def _goes_by_step(sources: list[Readings]) -> bool:
    """A few steps are no axis for readings that nearly all give only an epoch."""
    counted = sum(np.count_nonzero(~np.isnan(each["step"])) for each in sources)
    by_epoch = sum(np.count_nonzero(np.isnan(each["step"]) & ~np.isnan(each["epoch"])) for each in sources)
    return bool(counted and 2 * counted >= by_epoch)


def assemble(
    name: str, kind: Kind, by_rank: Mapping[int | None, list[Readings]], sampled: bool, restarts: LineIds
) -> Metric:
    """`by_rank` has, for each rank, its readings in each log. Attempts begin at `restarts`."""
    has_steps = _goes_by_step([each for sources in by_rank.values() for each in sources])
    curves: dict[int | None, Readings] = {}
    for rank in sorted(by_rank, key=lambda rank: (rank is None, rank)):
        sources = [each for each in by_rank[rank] if not has_steps or not np.isnan(each["step"]).all()]
        others = list(curves.values()) if rank is None else []
        if sources and (kept := _without_echoes(sources, others, sampled)):
            readings = kept[0] if len(kept) == 1 else np.concatenate(kept)
            curves[rank] = _without_repeats(readings, restarts) if has_steps else readings
    axis, positions = _place(list(curves.values()), has_steps)
    series = tuple(Series(rank, x, each) for (rank, each), x in zip(curves.items(), positions, strict=True))
    return Metric(name=name, kind=kind, axis=axis, series=series, sampled=sampled)
