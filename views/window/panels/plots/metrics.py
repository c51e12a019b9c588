"""Loss, step time and any other number that the ranks print, plotted live."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, Qt, Signal
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QInputDialog,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from .....base.language import say, say_refusal, tr
from .....base.textfiles import write_atomically
from .....insights.messages.differences import suspect
from .....insights.metrics.chart import Chart
from .....insights.metrics.plotting import PlotChoices, Plotted, Plotter
from .....runs.snapshot import Snapshot
from ... import theme
from ...background import Task, Worker
from ...dialogs.choosing import file_dialog
from ...text import plain_label, plain_menu_text, plain_tooltip
from ...widgets import button
from ..insight import InsightPanel, Job
from .legend import Legend
from .metric_keys import keys_of
from .plot_options import PlotOptions

if TYPE_CHECKING:
    from .metrics_plot import MetricPlot

_TWO_CHARTS_FROM = 900
_FEWEST_POINTS = 3
"""A plot of fewer says nothing that the log does not."""


class MetricView(InsightPanel):
    """One metric, which the user chooses."""

    plotted = Signal()
    message = Signal(str)

    def __init__(self, choices: PlotChoices) -> None:
        super().__init__(tr("Metric"))
        self.plot: MetricPlot | None = None
        self.chart: Chart | None = None
        self.name_count = 0
        self._plotter, self._saver = Plotter(), Worker(self)
        self._selected: int | None = None
        self.options = PlotOptions(choices, self.ask_for_step, self.ask_for_image, self)
        self.options.changed.connect(self.refresh)
        self.options_button = QToolButton(autoRaise=True)
        self.options_button.setText(tr("Options"))
        self.options_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.options_button.setMenu(self.options)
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
        buttons = (self.all_button, self.options_button)
        for widget in (self.chooser, self.sample_label, self.finding_button, self.legend, *buttons):
            self.header.addWidget(widget, widget is self.legend)
            widget.setVisible(widget is self.legend)
        theme.changed.connect(self._show_legend)

    def select_rank(self, rank: int | None) -> None:
        if rank != self._selected:
            self._selected = rank
            self.refresh()

    def ask_for_step(self) -> None:
        if self.chart is None or (plot := self.plot) is None:
            return
        metric = self.chart.metric
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(tr("Go to a step"))
        dialog.setLabelText(tr("Epoch:") if metric.axis == "epoch" else tr("Step:"))
        dialog.setInputMode(QInputDialog.InputMode.DoubleInput)
        dialog.setDoubleDecimals(2 if metric.axis == "epoch" else 0)
        dialog.setDoubleRange(0, 1e15)
        dialog.doubleValueSelected.connect(lambda step: plot.go_to(metric.nearest(step, self._selected)))
        dialog.open()

    def ask_for_image(self) -> None:
        if self.chart is None:
            return
        self.options_button.hide()
        image = self.grab().toImage()
        self.options_button.show()
        dialog = file_dialog(self, tr("Save as an image"), str(Path.home() / "plot.png"), "PNG (*.png)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("png")
        dialog.fileSelected.connect(lambda name: self._save(image, Path(name)))
        dialog.open()

    def _save(self, image: QImage, path: Path) -> None:
        buffer = QBuffer()
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        data = bytes(buffer.data().data())
        self._saver.submit(
            lambda _: write_atomically(path, data),
            lambda _: self.message.emit(tr("Saved {path}", path=path)),
            lambda error: self.message.emit(say_refusal(error)),
        )

    def _on_chosen(self, name: str) -> None:
        self._show_all()
        self.options.change(name=name)

    def _show_all(self) -> None:
        if self.plot is not None:
            self.plot.show_all()

    def _go_to_finding(self) -> None:
        if self.chart and self.chart.findings:
            self.line_requested.emit(self.chart.findings[0].line_id)

    def _job(self, snapshot: Snapshot) -> Job:
        plotter, show = self._plotter, self._show
        window = self.plot.window_in_view() if self.plot else None
        choices = replace(self.options.choices, selected=self._selected, window=window)

        def job(task: Task) -> Plotted:
            def with_plot(result: Plotted) -> Plotted:
                if result.chart:
                    import_module(f"{__package__}.metrics_plot")
                    task.post(self._ensure_plot)
                return result

            def on_sample(sample: Plotted) -> None:
                with_plot(sample)
                task.post(lambda: show(sample))

            chosen = replace(choices, suspect=suspect(snapshot))
            return with_plot(plotter.update(snapshot, chosen, task.cancel, task.report, on_sample))

        return job

    def _show(self, result: Plotted) -> None:
        names, chart = [each.name for each in result.names], result.chart
        listed = [self.chooser.itemText(row) for row in range(self.chooser.count())]
        if not self.chooser.view().isVisible():
            if names != listed:
                self.chooser.clear()
                self.chooser.addItems(names)
                self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0) + 40)
            self.chooser.setCurrentText(chart.metric.name if chart else "")
        self.chooser.setVisible(bool(names))
        self.chart, self.name_count = chart, len(names)
        has_attempts = self._snapshot is not None and self._snapshot.verdict.attempts > 1
        self.options_button.setVisible(bool(names) or has_attempts)
        self.options.offer(
            [name for name in names if chart and name != chart.metric.name],
            has_times=result.has_times,
            has_ranks=bool(chart and len(chart.metric.series) > 1),
            has_attempts=has_attempts,
        )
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
        self.plotted.emit()

    def _ensure_plot(self) -> "MetricPlot":
        from .metrics_plot import MetricPlot

        if self.plot is None:
            self.plot = MetricPlot()
            self.plot.line_requested.connect(self.line_requested)
            self.plot.zoomed.connect(self.refresh)
            self.plot.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            self.plot.addActions(self.options.actions())
            self.add_to_body(self.plot)
        return self.plot

    def _show_legend(self) -> None:
        self.legend.show_keys(keys_of(self.chart) if self.chart else [])


class MetricsPanel(QWidget):
    """The loss and, where there is room, the step time beside it."""

    line_requested = Signal(object)
    message = Signal(str)
    worth_showing = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Metrics"))
        self.views = (
            MetricView(PlotChoices(every_attempt=True)),
            MetricView(PlotChoices(kinds=("step_time", "throughput"), fallback=1, every_attempt=True)),
        )
        self.menu_actions = self.views[0].options.actions()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(1)
        for view in self.views:
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            view.line_requested.connect(self.line_requested)
            view.message.connect(self.message)
            row.addWidget(view, 1)
        self.views[0].plotted.connect(self._on_plotted)
        self._arrange()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        for view in self.views:
            view.show_snapshot(snapshot)

    def select_rank(self, rank: int | None) -> None:
        for view in self.views:
            view.select_rank(rank)

    def _on_plotted(self) -> None:
        chart = self.views[0].chart
        self.worth_showing.emit(
            bool(chart and any(len(each.x) >= _FEWEST_POINTS for each in chart.metric.series))
        )
        self._arrange()

    def _arrange(self) -> None:
        self.views[1].setVisible(self.views[0].name_count > 1 and self.width() >= _TWO_CHARTS_FROM)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
