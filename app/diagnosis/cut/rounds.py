"""Line up the runs of one node's files. A round is one attempt on one node."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...parsers.events.model import read_field
from ...parsers.lines.clock import SEPARATE_SECONDS, zone_part
from ..observe.model import SeenLog, thread_of
from .marks import is_death

_SLACK_SECONDS, _LINGERING_SECONDS = 5, 120
_EASTMOST_ZONE = 14 * 3600
_MOST_ROUNDS_BACK = 20


class FileRun:
    """What one start of a job wrote to a file."""

    def __init__(self, log: SeenLog) -> None:
        self.log, self.place = log, log.place
        errors = [error for track in log.tracks for error in track.errors]
        banners = [claim for claim in log.claims if claim.says == "banner"]
        self.last_epoch = max((error.event.epoch for error in errors if error.event.epoch), default=None)
        self.deaths = {error.likeness for error in errors if is_death(error) and error.meaning != "stopped"}
        self.has_errors = bool(errors)
        self.has_banner = any(thread_of(claim.line) for claim in banners)
        """One of glog's, which every rank prints."""
        self.stated_world = max((claim.number("world") or 0 for claim in banners), default=0)
        self.trained = any(track.steps for track in log.tracks)
        self.shows_start_up = self.trained or any(claim.says in ("start", "banner") for claim in log.claims)

    @cached_property
    def start(self) -> float | None:
        """None if the run has no timed line from before it went wrong."""
        # What a launcher echoes may be older than its own start.
        for claim in self.log.claims:
            if claim.says == "start" and claim.stamp:
                return claim.when.earliest
        times = []
        for track in self.log.tracks:
            timed = ((number, time) for number, time in zip(track.numbers, track.times, strict=True) if time)
            number, time = next(timed, (0, None))
            if time and not (track.errors and track.errors[0].first <= number + 1):
                times.append(time)
        return min(times, default=None)

    @cached_property
    def last_time(self) -> float | None:
        return max((time for track in self.log.tracks for time in track.times if time), default=None)


@dataclass(eq=False)
class Round:
    runs: list[FileRun] = field(default_factory=list)
    start: float = math.inf
    end: float = -math.inf

    def add(self, run: FileRun) -> None:
        self.runs.append(run)
        self.start = min(self.start, run.start or math.inf)
        self.end = max(self.end, run.last_time or -math.inf)


def line_up(files: Sequence[Sequence[FileRun]], variables: Sequence[Mapping[str, str]]) -> list[Round]:
    """A node's rounds, oldest first. `variables` are those of its side files."""
    if any(runs[0].place.restart is not None for runs in files):
        return _rounds_by_count(files)
    zones = (track.zone for runs in files for track in runs[0].log.tracks if track.zone is not None)
    zone = max(zones, default=None)
    rounds = _with_room_for_untimed(_rounds_by_time(files, zone), files)
    numbers = {run: number for number, each in enumerate(rounds) for run in each.runs}
    for runs in sorted(files, key=len, reverse=True):
        limit = len(rounds) - 1
        for place, run in reversed([*enumerate(runs)]):
            if run not in numbers:
                numbers[run] = _round_of_untimed(run, rounds, range(max(limit, 0), place - 1, -1), zone)
                rounds[numbers[run]].add(run)
            limit = numbers[run] - 1
    last = rounds[-1]
    for run in (runs[-1] for runs in files):
        if numbers[run] < len(rounds) - 1 and _goes_on_after(run, last.start, zone):
            numbers[run] = len(rounds) - 1
    stale = _stale([run for run, number in numbers.items() if number == len(rounds) - 1], variables, rounds)
    numbers |= dict.fromkeys(stale, len(rounds) - 2)
    by_number: dict[int, Round] = {}
    for run, number in numbers.items():
        by_number.setdefault(number, Round()).add(run)
    return [by_number[number] for number in sorted(by_number)]


def _rounds_by_count(files: Sequence[Sequence[FileRun]]) -> list[Round]:
    """The launcher gives each attempt a folder. Its console is lined up with them from the end."""
    counts = sorted({count for runs in files if (count := runs[0].place.restart) is not None})
    rounds = {count: Round() for count in counts}
    for runs in files:
        for place, run in enumerate(runs, len(counts) - len(runs)):
            rounds[counts[max(place, 0)] if run.place.restart is None else run.place.restart].add(run)
    return list(rounds.values())


