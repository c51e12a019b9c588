"""What an empty window shows: the ways to open a run, and the recent ones."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from ....base.language import say, tr
from ....config.window_state import RecentRun
from ....runs.naming import short_name
from ..text import plain_label
from ..widgets import ElidedLabel, button, icon

_WIDTH = 560
_RECENT_SHOWN = 5


class Welcome(QFrame):
    recent_chosen = Signal(object)

    def __init__(
        self, ways: Sequence[tuple[str, QAction]], recent: Sequence[RecentRun], error: str = ""
    ) -> None:
        """`ways` pairs an icon's name with an action."""
        super().__init__()
        self.setProperty("look", "page")
        card = QWidget()
        card.setFixedWidth(_WIDTH)
        column = QVBoxLayout(card)
        column.setSpacing(10)
        column.addLayout(self._masthead())
        column.addSpacing(10)
        self.error = plain_label(error, card, wrap=True, selectable=True, style="alert")
        self.error.setVisible(bool(error))
        column.addWidget(self.error)
        column.addLayout(self._tiles(ways))
        column.addWidget(
            plain_label(tr("Or drop a folder, a file or an archive on this window."), style="muted")
        )
        if recent:
            column.addSpacing(10)
            column.addWidget(plain_label(tr("Recent runs"), style="heading"))
            column.addLayout(self._recent(recent[:_RECENT_SHOWN]))
        page = QVBoxLayout(self)
        page.addStretch(2)
        page.addWidget(card, 0, Qt.AlignmentFlag.AlignHCenter)
        page.addStretch(3)

    def _masthead(self) -> QGridLayout:
        mark = QLabel()
        mark.setPixmap(icon("paddlelogview").pixmap(60, 60))
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(0)
        grid.addWidget(mark, 0, 0, 2, 1)
        grid.addWidget(plain_label("paddlelogview", style="hero"), 0, 1)
        grid.addWidget(plain_label(tr("See which rank failed first, and why."), style="muted"), 1, 1)
        grid.setColumnStretch(1, 1)
        return grid

    def _tiles(self, ways: Sequence[tuple[str, QAction]]) -> QGridLayout:
        grid = QGridLayout()
        for place, (icon_name, way) in enumerate(ways):
            tile = button(f"  {way.iconText()}", way.trigger, "tile", way.shortcut().toString())
            tile.setIcon(icon(icon_name))
            tile.setAccessibleName(way.iconText())
            grid.addWidget(tile, *divmod(place, 2))
        return grid

    def _recent(self, recent: Sequence[RecentRun]) -> QVBoxLayout:
        rows = QVBoxLayout()
        rows.setSpacing(2)
        for run in recent:
            path, row = ElidedLabel("muted"), QHBoxLayout()
            path.setText("  ".join(run.paths))
            row.addWidget(
                button(say(short_name(run.paths))[:40], partial(self.recent_chosen.emit, run.paths), "link")
            )
            row.addWidget(path, 1)
            rows.addLayout(row)
        return rows
