"""Open a user's file for reading, without ever getting in the way of the program that writes it."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _GENERIC_READ, _SHARE_READ_WRITE_DELETE, _OPEN_EXISTING = 0x80000000, 0x7, 3
    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.restype = wintypes.HANDLE
    _create_file.argtypes = (
        *(wintypes.LPCWSTR, wintypes.DWORD, wintypes.DWORD, wintypes.LPVOID),
        *(wintypes.DWORD, wintypes.DWORD, wintypes.HANDLE),
    )

    def _open(path: str) -> int:
        """Open with FILE_SHARE_DELETE. Without it, nobody may rename or delete the file meanwhile."""
        handle = _create_file(path, _GENERIC_READ, _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, 0, None)
        if handle == wintypes.HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)

else:

    def _open(path: str) -> int:
        """Open without waiting, as one would for the writer of a pipe."""
        return os.open(path, os.O_RDONLY | os.O_NONBLOCK)


@contextmanager
def open_regular(path: Path | str) -> Iterator[tuple[FileIO, os.stat_result]]:
    """The file, unbuffered, and its status. Raises OSError, also for a pipe or a device."""
    with FileIO(path, opener=lambda name, _: _open(os.fspath(name))) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError("not a regular file")
        yield file, status


def read_at(file: FileIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size) or b""
