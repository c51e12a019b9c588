"""The settings and remembered state that all windows share, and putting them into effect."""

import copy
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QFileSystemWatcher, QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication

from ....base.errors import InputError
from ....base.language import language
from ....config.settings import Settings, ensure_settings_file, load_settings, save_setting, settings_path
from ....config.window_state import load_window_state
from .. import text
from ..theme import style


class Preferences(QObject):
    changed = Signal()
    language_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = load_settings()
        self.window_state = load_window_state()
        self._saver = ThreadPoolExecutor(1)
        text.choose_language(self.settings.language)
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._reload)
        self._watch()

    @property
    def problems(self) -> tuple[str, ...]:
        return (*self.settings.problems, *filter(None, [self.window_state.problem]))

    def change(self, name: str, value: Any) -> None:
        """Change a setting and save it. It takes effect even if it cannot be saved."""
        settings = replace(self.settings, **{name: value})
        try:
            save_setting(name, value)
        except InputError as error:
            settings = replace(settings, problems=(error.args[0],))
        self._use(settings)

    def save_window_state(self) -> None:
        """Save `window_state` off the window's thread, since a home folder may be slow."""
        self._saver.submit(copy.deepcopy(self.window_state).save)

    def finish(self) -> None:
        self._saver.shutdown()

    def edit_file(self) -> None:
        try:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(ensure_settings_file())))
            self._watch()
        except InputError as error:
            self._use(replace(self.settings, problems=(error.args[0],)))

    def _watch(self) -> None:
        # An editor that saves by renaming ends the watch.
        if not self._watcher.files() and os.path.isfile(settings_path()):  # noqa: PTH113 (never raises)
            self._watcher.addPath(str(settings_path()))

    def _reload(self) -> None:
        self._use(load_settings())

    def _use(self, settings: Settings) -> None:
        self._watch()
        if settings == self.settings:
            return
        self.settings, before = settings, language()
        self._apply_theme()
        text.choose_language(settings.language)
        self.changed.emit()
        if language() != before:
            self.language_changed.emit()

    def _apply_theme(self) -> None:
        style.apply(self.settings.theme)
