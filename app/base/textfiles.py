"""Small text files, such as notes and settings: read as any editor saves them, written all or nothing."""

import os
import secrets
import stat
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..parsers.lines.decoding import decode_text
from . import limits
from .errors import InputError
from .phrases import Phrase


def read_text(path: Path) -> str:
    """The text, with LF line ends and no byte order mark. Raises InputError."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: not a regular file")
        if status.st_size > limits.TEXT_FILE_BYTES:
            raise InputError(f"{path}: larger than {limits.TEXT_FILE_BYTES >> 20} MB")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    text = decode_text(data)
    if "\x00" in text:
        raise InputError(f"{path}: not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, also for a number too long or a nesting too deep to name in a message."""
    try:
        table = tomllib.loads(text)
        repr(table)
    except RecursionError as error:
        raise ValueError(str(error)) from None
    return table


def refuse_own_file(path: Path, logs: Iterable[Path]) -> None:
    """Raise InputError if writing to `path` would replace one of the logs."""
    for log in logs:
        with suppress(OSError):
            if path.samefile(log):
                raise InputError(
                    Phrase("{path} is one of the run's own files; choose another name", path=path)
                )


def write_atomically(path: Path, data: bytes) -> None:
    """Raises InputError and leaves the old content if, say, the disk is full. Missing folders are made."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # Such as /dev/stdout, which must not be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
