"""Paddle's blocks: C++ and Python call stacks, then an Error Message Summary."""

import re

from ..lines.line import Line
from ..stacks.frames import TOP_LEVEL, extend
from ..stacks.model import Frame
from .cursor import Cursor, indent_of, is_filler
from .model import Event
from .signals import name_signal

HEADING = re.compile(
    r"[\s#*-]*(C\+\+ Traceback \(most|C\+\+ Call ?[Ss]tacks?|PaddlePaddle Call Stacks|Python Call ?[Ss]tacks?"
    r"|Compile Traceback \(most|Error Message Summary)"
)
_LOCATION = re.compile(r"(?:\(at |at [\[(])\S{1,400}:\d+[\])]")
_TYPED = re.compile(r"\s*(?:[\w.]+: )?\([A-Z]\w+\) |\s*(?:[A-Z]\w+)?Error: ")
_GOES_ON = re.compile(
    r"\s*\[(?:Hint|operator|TimeInfo|SignalInfo)|nccl(?:\w+Error|Invalid)|Last error|CUDA kernel errors"
    r"|For debugging consider"
    r"|Compile with|Error\(s\) in|Parameter indices|\s*at \[\S{1,400}:\d+\]"
    r"|\[ERROR\] [\d:-]+ \(PID:|\[Error\]: |E[A-Z\d]\d{4}(?:\[PID: \d+\])?: "  # Ascend's explanations.
)
_NEW_BLOCK = re.compile(
    r'Traceback \(most|terminate called|File "|^\s*what\(\)|Exception in thread|^\s*@ +0x|frame #'
    r"|During handling of the above|The above exception was the direct"
)
_SIGNAL_NAMED = re.compile(
    r"FatalError: (?:`?([A-Za-z ]{1,60})`? is detected by the operating|A serious error \((.{1,60})\))"
)
SIGNAL_INFO = re.compile(
    r"(SIG[A-Z]+|Signal \d+) \(@0x\w+\) received by PID (\d{1,10})(?:[^;\]]{0,80}?from PID (\d{1,10})\b)?"
)
EPOCH = re.compile(r"Aborted at (\d{9,10}) |received at time=(\d{9,10})")
_OPERATOR = re.compile(r"\[operator <? ?(?!pd_kernel\.phi_kernel)([\w.]+) ?>? error\]")
_LONGEST_MESSAGE = 40


def operator_of(summary: str) -> str | None:
    """The operator that an error's message names as having failed."""
    found = _OPERATOR.search(summary)
    return found[1] if found else None


def take_message(cursor: Cursor, first: str) -> list[Line]:
    """The lines that go on with an error's message, which has no end mark."""
    unclosed = bool(_TYPED.match(first)) and not _LOCATION.search(first[-1000:])
    expecting = not first.partition(":")[2].strip() or first.rstrip().endswith(":")
    count, after_blank, paragraph = 0, False, False
    for ahead in range(_LONGEST_MESSAGE):
        line = cursor.peek(ahead)
        if (
            line is None
            or line.prefix.format
            or HEADING.match(line.message)
            or _NEW_BLOCK.search(line.message[:200])
        ):
            break
        if is_filler(line):
            after_blank, paragraph = True, False
            continue
        indented = indent_of(line) > 0 and not after_blank and "%|" not in line.message
        closes = unclosed and _LOCATION.search(line.message[-1000:])
        if (
            closes
            or _GOES_ON.match(line.message)
            or (ahead == count and (indented or paragraph))
            or expecting
        ):
            count, paragraph = ahead + 1, (expecting or paragraph) and ahead < 6
            unclosed = unclosed and not closes
            expecting, after_blank = line.message.rstrip() == "Last error:", False
        elif not unclosed or _TYPED.match(line.message):
            break
    return cursor.take(count)


def join_messages(first: str, rest: list[Line]) -> str:
    return "\n".join(
        [first.strip(), *(line.message.rstrip() for line in rest if line.message.strip())]
    ).strip()


