"""Says in words what the colours and shapes of a plot mean."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from .....base.language import tr
from .....base.verdict import Role
from ... import theme
from ...text import plain_tooltip

_SWATCH, _GAP, _SPACE = 10, 5, 12


class Key(NamedTuple):
    text: str
    colour: str
    """Empty for a remark."""
    shape: Role | None = None
    """None for a line or a bar."""


class Legend(QWidget):
    """Keys that do not fit are left to the tooltip, so put the important ones first."""

    def __init__(self) -> None:
        super().__init__()
        self.keys: tuple[Key, ...] = ()
        self.setAccessibleName(tr("Legend"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_keys(self, keys: Sequence[Key]) -> None:
        if tuple(keys) != self.keys:
            self.keys = tuple(keys)
            self.setAccessibleDescription(", ".join(key.text for key in keys))
            self.setToolTip(plain_tooltip("\n".join(key.text for key in keys)))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        left, middle = 0, self.height() / 2
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.colours().muted))
            for key in self.keys:
                width = self.fontMetrics().horizontalAdvance(key.text) + 1
                if left + _SWATCH + _GAP + width > self.width():
                    break
                if key.shape:
                    box = QRectF(left, middle - _SWATCH / 2, _SWATCH, _SWATCH)
                    theme.paint_role(painter, key.shape, box, QColor(key.colour))
                elif key.colour:
                    painter.fillRect(QRectF(left, middle - 2, _SWATCH, 4), QColor(key.colour))
                left += _SWATCH + _GAP if key.colour else 0
                painter.drawText(
                    QRectF(left, 0, width, self.height()), Qt.AlignmentFlag.AlignVCenter, key.text
                )
                left += width + _SPACE
