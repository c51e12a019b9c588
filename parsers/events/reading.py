"""Read an excerpt into streams of events and facts."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..lines.excerpt import Excerpt, Marker
from ..lines.formats import FormatSet, Level
from ..lines.line import Line
from ..lines.prefix import UNTAGGED, Prefix, Tag
from ..stacks.folding import Folder
from ..stacks.frames import FrameFormats
from .aborts import TERMINATE, GlogDumps, read_terminate
from .cursor import Cursor
from .enforce import HEADING, join_messages, read_enforce, read_signal_details, take_message
from .model import SUMMARY_LIMIT, Event, Fact, read_field
from .patterns import Fields, Pattern, PatternSet, Signature, Statement
from .signals import name_signal
from .threads import DUMP_START, read_dump, read_threads
from .torn import mend_torn
from .tracebacks import EXCEPTION, HEADER, read_traceback
from .untangling import untangle

_BLOCK_TEXTS = (
    "(most recent call ", "Call Stacks", "Error Message Summary", "terminate called", "what():",
    "(unix time)", "received by PID", "received at time=", "Check fail", "(LWP ", "#0  ", "#0 0x",
    "Python v", ", in <module>",
)  # fmt: skip
_NAN_TEXTS = (
    "loss: nan", "loss=nan", "loss = nan", "loss nan", "loss:nan", "loss: inf", "loss=inf", "Loss: nan",
    "Loss nan", "ost nan", ": nan", "= nan", "'nan'", "[nan]", ": NaN", "=NaN", ": NAN", "-nan",
)  # fmt: skip
BLOCK_MARKERS = (
    *(Marker(text, opens_block=True) for text in _BLOCK_TEXTS),
    *(Marker(text) for text in ("Error: ", "CRITICAL", "FATAL", *_NAN_TEXTS)),
)
_PASSED_ON = ("victim", "stopped", "interrupted")
_MAY_BEGIN = re.compile(r'[\s|+*#-]*(?:[A-Za-z_][\w.]*(?::|$)|[TCPEOStwp0╭─]|File "|\w+ {2,}Traceback)')


Candidates = Mapping[str, Sequence[Pattern]]


@dataclass(frozen=True, eq=False)
class Stream:
    """The lines of one file that have one tag, and what they hold."""

    tag: Tag
    lines: Sequence[Line]
    events: Sequence[Event]
    facts: Sequence[Fact]


@dataclass(frozen=True)
class EventReader:
    formats: FormatSet
    patterns: PatternSet
    frames: FrameFormats
    folder: Folder

    def read(self, excerpt: Excerpt, one_process: bool = False) -> list[Stream]:
        """`one_process`: the file is one process's, so a tag on some of its lines starts no other stream."""
        by_tag: defaultdict[Tag, list[Line]] = defaultdict(list)
        lines = untangle(excerpt, self.formats)
        for line in lines:
            by_tag[UNTAGGED if one_process else line.prefix.tag].append(line)
        candidates = self.patterns.candidates([line.message for line in lines])
        return [self._read_stream(tag, own, candidates) for tag, own in by_tag.items()]

    def _read_stream(self, tag: Tag, lines: list[Line], candidates: Candidates) -> Stream:
        facts = _read_facts(lines, candidates)
        stated = {id(fact.line) for fact in facts if fact.statement.launcher}
        cursor, dumps = Cursor(lines, self.frames, self.folder), GlogDumps(self.frames, self.folder)
        events = []
        while (start := cursor.at) < len(lines):
            line = lines[start]
            if begun := dumps.add(line):
                events += [begun] if isinstance(begun, Event) else []
            elif id(line) not in stated:
                event = _read_block(cursor) or _read_lone_line(
                    cursor, candidates.get(line.message, ()), dumps
                )
                events += [event] if event else []
            cursor.at = max(cursor.at, start + 1)
        dumps.finish()
        mend_torn(events, lines, self._is_relay)
        return Stream(
            tag, lines, [self._classify(each) for each in events if each.summary or each.stacks], facts
        )

    def _is_relay(self, message: str) -> bool:
        found = self.patterns.classify(message[:SUMMARY_LIMIT])
        return found is not None and found[0].role == "launcher"

    def _classify(self, event: Event) -> Event:
        event.summary = event.summary[:SUMMARY_LIMIT]
        signs = (self.patterns.classify(text[:1000]) for text in _origins(event))
        harmless = next((each for each in signs if each and each[0].role == "harmless"), None)
        found = self.patterns.classify(event.summary) if event.signature is None and event.summary else None
        if harmless and event.handling != "uncaught":
            found = harmless
        elif event.earlier and (found is None or (found[0].role == "cause" and not found[0].kind)):
            earlier = self.patterns.classify(event.earlier[:SUMMARY_LIMIT])
            # What a handler raises on top of an interrupt or a lost peer still comes of that.
            if earlier and earlier[0].role in _PASSED_ON + (() if found else ("cause", "either", "symptom")):
                found = earlier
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

    def read_error_file(self, excerpt: Excerpt) -> list[Stream]:
        """Read a launcher's record of an exception: JSON that holds the traceback and its time."""
        try:
            record = json.loads("".join(line.body for line in excerpt.lines))
            inner = record["message"]
            details = inner["extraInfo"] if isinstance(inner, dict) else record
            message = str(inner["message"] if isinstance(inner, dict) else inner)
            text, epoch = str(details.get("py_callstack") or message), int(details["timestamp"])
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
            return []
        lines = [Line(1, Prefix(), each, each) for each in text.split("\n")]
        events = self._read_stream(UNTAGGED, lines, {}).events or [
            self._classify(Event(form="line", anchor=lines[0], lines=lines[:1], summary=message))
        ]
        for event in events:
            event.epoch, event.handling = epoch if 0 < epoch < 10**10 else None, "uncaught"
        return [Stream(UNTAGGED, lines, events, ())]


