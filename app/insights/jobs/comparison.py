"""Several jobs side by side: one metric of each, and the settings in which they differ."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...notes.environment import find_environment
from ...runs.snapshot import Snapshot
from ..metrics.names import NameFinder
from ..metrics.reader import QUICK_BUDGET, MetricReader
from ..scanning import first_lines
from .curves import JobCurve, mean_curve

_PLOTTED_POINTS = 2000


class SettingDifference(NamedTuple):
    name: str
    values: tuple[str | None, ...]
    """One for each job; None if it does not print the setting."""
    parts_them: bool
    """No failed job has a value that a healthy one has, and the value is more than each job's own."""


def settings_of(snapshot: Snapshot) -> dict[str, str]:
    """The versions, devices, variables and settings that a job prints. They may hold secrets."""
    values = defaultdict(list)
    for fact in find_environment([*first_lines(snapshot), *snapshot.excerpts], snapshot.diagnosis):
        values[fact.name].append(fact.value)
    return {name: " | ".join(sorted(set(own))) for name, own in values.items()}


def find_differences(
    settings: Sequence[Mapping[str, str]], failed: Sequence[bool]
) -> list[SettingDifference]:
    """Those that part the failed jobs from the healthy come first, and of those the simplest."""
    differences = []
    for name in dict.fromkeys(name for own in settings for name in own):
        values = tuple(own.get(name) for own in settings)
        if len(set(values)) > 1:
            bad, good = (
                [value for value, has in zip(values, failed, strict=True) if has == side]
                for side in (True, False)
            )
            differences.append(SettingDifference(name, values, _parts(bad, good)))
    return sorted(
        differences, key=lambda each: (not each.parts_them, None in each.values, len(set(each.values)))
    )


def _parts(bad: Sequence[str | None], good: Sequence[str | None]) -> bool:
    # A job that died early has printed less, which is no difference in its settings.
    if not bad or not good or None in bad or not set(bad).isdisjoint(good):
        return False
    if len(set(bad)) + len(set(good)) < len(bad) + len(good):
        return True
    # Every job has its own value, as it has its own folder and port: only a threshold means something.
    try:
        low, high = sorted(sorted(float(value or "") for value in side) for side in (bad, good))
    except ValueError:
        return False
    return low[-1] < high[0]


def metric_names(snapshots: Sequence[Snapshot], cancel: threading.Event) -> list[str]:
    """Those that most of the jobs print first, and of those the loss."""
    names = [metric.name for snapshot in snapshots for metric in NameFinder().update(snapshot, cancel)]
    return sorted(dict.fromkeys(names), key=lambda name: -names.count(name))


def read_curve(snapshot: Snapshot, name: str, cancel: threading.Event) -> JobCurve | None:
    metric = MetricReader(name, QUICK_BUDGET).update(snapshot, cancel)
    return mean_curve(metric, _PLOTTED_POINTS) if metric.series else None
