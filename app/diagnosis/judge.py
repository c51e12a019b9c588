"""Reach a verdict from the excerpts of a run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.verdict import Verdict
from ..config.knowledge import Knowledge
from ..parsers.events.reading import Stream
from ..parsers.events.untangling import trusted_tags
from ..parsers.lines.clock import SECOND
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.prefix import Tag
from .attempts import find_nodes, line_up
from .case import Case
from .incidents import LAUNCHER, gather_incidents, group_stacks
from .lives import cut_into_lives
from .model import UNASSIGNED, Diagnosis, Identity
from .places import Environment, Place, place_of, read_environment
from .rules import apply_rules
from .telling import tell
from .times import UNDATED, seconds_of
from .tracks import Life

Owners = dict[tuple[str, Tag, int | None], Identity]


@dataclass(frozen=True, kw_only=True)
class Circumstances:
    """What is known about the logs without being in them."""

    attempt: int | None = None
    gaps: tuple[str, ...] = ()
    """Hosts and files that belong to the run but could not be read."""
    incomplete: bool = False
    """Part of the logs has not been read yet, so no verdict may be `high`."""
    stalled_seconds: float | None = None
    """Set while a tailed run has been quiet for far longer than is usual for it."""


@dataclass(eq=False)
class _Reading:
    excerpt: Excerpt
    place: Place
    streams: list[Stream]
    environment: Environment | None
    dated: float | None
    """A time from the file that has a year."""
    lives: dict[float, list[Life]] = field(default_factory=dict)


class Judge:
    """Lives as long as a run is open. An excerpt that has not changed is the same object again."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._reader = knowledge.reader
        self._readings: dict[str, _Reading] = {}

    def diagnose(self, excerpts: Sequence[Excerpt], circumstances: Circumstances) -> Diagnosis:
        self._readings = {
            excerpt.file: self._read(excerpt) for excerpt in sorted(excerpts, key=lambda each: each.file)
        }
        files = self._cut()
        nodes = find_nodes(files)
        environments = defaultdict(list)
        for reading in self._readings.values():
            if reading.environment:
                environments[reading.place.folder].append(reading.environment)
        attempts = line_up(files, nodes, environments)
        number = len(attempts) if circumstances.attempt is None else circumstances.attempt
        if not 1 <= number <= len(attempts):
            raise InputError(
                Phrase(
                    "There is no attempt {attempt}: these logs hold {count}",
                    attempt=number,
                    count=len(attempts),
                )
            )
        cases = [Case(lives, nodes, environments, self._reader.folder) for lives in attempts]
        cases[-1].stalled_seconds = circumstances.stalled_seconds
        cases[-1].incomplete = circumstances.incomplete
        findings = [apply_rules(case) for case in cases]
        incidents = [gather_incidents(case, attempt) for attempt, case in enumerate(cases, 1)]
        distinct = [list({id(each): each for each in found.values()}.values()) for found in incidents]
        case, finding = cases[number - 1], findings[number - 1]
        own = finding.sighting and (finding.suspect is None or finding.sighting in finding.suspect.sightings)
        first = incidents[number - 1].get(finding.sighting.event) if own and finding.sighting else None
        groups = group_stacks(distinct[number - 1], first)
        verdict = replace(tell(case, finding, groups), attempt=number, attempts=len(attempts))
        return Diagnosis(
            verdict=_temper(verdict, circumstances),
            incidents=tuple(each for found in distinct for each in found),
            first_incident=first,
            stack_groups=groups,
            owners=self._owners([*cases, case]),
            attempt_lines=_attempt_lines(files, case) if len(attempts) > 1 else {},
            clock_shifts={
                file: round(shift * SECOND)
                for file in files
                if abs(shift := case.clocks.shifts.get(nodes[file], 0)) >= 1
            },
        )

    def _read(self, excerpt: Excerpt) -> _Reading:
        known = self._readings.get(excerpt.file)
        if known is not None and known.excerpt is excerpt:
            return known
        place = place_of(excerpt)
        streams = self._reader.read(excerpt, place.one_process) if place.is_log else []
        stamps = (line.prefix.stamp for line in reversed(excerpt.lines))
        dated = next((seconds_of(stamp, 0) for stamp in stamps if stamp and stamp.year), None)
        epoch = max((event.epoch or 0 for stream in streams for event in stream.events), default=0)
        return _Reading(excerpt, place, streams, read_environment(excerpt), dated or epoch or None)

    def _cut(self) -> dict[str, list[Life]]:
        readings = [each for each in self._readings.values() if each.place.is_log]
        stamps = (line.prefix.stamp for each in readings for line in reversed(each.excerpt.lines))
        common = max((each.dated for each in readings if each.dated), default=None)
        common = common or next((seconds_of(stamp, UNDATED) for stamp in stamps if stamp), UNDATED)
        for reading in readings:
            # To the day, so that a growing log does not make every other be cut again.
            anchor = (reading.dated or common) // 86_400 * 86_400
            if anchor not in reading.lives:
                reading.lives = {
                    anchor: cut_into_lives(reading.excerpt, reading.place, reading.streams, anchor)
                }
        return {reading.excerpt.file: next(iter(reading.lives.values())) for reading in readings}

    def _owners(self, cases: Sequence[Case]) -> Owners:
        """Later cases overrule earlier ones."""
        owners: Owners = {}
        for case in cases:
            for track in case.tracks:
                node, owner = case.census.nodes[track], case.census.owners.get(track)
                echoing = track.launcher and case.has_file_for_each_rank
                identity = owner.identity if owner else LAUNCHER if echoing else Identity(host=track.tag.host)
                owners[track.file, track.tag, None] = identity
                launchers = {fact.line.prefix.tid for fact in track.facts if fact.statement.launcher}
                for tid in {line.prefix.tid for line in track.lines} - {None}:
                    process = owner or (None if echoing else case.census.directory.by_id(node, tid))
                    owners[track.file, track.tag, tid] = (
                        process.identity if process else LAUNCHER if tid in launchers else identity
                    )
        for file, reading in self._readings.items():
            for tag, trusted in trusted_tags(reading.excerpt.line_counts).items():
                stream = Tag() if reading.place.one_process else trusted
                owners.setdefault((file, tag, None), owners.get((file, stream, None), UNASSIGNED))
        return owners


def _attempt_lines(files: dict[str, list[Life]], case: Case) -> dict[str, range]:
    spans = dict.fromkeys(files, range(1, 1))
    for life in case.lives:
        known = spans[life.file] or life.numbers
        spans[life.file] = range(min(known.start, life.numbers.start), max(known.stop, life.numbers.stop))
    return spans


def _temper(verdict: Verdict, circumstances: Circumstances) -> Verdict:
    """What has not been read could hold another answer."""
    unread = circumstances.incomplete or circumstances.gaps
    return replace(verdict, confidence="medium") if unread and verdict.confidence == "high" else verdict
