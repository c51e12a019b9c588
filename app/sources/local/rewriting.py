"""Files that are shown rewritten as a whole: pasted logs repaired, and dumps as lines of text."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...base import limits
from ...base.phrases import Phrase
from ...parsers.dumps.flight_recorder import dump_as_log
from ...parsers.dumps.plain_pickle import NotPlain, TooManyValues
from ...parsers.lines.decoding import TextLayout, Utf8Stream
from ..listing import LogFile
from ..opening import open_regular
from .candidates import Candidate


class Rewritten(NamedTuple):
    file: LogFile | None
    """None if it could not be done."""
    warning: str | None = None


class Rewriter:
    def __init__(self, new_path: Callable[[], Path]) -> None:
        self._new_path = new_path
        self._done: dict[str, tuple[object, Rewritten]] = {}

    def rewrite(self, log: Candidate, file: LogFile) -> Rewritten:
        """The same result again until the original changes. Raises OSError."""
        stamp, rewritten = self._done.get(log.name, (None, Rewritten(None)))
        if stamp != log.stamp:
            old, rewritten = (
                rewritten.file,
                (self._show_dump if log.finding.dump else self._repair)(log, file),
            )
            self._done[log.name] = log.stamp, rewritten
            for path in {old.path, old.original or file.path} - {file.path} if old else ():
                with suppress(OSError):
                    path.unlink()
        return rewritten

    def _repair(self, log: Candidate, file: LogFile) -> Rewritten:
        from ...parsers.paste.repair import repair_paste  # Its patterns take a while to compile.

        data = _read(file, limits.PASTE_BYTES) if log.size <= limits.PASTE_BYTES else b""
        text = data if log.finding.layout == TextLayout() else Utf8Stream(log.finding.layout).feed(data)
        if not text or text.count(b"\n") > limits.PASTE_LINES:
            warning = Phrase(
                "{name} seems damaged by pasting, but is too large to repair ({size} MB or {lines} lines)",
                name=log.name,
                size=limits.PASTE_BYTES >> 20,
                lines=limits.PASTE_LINES,
            )
            return Rewritten(None, warning)
        original = file.path if text == data else self._keep(text, log)
        warning = Phrase(
            "{name} was damaged by pasting and is shown repaired; line numbers count the repaired lines",
            name=log.name,
        )
        path = self._keep(repair_paste(text), log)
        return Rewritten(replace(file, path=path, pasted=True, original=original), warning)

    def _show_dump(self, log: Candidate, file: LogFile) -> Rewritten:
        reason = Phrase("a dump larger than {limit} MB", limit=limits.DUMP_BYTES >> 20)
        try:
            if log.size <= limits.DUMP_BYTES:
                text = dump_as_log(_read(file, limits.DUMP_BYTES), log.base_name)
                return Rewritten(replace(file, path=self._keep(text, log), dump=True))
        except NotPlain as error:
            reason = Phrase("a dump may hold only plain values, and this one holds {what}", what=str(error))
        except TooManyValues:
            reason = Phrase("a dump with far more values than a real one")
        except ValueError:
            reason = Phrase("a dump that is cut off or damaged")
        return Rewritten(None, Phrase("{name} was not read: {reason}", name=log.name, reason=reason))

    def _keep(self, text: bytes, log: Candidate) -> Path:
        path = self._new_path()
        path.write_bytes(text)
        os.utime(path, (log.modified, log.modified))
        return path


def _read(file: LogFile, most_bytes: int) -> bytes:
    with open_regular(file.path) as (opened, status):
        return opened.read(min(status.st_size, most_bytes)) or b""
