"""Read and write the JSON files that we keep for the user. Each carries its version."""

import json
from typing import TypeVar

import msgspec

_Stored = TypeVar("_Stored")


class NewerVersionError(Exception):
    """A later release wrote the file, so it must be neither used nor changed."""


class _Versioned(msgspec.Struct):
    version: int


def encode_stored(value: object, version: int) -> bytes:
    # The standard library writes and parses, since a file's name may hold bytes that are no Unicode.
    return json.dumps({"version": version, **msgspec.to_builtins(value)}, indent=1).encode() + b"\n"


def decode_stored(text: str | bytes, kind: type[_Stored], version: int) -> _Stored:
    """Check the text against a dataclass. Raises ValueError if it is damaged, or NewerVersionError."""
    try:
        table = json.loads(text)
        if msgspec.convert(table, _Versioned).version > version:
            raise NewerVersionError
        return msgspec.convert(table, kind)
    except (msgspec.ValidationError, RecursionError) as error:
        raise ValueError(str(error)) from error
