"""Decide whether a log was damaged by pasting. When in doubt it was not: a real log must stay as it is.

Real logs have long lines, writers that collide, progress bars, and samples of Markdown or HTML in them. So
each sign asks that the damage be the rule among the log's own landmarks, and not an exception.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ..lines.decoding import strip_escapes

CTIME = r"[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d \d{4}"
DATE_TIME = r"(?:\d{4}[-/]\d\d[-/]\d\d|\d\d/\d\d(?:/\d{4})?)[ T]\d\d:\d\d:\d\d"
LEVEL = r"(?:DEBUG|INFO|WARNING|WARN|ERROR|CRITICAL|FATAL)"
GLOG = r"[IWEF]\d{4}(?:\d{4})? \d\d:\d\d:\d\d\.\d{6} {1,8}\w{1,20} "
GDB_FRAME = r"#\d{1,6} {1,3}0x[0-9a-f]{8,16} in "
MARGIN = re.compile(r"(?: {0,8}>)+ ?| {0,8}(?:[•·*+-]|\d{1,3}\.) ")
FENCE = re.compile(r"[ >]{0,8}(?:```|~~~)[\w+-]{0,20} *")
ESCAPED = re.compile(
    r"File &(?:quot|#34|#x22);|&lt;(?:module|std(?:out|err))&gt;|try &(?:quot|#34|#x22);date|operator &lt; "
    r"|(?:instance of|Error:) &(?:#0?39|#x27|apos);"
)
INDENTED_IN_LOGS = ("File ", "@")
BREAK_TAG = re.compile(r"<br ?/?>")

_LANDMARK = re.compile(
    rf"(?=[\[A-Z\d@#f])(?<!\S)(?:(?P<glog>{GLOG})"
    rf"|(?P<mpi>(?:{CTIME})?\[\d+,\d+\](?:<std|:)|{CTIME}<std)"
    r"|(?P<rank>\[(?:rank|default)\d+\]:)"
    r"|(?P<c10>\[[IWEF][\d :.]{1,26}\w+\.\w+:\d+\] )"
    rf"|(?P<logger>{LEVEL} {DATE_TIME}|\[?{DATE_TIME}.{{1,50}}?{LEVEL})"
    rf"|(?P<dated>\[?{DATE_TIME}|\[\d{{10}}\.\d{{6}}\])"
    r"|(?P<file>File [\"“][^\"”]{1,400}[\"”], line \d)"
    r"|(?P<header>Traceback \(most recent call last\):|Error Message Summary:)"
    rf"|(?P<frame>@ +0x[0-9a-f]+ |{GDB_FRAME}|frame #\d+: ))"
)
_FEWEST_REPEATS = {"dated": 6}
"""Three of any other kind: a program that forwards another's lines puts two prefixes on each."""
_NEVER_WRITTEN = re.compile(
    r"operating system\. +\[TimeInfo|\[TimeInfo: +Aborted at|^ ?Aborted at \d+ \(unix time\)"
    r"|^Traceback \(most recent call last\):(?: |   )File [\"“]|^ *File “[^”\n]{1,400}”, line \d"
    r"|^(?:-+ )?Error Message Summary: -*+ ?\w+: |\.(?:cc|cpp):\d+\] +Aborted at \d+ \(unix time\)",
)
_NEVER_WRITTEN_WORDS = ("Aborted at", "Traceback", "Summary:", "“")
_TITLED_FRAME = re.compile(r"^ *([^#\n]{1,120}[^#:|\]]) #\d (?:\(closed\) )?0x[0-9a-f]{8,16} in ")
_LABEL_OR_NOTHING = re.compile(r" *(?:\d{1,5}: +)?")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_NARROWEST_TERMINAL = 40


def looks_pasted(sample: bytes) -> bool:
    text = strip_escapes(sample.decode(errors="replace")).replace("\xa0", " ")
    # What a progress bar draws over is a line of its own.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    marks = [list(_LANDMARK.finditer(line)) for line in lines]
    return bool(
        _lost_breaks(lines, marks)
        or any(
            word in line and _NEVER_WRITTEN.search(line) for word in _NEVER_WRITTEN_WORDS for line in lines
        )
        or _is_escaped(text)
        or has_break_tags(text)
        or _has_titles(lines)
        or _is_fenced(lines, marks)
        or _has_margin(lines, marks)
        or _lost_indentation(lines, marks)
        or wrap_width(text.split("\n"))
    )


