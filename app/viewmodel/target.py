"""What a window is asked to open: paths, a pasted log or the demo."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..config.options import Options
from ..runs.naming import short_name as short_name
from ..sources.ssh.addresses import is_address

if TYPE_CHECKING:
    from ..runs.jobs.finder import JobFinder
    from ..sources.jobs.slices import JobSlice


@dataclass(frozen=True)
class Target:
    name: str
    provide: Callable[[], AbstractContextManager["Sequence[str] | JobSlice"]]
    """Gives the paths, making the files if need be. Not for the window's thread."""
    paths: tuple[str, ...] = ()
    """What will open it again another day; empty if nothing will."""
    repeatable: bool = True
    """It can be read a second time, which a pipe cannot."""


def _absolute(path: str) -> str:
    if path == "-" or is_address(path):
        return path
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111 (`..` goes, links stay)


def _is_fifo(path: str) -> bool:
    try:
        return Path(path).is_fifo()
    except OSError:
        return False


def from_paths(paths: Sequence[str]) -> Target:
    lasting = tuple(map(_absolute, paths))
    if any(path in ("-", "/dev/stdin") or _is_fifo(path) for path in lasting):
        name = Phrase("Standard input") if lasting == ("-",) else short_name(lasting)
        return Target(name, lambda: nullcontext(lasting), repeatable=False)
    return from_recent(lasting)


def from_recent(paths: tuple[str, ...]) -> Target:
    """Open a target's `paths` again. It asks the disk nothing, since an old mount may hang."""
    return Target(short_name(paths), lambda: nullcontext(paths), paths)


class SeveralJobs(InputError):
    """A target holds several jobs, so a `JobTable` should show it."""

    def __init__(self, finder: "JobFinder | None" = None) -> None:
        super().__init__(Phrase("There are several jobs here"))
        self.finder = finder


def unless_several_jobs(target: Target, options: Options) -> Target:
    """Opening the result raises `SeveralJobs`, before any log is read, if local folders hold several."""
    if options.one_job or not target.paths:
        return target

    def provide() -> AbstractContextManager["Sequence[str] | JobSlice"]:
        from ..runs.jobs.finder import JobFinder

        finder = JobFinder(target.paths, options)
        if len(finder.refresh(fetch=False)) > 1:
            raise SeveralJobs(finder)
        return target.provide()

    return replace(target, provide=provide)


def from_paste(text: str) -> Target:
    @contextmanager
    def provide() -> Iterator[Sequence[str]]:
        with tempfile.TemporaryDirectory(prefix="paddlelogview-", ignore_cleanup_errors=True) as folder:
            path = Path(folder) / "pasted.log"
            path.write_bytes(text.encode(errors="replace"))
            yield [str(path)]

    return Target(Phrase("Pasted log"), provide)


def the_demo() -> Target:
    from ..runs.demo import demo_run

    return Target(Phrase("Demo"), lambda: demo_run(live=True))
