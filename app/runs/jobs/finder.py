"""Find all the jobs at some paths, again and again, without reading more than the ends of a few logs."""

import os
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...base.errors import InputError
from ...base.phrases import Phrase
from ...config.options import Options
from ...sources import triage
from ...sources.catalog import Catalog, is_pipe
from ...sources.jobs.clues import END_BYTES, JobLog
from ...sources.jobs.corrections import join_parts, split_part
from ...sources.jobs.job import FoundJob, JobNamer
from ...sources.jobs.parts import Part
from ...sources.jobs.slices import JobSlice
from ...sources.listing import Listing
from ...sources.local.roots import Roots
from ...sources.local.walking import Walker
from ...sources.opening import open_regular, read_at
from ...sources.ssh.addresses import is_address
from ..naming import short_name

_BUNDLES = (
    ".zip",
    ".tar",
    ".tgz",
    ".tbz",
    ".tbz2",
    ".txz",
    ".tzst",
    ".tar.gz",
    ".tar.xz",
    ".tar.bz2",
    ".tar.zst",
)
_JSON_LINES = (".jsonl", ".ndjson")
_Correction = Callable[[list[Part]], list[Part]]


class JobFinder:
    """Use it from one thread; `join`, `split` and `source_of` are safe from any.

    Local folders are only walked. Other hosts, pipes and archives are fetched once, for all their jobs.
    """

    def __init__(self, paths: Sequence[str], options: Options) -> None:
        self.paths, self._options = tuple(paths), options
        self.listing = Listing()
        """All that has been fetched; or, of local folders, only the warnings."""
        self._roots, self._walker = Roots(paths), Walker(time.monotonic)
        self._catalog: Catalog | None = None
        self._resolved: object = None
        self._typed: set[str] = set()
        self._logs: dict[str, JobLog] = {}
        self._corrections: list[_Correction] = []
        self._corrected = 0
        self._jobs: tuple[FoundJob, ...] = ()
        self.must_fetch = any(is_address(path) or is_pipe(path) for path in paths)
        """Whether the jobs lie on other hosts, in a pipe or in archives. Walking may yet find archives."""

    def close(self) -> None:
        if self._catalog:
            self._catalog.close()

    def join(self, names: Collection[str]) -> None:
        self._corrections.append(partial(join_parts, names))

    def split(self, name: str) -> None:
        self._corrections.append(partial(split_part, name))

    @property
    def is_corrected(self) -> bool:
        """Whether the last `refresh` has taken in all that `join` and `split` were told."""
        return self._corrected == len(self._corrections)

    def source_of(self, job: FoundJob) -> Sequence[str] | JobSlice:
        """What a `Run` reads this job from. It needs the option `one_job`."""
        return JobSlice(lambda: self.listing, job) if job.copies else job.paths

    def refresh(self, *, following: bool = False, fetch: bool = True) -> tuple[FoundJob, ...]:
        """The same object again while nothing has changed. Raises InputError if there is nothing to read.

        With `fetch=False`, no job is found that would have to be fetched.
        """
        if self._options.one_job:
            self._jobs = self._jobs or tuple(
                FoundJob(name=path, paths=(path,)) for path in dict.fromkeys(self.paths)
            )
            return self._jobs
        files = None if self.must_fetch else self._walk()
        if self.must_fetch:
            files = self._fetch(following) if fetch else None
        changed = files is not None and files != {name: log.path for name, log in self._logs.items()}
        if files is not None and changed:
            known = self._logs
            self._logs = {
                name: known[name] if name in known and known[name].path == path else JobLog(name, path)
                for name, path in files.items()
            }
        has_grown = any([log.forget_if_grown() for log in self._logs.values()])  # noqa: C419 (ask them all)
        if changed or has_grown or not self.is_corrected:
            self._jobs = self._group()
        return self._jobs

    def _fetch(self, following: bool) -> dict[str, str]:
        self._catalog = self._catalog or Catalog(self.paths, replace(self._options, one_job=True))
        self.listing = self._catalog.refresh(following=following)
        return {file.name: str(file.path) for file in self.listing.files}

    def _walk(self) -> dict[str, str] | None:
        """The path of each log by its name; None if they are as before."""
        resolved = self._roots.resolve()
        if not self._walker.changed() and resolved == self._resolved:
            return None
        if self._resolved is None and not (resolved.folders or resolved.files):
            raise InputError("; ".join(resolved.missing))
        self._resolved, name = resolved, self._roots.name
        self._typed = set(map(name, (*resolved.folders, *resolved.files)))
        tree = self._walker.walk(resolved.folders)
        cut_short = Phrase("The search for jobs stopped at its limit; open a folder further down")
        self.listing = Listing(
            warnings=(*resolved.missing, *[cut_short] * tree.cut_short), roots=self._roots.paths
        )
        # Of the files that only their content can settle, JSON lines alone may be all that a job has.
        doubtful = triage.worth_a_look(name(path) for path in tree.files if path.endswith(_JSON_LINES))
        found = (path for path in tree.files if _may_be_log(path, bool(doubtful) and name(path) in doubtful))
        paths = [*resolved.files, *found]
        if not self._jobs and any(map(_may_hold_jobs, paths)):
            self.must_fetch = True
        # A folder that cannot be listed is a job that cannot be read.
        closed = [os.path.join(path, "?") for path in tree.unreadable if not path.endswith("lost+found")]  # noqa: PTH118
        return {name(path): path for path in (*paths, *closed)}

    def _group(self) -> tuple[FoundJob, ...]:
        namer = JobNamer(list(self._logs.values()), self._typed)
        parts = namer.find(split_unclear=True)
        corrections = self._corrections[:]
        for correct in corrections:
            parts = correct(parts)
        self._corrected = len(corrections)
        jobs = [namer.describe(part) for part in parts]
        if len(jobs) == 1 and not corrections:
            jobs = [replace(jobs[0], name=short_name(self.listing.roots), paths=self.listing.roots)]
        if self._catalog:
            roots = self.listing.roots
            jobs = [replace(job, paths=roots, copies=frozenset(log.name for log in job.logs)) for job in jobs]
        return tuple(jobs)


def _may_be_log(path: str, is_doubtful: bool) -> bool:
    name = os.path.basename(path)  # noqa: PTH119 - pathlib is ten times slower
    reason = triage.name_reason(name)
    if is_doubtful:
        with suppress(OSError), open_regular(path) as (file, _):
            reason = triage.skip_reason(name, read_at(file, 0, END_BYTES))
    return reason is None or (reason is triage.ARCHIVE and not name.endswith((".pth.tar", ".pt.tar")))


def _may_hold_jobs(path: str) -> bool:
    return path.lower().endswith(_BUNDLES)
