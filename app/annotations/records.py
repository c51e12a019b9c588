"""An annotation as it is stored: one JSON file. Fields may be added; a change needs a new version."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from ..config.stored_json import decode_stored, encode_stored
from .model import Kind

VERSION = 1
_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]


@dataclass(frozen=True, kw_only=True)
class Anchor:
    """A line, known by its text and that of the lines before it."""

    file: str
    index: _Count
    clock: _Count
    """The time of the line, or of the last timed line before it; 0 if there is none."""
    after_clock: _Count
    """How many lines it lies after the first that has this time."""
    length: _Count
    """How many of its bytes the digest covers, since the last line of a log may grow."""
    context: _Count
    digest: str
    quote: str


@dataclass(frozen=True, kw_only=True)
class Witness:
    """What one log of the run held when the annotation was made."""

    path: str
    size: _Count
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
    attempt: _Count
    rank: int | None
    first: Anchor | None
    last: Anchor | None
    roots: tuple[str, ...]
    witnesses: tuple[Witness, ...]
    author: str = ""


def encode(record: StoredAnnotation) -> bytes:
    return encode_stored(record, VERSION)


def decode(text: str) -> StoredAnnotation:
    """Raises ValueError for a damaged file, or NewerVersionError."""
    return decode_stored(text, StoredAnnotation, VERSION)
