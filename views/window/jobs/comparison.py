"""Selected jobs side by side: one metric on one plot, and the settings in which they differ."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QHBoxLayout,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....base.language import tr
from ....base.plain_text import blank_controls, clip
from ....config.options import Options
from ....viewmodel.job_comparison import ComparedJob, JobComparison
from .. import theme
from ..background import WindowLoop
from ..text import plain_label, plain_tooltip
from ..widgets import resize_on_screen

_MOST_SETTINGS, _LONGEST_VALUE = 40, 40


class JobComparisonDialog(QDialog):
    """The table has a row for each job, which is also the plot's legend."""

    def __init__(self, jobs: Sequence[ComparedJob], options: Options, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Compare {count} jobs", count=len(jobs)))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        resize_on_screen(self, 1000, 680)
        self.comparison = JobComparison(jobs, options, WindowLoop(self))
        self.comparison.changed.add(self._show)
        self.finished.connect(lambda: self.comparison.close())
        self.metrics = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.metrics.setAccessibleName(tr("Metric"))
        self.metrics.hide()
        self.metrics.activated.connect(
            lambda place: self.comparison.choose_metric(self.comparison.metric_names[place])
        )
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setAccessibleName(tr("Plot of the metric by job"))
        self.log_axis = QCheckBox(tr("Logarithmic axis"))
        self.log_axis.toggled.connect(lambda on: self.plot.setLogMode(y=on))
        self.sentence = plain_label(tr("Reading"), wrap=True, selectable=True, style="heading")
        self.settings = QTreeWidget()
        self.settings.setAccessibleName(tr("Settings that differ"))
        self.settings.setRootIsDecorated(False)
        self.settings.setHeaderHidden(True)
        self.settings.itemSelectionChanged.connect(self._draw)
        top, halves = QHBoxLayout(), QSplitter(Qt.Orientation.Vertical)
        top.addWidget(self.sentence, 1)
        top.addWidget(self.log_axis)
        top.addWidget(self.metrics)
        halves.addWidget(self.plot)
        halves.addWidget(self.settings)
        halves.setSizes([400, 240])
        column = QVBoxLayout(self)
        column.addLayout(top)
        column.addWidget(halves, 1)
        theme.changed.connect(self._show)
        self._draw()

    def _show(self) -> None:
        comparison = self.comparison
        self.sentence.setText(comparison.summary)
        self.metrics.clear()
        self.metrics.addItems([blank_controls(name) for name in comparison.metric_names])
        self.metrics.setCurrentText(comparison.metric or "")
        for widget in (self.metrics, self.log_axis, self.plot):
            widget.setVisible(bool(comparison.metric_names))
        self._list_settings()
        self._draw()

    def _list_settings(self) -> None:
        differences = self.comparison.differences[:_MOST_SETTINGS]
        self.settings.clear()
        self.settings.setHeaderHidden(False)
        self.settings.setHeaderLabels(
            [tr("Job"), tr("State"), *(blank_controls(each.name) for each in differences)]
        )
        for place, job in enumerate(self.comparison.jobs):
            values = [blank_controls(each.values[place] or "—") for each in differences]
            cells = [blank_controls(job.name), job.state, *values]
            item = QTreeWidgetItem(self.settings, [clip(text, _LONGEST_VALUE) for text in cells])
            swatch = QPixmap(14, 4)
            swatch.fill(_job_colour(place))
            item.setIcon(0, QIcon(swatch))
            if job.failed:
                item.setForeground(1, QColor(theme.colours().error))
            for column, text in enumerate(cells):
                item.setToolTip(column, plain_tooltip(text))
            for column, difference in enumerate(differences, 2):
                if difference.parts_them and job.failed:
                    item.setForeground(column, QColor(theme.colours().error))
        for column in range(self.settings.columnCount()):
            self.settings.resizeColumnToContents(column)

    def _draw(self) -> None:
        """A failed job's line ends in a cross, and the selected job's is thick."""
        colours = theme.colours()
        self.plot.clear()
        self.plot.setBackground(QColor(colours.base))
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setPen(colours.border)
            self.plot.getAxis(side).setTextPen(colours.muted)
        selected = {self.settings.indexOfTopLevelItem(item) for item in self.settings.selectedItems()}
        for place, job in enumerate(self.comparison.jobs):
            curve = self.comparison.curves.get(job.name)
            if curve is None:
                continue
            colour = _job_colour(place)
            self.plot.plot(
                *curve,
                pen=pg.mkPen(colour, width=3 if place in selected else 1),
                connect="finite",
                antialias=True,
            )
            if job.failed and (end := curve.last_point()):
                self.plot.plot(
                    [end[0]], [end[1]], symbol=theme.role_shape("cause"), symbolBrush=colour, symbolPen=None
                )


def _job_colour(place: int) -> QColor:
    hues = theme.colours().ansi[3:7] + theme.colours().ansi[:1] + theme.colours().ansi[7:]
    return QColor(hues[place % len(hues)])
