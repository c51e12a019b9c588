"""How native code dies: `terminate called`, and glog's failed checks and signal dumps."""

import re

from ..lines.line import Line
from ..stacks.folding import Folder
from ..stacks.frames import FrameFormats
from ..stacks.model import Frame
from .cursor import Cursor
from .enforce import (
    EPOCH,
    HEADING,
    SIGNAL_INFO,
    join_messages,
    read_enforce,
    read_signal_details,
    take_message,
)
from .model import Event
from .signals import name_signal
from .threads import read_threads

TERMINATE = re.compile(r"\s*(?:terminate called |what\(\):|pure virtual method called)")
_WHAT = re.compile(r"\s*what\(\):\s*")
_ABSL_SIGNAL = re.compile(r"(SIG[A-Z]+) received at time=")
_DUMP_LINE = re.compile(
    r"[\s*]*(?:@ +(?:0x|\(nil)|Aborted at \d|PC: @|(?:SIG[A-Z]+|Signal \d+) (?:\(@|received at)"
    r"|Check failure stack"
    r"|Warning: PaddlePaddle catches a failure|You could check whether you killed|The detail failure signal)"
)


def read_terminate(cursor: Cursor) -> Event:
    event = Event(form="abort", anchor=cursor.lines[cursor.at], signal="SIGABRT")
    before = cursor.lines[cursor.at - 1] if cursor.at else None
    if before is not None and "raises a" in before.message and not event.anchor.skipped_before:
        event.intro, event.tid = before, before.prefix.tid
    event.lines += cursor.take()
    event.summary = event.anchor.message.strip()
    if not _WHAT.match(event.summary):
        # Threads that throw together tear each other's lines.
        for ahead in range(6):
            line = cursor.peek(ahead)
            if line is None or line.prefix.format or HEADING.match(line.message):
                break
            if _WHAT.match(line.message):
                event.lines += cursor.take(ahead + 1)
                event.anchor = line
                event.summary = f"{event.summary}\n{line.message.rstrip()}"
                break
    if what := _WHAT.match(event.anchor.message):
        rest = take_message(cursor, f"what: {event.anchor.message[what.end() :]}")
        event.lines += rest
        event.summary = join_messages(event.summary, rest)
    fillers, text = cursor.next_text()
    if HEADING.match(text) and event.summary.endswith(":"):
        start = cursor.at
        between = cursor.take(fillers)
        block = read_enforce(cursor)
        if block.signal:
            cursor.at = start
        else:
            event.lines += between + block.lines
            event.stacks += block.stacks
            if block.summary:
                event.summary, event.anchor = block.summary, block.anchor
    else:
        read_threads(cursor, event, patience=5 if "c10::" in event.summary else 0)
    return event


class GlogDumps:
    """Threads write their dumps line by line into one stream; glog's id pulls them apart."""

    def __init__(self, frames: FrameFormats, folder: Folder) -> None:
        self._frames = frames
        self._folder = folder
        self._open: dict[int | None, tuple[Event, list[Frame]]] = {}
        self._all: list[tuple[Event, list[Frame]]] = []

    def begin_check(self, event: Event) -> None:
        """A fatal line's frames follow it with no prefix."""
        self._open[None] = event, []
        self._all.append(self._open[None])

    def add(self, line: Line) -> Event | bool:
        """The event that this line begins; else whether it belongs to an earlier one."""
        text, tid = line.message, line.prefix.tid
        if not _DUMP_LINE.match(text):
            return False
        frame = self._frames.read(line, "glog")
        named = None if frame else SIGNAL_INFO.search(text) or _ABSL_SIGNAL.search(text)
        epoch = None if frame else EPOCH.search(text)
        event, frames = self._open.get(tid, (None, []))
        fresh = event is None or (line.skipped_before > 0 and frame is None)
        if event is not None and (named or epoch or "catches a failure" in text):
            fresh = fresh or bool(frames or event.signal or (epoch and event.epoch))
        if event is None or fresh:
            event, frames = self._open[tid] = (
                Event(form="signal", anchor=line, tid=tid, handling="unsure"),
                [],
            )
            self._all.append((event, frames))
        event.lines.append(line)
        if frame:
            frames.append(frame)
        if epoch:
            event.epoch = int(epoch[1] or epoch[2])
        if named:
            event.anchor, event.handling = line, "uncaught"
            event.summary, event.signal = (
                text.strip(" *").removesuffix("; stack trace:"),
                name_signal(named[1]),
            )
            read_signal_details(event)
        return event if fresh else True

    def finish(self) -> None:
        for event, frames in self._all:
            if frames:
                event.stacks.append(self._folder.fold(frames, "native"))
