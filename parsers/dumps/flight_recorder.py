"""Write a dump of PyTorch's Flight Recorder as a log: a line for each process group and each collective."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import groupby
from typing import Any

from ..lines.decoding import decode_text
from .plain_pickle import MOST_VALUES, TooManyValues, load_plain

MOST_GROWTH = 20
"""A real dump's text is about twice its size. A pickle that shares its values could ask for any amount."""

_PICKLE_START = re.compile(rb"\x80[\x02-\x05](?:\x95.{8})?\}", re.DOTALL)
_JSON_START = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:entries|pg_config|pg_status|nccl_comm_state|\w*version)"'
)
_OWN_KEYS = (b"pg_config", b"pg_status", b"collective_seq_id")
_RANK_IN_NAME = re.compile(r"(?<!\d)(\d{1,7})(?:\.[A-Za-z]+)*$")
_UNKNOWN = "-"
_LONGEST_WORD, _MOST_SHAPES, _MOST_DIMENSIONS, _MOST_FRAMES = 300, 64, 16, 32
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LATEST_NS = 1 << 63


def is_dump(head: bytes) -> bool:
    """Whether a file that begins with these bytes is a dump, as a pickle or as JSON in UTF-8."""
    has_own_keys = (key in head for key in _OWN_KEYS)
    if _PICKLE_START.match(head):
        return any(has_own_keys) or (b"version" in head[:64] and b"entries" in head)
    return _JSON_START.match(head) is not None and any(has_own_keys)


def dump_as_log(data: bytes, file_name: str) -> bytes:
    """The dump's lines in UTF-8. Only its file's name tells the rank. Raises ValueError."""
    named = _RANK_IN_NAME.search(file_name)
    rank = int(named[1]) if named else None
    tag = "" if rank is None else f"[rank{rank}]: "
    text = bytearray()
    for line in _lines(_load(data), rank):
        text += f"{tag}Flight Recorder {line}\n".encode(errors="replace")
        if len(text) > MOST_GROWTH * len(data):
            raise TooManyValues
    return bytes(text)


def _load(data: bytes) -> dict[Any, Any]:
    if data.count(b"}") + data.count(b"]") > MOST_VALUES:  # One or the other marks a container in both forms.
        raise TooManyValues
    try:
        return _table(load_plain(data) if _PICKLE_START.match(data) else json.loads(decode_text(data)))
    except RecursionError:
        raise TooManyValues from None


def _lines(dump: dict[Any, Any], rank: int | None) -> Iterator[str]:
    entries = [entry for entry in _items(dump.get("entries")) if isinstance(entry, dict)]
    yield f"dump: version={_word(dump.get('version'))} rank={_word(rank)} entries={len(entries)}"
    yield from _group_lines(_table(dump.get("pg_config")), cache(_as_ranges))
    groups = {_word(entry.get("pg_id")): _group(entry) for entry in entries}
    for key, status in _table(dump.get("pg_status")).items():
        counts = " ".join(
            f"{stage}={_word(_table(status).get(f'last_{stage}_collective'))}"
            for stage in ("enqueued", "started", "completed")
        )
        yield f"status: group={groups.get(_word(key), _UNKNOWN)} pg_id={_word(key)} {counts}"
    yield from map(_entry_line, entries)


def _group_lines(groups: dict[Any, Any], as_ranges: Callable[[str], str]) -> Iterator[str]:
    for name, group in groups.items():
        ranks = _table(group).get("ranks")
        if isinstance(ranks, str) and (members := as_ranges(ranks)):  # Gloo lists no ranks.
            yield f"group: group={_word(name)} desc={_word(group.get('desc'))} ranks={members}"


def _as_ranges(ranks: str) -> str:
    """`[0, 1, 2, 8]` as `0-2,8`."""
    numbers = sorted(set(map(int, re.findall(r"[0-9]{1,9}", ranks))))
    runs = [[rank for _, rank in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _entry_line(entry: dict[Any, Any]) -> str:
    if entry.get("is_p2p"):
        sequence = f"p2p={_word(entry.get('p2p_seq_id'))}"
    else:
        sequence = f"seq={_word(entry.get('collective_seq_id', entry.get('seq_id')))}"
    dtypes = ",".join(dict.fromkeys(map(_word, _items(entry.get("input_dtypes"))[:_MOST_SHAPES])))
    return (
        f"entry: group={_group(entry)} {sequence} op={_word(entry.get('profiling_name'))}"
        f" state={_word(entry.get('state'))} retired={'yes' if entry.get('retired') else 'no'}"
        f" in={_sizes(entry.get('input_sizes'))} out={_sizes(entry.get('output_sizes'))}"
        f" dtypes={dtypes or _UNKNOWN} record={_word(entry.get('record_id'))}"
        f" created={_moment(entry.get('time_created_ns'))}{_caller(entry.get('frames'))}"
    )


def _group(entry: dict[Any, Any]) -> str:
    return _word(next(iter(_items(entry.get("process_group"))), None))


def _sizes(shapes: object) -> str:
    if not isinstance(shapes, list):
        return _UNKNOWN
    texts = [f"[{','.join(map(_word, _items(shape)[:_MOST_DIMENSIONS]))}]" for shape in shapes[:_MOST_SHAPES]]
    more = f",+{len(shapes) - len(texts)}" if len(shapes) > len(texts) else ""
    return f"[{','.join(texts)}{more}]"


def _moment(nanoseconds: object) -> str:
    if not isinstance(nanoseconds, int) or not 0 < nanoseconds < _LATEST_NS:
        return _UNKNOWN
    return (_EPOCH + timedelta(microseconds=nanoseconds // 1000)).isoformat("T", "microseconds")[:-6] + "Z"


def _caller(frames: object) -> str:
    """The innermost frame outside PyTorch."""
    for frame in map(_table, _items(frames)[:_MOST_FRAMES]):
        path = _word(frame.get("filename"))
        if path != _UNKNOWN and "/torch/" not in path:
            return f" from={path}:{_word(frame.get('line'))} in {_word(frame.get('name'))}"
    return ""


def _word(value: object) -> str:
    """A number or a string as one short word, so that no value can forge a line or a field."""
    if isinstance(value, str):
        return "_".join(value[:_LONGEST_WORD].split()) or _UNKNOWN
    return str(value) if isinstance(value, int) else _UNKNOWN


def _table(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
