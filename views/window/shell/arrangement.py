"""Where the parts of an open run stand, and how much room each gets. The log comes first."""

import base64
import struct
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

_SIDEBAR_SHARE, _SIDEBAR_WIDTHS = 0.2, range(300, 441)
_RANKS_SHARE = 0.45
"""The most of the sidebar's height that the ranks take by themselves."""
_PLOTS_HEIGHT = 170
_BARS_HEIGHT = 64
"""Of the tabs and the filter bar above the log's lines."""
_ANY_SIZE = 1000
"""For the part of a splitter that takes whatever the others leave."""


class Arrangement(QSplitter):
    """A sidebar with the ranks above the side panel, and the centre above the plots."""

    parts_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._chosen: dict[str, bool] = {}
        """Whether a part is shown, where the user has said."""
        self._dragged: set[str] = set()
        """The splitters whose sizes are the user's."""
        self._plots_worthwhile = self._log_first = False
        self._ranks_height = 0
        self.plots = QSplitter()
        self._left, self._lists = QSplitter(Qt.Orientation.Vertical), QSplitter(Qt.Orientation.Vertical)
        self._sidebar = QWidget()
        self._sidebar_column = QVBoxLayout(self._sidebar)
        self._sidebar_column.setContentsMargins(0, 0, 0, 0)
        self._sidebar_column.setSpacing(0)
        self._splitters = {"sidebar": self, "left": self._left, "lists": self._lists, "plots": self.plots}
        for name, splitter in self._splitters.items():
            splitter.setChildrenCollapsible(False)
            splitter.splitterMoved.connect(lambda *_, moved=name: self._dragged.add(moved))
        self.parts: dict[str, QWidget] = {}
        """Those that can be hidden."""

    def place(self, ranks: QWidget, side: QWidget, centre: QWidget, *plots: QWidget) -> None:
        """Place the parts, from the outside in: a widget that gets a new parent is styled again."""
        _fill(self, (self._sidebar, 0), (self._left, 1))
        self._sidebar_column.addWidget(self._lists, 1)
        _fill(self._lists, (ranks, 0), (side, 1))
        _fill(self._left, (centre, 1), (self.plots, 0))
        _fill(self.plots, *((plot, 1) for plot in plots))
        self.parts = {"ranks": ranks, "side": side, "plots": self.plots}
        self._show_parts()

    def place_header(self, header: QWidget) -> None:
        self._sidebar_column.insertWidget(0, header)

    def fit_ranks(self, height: int) -> None:
        """Give the ranks the height that they need, within their share."""
        if height != self._ranks_height:
            self._ranks_height = height
            self._size_parts()

    def offer_plots(self, worthwhile: bool, *, log_first: bool) -> None:
        """Open the plots if they are worthwhile, unless the log comes first and would lose its half."""
        if (worthwhile, log_first) != (self._plots_worthwhile, self._log_first):
            self._plots_worthwhile, self._log_first = worthwhile, log_first
            self._show_parts()

    def is_shown(self, name: str) -> bool:
        if name in self._chosen:
            return self._chosen[name]
        if name != "plots":
            return True
        lines_area = (self.width() - self._sidebar_width()) * (self.height() - _PLOTS_HEIGHT - _BARS_HEIGHT)
        keeps_half = 2 * lines_area >= self.window().width() * self.window().height()
        return self._plots_worthwhile and (keeps_half or not self._log_first)

    def show_part(self, name: str, shown: bool) -> None:
        self._chosen[name] = shown
        self._show_parts()

    def reset(self) -> None:
        self._chosen.clear()
        self._dragged.clear()
        self._show_parts()

    def save_layout(self) -> dict[str, Any]:
        """Give what the user has chosen. The rest is fitted anew to each window."""
        return {
            "splitters": {
                name: bytes(self._splitters[name].saveState().toBase64().data()).decode()
                for name in sorted(self._dragged)
            },
            "hidden": [name for name, shown in self._chosen.items() if not shown],
            "shown": [name for name, shown in self._chosen.items() if shown],
        }

    def restore_layout(self, state: Mapping[str, Any]) -> None:
        """Restore a saved layout. Whatever is missing or of the wrong type stays as it is."""
        if isinstance(splitters := state.get("splitters"), dict):
            for name, splitter in self._splitters.items():
                if splitter.restoreState(QByteArray.fromBase64(str(splitters.get(name)).encode())):
                    self._dragged.add(name)
            if width := _old_side_width(splitters):
                self.setSizes([width, _ANY_SIZE])
                self._dragged.add("sidebar")
        for key, shown in (("hidden", False), ("shown", True)):
            if isinstance(names := state.get(key), list):
                self._chosen |= {name: shown for name in self.parts if name in names}
        self._show_parts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_parts()

    def _show_parts(self) -> None:
        for name, part in self.parts.items():
            part.setVisible(self.is_shown(name))
        self._sidebar.setVisible(self.is_shown("ranks") or self.is_shown("side"))
        self._size_parts()
        self.parts_changed.emit()

    def _sidebar_width(self) -> int:
        return min(max(round(self.width() * _SIDEBAR_SHARE), _SIDEBAR_WIDTHS[0]), _SIDEBAR_WIDTHS[-1])

    def _size_parts(self) -> None:
        width, height, sidebar = self.width(), self.height(), self._sidebar_width()
        ranks = min(self._ranks_height, round(height * _RANKS_SHARE))
        sizes = {
            "sidebar": [sidebar, width - sidebar],
            "lists": [ranks, height - ranks],
            "left": [height - _PLOTS_HEIGHT, _PLOTS_HEIGHT],
            "plots": [_ANY_SIZE] * self.plots.count(),
        }
        for name, splitter in self._splitters.items():
            if name not in self._dragged:
                splitter.setSizes(sizes[name])


def _fill(splitter: QSplitter, *parts: tuple[QWidget, int]) -> None:
    """Fill a splitter. Each part comes with its share of any new room."""
    for place, (widget, stretch) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, stretch)


def _old_side_width(splitters: Mapping[str, Any]) -> int | None:
    """Read the side panel's width as the first release saved it, when the panel stood on the right."""
    with suppress(KeyError, TypeError, ValueError, struct.error):
        _mark, _version, _count, _rest, side = struct.unpack_from(">5i", base64.b64decode(splitters["whole"]))
        return int(side)
    return None
