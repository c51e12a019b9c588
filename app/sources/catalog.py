"""Turn the paths that a user names into one listing of logs, wherever they are."""

import os
import stat
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..config.options import Options
from .archives.files import Files
from .listing import Listing, LogFile
from .scratch import Scratch
from .ssh.addresses import is_address, parse_addresses

if TYPE_CHECKING:
    from .ssh.hosts import Host

_POLL_SECONDS = 0.02
_PREVIEW_PATIENCE_SECONDS = 3.0
"""How long the ends of the other hosts' logs are held back for a slow host."""


class _Source(Protocol):
    @property
    def awaits_logs(self) -> bool: ...

    def refresh(self, following: bool) -> Listing: ...

    def close(self) -> None: ...


def is_pipe(path: str) -> bool:
    try:
        return path == "-" or stat.S_ISFIFO(os.stat(path).st_mode)  # noqa: PTH116
    except (OSError, ValueError):
        return False


class Catalog:
    """Lists a run's logs. Use it from one thread: fetching and unpacking go on behind it, on others."""

    def __init__(self, paths: Sequence[str], options: Options) -> None:
        self._scratch = Scratch()
        self._sources: list[_Source] = []
        self._hosts: dict[_Source, Host] = {}
        self._labels: dict[_Source, tuple[str, str | None]] = {}
        self._names: dict[tuple[_Source, str], str] = {}
        self._taken: set[str] = set()
        self._parts: list[Listing] = []
        self._listing = Listing()
        self._opened = self._has_had_logs = False
        self._began = time.monotonic()
        try:
            self._add_sources(["-" if path == "/dev/stdin" else path for path in paths], options)
        except BaseException:
            self.close()
            raise

    def _add_sources(self, paths: Sequence[str], options: Options) -> None:
        local: list[str] = []
        pipes: list[str] = []
        remote: dict[str, dict[str, None]] = defaultdict(dict)
        for path in dict.fromkeys(paths):
            if is_address(path):
                for address in parse_addresses(path):
                    remote[address.host][address.path] = None
            else:
                (pipes if is_pipe(path) else local).append(path)
        # Made even with no paths, since it checks the options.
        files = Files(local, options, self._scratch, required=not remote and not pipes)
        if local or not paths:
            self._sources.append(files)
        if pipes:
            from .pipe import Pipe

            for path in pipes:
                self._sources.append(Pipe(path, options, self._scratch))
        if remote:
            from .ssh.hosts import Fleet, Host

            fleet = Fleet()
            for name, host_paths in remote.items():
                host = Host(name, list(host_paths), options, self._scratch, fleet)
                self._hosts[host] = host
                self._sources.append(host)

    def close(self) -> None:
        for host in self._hosts.values():
            host.begin_closing()
        for source in self._sources:
            source.close()
        self._scratch.close()

    def is_copy(self, path: Path) -> bool:
        """Whether it goes when the catalog is closed."""
        return self._scratch.holds(path)

    def wait(self) -> Listing:
        """The listing once all that exists has been fetched."""
        while (listing := self.refresh()).fetching:
            time.sleep(_POLL_SECONDS)
        return listing

    def refresh(self, following: bool = False) -> Listing:
        """The listing now, without waiting for a host or an archive; the same object if nothing has changed.

        Unless `following`, a pipe is `fetching` until it ends. Raises InputError if the scratch folder is
        full, or if there turns out to be nothing to read.
        """
        parts = [source.refresh(following) for source in self._sources]
        # A pipe that has not begun is no reason to hold back the rest.
        waiting = [
            part.fetching and not (following and len(parts) > 1 and part.roots and is_pipe(part.roots[0]))
            for part in parts
        ]
        self._opened |= not any(waiting)
        if parts != self._parts or not self._opened:
            listing = self._merge(parts, any(waiting)) if self._opened else self._merge_previews(parts)
            self._parts = parts if self._opened else []
            self._listing = self._listing if listing == self._listing else listing
        self._has_had_logs |= bool(self._listing.files)
        if self._opened and not self._has_had_logs and not any(each.awaits_logs for each in self._sources):
            raise nothing_to_read(self._listing)
        return self._listing

    def _label(self, source: _Source) -> tuple[str, str | None]:
        """The folder that its logs are shown in, and the host that wrote them, if that is known.

        One host alone may be a login node, and a shared disk holds every node's logs.
        """
        host = self._hosts.get(source)
        if source in self._labels or host is None:
            return self._labels.get(source, ("", None))
        if len(self._sources) - sum(each.twin is not None for each in self._hosts.values()) == 1:
            return "", None
        name = host.name.rpartition("@")[2]
        return f"{name}/", name if len(self._hosts) > 1 and not host.shares_disk else None

    def _merge_previews(self, parts: Sequence[Listing]) -> Listing:
        previews: list[LogFile] = []
        late: list[str] = []
        for source, part in zip(self._sources, parts, strict=True):
            folder, host = self._label(source)
            previews += [
                replace(file, name=folder + file.name, host=host) for file in part.previews or part.files
            ]
            if part.fetching and not part.previews:
                late += part.roots
        patient = time.monotonic() - self._began < _PREVIEW_PATIENCE_SECONDS
        if any(part.fetching and not part.previews for part in parts) and patient:
            previews = []
        return Listing(
            fetching=True,
            fetched=sum(part.fetched for part in parts) / len(parts),
            previews=tuple({file.name: file for file in previews}.values()),
            warnings=tuple(warning for part in parts for warning in part.warnings),
            gaps=(*(gap for part in parts for gap in part.gaps), *(late if previews else ())),
            roots=tuple(root for part in parts for root in part.roots),
        )

    def _merge(self, parts: Sequence[Listing], fetching: bool) -> Listing:
        files, skipped = [], []
        for source, part in zip(self._sources, parts, strict=True):
            folder, host = self._label(source)
            if part.files:  # A log must keep its name.
                self._labels[source] = folder, host
            for file in part.files:
                name = self._unique_name(source, folder + file.name)
                files.append(
                    file if (name, host) == (file.name, None) else replace(file, name=name, host=host)
                )
            skipped += [replace(each, name=folder + each.name) for each in part.skipped]
        return Listing(
            files=tuple(files),
            skipped=tuple(skipped),
            warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
            gaps=tuple(gap for part in parts for gap in part.gaps),
            fetching=fetching,
            closed=all(part.closed for part in parts),
            roots=tuple(root for part in parts for root in part.roots),
            watch_folders=tuple(folder for part in parts for folder in part.watch_folders),
            archives=tuple(archive for part in parts for archive in part.archives),
            runs=tuple(run for part in parts for run in part.runs),
        )

    def _unique_name(self, source: _Source, name: str) -> str:
        if (source, name) not in self._names:
            unique = name
            while unique in self._taken:
                unique = f"~/{unique}"
            self._taken.add(unique)
            self._names[source, name] = unique
        return self._names[source, name]


def nothing_to_read(listing: Listing) -> InputError:
    return InputError(
        "; ".join(listing.warnings) or Phrase("There are no logs in {paths}", paths=", ".join(listing.roots))
    )
