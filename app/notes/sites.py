"""The places in the judged attempt where a note can match, and how each bears on the verdict."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ..config.steps import step_reader
from ..diagnosis.model import Diagnosis, Identity, Incident
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.line import Line
from ..parsers.lines.prefix import Tag
from ..parsers.stacks.model import Stack

_REACH = 120
"""How many lines of its stream may lie between a failure and a line that bears on it."""
_LAST_LINES = 3
_GOES_ON = re.compile(r"(?i)retry|try(?:ing)? again|fall(?:ing)? ?back|ignor(?:ed|ing)|skip(?:ped|ping)")
"""The line says that the job goes on. Had that failed too, the job's own error would say so."""


class Bearing(IntEnum):
    """From the most telling to the least."""

    FIRST_FAILURE = 0
    OTHER_CAUSE = 1
    UNATTRIBUTED = 2
    CONSEQUENCE = 3
    OUTLIVED = 4


class MatchSite(NamedTuple):
    """An incident, or one line outside all incidents."""

    identity: Identity
    file: str
    line: int
    bearing: Bearing
    texts: Sequence[tuple[int, str]]
    """Its lines by number, but for frames, whose source text is no message."""
    stacks: tuple[Stack, ...] = ()
    signal: str | None = None
    at_end: bool = False
    stopped: bool = False
    summary: str | None = None
    """None for a line outside all incidents."""


def in_attempt(excerpt: Excerpt, diagnosis: Diagnosis) -> Excerpt:
    span = diagnosis.attempt_lines.get(excerpt.file)
    if span is None:
        return excerpt
    start, stop = (
        bisect_left(excerpt.lines, end, key=lambda line: line.number) for end in (span.start, span.stop)
    )
    return replace(excerpt, lines=excerpt.lines[start:stop])


def _is_step(line: Line) -> bool:
    return step_reader().last(line.message) is not None


def _within_reach(lines: Sequence[Line], start: int, step: int, taken: Mapping[int, object]) -> Iterator[int]:
    """Places from `start` on, until training is seen to go on. The step that ends the walk is included."""
    distance = 0
    for place in range(start, len(lines) if step > 0 else -1, step):
        line = lines[place]
        distance += line.skipped_before if step > 0 else 0
        if distance > _REACH:
            return
        if line.number not in taken:
            yield place
            if _is_step(line):
                return
            distance += 1
        distance += line.skipped_before if step < 0 else 0


