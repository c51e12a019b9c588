"""What there is to read. Every log is a local file by now: itself, or a spool that stands for it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class LogFile:
    name: str
    """Unique in the run: the path from the folder that was opened, with `/`."""
    path: Path
    """Its text is UTF-8. If a later listing gives another path for this name, the log is read afresh."""
    rotated: tuple[Path, ...] = ()
    """Older parts of the same log, oldest first."""
    host: str | None = None
    pasted: bool = False
    original: Path | None = None
    """The text as it came, when `path` holds a repair of it."""
    dump: bool = False
    """`path` holds the lines that stand for a Flight Recorder dump."""
    piped: bool = False
    side_file: bool = False
    """No log, but the verdict reads it, such as a launcher's environment file."""


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class RunChoice:
    """One of several independent runs under what was opened."""

    name: str
    paths: tuple[str, ...]
    """Open these to see this run alone."""
    modified: float
    """When its newest log was written, in seconds since 1970."""
    opened: bool
    """Its logs are among the listing's files."""


@dataclass(frozen=True, kw_only=True)
class Listing:
    files: tuple[LogFile, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()
    """Hosts and files that belong to the run but cannot be read."""
    fetching: bool = False
    """Bytes that already exist are still on their way here."""
    fetched: float = 1.0
    """The share of them that has come."""
    previews: tuple[LogFile, ...] = ()
    """While fetching: the ends of the logs."""
    closed: bool = False
    """Nothing more can come, as when a pipe has ended."""
    roots: tuple[str, ...] = ()
    """What was opened, as absolute paths or addresses."""
    watch_folders: tuple[Path, ...] = ()
    archives: tuple[Path, ...] = ()
    """Met among the files, whether unpacked yet or not."""
    runs: tuple[RunChoice, ...] = ()
    """Newest first; empty unless there are several."""

    def own_paths(self) -> list[Path]:
        """Every file that the run is read from, which nothing of ours may overwrite."""
        paths = (path for file in self.files for path in (file.path, file.original, *file.rotated))
        return [*filter(None, paths), *self.archives]

    @property
    def blends_runs(self) -> bool:
        """The files belong to more than one run, so no verdict on them can be sure."""
        return sum(run.opened for run in self.runs) > 1
