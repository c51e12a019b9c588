"""Stacks of whole processes, innermost frame first: gdb, py-spy, faulthandler, c10 and glibc."""

import re

from ..lines.line import Line
from ..stacks.frames import extend
from ..stacks.model import Frame, Language
from .cursor import Cursor, indent_of, is_filler
from .enforce import HEADING
from .model import Event

DUMP_START = re.compile(
    r"Process \d+: \S|Thread \d+ \((?:Thread|LWP|process|idle|active)|(?:Current t"
    r"|T)hread 0x\w+ .{0,80}?\(most recent call first"
    r"|Stack \(most recent call first|\s*#0 +\S.{0,2000}?\(|Timeout \(\d+:\d\d:\d\d"
)
_THREAD = re.compile(
    r"\s*(?:Current t|T)hread (?:\d+|0x\w+)\b|Stack \(most recent call first|Exception raised from "
)
_PY_SPY_THREAD = re.compile(r'\s*Thread (?:\d+|0x\w+)(?: \((?:idle|active|gil|active\+gil)\)|: "|$)')
_PROCESS = re.compile(r"Process (\d{1,10}): \S|Attaching to process (\d{1,10})")
_PID = re.compile(r"Thread 1 \(.{0,40}?(?:LWP|process) (\d{1,10})|\[Inferior \d+ \(process (\d{1,10})\)")
_MAIN = re.compile(r'Current thread|Thread 1 \(|"MainThread"')
_TRIMMINGS = re.compile(
    r"Extension modules:|\[Inferior|Backtrace stopped|<omitting|\s*<no Python frame|Python v\d"
    r"|.{0,80}End of error message"
)
_OTHER_BLOCK = re.compile(
    r"Traceback \(most|terminate called|Fatal Python error|Caught signal|Process received signal"
)
_MOST_STRAYS = 8


def read_threads(cursor: Cursor, event: Event, patience: int = _MOST_STRAYS) -> None:
    """Add the stacks that follow to the event, the crashing or main thread's first.

    `patience` is how many other lines may come before the first frame.
    """
    threads: list[tuple[Line | None, Language, list[Frame]]] = []
    header: Line | None = None
    frames: list[Frame] = []
    ahead = strays = 0
    while (line := cursor.peek(ahead) if event.lines or ahead else cursor.lines[cursor.at]) is not None:
        text, ahead = line.message, ahead + 1
        process = _PROCESS.match(text)
        if _OTHER_BLOCK.search(text[:100]) or HEADING.match(text) or (process and threads):
            break
        if pid := process or _PID.match(text):
            event.pid = event.pid or int(pid[1] or pid[2])
        frame, language = _read_frame(cursor, line, header)
        if frame is not None:
            if not frames or (text.lstrip().startswith(("#0 ", "frame #0:"))):
                frames = []
                threads.append((header, language, frames))
            frames.append(frame)
        elif _THREAD.match(text):
            header, frames = line, []
        elif ahead == 1 and frames and indent_of(line) and not is_filler(line):
            frames[-1] = extend(frames[-1], line)
        elif not (process or _TRIMMINGS.match(text)):
            strays += 1
            if strays > (_MOST_STRAYS if threads else patience) or (line.prefix.format and threads):
                break
            continue
        event.lines += [each for each in cursor.take(ahead) if each is line or not each.prefix.format]
        ahead = strays = 0
    if threads and not any(header and _MAIN.search(header.message) for header, _, _ in threads):
        threads.sort(key=lambda thread: thread[2][-1].symbol != "<module>")
    threads.sort(key=lambda thread: not (thread[0] and _MAIN.search(thread[0].message)))
    event.stacks += [cursor.folder.fold(frames, language) for _, language, frames in threads]


def _read_frame(cursor: Cursor, line: Line, header: Line | None) -> tuple[Frame | None, Language]:
    if header is not None and _PY_SPY_THREAD.match(header.message):
        return cursor.frames.read(line, "py-spy"), "python"
    if (
        header is not None
        and "most recent call first" in header.message
        and (frame := cursor.frames.read(line, "python"))
    ):
        return frame, "python"
    return cursor.frames.read(line, "gdb", "library"), "native"


def read_dump(cursor: Cursor) -> Event:
    start = cursor.at
    event = Event(form="dump", anchor=cursor.lines[start])
    read_threads(cursor, event)
    if cursor.at == start:
        event.lines += cursor.take()
    if event.stacks and event.stacks[0].shown:
        telling = event.stacks[0].shown[0].lines[0]
        event.anchor = next(line for line in event.lines if line.number == telling)
    return event
