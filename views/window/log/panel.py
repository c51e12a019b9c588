"""The centre of the window: the log, with its commands and what it remembers."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal, SignalInstance
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMenu

from ....base.errors import InputError
from ....base.language import tr
from ....base.phrases import Phrase
from ....index.line_ids import split_id
from ....index.search import SearchPattern
from ....runs.snapshot import Snapshot
from ....viewmodel import filters
from ....viewmodel.order import time_of
from ....viewmodel.pages import AtPlace
from ....viewmodel.rows import RowPlace
from ....viewmodel.scopes import parse_line_address
from ....viewmodel.times import parse_time, run_span
from .area import Jump
from .browser import LogBrowser
from .clipboard import Copier, selected_lines
from .dialogs import GoToDialog
from .view import LogView

_ZOOMS = range(-4, 17)
_MOST_ANNOTATED_LINES = 10_000
_LONGEST_SEED = 200


class LogPanel(LogBrowser):
    """One run's log. The window places `search_box`, and puts `commands` in its menus."""

    note_requested = Signal(str)
    annotate_requested = Signal(object)
    bookmark_requested = Signal(object)
    cause_requested = Signal(object)
    write_note_requested = Signal(object)
    """These four carry a list of line ids."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Log"))
        self._copier = Copier(self)
        self._saved_place: tuple[str, int] | None = None
        self._copier.message.connect(self.message)
        self.search_box.entered.connect(self._on_search_entered)
        self.search_box.dismissed.connect(self._dismiss_search)
        self.results.close_button.clicked.connect(self.commands.results.toggle)
        self.panes.pane_made.connect(lambda pane: self._connect_view(pane.view))
        self._connect_view(self.panes.shown[0].view)
        self._connect_view(self.results.view)
        self.commands.results.setChecked(True)
        self._connect_commands()

    def _connect_commands(self) -> None:
        commands = self.commands
        handlers: dict[QAction, Callable[[], object]] = {
            commands.copy: lambda: self._copier.copy(self._view, prefixes=True),
            commands.copy_messages: lambda: self._copier.copy(self._view, prefixes=False),
            commands.select_all: self._select_all,
            commands.bookmark: lambda: self._hand_over_lines(self.bookmark_requested),
            commands.comment: lambda: self._hand_over_lines(self.annotate_requested),
            commands.mark_cause: lambda: self._hand_over_lines(self.cause_requested),
            commands.write_note: lambda: self._hand_over_lines(self.write_note_requested),
            commands.find: lambda: self.search_for(self._selected_words()),
            commands.find_next: lambda: self.finder.step(1),
            commands.find_previous: lambda: self.finder.step(-1),
            commands.add_filter: lambda: self.filter_bar.ask("include", self._selected_words()),
            commands.hide_alike: lambda: self._filter_alike("exclude"),
            commands.only_alike: lambda: self._filter_alike("include"),
            commands.zoom_in: lambda: self._zoom_by(1),
            commands.zoom_out: lambda: self._zoom_by(-1),
            commands.zoom_reset: lambda: self._zoom_by(-self.zoom),
            commands.go_to: lambda: GoToDialog(self, self._go_to_address).open(),
            commands.next_error: lambda: self.finder.step_to_error(1),
            commands.previous_error: lambda: self.finder.step_to_error(-1),
            commands.start: lambda: self.panes.active.view.go_to_start(),
            commands.end: self.follow,
        }
        for action, handler in handlers.items():
            action.triggered.connect(lambda _=False, call=handler: call())
        for moving in (*commands.go, commands.find, commands.find_next, commands.find_previous):
            if moving is not None:
                moving.triggered.connect(self._on_user_move)
        for switch in (commands.raw, commands.prefixes, commands.fold_repeats):
            switch.toggled.connect(self.apply_look)
        commands.wrap.toggled.connect(self.apply_display)
        commands.results.toggled.connect(self._on_found)

    def _connect_view(self, view: LogView) -> None:
        view.note_requested.connect(self.note_requested)
        view.bookmark_clicked.connect(lambda line_id: self.bookmark_requested.emit([line_id]))
        view.comment_activated.connect(lambda line_id: self.annotate_requested.emit([line_id]))
        view.zoom_requested.connect(self._zoom_by)
        view.menu_requested.connect(self._show_menu)

    @property
    def _view(self) -> LogView:
        return self.results.view if self.results.view is self.focusWidget() else self.panes.active.view

    def show_snapshot(self, snapshot: Snapshot) -> None:
        super().show_snapshot(snapshot)
        self._return_to_saved_place()

    def selected_line_ids(self) -> list[int]:
        """The current line if nothing is selected."""
        line_ids: list[int] = selected_lines(self._view, _MOST_ANNOTATED_LINES).tolist()
        return line_ids

    def search_for(self, words: str) -> None:
        """With no words, the last search stays in the box."""
        self.moved_by_user = True
        if words:
            self.search_box.set_pattern(
                SearchPattern(words, False, not self.search_box.case_button.isChecked())
            )
        self.search_box.begin()

    def save_state(self) -> dict[str, Any]:
        """The switches and searches that hold for every run."""
        return {
            **{name: switch.isChecked() for name, switch in self._switches().items()},
            "prefixes": self._prefixes_when_single or self.commands.prefixes.isChecked(),
            "zoom": self.zoom,
            "context": self.results.context.value(),
            "history": [list(pattern) for pattern in self.search_box.history],
        }

    def restore_state(self, state: Mapping[str, Any]) -> None:
        """Whatever is missing or of the wrong type stays as it is."""
        for name, switch in self._switches().items():
            if isinstance(state.get(name), bool):
                switch.setChecked(state[name])
        if isinstance(state.get("zoom"), int):
            self._zoom_by(state["zoom"] - self.zoom)
        if state.get("context") in range(self.results.context.maximum() + 1):
            self.results.context.setValue(int(state["context"]))
        if isinstance(history := state.get("history"), list):
            saved = [each for each in history if isinstance(each, list)]
            self.search_box.remember(
                [SearchPattern(*e) for e in saved if list(map(type, e)) == [str, bool, bool]]
            )

    def save_position(self) -> dict[str, Any]:
        """The filters and the place in this run."""
        view = self.panes.active.view
        position: dict[str, Any] = {"filters": filters.to_json(self.filter_bar.chips.filters)}
        if (
            view.page
            and not view.following
            and not view.page.sheet.snapshot.preview
            and (anchor := view.anchor())
        ):
            position["file"], position["line"] = view.page.sheet.snapshot.locate(anchor[0].place.line_id)
        return position

    def restore_position(self, position: Mapping[str, Any]) -> None:
        """The place is taken up once its line has been read, unless the user has moved by then."""
        self.filter_bar.chips.set_filters(filters.from_json(position.get("filters")))
        file, line = position.get("file"), position.get("line")
        if isinstance(file, str) and isinstance(line, int):
            self._saved_place = file, line
            self._return_to_saved_place()

    def _switches(self) -> dict[str, QAction]:
        commands = self.commands
        return {
            "wrap": commands.wrap,
            "prefixes": commands.prefixes,
            "fold_repeats": commands.fold_repeats,
            "results": commands.results,
        }

    def _return_to_saved_place(self) -> None:
        snapshot = self.snapshot
        if self._saved_place is None or snapshot is None or snapshot.preview:
            return
        line_id = snapshot.line_id(*self._saved_place)
        if line_id is not None and not self.moved_by_user:
            self._pane_for(snapshot, line_id).jump(
                Jump(AtPlace(RowPlace(0, line_id), snapshot), None, select=True)
            )
        if line_id is not None or snapshot.progress >= 1:
            self._saved_place = None

    def _zoom_by(self, steps: int) -> None:
        self.zoom = min(max(self.zoom + steps, _ZOOMS[0]), _ZOOMS[-1])
        self.apply_display()

    def _select_all(self) -> None:
        view = self._view
        if view.page is not None and view.page.rows:
            view.selection.select_all(view.page.sheet)
            view.viewport().update()

    def _selected_words(self) -> str:
        ends = self._view.selection.ends
        if ends is None or ends[0].row.place != ends[1].row.place:
            return ""
        return ends[0].row.text.plain[ends[0].character : ends[1].character][:_LONGEST_SEED]

    def _hand_over_lines(self, signal: SignalInstance) -> None:
        if self.snapshot is not None and self.snapshot.preview:
            self.message.emit(tr("Line numbers are not known until the logs have been read"))
        elif line_ids := self.selected_line_ids():
            signal.emit(line_ids)
        else:
            self.message.emit(tr("Click a line first"))

    def _filter_alike(self, kind: filters.FilterKind) -> None:
        row = self._view.selection.current
        if row is None or row.written is None:
            self.message.emit(tr("Click a line first"))
        else:
            self.filter_bar.add_alike(kind, row.written.message)

    def _on_search_entered(self, step: int) -> None:
        self.moved_by_user = True
        self.finder.enter(step)
        if self.search_box.edit.text() and not self.search_box.error_label.text():
            self.panes.active.setFocus()

    def _dismiss_search(self) -> None:
        self.search_box.clear()
        self.panes.active.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.search_box.pattern is not None:
            self._dismiss_search()
        else:
            super().keyPressEvent(event)

    def _go_to_address(self, text: str) -> None:
        view, snapshot = self.panes.active.view, self.snapshot
        if snapshot is None or view.page is None or (anchor := view.anchor()) is None:
            raise InputError(Phrase("There are no lines to go to"))
        here = anchor[0].place.line_id
        line_id = parse_line_address(text, snapshot, split_id(here)[0])
        if line_id is not None:
            self.go_to_line(line_id)
        else:
            self.go_to_time(
                parse_time(text, run_span(snapshot), time_of(view.page.sheet.snapshot, here)).start
            )

    def _show_menu(self, corner: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for action in self.commands.context:
            if action is None:
                menu.addSeparator()
            else:
                menu.addAction(action)
        menu.popup(corner)
