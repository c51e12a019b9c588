"""Keep compiled knowledge in the user's cache folder. A missing, damaged or read-only one only costs time."""

import atexit
import marshal
import platform
import sys
import tomllib
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..parsers import compiled
from .errors import InputError
from .folders import cache_folder
from .textfiles import write_atomically

_MOST_ENTRIES = 2000
"""Edited knowledge leaves old entries behind. Past this many, the cache is begun anew."""


def parse_shipped(toml: str) -> dict[str, Any]:
    """Parse a file that we ship."""
    open_cache()
    return compiled.compiled(tomllib.loads, toml)


@cache
def open_cache() -> None:
    """Load the cache, and have it stored at exit if it has grown."""
    import hyperscan
    import regex

    versions = (sys.implementation.cache_tag, platform.machine(), regex.__version__, hyperscan.__version__)  # type: ignore[attr-defined]
    path = cache_folder() / f"compiled-{'-'.join(versions)}"
    stored = _read(path)
    compiled.known |= stored if len(stored) <= _MOST_ENTRIES else {}
    atexit.register(_write, path, set(stored))


def _read(path: Path) -> dict[bytes, bytes]:
    with suppress(OSError):
        data = path.read_bytes()
        if len(data) > 4 and data[:4] == zlib.crc32(data[4:]).to_bytes(4):
            return dict(marshal.loads(data[4:]))
    return {}


def _write(path: Path, stored: set[bytes]) -> None:
    if compiled.known.keys() != stored:
        data = marshal.dumps(dict(compiled.known))
        with suppress(InputError):
            write_atomically(path, zlib.crc32(data).to_bytes(4) + data)
