"""An open run: hands each snapshot to the panels, and carries requests from one panel to another."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ....annotations.model import Annotations
from ....base.language import say, tr
from ....base.verdict import SourceFrame
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel.navigator import Navigator
from ..background import Worker
from ..panels.banner import Banner
from ..panels.notices import Notice, NoticeStrip
from .outside import OutsideTools
from .preferences import Preferences
from .run_header import RunHeader
from .session import Session
from .view_state import ViewState
from .workspace import Workspace


class RunView(QWidget):
    snapshot: Snapshot
    shown: Snapshot
    """The snapshot with the user's own cause, if they have marked one."""

    message = Signal(str)
    titled = Signal(str)
    reload_requested = Signal()
    original_requested = Signal()
    state_changed = Signal()

    def __init__(
        self,
        session: Session,
        preferences: Preferences,
        workspace: Workspace,
        state: ViewState,
        parent: QWidget,
    ) -> None:
        """It stays hidden until it has been given a snapshot."""
        super().__init__(parent)
        self.hide()
        self.session, self.workspace, self.annotator = session, workspace, workspace.annotator
        self.stop_reason = ""
        self.outside = OutsideTools(preferences, self)
        self._window_state = preferences.window_state
        self._own_notices = [Notice(say(warning)) for warning in state.warnings]
        place = state.place or self._window_state.position_in(session.target.paths)
        self._navigator = Navigator(workspace.log.browser, place)
        self.log, self.ranks = self.workspace.log, self.workspace.ranks
        self.header = RunHeader(say(session.target.name))
        self.banner, self.notices = Banner(), NoticeStrip()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(self.notices)
        column.addWidget(workspace, 1)
        workspace.place_header(self.header)
        self._connect()
        self._restore(state)

    def _connect(self) -> None:
        self.header.attempt_chosen.connect(self.choose_attempt)
        self.banner.go_requested.connect(self.go_to_failure)
        self.banner.line_requested.connect(self.go_to_line)
        self.banner.frame_requested.connect(self.open_frame)
        self.ranks.query_chosen.connect(self._on_ranks_chosen)
        self.workspace.line_requested.connect(self.go_to_line)
        self.workspace.attempt_requested.connect(self.choose_attempt)
        self.workspace.parts_changed.connect(self.state_changed)
        self.log.base_query_changed.connect(self.workspace.show_query)
        self.log.base_query_changed.connect(self.state_changed)
        self.log.frame_requested.connect(self.open_frame)
        self.log.note_requested.connect(self.workspace.show_note)
        self.log.annotate_requested.connect(self.annotator.comment)
        self.log.bookmark_requested.connect(self.annotator.toggle_bookmark)
        self.log.cause_requested.connect(self.annotator.mark_cause)
        self.annotator.changed.connect(self._on_annotations)
        self.outside.refused.connect(self._show_refusal)
        self.outside.message.connect(self._forget_refusal)
        for part in (self.log, self.workspace, self.annotator, self.outside):
            part.message.connect(self.message)

    def _restore(self, state: ViewState) -> None:
        workspace, layout = self.workspace, self._window_state.layout
        workspace.restore_layout(layout)
        if isinstance(switches := layout.get("log"), dict):
            self.log.restore_state(switches)
        if state.good_paths:
            workspace.compare.get().compare_with(state.good_paths)
            workspace.centre.reveal(workspace.compare)
        workspace.centre.setCurrentIndex(state.tab)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.annotator.show_snapshot(snapshot)
        self.log.show_snapshot(snapshot)
        self._show_verdict()
        self.header.show_snapshot(snapshot, self.session.stopped)
        self._navigator.follow_verdict(snapshot)

    def open_frame(self, frame: SourceFrame) -> None:
        self.outside.open_frame(frame, self.snapshot)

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

    def choose_attempt(self, attempt: int) -> None:
        """Judge this attempt. If it is the last, go on to any that starts later."""
        last = self.snapshot.verdict.attempts
        self._navigator.await_attempt(attempt)
        self.session.judge_attempt(None if attempt == last else attempt)

    def leave(self) -> ViewState:
        """Remember the layout and the place, and stop the panels' work."""
        self._window_state.layout |= self.workspace.save_layout() | {"log": self.log.save_state()}
        place = self._navigator.place_in(self.snapshot)
        if place and (paths := self.session.target.paths):
            self._window_state.visit(paths).position = place
        for worker in self.findChildren(Worker):
            worker.cancel()
        compare = self.workspace.compare.panel
        return ViewState(place, compare.good_paths if compare else (), self.workspace.centre.currentIndex())

    def _on_ranks_chosen(self, query: Query) -> None:
        self._navigator.take_over()
        self.workspace.reveal(self.log)
        self.workspace.show_query(query)
        self.state_changed.emit()

    def _on_annotations(self, annotations: Annotations) -> None:
        self.log.show_annotations(annotations)
        self._show_verdict()

    def _show_verdict(self) -> None:
        self.shown = self.annotator.overrule(self.snapshot)
        self.banner.show_snapshot(self.shown, self.annotator.annotations)
        self.workspace.show_snapshot(self.snapshot, self.shown)
        self.notices.show_notices(self._notices())
        self.state_changed.emit()
        self.titled.emit(self.banner.text.headline)

    def _show_refusal(self, notice: Notice) -> None:
        self._own_notices = [notice]
        self.notices.bring_up(self._notices())

    def _forget_refusal(self) -> None:
        self._own_notices = []
        self.notices.show_notices(self._notices())

    def _notices(self) -> list[Notice]:
        listing, notices = self.snapshot.listing, list(self._own_notices)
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
