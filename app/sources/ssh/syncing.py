"""One round of bringing a host's mirror up to date: what to fetch, and in which order."""

import os
import posixpath
import re
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...base import limits
from ...base.phrases import Phrase
from ...parsers.lines.decoding import find_layout, whole_characters
from .. import triage
from ..listing import Skipped
from ..local.roots import readable_name
from ..names import is_named_like_log
from ..scratch import place_in
from ..triage import HEAD_BYTES, reason_not_to_copy
from .link import Link
from .listing import RemoteFile, companion_of, survey
from .mirror import Copy, Mirror

_PREVIEW_BYTES = 128 << 10
_TURN_BYTES = 8 << 20
"""Of a file that is tailed, in one round, so that a flood does not hold up the others."""
_MOST_SKIPPED = 200
MOST_ROUNDS_HELD, _MOST_RETRIES = 6, 3

Sample = dict[bytes, tuple[int, bytes]]
"""The inode and first bytes of each log."""


@dataclass
class Remarks:
    skipped: list[Skipped] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """Why, for each path that belongs to the run."""


class Syncer:
    def __init__(self, paths: Sequence[str], folder: Path, encoding: str | None) -> None:
        self._encoding = encoding
        self.lock = threading.Lock()
        """Held while the mirror's files are renamed."""
        self.kinds = dict.fromkeys(paths, "")
        """`folder` or `file`, once a path has been seen."""
        self.remarks = Remarks()
        self.listing_seconds = 0.0
        self.has_previews = False
        self.files_folder, self.previews_folder, staging = (
            folder / "files",
            folder / "ends",
            folder / "staging",
        )
        staging.mkdir()
        self._mirror = Mirror(staging)
        self._copies: list[Copy] = []
        self._rounds_held = 0
        self._labels: dict[bytes, str] = {}
        """The path from the folder that was opened; empty for a file that was named."""
        self._bystanders: dict[str, set[tuple[int, int]]] = {}

    @property
    def share_done(self) -> tuple[int, int]:
        copies = [copy for copy in self._copies if not copy.skipped]
        return sum(copy.size for copy in copies), sum(max(copy.size, copy.entry.size) for copy in copies)

    def roots_in(self, folder: Path) -> list[str]:
        """Where the paths are, below `files_folder` or `previews_folder`. One not seen yet gets a folder."""
        for path, kind in self.kinds.items():
            if kind != "file":
                place_in(folder, path).mkdir(parents=True, exist_ok=True)
        return [str(place_in(folder, path)) for path in self.kinds]

    def sync(self, link: Link, first: bool, is_twin: Callable[[Sample], bool] | None) -> bool:
        """Returns whether every copy has caught up."""
        remarks, began = Remarks(), time.monotonic()
        entries = self._list(link, remarks)
        self.listing_seconds = time.monotonic() - began
        self._copies = self._mirror.match(entries)
        self._fetch_heads(link)
        if is_twin and is_twin(self._sample()):
            self._copies, self.remarks = [], Remarks()
            return True
        logs = [copy for copy in self._copies if not copy.skipped]
        if first and not self.has_previews:
            self._fetch_previews(link, logs)
        places = {copy: place_in(self.files_folder, copy.local_name) for copy in logs}
        self._mirror.fetch(
            link,
            (
                (copy, copy.size + _TURN_BYTES if copy.path == place and not first else copy.entry.size)
                for copy, place in places.items()
            ),
        )
        if not first:
            self._mirror.check(link, logs)
        self._publish(places, first)
        self._remark_on_vanished(entries, remarks)
        self._remark_on_copies(remarks)
        self.remarks = Remarks(remarks.skipped[:_MOST_SKIPPED], remarks.unread)
        return all(_problem(copy) or not (copy.doubted or copy.wanting) for copy in logs)

    def _publish(self, places: dict[Copy, Path], first: bool) -> None:
        # Half a rotation would mislead the reader, so wait a little for the rest of it.
        unsettled = any(copy.doubted and not _problem(copy) for copy in places)
        self._rounds_held = self._rounds_held + 1 if unsettled else 0
        if 0 < self._rounds_held <= MOST_ROUNDS_HELD:
            return
        # Times choose the newest of several runs, and later tell the reader which rotations it has missed.
        for copy in places:
            if first or self._mirror.is_staged(copy):
                os.utime(copy.path, (min(time.time(), copy.entry.modified),) * 2 if first else None)
        sound = {
            copy: place for copy, place in places.items() if copy.synced or not (copy.doubted or copy.problem)
        }
        with self.lock:
            self._mirror.publish(sound)

    def _list(self, link: Link, remarks: Remarks) -> dict[bytes, RemoteFile]:
        entries: dict[bytes, RemoteFile] = {}
        for path in self.kinds:
            root = os.fsencode(posixpath.join(".", path))  # So that it cannot look like an option.
            found = survey(link, root)
            self.kinds[path] = self.kinds[path] or found.kind
            if not found.kind:
                remarks.unread[path] = Phrase("no such file or folder")
            elif found.problem:
                remarks.unread[path] = found.problem
            if found.kind == "file":
                entries |= self._family(path, root, found.entries)
                continue
            labels = {name: readable_name(name[len(root) :].lstrip(b"/")) for name in found.entries}
            self._labels |= labels
            doubtful = triage.worth_a_look(labels.values())
            for name, entry in found.entries.items():
                label = labels[name]
                reason = reason_not_to_copy(label, size=entry.size)
                if reason and not (label in doubtful and reason is triage.DATA):
                    remarks.skipped.append(Skipped(label, reason))
                elif len(entries) < limits.LOG_FILES:
                    entries[name] = entry
                else:
                    remarks.unread[path] = Phrase(
                        "more than {limit} files; open a folder further down", limit=limits.LOG_FILES
                    )
        return entries

    def _family(self, path: str, root: bytes, found: dict[bytes, RemoteFile]) -> dict[bytes, RemoteFile]:
        """A named file, and the rotations of it that happen from now on."""
        companion = companion_of(posixpath.basename(root))
        own = {name for name in found if name == root or posixpath.basename(name) == companion}
        self._labels |= {
            name: "" if name in own else readable_name(posixpath.basename(name)) for name in found
        }
        old = self._bystanders.setdefault(path, {found[name][:2] for name in found.keys() - own})
        return {
            name: entry
            for name, entry in found.items()
            if name in own or (entry[:2] not in old and not triage.name_reason(self._labels[name]))
        }

    def _fetch_heads(self, link: Link) -> None:
        young = [copy for copy in self._copies if copy.wanting and copy.size < HEAD_BYTES]
        self._mirror.fetch(link, ((copy, HEAD_BYTES) for copy in young))
        for copy in young:
            if copy.size and (label := self._labels[copy.name]):
                copy.skipped = reason_not_to_copy(label, _head(copy), copy.entry.size, self._encoding)

    def _sample(self) -> Sample:
        return {copy.name: (copy.entry.inode, _head(copy)) for copy in self._copies if not copy.skipped}

    def _fetch_previews(self, link: Link, logs: Sequence[Copy]) -> None:
        """The start of each log tells whose it is, and the end how it fared."""
        logs = [copy for copy in logs if not triage.signature_reason(_head(copy))]
        large = [copy for copy in logs if copy.entry.size - copy.size > 2 * _PREVIEW_BYTES]
        if not large:
            return
        self._mirror.fetch(link, ((copy, copy.entry.size) for copy in set(logs).difference(large)))
        link.send(
            ("part", copy.name, (copy.entry.size - _PREVIEW_BYTES) // 4 * 4 + 1, 2 * _PREVIEW_BYTES, "")
            for copy in large
        )
        for copy in dict.fromkeys((*large, *logs)):
            if copy in large:
                head, end = _head(copy), b"".join(link.reply())
                wide = find_layout(whole_characters(head), self._encoding).encoding.startswith("utf-16")
                text = end if wide else head[: head.rfind(b"\n") + 1] + end[end.find(b"\n") + 1 :]
            else:
                text = copy.path.read_bytes()
            place = place_in(self.previews_folder, copy.local_name)
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(text)
            os.utime(place, (copy.entry.modified,) * 2)
        self.has_previews = True

    def _remark_on_vanished(self, entries: dict[bytes, RemoteFile], remarks: Remarks) -> None:
        """A log that has been deleted must not pass for a silent one. Its old rotations may come and go."""
        for name in self._mirror.copies.keys() - entries.keys() if not remarks.unread else ():
            shown = readable_name(name).removeprefix("./")
            is_rotation = any(name[: each.start()] in entries for each in re.finditer(rb"[._-]", name))
            if is_named_like_log(posixpath.basename(shown)) and not is_rotation:
                remarks.unread[shown] = Phrase("no such file or folder")

    def _remark_on_copies(self, remarks: Remarks) -> None:
        for copy in self._copies:
            label, problem = self._labels[copy.name], _problem(copy)
            if problem and (not label or is_named_like_log(posixpath.basename(label))):
                remarks.unread[readable_name(copy.name).removeprefix("./")] = problem
            elif reason := problem or copy.skipped:
                remarks.skipped.append(Skipped(label, reason))


def _problem(copy: Copy) -> str | None:
    given_up = copy.doubted and copy.retries >= _MOST_RETRIES and not copy.synced
    return Phrase("it keeps changing") if given_up else copy.problem


def _head(copy: Copy) -> bytes:
    with copy.path.open("rb") as file:
        return file.read(HEAD_BYTES)
