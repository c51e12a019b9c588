"""Find secrets that no list knows: by how random a token looks, and by the words before it."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from ..base.phrases import Phrase
from .secret_names import Secrecy, secrecy_of
from .shapes import Secret

_TOKEN = re.compile(r"[A-Za-z0-9+/_~-]{16,}+(?:==?+(?![A-Za-z0-9]))?")
_FOLDERS = re.compile(r"/?(?:[a-z_-]{3,}+/)*+")
_REACH = 80
"""How many characters may lie between a word and the token that it tells of."""
_SHORTEST_NEAR, _SHORTEST_ALONE, _JUDGED_CHARACTERS = 16, 24, 200
_RUN = re.compile(r"[a-z]+|[A-Z]+|[0-9]+")
_SYLLABLE = re.compile(r"(?=[A-Za-z]?[a-z]?[aeiou]|[AEIOU])[A-Za-z][a-z]{2,}")
_DIGIT_BORDER = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z])")
_NO_SECRET = re.compile(r"_*Z[NLSTZ\d]|N\d+[a-z_]|St\d|0x|(?:GPU|MIG|sha\d+)-")
"""The start of a mangled name, an address, a device's id or a digest."""
_NAME = re.compile(r"[A-Za-z][\w.-]{0,60}")
_HARMLESS_NAME = re.compile(
    r"(?i)commit|sha(?![a-z])|md5|hash|checksum|digest|etag|revision|fingerprint|[ug]uid|cache|world_info"
    r"|(?<![a-z])id$"
)
_LOGIN = re.compile(r"(?i)(?:.*[._])?login|bearer|authenticat\w+")


class _Randomness(IntEnum):
    NONE = 0
    GENERATED = 1
    """Made by a machine, as a hash or a UUID is too."""
    MIXED = 2
    """As mixed as base 62 or 64, which hashes, checksums and UUIDs are not written in."""


def find_random(text: str) -> Iterator[Secret]:
    """Judge each token once, by itself and a bounded stretch of the line before it."""
    for found in _TOKEN.finditer(text):
        token = _FOLDERS.sub("", found[0], count=1)
        if randomness := _randomness(token[:_JUDGED_CHARACTERS]):
            before = text[max(0, found.start() - _REACH) : found.start()].rpartition("\n")[2]
            names = _NAME.findall(before)
            is_named_harmless = bool(names and _HARMLESS_NAME.search(names[-1]))
            if _tell_of_secret(names) or (randomness is _Randomness.MIXED and not is_named_harmless):
                yield Secret(found.end() - len(token), found.end(), Phrase("random text"))


@lru_cache(maxsize=4096)
def _randomness(token: str) -> _Randomness:
    """Names and paths have syllables, many separators, and long runs of letters or of digits."""
    runs, size = _RUN.findall(token), len(token)
    if size < _SHORTEST_NEAR or _NO_SECRET.match(token) or sum(map(len, runs)) < size * 6 / 7:
        return _Randomness.NONE
    rarer_case = min(sum(map(str.islower, runs)), sum(map(str.isupper, runs)))
    if rarer_case and sum(map(len, _SYLLABLE.findall(token))) > size / 2:
        return _Randomness.NONE
    # Random letters and digits change kind every 1.6 characters.
    if size >= _SHORTEST_ALONE and rarer_case >= size / 8 and len(runs) >= size * 0.45:
        return _Randomness.MIXED
    is_broken_up = len(_DIGIT_BORDER.findall(token)) >= max(3, size / 10)
    return _Randomness.GENERATED if is_broken_up else _Randomness.NONE


def _tell_of_secret(names: list[str]) -> bool:
    """Is the nearest word that tells anything a secret's name, and not one such as `commit`?"""
    for name in reversed(names):
        secrecy = secrecy_of(name)
        if secrecy in (Secrecy.TOKEN, Secrecy.PASSWORD) or _LOGIN.fullmatch(name):
            return True
        if _HARMLESS_NAME.search(name):
            return False
        if secrecy is Secrecy.IF_RANDOM:
            return True
    return False
