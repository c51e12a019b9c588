"""Turn a file's bytes into text."""

import codecs
import io
import re
from typing import NamedTuple

_ENCODINGS = ["utf_8", "gb18030", "utf_16", "utf_16_le"]
_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_UTF16_READ_AS_UTF8 = re.compile(r"\x00(?:[^\x00]\x00){8}")
_PROGRESS_BAR = re.compile(r"\d%|it/s|s/it|\[[=>. #-]{5,}\]|\bETA\b")
_FIGURES = re.compile(r"[^A-Za-z]+")
_ESCAPES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|k[^\x1b]*\x1b\\|[()][0-9A-B]|[=>78Mc])"
    r"|[\x00\x07\x0e\x0f\ufeff]+"
)
_HIDDEN = "\x1b\x00\x07\x0e\x0f\ufeff"


class TextLayout(NamedTuple):
    """How a file's bytes stand for lines of text."""

    encoding: str = "utf-8"
    bare_cr: bool = False
    """Its lines end in CR alone."""


def detect_encoding(sample: bytes) -> str:
    """The codec's name. What matches none is UTF-8 with stray bytes."""
    from charset_normalizer import from_bytes  # 17 ms, which `--help` need not pay

    match = from_bytes(sample, cp_isolation=_ENCODINGS).best()
    return codecs.lookup(match.encoding).name if match else "utf-8"


def decode_text(data: bytes) -> str:
    """Decode a whole file."""
    return data.decode(detect_encoding(data), errors="replace").removeprefix("\ufeff")


def decode_line(raw: bytes) -> str:
    """Decode a line of a listed log, which is UTF-8 by then."""
    return raw.decode(errors="replace")


def whole_characters(data: bytes) -> bytes:
    """Cut off the end of a file's first bytes, so that they end with a character in any encoding."""
    return data[: _first_boundary(data, range(len(data) // 4 * 4, 0, -4), len(data))]


def from_whole_character(data: bytes) -> bytes:
    """Cut off the start of bytes that were read at a multiple of 4, so that they begin with a character."""
    return data[_first_boundary(data, range(4, len(data), 4), 0) :]


def _first_boundary(data: bytes, offsets: range, default: int) -> int:
    # A byte below "0" ends a character in UTF-8 and GB18030; in UTF-16 and UTF-32, the offset sees to it.
    return next((offset for offset in offsets if data[offset - 1] < ord("0")), default)


def find_layout(sample: bytes, encoding: str | None) -> TextLayout:
    """Tell a file's layout from a sample that begins where it does. An `encoding` is taken as given."""
    encoding = encoding or detect_encoding(sample)
    if encoding in ("utf-16", "utf-32") and not sample.startswith(_BYTE_ORDER_MARKS):
        encoding += "-le"  # Python's incremental decoders refuse these without a mark.
    return TextLayout(encoding, _ends_lines_with_cr(sample.decode(encoding, errors="replace")))


def _ends_lines_with_cr(text: str) -> bool:
    """Tell line ends from a progress bar, which also writes CRs and no LF, but always the same words."""
    if "\r" not in text or "\n" in text.rstrip("\r\n"):
        return False
    wordings = {_FIGURES.sub("", part) for part in text.split("\r") if not _PROGRESS_BAR.search(part)}
    return len(wordings - {""}) > 1


def decodes_cleanly(sample: bytes, encoding: str) -> bool:
    """Whether all of the sample is text in this encoding. Its last character may be unfinished."""
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeError:
        return False
    return "\x00" not in text or not _UTF16_READ_AS_UTF8.search(text)


class Utf8Stream:
    """Converts a file, piece by piece, into UTF-8 with LF line ends."""

    def __init__(self, layout: TextLayout) -> None:
        self._decoder = codecs.getincrementaldecoder(layout.encoding)("replace")
        self._newlines = io.IncrementalNewlineDecoder(None, translate=layout.bare_cr)

    def feed(self, data: bytes) -> bytes:
        try:
            text = self._decoder.decode(data)
        except UnicodeError:  # Some decoders give up, whatever they are told to do about errors.
            self._decoder.reset()
            return data
        return self._newlines.decode(text).encode(errors="replace")


def strip_escapes(text: str) -> str:
    """Remove terminal escape sequences, bells, NULs and byte order marks."""
    if text.isprintable() or not any(character in text for character in _HIDDEN):
        return text
    return _ESCAPES.sub("", text)


def last_drawn(body: str) -> str:
    """What a terminal would leave of a line that redraws itself after each carriage return."""
    end = len(body)
    while end > 0:
        start = body.rfind("\r", 0, end) + 1
        if strip_escapes(body[start:end]).strip():
            return body[start:end]
        end = start - 1
    return ""
