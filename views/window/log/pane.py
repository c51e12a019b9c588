"""One query's lines on screen, kept up to date with the run."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from ....base.language import say_refusal, tr
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel.marks import MarkFinder, Marks
from ....viewmodel.pages import AtPlace
from ....viewmodel.rows import LAST_ID, RowKind
from ....viewmodel.sheet import Sheet, SheetMaker
from ..background import Worker
from .area import Jump
from .view import LogView

_LIVE_REST_MS = 60
"""Lines that pour in are not worth drawing more often."""


class Pane(QWidget):
    sheet_changed = Signal()
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.view = LogView(tr("Log"))
        self.worker = Worker(self)
        self.mark_finder = MarkFinder()
        self.errors: Marks | None = None
        self.hits: Marks | None = None
        self._maker: SheetMaker | None = None
        self._snapshot: Snapshot | None = None
        self._asked = self._answered = 0
        self._waiting_jump: tuple[int, Jump] | None = None
        self._counted: object = None
        self._lines_seen = 0
        self._held_back: Snapshot | None = None
        self._rest = QTimer(self, singleShot=True, interval=_LIVE_REST_MS)
        self._rest.timeout.connect(self._catch_up)
        self.new_lines_button = QPushButton(self.view)
        self.new_lines_button.setProperty("look", "primary")
        self.new_lines_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.new_lines_button.setToolTip(tr("Follow the end (End)"))
        self.new_lines_button.hide()
        self.new_lines_button.clicked.connect(self.follow)
        self.box = QVBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        self.box.setSpacing(0)
        self.box.addWidget(self.view, 1)
        self.setFocusProxy(self.view)
        self.view.placeholder = tr("Reading the logs…")
        self.view.set_following(True)
        self.view.moved.connect(self._count_new_lines)

    @property
    def is_settled(self) -> bool:
        """Its sheet is for the query that was last set."""
        return (
            self._maker is not None
            and self.view.sheet is not None
            and self.view.sheet.query == self._maker.query
        )

    def show_lines(self, snapshot: Snapshot, query: Query) -> None:
        is_new = self._maker is None or self._maker.query != query
        if not is_new and snapshot is self._snapshot:
            return
        if not is_new and snapshot.live and self._rest.isActive():
            self._held_back = snapshot
            return
        self._held_back = None
        self._rest.start()
        if is_new or self._maker is None:
            self._maker = SheetMaker(query)
        self._snapshot, maker = snapshot, self._maker
        self._asked = serial = self._asked + 1
        self.worker.submit(
            lambda task: maker.make(snapshot, task.cancel),
            lambda sheet: self._on_sheet(sheet, serial),
            self._on_error,
            interrupt=is_new,
        )

    def jump(self, jump: Jump) -> None:
        """It is made once the lines that were last asked for are there."""
        self._catch_up()
        self.view.set_following(False)
        self._waiting_jump = self._asked, jump
        if ready := self._take_jump():
            self.view.jump(ready)

    def follow(self) -> None:
        self._waiting_jump = None
        self.view.set_following(True)

    def show_marks(self, errors: Marks | None, hits: Marks | None) -> None:
        sheet = self.view.sheet
        generation = sheet and sheet.order.generation
        self.errors = errors if errors and errors.generation == generation else None
        self.hits = hits if hits and hits.generation == generation else None
        self.view.bar.show_marks(self.errors, self.hits, len(sheet.order) if sheet else 0)

    def step(self, marks: Marks, step: int, from_here: bool = False) -> bool:
        """Go to the next mark; returns whether that took it round the end of the log."""
        view = self.view
        sheet, strips = view.sheet, list(view.scroller.strips())[: view.scroller.height]
        if sheet is None or not strips:
            return False
        sheet = sheet.without_gathering() if view.look.raw else sheet
        rows, pending = [strip.row for strip in strips], view.pending_place
        is_current = view.selection.current in rows and not view.following
        row = view.selection.current if is_current else rows[0 if step > 0 else -1]
        assert row is not None
        here = pending[:2] if pending else row.place[:2]
        if not pending and (from_here or not is_current or row.place.kind < RowKind.LINE):
            is_gathered = here[1] in sheet.gathering.anchor_of
            here = (here[0], here[1] - step) if is_gathered else (here[0] - step, step * LAST_ID)
        found = marks.next(sheet, here, step)
        place = found or marks.next(sheet, (-1 if step > 0 else len(sheet.order), 0), step)
        if place is not None:
            view.jump(Jump(AtPlace(place, sheet.snapshot, reveal=True), None, select=True))
        return found is None

    def _catch_up(self) -> None:
        self._rest.stop()
        if self._held_back is not None and self._maker is not None:
            self.show_lines(self._held_back, self._maker.query)

    def _take_jump(self) -> Jump | None:
        if self._waiting_jump is None or self._answered < max(1, self._waiting_jump[0]):
            return None
        jump, self._waiting_jump = self._waiting_jump[1], None
        return None if self.view.following else jump

    def _on_sheet(self, sheet: Sheet, serial: int) -> None:
        self._answered = serial
        has_lines = any(map(len, sheet.snapshot.logs))
        self.view.placeholder = tr("No lines match") if has_lines else tr("No lines yet")
        self.view.show_sheet(sheet, self._take_jump())
        self.show_marks(self.errors, self.hits)
        self.sheet_changed.emit()

    def _on_error(self, error: Exception) -> None:
        self.failed.emit(say_refusal(error))

    def _count_new_lines(self) -> None:
        if self.view.page is None:
            return
        sheet = self.view.page.sheet
        count, counted = len(sheet.order), (sheet.query, sheet.snapshot.epoch, sheet.snapshot.preview)
        if counted != self._counted or self.view.following or self.view.scroller.at_end:
            self._counted, self._lines_seen = counted, count
        new = count - self._lines_seen
        if new > 0:
            label = tr("{count} new lines", count=f"{new:,}") if new > 1 else tr("1 new line")
            self.new_lines_button.setText(f"↓ {label}")
            button, area = self.new_lines_button, self.view.viewport().geometry()
            button.adjustSize()
            button.move(area.right() - button.width() - 16, area.bottom() - button.height() - 12)
        self.new_lines_button.setVisible(new > 0)
