"""Python tracebacks, with their chains and the tracebacks that their messages hold."""

import re

from ..lines.formats import Level
from ..lines.line import Line
from ..stacks.frames import extend
from ..stacks.model import Frame
from .cursor import Cursor, indent_of, is_filler
from .enforce import HEADING, join_messages, read_enforce, take_message
from .model import Event, Handling
from .styled_frames import is_styled, read_styled_frames, take_wrapped

HEADER = re.compile(
    r"[\s|+╭─-]*(?:Original |Exception Group |(?P<name>[A-Z]\w{2,60}) {2,})?"
    r"Traceback \(most recent call last\)"
)
"""IPython puts the exception's name before it."""
EXCEPTION = re.compile(
    r"[\s|]*(?:[A-Za-z_]\w{0,60}\.){0,12}(?:\w{0,60}(?:Error|Exception|Interrupt|Exit|NotMet|Timeout|Expired)"
    r"|StopIteration|Empty|error)(?::|\s*$)"
)
_ANY_EXCEPTION = re.compile(r"[\s|]*[A-Za-z_][\w.<>]{0,200}(?::(?: |$)|\s*$)")
CLASS_NAME = re.compile(r"[\s|]*(?:(?:[\w<>]{1,60}\.){1,12}[A-Z]|[A-Z][a-z]{0,40}[A-Z])\w{0,60}(?::|\s*$)")
_CHAIN = ("During handling of the above exception", "The above exception was the direct cause")
_WRAPS = re.compile(
    r"with message:|Caught \w+ in |following error:|RemoteTraceback|RayTaskError|sub-exception"
)
_HOLDS_TRACEBACK = re.compile(r"[\w.]+:(?: Traceback \(most recent call last\):)?$")
"""Older PyTorch raises a worker's error anew, with the worker's traceback as the whole message."""
_SURVIVED = re.compile(r"Exception in thread |Process [\w:-]+:\s*$")
_TORN = re.compile(r'^[\s~]*\^|File "[^"]+", line \d')
"""What is left of frames that several processes wrote at once."""
_ESCAPED = re.compile(r"KeyError: ['\"]DataLoader worker.{0,60} with message:\\n")
_ENTRY_POINTS = ("<module>", "_run_module_as_main")
_MOST_LINKS, MOST_FOREIGN_LINES = 50, 64


def read_traceback(cursor: Cursor) -> Event:
    """From the header, or from a frame if the header is lost."""
    start = cursor.lines[cursor.at]
    before = cursor.lines[cursor.at - 1] if cursor.at and not start.skipped_before else None
    event = Event(form="traceback", anchor=start)
    messages: list[str] = []
    outermost = None
    for link in range(_MOST_LINKS):
        frames = _read_link(cursor, event)
        if frames and (link == 0 or not _wraps(messages[-1])):
            outermost = frames[0]
        messages.append(event.summary)
        fillers, text = cursor.next_text()
        if text.startswith(_CHAIN):
            event.lines += cursor.take(fillers + 1)
            fillers, text = cursor.next_text()
        elif _HOLDS_TRACEBACK.match(event.summary):
            if fillers:
                break
            if event.summary.endswith("last):") and text.startswith('File "'):
                continue
        elif not _wraps(event.summary):
            break
        elif text.startswith('File "') and not fillers:
            continue
        if not HEADER.match(text):
            break
        event.lines += cursor.take(fillers)
    event.summary = event.summary or next(filter(None, reversed(messages)), "")
    others = (each for each in messages if each != event.summary and not _HOLDS_TRACEBACK.match(each))
    event.earlier = "\n".join(filter(None, others))
    _judge_handling(event, start, before, outermost)
    if event.handling == "unsure" and any("print_stack(" in line.message for line in event.lines[-3:]):
        event.summary, event.stacks = "", []  # Frames that a script printed on its way, with no error.
    return event


def _wraps(message: str) -> bool:
    """Whether a traceback that follows this message is part of it."""
    return bool(message.endswith(":") or _WRAPS.search(message) or _HOLDS_TRACEBACK.match(message))


def _unescape(message: str) -> str:
    """A KeyError prints its message as a literal, so a worker's whole traceback comes on one line."""
    if not _ESCAPED.match(message):
        return message
    last = message.rstrip()[:-1].removesuffix("\\n").rpartition("\\n")[2]
    return last.replace("\\'", "'") if EXCEPTION.match(last) else message


def _judge_handling(event: Event, start: Line, before: Line | None, outermost: Frame | None) -> None:
    from_top = outermost is not None and outermost.symbol in _ENTRY_POINTS
    handling: Handling = "uncaught" if from_top else "logged"
    if before is not None and _SURVIVED.match(before.message):
        handling, event.intro = "thread", before
        event.lines.insert(0, before)
    elif before is not None and before.message.strip().startswith("traceback :"):
        handling = "quoted"
    elif not EXCEPTION.match(event.summary) and not HEADER.match(start.message):
        handling = "unsure"
    elif start.prefix.format:
        event.intro = start
    elif before is not None and _announces(before, start, from_top):
        event.intro = before
    if handling == "logged" and not HEADER.match(start.message):
        handling = "uncaught"  # Its outer frames are lost.
    event.handling = handling


