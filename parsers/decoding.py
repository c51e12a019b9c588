"""Turn a line's bytes into text."""

import re

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78M])|\x00")


def decode_line(raw: bytes, encoding: str | None = None) -> str:
    """Decode by line, since one file can hold the output of programs with different encodings."""
    if encoding:
        return raw.decode(encoding, errors="replace")
    for guess in ("utf-8", "gb18030"):
        try:
            return raw.decode(guess)
        except UnicodeDecodeError:
            continue
    return raw.decode(errors="replace")


def to_utf8(raw: bytes, encoding: str | None = None) -> bytes:
    """The line as `cat` prints it: unchanged, unless it is text in another encoding."""
    text = decode_line(raw, encoding)
    return raw if "\ufffd" in text else text.encode()


def strip_escapes(text: str) -> str:
    """Remove terminal escape sequences and NULs."""
    return _ESCAPES.sub("", text) if "\x1b" in text or "\x00" in text else text