def read_enforce(cursor: Cursor) -> Event:
    """From any of the headings, since a log may begin in mid-block."""
    event = Event(form="enforce", anchor=cursor.lines[cursor.at], handling="unsure")
    native: list[Frame] = []
    python: list[Frame] = []
    section, outermost_first, strays = "", False, 0
    line: Line | None = event.anchor
    while line is not None and strays < 4:
        if heading := HEADING.match(line.message):
            if heading[1].startswith("C++") and (native or section.startswith("C++")):
                break
            section = heading[1]
            outermost_first = outermost_first or section.startswith("C++ Traceback")
            if section == "Error Message Summary":
                _read_summary(cursor, event, line.message[heading.end() :].strip(":-* \t"))
                break
            if section.startswith("C++") and section.endswith("stacks"):
                _read_early_message(cursor, event)
                line = cursor.peek()
                continue
        elif frame := cursor.frames.read(line, "python"):
            python.append(frame)
            strays = 0
        elif not section.startswith(("Python", "Compile")) and (frame := cursor.frames.read(line, "paddle")):
            native.append(frame)
            strays = 0
        elif not is_filler(line) and "No stack trace" not in line.message:
            if _NEW_BLOCK.search(line.message[:200]) or (line.prefix.format and not _summary_is_near(cursor)):
                break
            strays += 1
            frames = python if section.startswith(("Python", "Compile")) else native
            if line.prefix.format or not frames:
                cursor.take()
                line = cursor.peek()
                continue
            frames[-1] = extend(frames[-1], line)
        event.lines += cursor.take()
        line = cursor.peek()
    if native:
        event.stacks.append(cursor.folder.fold(native[::-1] if outermost_first else native, "native"))
    if python:
        # Releases differ in the order, so the script's top level tells which end is which.
        innermost_first = python[-1].symbol == TOP_LEVEL != python[0].symbol
        event.stacks.append(cursor.folder.fold(python if innermost_first else python[::-1], "python"))
    return event


def _read_early_message(cursor: Cursor, event: Event) -> None:
    """Before 1.6 there is no summary: the message stands between this heading and the frames' own."""
    event.lines += cursor.take()
    for ahead in range(_LONGEST_MESSAGE):
        line = cursor.peek(ahead)
        if (
            line is None
            or line.prefix.format
            or cursor.frames.read(line, "paddle")
            or _NEW_BLOCK.search(line.message[:200])
        ):
            return
        if HEADING.match(line.message) or _LOCATION.search(line.message[-1000:]):
            message = cursor.take(ahead + (not HEADING.match(line.message)))
            event.lines += message
            event.summary, event.anchor = join_messages("", message), next(iter(message), event.anchor)
            return


def _summary_is_near(cursor: Cursor) -> bool:
    ahead = cursor.lines[cursor.at : cursor.at + 40]
    return any("Error Message Summary" in line.message for line in ahead)


def _read_summary(cursor: Cursor, event: Event, on_heading: str) -> None:
    (event.anchor,) = cursor.take()
    event.lines.append(event.anchor)
    first = on_heading
    if not first:
        fillers, first = cursor.next_text()
        if not first:
            return
        event.lines += cursor.take(fillers + 1)
        event.anchor = event.lines[-1]
    rest = take_message(cursor, first)
    event.lines += rest
    event.summary, event.handling = join_messages(first, rest), "uncaught"
    read_signal_details(event)


def read_signal_details(event: Event) -> None:
    if named := _SIGNAL_NAMED.search(event.summary):
        event.form, event.signal = "signal", name_signal(named[1] or named[2])
    if info := SIGNAL_INFO.search(event.summary):
        event.form, event.signal = "signal", name_signal(info[1].removeprefix("Signal "))
        event.pid = int(info[2])
        # For a real fault, that number is part of the address.
        event.sender = int(info[3]) if info[3] and event.signal in ("SIGTERM", "SIGABRT") else None
    if epoch := EPOCH.search(event.summary):
        event.epoch = int(epoch[1] or epoch[2])
