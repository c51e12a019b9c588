"""Turn the tables of a format or launcher file into checked entries."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any, get_args

import msgspec

from ..parsers.events.kinds import FailureKind, Trouble
from ..parsers.events.launchers import Contents, FileName, Launcher
from ..parsers.events.patterns import Boilerplate, Meaning, Pattern, Saying, Signature, Statement
from ..parsers.lines.formats import FormatError, build_format
from ..parsers.lines.matching import Finder
from ..parsers.stacks.folding import FrameClass
from ..parsers.stacks.frames import FrameFormat
from .toml_files import lower_keys

_TYPES: Mapping[str, Any] = {
    "launcher": Launcher,
    "file": FileName,
    "signature": Signature,
    "statement": Statement,
    "boilerplate": Boilerplate,
    "noise": FrameClass,
    "collective": FrameClass,
}
TABLES = ("format", *_TYPES)
_FORMAT_KEYS = {"name", "pattern", "wrapper", "ambiguous", "skip", "keeps_text"}
_SAMPLES = {"examples": True, "rejects": False}
_CHOICES = {"role": Meaning, "kind": FailureKind, "trouble": Trouble, "says": Saying, "holds": Contents}
_SWITCHES = ("wrapper", "ambiguous", "alone", "weak", "blames", "keep_innermost", "keeps_text")
_MOST_LINES = 20


def tables_of(document: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each table of a file, with its name. The statements of a launcher's file are that launcher's."""
    launcher = document.get("launcher")
    speaker = {"launcher": lower_keys(launcher).get("name")} if isinstance(launcher, dict) else {}
    for name, tables in document.items():
        for table in tables if isinstance(tables, list) else [tables]:
            if name != "version":
                yield name, speaker | table if name == "statement" and isinstance(table, dict) else table


def build_entry(name: str, table: Mapping[str, Any]) -> Any:
    """The entry of one of our own tables, which the tests have checked."""
    return build_format(table) if name == "format" else _TYPES[name](**_arguments(table))


def build_frame_format(table: Mapping[str, Any]) -> FrameFormat:
    return FrameFormat(**{key: value for key, value in table.items() if key not in _SAMPLES})


def build_users_entry(name: str, table: object) -> Any:
    """The entry of a user's table. Raises ValueError, with the reason."""
    if name not in TABLES or not isinstance(table, dict):
        raise FormatError(f"{name!r} is none of {', '.join(f'[[{each}]]' for each in TABLES)}")
    table = _spelled_plainly(lower_keys(table))
    keys = _FORMAT_KEYS if name == "format" else {each.name for each in fields(_TYPES[name])} - {"guarded"}
    if unknown := table.keys() - keys - _SAMPLES.keys():
        raise FormatError(f"[[{name}]] has no key {', '.join(map(repr, sorted(unknown)))}")
    if name == "format":
        return build_format(table)
    defaults = {"guarded": True, "alone": True}
    try:
        entry = msgspec.convert(defaults | _arguments(table), _TYPES[name], strict=False)
    except msgspec.ValidationError as error:
        raise FormatError(f"{table.get('id', name)!r}: {error}") from None
    _check(entry, table)
    return entry


def _arguments(table: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {key: value for key, value in table.items() if key not in _SAMPLES}
    if isinstance(text := arguments.get("text"), str | list):
        arguments["text"] = (text,) if isinstance(text, str) else tuple(text)
    return arguments


def _spelled_plainly(table: dict[str, Any]) -> dict[str, Any]:
    """Choices may be in any case, a switch may be "yes", and a name may be a number."""
    for key, value in table.items():
        if key in _CHOICES:
            table[key], allowed = str(value).strip().lower(), get_args(_CHOICES[key])
            if table[key] not in allowed:
                raise FormatError(
                    f"{table.get('id', 'unnamed')!r} has {key} {value!r}; use one of: {', '.join(allowed)}"
                )
        elif key in _SWITCHES:
            table[key] = value.strip().lower() in ("true", "yes") if isinstance(value, str) else bool(value)
        elif key in ("id", "name"):
            table[key] = str(value).strip()
    return table


def _check(entry: object, table: Mapping[str, Any]) -> None:
    if isinstance(entry, FrameClass | FileName) and not entry.compiled:
        raise FormatError(f"{table.get('name')!r} needs `native` or `python`, written as a string")
    if isinstance(entry, Statement) and not (entry.lines_before >= 0 and 1 <= entry.lines <= _MOST_LINES):
        raise FormatError(f"{entry.id!r} needs `lines` from 1 to {_MOST_LINES}")
    if isinstance(entry, Pattern):
        _check_pattern(entry, table)


def _check_pattern(entry: Pattern, table: Mapping[str, Any]) -> None:
    if not all(text.strip() and "\n" not in text for text in entry.text):
        raise FormatError(f"{entry.id!r} needs its text as a string or a list of strings")
    if entry.compiled.search("") and not entry.text:
        raise FormatError(f"{entry.id!r} matches every line")
    if not entry.text and not isinstance(entry, Boilerplate):
        Finder(entry.source.encode())  # It has to serve as a marker.
    for key, wanted in _SAMPLES.items():
        samples = table.get(key, [])
        for sample in samples if isinstance(samples, list) else [samples]:
            line = str(sample.get("line") if isinstance(sample, dict) else sample)
            if (entry.search(line) is not None) != wanted:
                raise FormatError(f"{entry.id!r} is wrong about one of its {key}: {line!r}")
