"""Turn the paths that a user names into a listing of logs."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..options import Options
from .listing import Listing, LogFile


class Catalog:
    def __init__(self, paths: Sequence[str], options: Options) -> None:
        self._roots = [Path(path).absolute() for path in paths]
        self._options = options
        if not any(root.exists() for root in self._roots):
            raise InputError(f"{paths[0]}: no such file or folder")

    def refresh(self) -> Listing:
        """Called about once a second while tailing, and whenever a watched folder gains a file."""
        folders = [root if root.is_dir() else root.parent for root in self._roots]
        base = os.path.commonpath(folders)
        found = [path for root in self._roots for path in (root, *root.rglob("*")) if path.is_file()]
        files = [
            LogFile(name=path.relative_to(base).as_posix(), path=path, encoding=self._options.encoding)
            for path in sorted(found)
        ]
        return Listing(files=tuple(files), roots=tuple(map(str, self._roots)), watch_folders=tuple(folders))

    def close(self) -> None:
        self._roots = []
