"""Which Dask workers see which disk, and tasks that must run on one. Dask does the scheduling."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

from distributed import Client, KilledWorker

from ...base.errors import InputError
from ...base.phrases import Phrase
from .tasks import WorkerSite, identify

WORKER_SECONDS = 15.0
"""How long to wait for a first worker, or for one that Dask restarts."""
_POLL_SECONDS = 0.1
_RESULT_SECONDS = 30
_MOST_PROBES = 6

_Result = TypeVar("_Result")


@dataclass(eq=False)
class Disk:
    fingerprint: str
    host: str
    workers: list[str]
    orphaned_at: float | None = None


class Workers:
    def __init__(self, client: Client, paths: Sequence[str]) -> None:
        self._client: Any = client
        self._paths = paths
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(Phrase("The Dask scheduler has no workers")) from None
        self._sites = self._probe_until_steady()
        by_disk: dict[str, list[str]] = defaultdict(list)
        hosts: dict[str, str] = {}
        for worker, site in sorted(self._sites.items()):
            if isinstance(site, WorkerSite) and site.disk:
                by_disk[site.disk].append(worker)
                hosts.setdefault(site.disk, site.host)
        self.disks = sorted(
            (Disk(disk, hosts[disk], workers) for disk, workers in by_disk.items()),
            key=lambda disk: (disk.host, disk.fingerprint),
        )
        self.failed = {
            worker: str(site) or type(site).__name__
            for worker, site in self._sites.items()
            if not isinstance(site, WorkerSite)
        }
        """Why each of these workers could not look."""
        sites = [site for site in self._sites.values() if isinstance(site, WorkerSite)]
        self.hosts_without_logs = sorted({site.host for site in sites if not site.disk})

    def _probe(self, workers: list[str] | None = None) -> dict[str, WorkerSite | BaseException]:
        sites = dict(self._client.run(identify, self._paths, workers=workers, on_error="return"))
        ours = version("paddlelogview")
        for worker, site in sites.items():
            if isinstance(site, ImportError) or (isinstance(site, WorkerSite) and site.version != ours):
                raise InputError(
                    Phrase("Install paddlelogview {version} on worker {worker}", version=ours, worker=worker)
                )
        return sites

    def _probe_until_steady(self) -> dict[str, WorkerSite | BaseException]:
        """A live run changes between two workers' looks, which would make one shared disk seem two."""
        sites = self._probe()
        for _ in range(_MOST_PROBES):
            if len({site.disk for site in sites.values() if isinstance(site, WorkerSite)}) <= 1:
                break
            before, sites = sites, self._probe()
            if all(
                site == before.get(worker) for worker, site in sites.items() if isinstance(site, WorkerSite)
            ):
                break
        return sites

    def run(self, tasks: Sequence[tuple[Disk, partial[_Result]]]) -> list[_Result | None]:
        """None for a task whose disk has lost all its workers, or that killed each worker that tried it."""
        results: list[_Result | None] = [None] * len(tasks)
        pending = {number: self._submit(*task) for number, task in enumerate(tasks)}
        while pending:
            for number in [number for number, future in pending.items() if future.done()]:
                try:
                    results[number] = pending[number].result(_RESULT_SECONDS)
                except TimeoutError:
                    continue  # Its worker died with the result.
                except KilledWorker:
                    pass
                except CancelledError as error:
                    raise OSError(str(error)) from error
                del pending[number]
            revived, lost = self._check({tasks[number][0] for number in pending})
            for number in list(pending):
                if tasks[number][0] in lost:
                    del pending[number]
                elif tasks[number][0] in revived:
                    pending[number] = self._submit(*tasks[number])
            if pending:
                time.sleep(_POLL_SECONDS)
        return results

    def _submit(self, disk: Disk, task: Callable[[], object]) -> Any:
        return self._client.submit(task, workers=disk.workers, pure=False)

    def _check(self, disks: set[Disk]) -> tuple[set[Disk], set[Disk]]:
        """Dask moves a dead worker's tasks to the others on its disk, but with none left it just waits."""
        revived, lost = set(), set()
        alive = self._client.nthreads().keys()
        for disk in disks:
            if not alive.isdisjoint(disk.workers):
                continue
            if newcomers := list(alive - self._sites.keys()):
                self._sites |= self._probe(newcomers)
            sites = ((worker, self._sites[worker]) for worker in alive if worker in self._sites)
            heirs = [
                each for each, site in sites if isinstance(site, WorkerSite) and site.disk == disk.fingerprint
            ]
            disk.orphaned_at = disk.orphaned_at or time.monotonic()
            if heirs:
                disk.workers, disk.orphaned_at = heirs, None
                revived.add(disk)
            elif time.monotonic() - disk.orphaned_at > WORKER_SECONDS:
                lost.add(disk)
        return revived, lost
