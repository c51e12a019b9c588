"""Judge a run that Dask workers scan, on a shared disk or on each node's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client

from ...base.errors import InputError
from ...base.phrases import Phrase
from ...config.options import Options
from ...diagnosis.judge import Circumstances
from ...parsers.lines.excerpt import Excerpt
from ...sources.catalog import nothing_to_read
from ...sources.listing import Listing, LogFile
from ..assessor import Assessor
from ..snapshot import Snapshot
from . import tasks as tasks
from .workers import Disk, Workers

_CONNECT_SECONDS = 10
_BATCH_BYTES, _BATCH_FILES = 2 << 30, 256
_BATCHES_PER_WORKER = 2


def scan_on_cluster(paths: Sequence[str], options: Options) -> Snapshot:
    """Judge the run. The snapshot has excerpts but no logs, whose lines never leave the workers."""
    assessor = Assessor(options)
    # A path that is not here is left for each worker to find from its own folder.
    paths = [str(Path(path).absolute()) if Path(path).exists() else path for path in paths]
    with connect(options.cluster) as client:
        excerpts, listing = _Scan(Workers(client, paths), paths, options).run(assessor)
    diagnosis, notes = assessor.assess(excerpts, listing, Circumstances(attempt=options.attempt))
    return Snapshot(
        logs=(),
        diagnosis=diagnosis,
        excerpts=excerpts,
        notes=notes,
        listing=listing,
        formats=assessor.formats,
        epoch=0,
        progress=1.0,
    )


class _Client(Client):
    def start(self, **settings: Any) -> None:
        """Dask leaves a client that could not connect to the garbage collector, with its thread running.

        Collected while another client starts, it waits for ever on the lock that the new one holds.
        """
        try:
            super().start(**settings)  # type: ignore[no-untyped-call]
        except BaseException:
            try:
                self.close()  # type: ignore[no-untyped-call]
            finally:
                self.status = "closed"
                self._loop_runner.stop()  # type: ignore[no-untyped-call]
            raise


@contextmanager
def connect(address: str | None) -> Iterator[Client]:
    """A client of the scheduler at this address. Raises InputError if that cannot be used, then or later."""
    try:
        with _new_client(address) as client:
            yield client
    except OSError as error:
        raise _unusable(address, error) from error


def _new_client(address: str | None) -> Client:
    if not address:  # Dask would start a cluster of its own.
        raise _unusable('""', ValueError(Phrase("the address is empty")))
    try:
        return _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, RuntimeError) as error:
        raise _unusable(address, error) from error


def _unusable(address: str | None, error: Exception) -> InputError:
    return InputError(
        Phrase("Cannot use the Dask scheduler at {address}: {reason}", address=address, reason=error)
    )


class _Scan:
    def __init__(self, workers: Workers, paths: Sequence[str], options: Options) -> None:
        if not workers.disks:
            reason = next(iter(workers.failed.values()), Phrase("no such file or folder"))
            raise InputError(Phrase("{path}, on the Dask workers: {reason}", path=paths[0], reason=reason))
        self._workers, self._paths, self._options = workers, paths, options
        self._node_local = len(workers.disks) > 1
        self._labels = dict(_label(workers.disks))
        self._gaps: list[str] = []
        self._warnings: list[str] = []

    def run(self, assessor: Assessor) -> tuple[tuple[Excerpt, ...], Listing]:
        found = self._find()
        files = {
            disk: {file.name: self._in_run(disk, file) for file in each.listing.files}
            for disk, each in found.items()
        }
        every_file = tuple(file for each in files.values() for file in each.values())
        recipe = tasks.Recipe(
            assessor.formats, assessor.markers, sum(not each.side_file for each in every_file)
        )
        scans: list[tuple[Disk, partial[tasks.Scanned]]] = []
        for disk, (_, sizes) in found.items():
            for names in _batches(sizes, len(disk.workers)):
                scans.append((disk, partial(tasks.scan, [files[disk][name] for name in names], recipe)))
            if copies := {name: file for name, file in files[disk].items() if name not in sizes}:
                scans.append((disk, partial(tasks.scan_copies, self._paths, self._options, copies, recipe)))
        excerpts = self._scan(scans)
        for disk, each in files.items():
            if missing := [file.name for file in each.values() if file.name not in excerpts]:
                self._gaps += [self._labels[disk]] if len(missing) == len(each) else missing
        listing = Listing(
            files=every_file,
            skipped=tuple(
                replace(skipped, name=self._name(disk, skipped.name))
                for disk, each in found.items()
                for skipped in each.listing.skipped
            ),
            warnings=tuple(dict.fromkeys(self._warnings)),
            gaps=tuple(dict.fromkeys(self._gaps)),
            closed=True,
            roots=tuple(self._paths),
            runs=next((each.listing.runs for each in found.values() if each.listing.blends_runs), ()),
        )
        if not excerpts:
            raise nothing_to_read(listing)
        return tuple(excerpts[file.name] for file in every_file if file.name in excerpts), listing

    def _find(self) -> dict[Disk, tasks.FoundLogs]:
        workers, found = self._workers, {}
        for worker, reason in workers.failed.items():
            self._warnings.append(
                Phrase("Dask worker {worker} failed: {reason}", worker=worker, reason=reason)
            )
            self._gaps += [worker] if self._node_local else []
        if workers.hosts_without_logs:
            hosts = ", ".join(workers.hosts_without_logs)
            self._warnings.append(Phrase("Dask workers on {hosts} found no such logs", hosts=hosts))
        find = partial(tasks.find, self._paths, self._options)
        results = workers.run([(disk, find) for disk in workers.disks])
        for disk, each in zip(workers.disks, results, strict=True):
            if each is None:
                self._gaps.append(self._labels[disk])
                self._note_loss(disk)
            else:
                found[disk] = each
                self._gaps += [self._name(disk, gap) for gap in each.listing.gaps]
                self._warnings += each.listing.warnings
        return found

    def _scan(self, scans: list[tuple[Disk, partial[tasks.Scanned]]]) -> dict[str, Excerpt]:
        excerpts: dict[str, Excerpt] = {}
        results = self._workers.run(scans)
        for (disk, _), scanned in zip(scans, results, strict=True):
            if scanned is None:
                self._note_loss(disk)
                continue
            excerpts |= {excerpt.file: excerpt for excerpt in scanned.excerpts}
            for name, reason in scanned.unreadable.items():
                self._gaps.append(name)
                self._warnings.append(Phrase("Cannot read {file}: {reason}", file=name, reason=reason))
        return excerpts

    def _note_loss(self, disk: Disk) -> None:
        self._warnings.append(
            Phrase("The Dask workers on {host} died before they had read its logs", host=self._labels[disk])
        )

    def _name(self, disk: Disk, name: str) -> str:
        return f"{self._labels[disk]}/{name}" if self._node_local else name

    def _in_run(self, disk: Disk, file: LogFile) -> LogFile:
        """Name the log's host, which only a node's own disk tells."""
        return replace(file, name=self._name(disk, file.name), host=disk.host) if self._node_local else file


def _label(disks: Sequence[Disk]) -> Iterator[tuple[Disk, str]]:
    seen: Counter[str] = Counter()
    for disk in disks:
        seen[disk.host] += 1
        yield disk, disk.host if seen[disk.host] == 1 else f"{disk.host}~{seen[disk.host]}"


def _batches(sizes: dict[str, int], workers: int) -> Iterator[list[str]]:
    """Split the logs into enough batches to keep the workers busy, each small and cheap to do again."""
    target = min(_BATCH_BYTES, sum(sizes.values()) / (workers * _BATCHES_PER_WORKER))
    names: list[str] = []
    size = 0
    for name, file_size in sizes.items():
        names.append(name)
        size += file_size
        if size >= target or len(names) == _BATCH_FILES:
            yield names
            names, size = [], 0
    if names:
        yield names
