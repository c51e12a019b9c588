"""Mend the messages of tracebacks that several processes wrote into one stream at once.

Python prints a traceback in small pieces, so even an exception's line can be cut by another process's.
"""

import bisect
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ..lines.line import Line
from .model import Event
from .tracebacks import CLASS_NAME, EXCEPTION, HEADER, MOST_FOREIGN_LINES

_FRAME_INSIDE = re.compile(
    r'\S {2,}File "[^"\\]+", line \d+, in \S+$|[^\s:]Traceback \(most recent call last\):$'
)
_NOT_A_MESSAGE = re.compile(r'File "[^"]+", line \d|Traceback \(most recent call last\)')
_LONGEST_LINE = 2000


def mend_torn(events: Sequence[Event], lines: Sequence[Line], is_relay: Callable[[str], bool]) -> None:
    """`is_relay` tells a launcher's own exception, which is none of its workers'."""
    for heap in _heaps(events):
        start, stop = (
            bisect.bisect_left(lines, number, key=lambda line: line.number)
            for number in (heap[0].first, heap[-1].last + 1)
        )
        texts = [line.message[:_LONGEST_LINE] for line in lines[start:stop]]
        if _is_torn(heap, texts):
            _mend(heap, texts, is_relay)


def _heaps(events: Sequence[Event]) -> Iterator[list[Event]]:
    """Tracebacks and exceptions' lines that follow each other closely."""
    heap: list[Event] = []
    for event in events:
        if event.form == "traceback" or (heap and event.form == "line" and EXCEPTION.match(event.summary)):
            if heap and event.first - heap[-1].last > MOST_FOREIGN_LINES:
                yield heap
                heap = []
            heap.append(event)
    if heap:
        yield heap


def _has_header(event: Event) -> bool:
    return any(HEADER.match(line.message) for line in event.lines[:2])


def _is_torn(heap: Sequence[Event], texts: Sequence[str]) -> bool:
    tracebacks = [each for each in heap if each.form == "traceback"]
    return len(heap) > 1 and (
        not all(each.summary for each in tracebacks[:-1])
        or not all(map(_has_header, tracebacks[1:]))
        or any(map(_FRAME_INSIDE.search, texts))
    )


def _mend(heap: Sequence[Event], texts: Sequence[str], is_relay: Callable[[str], bool]) -> None:
    sources = {text.strip() for text in texts if text.startswith("    ")}

    def is_whole(text: str) -> bool:
        message = text.partition(": ")[2].strip()
        is_exception = EXCEPTION.match(text) or CLASS_NAME.match(text)
        return bool(is_exception and message and message not in sources and not _NOT_A_MESSAGE.search(text))

    counts = Counter(text.strip() for text in texts if not text.startswith(" ") and is_whole(text))
    whole = [text for text, _ in counts.most_common(MOST_FOREIGN_LINES) if not is_relay(text)]
    for event in heap:
        first_line = event.summary.partition("\n")[0]
        if is_whole(first_line) or is_relay(event.summary):
            continue
        name = first_line.partition(":")[0] if EXCEPTION.match(first_line) else ""
        if mended := next((text for text in whole if text.startswith(name)), None):
            # A piece with no header is no further process, and needs no message of its own.
            event.summary = mended if _has_header(event) else ""
            event.signature, event.fields = None, {}