class MatchSites:
    """What notes are matched against."""

    def __init__(
        self, diagnosis: Diagnosis, excerpts: Sequence[Excerpt], assume_failure: bool = False
    ) -> None:
        """`assume_failure` is for an example, which may be too short for any verdict but `ok`."""
        self.diagnosis, self.verdict = diagnosis, diagnosis.verdict
        self.failure_is_assumed = assume_failure and self.verdict.outcome == "ok"
        self.excerpts = [in_attempt(excerpt, diagnosis) for excerpt in excerpts]
        self._roles = {state.rank: state.role for state in self.verdict.ranks if state.rank is not None}
        self._tied = frozenset(self.verdict.tied_ranks)
        first = self.verdict.first_failure
        self.has_error = first is not None and first.kind in ("exception", "oom")
        """The first failure is an error that the process itself reported."""
        self.all: list[MatchSite] = []
        """Every incident, and the lines that no later progress has put behind them."""
        self.first: MatchSite | None = None
        incidents = defaultdict(list)
        for incident in diagnosis.incidents:
            incidents[incident.file].append(incident)
        for excerpt in self.excerpts:
            self._add_file(excerpt, incidents[excerpt.file])
        if (failure := self.verdict.first_failure) and not self.first:
            identity = Identity(failure.rank, failure.pid, failure.host)
            # A silent rank's summary may be its victims' words, which are matched where they stand.
            borrowed = any(incident.summary == failure.summary for incident in diagnosis.incidents)
            file, line, summary = failure.file or "", failure.line or 0, "" if borrowed else failure.summary
            self.first = MatchSite(
                identity, file, line, Bearing.FIRST_FAILURE, [(line, summary)], summary=summary
            )
            self.all.append(self.first)

    @cached_property
    def has_trained(self) -> bool:
        return any(_is_step(line) for excerpt in self.excerpts for line in excerpt.lines)

    def identify(self, file: str, line: Line) -> Identity:
        return self.diagnosis.identify(file, line.prefix.tag, line.prefix.tid)

    def line_site(self, file: str, line: Line, bearing: Bearing, at_end: bool = False) -> MatchSite:
        texts = ((line.number, line.message),)
        return MatchSite(self.identify(file, line), file, line.number, bearing, texts, at_end=at_end)

    def _add_file(self, excerpt: Excerpt, incidents: Sequence[Incident]) -> None:
        by_number = {line.number: line for line in excerpt.lines}
        taken: dict[int, Bearing] = {}
        last_error = 0
        for incident in incidents:
            judged = incident.attempt == self.verdict.attempt
            bearing = self._bearing(incident) if judged else Bearing.OUTLIVED
            taken.update(dict.fromkeys(incident.lines, bearing))
            if judged:
                if incident.role != "stopped" and incident.kind != "hang" and not incident.identity.label:
                    last_error = max(last_error, incident.line)
                self.all.append(self._incident_site(incident, bearing, by_number))
                if incident is self.diagnosis.first_incident:
                    self.first = self.all[-1]
        streams: dict[Tag, list[Line]] = defaultdict(list)
        for line in excerpt.lines:
            streams[line.prefix.tag].append(line)
        for lines in streams.values():
            self._add_loose_lines(excerpt.file, lines, taken, last_error)

    def _bearing(self, incident: Incident) -> Bearing:
        first = self.diagnosis.first_incident
        if incident is first:
            return Bearing.FIRST_FAILURE
        if incident.role == "fine":
            return Bearing.UNATTRIBUTED if self._tells_of_failure(incident) else Bearing.OUTLIVED
        if first and incident.role == first.role and incident.summary == first.summary:
            return Bearing.FIRST_FAILURE
        if incident.role != "cause":
            return Bearing.CONSEQUENCE
        return Bearing.FIRST_FAILURE if self._is_suspect(incident.identity) else Bearing.OTHER_CAUSE

    def _tells_of_failure(self, incident: Incident) -> bool:
        """Though no rank died of it: a launcher's traceback, or an example that no step follows."""
        if self.failure_is_assumed:
            later = (line for each in self.excerpts for line in each.lines if line.number > incident.line)
            return not any(map(_is_step, later))
        return incident.identity.label == "launcher" and self.verdict.outcome != "ok"

    def _is_suspect(self, identity: Identity) -> bool:
        failure = self.verdict.first_failure
        if failure is None or identity.label:
            return False
        if identity.rank is None:
            return failure.rank is None and failure.pid in (None, identity.pid)
        return identity.rank == failure.rank or identity.rank in self._tied

    @staticmethod
    def _incident_site(incident: Incident, bearing: Bearing, by_number: Mapping[int, Line]) -> MatchSite:
        frames = {number for stack in incident.stacks for frame in stack.frames for number in frame.lines}
        texts = [
            (number, by_number[number].message)
            for number in incident.lines
            if number in by_number and number not in frames
        ]
        texts.append((incident.line, incident.summary))
        return MatchSite(
            incident.identity,
            incident.file,
            incident.line,
            bearing,
            texts,
            incident.stacks,
            incident.signal,
            stopped=incident.role == "stopped",
            summary=incident.summary,
        )

    def _add_loose_lines(
        self, file: str, lines: Sequence[Line], taken: Mapping[int, Bearing], last_error: int
    ) -> None:
        """Lines at the stream's end or beside a failure. Those that lead up to a cause share its bearing."""
        bearings: dict[int, Bearing | None] = dict.fromkeys(_within_reach(lines, len(lines) - 1, -1, taken))
        last = [place for place in bearings if lines[place].message.strip()][:_LAST_LINES]
        marks = [taken.get(line.number) for line in lines]
        for place, bearing in enumerate(marks):
            if bearing is None or bearing == Bearing.OUTLIVED:
                continue
            for step in (-1, 1):
                if 0 <= place + step < len(lines) and marks[place + step] is None:
                    for near in _within_reach(lines, place + step, step, taken):
                        shared = bearing if step < 0 and bearing <= Bearing.OTHER_CAUSE else None
                        known = [each for each in (bearings.get(near), shared) if each is not None]
                        bearings[near] = min(known, default=None)
        for place in sorted(bearings):
            line, bearing = lines[place], bearings[place]
            if line.message.strip() and not (self.has_error and _GOES_ON.search(line.message)):
                if bearing is None:
                    bearing = self._bearing_of_writer(self.identify(file, line))
                self.all.append(
                    self.line_site(file, line, bearing, place in last and line.number > last_error)
                )

    def _bearing_of_writer(self, identity: Identity) -> Bearing:
        if self._is_suspect(identity):
            return Bearing.FIRST_FAILURE
        role = self._roles.get(identity.rank) if identity.rank is not None else None
        if role == "cause":
            return Bearing.OTHER_CAUSE
        return Bearing.CONSEQUENCE if role in ("victim", "stopped") else Bearing.UNATTRIBUTED
