"""Write the pattern of a prefix from the lines that have it, and tell what each of its words stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from .clues import Clues
from .formats import LEVEL_NAMES, ZERO_DIGITS, expand
from .leads import time_pattern

Names = Literal["all", "stated", "role", "none"]
"""Which writers to read: any name that may be one, those that a key states (`rank=3`), a role's, or none."""
WORD, TIME, EPOCH, CLOCK = b"word", b"time", b"epoch", b"clock"
_COLOUR = expand("{colour}")
_FILLER = rb"(?:[ \t]|\x1b\[[\d;]*m)"
_FILLERS = re.compile(_FILLER + b"*")
_CLOCK = rb"\d+:\d\d:\d\d(?:[.,]\d+)?"
_TOKEN = re.compile(rb"(?P<clock>%s)|(?P<word>[\w\x80-\xff]+(?:[.@-][\w\x80-\xff]+)*)|." % _CLOCK, re.DOTALL)
_FIXED_PATTERNS = {TIME: expand("{any_time}"), EPOCH: expand("{epoch}"), CLOCK: _CLOCK}
_LEVELS = [name.encode() for name in LEVEL_NAMES if len(name) > 1]
_LEVELS_OF_ANY_CASE = set(_LEVELS) - {b"TRAIN", b"EVAL"}
_NUMBERED = re.compile(rb"([A-Za-z_]*?)([_-]?)\d+")
_ADDRESS = re.compile(rb"\d+(?:\.\d+){3}")
_HOST = re.compile(rb"[A-Za-z](?=.*\d)(?:.*[.-].*|[A-Za-z]{2,}\d+\w*)")
_SOURCE_FILE = re.compile(rb".*\.(?:py|cc|cpp|c|cu|h|go|rs|java|scala)")
_HASH = re.compile(rb"0[a-z]+0|(?:\A|-)(?=[a-z]*0[a-z])[a-z0]{5,}")
_LINES_A_WRITER = 3


class Token(NamedTuple):
    kind: bytes
    """WORD, TIME, EPOCH, CLOCK, or a mark of punctuation itself."""
    start: int
    end: int


@lru_cache(maxsize=1 << 14)
def tokens_of(shape: bytes, start: int, most: int) -> tuple[Token, ...]:
    """The first tokens from `start` on. Blanks and colours lie between them."""
    tokens: list[Token] = []
    while len(tokens) < most and (filler := _FILLERS.match(shape, start)):
        if timed := time_pattern().match(shape, filler.end()):
            tokens.append(Token(EPOCH if timed["epoch"] else TIME, *timed.span()))
        elif found := _TOKEN.match(shape, filler.end()):
            tokens.append(Token(found.lastgroup.encode() if found.lastgroup else found[0], *found.span()))
        else:
            break
        start = tokens[-1].end
    return tuple(tokens)


def stem_of(word: bytes) -> bytes:
    """The word with each run of digits as one `0`."""
    return re.sub(rb"\d+", b"0", word)


class Template(NamedTuple):
    pattern: bytes
    fields: frozenset[str]


def write_template(
    kinds: Sequence[bytes], words: Sequence[Sequence[bytes]], clues: Clues, *, is_general: bool, names: Names
) -> Template:
    """`words` gives, for each token of the kind WORD, what it is on each line.

    With `is_general`, a word that varies may be any word.
    """
    if names == "all" and any(map(_is_level, words)):
        names = "stated"  # What else varies in a logger's prefix is its module, not the writer.
    parts, fields, key, columns = [], set[str](), "", iter(words)
    for place, kind in enumerate(kinds):
        follows_word = place > 0 and len(kinds[place - 1]) > 1 and len(kind) > 1
        parts.append(_FILLER + (b"++" if follows_word and kinds[place - 1] == kind else b"*+"))
        if kind != WORD:
            parts.append(_FIXED_PATTERNS.get(kind) or _literal(kind))
            continue
        values = next(columns)
        field, before = _field_of(values, key, clues, names, "host" in fields)
        if field == "level":
            parts.append(b"(?P<level>(?i:%s))" % b"|".join(_LEVELS))
        elif field is None or field in fields:
            parts.append(_word_pattern(values, is_general))
        else:
            value = rb"\d+" if field not in ("host", "source") else _word_pattern(values, is_general)
            parts.append(b"%s(?P<%s>%s)" % (_literal(before), field.encode(), value))
        parts.append(rb"(?!\w)")
        fields.update([field] if field else [])
        key = values[0].decode("latin-1")
    return Template(b"".join(parts) + _COLOUR, frozenset(fields))


def _is_level(values: Sequence[bytes]) -> bool:
    return all(value in _LEVELS or value.upper() in _LEVELS_OF_ANY_CASE for value in set(values))


def _field_of(
    values: Sequence[bytes], key: str, clues: Clues, names: Names, has_host: bool
) -> tuple[str | None, bytes]:
    """What a word stands for, and the part of it that comes before that. `key` is the word before it."""
    if _is_level(values):
        return "level", b""
    distinct = set(values)
    if names == "none":
        return None, b""
    stems = set(map(stem_of, distinct))
    if len(stems) == 1 and (numbered := _NUMBERED.fullmatch(values[0])):
        field = clues.field_named(numbered[1].decode() or key)
        if field in ("rank", "local_rank", "pid", "tid"):
            return field, numbered[1] + numbered[2]
        if names == "role" and numbered[1]:
            return "local_rank", numbered[1] + numbered[2]
    if clues.field_named(key) == "host" or all(map(_ADDRESS.fullmatch, distinct)):
        return "host", b""
    if names != "all" or _SOURCE_FILE.fullmatch(key.encode()) or any(map(_SOURCE_FILE.fullmatch, distinct)):
        return None, b""
    # A counter never comes back to a value, and an id has few lines.
    comes_back = sum(1 for _ in groupby(values)) > len(distinct)
    if len(distinct) > 1 and len(values) < (1.5 if comes_back else _LINES_A_WRITER) * len(distinct):
        return None, b""
    if not has_host and all(map(_HOST.fullmatch, distinct)):
        return "host", b""
    if any(value[:1].isdigit() for value in distinct):
        return ("source" if comes_back and b"0.0" not in stems else None), b""
    return ("source" if len(distinct) > 1 or b"0" in min(stems) else None), b""


def _word_pattern(values: Sequence[bytes], is_general: bool) -> bytes:
    """A pattern for these words, and for those like them that later lines may have."""
    stems = sorted({stem_of(value) for value in set(values)})
    have_digits = all(b"0" in stem for stem in stems)
    is_hash = any(_HASH.search(value.translate(ZERO_DIGITS)) for value in set(values))
    if not (is_general and len(stems) > 1) and not (have_digits and (is_hash or len(stems) > 2)):
        return b"(?:%s)" % b"|".join(map(_literal, reversed(stems)))
    letters = b"a-z_.@" + b"A-Z" * any(stem != stem.lower() for stem in stems)
    letters += rb"\x80-\xff" * any(not stem.isascii() for stem in stems)
    heads = {stem.partition(b"-")[0] for stem in stems}
    if len(heads) == 1 and all(b"-" in stem for stem in stems):
        return rb"%s-[\d%s-]++" % (_literal(heads.pop()), letters)
    return (rb"[%s-]*+\d" % letters if have_digits else rb"[\d%s]" % letters) + rb"[\d%s-]*+" % letters


def _literal(stem: bytes) -> bytes:
    return re.escape(stem).replace(b"0", rb"\d++")