def _rounds_by_time(files: Sequence[Sequence[FileRun]], zone: float | None) -> list[Round]:
    order: list[tuple[float, int, FileRun]] = []
    for runs in files:
        floor = -math.inf
        for run in runs:
            if run.start is not None:
                floor = max(floor, run.start)
                order.append((floor, len(order), run))
    rounds = [Round()]
    present: dict[str, FileRun] = {}
    for start, _, run in sorted(order):
        if earlier := present.get(run.log.file):
            rounds[-1:] = _split(rounds[-1], start, earlier.last_time or start)
            present = {each.log.file: each for each in rounds[-1].runs}
        elif rounds[-1].runs and _was_over(rounds[-1], run, start, zone):
            rounds.append(Round())
            present = {}
        rounds[-1].add(run)
        present[run.log.file] = run
    return rounds


def _was_over(current: Round, run: FileRun, start: float, zone: float | None) -> bool:
    """Whether the round had long been silent, or ended by signals, when this run started."""
    if run.shows_start_up and start - current.end > SEPARATE_SECONDS:
        on_one_clock = run.place.of_launcher and all(each.place.of_launcher for each in current.runs)
        return on_one_clock or not zone_part(start - current.start)
    if zone is None or not run.has_banner:
        return False
    ends = (each.last_epoch if each.place.of_launcher and each.has_banner else None for each in current.runs)
    return all(end is not None and end + zone + _LINGERING_SECONDS < start for end in ends)


def _split(current: Round, start: float, earlier_end: float) -> list[Round]:
    """Files that only the new attempt has may have begun just before the one that revealed it."""
    old, new = Round(), Round()
    for run in current.runs:
        began = run.start or 0
        (new if began > earlier_end and start - began < began - current.start else old).add(run)
    return [old, new]


def _with_room_for_untimed(rounds: list[Round], files: Sequence[Sequence[FileRun]]) -> list[Round]:
    """A run that dies at once may print no time at all, yet it is a run."""
    numbers = {run: number for number, each in enumerate(rounds) for run in each.runs}
    before = after = 0
    for runs in files:
        if timed := [(place, numbers[run]) for place, run in enumerate(runs) if run in numbers]:
            before = max(before, timed[0][0] - timed[0][1])
            after = max(after, len(runs) - timed[-1][0] + timed[-1][1] - len(rounds))
    before = max(before, max(map(len, files)) - len(rounds) - after)
    return [*(Round() for _ in range(before)), *rounds, *(Round() for _ in range(after))]


def _round_of_untimed(run: FileRun, rounds: list[Round], possible: range, zone: float | None) -> int:
    """The latest round that had begun when this run ended, or else one in which others died alike."""
    limit, time = possible.start, run.last_time
    if time is None and run.last_epoch is not None:
        time = run.last_epoch + (_EASTMOST_ZONE if zone is None else zone)
    if time is None:
        return next((at for at in possible[:_MOST_ROUNDS_BACK] if _died_alike(run, rounds[at])), limit)
    while limit > 0 and time + _SLACK_SECONDS < rounds[limit].start < math.inf:
        limit -= 1
    return limit


def _died_alike(run: FileRun, candidate: Round) -> bool:
    others = (each for each in candidate.runs if each.log.file != run.log.file)
    return bool(run.deaths) and run.place.of_launcher and any(each.deaths & run.deaths for each in others)


def _goes_on_after(run: FileRun, start: float, zone: float | None) -> bool:
    """A file that goes on after the last start is of the last attempt, even if it shows no new start."""
    end = run.last_time or -math.inf
    if run.last_epoch is not None and zone is not None:
        end = max(end, run.last_epoch + zone)
    return (run.place.of_launcher or run.log.has_node_launcher) and end > start + 1


def _stale(runs: list[FileRun], variables: Sequence[Mapping[str, str]], rounds: list[Round]) -> list[FileRun]:
    """Files of an older and larger run lie beyond the size that the latest start was given."""
    latest = [each for each in variables if each.get("local_rank", "0") == "0"]
    sizes = [read_field(each, name) for name in ("local_size", "world") for each in latest]
    sizes += [run.stated_world for run in runs if run.place.local_rank == 0]
    size = next(filter(None, sizes), math.inf)
    stale = [run for run in runs if (run.place.local_rank or 0) >= size]
    kept = [run for run in runs if (run.place.local_rank or 0) < size]
    return stale + (_died_unnoticed(kept) if len(rounds) > 1 else [])


def _died_unnoticed(runs: list[FileRun]) -> list[FileRun]:
    """Workers that died before their banners had no part in a run that trained on undisturbed."""
    early = {run for run in runs if run.place.local_rank and run.start is None and not run.shows_start_up}
    rest = [run for run in runs if run not in early]
    trained = any(run.has_banner for run in rest) and any(run.trained for run in rest)
    errors = (error for run in rest for track in run.log.tracks for error in track.errors)
    disturbed = any(run.log.has_node_launcher for run in rest) or any(each.is_uncaught for each in errors)
    return [run for run in runs if run in early and run.has_errors] if trained and not disturbed else []
