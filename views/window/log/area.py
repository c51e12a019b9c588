"""A scroll area over a sheet. It holds one page of rows, and asks a worker for the next."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from ....base.language import say
from ....index.search import Searcher
from ....viewmodel.pages import END, START, Aim, AtPlace, AtPosition, Page, Pager, same_ids
from ....viewmodel.rows import Look, Row, RowKey, RowPlace
from ....viewmodel.scrolling import Scroller
from ....viewmodel.sheet import Sheet
from .. import theme
from ..background import Worker
from .layout import GridLayout
from .painting import StripPainter
from .scroll_bar import MarkedScrollBar
from .selection import TextSelection

_MARGIN_ROWS = 50


class Jump(NamedTuple):
    aim: Aim
    offset: int | None = 0
    """How many strips down the screen to put the row. None: leave it if it shows, else mid-screen."""
    select: bool = False


class LogArea(QAbstractScrollArea):
    following_changed = Signal(bool)
    scrolled_by_user = Signal()
    moved = Signal()
    jumped = Signal(object, object)
    """The Jump and the Page that it led to."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.look = Look()
        self.following = False
        self.placeholder = ""
        self.grid, self.scroller, self.selection = GridLayout(), Scroller(), TextSelection()
        self.bar = MarkedScrollBar()
        self._searcher: Searcher | None = None
        self._opened: dict[RowKey, bool] = {}
        self._pager, self._worker = Pager(say), Worker(self)
        self._jump: Jump | None = None
        self._stale = False
        self._parked: RowPlace | None = None
        """The row of the last jump, kept in view through resizes until the user moves."""
        self._owed = 0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBar(self.bar)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.bar.stepped.connect(self.scroll_by)
        self.bar.dragged.connect(self._on_bar_dragged)
        theme.changed.connect(self._repaint)

    @property
    def page(self) -> Page | None:
        return self.scroller.page

    @property
    def pending_place(self) -> RowPlace | None:
        """Where a jump that is under way will end."""
        return self._jump.aim.place if self._jump and isinstance(self._jump.aim, AtPlace) else None

    def show_sheet(self, sheet: Sheet, jump: Jump | None = None) -> None:
        if self.sheet is not None and not same_ids(self.sheet.snapshot, sheet.snapshot):
            self._opened.clear()
        self.sheet, self._jump = sheet, jump or self._jump
        self._request()

    def set_look(self, look: Look, searcher: Searcher | None) -> None:
        if look != self.look:
            self.look, self._searcher = look, searcher
            self._request()

    def set_display(self, wrap: bool, zoom: int) -> None:
        self.scroller.wraps = wrap
        self.grid.set_zoom(zoom)
        self._fit()

    def set_open(self, row: Row, is_open: bool) -> None:
        self._opened[row.place.key] = is_open
        self._request()

    def set_following(self, following: bool) -> None:
        if following != self.following:
            self.following = following
            self.following_changed.emit(following)
        if following:
            self._jump, self._owed = None, 0
            self._request()

    def jump(self, jump: Jump) -> None:
        self.set_following(False)
        self._jump, self._owed = jump, 0
        self._request()

    def scroll_by(self, strips: int) -> None:
        """As the user does it: scrolling up stops following, and reaching the end resumes it."""
        if self.page is None or (strips > 0 and self.following):
            return
        self._owed = self.scroller.put(self.scroller.top, strips + self._owed)
        self._after_user_scroll(downwards=strips > 0)

    def anchor(self) -> tuple[Row, int] | None:
        """The row that stays where it is when others come and go, and how far down the screen it is."""
        current = self.selection.current
        if current is not None and (offset := self.scroller.offset_of(current)) is not None:
            return current, offset
        index, piece = self.scroller.top
        return (self.scroller.rows[index], -piece) if self.scroller.rows else None

    def _after_user_scroll(self, downwards: bool) -> None:
        self._parked = None
        is_live = self.sheet is not None and self.sheet.snapshot.live and self.look.context is None
        self.set_following(self.scroller.at_end and (self.following or (downwards and is_live)))
        self._after_move()
        self.scrolled_by_user.emit()

    def _request(self) -> None:
        self._stale = True
        if self._worker.busy or self.sheet is None or not self.isVisible():
            return
        self._stale = False
        jump, anchor = self._jump, self.anchor()
        aim = jump.aim if jump else END if self.following else START
        if jump is None and not self.following and self.page is not None and anchor is not None:
            aim = AtPlace(anchor[0].place, self.page.sheet.snapshot)
        # After a jump a screenful comes first, and the margins follow.
        count = self.scroller.height + (2 if self.following or jump else 2 * _MARGIN_ROWS)
        pager, sheet, look = self._pager, self.sheet, replace(self.look, opened=dict(self._opened))
        self._worker.submit(
            lambda task: pager.page(sheet, look, aim, count, task.cancel),
            lambda page: self._on_page(page, aim, jump),
        )

    def _on_page(self, page: Page, aim: Aim, jump: Jump | None) -> None:
        self._opened.update(page.opened)
        if self.following:
            if aim is END:
                self._take(page)
        elif jump is not None:
            self._land(page, jump)
        elif self._jump is None:
            self._keep_place(page, aim)
        self._after_move()
        if self._stale:
            self._request()

    def _take(self, page: Page) -> None:
        old, self.scroller.page, self.scroller.top = self.page, page, (0, 0)
        if old is not None:
            self.selection.turn_to(old, page)
        self.grid.fit_gutter(page)
        self._measure()
        if self.following:
            self.scroller.top = self.scroller.lowest_top

    def _keep_place(self, page: Page, aim: Aim) -> None:
        anchor, old = self.anchor(), self.page
        index, offset = page.focus, 0
        if anchor is not None and old is not None:
            row, offset = anchor
            found = page.index_of(row.place) if same_ids(old.sheet.snapshot, page.sheet.snapshot) else None
            if found is None and not (isinstance(aim, AtPlace) and aim.place == row.place):
                # The user has scrolled on since this page was asked for.
                self._stale = True
                return
            index, offset = (page.focus, max(0, offset)) if found is None else (found, offset)
            was_current = row is self.selection.current
        else:
            found, was_current = None, False
        self._take(page)
        if was_current and found is None and page.rows and not page.missed:
            self.selection.move(page.rows[index])
        self._owed = self.scroller.put((index, 0), self._owed - offset)

    def _land(self, page: Page, jump: Jump) -> None:
        is_same = self.page is not None and same_ids(self.page.sheet.snapshot, page.sheet.snapshot)
        offset = jump.offset
        if offset is None and page.rows and is_same:
            offset = self.scroller.offset_of(page.rows[page.focus])
        self._take(page)
        if page.rows:
            row = page.rows[page.focus]
            self._parked = row.place if offset is None else None
            offset = self.scroller.usual_offset(page.focus) if offset is None else offset
            if not (isinstance(jump.aim, AtPosition) and self.scroller.seek(jump.aim.position)):
                self._owed = self.scroller.put((page.focus, 0), self._owed - offset)
            if jump.select:
                self.selection.move(row)
                self._show_character(page, row)
        if jump is self._jump:
            self._jump = None
            self.jumped.emit(jump, page)

    def _show_character(self, page: Page, row: Row) -> None:
        self._sync_bars()
        column, grid = row.text.cells.column_of(page.focus_character), self.grid
        if len(self.scroller.breaks(row)) == 1:
            if not grid.first_column <= column < grid.first_column + grid.columns - 10:
                self.horizontalScrollBar().setValue(
                    0 if column < grid.columns - 10 else column - grid.columns // 2
                )
        elif not any(
            s.row is row and s.start <= page.focus_character <= s.end for s in self.scroller.strips()
        ):
            piece = sum(start <= page.focus_character for start in self.scroller.breaks(row)) - 1
            self.scroller.put((page.focus, piece), -self.scroller.height // 2)

    def _measure(self) -> None:
        self.grid.width = self.viewport().width()
        self.scroller.height = max(1, self.viewport().height() // self.grid.line_height)
        self.scroller.columns = self.grid.columns

    def _fit(self) -> None:
        stays_at_end = self.following or (self.scroller.at_end and self.scroller.top > (0, 0))
        self._measure()
        current = self.selection.current
        parked = (
            self.page.index_of(current.place)
            if self.page and current and current.place == self._parked
            else None
        )
        if parked is not None and not self.following:
            self.scroller.put((parked, 0), -self.scroller.usual_offset(parked))
        elif self.scroller.rows:
            index, piece = self.scroller.lowest_top if stays_at_end else self.scroller.top
            self.scroller.put((index, min(piece, len(self.scroller.breaks(self.scroller.rows[index])) - 1)))
        self._after_move()

    def _after_move(self) -> None:
        scroller = self.scroller
        is_short = len(scroller.rows) < scroller.height and scroller.wants_more(1)
        if self._jump is None and (is_short if self.following else scroller.wants_more(_MARGIN_ROWS)):
            self._request()
        self._sync_bars()
        self.viewport().update()
        self.moved.emit()

    def _sync_bars(self) -> None:
        scroller, page = self.scroller, self.page
        if page is None:
            return
        self.bar.show_place(scroller, page)
        widths = (row.text.cells.width + 24 * bool(row.bytes_cut or row.note_id) for row in page.rows)
        spare = 0 if self.scroller.wraps else max(0, max(widths, default=0) + 1 - self.grid.columns)
        sideways = self.horizontalScrollBar()
        sideways.setRange(0, spare)
        sideways.setPageStep(self.grid.columns)
        sideways.setSingleStep(4)

    def _on_bar_dragged(self, position: float) -> None:
        self._owed = 0
        if self._jump is None and self.scroller.seek(position):
            self._after_user_scroll(downwards=position == END.position)
        else:
            self.jump(Jump(AtPosition(position)))
            self.scrolled_by_user.emit()

    def _repaint(self) -> None:
        self.viewport().update()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.grid.first_column = self.horizontalScrollBar().value()
        self._repaint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def showEvent(self, event: object) -> None:
        self._request()

    def paintEvent(self, event: QPaintEvent) -> None:
        viewport = self.viewport()
        with QPainter(viewport) as painter:
            if self.scroller.rows:
                strips = list(self.scroller.strips())
                StripPainter(painter, self.grid, self.selection, self._searcher).paint(
                    strips, viewport.height()
                )
            else:
                painter.fillRect(viewport.rect(), QColor(theme.colours().base))
                painter.setPen(QColor(theme.colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect().adjusted(16, 0, -16, 0), flags, self.placeholder)
