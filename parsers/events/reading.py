"""Read an excerpt into streams of events, facts and progress."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..lines.excerpt import Excerpt, Marker
from ..lines.formats import FormatSet, Level
from ..lines.line import Line
from ..lines.prefix import Prefix, Tag
from ..stacks.folding import Folder
from ..stacks.frames import FrameFormats
from .aborts import TERMINATE, GlogDumps, read_terminate
from .cursor import Cursor
from .enforce import HEADING, join_messages, read_enforce, read_signal_details, take_message
from .model import SUMMARY_LIMIT, Event, Fact, read_field
from .patterns import Fields, Pattern, PatternSet, Signature, Statement
from .progress import NAN_TEXTS, Progress, read_progress
from .signals import name_signal
from .threads import DUMP_START, read_dump, read_threads
from .tracebacks import EXCEPTION, HEADER, read_traceback
from .untangling import untangle

_BLOCK_TEXTS = (
    "(most recent call ", "Call Stacks", "Error Message Summary", "terminate called", "what():",
    "(unix time)", "received by PID", "received at time=", "Check fail", "(LWP ", "#0  ", "#0 0x",
    "Python v", ", in <module>",
)  # fmt: skip
BLOCK_MARKERS = (
    *(Marker(text, opens_block=True) for text in _BLOCK_TEXTS),
    *(Marker(text) for text in ("Error: ", *NAN_TEXTS)),
)
_MAY_BEGIN = re.compile(r'[\s|+*#-]*(?:[A-Za-z_][\w.]*(?::|$)|[TCPEOStwp0╭─]|File "|\w+ {2,}Traceback)')


@dataclass(eq=False)
class Stream:
    tag: Tag
    lines: list[Line]
    events: list[Event] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    progress: list[Progress] = field(default_factory=list)


@dataclass(frozen=True)
class EventReader:
    formats: FormatSet
    patterns: PatternSet
    frames: FrameFormats
    folder: Folder

    def read(self, excerpt: Excerpt, one_process: bool = False) -> list[Stream]:
        """`one_process`: the file is one process's, so a tag on some of its lines starts no other stream."""
        if excerpt.file.endswith("error.json"):
            return self._read_error_file(excerpt)
        streams: dict[Tag, Stream] = {}
        lines = untangle(excerpt, self.formats)
        for line in lines:
            tag = Tag() if one_process else line.prefix.tag
            if tag not in streams:
                streams[tag] = Stream(tag, [])
            streams[tag].lines.append(line)
        for stream in streams.values():
            self._read_stream(stream)
        return list(streams.values())

    def _read_stream(self, stream: Stream) -> None:
        candidates = self.patterns.candidates([line.message for line in stream.lines])
        stream.facts += _read_facts(stream.lines, candidates)
        stated = {id(fact.line) for fact in stream.facts if fact.statement.launcher}
        cursor, dumps = Cursor(stream.lines, self.frames, self.folder), GlogDumps(self.frames, self.folder)
        events = []
        while (start := cursor.at) < len(stream.lines):
            line = stream.lines[start]
            if begun := dumps.add(line):
                events += [begun] if isinstance(begun, Event) else []
                cursor.take()
            elif id(line) in stated:
                cursor.take()
            elif event := _read_block(cursor) or _read_lone_line(cursor, candidates.get(start, []), dumps):
                events.append(event)
            else:
                stream.progress += filter(None, [read_progress(line)])
                cursor.take()
            cursor.at = max(cursor.at, start + 1)
        dumps.finish()
        stream.events = [self._classify(event) for event in events if event.summary or event.stacks]

    def _classify(self, event: Event) -> Event:
        event.summary = event.summary[:SUMMARY_LIMIT]
        signs = (self.patterns.classify(text[:1000]) for text in _origins(event))
        harmless = next((each for each in signs if each and each[0].role == "harmless"), None)
        found = self.patterns.classify(event.summary) if event.signature is None and event.summary else None
        if harmless and event.handling != "uncaught":
            found = harmless
        elif found is None and event.earlier:
            found = self.patterns.classify(event.earlier[:SUMMARY_LIMIT])
            # What a handler raises on top of an interrupt or a lost peer still comes of that.
            if found and found[0].role in ("launcher", "harmless"):
                found = None
        elif found is None and not event.summary and event.form == "traceback":
            found = self._launcher_among_frames(event)
        if found:
            event.signature, event.fields = found
        return event

    def _launcher_among_frames(self, event: Event) -> tuple[Signature, Fields] | None:
        """A traceback that is cut short has only its frames to say whose it is."""
        places = [frame.location for stack in event.stacks for frame in stack.frames[-4:]]
        signs = filter(None, map(self.patterns.classify, places))
        return next((each for each in signs if each[0].role == "launcher"), None)

    def _read_error_file(self, excerpt: Excerpt) -> list[Stream]:
        """torchrun's record of an exception: JSON that holds the traceback and its time."""
        try:
            record = json.loads("".join(line.body for line in excerpt.lines))
            inner = record["message"]
            details = inner["extraInfo"] if isinstance(inner, dict) else record
            message = str(inner["message"] if isinstance(inner, dict) else inner)
            text, epoch = str(details.get("py_callstack") or message), int(details["timestamp"])
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
            return []
        stream = Stream(Tag(), [Line(1, Prefix(), each, each) for each in text.split("\n")])
        self._read_stream(stream)
        if not stream.events:
            first = stream.lines[0]
            stream.events = [self._classify(Event(form="line", anchor=first, lines=[first], summary=message))]
        for event in stream.events:
            event.epoch, event.handling = epoch if 0 < epoch < 10**10 else None, "uncaught"
        return [stream]


