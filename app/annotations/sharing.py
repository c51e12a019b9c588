"""A run's annotations as one file, to hand to someone who has the same logs."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import read_text, write_atomically
from ..config.stored_json import NewerVersionError, decode_stored, encode_stored
from .records import Anchor, StoredAnnotation

VERSION = 1


@dataclass(frozen=True)
class _SharedFile:
    annotations: tuple[StoredAnnotation, ...]


def write_shared(path: Path, records: Iterable[StoredAnnotation], mask: Callable[[str], str]) -> None:
    """Write the file, with quoted log lines masked and no local paths. Raises InputError."""

    def masked(anchor: Anchor | None) -> Anchor | None:
        return anchor and replace(anchor, quote=mask(anchor.quote))

    shared = tuple(
        replace(_without_paths(record), first=masked(record.first), last=masked(record.last))
        for record in records
    )
    write_atomically(path, encode_stored(_SharedFile(shared), VERSION))


def read_shared(path: Path) -> list[StoredAnnotation]:
    """Read the file. Raises InputError."""
    try:
        records = decode_stored(read_text(path), _SharedFile, VERSION).annotations
        # An id becomes a file's name.
        if not all(re.fullmatch("[0-9a-f]{32}", record.id) for record in records):
            raise ValueError("bad id")
    except NewerVersionError:
        problem = Phrase("{path} was written by a newer paddlelogview, and is left as it is", path=str(path))
        raise InputError(problem) from None
    except ValueError as error:
        raise InputError(
            Phrase("{path} is not a file of annotations: {reason}", path=str(path), reason=str(error))
        ) from error
    return [_without_paths(record) for record in records]


def _without_paths(record: StoredAnnotation) -> StoredAnnotation:
    """Keep only what knows the logs by their content."""
    witnesses = (replace(each, path="", end=replace(each.end, quote="")) for each in record.witnesses)
    return replace(record, roots=(), witnesses=tuple(witnesses))
