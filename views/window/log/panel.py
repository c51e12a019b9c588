"""The centre of the window: the log, with its commands and what it remembers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal, SignalInstance
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QVBoxLayout, QWidget

from ....annotations.model import Annotations
from ....base.language import tr
from ....index.search import SearchPattern
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel.browser import Browser
from ....viewmodel.copying import Copier, selected_lines
from ....viewmodel.filters import FilterKind
from ..background import WindowLoop
from .commands import LogCommands
from .dialogs import GoToDialog, choose_file_for_lines
from .filter_bar import FilterBar
from .notice import FilterNotice
from .results import ResultsPane
from .search_box import SearchBox
from .side_by_side import PaneSplitter
from .view import LogView

_ZOOMS = range(-4, 17)
_REMEMBERED_SWITCHES = ("wrap", "prefixes", "fold_repeats", "filter_context")


class LogPanel(QWidget):
    """Draws one run's `Browser`. The window places `search_box`, and puts `commands` in its menus."""

    base_query_changed = Signal(object)
    """A jump had to show another rank."""
    message = Signal(str)
    note_requested = Signal(str)
    frame_requested = Signal(object)
    """Carries the `SourceFrame` to open in the editor."""
    annotate_requested = Signal(object)
    bookmark_requested = Signal(object)
    cause_requested = Signal(object)
    write_note_requested = Signal(object)
    """These four carry a list of line ids."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Log"))
        self.zoom = 0
        self.browser = browser = Browser(WindowLoop(self))
        self.commands = LogCommands(self)
        self.search_box, self.filter_bar = SearchBox(browser.search), FilterBar(browser, self.commands)
        self.notice, self.panes = FilterNotice(browser), PaneSplitter(browser.panes)
        self.results = ResultsPane(browser, self.commands.results)
        self._copier = Copier(WindowLoop(self), QApplication.clipboard().setText, self.message.emit)
        self._lay_out()
        browser.message.add(self.message.emit)
        browser.scope_changed.add(self.base_query_changed.emit)
        browser.changed.add(self._tick_switches)
        self.search_box.entered.connect(self._on_search_entered)
        self.search_box.dismissed.connect(self._dismiss_search)
        self.panes.view_made.connect(self._connect_view)
        self._connect_view(self.panes.shown[0].view)
        self._connect_view(self.results.view)
        self._connect_commands()

    def _lay_out(self) -> None:
        split = QSplitter(Qt.Orientation.Vertical)
        split.setChildrenCollapsible(False)
        split.addWidget(self.panes)
        split.addWidget(self.results)
        split.setSizes([6200, 3800])
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.setSpacing(0)
        box.addWidget(self.filter_bar)
        box.addWidget(self.notice)
        box.addWidget(split, 1)
        self.setFocusProxy(self.panes.shown[0])

    def _connect_commands(self) -> None:
        commands, browser = self.commands, self.browser
        handlers: dict[QAction, Callable[[], object]] = {
            commands.save_lines: lambda: choose_file_for_lines(self, browser, self._copier),
            commands.copy: lambda: self._copier.copy(self._view.model, prefixes=True),
            commands.copy_messages: lambda: self._copier.copy(self._view.model, prefixes=False),
            commands.select_all: self._select_all,
            commands.bookmark: lambda: self._hand_over_lines(self.bookmark_requested),
            commands.comment: lambda: self._hand_over_lines(self.annotate_requested),
            commands.mark_cause: lambda: self._hand_over_lines(self.cause_requested),
            commands.write_note: lambda: self._hand_over_lines(self.write_note_requested),
            commands.find: lambda: self.search_for(self._view.selection.words),
            commands.find_next: lambda: self.search_box.step(1),
            commands.find_previous: lambda: self.search_box.step(-1),
            commands.add_filter: lambda: self.filter_bar.ask("include", self._view.selection.words),
            commands.hide_alike: lambda: browser.filter_row("exclude", self._view.selection.current),
            commands.only_alike: lambda: browser.filter_row("include", self._view.selection.current),
            commands.highlight: lambda: browser.highlight(self._view.selection.words),
            commands.zoom_in: lambda: self._zoom_by(1),
            commands.zoom_out: lambda: self._zoom_by(-1),
            commands.zoom_reset: lambda: self._zoom_by(-self.zoom),
            commands.go_to: lambda: GoToDialog(self, browser.go_to_address).open(),
            commands.next_error: lambda: browser.search.step_to_error(1),
            commands.previous_error: lambda: browser.search.step_to_error(-1),
            commands.back: lambda: browser.retrace(-1),
            commands.forward: lambda: browser.retrace(1),
            commands.start: browser.go_to_start,
            commands.end: browser.follow,
            commands.open_frame: self._open_frame,
        }
        for action, handler in handlers.items():
            action.triggered.connect(lambda _=False, call=handler: call())
        for moving in filter(None, (*commands.go, commands.find_next, commands.find_previous)):
            moving.triggered.connect(lambda: browser.take_over())
        for name, switch in commands.switches.items():
            switch.triggered.connect(partial(self._on_switch, name))

    def _connect_view(self, view: LogView) -> None:
        view.set_zoom(self.zoom)
        view.note_requested.connect(self.note_requested)
        view.frame_requested.connect(self.frame_requested)
        view.bookmark_clicked.connect(lambda line_id: self.bookmark_requested.emit([line_id]))
        view.comment_activated.connect(lambda line_id: self.annotate_requested.emit([line_id]))
        view.retrace_requested.connect(self.browser.retrace)
        view.end_requested.connect(self.commands.end.trigger)
        view.start_requested.connect(self.commands.start.trigger)
        view.zoom_requested.connect(self._zoom_by)
        view.menu_requested.connect(self._show_menu)

    @property
    def _view(self) -> LogView:
        return self.results.view if self.results.view is self.focusWidget() else self.panes.active.view

    @property
    def base_query(self) -> Query:
        return self.browser.scope

    @property
    def following(self) -> bool:
        return self.browser.viewport.following

    @property
    def side_by_side_ranks(self) -> list[int]:
        return list(self.browser.panes.ranks)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.panes.know_ranks(snapshot.diagnosis)
        self.browser.show_snapshot(snapshot)

    def show_annotations(self, annotations: Annotations) -> None:
        self.browser.show_annotations(annotations)

    def set_base_query(self, query: Query) -> None:
        self.browser.set_scope(query)

    def show_side_by_side(self, ranks: Sequence[int]) -> None:
        """Show two to four ranks; none for a single view."""
        self.browser.panes.show_ranks(ranks)

    def go_to_line(self, line_id: int) -> None:
        self.browser.go_to_line(line_id)

    def filter_message(self, kind: FilterKind, message: str) -> None:
        self.browser.filter_message(kind, message)

    def selected_line_ids(self) -> list[int]:
        """The selected lines, or else the current one."""
        line_ids: list[int] = selected_lines(self._view.model).tolist()
        return line_ids

    def search_for(self, words: str) -> None:
        """Give the search box the keyboard. With no words, the last search stays in it."""
        self.browser.take_over()
        self.search_box.begin(words)

    def save_state(self) -> dict[str, Any]:
        """The switches and searches that hold for every run."""
        switches = asdict(self.browser.lasting_switches)
        return {
            **{name: switches[name] for name in _REMEMBERED_SWITCHES},
            "results": self.commands.results.isChecked(),
            "zoom": self.zoom,
            "context": self.results.context.value(),
            "history": [list(pattern) for pattern in self.browser.search.history.patterns],
        }

    def restore_state(self, state: Mapping[str, Any]) -> None:
        """Take up what `save_state` gave. Whatever is missing or of the wrong type stays as it is."""
        switches = {name: value for name, value in state.items() if isinstance(value, bool)}
        self.browser.set_switches(
            **{name: switches[name] for name in _REMEMBERED_SWITCHES if name in switches}
        )
        if "results" in switches:
            self.commands.results.setChecked(switches["results"])
        if isinstance(state.get("zoom"), int):
            self._zoom_by(state["zoom"] - self.zoom)
        if state.get("context") in range(self.results.context.maximum() + 1):
            self.results.context.setValue(int(state["context"]))
        if isinstance(history := state.get("history"), list):
            saved = [each for each in history if isinstance(each, list)]
            patterns = [SearchPattern(*each) for each in saved if list(map(type, each)) == [str, bool, bool]]
            self.browser.search.history.remember(patterns)

    def _on_switch(self, name: str, *_: object) -> None:
        self.browser.set_switches(**{name: self.commands.switches[name].isChecked()})

    def _tick_switches(self) -> None:
        for name, switch in self.commands.switches.items():
            switch.setChecked(getattr(self.browser.switches, name))

    def _zoom_by(self, steps: int) -> None:
        self.zoom = min(max(self.zoom + steps, _ZOOMS[0]), _ZOOMS[-1])
        for view in self.findChildren(LogView):
            view.set_zoom(self.zoom)

    def _select_all(self) -> None:
        view = self._view
        if view.page is not None and view.page.rows:
            view.selection.select_all(view.page.sheet)
            view.viewport().update()

    def _hand_over_lines(self, signal: SignalInstance) -> None:
        if line_ids := self.browser.lines_to_annotate(self._view.model):
            signal.emit(line_ids)

    def _open_frame(self) -> None:
        row = self._view.selection.current
        if row is not None and row.source is not None:
            self.frame_requested.emit(row.source)
        else:
            self.message.emit(tr("Choose a line of a traceback that names a file first"))

    def _on_search_entered(self, step: int) -> None:
        search = self.browser.search
        self.browser.take_over()
        search.enter(step)
        if search.pattern is not None:
            self.panes.active.setFocus()

    def _dismiss_search(self) -> None:
        self.search_box.clear()
        self.panes.active.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.search_box.pattern is not None:
            self._dismiss_search()
        else:
            super().keyPressEvent(event)

    def _show_menu(self, corner: QPoint) -> None:
        menu, row = QMenu(self), self._view.selection.current
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        on_frame = [self.commands.open_frame, None] if row and row.source else []
        for action in (*on_frame, *self.commands.context):
            if action is None:
                menu.addSeparator()
            else:
                menu.addAction(action)
        menu.popup(corner)
