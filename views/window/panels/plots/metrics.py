"""Loss, step time and any other number that the ranks print, plotted live."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QWidget

from .....base.language import say, tr
from .....insights.messages.differences import suspect
from .....insights.metrics.chart import EMPHASES, Chart, chart_of
from .....insights.metrics.fields import Kind
from .....insights.metrics.reader import MetricName, MetricReader, NameFinder
from .....insights.scanning import GLIMPSE, is_large
from .....runs.snapshot import Snapshot
from ... import theme
from ...background import Task
from ...text import plain_label, plain_menu_text, plain_tooltip
from ...widgets import button
from ..insight import InsightPanel, Job
from ..outline import name_ranks
from .legend import Key, Legend

if TYPE_CHECKING:
    from .metrics_plot import MetricPlot

_TWO_CHARTS_FROM = 900
_WHOLE_BUDGET = 4 << 30


class _Shown(NamedTuple):
    names: tuple[MetricName, ...]
    chart: Chart | None


@dataclass
class _MetricSource:
    """The worker's own."""

    finder: NameFinder = field(default_factory=NameFinder)
    reader: MetricReader | None = None


def _default(names: tuple[MetricName, ...], kinds: tuple[Kind, ...], fallback: int) -> str:
    preferred = (each.name for kind in kinds for each in names if each.kind == kind)
    return next(preferred, names[min(fallback, len(names) - 1)].name)


class MetricView(InsightPanel):
    """One metric, which the user chooses."""

    names_counted = Signal(int)

    def __init__(self, kinds: tuple[Kind, ...], fallback: int) -> None:
        """It begins with a metric of these kinds, or else with the one at that place in the list."""
        super().__init__(tr("Metric"))
        self.plot: MetricPlot | None = None
        self.chart: Chart | None = None
        self._kinds, self._fallback = kinds, fallback
        self._source = _MetricSource()
        self._chosen: str | None = None
        self._selected: int | None = None
        self.chooser = QComboBox(maxVisibleItems=20)
        self.chooser.setMaximumWidth(180)
        self.chooser.setAccessibleName(tr("Metric to plot"))
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.chooser.textActivated.connect(self._on_chosen)
        self.finding_button = button("", self._go_to_finding, "link")
        self.finding_button.setMinimumWidth(40)
        self.all_button = button(tr("Show all"), self._show_all, "link")
        self.sample_label = plain_label(tr("a sample"), style="chip")
        self.legend = Legend()
        for widget in (self.chooser, self.sample_label, self.finding_button, self.legend, self.all_button):
            self.header.addWidget(widget, widget is self.legend)
            widget.setVisible(widget is self.legend)
        theme.changed.connect(self._show_legend)

    def select_rank(self, rank: int | None) -> None:
        if rank != self._selected:
            self._selected = rank
            self.refresh()

    def _on_chosen(self, name: str) -> None:
        self._chosen = name
        self._show_all()
        self.refresh()

    def _show_all(self) -> None:
        if self.plot is not None:
            self.plot.show_all()

    def _go_to_finding(self) -> None:
        if self.chart and self.chart.findings:
            self.line_requested.emit(self.chart.findings[0].line_id)

    def _job(self, snapshot: Snapshot) -> Job:
        source, chosen, selected, show = self._source, self._chosen, self._selected, self._show
        kinds, fallback, window = (
            self._kinds,
            self._fallback,
            self.plot.window_in_view() if self.plot else None,
        )

        def job(task: Task) -> _Shown:
            names = source.finder.update(snapshot, task.cancel)
            if not names:
                return _Shown(names, None)
            import_module(f"{__package__}.metrics_plot")
            task.post(self._ensure_plot)
            name = chosen if any(each.name == chosen for each in names) else None
            name = name or _default(names, kinds, fallback)
            if source.reader is None or source.reader.name != name:
                if is_large(snapshot):
                    sample = MetricReader(name, GLIMPSE).update(snapshot, task.cancel)
                    first = _Shown(names, chart_of(sample, suspect(snapshot), selected))
                    task.post(lambda: show(first))
                source.reader = MetricReader(name, _WHOLE_BUDGET)
            metric = source.reader.update(snapshot, task.cancel, task.report)
            return _Shown(names, chart_of(metric, suspect(snapshot), selected, window))

        return job

    def _show(self, result: _Shown) -> None:
        names, chart = [each.name for each in result.names], result.chart
        listed = [self.chooser.itemText(row) for row in range(self.chooser.count())]
        if not self.chooser.view().isVisible():
            if names != listed:
                self.chooser.clear()
                self.chooser.addItems(names)
                self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0) + 40)
            self.chooser.setCurrentText(chart.metric.name if chart else "")
        self.chooser.setVisible(bool(names))
        self.names_counted.emit(len(names))
        self.chart = chart if chart and chart.metric.series else None
        findings = [say(each.text) for each in self.chart.findings] if self.chart else []
        self.sample_label.setVisible(bool(self.chart and self.chart.metric.sampled))
        self.finding_button.setVisible(bool(findings))
        self.finding_button.setText(plain_menu_text(findings[0] if findings else ""))
        self.finding_button.setToolTip(plain_tooltip("\n".join(findings)))
        if self.chart is None:
            self.say_instead(tr("No numbers such as “loss: 0.5” or “lr=0.01” were found in these logs."))
        else:
            self.say_instead("")
            plot = self._ensure_plot()
            plot.show_chart(self.chart)
            self.all_button.setVisible(plot.is_zoomed)
        self._show_legend()

    def _ensure_plot(self) -> "MetricPlot":
        from .metrics_plot import MetricPlot

        if self.plot is None:
            self.plot = MetricPlot()
            self.plot.line_requested.connect(self.line_requested)
            self.plot.zoomed.connect(self.refresh)
            self.add_to_body(self.plot)
        return self.plot

    def _show_legend(self) -> None:
        if (chart := self.chart) is None:
            self.legend.show_keys([])
            return
        from .metrics_plot import emphasis_colour

        keys = []
        for emphasis in reversed(EMPHASES):
            if ranks := chart.ranks.get(emphasis):
                text = name_ranks(ranks)
                text = tr("{ranks}, slow", ranks=text) if emphasis == "slow" else text
                keys.append(Key(text, emphasis_colour(emphasis, len(chart.metric.series) == 1)))
        keys += [Key("NaN", theme.colours().error, "cause")] * bool(len(chart.broken))
        axis = {
            "step": tr("by step"),
            "step across epochs": tr("by step, counted across epochs"),
            "epoch": tr("by epoch"),
            "reading": tr("in the order printed"),
        }[chart.metric.axis]
        self.legend.show_keys([*keys, Key(axis, "")])


class MetricsPanel(QWidget):
    """The loss and, where there is room, the step time beside it."""

    line_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Metrics"))
        self.views = MetricView(("loss",), 0), MetricView(("step_time", "throughput"), 1)
        self._name_count = 0
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(1)
        for view in self.views:
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            view.line_requested.connect(self.line_requested)
            row.addWidget(view, 1)
        self.views[0].names_counted.connect(self._on_names_counted)
        self._arrange()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        for view in self.views:
            view.show_snapshot(snapshot)

    def select_rank(self, rank: int | None) -> None:
        for view in self.views:
            view.select_rank(rank)

    def _on_names_counted(self, count: int) -> None:
        self._name_count = count
        self._arrange()

    def _arrange(self) -> None:
        self.views[1].setVisible(self._name_count > 1 and self.width() >= _TWO_CHARTS_FROM)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
