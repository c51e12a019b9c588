"""Turn one stream's events and facts into observations, each with its place in time."""

import bisect
import itertools
import math
import re
from collections.abc import Iterator, Sequence

from ...config.knowledge import Knowledge
from ...config.steps import step_reader
from ...parsers.events.enforce import operator_of
from ...parsers.events.launchers import Launcher
from ...parsers.events.model import Event, Fact
from ...parsers.events.reading import Stream
from ...parsers.events.speakers import speaker_of
from ...parsers.lines.clock import ZONE_STEP_SECONDS, Stamp
from ...parsers.lines.formats import Level
from ...parsers.lines.line import Line
from . import errors
from .model import Claim, Origin, SeenError, SeenStep, Track
from .times import Interval, interval_of, read_stamp

_NO_SIGN_OF_LIFE = ("epilogue", "warning", "lag", "collective", "members")
_ZONE_SLACK_SECONDS = 90
_ZONES = range(-12 * 3600, 14 * 3600 + 1)
_LINES_OF_A_RECORD = 2
"""A launcher's message, or its word on whose error follows, can stand this far above the line that counts."""
_COMPLAINT = re.compile(r"(?i)\b(?:error|not found|cannot|can't|denied|failed|no such|invalid|unable)\b")


def observe_stream(file: str, stream: Stream, anchor: float, knowledge: Knowledge) -> Track:
    """`anchor` is a time near the file's, which gives its stamps their year."""
    return _StreamObserver(Origin(file, stream.tag), stream, anchor, knowledge).observe()


