"""Observe whole files. Parsing is apart from observing, since only all the files together give the year."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...config.knowledge import Knowledge
from ...parsers.events.reading import Stream
from ...parsers.lines.excerpt import Excerpt
from .model import SeenLog
from .names import place_of, read_variables
from .times import DAY_SECONDS, UNDATED, seconds_of
from .tracks import observe_stream


@dataclass(frozen=True, eq=False)
class ParsedLog:
    excerpt: Excerpt
    outline: SeenLog
    """All but its tracks."""
    streams: Sequence[Stream]
    dated: float | None
    """A time from the file that has a year."""


def parse_log(excerpt: Excerpt, knowledge: Knowledge) -> ParsedLog:
    named = knowledge.file_names.match(excerpt.file, excerpt.lines[0].body if excerpt.lines else "")
    place, holds = place_of(excerpt, named), named.holds if named else "log"
    streams: Sequence[Stream] = ()
    if holds == "log":
        streams = knowledge.reader.read(excerpt, place.one_process)
    elif holds == "error":
        streams = knowledge.reader.read_error_file(excerpt)
    outline = SeenLog(
        file=excerpt.file,
        place=place,
        pasted=excerpt.pasted,
        is_record=holds == "error",
        is_side_file=holds not in ("log", "error"),
        variables=read_variables(excerpt, named, knowledge.launchers.values()) if named else {},
    )
    stamps = (line.prefix.stamp for stream in streams for line in reversed(stream.lines))
    dated = next((seconds_of(stamp, 0) for stamp in stamps if stamp and stamp.year), None)
    epoch = max((event.epoch or 0 for stream in streams for event in stream.events), default=0)
    return ParsedLog(excerpt, outline, streams, dated or epoch or None)


def find_anchors(logs: Sequence[ParsedLog]) -> list[float]:
    """For each log, a time near its own. To the day, so that a growing log changes no other's."""
    stamps = (line.prefix.stamp for log in logs for stream in log.streams for line in reversed(stream.lines))
    common = max((log.dated for log in logs if log.dated), default=None)
    common = common or next((seconds_of(stamp, UNDATED) for stamp in stamps if stamp), UNDATED)
    return [(log.dated or common) // DAY_SECONDS * DAY_SECONDS for log in logs]


def observe_log(log: ParsedLog, anchor: float, knowledge: Knowledge) -> SeenLog:
    tracks = [observe_stream(log.excerpt.file, stream, anchor, knowledge) for stream in log.streams]
    return replace(log.outline, tracks=tracks)
