"""The text of lines, for the clipboard."""

import threading

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..index.line_ids import LineIds, split_by_log
from ..index.search import Cancelled
from ..parsers.lines.decoding import decode_line
from ..runs.snapshot import Snapshot
from .text import read_text

MOST_LINES = 1_000_000
_MOST_BYTES = 64 << 20
_BATCH = 4096


def too_much() -> InputError:
    return InputError(Phrase("That is too much to copy. The cat command writes any amount to a file."))


def copy_lines(
    snapshot: Snapshot, line_ids: LineIds, *, prefixes: bool, as_written: bool, cancel: threading.Event
) -> list[str]:
    """Whole lines without their colours. One that is gone from disk says so."""
    size = sum(
        int((snapshot.logs[number].offsets(lines + 1) - snapshot.logs[number].offsets(lines)).sum())
        for number, _, lines in split_by_log(line_ids)
    )
    if size > _MOST_BYTES:
        raise too_much()
    copied: list[str] = []
    for start in range(0, len(line_ids), _BATCH):
        if cancel.is_set():
            raise Cancelled
        for raw in snapshot.read(line_ids[start : start + _BATCH]):
            if raw is None:
                copied.append(Phrase("(this line is no longer on disk)"))
            elif prefixes and (line := decode_line(raw)).isprintable():
                copied.append(line)
            else:
                text = read_text(raw, snapshot.formats, as_written=as_written)
                copied.append(text.plain if prefixes else text.message)
    return copied
