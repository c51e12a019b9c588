"""Know a line again by its content, though lines before it have come or gone."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np

from ..base.plain_text import clip
from ..index.log import Log
from ..parsers.lines.clock import YEAR
from ..parsers.lines.decoding import decode_line, strip_escapes
from .records import Anchor

_LINE_BYTES = 4096
_QUOTE_LENGTH = 400


def digest_of(parts: Iterable[bytes | None]) -> str:
    return hashlib.sha256(b"\n".join(part or b"" for part in parts)).hexdigest()[:32]


def _lines_up_to(log: Log, index: int, context: int) -> list[bytes | None]:
    return log.read_lines(np.arange(index - context, index + 1), _LINE_BYTES)


def make_anchor(log: Log, index: int, context: int = 2) -> Anchor | None:
    """Record a line by its content. None if the line's text is no longer on disk."""
    *before, line = _lines_up_to(log, index, min(context, index))
    if line is None:
        return None
    before = [each for each in before if each is not None]
    time = int(log.times[index]) if index < len(log.times) else 0
    quote = strip_escapes(decode_line(line)).strip()
    return Anchor(
        file=log.name,
        index=index,
        clock=time % YEAR,
        after_clock=index - int(np.searchsorted(log.times, time)) if time else 0,
        length=len(line),
        context=len(before),
        digest=digest_of([*before, line]),
        quote=clip(quote, _QUOTE_LENGTH),
    )


def lost_anchor(log: Log, index: int) -> Anchor:
    """Record only the place of a line whose text is no longer on disk. It is never found again."""
    return Anchor(
        file=log.name, index=index, clock=0, after_clock=0, length=0, context=0, digest="", quote=""
    )


def _candidates(anchor: Anchor, log: Log) -> Iterator[int]:
    yield anchor.index
    if anchor.clock and len(log.times):
        for year in {int(log.times[0]) // YEAR, int(log.times[-1]) // YEAR}:
            yield int(np.searchsorted(log.times, year * YEAR + anchor.clock)) + anchor.after_clock


def find_anchor(anchor: Anchor, log: Log) -> int | None:
    """Find the index that the line has now."""
    for index in dict.fromkeys(_candidates(anchor, log)):
        if anchor.context <= index < len(log):
            *before, line = _lines_up_to(log, index, anchor.context)
            if line is not None and digest_of([*before, line[: anchor.length]]) == anchor.digest:
                return index
    return None