def _announces(before: Line, start: Line, from_top: bool) -> bool:
    """Whether the line before a traceback is about it, as a step's line or glog's is not."""
    if before.number == start.number or not before.prefix.format:
        return before.number == start.number or not from_top
    least = Level.ERROR if from_top else Level.WARNING
    return before.prefix.format not in ("glog", "c10") and before.prefix.level >= least


def _read_link(cursor: Cursor, event: Event) -> list[Frame]:
    event.summary = ""
    (start,) = cursor.take()
    event.lines.append(start)
    header = HEADER.match(start.message)
    frames = [] if header else [*filter(None, [cursor.frames.read(start, "python")])]
    if header and is_styled(cursor, behind := start._replace(message=start.message[header.end() :])):
        event.summary = header["name"] or ""
        line = read_styled_frames(cursor, event, frames, behind, _ANY_EXCEPTION)
    else:
        line = _read_frames(cursor, event, frames)
    if frames:
        event.stacks.insert(0, cursor.folder.fold(frames[::-1], "python"))
    if line is not None:
        event.lines += cursor.take()
        event.anchor = line
        rest = take_wrapped(cursor, line) if "─" in start.message else []
        event.lines += rest
        first = "".join(each.message for each in (line, *rest))
        _read_message(cursor, event, _unescape(first.strip(" \t|")))
    return frames


def _read_frames(cursor: Cursor, event: Event, frames: list[Frame]) -> Line | None:
    """Adds to `frames`, and returns the exception's line, which it does not take."""
    logged = bool(event.lines[-1].prefix.format)
    frame_indent, strays, passed = indent_of(event.lines[-1]), 0, 0
    while (line := cursor.peek()) is not None and strays < 6:
        text = line.message
        if frame := cursor.frames.read(line, "python"):
            frames.append(frame)
            frame_indent, strays, passed = indent_of(line), 0, 0
        elif HEADER.match(text) or HEADING.match(text) or _SURVIVED.match(text):
            break
        elif line.prefix.format and not logged:
            strays, passed = strays + 1, passed + 1
            cursor.take()
            continue
        elif frames and indent_of(line) > frame_indent:
            frames[-1] = extend(frames[-1], line)
        elif EXCEPTION.match(text) or (
            frames and indent_of(line) <= frame_indent - 2 and _ends_frames(cursor, line)
        ):
            return line
        elif not is_filler(line):
            strays += 1
            if frames:
                frames[-1] = extend(frames[-1], line)
        event.lines += cursor.take()
        passed = 0
    cursor.at -= passed
    return None


def _ends_frames(cursor: Cursor, line: Line) -> bool:
    """Whether a line that names no known exception is the message, and not another writer's."""
    if is_filler(line) or _TORN.search(line.message[:1000]):
        return False
    # The less it looks like an exception, the further off the rest of the traceback may prove it none.
    names_a_class, first_word = CLASS_NAME.match(line.message), line.message.split()[:1]
    for ahead in range(1, 2 if names_a_class else MOST_FOREIGN_LINES):
        if (later := cursor.peek(ahead)) is None or HEADER.match(later.message):
            break
        if ahead == 1 and not names_a_class and later.message.split()[:1] == first_word:
            return False  # One of a run of alike lines.
        frame = cursor.frames.read(later, "python")
        if EXCEPTION.match(later.message) or (frame and frame.symbol not in _ENTRY_POINTS):
            return False
    return bool(_ANY_EXCEPTION.match(line.message)) or "%|" not in line.message


def _read_message(cursor: Cursor, event: Event, first: str) -> None:
    if first.endswith(("In user code:", "In transformed code:")):
        fillers, text = cursor.next_text()
        if text.startswith('File "'):
            event.lines += cursor.take(fillers)
            first = _read_user_code(cursor, event) or first
    # An exception with no message is printed without a colon.
    bare = first.replace(".", "").isidentifier()
    rest = [] if bare or "ChildFailedError" in first[:100] else take_message(cursor, first)
    event.lines += rest
    event.summary = join_messages(first, rest)
    fillers, text = cursor.next_text()
    if HEADING.match(text) and (event.summary.endswith(":") or "callstacks" in text.lower().replace(" ", "")):
        start = cursor.at
        between = cursor.take(fillers)
        block = read_enforce(cursor)
        if block.signal:
            cursor.at = start
            return
        event.lines += between + block.lines
        event.stacks += block.stacks
        if block.summary and block.handling == "unsure":
            event.summary += f"\n{block.summary}"  # It is no summary, and adds to the exception's line.
        elif block.summary:
            event.summary, event.anchor = block.summary, block.anchor


def _read_user_code(cursor: Cursor, event: Event) -> str | None:
    """A static graph's error shows where the operator was built, and then the real message."""
    frames: list[Frame] = []
    message = None
    while (line := cursor.peek()) is not None and not line.prefix.format and not HEADING.match(line.message):
        if frame := cursor.frames.read(line, "python"):
            frames.append(frame)
        elif EXCEPTION.match(line.message):
            event.anchor, message = line, line.message.strip()
        elif frames and not is_filler(line):
            if len(frames[-1].lines) > 12:
                break
            frames[-1] = extend(frames[-1], line)
        event.lines += cursor.take()
        if message:
            break
    event.stacks.append(cursor.folder.fold(frames[::-1], "python"))
    return message
