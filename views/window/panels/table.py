"""The panels that are tables: ranks, their last collectives, and attempts."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent
from PySide6.QtWidgets import QTreeView

from ....base.language import tr
from ....runs.snapshot import Snapshot
from ....viewmodel.ranks_table import ranks_table
from ....viewmodel.roster import build_roster
from ....viewmodel.tables import Table, TableRow, attempts_table, collectives_table
from .. import theme
from ..text import plain_tooltip
from .insight import InsightPanel, Job

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_COLUMN_GAP, _WIDEST_COLUMN = 22, 360
_ROWS_MEASURED = 60


class _TableModel(QAbstractTableModel):
    table = Table()

    def show_table(self, table: Table) -> bool:
        """Show other rows. True if their number or the columns have changed."""
        if (table.columns, len(table.rows)) != (self.table.columns, len(self.table.rows)):
            self.beginResetModel()
            self.table = table
            self.endResetModel()
            return True
        self.table = table
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        return False

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            return self.table.columns[section].title
        return self._alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        row, column = self.table.rows[index.row()], index.column()
        match role:
            case _Role.DisplayRole:
                return row.cells[column].text
            case _Role.ToolTipRole:
                return plain_tooltip(row.cells[column].text)
            case _Role.TextAlignmentRole:
                return self._alignment(column)
            case _Role.DecorationRole if column == 0 and row.standing:
                return theme.role_icon(row.standing)
            case _Role.FontRole if row.stands_out or (row.is_heading and column == 0):
                font = QFont()
                font.setWeight(QFont.Weight.DemiBold)
                return font
            case _Role.ForegroundRole if row.is_heading and column:
                return QColor(theme.colours().muted)
            case _Role.BackgroundRole if row.is_heading:
                return QColor(theme.colours().window)
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = (
            Qt.AlignmentFlag.AlignRight if self.table.columns[column].numeric else Qt.AlignmentFlag.AlignLeft
        )
        return side | Qt.AlignmentFlag.AlignVCenter


class _TableView(QTreeView):
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("look", "table")
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        header = self.header()
        header.setSectionsMovable(False)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setResizeContentsPrecision(_ROWS_MEASURED)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    def keyboardSearch(self, search: str) -> None:
        """Do nothing: letters are the window's keys."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter chooses a row; Left and Right sort by the next column, and Space reverses the order."""
        header, key = self.header(), event.key()
        column, order = header.sortIndicatorSection(), header.sortIndicatorOrder()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex().row())
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and header.count():
            header.setSortIndicator((column + (1 if key == Qt.Key.Key_Right else -1)) % header.count(), order)
        elif key == Qt.Key.Key_Space:
            header.setSortIndicator(max(column, 0), Qt.SortOrder(1 - order.value))
        else:
            super().keyPressEvent(event)


class TablePanel(InsightPanel):
    ranks_requested = Signal(object)
    attempt_requested = Signal(int)

    def __init__(self, name: str, make: Callable[[Snapshot], Table], when_empty: str) -> None:
        super().__init__(name)
        self._make, self._when_empty = make, when_empty
        self._model = _TableModel(self)
        self.view = _TableView(name)
        self.view.setModel(self._model)
        self.view.header().sortIndicatorChanged.connect(self.refresh)
        self.view.chosen.connect(self._choose)
        self.header.setContentsMargins(0, 0, 0, 0)
        self.add_to_body(self.view)

    @property
    def table(self) -> Table:
        return self._model.table

    def _job(self, snapshot: Snapshot) -> Job:
        make, header = self._make, self.view.header()
        column = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return lambda _: make(snapshot).sorted_by(column, descending)

    def _show(self, result: Table) -> None:
        current = self.view.currentIndex()
        was_current = _key(self.table.rows[current.row()]) if current.isValid() else None
        if self._model.show_table(result):
            self._fit_columns()
        keys = [_key(row) for row in result.rows]
        if was_current in keys:
            scrolled = self.view.verticalScrollBar().value()
            self.view.setCurrentIndex(self._model.index(keys.index(was_current), 0))
            self.view.verticalScrollBar().setValue(scrolled)
        self.say_instead("" if result.rows else self._when_empty)

    def _fit_columns(self) -> None:
        header, columns = self.view.header(), self.table.columns
        header.setStretchLastSection(bool(columns) and not columns[-1].numeric)
        for column in range(len(columns)):
            needed = max(self.view.sizeHintForColumn(column), header.sectionSizeHint(column))
            self.view.setColumnWidth(column, min(needed + _COLUMN_GAP, _WIDEST_COLUMN))

    def _choose(self, place: int) -> None:
        row = self.table.rows[place]
        line_id = self._snapshot and self._snapshot.line_id(row.file, row.line)
        if row.attempt is not None:
            self.attempt_requested.emit(row.attempt)
        elif line_id is not None:
            self.line_requested.emit(line_id)
        else:
            self.ranks_requested.emit(row.ranks)


def _key(row: TableRow) -> object:
    """What tells a row from the others, whatever their order."""
    return row.attempt, row.ranks, row.is_heading


def ranks_panel() -> TablePanel:
    return TablePanel(
        tr("Ranks"),
        lambda snapshot: ranks_table(build_roster(snapshot).ranks),
        tr("These logs name no rank."),
    )


def collectives_panel() -> TablePanel:
    advice = tr("These logs hold no record of collectives, such as a Flight Recorder dump.")
    return TablePanel(tr("Collectives"), lambda snapshot: collectives_table(snapshot.verdict), advice)


def attempts_panel() -> TablePanel:
    return TablePanel(
        tr("Attempts"),
        lambda snapshot: attempts_table(snapshot.verdict),
        tr("The job was started only once."),
    )
