"""What Dask workers run. Logs stay where they are: only names and excerpts come back."""

import asyncio
import hashlib
import itertools
import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from ...base.phrases import Phrase
from ...config.options import Options
from ...index.excerpts import Excerpter, MarkerTable
from ...index.indexer import Indexer
from ...parsers.lines.excerpt import Excerpt, Marker
from ...parsers.lines.formats import FormatSet
from ...sources.catalog import Catalog
from ...sources.listing import Listing, LogFile
from ...sources.opening import open_regular

_SAMPLED_FILES, _SAMPLED_BYTES = 16, 4096
_DISK_SECONDS = 60


class WorkerSite(NamedTuple):
    version: str
    host: str
    disk: str | None
    """Equal for workers that see the same files at the paths; None if there are none."""


class FoundLogs(NamedTuple):
    listing: Listing
    sizes: dict[str, int]
    """Of the logs that any worker on the disk can read. The rest have to be unpacked or repaired first."""


class Scanned(NamedTuple):
    excerpts: tuple[Excerpt, ...]
    unreadable: dict[str, str]


@dataclass(frozen=True)
class Recipe:
    """Made on the client, so that the user's own formats and notes need not be on the workers."""

    formats: FormatSet
    markers: tuple[Marker, ...]
    logs_in_run: int


async def identify(paths: Sequence[str]) -> WorkerSite:
    """Runs on the worker's event loop, which must not wait for a disk."""
    disk = await asyncio.wait_for(asyncio.to_thread(_fingerprint, paths), _DISK_SECONDS)
    return WorkerSite(version("paddlelogview"), socket.gethostname(), disk)


def _fingerprint(paths: Sequence[str]) -> str | None:
    """Device numbers differ between the clients of a network file system; inodes, times and text do not."""
    facts: list[object] = []
    for root in map(Path, paths):
        with suppress(OSError):
            facts.append((root.stat().st_ino, root.stat().st_ctime_ns if root.is_dir() else None))
        for path in itertools.islice(_walk(root), _SAMPLED_FILES):
            with suppress(OSError), open_regular(path) as (file, status):
                facts.append((str(path), status.st_ino, file.read(_SAMPLED_BYTES)))
    return hashlib.sha256(repr(facts).encode()).hexdigest() if facts else None


def _walk(root: Path) -> Iterator[Path]:
    if root.is_file():
        yield root
    for folder, subfolders, names in os.walk(root):
        subfolders.sort()
        yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names)))


def find(paths: Sequence[str], options: Options) -> FoundLogs:
    with _open(paths, options) as catalog:
        listing = catalog.wait()
        sizes = {}
        for file in listing.files:
            parts = (*file.rotated, file.path)
            if not any(map(catalog.is_copy, parts)):
                with suppress(OSError):
                    sizes[file.name] = sum(part.stat().st_size for part in parts)
    return FoundLogs(listing, sizes)


def scan(files: Sequence[LogFile], recipe: Recipe) -> Scanned:
    with closing(Indexer(recipe.formats, recipe.markers, tags_only=True)) as indexer:
        indexer.track(files)
        indexer.poll()
        indexer.read(float("inf"))
    excerpts, unreadable = [], {}
    for name, builder in indexer.builders.items():
        excerpter = Excerpter(builder, recipe.formats, MarkerTable(recipe.markers))
        excerpts.append(excerpter.excerpt(recipe.logs_in_run, builder.snapshot()))
        if builder.reader.problem or not builder.file.path.exists():
            unreadable[name] = builder.reader.problem or Phrase("no such file or folder")
    return Scanned(tuple(excerpts), unreadable)


def scan_copies(
    paths: Sequence[str], options: Options, wanted: dict[str, LogFile], recipe: Recipe
) -> Scanned:
    """Copies last only as long as their catalog, so they are made again. `wanted` is by the name here."""
    with _open(paths, options) as catalog:
        files = [
            replace(file, name=wanted[file.name].name, host=wanted[file.name].host)
            for file in catalog.wait().files
            if file.name in wanted
        ]
        return scan(files, recipe)


def _open(paths: Sequence[str], options: Options) -> closing[Catalog]:
    present = [str(Path(path).absolute()) for path in paths if Path(path).exists()]
    return closing(Catalog(present, options))
