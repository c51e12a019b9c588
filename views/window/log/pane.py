"""One pane of the log, with the button that counts its new lines."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from ....base.language import tr
from ....viewmodel.pane import Pane
from .view import LogView


class PaneWidget(QWidget):
    def __init__(self, pane: Pane, header: QWidget) -> None:
        super().__init__()
        self.model, self.view = pane, LogView(tr("Log"), pane.viewport)
        self.new_lines_button = QPushButton(self.view)
        self.new_lines_button.setProperty("look", "primary")
        self.new_lines_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.new_lines_button.setToolTip(tr("Follow the end (End)"))
        self.new_lines_button.hide()
        self.new_lines_button.clicked.connect(lambda: pane.follow())
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.setSpacing(0)
        box.addWidget(header)
        box.addWidget(self.view, 1)
        self.setFocusProxy(self.view)
        pane.viewport.moved.add(self._show_new_lines)
        pane.marks_changed.add(self._show_marks)

    def _show_marks(self) -> None:
        sheet = self.model.viewport.sheet
        self.view.bar.show_marks(self.model.errors, self.model.hits, len(sheet.order) if sheet else 0)

    def _show_new_lines(self) -> None:
        button, area = self.new_lines_button, self.view.viewport().geometry()
        if text := self.model.new_lines_text:
            button.setText(f"↓ {text}")
            button.adjustSize()
            button.move(area.right() - button.width() - 16, area.bottom() - button.height() - 12)
        button.setVisible(bool(text))
