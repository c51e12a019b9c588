"""An open run: hands each snapshot to the panels, and carries requests from one panel to another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ....annotations.model import Annotations
from ....base.language import say, tr
from ....config.window_state import WindowState
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....sources.listing import RunChoice
from ....viewmodel.target import from_choice
from ..background import Worker
from ..panels.banner import Banner
from ..panels.notices import Notice, NoticeStrip
from .navigator import Navigator
from .session import Session
from .toolbar import Toolbar
from .workspace import Workspace


class RunView(QWidget):
    snapshot: Snapshot
    shown: Snapshot
    """The snapshot with the user's own cause, if they have marked one."""

    message = Signal(str)
    titled = Signal(str)
    open_requested = Signal(object)
    reload_requested = Signal()
    original_requested = Signal()
    state_changed = Signal()

    def __init__(
        self, session: Session, window_state: WindowState, workspace: Workspace, parent: QWidget
    ) -> None:
        """It stays hidden until it has been given a snapshot."""
        super().__init__(parent)
        self.hide()
        self.session, self.workspace, self.annotator = session, workspace, workspace.annotator
        self.stop_reason = ""
        self._window_state = window_state
        self._overruled: tuple[object, object, Any] = None, None, None
        self._navigator = Navigator(workspace, window_state.position_in(session.target.paths))
        self.log, self.ranks = self.workspace.log, self.workspace.ranks
        self.toolbar = Toolbar(say(session.target.name), self.log.search_box)
        self.banner, self.notices = Banner(), NoticeStrip()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (self.toolbar, self.banner, self.notices):
            column.addWidget(widget)
        column.addWidget(self.workspace, 1)
        self._connect()
        self.workspace.restore_state(window_state.layout)

    def _connect(self) -> None:
        self.toolbar.attempt_chosen.connect(self.choose_attempt)
        self.toolbar.run_chosen.connect(
            lambda paths: self.open_requested.emit(from_choice(self._runs(), paths))
        )
        self.banner.go_requested.connect(self.go_to_failure)
        self.ranks.query_chosen.connect(self._on_ranks_chosen)
        self.workspace.line_requested.connect(self.go_to_line)
        self.log.base_query_changed.connect(self.workspace.show_query)
        self.log.base_query_changed.connect(self.state_changed)
        self.log.message.connect(self.message)
        self.log.note_requested.connect(self.workspace.show_note)
        self.log.annotate_requested.connect(self.annotator.comment)
        self.log.bookmark_requested.connect(self.annotator.toggle_bookmark)
        self.log.cause_requested.connect(self.annotator.mark_cause)
        self.annotator.changed.connect(self._on_annotations)
        self.annotator.refused.connect(self.message)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.annotator.show_snapshot(snapshot)
        self.log.show_snapshot(snapshot)
        self._show_verdict()
        self.toolbar.show_snapshot(snapshot, self.session.stopped)
        self.toolbar.show_runs(self._runs())
        self._navigator.follow_verdict(snapshot)

    def go_to_line(self, line_id: int) -> None:
        self._navigator.take_over()
        self.workspace.reveal(self.log)
        self.log.go_to_line(line_id)

    def go_to_failure(self) -> None:
        self.workspace.focus(self.log)
        if not self._navigator.show_failure(self.shown):
            self.message.emit(tr("There is no failure to go to."))
        self.state_changed.emit()

    def show_side_by_side(self, ranks: Sequence[int]) -> None:
        self._navigator.take_over()
        self.workspace.reveal(self.log)
        self.log.show_side_by_side(ranks)

    def choose_attempt(self, attempt: int | None) -> None:
        self._navigator.await_attempt(attempt or self.snapshot.verdict.attempts)
        self.session.judge_attempt(attempt)

    def leave(self) -> None:
        """Remember the layout and the place, and stop the panels' work."""
        self.workspace.make_room(0)
        self._window_state.layout |= self.workspace.save_state()
        if (paths := self.session.target.paths) and (place := self._navigator.place_in(self.snapshot)):
            self._window_state.visit(paths).position = place
        for worker in self.findChildren(Worker):
            worker.cancel()

    def _runs(self) -> Sequence[RunChoice]:
        return self.session.target.siblings or self.snapshot.listing.runs

    def _on_ranks_chosen(self, query: Query) -> None:
        self._navigator.take_over()
        self.workspace.reveal(self.log)
        self.workspace.show_query(query)
        self.state_changed.emit()

    def _on_annotations(self, annotations: Annotations) -> None:
        self.log.show_annotations(annotations)
        self._show_verdict()

    def _show_verdict(self) -> None:
        snapshot, annotations = self.snapshot, self.annotator.annotations
        if annotations.cause is None:
            self.shown = snapshot
        else:
            if self._overruled[0] is not snapshot.diagnosis or self._overruled[1] != annotations.cause:
                diagnosis = replace(snapshot.diagnosis, verdict=annotations.overrule(snapshot.verdict))
                self._overruled = snapshot.diagnosis, annotations.cause, diagnosis
            self.shown = replace(snapshot, diagnosis=self._overruled[2])
        self.banner.show_snapshot(self.shown, annotations)
        self.workspace.show_snapshot(snapshot, self.shown)
        self.notices.show_notices(self._notices())
        self.state_changed.emit()
        self.titled.emit(self.banner.title)

    def _notices(self) -> list[Notice]:
        listing, notices = self.snapshot.listing, []
        if self.session.stopped:
            text = self.stop_reason or tr("Reading has stopped: the verdict covers only what was read.")
            again = (
                (tr("Reload"), self.reload_requested.emit) if self.session.target.repeatable else ("", None)
            )
            notices.append(Notice(text, *again))
        repaired = [file.name for file in listing.files if file.original]
        for warning in dict.fromkeys((*listing.warnings, *self.snapshot.verdict.warnings)):
            if any(name in warning for name in repaired):
                notices.append(
                    Notice(say(warning), tr("Show the original (O)"), self.original_requested.emit)
                )
            else:
                notices.append(Notice(say(warning)))
        return notices + [Notice(say(problem)) for problem in self.annotator.annotations.problems]