def begins_with_landmark(line: str) -> bool:
    label = _LABEL_OR_NOTHING.match(line)
    return _LANDMARK.match(line, label.end() if label else 0) is not None


def has_break_tags(text: str) -> bool:
    parts = BREAK_TAG.split(text)
    return len(parts) > max(2, text.count("\n") - 2) and any(map(begins_with_landmark, parts[1:]))


_Marks = Sequence[Sequence[re.Match[str]]]


def _lost_breaks(lines: Sequence[str], marks: _Marks) -> bool:
    joined = whole = 0
    for line, found in zip(lines, marks, strict=True):
        # A traceback inside a repr or JSON has `\n` for its breaks.
        kinds = Counter(mark.lastgroup or "" for mark in found) if "\\n " not in line else Counter()
        repeats = sum(count for kind, count in kinds.items() if count >= _FEWEST_REPEATS.get(kind, 3))
        joined += repeats
        whole += bool(found) and not repeats
        if len(lines) == 1 and (kinds["glog"] > 1 or (kinds["header"] and kinds["file"])):
            return True
    return joined > whole + (whole > 0) * 4


def _is_escaped(text: str) -> bool:
    if "&" not in text or not ESCAPED.search(text):
        return False
    return (
        ("<" not in text and '"' not in text)
        or text.count("&lt;module&gt;") > text.count("<module>")
        or text.count("&lt;std") > text.count("<std") + 1
    )


def _has_titles(lines: Sequence[str]) -> bool:
    frames = (_TITLED_FRAME.match(line) for line in lines if " #" in line)
    return len({_NOT_LETTERS.sub("", frame[1]) for frame in frames if frame}) > 1


def _is_fenced(lines: Sequence[str], marks: _Marks) -> bool:
    inside, fenced = False, 0
    for line, found in zip(lines, marks, strict=True):
        if FENCE.fullmatch(line):
            inside = not inside
        elif found and not inside:
            return False
        elif found:
            fenced += 1
    return fenced > 1 or (fenced == 1 and not inside)


def _has_margin(lines: Sequence[str], marks: _Marks) -> bool:
    """Quoted, bulleted or indented: nothing that belongs at the left edge is there."""
    shifted = 0
    for line, found in zip(lines, marks, strict=True):
        if not found:
            continue
        before = line[: found[0].start()]
        margin = MARGIN.match(line)
        if margin and _LABEL_OR_NOTHING.fullmatch(before, margin.end()):
            shifted += 1
        elif found[0].lastgroup in ("file", "frame") and not line.lstrip().startswith("#"):
            continue
        elif len(before) > 1 and before.isspace() and found[0].lastgroup != "dated":
            shifted += 1
        elif not margin and not line.startswith("  "):
            return False
    return shifted > 1


def _lost_indentation(lines: Sequence[str], marks: _Marks) -> bool:
    """Or Markdown took MPI's `<stdout>` for an HTML tag."""
    flush = indented = bare_tags = 0
    for line, found in zip(lines, marks, strict=True):
        for mark in found[:2]:
            if mark.lastgroup == "file":
                flush += mark.start() == 0
                indented += line[: mark.start()].endswith("  ")
            bare_tags += mark.lastgroup == "mpi" and mark.start() == 0 and mark[0].endswith(":")
    return (flush > 1 and not indented) or bare_tags > 2


def display_width(line: str) -> int:
    if line.isascii():
        return len(line)
    return len(line) + sum(unicodedata.east_asian_width(character) in "WF" for character in line)


def wrap_width(lines: Sequence[str]) -> int | None:
    """The width of the terminal that broke these lines: unlike lines end there, and none goes past it."""
    lines = [line.rstrip("\r") for line in lines]
    width = max((display_width(line) for line in lines if begins_with_landmark(line)), default=0)
    if width < _NARROWEST_TERMINAL or sum(len(line) > width for line in lines) > 2 + len(lines) // 20:
        return None
    wordings, continued, ended = set(), 0, 0
    for line, following in pairwise(lines):
        if display_width(line) == width and begins_with_landmark(line):
            if following.lstrip().startswith(INDENTED_IN_LOGS):
                continue  # It may be the message of a line that is all prefix.
            if begins_with_landmark(following) or not following:
                ended += 1
            else:
                continued += 1
                wordings.add(_NOT_LETTERS.sub("", line))
    return width if len(wordings) > 2 and continued > 2 * ended else None
