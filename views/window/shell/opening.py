"""What the window shows until a run has been read: the last lines of one of its logs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QVBoxLayout

from ....base.language import say, tr
from ....viewmodel.glimpse import take_glimpse
from ....viewmodel.target import Target
from .. import theme
from ..background import Worker
from ..text import plain_label


class Opening(QFrame):
    def __init__(self, target: Target) -> None:
        super().__init__()
        self.setProperty("look", "page")
        self._title = plain_label(tr("Opening {name}…", name=say(target.name)), style="heading")
        self.lines = plain_label(style="muted")
        self.lines.setFont(theme.log_font())
        self.lines.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        self.lines.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        column = QVBoxLayout(self)
        column.addWidget(self._title)
        column.addWidget(self.lines, 1)
        Worker(self).submit(lambda _: take_glimpse(target.paths), self._show)

    def _show(self, glimpse: list[str]) -> None:
        room = max(1, self.lines.height() // self.lines.fontMetrics().lineSpacing())
        self.lines.setText("\n".join(glimpse[-room:]))
