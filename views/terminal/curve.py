"""A metric's curves, drawn in braille dots."""

import numpy as np
from rich.text import Text as RichText

from ...base.language import say, say_refusal, tr
from ...base.ranges import describe_ranges
from ...insights.metrics.chart import EMPHASES, Chart, Dots, Emphasis
from ...insights.metrics.plotting import PlotChoices, Plotted, Plotter
from ...runs.snapshot import Snapshot
from ...viewmodel.background import EventLoop
from .drawing import Canvas, fitted, joined, spread

_REST_SECONDS = 1.0
_AXIS_WIDTH = 9
_STYLES: dict[Emphasis, str] = {
    "other": "dim",
    "mean": "",
    "selected": "blue",
    "slow": "yellow",
    "suspect": "red",
}
_BRAILLE = 0x2800
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
"""By a dot's row and column within its character."""


class Curve(Canvas):
    """Reads the loss, or another metric, only while it is on screen."""

    def __init__(self, loop: EventLoop) -> None:
        super().__init__()
        self._loop, self._queue, self._plotter = loop, loop.queue(), Plotter()
        self._plotted: Plotted | None = None
        self._metric: str | None = None
        self._wanted: tuple[Snapshot, int | None] | None = None
        self._is_resting = self._is_stale = False
        self._lines: list[RichText] = []

    def show(self, snapshot: Snapshot, selected: int | None) -> None:
        if not snapshot.preview and self._wanted != (snapshot, selected):
            self._wanted, self._is_stale = (snapshot, selected), True
            if not self._is_resting:
                self._read()

    def press(self, key: str) -> bool:
        """Turn to the next metric or the one before, on an arrow key."""
        plotted = self._plotted
        if key not in ("left", "right") or plotted is None or plotted.chart is None:
            return False
        names = [each.name for each in plotted.names]
        now = self._metric if self._metric in names else plotted.chart.metric.name
        self._metric = names[(names.index(now) + (1 if key == "right" else -1)) % len(names)]
        self._read()
        return True

    def on_resize(self) -> None:
        self._draw_lines()

    def draw(self, y: int) -> RichText:
        return self._lines[y] if y < len(self._lines) else RichText()

    def _read(self) -> None:
        if self._wanted is None:
            return
        snapshot, selected = self._wanted
        failure = snapshot.verdict.first_failure
        choices = PlotChoices(name=self._metric, suspect=failure.rank if failure else None, selected=selected)
        self._is_resting, self._is_stale = True, False
        self._queue.submit(
            lambda task: self._plotter.update(
                snapshot, choices, task.cancel, on_sample=lambda first: task.post(lambda: self._take(first))
            ),
            self._on_plotted,
            self._on_error,
        )

    def _on_plotted(self, plotted: Plotted) -> None:
        self._take(plotted)
        self._loop.later(_REST_SECONDS, self._end_rest)

    def _on_error(self, error: Exception) -> None:
        self._lines = [RichText(f"  {say_refusal(error)}", "dim")]
        self.refresh()

    def _end_rest(self) -> None:
        self._is_resting = self._queue.busy
        if self._is_stale and not self._is_resting:
            self._read()

    def _take(self, plotted: Plotted) -> None:
        self._plotted = plotted
        self._draw_lines()

    def _draw_lines(self) -> None:
        chart, (width, height) = self._plotted and self._plotted.chart, self.size
        if self._plotted is None:
            self._lines = [RichText(f"  {tr('Reading the logs…')}", "dim")]
        elif chart is None or not len(chart.dots):
            self._lines = [RichText(f"  {tr('These logs print no metrics.')}", "dim")]
        elif width > 2 * _AXIS_WIDTH and height > 3:
            self._lines = draw_chart(chart, width - 1, height)
        self.refresh()


def draw_chart(chart: Chart, width: int, height: int) -> list[RichText]:
    """A title with the legend, the plot beside its range of values, the range of x, and any findings."""
    findings = [fitted(RichText(f"  ! {say(each.text)}", "yellow"), width) for each in chart.findings]
    findings = findings[: height // 6]
    rows, columns = height - 2 - len(findings), width - _AXIS_WIDTH - 1
    values = chart.dots["value"]
    span = float(values.min()), float(values.max())
    bits, styles = np.zeros((rows, columns), np.int64), np.full((rows, columns), "", object)
    for emphasis in EMPHASES:
        band = chart.band if emphasis == "other" and chart.band else ()
        for dots in (*band, *chart.lines.get(emphasis, ())):
            y, x = _trace(dots, chart.extent, span, 4 * rows, 2 * columns)
            np.bitwise_or.at(bits, (y // 4, x // 2), _DOT_BITS[y % 4, x % 2])
            styles[y // 4, x // 2] = _STYLES[emphasis] if len(chart.ranks) > 1 else "blue"
    lines = [fitted(_title(chart), width)]
    for row in range(rows):
        tick = {0: f"{span[1]:.4g}", rows - 1: f"{span[0]:.4g}"}.get(row, "")
        line = RichText.assemble((f"{tick:>{_AXIS_WIDTH}}{'┤' if tick else '│'}", "dim"))
        for code, style in zip(bits[row].tolist(), styles[row], strict=True):
            line.append(chr(_BRAILLE + code) if code else " ", style)
        lines.append(line)
    first, last = (RichText(f"{end:,.10g}", "dim") for end in chart.extent)
    return [*lines, RichText.assemble(" " * (_AXIS_WIDTH + 1), spread(first, last, columns)), *findings]


def _title(chart: Chart) -> RichText:
    legend = [
        RichText(f"━ {tr('rank {rank}', rank=describe_ranges(ranks))}", _STYLES[emphasis])
        for emphasis in reversed(EMPHASES)
        if (ranks := chart.ranks.get(emphasis)) and len(chart.ranks) > 1
    ]
    return RichText.assemble("  ", joined([RichText(chart.metric.name, "bold"), *legend]))


def _trace(
    dots: Dots, extent: tuple[float, float], span: tuple[float, float], height: int, width: int
) -> tuple[np.typing.NDArray[np.int64], np.typing.NDArray[np.int64]]:
    """The rows and columns of the dots along a curve, with the gaps between its readings filled."""
    dots = dots.compress(np.isfinite(dots["value"]))
    x = (dots["x"] - extent[0]) / (extent[1] - extent[0] or 1) * (width - 1)
    y = (span[1] - dots["value"]) / (span[1] - span[0] or 1) * (height - 1)
    if len(dots) > 1:
        way = np.concatenate([[0], np.cumsum(np.maximum(np.abs(np.diff(x)), np.abs(np.diff(y))))])
        steps = np.append(np.arange(0, way[-1]), way[-1])
        x, y = np.interp(steps, way, x), np.interp(steps, way, y)
    return np.rint(y).astype(np.int64).clip(0, height - 1), np.rint(x).astype(np.int64).clip(0, width - 1)
