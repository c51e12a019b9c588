"""Learn from a log's first lines whether they are JSON or logfmt records, and which keys hold what."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from .clues import Clues
from .formats import PREFIX_LIMIT, ZERO_DIGITS, Format, FormatSet, RecordLayout, expand
from .guarded import GuardedPattern
from .prefix import parse_prefix
from .records import name_of, pairs_in

_MOST_RECORDS = 16
_VALUES = {
    "time": "(?:{any_time}|{epoch})",
    "level": "(?P<level>[A-Za-z]+)",
    "rank": r"(?P<rank>\d+)(?![\d.])",
    "local_rank": r"(?P<local_rank>\d+)",
    "host": r'(?<=["=])(?P<host>[\w.-]+)',
    "pid": r"(?P<pid>\d+)",
    "tid": r"(?P<tid>\d+)",
    "message": '(?<=")',
}


def with_records(records: Sequence[bytes], formats: FormatSet, clues: Clues, *, are_most: bool) -> FormatSet:
    """The formats, able to read these records if they are log lines. `are_most`: of the log's lines."""
    records = [
        record
        for record in records[:: len(records) // _MOST_RECORDS + 1]
        if clues.is_log_record(record) or (are_most and "time" in _fields_of(record, clues))
    ]
    if not records:
        return formats
    is_json = records[0].startswith(b"{")
    records = [record for record in records if record.startswith(b"{") == is_json]
    uses = Counter(pair for record in records for pair in _fields_of(record, clues).items())
    keys = {field: key for (field, key), _ in reversed(uses.most_common())}
    openings = {re.escape(record[: record.find(b"=") + 1].translate(ZERO_DIGITS)) for record in records}
    opening = rb'\{ ?"' if is_json else b"|".join(sorted(openings)).replace(b"0", rb"\d")
    ordered = tuple((field, keys[field].encode()) for field in _VALUES if field in keys)
    return _formats_with(formats, opening, ordered, clues)


def _fields_of(record: bytes, clues: Clues) -> dict[str, str]:
    """The key of each field that the record has. A time counts under any key, if none is named as one."""
    keys: dict[str, str] = {}
    timed = []
    for key, value in pairs_in(record.decode(errors="replace")):
        field = clues.field_named(name_of(key))
        if field in (None, "time"):
            is_time = parse_prefix(value[:PREFIX_LIMIT].encode(), _value_formats("time")).stamp is not None
            timed += [key] * (is_time and (field is not None or not value.isdigit()))
            if not is_time:
                continue
        if field:
            keys.setdefault(field, key)
    return {"time": timed[0], **keys} if timed else keys


@cache
def _value_formats(field: str) -> FormatSet:
    pattern = GuardedPattern(expand(f' *"?{_VALUES[field]}'), is_knowledge=True)
    return FormatSet([Format(field, pattern, wrapper=True, once=True)])


@lru_cache(maxsize=64)
def _formats_with(
    formats: FormatSet, opening: bytes, keys: tuple[tuple[str, bytes], ...], clues: Clues
) -> FormatSet:
    fields = {field: (key, _value_formats(field)) for field, key in keys}
    message_key = dict(keys).get("message")
    inner = [each for each in formats.formats if not each.ambiguous and not each.once]
    if message_key:
        fields["message"] = message_key, FormatSet([*_value_formats("message").formats, *inner])
    record = Format("record", GuardedPattern(b"(?P<record>%s)" % opening), keeps_text=True)
    layout = RecordLayout(tuple(fields.values()), message_key, FormatSet(inner), clues.detail_keys)
    return FormatSet(formats.with_format(record).formats, layout)
