"""The text of the lines near a view, read in batches and remembered."""

from collections.abc import Iterable

import numpy as np

from ..index.line_ids import split_id
from ..runs.snapshot import Snapshot
from .text import Text, formats_of, read_text

SHORT_BYTES = 8192
"""Of a longer line, only this much is shown until the user asks for the rest."""
LONGEST_BYTES = 64 << 20
_KEPT_LINES = 4096
_KEPT_WHOLE_LINES = 4


class LineCache:
    """Reads lines and remembers their text. It waits on the disk: use it from one worker at a time."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._raw: dict[int, bytes | None] = {}
        self._texts: dict[tuple[int, bool], Text] = {}
        self._whole: dict[tuple[int, bool], Text] = {}
        self._unsettled: set[int] = set()

    def turn_to(self, snapshot: Snapshot) -> None:
        """Start a new page: forget the lines that were unfinished or gone, and all if there are too many."""
        before, self.snapshot = self.snapshot, snapshot
        pairs = zip(before.logs, snapshot.logs, strict=False)
        has_learned = any(old.formats is not new.formats for old, new in pairs)
        if has_learned or (before.epoch, before.preview) != (snapshot.epoch, snapshot.preview):
            self._whole.clear()
            self._raw.clear()
        if not 0 < len(self._raw) <= _KEPT_LINES:
            self._raw.clear()
            self._texts.clear()
        for line_id in self._unsettled:
            self._raw.pop(line_id, None)
            for texts in (self._texts, self._whole):
                texts.pop((line_id, False), None)
                texts.pop((line_id, True), None)
        self._unsettled.clear()
        while len(self._whole) > _KEPT_WHOLE_LINES:
            del self._whole[next(iter(self._whole))]

    def has(self, line_id: int) -> bool:
        return line_id in self._raw

    def fetch(self, line_ids: Iterable[int]) -> None:
        missing = [each for each in line_ids if each not in self._raw]
        if not missing:
            return
        for line_id, raw in zip(missing, self.snapshot.read(np.array(missing), SHORT_BYTES), strict=True):
            self._raw[line_id] = raw
            number, index = split_id(line_id)
            log = self.snapshot.logs[number]
            if raw is None or (log.unfinished and index == len(log) - 1):
                self._unsettled.add(line_id)

    def raw(self, line_id: int) -> bytes | None:
        """A line's first `SHORT_BYTES`; None if it is gone from disk."""
        if line_id not in self._raw:
            self.fetch([line_id])
        return self._raw[line_id]

    def size(self, line_id: int) -> int:
        number, index = split_id(line_id)
        start, end = self.snapshot.logs[number].offsets(np.array([index, index + 1])).tolist()
        return int(end - start)

    def text(self, line_id: int, as_written: bool = False, whole: bool = False) -> Text | None:
        raw = self.raw(line_id)
        if raw is None:
            return None
        is_long = len(raw) == SHORT_BYTES
        texts = self._whole if whole and is_long else self._texts
        if (line_id, as_written) not in texts:
            if is_long:
                # The last state of a progress bar is at the far end.
                limit = LONGEST_BYTES if whole or b"\r" in raw or b"\0" in raw else 4 * SHORT_BYTES
                raw = self.snapshot.read(np.array([line_id]), limit)[0] or raw
            longest = None if whole else SHORT_BYTES
            texts[line_id, as_written] = read_text(
                raw, formats_of(self.snapshot, line_id), as_written, longest
            )
        return texts[line_id, as_written]
