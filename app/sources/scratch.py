"""A private folder for the copies of logs that are not plain local files."""

import errno
import os
import re
import shutil
import subprocess
import tempfile
import threading
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..base.errors import InputError
from ..base.phrases import Phrase

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LONGEST_NAME_BYTES = 255
_JANITOR = 'trap "" HUP INT TERM; read -r _; rm -rf -- "$1"'
"""Its input ends when we do, however we die. A signal handler needs the main thread, and misses SIGKILL."""
_UNSTORABLE = re.compile(
    r'[\x00-\x1f\udc80-\udcff\\:*?"<>|]|[. ]$|^(?i:(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).)'
    if os.name == "nt"
    else r"[\x00\udc80-\udcff]"
)


class Scratch:
    """The folder, made on first use so that plain logs open though the disk is full. Safe from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._root: Path | None = None
        self._remove: weakref.finalize[..., Scratch] | None = None

    def new_folder(self) -> Path:
        with self._lock:
            try:
                if self._root is None:
                    self._root = Path(tempfile.mkdtemp(prefix="paddlelogview-")).resolve()
                    self._remove = weakref.finalize(self, _remove, self._root, _start_janitor(self._root))
                return Path(tempfile.mkdtemp(prefix="", dir=self._root))
            except OSError as error:
                raise _cannot_write(error) from error

    def holds(self, path: Path) -> bool:
        return self._root is not None and path.is_relative_to(self._root)

    def close(self) -> None:
        if self._remove:
            self._remove()


@contextmanager
def needing_room() -> Iterator[None]:
    """Turn a full disk into InputError: going on without the rest of a log would give a wrong verdict."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise _cannot_write(error) from error
        raise


def place_in(folder: Path, name: str) -> Path:
    """Where a `/`-separated name from an archive or another host is kept: never outside `folder`."""
    return folder.joinpath(*(_storable(part) for part in name.split("/") if part not in ("", ".", "..")))


def _storable(part: str) -> str:
    part = _UNSTORABLE.sub(lambda found: f"%{ord(found[0]) & 0xFF:02X}", part)
    raw = part.encode(errors="replace")
    if len(raw) <= _LONGEST_NAME_BYTES:
        return part
    return f"{zlib.crc32(raw):08x}-{raw[-80:].decode(errors='ignore')}"


def _cannot_write(error: OSError) -> InputError:
    return InputError(
        Phrase(
            "Cannot keep a copy of the logs in the temporary folder: {reason}. "
            "Set TMPDIR to a folder with more room",
            reason=error.strerror or error,
        )
    )


def _start_janitor(root: Path) -> subprocess.Popen[bytes] | None:
    with suppress(OSError):
        if os.name == "posix":
            return subprocess.Popen(
                ["/bin/sh", "-c", _JANITOR, "paddlelogview-cleanup", root],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                cwd="/",
                start_new_session=True,
            )
    return None


def _remove(root: Path, janitor: subprocess.Popen[bytes] | None) -> None:
    shutil.rmtree(root, ignore_errors=True)
    if janitor:
        janitor.communicate()
