"""Read lines that are records of keys and values: JSON, and logfmt's `key=value`."""

import json
import re
from collections.abc import Iterator, Sequence

import numpy as np

from .blocks import Bytes, Indexes, find_text
from .formats import RecordLayout

OPENING = re.compile(rb'\{(?= ?")|[A-Za-z_][\w.]*=(?=(?:"[^"]*"|\S*) [\w.]+=)')
"""How a record begins."""
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_STRINGS = re.compile(_STRING)
_JSON_PAIR = re.compile(rf'(?P<key>"[^"\\]{{1,60}}" ?:) *(?P<value>{_STRING}|[^\s,{{}}\[]*)|{_STRING}')
_LOGFMT_PAIR = re.compile(rf"(?<![\w.])(?P<key>[\w.]{{1,60}}=)(?P<value>{_STRING}|\S*)|{_STRING}")
_IS_IN_KEY = np.array([re.match(rb"[\w.]", bytes([byte])) is not None for byte in range(256)])
_DECODER = json.JSONDecoder(strict=False)


def pairs_in(record: str) -> Iterator[tuple[str, str]]:
    """Each key as it is written, up to its value, and that value as written. Nested objects are flattened."""
    pair = _JSON_PAIR if record.startswith("{") else _LOGFMT_PAIR
    return ((found["key"], found["value"]) for found in pair.finditer(record) if found["key"])


def name_of(key: str) -> str:
    return key.strip('":= ').lower()


def unquote(value: str) -> str:
    """The text of the JSON string that `value` begins with, though it be cut short."""
    if value.startswith('"'):
        for ending in ("", '"'):
            try:
                return str(_DECODER.raw_decode(value + ending)[0])
            except ValueError:
                continue
    return value.removeprefix('"')


def record_text(record: str, layout: RecordLayout) -> str:
    """What a plain log would have said: the message, telling details, and any field that holds a stack."""
    pairs = list(pairs_in(record))
    message = next((value for key, value in pairs if key.encode() == layout.message_key), None)
    if message is None:
        return record
    text = unquote(message).rstrip("\r\n")
    blocks = [each for each in _STRINGS.findall(record) if "\\n" in each and each != message]
    details = [
        f"{name_of(key)}={unquote(value)}"
        for key, value in pairs
        if re.fullmatch(layout.detail_keys, name_of(key)) and value not in (*blocks, "", "null")
    ]
    first = text if "\n" in text else " ".join([text, *details])
    return "\n".join([first, *(unquote(block).rstrip("\r\n") for block in blocks)])


def find_value(line: bytes, key: bytes) -> int | None:
    """Where the key's first value begins. JSON escapes a key's quotes inside a string; logfmt has none."""
    at = line.find(key)
    quotes = counted = 0
    while at > 0 and key.endswith(b"="):
        quotes += line.count(b'"', counted, at) - line.count(b'\\"', counted, at)
        if not quotes % 2 and not _IS_IN_KEY[line[at - 1]]:
            break
        counted, at = at, line.find(key, at + 1)
    return None if at < 0 else at + len(key)


def find_values(buffer: Bytes, starts: Indexes, keys: Sequence[bytes]) -> Iterator[tuple[Indexes, Indexes]]:
    """For each key: the lines that have it, and `find_value` of each."""
    data = buffer[starts[0] : starts[-1]]
    starts, first = starts - starts[0], starts[0]
    if is_logfmt := any(key.endswith(b"=") for key in keys):
        quotes = find_text(data, b'"', ignore_case=False)
        quotes = quotes[data[quotes - 1] != ord("\\")]
        quotes_before_lines = np.searchsorted(quotes, starts)
    for key in keys:
        found = find_text(data, key, ignore_case=False)
        lines = np.searchsorted(starts, found, side="right") - 1
        if is_logfmt:
            is_quoted = (np.searchsorted(quotes, found) - quotes_before_lines[lines]) % 2 == 1
            is_key = ~is_quoted & ~_IS_IN_KEY[data[found - 1]]
            found, lines = found[is_key], lines[is_key]
        is_first = np.diff(lines, prepend=-1) > 0
        yield lines[is_first], found[is_first] + (first + len(key))
