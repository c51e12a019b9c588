"""What a window is asked to open: paths, a pasted log or the demo."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.phrases import Phrase
from ..sources.listing import RunChoice
from ..sources.ssh.addresses import is_address

_PLAIN_NAMES = ("log", "logs", "output", "outputs")


@dataclass(frozen=True)
class Target:
    name: str
    provide: Callable[[], AbstractContextManager[Sequence[str]]]
    """Gives the paths, making the files if need be. Not for the window's thread."""
    paths: tuple[str, ...] = ()
    """What will open it again another day; empty if nothing will."""
    repeatable: bool = True
    """It can be read a second time, which a pipe cannot."""
    siblings: tuple[RunChoice, ...] = ()
    """The runs that it was chosen from, so that the choice stays on offer."""


def short_name(paths: Sequence[str]) -> str:
    """`ernie/log` for `/data/ernie/log`, since most log folders have the same name."""
    parts = re.split(r"[\\/]", paths[0].rstrip("/\\") or paths[0])
    name = "/".join(parts[-2:]) if parts[-1].lower() in _PLAIN_NAMES else parts[-1] or paths[0]
    return Phrase("{name} and {count} more", name=name, count=len(paths) - 1) if len(paths) > 1 else name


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


def from_choice(runs: Sequence[RunChoice], paths: Sequence[str]) -> Target:
    siblings = tuple(replace(run, opened=run.paths == tuple(paths)) for run in runs)
    return replace(from_paths(paths), siblings=siblings)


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
