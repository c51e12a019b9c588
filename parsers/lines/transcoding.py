"""Turn a stream in UTF-16, GB18030 or a mixture, or with bare CRs for line ends, into UTF-8 lines."""

import codecs
import re
from typing import NamedTuple

from .decoding import decode_line, is_gb18030

_LITTLE, _BIG = "utf-16-le", "utf-16-be"
_MARKS = {codecs.BOM_UTF16_LE: _LITTLE, codecs.BOM_UTF16_BE: _BIG}
_NEWLINES = {_LITTLE: b"\n\x00", _BIG: b"\x00\n"}
_WIDE_ASCII = re.compile(rb"\x00(?:[\t\n\r\x1b -~]\x00){5}")
_MARKED = re.compile(rb"\xff\xfe(?:[^\x00]{2}){0,200}[^\x00]\x00|\xfe\xff(?:[^\x00]{2}){0,200}\x00[^\x00]")
_PLAIN_TEXT = re.compile(rb"[\t\n\r\x1b -~]{4}")
_AFTER_WIDE_LINE = {
    wide: re.compile(re.escape(newline) + rb"(?=[^\x00]{4})") for wide, newline in _NEWLINES.items()
}
_CONTROLS = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_NARROW_PROOF_BYTES, _LOOK_AHEAD_BYTES = 16, 1 << 16
_CHINESE_BYTES = 400
"""How much UTF-16 is expected to go by without an ASCII character, and so without a NUL."""
_PROGRESS_BAR = re.compile(rb"\d%|it/s|s/it|\[[=>. #-]{5,}\]|\bETA\b")
_FIGURES = re.compile(rb"[^A-Za-z]+")
_SAMPLE_TEXT = "".join(map(chr, range(32, 127))) + "\t\r\n"


class TextLayout(NamedTuple):
    """How a file's bytes stand for lines of text."""

    encoding: str | None = None
    """Stated by the user or by a UTF-32 mark. None: guess."""
    wide: bool = False
    """Some or all of it is UTF-16."""
    gb18030: bool = False
    bare_cr: bool = False


def is_ascii_compatible(encoding: str) -> bool:
    """Whether its lines can be found, and decoded one by one, without a copy of the file."""
    if encoding.startswith("iso2022"):
        return False
    return _SAMPLE_TEXT.encode(encoding, errors="replace") == _SAMPLE_TEXT.encode()


def guess_layout(head: bytes, tail: bytes = b"", encoding: str | None = None) -> TextLayout:
    """From the two ends of a file."""
    if encoding is None and head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    if encoding is None:
        wide = head[:2] in _MARKS and _MARKED.match(head) is not None
        wide = wide or any(b"\x00" in end and _WIDE_ASCII.search(end) for end in (head, tail))
    else:
        wide = encoding.startswith("utf-16")
    layout = TextLayout(encoding, wide)
    head, tail = (Transcoder(layout).feed(end) for end in (head, tail))
    # The tail may begin in the middle of a character.
    gb18030 = encoding is None and (_has_gb18030(head) or _has_gb18030(tail.partition(b"\n")[2]))
    return layout._replace(gb18030=gb18030, bare_cr=_ends_lines_with_cr(head + tail))


def _has_gb18030(text: bytes) -> bool:
    try:
        codecs.utf_8_decode(text, "strict", False)
    except UnicodeDecodeError:
        return any(map(is_gb18030, text.splitlines()))
    return False


def _ends_lines_with_cr(text: bytes) -> bool:
    """A progress bar also writes CRs and no LF, but always the same words."""
    if b"\r" not in text or b"\n" in text.rstrip(b"\r\n"):
        return False
    wordings = {_FIGURES.sub(b"", part) for part in text.split(b"\r") if not _PROGRESS_BAR.search(part)}
    return len(wordings - {b""}) > 1


def decode_text(data: bytes) -> str:
    """A whole file, in whatever it was saved."""
    layout = guess_layout(data)
    if data[:2] in _MARKS and layout.encoding is None:
        layout = layout._replace(wide=True)
    converted = Transcoder(layout).feed(data)
    return "".join(map(decode_line, converted.splitlines(keepends=True))).removeprefix("\ufeff")


