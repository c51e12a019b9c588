"""What tests of every area share."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from paddlelogview.runs.run import Run

ROOT = Path(__file__).parents[2]
RECORDED = ROOT / "tests" / "data" / "recorded"
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "paddlelogview"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared corpus is not beside the checkout")


def corpus_cases(pattern="*/*"):
    """The folders that hold `logs/` and `truth.json`; none if the shared corpus is absent."""
    return sorted(path.parent for path in (SHARED / "corpus").glob(f"{pattern}/truth.json"))


def write_logs(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def load(*paths, options=None, **settings):
    with Run([str(path) for path in paths], options, **settings) as run:
        return run.load()


def timeless(verdict):
    """Without what depends on how long ago its files were written."""
    concerns = tuple(each for each in verdict.concerns if each.kind not in ("quiet", "behind"))
    progress = replace(verdict.progress, state="running", seconds_left=None, last_modified=None)
    advice = verdict.advice if verdict.first_failure else None
    return replace(verdict, concerns=concerns, progress=progress, advice=advice)


def run_command(*arguments, **settings):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, timeout=120, check=False, **settings
    )


def append(path, content):
    with path.open("ab") as file:
        file.write(content.encode() if isinstance(content, str) else content)
