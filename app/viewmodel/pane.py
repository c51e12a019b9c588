"""One query's lines on screen, kept up to date with the run."""

from ..base.language import say_refusal, tr
from ..runs.selection import Query
from ..runs.snapshot import Snapshot
from .background import EventLoop
from .listeners import Listeners
from .marks import MarkFinder, Marks
from .pages import START, AtPlace
from .rows import LAST_ID, RowKind
from .sheet import Sheet, SheetMaker
from .viewport import Jump, Viewport

_LIVE_REST_SECONDS = 0.06
"""Lines that pour in are not worth drawing more often."""


class Pane:
    def __init__(self, loop: EventLoop) -> None:
        self.viewport = Viewport(loop)
        self.mark_finder = MarkFinder()
        self.errors: Marks | None = None
        self.hits: Marks | None = None
        self.sheet_changed: Listeners[[]] = Listeners()
        self.marks_changed: Listeners[[]] = Listeners()
        self.failed: Listeners[[str]] = Listeners()
        self._loop, self._queue = loop, loop.queue()
        self._maker: SheetMaker | None = None
        self._snapshot: Snapshot | None = None
        self._held_back: Snapshot | None = None
        self._is_resting = False
        self._asked = self._answered = 0
        self._waiting_jump: tuple[int, Jump] | None = None
        self._jump_after_preview: Jump | None = None
        """A preview holds only the logs' ends, so a jump to its start is made again."""
        self._counted: object = None
        self._lines_seen = self._new_lines = 0
        self.viewport.placeholder = tr("Reading the logs…")
        self.viewport.set_following(True)
        self.viewport.moved.add(self._count_new_lines)
        self.viewport.moved_by_user.add(self._forget_start)

    @property
    def is_settled(self) -> bool:
        """Whether its sheet is for the query that was last set."""
        sheet = self.viewport.sheet
        return self._maker is not None and sheet is not None and sheet.query == self._maker.query

    @property
    def is_at_rest(self) -> bool:
        """Whether the screen shows the lines and the place that were last asked for."""
        page, viewport = self.viewport.page, self.viewport
        is_jumping = self._waiting_jump is not None or viewport.is_jumping
        return bool(self._maker and page and page.sheet.query == self._maker.query and not is_jumping)

    @property
    def new_lines_text(self) -> str:
        """How many lines have come since the end was last on screen; empty for none."""
        if self._new_lines > 1:
            return tr("{count} new lines", count=f"{self._new_lines:,}")
        return tr("1 new line") if self._new_lines == 1 else ""

    def show_lines(self, snapshot: Snapshot, scope: Query, query: Query) -> None:
        """Show the lines of `query`, which is `scope` narrowed by the filters."""
        if self._maker is None or (self._maker.scope, self._maker.query) != (scope, query):
            self._maker = SheetMaker(query, scope=scope)
            self._make_sheet(self._maker, snapshot, is_new=True)
        elif snapshot is self._snapshot:
            return
        elif snapshot.live and self._is_resting:
            self._held_back = snapshot
        else:
            self._make_sheet(self._maker, snapshot, is_new=False)

    def jump(self, jump: Jump) -> None:
        """Jump once the lines that were last asked for are there."""
        self._catch_up()
        self.viewport.set_following(False)
        self._waiting_jump = self._asked, jump
        is_preview = self._snapshot is not None and self._snapshot.preview
        self._jump_after_preview = jump if is_preview and jump.aim is START else None
        if ready := self._take_jump():
            self.viewport.jump(ready)

    def follow(self) -> None:
        self._waiting_jump = self._jump_after_preview = None
        self.viewport.set_following(True)

    def _forget_start(self) -> None:
        self._jump_after_preview = None

    def show_marks(self, errors: Marks | None, hits: Marks | None) -> None:
        sheet = self.viewport.sheet
        generation = sheet and sheet.order.generation
        self.errors = errors if errors and errors.generation == generation else None
        self.hits = hits if hits and hits.generation == generation else None
        self.marks_changed()

    def step(self, marks: Marks, step: int, from_here: bool = False) -> bool:
        """Go to the next mark; returns whether that took it round the end of the log."""
        viewport = self.viewport
        sheet, rows, pending = viewport.sheet, viewport.scroller.rows_shown(), viewport.pending_place
        if sheet is None or not rows:
            return False
        sheet = sheet if viewport.look.gathers else sheet.without_gathering()
        current = viewport.selection.current
        is_current = current in rows and not viewport.following
        row = current if current and is_current else rows[0 if step > 0 else -1]
        here = pending[:2] if pending else row.place[:2]
        if not pending and (from_here or not is_current or row.place.kind < RowKind.LINE):
            is_gathered = here[1] in sheet.gathering.anchor_of
            here = (here[0], here[1] - step) if is_gathered else (here[0] - step, step * LAST_ID)
        found = marks.next(sheet, here, step)
        place = found or marks.next(sheet, (-1 if step > 0 else len(sheet.order), 0), step)
        if place is not None:
            viewport.jump(Jump(AtPlace(place, sheet.snapshot, reveal=True), None, select=True))
        return found is None

    def _make_sheet(self, maker: SheetMaker, snapshot: Snapshot, is_new: bool) -> None:
        self._snapshot, self._held_back = snapshot, None
        if not self._is_resting:
            self._is_resting = True
            self._loop.later(_LIVE_REST_SECONDS, self._end_rest)
        self._asked = serial = self._asked + 1
        self._queue.submit(
            lambda task: maker.make(snapshot, task.cancel),
            lambda sheet: self._on_sheet(sheet, serial),
            lambda error: self.failed(say_refusal(error)),
            interrupt=is_new,
        )

    def _end_rest(self) -> None:
        self._is_resting = False
        self._catch_up()

    def _catch_up(self) -> None:
        if self._held_back is not None and self._maker is not None:
            self._make_sheet(self._maker, self._held_back, is_new=False)

    def _take_jump(self) -> Jump | None:
        if self._waiting_jump is None or self._answered < max(1, self._waiting_jump[0]):
            return None
        jump, self._waiting_jump = self._waiting_jump[1], None
        return None if self.viewport.following else jump

    def _on_sheet(self, sheet: Sheet, serial: int) -> None:
        self._answered = serial
        if self._jump_after_preview and not sheet.snapshot.preview:
            self._waiting_jump, self._jump_after_preview = (serial, self._jump_after_preview), None
        has_lines = any(map(len, sheet.snapshot.logs))
        self.viewport.placeholder = tr("No lines match") if has_lines else tr("No lines yet")
        self.viewport.show_sheet(sheet, self._take_jump())
        self.show_marks(self.errors, self.hits)
        self.sheet_changed()

    def _count_new_lines(self) -> None:
        if self.viewport.page is None:
            return
        sheet = self.viewport.page.sheet
        count, counted = len(sheet.order), (sheet.query, sheet.snapshot.epoch, sheet.snapshot.preview)
        if counted != self._counted or self.viewport.following or self.viewport.scroller.at_end:
            self._counted, self._lines_seen = counted, count
        self._new_lines = count - self._lines_seen
