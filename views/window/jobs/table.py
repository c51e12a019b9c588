"""Draw a `JobTable`: a row for each job, with its state's mark and its small loss curve."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from ....base.language import say, tr
from ....report.job_rows import JOB_COLUMNS, JobColumn, JobRow, RowState, column_titles
from ....viewmodel.job_table import JOB_STANDINGS, JobTable
from .. import theme
from ..text import plain_tooltip

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_COLUMNS: tuple[JobColumn | None, ...] = (*JOB_COLUMNS[:3], None, *JOB_COLUMNS[3:])
"""None is the loss curve."""
_CURVE_COLUMN = _COLUMNS.index(None)
_CURVE_PIXELS, _WIDEST_PIXELS, _PADDING_PIXELS = 110, 300, 14
_MEASURED_ROWS = 50


class _JobModel(QAbstractTableModel):
    rows: Sequence[JobRow] = ()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        column = _COLUMNS[section]
        return column_titles()[column] if column else tr("Loss")

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in _ANSWERED or (column := _COLUMNS[index.column()]) is None:
            return None
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return row.cell(column)
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip(_explain(row, column))
        if role == Qt.ItemDataRole.ForegroundRole:
            return _colour(row, column)
        if column == "state" and row.state != "reading":
            return theme.role_icon(JOB_STANDINGS[row.state])
        return None


_ANSWERED = {
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.ForegroundRole,
    Qt.ItemDataRole.DecorationRole,
}


def _colour(row: JobRow, column: JobColumn) -> QColor | None:
    if column == "state" and row.state != "reading":
        return theme.role_colour(JOB_STANDINGS[row.state])
    if column == "cause" and row.job and row.job.is_ok:
        return QColor(theme.colours().warning)
    return QColor(theme.colours().muted) if column == "when" or row.job is None else None


def _explain(row: JobRow, column: JobColumn) -> str:
    verdict = row.verdict
    if column == "name":
        return "\n".join((*row.status.found.paths[:8], say(row.status.found.doubt or ""))).strip()
    if verdict and column == "advice":
        return say(verdict.advice.text)
    return say(verdict.headline) if verdict and verdict.outcome != "ok" else row.cell(column)


class _CurveDelegate(QStyledItemDelegate):
    def __init__(self, model: _JobModel, parent: QTreeView) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        super().paint(painter, option, index)
        curve = self._model.rows[index.row()].curve
        finite = [value for value in curve if math.isfinite(value)]
        if len(curve) < 2 or not finite:
            return
        box = QRectF(option.rect).adjusted(6, 5, -10, -5)
        low, height = min(finite), max(finite) - min(finite)
        places = [box.left() + box.width() * step / (len(curve) - 1) for step in range(len(curve))]
        points = [
            QPointF(x, box.bottom() - box.height() * ((value - low) / height if height else 0.5))
            for x, value in zip(places, curve, strict=True)
            if math.isfinite(value)
        ]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.colours().accent), 1.2))
        painter.drawPolyline(points)
        if len(finite) < len(curve):
            x = next(x for x, value in zip(places, curve, strict=True) if not math.isfinite(value))
            theme.paint_role(painter, "cause", QRectF(x - 4, box.center().y() - 4, 8, 8))
        painter.restore()


class JobTableView(QTreeView):
    job_chosen = Signal(object)
    selection_changed = Signal()

    def __init__(self, table: JobTable) -> None:
        super().__init__()
        self._table, self._model = table, _JobModel(self)
        self._measured: Counter[RowState] = Counter()
        self.setModel(self._model)
        self.setAccessibleName(tr("Jobs"))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setItemDelegateForColumn(_CURVE_COLUMN, _CurveDelegate(self._model, self))
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(_COLUMNS.index("cause"), QHeaderView.ResizeMode.Stretch)
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        header.setSectionsClickable(True)
        column, descending = table.sorting or (None, False)
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        header.setSortIndicator(_COLUMNS.index(column) if column else -1, order)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._on_sort)
        self.doubleClicked.connect(lambda index: self.job_chosen.emit(self._model.rows[index.row()]))
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    def selected_rows(self) -> list[JobRow]:
        places = sorted(index.row() for index in self.selectionModel().selectedRows())
        return [self._model.rows[place] for place in places]

    def select_job(self, name: str | None) -> None:
        for place, row in enumerate(self._model.rows):
            if row.name == name:
                self.setCurrentIndex(self._model.index(place, 0))

    def show_rows(self) -> None:
        """Take the table's rows. The selection keeps to its jobs, wherever they move."""
        rows, before = self._table.rows, self._model.rows
        if [row.name for row in rows] == [row.name for row in before]:
            self._model.rows = rows
            self.viewport().update()
        else:
            self._replace_rows(rows)
        every = self._table.all_rows
        self.setColumnHidden(_COLUMNS.index("attempts"), all(row.order("attempts")[0] < 2 for row in every))
        if (states := Counter(row.state for row in every)) != self._measured:
            self._measured = states
            self._fit_columns()

    def _replace_rows(self, rows: Sequence[JobRow]) -> None:
        selected = {row.name for row in self.selected_rows()}
        at = self.currentIndex()
        current = self._model.rows[at.row()].name if at.isValid() and selected else None
        scrolled = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        at = self._model.index(0, 0)
        for place, row in enumerate(rows):
            index = self._model.index(place, 0)
            if row.name in selected:
                selection.select(index, index)
            at = index if row.name == current else at
        self.selectionModel().setCurrentIndex(at, flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.selection_changed.emit()

    def _fit_columns(self) -> None:
        header = self.header()
        for place, column in enumerate(_COLUMNS):
            if column != "cause":
                needed = self.sizeHintForColumn(place) + _PADDING_PIXELS if column else _CURVE_PIXELS
                self.setColumnWidth(place, max(header.sectionSizeHint(place), min(_WIDEST_PIXELS, needed)))

    def _on_sort(self, section: int, order: Qt.SortOrder) -> None:
        self._table.sort_by(
            _COLUMNS[section] if section >= 0 else None, order == Qt.SortOrder.DescendingOrder
        )

    def choose_current(self) -> None:
        if self.currentIndex().isValid():
            self.job_chosen.emit(self._model.rows[self.currentIndex().row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.choose_current()
        else:
            super().keyPressEvent(event)
