"""A place for a panel that is made only when it is first seen, so that the log comes sooner."""

import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout

from ....runs.snapshot import Snapshot
from ..background import Worker

_TURN_SECONDS = 0.06


class LatePanel(QFrame):
    _next_turn = 0.0

    made = Signal(object)
    line_requested = Signal(object)

    def __init__(
        self, module: str, make: Callable[[Any], Any], *, needs: str = "", after_ms: int = 0
    ) -> None:
        """`make` is given that module of `panels`. It and what it `needs` are imported on another thread."""
        super().__init__()
        self.setProperty("look", "page")
        self.panel: Any = None
        self._module, self._make = f"{__package__}.{module}", make
        self._needs, self._after_ms = needs, after_ms
        self._snapshot: Snapshot | None = None
        self._importer = Worker(self)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    def get(self) -> Any:
        """The panel, made now if need be."""
        if self.panel is None:
            self.panel = self._make(import_module(self._module))
            self.panel.line_requested.connect(self.line_requested)
            self._column.addWidget(self.panel)
            if self._snapshot is not None:
                self.panel.show_snapshot(self._snapshot)
            self.made.emit(self.panel)
        return self.panel

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if self.panel is not None:
            self.panel.show_snapshot(snapshot)

    def showEvent(self, event: QShowEvent) -> None:
        if self.panel is None:
            QTimer.singleShot(self._after_ms, self, self._import)

    def _import(self) -> None:
        names = [name for name in (self._module, self._needs) if name]
        self._importer.submit(lambda _: [import_module(name) for name in names], lambda _: self._queue())

    def _queue(self) -> None:
        """Make the panel in its turn, so that events are handled between panels that are due together."""
        now = time.monotonic()
        LatePanel._next_turn = max(now, LatePanel._next_turn + _TURN_SECONDS)
        QTimer.singleShot(round((LatePanel._next_turn - now) * 1000), self, self.get)