def _origins(event: Event) -> Iterator[str]:
    """The line that announces an error, and the outermost frame that is not a thread's own."""
    if event.intro:
        yield event.intro.message
    if event.form == "traceback" and event.handling != "uncaught":
        frames = (line.message for line in event.lines if line.message.lstrip().startswith('File "'))
        yield next((text for text in frames if 'threading.py"' not in text), "")


def _read_facts(lines: list[Line], candidates: dict[int, list[Pattern]]) -> Iterator[Fact]:
    for place in sorted(candidates):
        for statement in candidates[place]:
            if isinstance(statement, Statement):
                text = " ".join(line.message for line in lines[place : place + statement.lines])
                if (fields := statement.search(text)) is not None:
                    yield Fact(statement, lines[place], fields)


def _read_block(cursor: Cursor) -> Event | None:
    line = cursor.lines[cursor.at]
    text = line.message
    if not _MAY_BEGIN.match(text, 0, 300):
        return None
    if HEADING.match(text):
        return read_enforce(cursor)
    if HEADER.match(text) or (
        cursor.frames.read(line, "python") and not re.search(r"line \d+ in ", text[:1100])
    ):
        return read_traceback(cursor)
    if TERMINATE.match(text):
        return read_terminate(cursor)
    if DUMP_START.match(text):
        return read_dump(cursor)
    return None


def _read_lone_line(cursor: Cursor, candidates: list[Pattern], dumps: GlogDumps) -> Event | None:
    """An error that is one line: a known one, a fatal one of glog's, or an exception with no traceback."""
    line = cursor.lines[cursor.at]
    event = Event(form="line", anchor=line, summary=line.message.strip(), tid=line.prefix.tid)
    for signature in candidates:
        if isinstance(signature, Signature) and (fields := signature.search(line.message)) is not None:
            event.signature, event.fields = signature, fields
            event.signal, event.pid = name_signal(fields.get("signal")), read_field(fields, "pid")
            break
    fatal = line.prefix.level == Level.FATAL and line.prefix.format in ("glog", "c10")
    raised = (
        not line.prefix.format
        and ": " in line.message
        and EXCEPTION.match(line.message)
        and line.message[0] != " "
    )
    if not (fatal or raised or event.signature):
        return None
    event.lines += cursor.take()
    if fatal:
        event.form, event.signal = "abort", "SIGABRT"
        dumps.begin_check(event)
    elif event.signature is None:
        event.handling = "unsure"
        rest = take_message(cursor, line.message)
        event.lines += rest
        event.summary = join_messages(line.message, rest)
        read_signal_details(event)
        if event.signal:
            event.handling = "uncaught"
    else:
        event.form = "signal" if event.signal else "line"
        read_threads(cursor, event, patience=8 if event.signal else 1)
    return event
