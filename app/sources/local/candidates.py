"""One file that may be a log, and what its two ends say about it."""

import os
import re
import stat
from typing import NamedTuple

from ...base.phrases import Phrase
from ...parsers.dumps.flight_recorder import is_dump
from ...parsers.lines.decoding import (
    TextLayout,
    Utf8Stream,
    decodes_cleanly,
    find_layout,
    from_whole_character,
    whole_characters,
)
from ...parsers.paste.signs import looks_pasted
from .. import triage
from ..jobs.timespans import TimeSpan, find_span
from ..opening import open_regular

_END_BYTES = 8 << 10
_THOROUGH_END_BYTES = 256 << 10
_PASTE_END_BYTES = 16 << 10
_FEW_FILES = 16
_LAUNCHER_FILE = re.compile(r"log\.\d+$|\.json$|^std(?:out|err)")


class Inspection(NamedTuple):
    """A log, unless it has a `reason` or a `problem` or is `absent`."""

    reason: str | None = None
    """Why it is no log."""
    problem: str | None = None
    """Why it cannot be read."""
    absent: bool = False
    layout: TextLayout = TextLayout()
    garbled: bool = False
    """Some of it is not text in the layout's encoding."""
    pasted: bool = False
    dump: bool = False


class Candidate:
    def __init__(self, path: str, name: str, *, named: bool, among: int, encoding: str | None) -> None:
        """`named`: by the user. `among`: how many files there are; the fewer, the closer the look."""
        self.path, self.name, self.named = path, name, named
        self.folder, _, self.base_name = name.rpartition("/")
        self.finding = Inspection(absent=True)
        self.size = 0
        self.modified = 0.0
        self.stamp: tuple[int, ...] | None = None
        self._end_bytes = _THOROUGH_END_BYTES if among <= _FEW_FILES else _END_BYTES
        self._may_be_paste = among == 1 or (among <= _FEW_FILES and not _LAUNCHER_FILE.search(self.base_name))
        self._encoding = encoding
        self.examine()

    @property
    def is_log(self) -> bool:
        return not (self.finding.reason or self.finding.problem or self.finding.absent)

    def examine(self) -> bool:
        """Look again if the file has changed. Returns whether that may change the listing."""
        before, was_small = self.finding, self.size < _END_BYTES
        try:
            status = os.stat(self.path)  # noqa: PTH116 - pathlib doubles the cost of polling
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode)
            if stamp == self.stamp:
                return False
            self.size, self.modified = status.st_size, status.st_mtime
            self.finding, self.stamp = self._judge(status.st_mode), stamp
        except OSError as error:
            self.finding, self.stamp = self._judge_error(error), None
            return self.finding != before
        return self.finding != before or was_small or self.finding.pasted or self.finding.dump

    def _judge_error(self, error: OSError) -> Inspection:
        if not isinstance(error, PermissionError) and os.path.islink(self.path):  # noqa: PTH114
            return Inspection(Phrase("a link that leads nowhere"))
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return Inspection(absent=True)
        return Inspection(problem=error.strerror or str(error))

    def _judge(self, mode: int) -> Inspection:
        if not stat.S_ISREG(mode):
            return Inspection(Phrase("a pipe, socket or device"))
        # What is being tailed stays a log, and keeps its encoding.
        established = self.finding.layout if self.is_log and self.stamp and self.stamp[1] else None
        head, tail = self._read_ends(_END_BYTES if established and self.size > 2 * self._end_bytes else None)
        if is_dump(head):
            return Inspection(dump=True)
        if not established and (reason := triage.signature_reason(head)):
            return Inspection(reason)
        encoding = established.encoding if established and not self.finding.pasted else self._encoding
        layout = find_layout(head + tail, encoding)
        text = b"\n".join(filter(None, map(Utf8Stream(layout).feed, (head, tail))))
        if is_dump(text):
            return Inspection(dump=True)
        if not established and (reason := triage.text_reason(text, self.base_name, self.named)):
            return Inspection(reason)
        return Inspection(
            layout=layout,
            garbled=self.finding.garbled or not decodes_cleanly(head + tail, layout.encoding),
            pasted=self._is_pasted(text, was_read=established is not None),
        )

    def _is_pasted(self, text: bytes, was_read: bool) -> bool:
        """Look for signs of pasting where they are likely: pastes come singly, and do not grow."""
        if triage.begins_with_record(text):
            return False
        if was_read and self.size > 2 * _END_BYTES:
            return self.finding.pasted
        if not self._may_be_paste and text.count(b"\n") > 2 + len(text) // 2000:
            return False
        if len(text) > 2 * _PASTE_END_BYTES:
            text = text[:_PASTE_END_BYTES] + b"\n" + text[-_PASTE_END_BYTES:]
        return looks_pasted(text)

    def _read_ends(self, end_bytes: int | None = None) -> tuple[bytes, bytes]:
        end_bytes = end_bytes or self._end_bytes
        with open_regular(self.path) as (file, _):
            if self.size <= 2 * end_bytes:
                return file.read(2 * end_bytes) or b"", b""
            head = whole_characters(file.read(end_bytes) or b"")
            file.seek((self.size - end_bytes) & ~3)
            return head, from_whole_character(file.read(end_bytes + 3) or b"")

    def sample(self) -> tuple[bytes, bytes]:
        """Its first and last few kilobytes as they are now, in UTF-8."""
        self.examine()
        try:
            head, tail = self._read_ends(_END_BYTES) if self.is_log else (b"", b"")
        except OSError:
            return b"", b""
        head, tail = map(Utf8Stream(self.finding.layout).feed, (head, tail))
        return head, tail or head

    def span(self) -> TimeSpan | None:
        return find_span(*self.sample())
