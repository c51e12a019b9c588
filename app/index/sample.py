"""Choose and read the lines of a log that show its progress, beyond those of its excerpt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from ..config.steps import step_reader
from ..parsers.lines.formats import FormatSet
from ..parsers.lines.line import Line, parse_line
from .log import Log

_RUN_BUDGET, _MOST_LINES, _FEWEST_LINES = 4096, 2048, 16
"""The budget is shared among the logs of a run. Half of a log's share goes to its last steps."""
_RUN_LINES = 8
_HEAD_BYTES, _END_BYTES = 2048, 4096
"""What is read of a longer line, which is mostly a bar that was redrawn."""
_SEARCHED_BYTES, _MOST_CANDIDATES = 16 << 20, 32
_WORDS = re.compile(r"[A-Za-z][A-Za-z_ :=/]*")


class Sampler:
    """Keeps the lines that it has parsed. As a log grows, most of the lines that it wants stay the same."""

    def __init__(self) -> None:
        self._formats: FormatSet | None = None
        self._earlier: dict[int, Line] = {}
        self._lines: dict[int, Line] = {}

    def take(self, log: Log, known: Sequence[Line], logs_in_run: int) -> tuple[Line, ...]:
        """Runs of lines spread over the log, and those before its last step and its last checkpoint."""
        if log.file.side_file or len(known) == len(log):
            return ()
        share = min(_MOST_LINES, max(_FEWEST_LINES, _RUN_BUDGET // max(1, logs_in_run)))
        if log.formats is not self._formats:
            self._formats, self._earlier = log.formats, {}
        self._lines = {line.number - 1: line for line in known}
        self._read(log, range(len(log)) if len(log) <= share else _spread(len(log), share // 2))
        end = self._find_end_of_steps(log, logs_in_run)
        self._read(log, range(max(0, end - share // 2), end))
        saves = (line.number - 1 for line in reversed(known) if step_reader().checkpoint(line.message))
        if (last_save := next(saves, None)) is not None:
            self._read(log, range(max(0, last_save - share // 16), last_save))
        for line in known:
            del self._lines[line.number - 1]
        # The last line may yet grow.
        self._earlier = {index: line for index, line in self._lines.items() if index < len(log) - 1}
        return tuple(self._lines[index] for index in sorted(self._lines))

    def _find_end_of_steps(self, log: Log, logs_in_run: int) -> int:
        """Look for a later line like the last step seen, since evaluation or warnings may follow it."""
        backwards = (self._lines[index] for index in sorted(self._lines, reverse=True))
        seen = next((line for line in backwards if step_reader().last(line.message)), None)
        start = log.line_at(max(0, log.size - _SEARCHED_BYTES // max(1, logs_in_run)))
        words: Sequence[str] = step_reader().usual_words
        if seen is not None:
            start, found = max(seen.number, start), _WORDS.findall(seen.message[-_END_BYTES:])
            words = [max(found, key=len, default="/")]
        for word in words:
            for index in islice(_lines_with(log, word.encode(), start), _MOST_CANDIDATES):
                self._read(log, [index])
                if index in self._lines and step_reader().last(self._lines[index].message):
                    return index + 1
        return seen.number if seen else len(log)

    def _read(self, log: Log, indexes: Iterable[int]) -> None:
        wanted = [index for index in indexes if index not in self._lines]
        self._lines |= {index: self._earlier[index] for index in wanted if index in self._earlier}
        new = np.array([index for index in wanted if index not in self._lines], np.int64)
        starts, ends = log.offsets(new).tolist(), log.offsets(new + 1).tolist()
        for index, start, end, raw in zip(
            new.tolist(), starts, ends, log.read_lines(new, _HEAD_BYTES), strict=True
        ):
            if raw is not None and end - start > _HEAD_BYTES:
                (rest,) = log.reader.read([(max(start + _HEAD_BYTES, end - _END_BYTES), end)])
                raw += b"\r" * (end - start > _HEAD_BYTES + _END_BYTES) + (rest or b"")
            if raw is not None:
                self._lines[index] = parse_line(raw, index + 1, log.formats)


def _spread(line_count: int, budget: int) -> Iterator[int]:
    """Runs begin at the multiples of a power of two, so that a longer log keeps half of them."""
    stride = 1 << (line_count * _RUN_LINES // budget).bit_length()
    for start in range(0, line_count, stride):
        yield from range(start, min(line_count, start + _RUN_LINES))


def _lines_with(log: Log, text: bytes, start: int) -> Iterator[int]:
    """The lines from `start` on that hold the text, the last first."""
    for first, offsets, data in reversed(list(log.blocks(start, len(log)))):
        end = len(data)
        while (at := data.rfind(text, 0, end)) >= 0:
            place = int(offsets.searchsorted(at, side="right")) - 1
            yield first + place
            end = int(offsets[place])
