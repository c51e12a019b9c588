"""What is on screen of a sheet. It holds one page of rows, and asks a worker for the next."""

from dataclasses import replace
from typing import NamedTuple

from ..base.language import say
from .background import EventLoop
from .listeners import Listeners
from .pages import END, START, Aim, AtPlace, AtPosition, Page, Pager, same_ids
from .rows import Look, Row, RowKey, RowPlace
from .scrolling import Scroller
from .sheet import Sheet
from .text_selection import TextSelection

_MARGIN_ROWS = 50


class Jump(NamedTuple):
    aim: Aim
    offset: int | None = 0
    """How many strips down the screen to put the row. None: leave it if it shows, else mid-screen."""
    select: bool = False


class Viewport:
    """A view draws `scroller.strips()` whenever `moved` is called, and hands on what the user does."""

    def __init__(self, loop: EventLoop, can_follow: bool = True) -> None:
        self.sheet: Sheet | None = None
        self.look = Look()
        self.following = False
        self.placeholder = ""
        """What to say while there are no rows."""
        self.scroller, self.selection = Scroller(), TextSelection()
        self.measure: Listeners[[]] = Listeners()
        """Asks the view to set the scroller's height and columns, which depend on the page's gutter."""
        self.moved: Listeners[[]] = Listeners()
        self.moved_by_user: Listeners[[]] = Listeners()
        self.row_chosen: Listeners[[Row]] = Listeners()
        self.jumped: Listeners[[Jump, Page]] = Listeners()
        self._can_follow, self._is_shown, self._stale = can_follow, False, False
        self._opened: dict[RowKey, bool] = {}
        self._pager, self._queue = Pager(say), loop.queue()
        self._jump: Jump | None = None
        self._parked: RowPlace | None = None
        """The row of the last jump, kept in view through resizes until the user moves."""
        self._owed = 0
        """Strips that the user scrolled past the page's edge."""

    @property
    def page(self) -> Page | None:
        return self.scroller.page

    @property
    def is_jumping(self) -> bool:
        return self._jump is not None

    @property
    def pending_place(self) -> RowPlace | None:
        """Where a jump that is under way will end."""
        return self._jump.aim.place if self._jump and isinstance(self._jump.aim, AtPlace) else None

    def set_shown(self, is_shown: bool) -> None:
        """No page is made while the view is hidden."""
        self._is_shown = is_shown
        self._request()

    def show_sheet(self, sheet: Sheet, jump: Jump | None = None) -> None:
        if self.sheet is not None and not same_ids(self.sheet.snapshot, sheet.snapshot):
            self._opened.clear()
        self.sheet, self._jump = sheet, jump or self._jump
        self._request()

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self._request()

    def set_wrapping(self, wraps: bool) -> None:
        if wraps != self.scroller.wraps:
            self.scroller.wraps = wraps
            self.fit()

    def toggle(self, row: Row) -> None:
        """Open or close a fold, or show the rest of a long line."""
        self._opened[row.fold_key] = not row.is_open
        self._request()

    def set_following(self, following: bool) -> None:
        if following != self.following:
            self.following = following
            self.moved()
        if following:
            self._jump, self._owed = None, 0
            self._request()

    def jump(self, jump: Jump) -> None:
        self.set_following(False)
        self._jump, self._owed = jump, 0
        self._request()

    def scroll_by(self, strips: int) -> None:
        """Scroll as the user does: going up stops following, and reaching the end resumes it."""
        if self.page is None or (strips > 0 and self.following):
            return
        self._owed = self.scroller.put(self.scroller.top, strips + self._owed)
        self._after_user_scroll(downwards=strips > 0)

    def scroll_pages(self, pages: int) -> None:
        self.scroll_by(pages * max(1, self.scroller.height - 1))

    def scroll_to(self, position: float) -> None:
        """Go where the scroll bar was dragged."""
        self._owed = 0
        if self._jump is None and self.scroller.seek(position):
            self._after_user_scroll(downwards=position == END.position)
        else:
            self.jump(Jump(AtPosition(position)))
            self.moved_by_user()

    def step(self, step: int, extend: bool = False) -> None:
        """Move the current row; if it is off screen, start from the nearest edge."""
        page, current, shown = self.page, self.selection.current, self.scroller.rows_shown()
        if page is None or not shown:
            return
        if current in shown and (index := page.index_of(current.place)) is not None:
            index = min(max(index + step, 0), len(page.rows) - 1)
        else:
            index = page.rows.index(shown[0 if step > 0 else -1])
        row = page.rows[index]
        if extend:
            self.selection.select_rows(row, extend=True)
        else:
            self.selection.move(row)
        self.confirm_choice()
        if self.scroller.offset_of(row) is None:
            pieces = min(len(self.scroller.breaks(row)), self.scroller.height)
            self.scroller.put((index, 0), 0 if step < 0 else pieces - self.scroller.height)
            self.scroll_by(0)

    def confirm_choice(self) -> None:
        """Call it when the user has changed the selection."""
        self.set_following(False)
        self.moved()
        self.moved_by_user()
        if row := self.selection.current:
            self.row_chosen(row)

    def anchor(self) -> tuple[Row, int] | None:
        """The row that stays where it is when others come and go, and how far down the screen it is."""
        current = self.selection.current
        if current is not None and (offset := self.scroller.offset_of(current)) is not None:
            return current, offset
        index, piece = self.scroller.top
        return (self.scroller.rows[index], -piece) if self.scroller.rows else None

    def describe_place(self) -> tuple[str, str]:
        """The `file:line` of the current row, or else of the top one, and its time."""
        if self.page is None or (anchor := self.anchor()) is None:
            return "", ""
        return self.page.sheet.describe_line(anchor[0].place.line_id)

    def fit(self) -> None:
        """Keep the place after the view's size has changed."""
        scroller, current = self.scroller, self.selection.current
        stays_at_end = self.following or (scroller.at_end and scroller.top > (0, 0))
        self.measure()
        is_parked = current is not None and current.place == self._parked and not self.following
        parked = self.page.index_of(current.place) if self.page and current and is_parked else None
        if parked is not None:
            scroller.put((parked, 0), -scroller.usual_offset(parked))
        elif scroller.rows:
            index, piece = scroller.lowest_top if stays_at_end else scroller.top
            scroller.put((index, min(piece, len(scroller.breaks(scroller.rows[index])) - 1)))
        self._after_move()

    def _after_user_scroll(self, downwards: bool) -> None:
        self._parked = None
        is_live = self._can_follow and self.sheet is not None and self.sheet.snapshot.live
        self.set_following(self.scroller.at_end and (self.following or (downwards and is_live)))
        self._after_move()
        self.moved_by_user()

    def _after_move(self) -> None:
        scroller = self.scroller
        is_short = len(scroller.rows) < scroller.height and scroller.wants_more(1)
        if self._jump is None and (is_short if self.following else scroller.wants_more(_MARGIN_ROWS)):
            self._request()
        self.moved()

    def _request(self) -> None:
        self._stale = True
        if self._queue.busy or self.sheet is None or not self._is_shown:
            return
        self._stale = False
        jump, anchor = self._jump, self.anchor()
        aim = jump.aim if jump else END if self.following else START
        if jump is None and not self.following and self.page is not None and anchor is not None:
            aim = AtPlace(anchor[0].place, self.page.sheet.snapshot)
        # After a jump a screenful comes first, and the margins follow.
        count = self.scroller.height + (2 if self.following or jump else 2 * _MARGIN_ROWS)
        pager, sheet, look = self._pager, self.sheet, replace(self.look, opened=dict(self._opened))
        self._queue.submit(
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
        self.measure()
        if self.following:
            self.scroller.top = self.scroller.lowest_top

    def _keep_place(self, page: Page, aim: Aim) -> None:
        anchor, old = self.anchor(), self.page
        index, offset, found, was_current = page.focus, 0, None, False
        if anchor is not None and old is not None:
            row, offset = anchor
            found = page.index_of(row.place) if same_ids(old.sheet.snapshot, page.sheet.snapshot) else None
            if found is None and not (isinstance(aim, AtPlace) and aim.place == row.place):
                # The user has scrolled on since this page was asked for.
                self._stale = True
                return
            index, offset = (page.focus, max(0, offset)) if found is None else (found, offset)
            was_current = row is self.selection.current
        self._take(page)
        if was_current and found is None and page.rows and not page.missed:
            self.selection.move(page.rows[index])
        self._owed = self.scroller.put((index, 0), self._owed - offset)

    def _land(self, page: Page, jump: Jump) -> None:
        scroller, offset = self.scroller, jump.offset
        is_same = self.page is not None and same_ids(self.page.sheet.snapshot, page.sheet.snapshot)
        # A failure is always placed anew: where it stands now, its message may run off the screen.
        if offset is None and page.rows and is_same and not page.rows[page.focus].is_failure:
            offset = scroller.offset_of(page.rows[page.focus])
        self._take(page)
        if page.rows:
            row = page.rows[page.focus]
            self._parked = row.place if offset is None else None
            offset = scroller.usual_offset(page.focus) if offset is None else offset
            if not (isinstance(jump.aim, AtPosition) and scroller.seek(jump.aim.position)):
                self._owed = scroller.put((page.focus, 0), self._owed - offset)
            if jump.select:
                self.selection.move(row)
                scroller.reveal(page.focus, page.focus_character)
        if jump is self._jump:
            self._jump = None
            self.jumped(jump, page)
