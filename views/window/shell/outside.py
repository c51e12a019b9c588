"""What the window asks of other programs: the editor to show a frame, and py-spy to dump the stacks."""

from PySide6.QtCore import QObject, QProcess, Signal

from ....base.language import say_refusal, tr
from ....base.verdict import SourceFrame
from ....runs.capture.capturing import capture_stacks
from ....runs.snapshot import Snapshot
from ....viewmodel.editor import editor_command
from ..background import Worker
from ..panels.notices import Notice
from .preferences import Preferences


class OutsideTools(QObject):
    message = Signal(str)
    refused = Signal(object)
    """Carries a `Notice`, since the user has to read it and act."""
    captured = Signal(object)

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self._opener, self._capturer = Worker(self), Worker(self)

    def open_frame(self, frame: SourceFrame, snapshot: Snapshot) -> None:
        settings, roots = self._preferences.settings, snapshot.listing.roots
        self._opener.submit(
            lambda _: editor_command(frame, settings, roots),
            self._start_editor,
            lambda error: self._offer_settings(say_refusal(error)),
        )

    def capture_stacks(self, snapshot: Snapshot) -> None:
        if not self._capturer.busy:
            self.message.emit(tr("Capturing stacks…"))
            self._capturer.submit(
                lambda _: capture_stacks(snapshot),
                self.captured.emit,
                lambda error: self.refused.emit(Notice(say_refusal(error))),
            )

    def _start_editor(self, command: list[str]) -> None:
        editor = QProcess()
        editor.setProgram(command[0])
        editor.setArguments(command[1:])
        if editor.startDetached():
            self.message.emit(tr("Opened in the editor."))
        else:
            self._offer_settings(tr("The editor {name} could not be started", name=command[0]))

    def _offer_settings(self, problem: str) -> None:
        self.refused.emit(Notice(problem, tr("Edit the settings file…"), self._preferences.edit_file))
