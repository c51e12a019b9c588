"""Take lines out of the log: to the clipboard, or to a file."""

import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..base.errors import InputError
from ..base.language import say, say_refusal, tr
from ..base.phrases import Phrase
from ..index.line_ids import LineIds, split_by_log
from ..index.search import Cancelled
from ..parsers.lines.decoding import decode_line
from ..runs.snapshot import Snapshot
from .background import EventLoop, Task
from .rows import LAST_ID, RowKind
from .saving import save_lines
from .text import formats_of, read_text
from .text_selection import TextPoint
from .viewport import Viewport

_MOST_ANNOTATED_LINES = 10_000
_MOST_LINES = 1_000_000
_MOST_BYTES = 64 << 20
_BATCH = 4096


def _too_much() -> InputError:
    return InputError(Phrase("That is too much to copy. The cat command writes any amount to a file."))


def _read_lines(
    snapshot: Snapshot, line_ids: LineIds, *, prefixes: bool, as_written: bool, cancel: threading.Event
) -> list[str]:
    """Whole lines without their colours. One that is gone from disk says so."""
    size = sum(
        int((snapshot.logs[number].offsets(lines + 1) - snapshot.logs[number].offsets(lines)).sum())
        for number, _, lines in split_by_log(line_ids)
    )
    if size > _MOST_BYTES:
        raise _too_much()
    copied: list[str] = []
    for start in range(0, len(line_ids), _BATCH):
        if cancel.is_set():
            raise Cancelled
        batch = line_ids[start : start + _BATCH]
        for line_id, raw in zip(batch.tolist(), snapshot.read(batch), strict=True):
            if raw is None:
                copied.append(Phrase("(this line is no longer on disk)"))
            elif prefixes and (line := decode_line(raw)).isprintable():
                copied.append(line)
            else:
                text = read_text(raw, formats_of(snapshot, line_id), as_written=as_written)
                copied.append(text.plain if prefixes else text.message)
    return copied


def selected_lines(viewport: Viewport, most: int = _MOST_ANNOTATED_LINES) -> LineIds:
    """The selected lines, or else the current row's. At most `most` positions are looked at."""
    page, selection = viewport.page, viewport.selection
    if page is None or selection.head is None:
        return np.empty(0, np.int64)
    first, last = selection.ends or (selection.head, selection.head)
    if first.row is last.row and first.row.end is None:
        return np.array([first.row.place.line_id])
    if viewport.look.context is not None and first.row in page.rows and last.row in page.rows:
        return np.array([row.place.line_id for row in page.rows if selection.within(row)])
    start, end = first.row.place[:2], last.row.last
    return page.sheet.lines_between(start, min(end, (start[0] + most - 1, LAST_ID)))


def _part(point: TextPoint, start: int, end: int | None, prefixes: bool) -> str:
    text = point.row.text
    return text.plain[start if prefixes else max(start, text.message_start) : end]


class Copier:
    """Copies and saves on a worker. `put` takes text for the clipboard, and `tell` words for the user."""

    def __init__(self, loop: EventLoop, put: Callable[[str], object], tell: Callable[[str], object]) -> None:
        self._put, self._tell = put, tell
        self._copying, self._saving = loop.queue(), loop.queue()

    def copy(self, viewport: Viewport, prefixes: bool) -> None:
        """Copy what is selected. Whole rows come as the log has them, with the lines that folds hide."""
        ends, page = viewport.selection.ends, viewport.page
        if ends and ends[0].row.place == ends[1].row.place:
            self._put_lines([_part(ends[0], ends[0].character, ends[1].character, prefixes)])
            return
        if ends and ends[1].row.last[0] - ends[0].row.place.position >= _MOST_LINES:
            self._tell(say(_too_much()))
            return
        line_ids = selected_lines(viewport, _MOST_LINES)
        if page is None or not len(line_ids):
            return
        snapshot, raw = page.sheet.snapshot, viewport.look.raw

        def read(task: Task) -> list[str]:
            lines = _read_lines(snapshot, line_ids, prefixes=prefixes, as_written=raw, cancel=task.cancel)
            lines = [say(line) for line in lines]
            if ends:
                first, last = ends
                if last.row.place.kind == RowKind.LINE and last.character < len(last.row.text.plain):
                    lines[-1] = _part(last, 0, last.character, prefixes)
                if first.row.place.kind == RowKind.LINE and first.character:
                    lines[0] = _part(first, first.character, None, prefixes)
            return lines

        self._copying.submit(read, self._put_lines, self._on_error)

    def save(self, viewport: Viewport, path: Path) -> None:
        """Write all the lines that the viewport could scroll to."""
        if (sheet := viewport.sheet) is None:
            return
        context = viewport.look.context
        self._tell(tr("Saving…"))
        self._saving.submit(
            lambda task: save_lines(sheet, context, path, task.cancel),
            lambda count: self._tell(tr("Saved {count} lines to {path}", count=f"{count:,}", path=str(path))),
            self._on_error,
            interrupt=False,
        )

    def _put_lines(self, lines: list[str]) -> None:
        self._put("\n".join(lines))
        self._tell(tr("Copied {count} lines", count=f"{len(lines):,}") if lines[1:] else tr("Copied"))

    def _on_error(self, error: Exception) -> None:
        self._tell(say_refusal(error))
