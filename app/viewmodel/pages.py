"""A page: the rows around the place that a view shows, with their text. Views draw only pages."""

import bisect
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..index.line_ids import make_id, split_id
from ..index.search import Cancelled
from ..runs.snapshot import Snapshot
from .line_cache import LineCache
from .order import time_of
from .repeats import Repeats
from .row_maker import RowMaker, Translate
from .rows import Look, Row, RowKey, RowKind, RowPlace
from .sheet import Sheet

_SECONDS_EACH_WAY = 0.1
"""A page may come out short, and the view then asks for more."""
_SEARCH_WINDOW = 20_000


class AtPosition(NamedTuple):
    position: float
    """Infinity is the end."""


class AtTime(NamedTuple):
    time: int


class Beside(NamedTuple):
    """Where another sheet's line would stand: by time, or by position if it has none."""

    sheet: Sheet
    place: RowPlace


class AtPlace(NamedTuple):
    place: RowPlace
    snapshot: Snapshot
    """The one that the place's id is from."""
    reveal: bool = False
    """Open the folds that hide the line."""


Aim = AtPosition | AtTime | Beside | AtPlace
START, END = AtPosition(0), AtPosition(float("inf"))


@dataclass(frozen=True, kw_only=True, eq=False)
class Page:
    sheet: Sheet
    rows: list[Row] = field(default_factory=list)
    focus: int = 0
    """The row that was aimed at."""
    focus_character: int = 0
    """Where the search's first hit is in that row."""
    has_start: bool = True
    has_end: bool = True
    missed: bool = False
    """The sheet does not have the line that was aimed at."""
    opened: Mapping[RowKey, bool] = field(default_factory=dict)

    @cached_property
    def _indexes(self) -> Mapping[RowKey, int]:
        return {row.place.key: index for index, row in enumerate(self.rows)}

    def index_of(self, place: RowPlace) -> int | None:
        return self._indexes.get(place.key)


def same_ids(one: Snapshot, other: Snapshot) -> bool:
    return (one.epoch, one.preview) == (other.epoch, other.preview)


def carry_over(line_id: int, old: Snapshot, new: Snapshot) -> int | None:
    """A line's id in a later snapshot, if it can be found there."""
    number, index = split_id(line_id)
    if number >= len(old.logs) or index >= len(old.logs[number]):
        return None
    log = old.logs[number]
    new_number = new.log_numbers.get(log.name)
    if new_number is None:
        return None
    new_log = new.logs[new_number]
    if old.preview and not same_ids(old, new):
        offset = log.offsets(np.array([index]))[0]
        index = bisect.bisect_left(
            range(len(new_log)), offset, key=lambda at: new_log.offsets(np.array([at]))[0]
        )
    return make_id(new_number, index) if index < len(new_log) else None


class Pager:
    """Makes pages. It waits on the disk: use it from one worker at a time."""

    def __init__(self, say: Translate = str) -> None:
        self._say = say
        self._tools: tuple[LineCache, Repeats] | None = None

    def page(
        self, sheet: Sheet, look: Look, aim: Aim, rows_each_way: int, cancel: threading.Event | None = None
    ) -> Page:
        if not look.gathers:
            sheet = sheet.without_gathering()
        if not len(sheet.order):
            return Page(sheet=sheet, missed=isinstance(aim, AtPlace))
        if self._tools is None:
            cache = LineCache(sheet.snapshot)
            self._tools = cache, Repeats(cache)
        self._tools[0].turn_to(sheet.snapshot)
        place, missed = _resolve(sheet, aim)
        wanted = place.line_id if isinstance(aim, AtPlace) and aim.reveal and not missed else None
        start, stop = max(0, place.position - rows_each_way - 1), place.position + rows_each_way + 2
        self._tools[0].fetch(sheet.order.between(start, min(stop, len(sheet.order))).tolist())
        maker = RowMaker(sheet, look, *self._tools, self._say, wanted)
        middle, span = maker.at(place.position)
        before, has_start = _walk(maker, sheet, span.start - 1, -1, rows_each_way, cancel)
        after, has_end = _walk(maker, sheet, span.stop, 1, rows_each_way, cancel)
        focus = max(0, bisect.bisect_right(middle, place, key=lambda row: row.place) - 1)
        return Page(
            sheet=sheet,
            rows=before + middle + after,
            focus=len(before) + focus,
            focus_character=0 if wanted is None else _first_hit(middle[focus], look),
            has_start=has_start,
            has_end=has_end,
            missed=missed,
            opened=maker.opened,
        )


def _resolve(sheet: Sheet, aim: Aim) -> tuple[RowPlace, bool]:
    order, snapshot, gathering = sheet.order, sheet.snapshot, sheet.gathering
    if isinstance(aim, AtPosition):
        position = max(0, gathering.skip_moved(int(min(max(aim.position, 0), len(order) - 1)), -1))
        return RowPlace(position, order[position]), False
    missed, kind, number = False, RowKind.LINE, 0
    if isinstance(aim, AtTime):
        position = order.at_time(snapshot, aim.time)
    elif isinstance(aim, Beside):
        position = _beside(sheet, aim)
    elif (line_id := carry_over(aim.place.line_id, aim.snapshot, snapshot)) is None:
        position, missed = len(order) - 1, True
    else:
        hint, _, kind, number = aim.place
        if line_id in gathering.anchor_of:
            return RowPlace(gathering.anchor_of[line_id], line_id, kind, number), False
        if kind == RowKind.LINE and number:
            line_id, number = line_id - number, 0
        found = order.find(line_id, hint)
        position, missed = order.near(snapshot, line_id) if found is None else found, found is None
    line_id = order[position]
    return RowPlace(gathering.anchor_of.get(line_id, position), line_id, kind, number), missed


def _beside(sheet: Sheet, aim: Beside) -> int:
    """The position at the time of another sheet's line. Of many lines with one time, nth goes by nth."""
    order, snapshot, other, (hint, line_id, *_) = sheet.order, sheet.snapshot, aim.sheet, aim.place
    if not (moment := time_of(other.snapshot, line_id)):
        return min(hint, len(order) - 1)
    first, beyond = order.at_time(snapshot, moment), order.at_time(snapshot, moment + 1)
    last = beyond if time_of(snapshot, order[beyond]) <= moment else beyond - 1
    earlier = (other.order.find(line_id, hint) or 0) - other.order.at_time(other.snapshot, moment)
    return max(first, min(first + earlier, last))


def _walk(
    maker: RowMaker, sheet: Sheet, position: int, step: int, count: int, cancel: threading.Event | None
) -> tuple[list[Row], bool]:
    """About `count` rows that way, in their order on screen, and whether they reach the sheet's edge."""
    rows: list[Row] = []
    deadline = time.monotonic() + _SECONDS_EACH_WAY
    while inside := 0 <= (position := sheet.gathering.skip_moved(position, step)) < len(sheet.order):
        if cancel is not None and cancel.is_set():
            raise Cancelled
        if len(rows) >= count:
            break
        more, span = maker.at(position)
        rows += more[::step]
        position = span.stop if step > 0 else span.start - 1
        if len(span) > 1 and time.monotonic() > deadline:
            count = 0
    return rows[::step], not inside


def _first_hit(row: Row, look: Look) -> int:
    if look.searcher is not None:
        text = row.text.plain
        for start in range(0, len(text), _SEARCH_WINDOW // 2):
            if spans := look.searcher.spans(text[start : start + _SEARCH_WINDOW]):
                return start + spans[0][0]
    return 0
