"""What the window remembers by itself: its layout, the recent runs, and the place in each."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.folders import data_folder
from ..base.phrases import Phrase
from ..base.textfiles import write_atomically
from .stored_json import NewerVersionError, decode_stored, encode_stored

VERSION = 1
_RECENT_RUNS = 10


@dataclass
class RecentRun:
    paths: tuple[str, ...]
    position: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Stored:
    layout: dict[str, Any]
    recent: list[RecentRun]


@dataclass
class WindowState:
    layout: dict[str, Any] = field(default_factory=dict)
    recent: list[RecentRun] = field(default_factory=list)
    """The newest first."""
    problem: str | None = None
    _read_only: bool = False

    def position_in(self, paths: tuple[str, ...]) -> dict[str, Any]:
        return next((run.position for run in self.recent if run.paths == paths), {})

    def visit(self, paths: tuple[str, ...]) -> RecentRun:
        run = next((run for run in self.recent if run.paths == paths), RecentRun(paths))
        self.recent = [run, *(other for other in self.recent if other is not run)][:_RECENT_RUNS]
        return run

    def save(self) -> None:
        """A full or read-only disk costs only this state, so it is no error."""
        # A newer paddlelogview may have written the file since this one read it.
        if self._read_only or load_window_state()._read_only:
            return
        with contextlib.suppress(InputError):
            write_atomically(window_state_path(), encode_stored(_Stored(self.layout, self.recent), VERSION))


def window_state_path() -> Path:
    return data_folder() / "window.json"


def load_window_state() -> WindowState:
    path = window_state_path()
    try:
        stored = decode_stored(path.read_bytes(), _Stored, VERSION)
    except (FileNotFoundError, NotADirectoryError):
        return WindowState()
    except NewerVersionError:
        problem = Phrase("{path} is for a newer paddlelogview, so it is neither used nor changed", path=path)
        return WindowState(problem=problem, _read_only=True)
    except (OSError, ValueError) as error:
        return WindowState(problem=Phrase("{path} is damaged: {reason}", path=path, reason=error))
    return WindowState(stored.layout, [run for run in stored.recent if run.paths])
