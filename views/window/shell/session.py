"""An open run, whose snapshots come as Qt's signals."""

from PySide6.QtCore import QObject, Signal

from ....config.options import Options
from ....viewmodel.session import RunFollower
from ....viewmodel.target import Target
from ..background import WindowLoop


class Session(RunFollower, QObject):
    updated = Signal(object)
    failed = Signal(object)
    """Carries the reason: words, or an error."""

    def __init__(self, target: Target, options: Options, parent: QObject) -> None:
        QObject.__init__(self, parent)
        RunFollower.__init__(self, target, options, WindowLoop(self), self.updated.emit, self.failed.emit)
