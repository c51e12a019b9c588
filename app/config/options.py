"""How a run is opened."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Options:
    attempt: int | None = None
    """From 1; None is the last."""
    encoding: str | None = None
    repair_pastes: bool = True
    show_environment: bool = True
    """Whether the launcher's environment files, which are full of secrets, count as logs to be shown."""
    format_files: tuple[Path, ...] = ()
    note_folders: tuple[Path, ...] = ()
    cluster: str | None = None
    """The address of a Dask scheduler whose workers scan the files."""
    one_job: bool = False
    """Read all the logs as one job, without telling jobs apart."""
    stall_after: float | None = None
    """Seconds of silence after which a followed run is hung; None is ten minutes, or more for a slow run."""
    language: str | None = None
    """`en` or `zh`, if one was asked for in place of the setting."""
    expect_output: bool = False
    """The job is known to be running, so a silence that began before the run was opened is a stall too."""
