"""A line above the log that says why the filters are in the way."""

from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from ....base.language import tr
from ....viewmodel.browser import Browser
from .. import theme
from ..text import plain_label
from .buttons import tool_button


class FilterNotice(QWidget):
    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        self.label = plain_label(wrap=True)
        self.button = QPushButton(tr("Switch the filters off"))
        close_button = tool_button("×", tr("Close"))
        close_button.clicked.connect(lambda: browser.tell(""))
        self.button.clicked.connect(lambda: browser.lift_filters())
        browser.changed.add(self._show_notice)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 6, 3)
        row.addWidget(self.label, 1)
        row.addWidget(self.button)
        row.addWidget(close_button)
        self.hide()

    def _show_notice(self) -> None:
        self.label.setText(self._browser.notice)
        self.setVisible(bool(self._browser.notice))

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().warning_fill))
