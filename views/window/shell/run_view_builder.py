"""Make a run's widgets while its logs are being read, in steps short enough to keep the window alive."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ..background import Worker
from .preferences import Preferences
from .session import Session
from .view_state import ViewState

if TYPE_CHECKING:
    from .run_commands import RunCommands
    from .run_view import RunView

_REST_MS = 5


class RunViewBuilder(QObject):
    finished = Signal()

    def __init__(self, session: Session, preferences: Preferences, state: ViewState, parent: QWidget) -> None:
        """The view will be a hidden child of `parent`."""
        super().__init__(parent)
        self.view: RunView | None = None
        self.commands: RunCommands
        self._steps = self._assemble(session, preferences, state, parent)
        self._timer = QTimer(self, interval=_REST_MS, singleShot=True)
        self._timer.timeout.connect(self._step)
        self._importer = Worker(self)
        self._importer.submit(
            lambda _: import_module(f"{__package__}.run_commands"), lambda _: self._timer.start()
        )

    def discard(self) -> None:
        self._importer.cancel()
        self._timer.stop()
        self._steps = iter(())
        self.deleteLater()

    def _step(self) -> None:
        if next(self._steps, True) is None:
            self._timer.start()

    def _assemble(
        self, session: Session, preferences: Preferences, state: ViewState, parent: QWidget
    ) -> Iterator[None]:
        from ..log.panel import LogPanel
        from .run_commands import RunCommands
        from .run_view import RunView
        from .workspace import Workspace

        # The run may be closed between any two steps, when these have no parent yet to delete them.
        log = LogPanel()
        self.destroyed.connect(log.deleteLater)
        self.destroyed.connect(log.search_box.deleteLater)
        yield
        workspace = Workspace(log, session.options)
        self.destroyed.connect(workspace.deleteLater)
        yield
        view = RunView(session, preferences, workspace, state, parent)
        self.destroyed.connect(view.deleteLater)
        self.commands = RunCommands(view)
        yield
        view.ensurePolished()
        yield
        self.view = view
        self.finished.emit()
