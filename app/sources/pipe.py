"""Standard input or a named pipe, spooled to a file as it comes."""

import os
import select
import threading
import time
from dataclasses import replace
from pathlib import Path

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..config.options import Options
from . import triage
from .archives.files import Files
from .listing import Listing
from .scratch import Scratch, needing_room

_READ_BYTES = 1 << 20
_HEAD_BYTES = 512
_WAKE_SECONDS = 0.1
_SETTLE_SECONDS = 0.3
"""`cat FILE |` ends within this, and is then read just as the file would be."""


class Pipe:
    def __init__(self, source: str, options: Options, scratch: Scratch) -> None:
        self._source, self._options, self._scratch = source, options, scratch
        self._name = "stdin" if source == "-" else Path(source).name
        self._path = scratch.new_folder() / (f"pipe-{self._name}" if self._name.isdigit() else self._name)
        self._files: Files | None = None
        self._head = b""
        self._first_bytes_at = float("inf")
        self._ended = False
        self._error: InputError | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._spool, name="pipe", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(None if os.name == "posix" else _WAKE_SECONDS)  # Windows cannot wake the read.
        if self._files:
            self._files.close()

    @property
    def awaits_logs(self) -> bool:
        return self._files is None and not self._ended

    def refresh(self, following: bool) -> Listing:
        ended, roots = self._ended, (self._source,)  # Read first: all is on disk by the time it is set.
        if self._error:
            raise self._error
        if ended and not self._head:
            return Listing(warnings=(Phrase("{name} is empty", name=self._name),), closed=True, roots=roots)
        if self._files is None:
            packed = (
                self._head.startswith(b"PK\x03\x04") or triage.signature_reason(self._head) is triage.ARCHIVE
            )
            flowing = following and not packed and time.monotonic() - self._first_bytes_at > _SETTLE_SECONDS
            if not ended and not flowing:
                return Listing(fetching=True, fetched=0.0, roots=roots)
            if packed:  # Any archive's suffix will do, since the content tells the format.
                self._path = self._path.rename(f"{self._path}.{'zip' if self._head[:2] == b'PK' else 'gz'}")
            self._files = Files([str(self._path)], self._options, self._scratch, required=False)
        listing = self._files.refresh(following)
        fetching = listing.fetching or not (ended or following)
        files = tuple(replace(file, piped=True) for file in listing.files)
        return replace(listing, files=files, fetching=fetching, closed=ended and not fetching, roots=roots)

    def _spool(self) -> None:
        try:
            # Without O_NONBLOCK, opening a named pipe would wait for its writer.
            descriptor = (
                os.dup(0) if self._source == "-" else os.open(self._source, os.O_RDONLY | os.O_NONBLOCK)
            )
            with os.fdopen(descriptor, "rb", 0) as pipe, needing_room(), self._path.open("wb") as spool:
                while not self._stop.is_set():
                    if os.name == "posix" and not select.select([pipe], [], [], _WAKE_SECONDS)[0]:
                        continue
                    if (data := pipe.read(_READ_BYTES)) == b"":
                        break
                    if data:
                        spool.write(data)
                        spool.flush()
                        self._head += data[: _HEAD_BYTES - len(self._head)]
                        self._first_bytes_at = min(self._first_bytes_at, time.monotonic())
        except InputError as error:
            self._error = error
        except OSError as error:
            self._error = InputError(
                Phrase("{name} was not read: {reason}", name=self._name, reason=error.strerror)
            )
        self._ended = True
