"""An annotation as it is stored: one JSON file. Fields may be added; a change needs a new version."""

import json
from dataclasses import asdict, dataclass, fields
from typing import Any, TypeVar, get_args

from .model import Kind

VERSION = 1


class NewerVersionError(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Anchor:
    """A line, known by its text and that of the lines before it."""

    file: str
    index: int
    clock: int
    """The time of the line, or of the last timed line before it; 0 if there is none."""
    after_clock: int
    """How many lines it lies after the first that has this time."""
    length: int
    """How many of its bytes the digest covers, since the last line of a log may grow."""
    context: int
    digest: str
    quote: str


@dataclass(frozen=True, kw_only=True)
class Witness:
    """What one log of the run held when the annotation was made."""

    path: str
    size: int
    first_line: str
    """A digest, as is `sample`."""
    sample: str
    end: Anchor


@dataclass(frozen=True, kw_only=True)
class StoredAnnotation:
    id: str
    kind: Kind
    text: str
    written: str
    attempt: int
    rank: int | None
    first: Anchor | None
    last: Anchor | None
    roots: tuple[str, ...]
    witnesses: tuple[Witness, ...]


_Stored = TypeVar("_Stored", Anchor, Witness, StoredAnnotation)


def encode(record: StoredAnnotation) -> bytes:
    return json.dumps({"version": VERSION, **asdict(record)}, indent=1).encode() + b"\n"


def decode(text: str) -> StoredAnnotation:
    """Raises ValueError for a damaged file."""
    try:
        table = json.loads(text)
        if table["version"] > VERSION:
            raise NewerVersionError
        if table["kind"] not in get_args(Kind) or not isinstance(table["rank"], int | None):
            raise ValueError("no such annotation")
        return _build(
            StoredAnnotation,
            table,
            first=_build(Anchor, table["first"]) if table["first"] else None,
            last=_build(Anchor, table["last"]) if table["last"] else None,
            roots=tuple(map(str, table["roots"])),
            witnesses=tuple(
                _build(Witness, each, end=_build(Anchor, each["end"])) for each in table["witnesses"]
            ),
        )
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"missing or wrong field: {error}") from error


def _build(kind: type[_Stored], table: dict[str, Any], **built: Any) -> _Stored:
    values = {field.name: built.get(field.name, table[field.name]) for field in fields(kind)}
    for field in fields(kind):
        value = values[field.name]
        if field.type in (int, str) and type(value) is not field.type:
            raise TypeError(field.name)
        if field.type is int and not 0 <= value < 2**62:
            raise TypeError(field.name)
    return kind(**values)
