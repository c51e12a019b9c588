"""Copies in UTF-8 of the logs that cannot be read where they lie."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ...base import limits
from ...base.errors import InputError
from ...base.phrases import Phrase
from ...parsers.lines.decoding import TextLayout, Utf8Stream
from ..listing import LogFile
from ..reading import LogReader, follow_renames
from .candidates import Candidate
from .rewriting import Rewriter

_BLOCK_BYTES = 1 << 20


class _Copy:
    """Grows as its log does, and keeps the old text when the log is rotated or truncated."""

    def __init__(self, file: LogFile, layouts: Sequence[TextLayout], path: Path) -> None:
        self.layout = layouts[-1]
        self.path = path
        self.reader = LogReader(file.path, file.rotated)
        self._layouts = itertools.chain(layouts, itertools.repeat(self.layout))
        self._stream = Utf8Stream(next(self._layouts))
        self._taken = self._written = 0
        self._unwritten = b""
        self._line_is_open = False
        path.touch()

    def update(self) -> None:
        """Raises OSError if the copy cannot be written; the next call carries on from there."""
        self._write(b"")
        if not self.reader.pending():
            return
        buffer = bytearray(_BLOCK_BYTES)
        while piece := self.reader.read_new(memoryview(buffer)):
            if not piece.finished and piece.size == len(buffer):
                buffer = bytearray(4 * len(buffer))
                continue
            seam = b""
            if piece.after_seam:
                self._stream = Utf8Stream(next(self._layouts))
                seam, self._taken = b"\n" * self._line_is_open, piece.offset
            new = bytes(memoryview(buffer)[max(0, self._taken - piece.offset) : piece.size])
            self._taken = piece.offset + piece.size
            self._write(seam + self._stream.feed(new))

    def _write(self, data: bytes) -> None:
        self._unwritten += data
        if self._unwritten:
            self._line_is_open = not self._unwritten.endswith(b"\n")
            with self.path.open("r+b") as file:
                file.seek(self._written)
                file.write(self._unwritten)
            if modified := self.reader.modified:
                os.utime(self.path, (modified, modified))
            self._written, self._unwritten = self._written + len(self._unwritten), b""


class Converter:
    def __init__(self, spool_folder: Callable[[], Path], repair_pastes: bool) -> None:
        self._repair_pastes = repair_pastes
        self.warnings: dict[str, str] = {}
        self.failed: set[str] = set()
        self._spool_folder = spool_folder
        self._folder: Path | None = None
        self._numbers = itertools.count()
        self._copies: dict[str, _Copy] = {}
        self._rewriter = Rewriter(self._new_path)

    def readable(self, log: Candidate, parts: Sequence[Candidate]) -> LogFile | None:
        """The log as the index can read it, or None if it cannot be made so."""
        file = LogFile(
            name=log.name,
            path=Path(log.path),
            rotated=tuple(Path(part.path) for part in parts),
        )
        size = log.size + sum(part.size for part in parts)
        layouts = [each.finding.layout for each in (*parts, log)]
        self.warnings.pop(log.name, None)
        self.failed.discard(log.name)
        try:
            if log.finding.dump or (self._repair_pastes and log.finding.pasted and not parts):
                rewritten, warning = self._rewriter.rewrite(log, file)
                self.warnings |= {log.name: warning} if warning else {}
                if rewritten:
                    return rewritten
                if log.finding.dump:
                    self.failed.add(log.name)
                    return None
            if log.name not in self._copies and set(layouts) == {TextLayout()}:
                return file
            if size <= limits.CONVERTED_BYTES:
                return self._copied(file, layouts)
            self.failed.add(log.name)
            self.warnings[log.name] = Phrase(
                "{name} is not UTF-8 and is larger than {limit} GB; convert it first",
                name=log.name,
                limit=limits.CONVERTED_BYTES >> 30,
            )
        except (OSError, InputError) as error:
            self._fail(log.name, error)
        return None

    def update(self) -> bool:
        """Bring the copies up to date. Returns whether a warning came or may have gone."""
        failed_before = any(name in self._copies for name in self.failed)
        problems_before = self.problems
        for name, copy in self._copies.items():
            try:
                copy.update()
            except OSError as error:
                self._fail(name, error)
                return True
        return failed_before or self.problems != problems_before

    @property
    def problems(self) -> dict[str, str]:
        """Why the originals of these copies cannot be read just now."""
        return {name: copy.reader.problem for name, copy in self._copies.items() if copy.reader.problem}

    def follow_renames(self, new_logs: Iterable[Candidate]) -> set[Path]:
        """The paths of those that are the originals of copies, under another name."""
        readers = (copy.reader for copy in self._copies.values())
        return follow_renames(readers, (Path(log.path) for log in new_logs))

    def _fail(self, name: str, error: OSError | InputError) -> None:
        self.failed.add(name)
        self.warnings[name] = Phrase(
            "{name} needs a converted copy, which cannot be written: {reason}",
            name=name,
            reason=getattr(error, "strerror", None) or str(error),
        )

    def _new_path(self) -> Path:
        if self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix="converted-", dir=self._spool_folder()))
        return self._folder / str(next(self._numbers))

    def _copied(self, file: LogFile, layouts: Sequence[TextLayout]) -> LogFile:
        copy = self._copies.get(file.name)
        if copy is None or (copy.layout != layouts[-1] and file.path.stat().st_size):
            copy = self._copies[file.name] = _Copy(file, layouts, self._new_path())
        copy.update()
        return replace(file, path=copy.path, rotated=())