def _origins(event: Event) -> Iterator[str]:
    """The line that announces an error, and the outermost frame that is not a thread's own."""
    if event.intro:
        yield event.intro.message
    if event.form == "traceback" and event.handling != "uncaught":
        frames = (line.message for line in event.lines if line.message.lstrip().startswith('File "'))
        yield next((text for text in frames if 'threading.py"' not in text), "")


def _read_facts(lines: list[Line], candidates: Candidates) -> list[Fact]:
    """The statements that the lines match. What a wrapper has added to a line's end is cut off in `lines`."""
    facts = []
    for place, line in enumerate(lines):
        for statement in candidates.get(line.message, ()):
            if not isinstance(statement, Statement):
                continue
            seen = lines[max(0, place - statement.lines_before) : place + statement.lines]
            fields = statement.search(" ".join(each.message for each in seen))
            if fields is not None and statement.says == "suffix":
                lines[place] = line._replace(message=line.message.removesuffix(fields.get("suffix", "")))
            elif fields is not None:
                facts.append(Fact(statement, line, fields))
    return facts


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


def _read_lone_line(cursor: Cursor, candidates: Sequence[Pattern], dumps: GlogDumps) -> Event | None:
    """An error that is one line: a known one, a logger's fatal one, or an exception with no traceback."""
    line = cursor.lines[cursor.at]
    is_fatal = line.prefix.level == Level.FATAL
    raised = not line.prefix.format and ": " in line.message and line.message[0] != " "
    raised = raised and EXCEPTION.match(line.message) is not None
    if not (candidates or is_fatal or raised):
        return None
    event = Event(form="line", anchor=line, summary=line.message.strip(), tid=line.prefix.tid)
    for signature in candidates:
        if isinstance(signature, Signature) and (fields := signature.search(line.message)) is not None:
            event.signature, event.fields = signature, fields
            event.signal, event.pid = name_signal(fields.get("signal")), read_field(fields, "pid")
            break
    aborts = is_fatal and line.prefix.format in ("glog", "c10")
    announces = (following := cursor.peek(1)) is not None and HEADER.match(following.message)
    if not (aborts or raised or event.signature or (is_fatal and not announces)):
        return None
    event.lines += cursor.take()
    if aborts:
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
