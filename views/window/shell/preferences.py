"""The settings and remembered state that all windows share, and putting them into effect."""

import copy
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication

from ....base.errors import InputError
from ....base.language import language
from ....config.settings import Settings, ensure_settings_file, load_settings, save_setting, settings_path
from ....config.window_state import load_window_state
from .. import text
from ..theme import style

_Result = TypeVar("_Result")


class Preferences(QObject):
    changed = Signal()
    language_changed = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject, language: str | None = None) -> None:
        """`language` is that of the command line, which holds until the user chooses another."""
        super().__init__(parent)
        self.settings = load_settings()
        self._language = language
        self.window_state = load_window_state()
        self._saver = ThreadPoolExecutor(1)
        self._waiting = 0
        self._finished.connect(self._on_finished, Qt.ConnectionType.QueuedConnection)
        text.choose_language(language or self.settings.language)
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._reload)
        self._watch()

    @property
    def problems(self) -> tuple[str, ...]:
        return (*self.settings.problems, *filter(None, [self.window_state.problem]))

    def change(self, name: str, value: Any) -> None:
        """Change a setting at once, and save it on another thread. It holds even if it cannot be saved."""
        if name == "language":
            self._language = None
        self._use(replace(self.settings, **{name: value}))
        self._on_disk(lambda: save_setting(name, value))

    def save_window_state(self) -> None:
        """Save `window_state` off the window's thread, since a home folder may be slow."""
        self._saver.submit(copy.deepcopy(self.window_state).save)

    def finish(self) -> None:
        """Wait until everything is saved."""
        self._watcher.blockSignals(True)
        self._saver.shutdown()

    def edit_file(self) -> None:
        self._on_disk(
            ensure_settings_file, lambda path: QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
        )

    def _on_disk(self, work: Callable[[], _Result], then: Callable[[_Result], object] | None = None) -> None:
        """Do work on the settings file, in order and off the window's thread."""
        self._waiting += 1
        self._saver.submit(work).add_done_callback(lambda done: self._finished.emit(done, then))

    def _on_finished(self, done: Future[Any], then: Callable[[Any], object] | None) -> None:
        self._waiting -= 1
        self._watch()
        try:
            result = done.result()
        except InputError as error:
            self._use(replace(self.settings, problems=(error.args[0],)))
        else:
            if then is not None:
                then(result)

    def _watch(self) -> None:
        # An editor that saves by renaming ends the watch.
        if not self._watcher.files() and os.path.isfile(settings_path()):  # noqa: PTH113 (never raises)
            self._watcher.addPath(str(settings_path()))

    def _reload(self) -> None:
        self._on_disk(load_settings, self._on_loaded)

    def _on_loaded(self, settings: Settings) -> None:
        if not self._waiting:  # or the file lacks a change that is still to be saved
            self._use(settings)

    def _use(self, settings: Settings) -> None:
        self.settings, before = settings, language()
        self._apply_theme()
        text.choose_language(self._language or settings.language)
        self.changed.emit()
        if language() != before:
            self.language_changed.emit()

    def _apply_theme(self) -> None:
        style.apply(self.settings.theme)
