"""Load the formats, launchers and failure patterns that we ship, and the user's own."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..base.cache import parse_shipped
from ..base.errors import InputError
from ..base.folders import CONFIG_VARIABLE, config_folder
from ..base.phrases import Phrase
from ..parsers.events.launchers import FileNames, Launcher, NamedFile
from ..parsers.events.patterns import Boilerplate, PatternSet
from ..parsers.events.reading import BLOCK_MARKERS, EventReader
from ..parsers.lines.excerpt import Marker
from ..parsers.lines.formats import FormatSet
from ..parsers.lines.guarded import GuardedPattern
from ..parsers.stacks.folding import Folder
from ..parsers.stacks.frames import FrameFormats
from ..resources import RESOURCES
from .entries import build_entry, build_frame_format, build_users_entry, tables_of
from .toml_files import read_toml

VERSION = 1
_SHIPPED = ("launchers/files.toml", "formats.toml", "causes.toml", "statements.toml", "noise.toml")
"""These come after the launchers' own files."""
_USER_FOLDERS = ("launchers", "formats")

Entries = list[tuple[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    formats: FormatSet
    markers: tuple[Marker, ...]
    reader: EventReader
    launchers: Mapping[str, Launcher]
    file_names: FileNames
    boilerplate: tuple[Boilerplate, ...]
    problems: tuple[str, ...] = ()
    """What is wrong with the user's files."""
    users_patterns: tuple[GuardedPattern[str], ...] = ()

    def slow_patterns(self) -> list[str]:
        """The user's patterns that have been given up on."""
        return [
            *self.formats.slow_patterns(),
            *(each.source for each in self.users_patterns if each.too_slow),
        ]


def load_knowledge(format_files: tuple[Path, ...] = ()) -> Knowledge:
    """The files given come first, then those in the config folder, then ours."""
    problems: list[str] = []
    own = _load_users_files((*format_files, *_configured_files()), problems)
    entries = defaultdict(list)
    for name, entry in (*own, *_load_shipped()):
        entries[name].append(entry)
    formats = FormatSet(entries["format"])
    patterns = PatternSet(entries["signature"], entries["statement"])
    folder = Folder(entries["noise"], entries["collective"])
    return Knowledge(
        formats=formats,
        markers=tuple(dict.fromkeys((*BLOCK_MARKERS, *patterns.markers()))),
        reader=EventReader(formats, patterns, load_frame_formats(), folder),
        launchers={each.name: each for each in reversed(entries["launcher"])},
        file_names=FileNames(entries["file"]),
        boilerplate=tuple(entries["boilerplate"]),
        problems=tuple(problems),
        users_patterns=tuple(_guarded_patterns(own)),
    )


def launcher_file(path: str) -> NamedFile | None:
    """What a file of this name is, by our launchers and those in the user's config folder."""
    return _load_file_names(os.environ.get(CONFIG_VARIABLE)).match(path)


@cache
def _load_file_names(_config_folder: str | None) -> FileNames:
    entries = (*_load_users_files(_configured_files(), []), *_load_shipped())
    return FileNames([entry for name, entry in entries if name == "file"])


@cache
def load_frame_formats() -> FrameFormats:
    return FrameFormats([build_frame_format(table) for table in _read_shipped("stacks.toml")["frame"]])


def _read_shipped(file: str) -> dict[str, Any]:
    return parse_shipped((RESOURCES / file).read_text("utf-8"))


@cache
def _load_shipped() -> Entries:
    launchers = sorted(f"launchers/{path.name}" for path in (RESOURCES / "launchers").iterdir())
    files = [*(file for file in launchers if file not in _SHIPPED), *_SHIPPED]
    return [
        (name, build_entry(name, table)) for file in files for name, table in tables_of(_read_shipped(file))
    ]


def _configured_files() -> list[Path]:
    paths = (path for folder in _USER_FOLDERS for path in sorted((config_folder() / folder).glob("*")))
    return [path for path in paths if path.suffix.lower() == ".toml" and not path.name.startswith(".")]


def _load_users_files(paths: Sequence[Path], problems: list[str]) -> Entries:
    """A broken entry is reported and left out; the rest of its file still counts."""
    entries: Entries = []
    for path in paths:
        try:
            document = _read_document(path)
        except InputError as error:
            problems.append(error.args[0])
            continue
        for name, table in tables_of(document):
            try:
                entries.append((name, build_users_entry(name, table)))
            except ValueError as error:
                problems.append(Phrase("{path}: an entry is left out: {reason}", path=path, reason=error))
    return entries


def _read_document(path: Path) -> dict[str, Any]:
    _, document = read_toml(path)
    version = str(document.get("version", VERSION)).strip()
    if version != str(VERSION):
        raise InputError(
            Phrase(
                "{path} is of version {version}, but this paddlelogview reads version {known}",
                path=path,
                version=version,
                known=VERSION,
            )
        )
    return document


def _guarded_patterns(entries: Entries) -> Iterator[GuardedPattern[str]]:
    for _, entry in entries:
        compiled = getattr(entry, "compiled", {})
        yield from compiled.values() if isinstance(compiled, dict) else [compiled]
