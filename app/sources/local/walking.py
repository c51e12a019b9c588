"""Find the files under some folders, again and again, at next to no cost while nothing changes."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ...base import limits
from ...base.phrases import Phrase
from ..triage import folder_reason

_SETTLING_SECONDS = 2.5
"""A folder's time may be this coarse, so a change just after a listing can leave it the same."""
_RELIST_SECONDS = 30.0
"""Network file systems may report a folder's old time for long."""
_FOLDERS_PER_TURN = 100

_Item = TypeVar("_Item")


class Rota(Generic[_Item]):
    """Hands out a few items at a time, in turn, so that the cost of a poll does not grow with the run."""

    def __init__(self) -> None:
        self._place = 0

    def take(self, items: Sequence[_Item], count: int) -> Sequence[_Item]:
        if len(items) <= count:
            return items
        start = self._place if self._place < len(items) else 0
        self._place = start + count
        return items[start : self._place]


class _Entry(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool


@dataclass
class _Folder:
    path: str
    entries: list[_Entry] = field(default_factory=list)
    problem: str | None = None
    stamp: tuple[int, int] | None = None
    changed_at: float = 0.0
    listed_at: float = 0.0


@dataclass
class Tree:
    files: dict[str, bool] = field(default_factory=dict)
    """Whatever is no folder, and whether it is a symbolic link."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Folders that were left out, and why."""
    unreadable: dict[str, str] = field(default_factory=dict)
    cut_short: bool = False


class Walker:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._folders: dict[str, _Folder] = {}
        self._order: list[_Folder] = []
        self._rota = Rota[_Folder]()

    def changed(self) -> bool:
        """Whether the last walk is out of date."""
        due = [*self._order[:_FOLDERS_PER_TURN]]
        due += self._rota.take(self._order[_FOLDERS_PER_TURN:], _FOLDERS_PER_TURN)
        return sum(map(self._update, due)) > 0

    def walk(self, roots: Sequence[str]) -> Tree:
        """Breadth first, and links last, so that a limit cuts off the data set and not the logs."""
        tree, budget = Tree(), limits.FOLDER_ENTRIES
        known, self._folders = self._folders, {}
        real_roots = [os.path.realpath(root) for root in roots]
        visited: set[str] = set()
        queue = deque((root, real, 0) for root, real in zip(roots, real_roots, strict=True))
        links: deque[tuple[str, str, int]] = deque()
        while queue or links:
            by_link = not queue
            path, real, depth = (queue or links).popleft()
            if real in visited or (by_link and any(Path(root).is_relative_to(real) for root in real_roots)):
                if path not in self._folders and path not in roots:
                    tree.skipped[path] = Phrase("a link to a folder that is read already")
                continue
            if budget <= 0 or depth > limits.FOLDER_DEPTH:
                tree.cut_short = True
                continue
            visited.add(real)
            folder = self._folders[path] = known.get(path) or _Folder(path)
            if path not in known:
                self._update(folder)
            if folder.problem:
                tree.unreadable[path] = folder.problem
            if depth and any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in folder.entries):
                tree.skipped[path] = Phrase("a Python environment")
                continue
            budget -= len(folder.entries)
            tree.cut_short |= len(folder.entries) > limits.FOLDER_ENTRIES
            for name, is_folder, is_link in folder.entries:
                child = os.path.join(path, name)  # noqa: PTH118 - pathlib is ten times slower
                if not is_folder:
                    tree.files[child] = is_link
                elif reason := folder_reason(name):
                    tree.skipped[child] = reason
                elif is_link:
                    links.append((child, os.path.realpath(child), depth + 1))
                else:
                    queue.append((child, real.rstrip(os.sep) + os.sep + name, depth + 1))
        self._order = list(self._folders.values())
        return tree

    def _update(self, folder: _Folder) -> bool:
        now, before = self._clock(), (folder.entries, folder.problem)
        try:
            status = os.stat(folder.path)  # noqa: PTH116
            if folder.stamp != (status.st_ino, status.st_mtime_ns):
                folder.stamp, folder.changed_at = (status.st_ino, status.st_mtime_ns), now
            elif folder.changed_at + _SETTLING_SECONDS < folder.listed_at > now - _RELIST_SECONDS:
                return False
            folder.listed_at = now
            folder.entries, folder.problem = (
                sorted(islice(_list(folder.path), limits.FOLDER_ENTRIES + 1)),
                None,
            )
        except (FileNotFoundError, NotADirectoryError):
            folder.entries, folder.problem, folder.stamp = [], None, None
        except OSError as error:
            folder.entries, folder.problem, folder.stamp = [], error.strerror or str(error), None
        return (folder.entries, folder.problem) != before


def _list(path: str) -> Iterator[_Entry]:
    with os.scandir(path) as entries:
        for entry in entries:
            try:
                yield _Entry(entry.name, entry.is_dir(), entry.is_symlink())
            except OSError:  # A link that leads to itself.
                yield _Entry(entry.name, False, True)
