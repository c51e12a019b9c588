"""What the paths and patterns that a user typed stand for."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from ...base import limits
from ...base.phrases import Phrase

ARCHIVE_SUFFIX = re.compile(
    r"(?<=.)(?:(?:\.tar)?\.(?:gz|bz2|xz|zstd?)|\.(?:tar|tgz|tbz2?|txz|tzst|zip))$", re.I
)
_UNDECODED_NAME = re.compile(r"[^/\udc80-\udcff]*[\udc80-\udcff][^/]*")


class Resolved(NamedTuple):
    folders: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """A message for each path that stands for nothing."""


class Roots:
    def __init__(self, typed: Sequence[str]) -> None:
        self._typed = {os.path.normpath(Path(os.path.expanduser(each)).absolute()): each for each in typed}  # noqa: PTH111
        self._patterns = {
            path for path, each in self._typed.items() if glob.has_magic(each) and not os.path.lexists(path)
        }
        self.paths = tuple(self._typed)
        homes = {path: self._home(path) for path in self.paths}
        present = [home for path, home in homes.items() if path in self._patterns or os.path.lexists(path)]
        self.homes = tuple(dict.fromkeys(home for home in present if os.path.isdir(home)))  # noqa: PTH112
        """The folders in which logs may appear."""
        try:
            self._base = os.path.commonpath(self.homes).rstrip(os.sep) + os.sep
        except ValueError:  # There are none, or they are on different drives.
            self._base = ""

    def _home(self, path: str) -> str:
        if path in self._patterns:
            above = takewhile(lambda part: not glob.has_magic(part), Path(path).parts)
            return str(Path(*above))
        return path if os.path.isdir(path) else str(Path(path).parent)  # noqa: PTH112

    def resolve(self) -> Resolved:
        found: list[str] = []
        missing = []
        for path, typed in self._typed.items():
            if path in self._patterns:
                matches = sorted(islice(glob.iglob(path, recursive=True), limits.FOLDER_ENTRIES))  # noqa: PTH207
                found += matches
                if not matches:
                    missing.append(Phrase("{path}: no file matches", path=readable_name(typed)))
                continue
            try:
                os.lstat(path)
                found.append(path)
            except (FileNotFoundError, NotADirectoryError, ValueError):
                missing.append(Phrase("{path}: no such file or folder", path=readable_name(typed)))
            except OSError as error:
                missing.append(Phrase("{path}: {reason}", path=readable_name(typed), reason=error.strerror))
        folders = dict.fromkeys(filter(os.path.isdir, found))
        return Resolved(tuple(folders), tuple(path for path in found if path not in folders), tuple(missing))

    def name(self, path: str) -> str:
        """The path from the folder that holds all that was opened."""
        return readable_name(path.removeprefix(self._base)).replace(os.sep, "/")


def name_members(
    paths: Iterable[str], unpacked: Mapping[Path, Path], roots: Roots
) -> tuple[dict[str, str], list[str]]:
    """Name each file as if archives were unpacked where they lie; and list those that are there already.

    Archives that hold the same names, as those of two nodes do, each get a folder of their own.
    """
    members: dict[str, dict[str, str]] = {f"{folder}{os.sep}": {} for folder in unpacked.values()}
    lengths = sorted(set(map(len, members)), reverse=True)
    names = {}
    for path in paths:
        folder = next((path[:length] for length in lengths if path[:length] in members), None)
        if folder is None:
            names[path] = roots.name(path)
        else:
            members[folder][path] = readable_name(path[len(folder) :]).replace(os.sep, "/")
    archives = set(map(str, unpacked))
    real, doubles = {name for path, name in names.items() if path not in archives}, []
    uses = Counter(
        (archive.parent, member)
        for archive, folder in unpacked.items()
        for member in members[f"{folder}{os.sep}"].values()
    )
    for archive, folder_path in unpacked.items():
        own = members[f"{folder_path}{os.sep}"]
        place, slash, base_name = names.get(str(archive), readable_name(archive.name)).rpartition("/")
        if any(uses[archive.parent, member] > 1 for member in own.values()):
            slash += ARCHIVE_SUFFIX.sub("", base_name) + "/"
        for path, member in own.items():
            names[path] = f"{place}{slash}{member}"
            if names[path] in real:
                doubles.append(path)
    return names, doubles


def readable_name(path: str | bytes) -> str:
    """A path as text. The names in it that Python could not decode come from Chinese Windows, in GB18030."""
    if isinstance(path, bytes):
        path = path.decode(errors="surrogateescape")
    if path.isascii():
        return path
    return _UNDECODED_NAME.sub(
        lambda name: name[0].encode(errors="surrogateescape").decode("gb18030", "backslashreplace"), path
    )
