"""Turn a line's bytes into text."""

import re

_ESCAPES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|k[^\x1b]*\x1b\\|[()][0-9A-B]|[=>78Mc])"
    r"|[\x00\x07\x0e\x0f\ufeff]+"
)
_HIDDEN = "\x1b\x00\x07\x0e\x0f\ufeff"

_ASCII = bytes(range(128))
_GB_CHARACTER = re.compile(rb"[\x81-\xfe](?:[0-9][\x81-\xfe][0-9]|[\x40-\xfe])")
_GB_EVERYDAY = re.compile(rb"[\xa1-\xa9][\x80-\xfe]|[\xb0-\xd7][\xa1-\xfe]|.[0-9].[0-9]", re.DOTALL)
"""Symbols and the 3,755 commonest characters. No Chinese character in UTF-8 begins like one of them."""
_UTF8_CUT_AT_START = re.compile(rb"[\x80-\xbf]{2}[\x00-\x7f]*")
_TWO_CHARACTERS = re.compile(rb"[\x80-\xff]{4}")
_EVIDENCE_BYTES = 4096


def decode_line(raw: bytes, encoding: str | None = None) -> str:
    """Decode by line, since one file can hold the output of programs with different encodings."""
    if encoding:
        return raw.decode(encoding, errors="replace")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("gb18030" if _reads_as_gb18030(raw) else "utf-8", errors="replace")


def to_utf8(raw: bytes, encoding: str | None = None) -> bytes:
    """The line as `cat` prints it: unchanged, unless it is text in another encoding."""
    if encoding:
        return raw if encoding == "utf-8" else raw.decode(encoding, errors="replace").encode(errors="replace")
    return raw.decode("gb18030", errors="replace").encode() if is_gb18030(raw) else raw


def is_gb18030(raw: bytes, likely: bool = False) -> bool:
    """`likely`: other lines of the file are. It settles words such as 状态, which are valid UTF-8 too."""
    if raw.isascii():
        return False
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        return _reads_as_gb18030(raw)
    if not likely or not "\xff" < max(text) < "\u0800" or not _TWO_CHARACTERS.search(raw):
        return False
    return all(map(_GB_EVERYDAY.fullmatch, _GB_CHARACTER.findall(raw[:_EVIDENCE_BYTES])))


def _reads_as_gb18030(raw: bytes) -> bool:
    """Nearly any stray byte makes a valid GB18030 character with the next, so validity is not enough."""
    try:
        raw.decode("gb18030")
    except UnicodeDecodeError as error:
        if error.start < len(raw.rstrip(b"\r\n")) - 1:
            return False
    if _UTF8_CUT_AT_START.fullmatch(raw):
        return False
    first = _GB_CHARACTER.search(raw)
    if first is None:
        return False
    raw = raw[first.start() : first.start() + _EVIDENCE_BYTES]
    characters = _GB_CHARACTER.findall(raw)
    everyday = sum(1 for character in characters if _GB_EVERYDAY.fullmatch(character))
    if everyday == len(characters):
        return True
    high_bytes = len(raw.translate(None, _ASCII))
    valid_in_utf8 = len(raw.decode(errors="ignore").encode().translate(None, _ASCII))
    if 2 * valid_in_utf8 > high_bytes:
        return False
    return 3 * everyday >= len(characters) or (len(characters) > 3 and 2 * high_bytes > 3 * len(characters))


def strip_escapes(text: str) -> str:
    """Remove terminal escape sequences, bells, NULs and byte order marks."""
    if text.isprintable() or not any(character in text for character in _HIDDEN):
        return text
    return _ESCAPES.sub("", text)