class _StreamObserver:
    def __init__(self, origin: Origin, stream: Stream, anchor: float, knowledge: Knowledge) -> None:
        self._origin, self._stream, self._anchor, self._knowledge = origin, stream, anchor, knowledge
        self._numbers = [line.number for line in stream.lines]
        self._intervals = [
            line.prefix.stamp and interval_of(line.prefix.stamp, anchor) for line in stream.lines
        ]
        timed = [(number, each) for number, each in zip(self._numbers, self._intervals, strict=True) if each]
        self._timed_numbers, self._timed = [number for number, _ in timed], [each for _, each in timed]
        self._in_events = {id(line) for event in stream.events for line in event.lines}
        self._fact_numbers = [fact.line.number for fact in stream.facts]
        self._of_launchers = {fact.line.number for fact in stream.facts if fact.statement.launcher}

    def observe(self) -> Track:
        stream = self._stream
        done = {fact.line.number for fact in stream.facts if fact.statement.says == "done"}
        return Track(
            origin=self._origin,
            lines=stream.lines,
            numbers=self._numbers,
            times=[each and each.earliest for each in self._intervals],
            output=[*itertools.accumulate(self._routine_lines())],
            errors=[self._error(event) for event in stream.events if event.stacks or event.first not in done],
            claims=[
                self._claim(fact) for fact in stream.facts if fact.statement.says not in ("epilogue", "quote")
            ],
            steps=[*self._steps()],
            zone=self._zone(),
        )

    def _around(self, first: int, last: int) -> Interval:
        """What has no time of its own lies between the timed lines around it."""
        before = bisect.bisect_left(self._timed_numbers, first)
        after = bisect.bisect_right(self._timed_numbers, last)
        earliest = self._timed[before - 1].earliest if before else -math.inf
        return Interval(
            earliest, max(earliest, self._timed[after].latest) if after < len(self._timed) else math.inf
        )

    def _when(self, stamp: Stamp | None, first: int, last: int) -> Interval:
        return interval_of(stamp, self._anchor) if stamp else self._around(first, last)

    def _lines_before(self, number: int) -> Sequence[Line]:
        place = bisect.bisect_left(self._numbers, number)
        return self._stream.lines[max(0, place - _LINES_OF_A_RECORD) : place]

    def _routine_lines(self) -> Iterator[int]:
        """For each line, how much output it stands for. An indented one only goes on with the line above."""
        mute = {fact.line.number for fact in self._stream.facts if fact.statement.says in _NO_SIGN_OF_LIFE}
        mute |= self._of_launchers
        for line in self._stream.lines:
            text = line.message
            is_routine = text.strip(" \t`-=*") and (line.prefix.format or not text.startswith(("  ", "\t")))
            yield line.skipped_before + bool(
                is_routine and id(line) not in self._in_events and line.number not in mute
            )

    def _steps(self) -> Iterator[SeenStep]:
        read = step_reader().last
        for line, interval in zip(self._stream.lines, self._intervals, strict=True):
            if id(line) not in self._in_events and (step := read(line.message)):
                number, speaker = line.number, speaker_of(line)
                yield SeenStep(
                    origin=self._origin,
                    line=line,
                    first=number,
                    last=number,
                    when=interval or self._around(number, number),
                    stamp=line.prefix.stamp,
                    speaker=step.rank if speaker is None else speaker,
                    step=step,
                )

    def _claim(self, fact: Fact) -> Claim:
        line, name = fact.line, fact.statement.launcher
        stamp = read_stamp(fact.fields.get("time", "")) or line.prefix.stamp
        complaint, is_worded = None, fact.statement.says in ("fault", "warning", "signalled")
        if fact.statement.says == "exit" and not line.skipped_before:
            before = self._lines_before(line.number)
            complaint = next(filter(self._is_complaint, before[-1:]), None)
            if (
                stamp is None
                and before
                and before[-1].prefix.level >= Level.ERROR
                and fact.statement.keeps_files
            ):
                stamp, complaint = before[-1].prefix.stamp, None  # The launcher's message began on that line.
        return Claim(
            origin=self._origin,
            line=line,
            first=line.number,
            last=line.number,
            when=self._when(stamp, line.number, line.number),
            stamp=stamp,
            speaker=speaker_of(line),
            statement=fact.statement,
            fields=fact.fields,
            launcher=(self._knowledge.launchers.get(name) or Launcher(name=name)) if name else None,
            words=errors.words_of(line.message, self._knowledge.boilerplate) if is_worded else "",
            complaint=complaint,
        )

    def _is_complaint(self, line: Line) -> bool:
        if id(line) in self._in_events or line.number in self._of_launchers:
            return False
        return line.prefix.level >= Level.ERROR or _COMPLAINT.search(line.message[:400]) is not None

    def _error(self, event: Event) -> SeenError:
        folder, intro = self._knowledge.reader.folder, event.intro
        announced = intro and event.handling != "unsure" and intro.prefix.level >= Level.WARNING
        stamp = (intro.prefix.stamp if intro and announced else None) or event.lines[0].prefix.stamp
        quote, fields = self._said_of(event)
        return SeenError(
            origin=self._origin,
            line=event.anchor,
            first=event.first,
            last=event.last,
            when=self._when(stamp, event.first, event.last),
            stamp=stamp,
            speaker=speaker_of(intro or event.lines[0]),
            event=event,
            meaning=errors.meaning_of(event),
            kind=errors.kind_of(event),
            site=errors.site_of(event, folder),
            fields=fields,
            is_quoted=quote or event.handling == "quoted",
            words=errors.words_of(event.summary, self._knowledge.boilerplate),
            operator=operator_of(event.summary),
            places=errors.places_of(event, folder),
            frame=errors.own_frame_of(event, folder),
        )

    def _said_of(self, event: Event) -> tuple[bool, dict[str, str]]:
        """Whether the error is quoted, and what the statements in it and just above it say of its writer."""
        above = [line.number for line in self._lines_before(event.first) if id(line) not in self._in_events]
        start = bisect.bisect_left(self._fact_numbers, min(above, default=event.first))
        is_quoted, fields = False, dict(event.fields)
        for fact in self._stream.facts[start : bisect.bisect_right(self._fact_numbers, event.last)]:
            says, number = fact.statement.says, fact.line.number
            if says == "quote" and number <= event.anchor.number:
                is_quoted = True
                fields |= fact.fields
            elif says in ("identity", "warning") and number >= event.first and not fact.statement.launcher:
                fields |= fact.fields
        return is_quoted, fields

    def _zone(self) -> float | None:
        """The least offset from UTC that puts no line before a signal later than the signal's own time."""
        signals = (event for event in self._stream.events if event.epoch)
        leads = (self._around(each.last + 1, each.last).earliest - (each.epoch or 0) for each in signals)
        lead = max(leads, default=-math.inf)
        if not math.isfinite(lead):
            return None
        zone = math.ceil((lead - _ZONE_SLACK_SECONDS) / ZONE_STEP_SECONDS) * ZONE_STEP_SECONDS
        return zone if zone in _ZONES else None
