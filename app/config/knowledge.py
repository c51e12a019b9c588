"""Load the formats and failure patterns that we ship, and the user's own."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.folders import config_folder
from ..base.phrases import Phrase
from ..parsers.events.patterns import Pattern, PatternSet, build_signature, build_statement
from ..parsers.events.reading import BLOCK_MARKERS, EventReader
from ..parsers.lines.excerpt import Marker
from ..parsers.lines.formats import FormatError, FormatSet, build_format
from ..parsers.lines.matching import Finder
from ..parsers.stacks.folding import Folder, FrameClass, build_frame_class
from ..parsers.stacks.frames import FrameFormats, build_frame_format
from ..resources import RESOURCES
from .toml_files import lower_keys, read_toml

VERSION = 1
_SHIPPED = ("formats.toml", "causes.toml", "statements.toml", "noise.toml")
_BUILDERS: Mapping[str, Callable[[Mapping[str, Any]], Any]] = {
    "format": build_format,
    "signature": build_signature,
    "statement": build_statement,
    "noise": build_frame_class,
    "collective": build_frame_class,
}
_KEYS = {
    "format": {"name", "pattern", "wrapper", "ambiguous", "skip"},
    "signature": {"id", "text", "pattern", "role", "kind", "trouble", "alone", "weak"},
    "statement": {"id", "text", "pattern", "says", "launcher", "blames", "lines", "kind", "trouble"},
    "noise": {"name", "native", "python", "keep_innermost"},
    "collective": {"name", "native", "python"},
}
_SWITCHES = ("wrapper", "ambiguous", "alone", "weak", "blames", "keep_innermost")

Entries = dict[str, list[Any]]


@dataclass(frozen=True)
class Knowledge:
    formats: FormatSet
    markers: tuple[Marker, ...]
    reader: EventReader
    problems: tuple[str, ...] = ()
    """What is wrong with the user's files."""


def load_knowledge(format_files: tuple[Path, ...] = ()) -> Knowledge:
    """The files given come first, then those in the config folder, then ours."""
    problems: list[str] = []
    sources = [_load_user_file(path, problems) for path in (*format_files, *_configured_files())]
    sources.append(_load_shipped())
    entries = {name: [entry for source in sources for entry in source.get(name, [])] for name in _BUILDERS}
    formats = FormatSet(entries["format"])
    patterns = PatternSet(entries["signature"], entries["statement"])
    folder = Folder(entries["noise"], entries["collective"])
    reader = EventReader(formats, patterns, load_frame_formats(), folder)
    return Knowledge(
        formats, tuple(dict.fromkeys((*BLOCK_MARKERS, *patterns.markers()))), reader, tuple(problems)
    )


@cache
def load_frame_formats() -> FrameFormats:
    return FrameFormats([*map(build_frame_format, _read_shipped("stacks.toml")["frame"])])


def _read_shipped(file: str) -> dict[str, Any]:
    # The examples are for the tests, and would double the time that this takes.
    text = re.sub(r"(?m)^(?:examples|rejects) = \[.+\]$", "", (RESOURCES / file).read_text("utf-8"))
    return tomllib.loads(text)


@cache
def _load_shipped() -> Entries:
    entries: Entries = {}
    for document in map(_read_shipped, _SHIPPED):
        entries |= {
            name: [*map(build, document[name])] for name, build in _BUILDERS.items() if name in document
        }
    return entries


def _configured_files() -> list[Path]:
    try:
        paths = sorted((config_folder() / "formats").iterdir())
    except OSError:
        return []
    return [path for path in paths if path.suffix.lower() == ".toml" and not path.name.startswith(".")]


def _load_user_file(path: Path, problems: list[str]) -> Entries:
    """A broken entry is reported and left out; the rest of its file still counts."""
    entries: Entries = {}
    try:
        document = _read_document(path)
    except InputError as error:
        problems.append(error.args[0])
        return entries
    for name, tables in document.items():
        for table in tables if isinstance(tables, list) else [tables]:
            try:
                entry = _build_checked(name, table)
            except (ValueError, re.error, OverflowError, RecursionError) as error:
                problems.append(Phrase("{path}: an entry is left out: {reason}", path=path, reason=error))
            else:
                entries.setdefault(name, []).append(entry)
    return entries


def _read_document(path: Path) -> dict[str, Any]:
    _, document = read_toml(path)
    version = str(document.pop("version", VERSION)).strip()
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


def _build_checked(name: str, table: object) -> object:
    if name not in _BUILDERS or not isinstance(table, dict):
        raise FormatError(f"{name!r} is none of {', '.join(f'[[{each}]]' for each in _BUILDERS)}")
    table = lower_keys(table)
    if unknown := set(table) - _KEYS[name] - {"examples", "rejects"}:
        raise FormatError(f"[[{name}]] has no key {', '.join(map(repr, sorted(unknown)))}")
    for key in _SWITCHES:
        if isinstance(table.get(key), str):
            table[key] = table[key].strip().lower() in ("true", "yes")
    if name == "signature":
        table.setdefault("alone", True)
    entry = _BUILDERS[name](table)
    if isinstance(entry, FrameClass):
        _ = entry.compiled
    if isinstance(entry, Pattern):
        _check_pattern(entry, table)
    return entry


def _check_pattern(pattern: Pattern, table: Mapping[str, Any]) -> None:
    if not pattern.texts:
        if pattern.compiled.search(""):
            raise FormatError(f"{pattern.id!r} matches every line")
        Finder(pattern.compiled.pattern.encode())
    _ = pattern.compiled
    for key, wanted in (("examples", True), ("rejects", False)):
        samples = table.get(key, [])
        for sample in samples if isinstance(samples, list) else [samples]:
            line = str(sample.get("line") if isinstance(sample, dict) else sample)
            if (pattern.search(line) is not None) != wanted:
                raise FormatError(f"{pattern.id!r} is wrong about one of its {key}: {line!r}")
