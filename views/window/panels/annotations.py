"""The list of a run's annotations."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QKeySequence,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from ....annotations.model import Annotation, Annotations
from ....base.language import say, tr
from ....base.plain_text import blank_controls, clip, printable
from ....runs.snapshot import Snapshot
from ....viewmodel.annotating import describe_annotation
from .. import theme
from ..dialogs.annotator import Annotator
from ..text import plain_label, plain_tooltip

_LONGEST_TOOLTIP = 2000
_MOST_PROBLEMS = 3
_MARGIN = 7
_LONGEST_BYLINE = 80
BYLINE = Qt.ItemDataRole.AccessibleDescriptionRole


class _Card(QStyledItemDelegate):
    """Draws an item's first line as a heading, wraps the rest under it, and ends with its byline."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def _document(self, index: QModelIndex | QPersistentModelIndex) -> QTextDocument:
        heading, _, body = str(index.data()).partition("\n")
        document = QTextDocument()
        document.setDefaultFont(self._view.font())
        document.setDocumentMargin(_MARGIN)
        document.setTextWidth(self._view.viewport().width())
        cursor, style = QTextCursor(document), QTextCharFormat()
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setForeground(index.data(Qt.ItemDataRole.ForegroundRole))
        cursor.insertText(heading, style)
        style.setFontWeight(QFont.Weight.Normal)
        style.setForeground(QColor(theme.colours().text))
        cursor.insertText(f"\n{body}".rstrip(), style)
        style.setForeground(QColor(theme.colours().muted))
        cursor.insertText(f"\n{index.data(BYLINE)}".rstrip(), style)
        return document

    def sizeHint(self, _: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return self._document(index).size().toSize()

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        box = self._view.visualRect(index)
        painter.save()
        if index == self._view.currentIndex():
            painter.fillRect(box, QColor(theme.colours().selection))
        painter.setPen(QColor(theme.colours().border))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        painter.translate(box.topLeft())
        self._document(index).drawContents(painter)
        painter.restore()


class AnnotationsPanel(QWidget):
    line_requested = Signal(object)
    ranks_requested = Signal(object)

    def __init__(self, annotator: Annotator, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._annotator = annotator
        self._items: tuple[Annotation, ...] = ()
        self._removed: list[Annotation] = []
        self._attempt = 1
        self.problems = plain_label(wrap=True, selectable=True, style="error")
        self._hint = plain_label(
            tr("Nothing yet. Right-click a line or a rank to bookmark it, comment, or mark the real cause."),
            wrap=True,
            style="muted",
        )
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Annotations"))
        self.list.setItemDelegate(_Card(self.list))
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.itemClicked.connect(self._go_to_current)
        self.list.itemActivated.connect(self._go_to_current)
        self.list.itemDoubleClicked.connect(self._edit_current)
        self.list.currentRowChanged.connect(self._enable_actions)
        self.summary_button = QPushButton(tr("Summary…"))
        self.summary_button.clicked.connect(annotator.edit_summary)
        buttons = QHBoxLayout()
        buttons.addWidget(self.summary_button)
        buttons.addStretch()
        self._buttons: dict[QAction, QPushButton] = {}
        self.edit_action = self._add_action(tr("Edit…"), QKeySequence("F2"), buttons)
        self.remove_action = self._add_action(tr("Remove"), QKeySequence("Del"), buttons)
        self.undo_action = self._add_action(tr("Undo"), QKeySequence("Ctrl+Z"), buttons)
        self.edit_action.triggered.connect(self._edit_current)
        self.remove_action.triggered.connect(self._remove_current)
        self.undo_action.triggered.connect(self._undo)
        layout = QVBoxLayout(self)
        layout.addWidget(self.problems)
        layout.addWidget(self._hint, 1)
        layout.addWidget(self.list, 1)
        layout.addLayout(buttons)
        annotator.changed.connect(self._show_annotations)
        theme.changed.connect(self._show_again)
        self._show_again()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if snapshot.verdict.attempt != self._attempt:
            self._attempt = snapshot.verdict.attempt
            self._show_again()

    def _add_action(self, text: str, keys: QKeySequence, buttons: QHBoxLayout) -> QAction:
        action = QAction(text, self)
        action.setShortcut(keys)
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.addAction(action)
        button = self._buttons[action] = QPushButton(text)
        button.clicked.connect(action.trigger)
        buttons.addWidget(button)
        return action

    def _current(self) -> Annotation | None:
        row = self.list.currentRow()
        return self._items[row] if 0 <= row < len(self._items) else None

    def _show_again(self) -> None:
        self._show_annotations(self._annotator.annotations)

    def _show_annotations(self, annotations: Annotations) -> None:
        current, scrolled = self._current(), self.list.verticalScrollBar().value()
        self.list.clear()
        self._items, colours = annotations.items, theme.colours()
        for annotation in self._items:
            item = QListWidgetItem(describe_annotation(annotation, self._attempt), self.list)
            item.setData(BYLINE, blank_controls(clip(annotation.byline, _LONGEST_BYLINE)))
            whole = "\n\n".join(filter(None, (annotation.text, annotation.quote)))
            item.setToolTip(plain_tooltip(printable(clip(whole, _LONGEST_TOOLTIP))))
            colour = colours.error if annotation == annotations.cause else colours.accent
            item.setForeground(QColor(colours.muted if annotation.gone else colour))
            if current and annotation.id == current.id:
                self.list.setCurrentItem(item)
        self.list.verticalScrollBar().setValue(scrolled)
        self.list.setVisible(bool(self._items))
        self._hint.setVisible(not self._items)
        self.problems.setText("\n".join(map(say, annotations.problems[:_MOST_PROBLEMS])))
        self.problems.setVisible(bool(annotations.problems))
        self._enable_actions()

    def _enable_actions(self) -> None:
        for action, button in self._buttons.items():
            enabled = bool(self._removed if action is self.undo_action else self._current())
            action.setEnabled(enabled)
            button.setVisible(enabled)

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.actions())
        menu.popup(self.list.viewport().mapToGlobal(point))

    def _go_to_current(self) -> None:
        if (current := self._current()) and not current.gone:
            if current.line_id is not None:
                self.line_requested.emit(current.line_id)
            elif current.rank is not None:
                self.ranks_requested.emit([current.rank])

    def _edit_current(self) -> None:
        if current := self._current():
            self._annotator.edit(current)

    def _remove_current(self) -> None:
        if current := self._current():
            self._removed.append(current)
            self._annotator.remove(current)

    def _undo(self) -> None:
        if self._removed:
            self._annotator.restore(self._removed.pop())
            self._enable_actions()
