"""Copy what is selected. Whole rows come as the log has them, with the lines that their folds hide."""

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from ....base.language import say, say_refusal, tr
from ....index.line_ids import LineIds
from ....viewmodel.copying import MOST_LINES, copy_lines, too_much
from ....viewmodel.rows import LAST_ID, RowKind
from ..background import Task, Worker
from .area import LogArea
from .selection import TextPoint


def selected_lines(area: LogArea, most: int) -> LineIds:
    """The current row's lines if nothing is selected. At most `most` positions are looked at."""
    page, head = area.page, area.selection.head
    if page is None or head is None:
        return np.empty(0, np.int64)
    first, last = area.selection.ends or (head, head)
    if first.row is last.row and first.row.end is None:
        return np.array([first.row.place.line_id])
    if area.look.context is not None and first.row in page.rows and last.row in page.rows:
        return np.array([row.place.line_id for row in page.rows if area.selection.within(row)])
    start, end = first.row.place[:2], last.row.last
    return page.sheet.lines_between(start, min(end, (start[0] + most - 1, LAST_ID)))


def _part(point: TextPoint, start: int, end: int | None, prefixes: bool) -> str:
    text = point.row.text
    return text.plain[start if prefixes else max(start, text.message_start) : end]


class Copier(QObject):
    message = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = Worker(self)

    def copy(self, area: LogArea, prefixes: bool) -> None:
        ends, page = area.selection.ends, area.page
        if ends and ends[0].row.place == ends[1].row.place:
            self._put([_part(ends[0], ends[0].character, ends[1].character, prefixes)])
            return
        if ends and ends[1].row.last[0] - ends[0].row.place.position >= MOST_LINES:
            self.message.emit(say(too_much()))
            return
        line_ids = selected_lines(area, MOST_LINES)
        if page is None or not len(line_ids):
            return
        snapshot, as_written = page.sheet.snapshot, area.look.raw

        def read(task: Task) -> list[str]:
            lines = copy_lines(
                snapshot, line_ids, prefixes=prefixes, as_written=as_written, cancel=task.cancel
            )
            lines = [say(line) for line in lines]
            if ends:
                first, last = ends
                if last.row.place.kind == RowKind.LINE and last.character < len(last.row.text.plain):
                    lines[-1] = _part(last, 0, last.character, prefixes)
                if first.row.place.kind == RowKind.LINE and first.character:
                    lines[0] = _part(first, first.character, None, prefixes)
            return lines

        self._worker.submit(read, self._put, self._on_error)

    def _put(self, lines: list[str]) -> None:
        QApplication.clipboard().setText("\n".join(lines))
        self.message.emit(tr("Copied {count} lines", count=f"{len(lines):,}") if lines[1:] else tr("Copied"))

    def _on_error(self, error: Exception) -> None:
        self.message.emit(say_refusal(error))
