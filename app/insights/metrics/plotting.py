"""From the choices that a user has made for a plot to the chart that shows them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...runs.snapshot import Snapshot
from ..scanning import GLIMPSE, ReportShare, is_large
from .chart import Chart, Companion, chart_of, dots_of
from .fields import Kind
from .landmarks import find_landmarks
from .names import MetricName, NameFinder
from .reader import MetricSetReader
from .series import Metric, Series
from .transforms import against_time, has_times, mean_of, smoothed

_WHOLE_BUDGET = 4 << 30


@dataclass(frozen=True, kw_only=True)
class PlotChoices:
    name: str | None = None
    """None for the first metric of the `kinds`, or else for the one at the `fallback` place in the list."""
    kinds: tuple[Kind, ...] = ("loss",)
    fallback: int = 0
    companions: tuple[str, ...] = ()
    """Further metrics, each drawn as its mean over the ranks."""
    smoothing: int = 1
    """How many readings are averaged."""
    logarithmic: bool = False
    by_time: bool = False
    mean: bool = False
    every_attempt: bool = False
    suspect: int | None = None
    selected: int | None = None
    window: tuple[float, float] | None = None
    """The range of x that is in view, if not all."""


class Plotted(NamedTuple):
    names: tuple[MetricName, ...]
    chart: Chart | None
    has_times: bool = False


class Plotter:
    """Reads what one plot needs, and then only the lines that are new. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._finders = {False: NameFinder(), True: NameFinder(every_attempt=True)}
        self._reader: MetricSetReader | None = None

    def update(
        self,
        snapshot: Snapshot,
        choices: PlotChoices,
        cancel: threading.Event | None = None,
        progress: ReportShare | None = None,
        on_sample: Callable[[Plotted], object] = lambda _: None,
    ) -> Plotted:
        """`on_sample` is given a first chart of a large run, while the whole is being read."""
        every_attempt = choices.every_attempt
        names = self._finders[every_attempt].update(snapshot, cancel)
        if not names:
            return Plotted(names, None)
        wanted = _names_to_read(names, choices)
        if self._reader is None or (self._reader.names, self._reader.every_attempt) != (
            wanted,
            every_attempt,
        ):
            if is_large(snapshot):
                sample = MetricSetReader(wanted, GLIMPSE, every_attempt=every_attempt).update(
                    snapshot, cancel
                )
                on_sample(_plot(names, sample, snapshot, choices))
            self._reader = MetricSetReader(wanted, _WHOLE_BUDGET, every_attempt=every_attempt)
        return _plot(names, self._reader.update(snapshot, cancel, progress), snapshot, choices)


def _names_to_read(names: Sequence[MetricName], choices: PlotChoices) -> tuple[str, ...]:
    known = [each.name for each in names]
    preferred = [each.name for kind in choices.kinds for each in names if each.kind == kind]
    wishes = (choices.name, *preferred, known[min(choices.fallback, len(known) - 1)])
    main = next(name for name in wishes if name is not None and name in known)
    return tuple(dict.fromkeys((main, *(name for name in choices.companions if name in known))))


def _plot(
    names: tuple[MetricName, ...], metrics: list[Metric], snapshot: Snapshot, choices: PlotChoices
) -> Plotted:
    main, *others = metrics
    if not main.series:
        return Plotted(names, None)
    timed = has_times(main, snapshot)
    by_time = choices.by_time and timed

    def as_chosen(series: Series) -> Series:
        series = smoothed(series, choices.smoothing) if choices.smoothing > 1 else series
        return against_time(series, snapshot) if by_time else series

    drawn = replace(main, series=tuple(map(as_chosen, main.series)), axis="time" if by_time else main.axis)
    mean = as_chosen(mean_of(main.series)) if choices.mean and len(main.series) > 1 else None
    companions = [
        Companion(each.name, dots_of(as_chosen(mean_of(each.series)), choices.window), _is_alike(each, main))
        for each in others
        if each.series and (has_times(each, snapshot) if by_time else each.axis == main.axis)
    ]
    chart = chart_of(main, choices.suspect, choices.selected, choices.window, drawn=drawn, mean=mean)
    chart = replace(
        chart,
        companions=companions,
        landmarks=find_landmarks(drawn, snapshot),
        logarithmic=choices.logarithmic,
        smoothing=choices.smoothing,
    )
    return Plotted(names, chart, timed)


def _is_alike(one: Metric, other: Metric) -> bool:
    """Two losses, or a metric and its value on evaluation, can be read off one axis."""
    return one.kind == other.kind == "loss" or one.name.split(" (")[0] == other.name.split(" (")[0]