class Transcoder:
    """Feed it a file in pieces. Bytes that are in no encoding pass through as they are."""

    def __init__(self, layout: TextLayout) -> None:
        self._layout = layout
        self._decoder: codecs.IncrementalDecoder | None = None
        self._wide: str | None = None
        self._started = False
        self._at_line_start = True
        self._after_cr = False
        self._held = b""

    def feed(self, data: bytes) -> bytes:
        """Guesses are best if each piece ends a line, as a writer's do."""
        layout = self._layout
        if layout.wide:
            data = self._from_mixture(self._held + data)
        elif layout.encoding and not is_ascii_compatible(layout.encoding):
            data = self._from_stated(layout.encoding, data)
        if layout.bare_cr and data:
            ended_in_cr, self._after_cr = self._after_cr, data.endswith(b"\r")
            data = data.removeprefix(b"\n") if ended_in_cr else data
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if layout.gb18030 and not data.isascii():
            data = b"\n".join(map(_from_gb18030, data.split(b"\n")))
        return data

    def _from_stated(self, encoding: str, data: bytes) -> bytes:
        if self._decoder is None:
            if encoding == "utf-32" and not data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
                encoding = "utf-32-be" if data.startswith(b"\x00") else "utf-32-le"
            self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        try:
            return self._decoder.decode(data).encode(errors="replace")
        except UnicodeError:  # Some decoders give up on a long bad sequence, whatever they are told.
            self._decoder.reset()
            return data

    def _from_mixture(self, data: bytes) -> bytes:
        self._held = b""
        if not self._started:
            if len(data) < 2:
                self._held = data
                return b""
            self._started, self._wide = True, self._first_encoding(data)
        parts, at = [], 0
        while at < len(data):
            if self._wide is None:
                end, self._wide = _next_wide(data, at)
                parts.append(data[at:end])
                at, self._at_line_start = end, False
                continue
            end = _next_narrow(data, at, self._wide, self._at_line_start)
            decode = codecs.utf_16_le_decode if self._wide == _LITTLE else codecs.utf_16_be_decode
            text, used = decode(data[at:end], "replace", end < len(data))
            parts.append(text.replace("\ufeff", "").encode())
            if end < len(data):
                self._wide = None
            else:
                self._held = data[at + used :]
                self._at_line_start = text.endswith("\n") if text else self._at_line_start
            at = end
        return b"".join(parts)

    def _first_encoding(self, data: bytes) -> str | None:
        stated = self._layout.encoding
        if data[:2] in _MARKS:
            return _MARKS[data[:2]]
        if stated == "utf-16":
            return _BIG if data[:4096:2].count(0) > data[1:4096:2].count(0) else _LITTLE
        return stated


def _from_gb18030(line: bytes) -> bytes:
    return line.decode("gb18030", errors="replace").encode() if is_gb18030(line, likely=True) else line


def _next_wide(data: bytes, at: int) -> tuple[int, str | None]:
    """Where the first line in UTF-16 begins, and its byte order."""
    run = _WIDE_ASCII.search(data, at)
    if run is None:
        return len(data), None
    nul = run.start()
    # Short wide lines, or Chinese ones, may come before the run.
    while (earlier := data.rfind(b"\x00", max(at, nul - _CHINESE_BYTES), nul)) >= 0 and data[earlier + 1]:
        if _PLAIN_TEXT.search(data, earlier, nul) and b"\n" in data[earlier:nul]:
            break
        nul = earlier
    for mark, wide in _MARKS.items():
        if (marked := data.rfind(mark, max(at, nul - _CHINESE_BYTES), nul)) >= 0:
            return marked, wide
    # Back to the start of the line, by characters of two bytes: an LF may be half of one, as in 上 (0A 4E).
    start = first = nul - (nul - run.start() + 1) % 2
    while start > at and data[start - 1] != ord("\n"):
        if first - start > _CHINESE_BYTES or (start - at >= 8 and _is_plain(data[start - 8 : start])):
            return first, _LITTLE  # Appended to a line that had no end.
        start -= 2
    return (at, _BIG) if start < at else (start, _LITTLE)


def _is_plain(data: bytes) -> bool:
    return data.isascii() and data.decode().isprintable()


def _next_narrow(data: bytes, at: int, wide: str, at_line_start: bool) -> int:
    """Where the first line that is not UTF-16 begins."""
    if at_line_start and _begins_narrow(data, at):
        return at
    for newline in _AFTER_WIDE_LINE[wide].finditer(data, at):
        if (newline.start() - at) % 2 == 0 and _begins_narrow(data, newline.end()):
            return newline.end()
    return len(data)


def _begins_narrow(data: bytes, at: int) -> bool:
    nul = data.find(b"\x00", at, at + _LOOK_AHEAD_BYTES)
    stretch = data[at : at + _LOOK_AHEAD_BYTES if nul < 0 else nul]
    if nul < 0:
        return _is_narrow_text(stretch, 4 if stretch.endswith(b"\n") else _NARROW_PROOF_BYTES)
    lines = stretch[: stretch.rfind(b"\n", 0, len(stretch) - 1) + 1]
    resumes = _MARKED.match(data, at + len(lines)) or _WIDE_ASCII.match(data, at + len(lines) + 1)
    return _is_narrow_text(lines, 4 if resumes else _NARROW_PROOF_BYTES)


def _is_narrow_text(data: bytes, fewest_bytes: int) -> bool:
    if len(data) < fewest_bytes or _CONTROLS.search(data):
        return False
    return not any("\ufffd" in decode_line(line) for line in data[:4096].splitlines()[:3])
