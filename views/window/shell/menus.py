"""The menu bar. Every action is in it, with its key."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar

from ....base.language import tr
from ....viewmodel.target import Target, from_recent, the_demo
from ..text import plain_menu_text
from ..widgets import action
from .preferences import Preferences
from .session import Session

Items = Sequence[QAction | None]
"""None is a separator."""
_ENCODINGS = ("UTF-8", "GB18030", "Big5", "UTF-16", "Shift_JIS", "Windows-1252")


class MenuReceiver(Protocol):
    """What the menus ask of their window."""

    preferences: Preferences
    session: Session | None

    def open(self, target: Target) -> None: ...
    def browse(self, *, folder: bool) -> None: ...
    def ask_address(self) -> None: ...
    def paste(self) -> None: ...
    def reload(self) -> None: ...
    def stop_reading(self) -> None: ...
    def close_run(self) -> None: ...
    def encoding(self) -> str | None: ...
    def set_encoding(self, encoding: str | None) -> None: ...
    def forget_recent(self) -> None: ...
    def new_window(self) -> object: ...
    def show_keys(self) -> None: ...
    def show_about(self) -> None: ...


class Menus(QMenuBar):
    """The window's own actions. Those of an open run are put among them."""

    view_menu_opening = Signal()

    def __init__(self, window: MenuReceiver) -> None:
        super().__init__()
        self._window = window
        titles = {
            "file": tr("&File"),
            "edit": tr("&Edit"),
            "search": tr("&Search"),
            "view": tr("&View"),
            "go": tr("&Go"),
            "notes": tr("&Notes"),
            "help": tr("&Help"),
        }
        self._menus = {name: self.addMenu(title) for name, title in titles.items()}
        self.open_folder = action(self, tr("Open a folder…"), partial(window.browse, folder=True), "Ctrl+O")
        self.open_files = action(
            self, tr("Open files…"), partial(window.browse, folder=False), "Ctrl+Shift+O"
        )
        self.open_remote = action(self, tr("Open over ssh…"), window.ask_address, "Ctrl+K")
        self.paste = action(self, tr("Paste a log"), window.paste, "Ctrl+V", "Ctrl+Shift+V")
        self.demo = action(self, tr("Run the demo"), lambda: window.open(the_demo()))
        self.reload = action(self, tr("Reload"), window.reload, "F5", "Ctrl+R")
        self.stop = action(self, tr("Stop reading"), window.stop_reading, "Ctrl+.")
        self.close_run = action(self, tr("Close the run"), window.close_run, "Ctrl+W")
        self._recent = QMenu(tr("Recent runs"), self._menus["file"])
        self._recent.aboutToShow.connect(self._list_recent)
        encodings = {None: tr("Automatic")} | {name.lower(): name for name in _ENCODINGS}
        self.encoding = _choice_menu(
            self._menus["file"], tr("Encoding"), encodings, window.encoding, window.set_encoding
        )
        self._before: dict[str, Items] = {
            "file": [
                *(self.open_folder, self.open_files, self.open_remote, self._recent.menuAction(), None),
                *(self.reload, self.stop, self.encoding, None),
            ]
        }
        self._after = self._closing_items()
        self.show_run({})
        self._menus["view"].aboutToShow.connect(self.view_menu_opening)

    def _closing_items(self) -> dict[str, Items]:
        window, preferences = self._window, self._window.preferences
        themes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        languages = {"system": tr("As the system"), "en": "English", "zh": "简体中文"}
        theme, language = (
            _choice_menu(
                self._menus["view"],
                title,
                choices,
                partial(self._setting, name),
                partial(preferences.change, name),
            )
            for name, title, choices in (
                ("theme", tr("Theme"), themes),
                ("language", tr("Language"), languages),
            )
        )
        notify = action(
            self,
            tr("Notify on failure or stall"),
            lambda: preferences.change("notifications", notify.isChecked()),
            checked=preferences.settings.notifications,
        )
        self._menus["view"].aboutToShow.connect(lambda: notify.setChecked(preferences.settings.notifications))
        return {
            "file": [
                action(self, tr("New window"), window.new_window, "Ctrl+N"),
                self.close_run,
                action(self, tr("Quit"), QApplication.closeAllWindows, "Ctrl+Q"),
            ],
            "edit": [
                self.paste,
                None,
                action(self, tr("Edit the settings file…"), preferences.edit_file, "Ctrl+,"),
            ],
            "view": [theme, language, notify],
            "help": [
                action(self, tr("Keys"), window.show_keys, "F1", "?"),
                self.demo,
                action(self, tr("About paddlelogview"), window.show_about),
            ],
        }

    def _setting(self, name: str) -> object:
        return getattr(self._window.preferences.settings, name)

    def show_run(self, items: Mapping[str, Items]) -> None:
        for name, menu in self._menus.items():
            for old in menu.actions():
                menu.removeAction(old)
                if old.isSeparator():
                    old.deleteLater()
            for item in (*self._before.get(name, ()), *items.get(name, ()), None, *self._after.get(name, ())):
                if item is None:
                    menu.addSeparator()
                else:
                    menu.addAction(item)
            menu.menuAction().setEnabled(not menu.isEmpty() and (name in items or name in self._after))
        session = self._window.session
        for each in (self.reload, self.encoding):
            each.setEnabled(session is not None and session.target.repeatable)
        for each in (self.stop, self.close_run):
            each.setEnabled(session is not None)

    def _list_recent(self) -> None:
        self._recent.clear()
        recent = self._window.preferences.window_state.recent
        for run in recent:
            text = plain_menu_text("  ".join(run.paths)[:120])
            self._recent.addAction(
                action(self._recent, text, partial(self._window.open, from_recent(run.paths)))
            )
        self._recent.addSeparator()
        self._recent.addAction(
            forget := action(self._recent, tr("Clear this list"), self._window.forget_recent)
        )
        forget.setEnabled(bool(recent))


def _choice_menu(
    parent: QMenu,
    title: str,
    choices: Mapping[Any, str],
    current: Callable[[], object],
    choose: Callable[[Any], object],
) -> QAction:
    """A submenu of which one entry is ticked."""
    menu = QMenu(title, parent)
    group = QActionGroup(menu)
    entries = {
        value: action(menu, text, partial(choose, value), checked=False) for value, text in choices.items()
    }
    for entry in entries.values():
        menu.addAction(group.addAction(entry))

    def tick() -> None:
        for value, entry in entries.items():
            entry.setChecked(value == current())

    menu.aboutToShow.connect(tick)
    return menu.menuAction()
