"""Give each event, step and exit to its process, and tell echoes from originals."""

import bisect
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import basename

from ..base.errors import InputError
from ..base.ranges import parse_ranges
from ..parsers.events.model import Event, read_field
from ..parsers.events.progress import speaker_of
from ..parsers.events.signals import name_signal, signal_of_exit_code
from .identities import Census
from .nameless import give_nameless_errors_to_the_blamed, join_reports_of_a_device_error
from .processes import Exit, LauncherReport, Process, Sighting, Step
from .tracks import Track, glog_id


@dataclass
class Attribution:
    exits: list[Exit] = field(default_factory=list)
    echoes: list[tuple[Sighting, Process | None]] = field(default_factory=list)
    of_launchers: list[Sighting] = field(default_factory=list)
    unowned_steps: dict[Track, Process] = field(default_factory=dict)
    """A stand-in for whoever writes the steps of a shared stream."""


def attribute(census: Census) -> Attribution:
    return _Attributor(census).run()


class _Attributor:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._directory = census.directory
        self._result = Attribution()
        self._originals: defaultdict[str, list[tuple[Process, str]]] = defaultdict(list)
        self._printed: dict[tuple[Process, str], str] = {}
        self._with_files = {census.nodes[track] for track in census.tracks if track.place.of_launcher}
        self._exits_by_track: defaultdict[Track, list[Exit]] = defaultdict(list)

    def run(self) -> Attribution:
        self._read_reports()
        owners = self._census.owners

        def authority(track: Track) -> tuple[bool, bool, bool]:
            shared = track not in owners or owners[track].maybe_several
            return shared, not track.place.one_process, track.file.endswith(".json")

        for track in sorted(self._census.tracks, key=authority):
            self._attribute_steps(track)
            self._attribute_events(track)
        join_reports_of_a_device_error(self._directory)
        give_nameless_errors_to_the_blamed(self._directory, self._result.exits)
        return self._result

    def _read_reports(self) -> None:
        has_node_launcher = any(track.launcher for track in self._census.tracks)
        for report in self._census.reports:
            track, fact = report
            if fact.says == "stop" and (pid := fact.number("pid")) and fact.statement.launcher != "deepspeed":
                if process := self._directory.by_id(self._census.nodes[track], pid):
                    process.told_to_stop = report
            elif fact.says == "done":
                if process := self._writer(track, fact.line.prefix.tid, speaker_of(fact.line)):
                    process.done = report
            elif fact.says == "exit":
                code, signal = _status(report)
                named: list[Process | None] = (
                    [] if has_node_launcher and "tasks" in fact.fields else [*self._named(report)]
                )
                for each in named or [None]:
                    exit_ = Exit(report, each, code, signal)
                    self._result.exits.append(exit_)
                    self._exits_by_track[track].append(exit_)
                    if each is not None and (
                        each.exit is None or (each.exit.code, each.exit.signal) == (None, None)
                    ):
                        each.exit = exit_
                        each.host = each.host or (fact.fields.get("host") if len(named) == 1 else None)

    def _named(self, report: LauncherReport) -> Iterator[Process]:
        (track, fact), directory = report, self._directory
        node = self._census.nodes[track]
        kind, _, number = basename(fact.fields.get("log", "")).partition("log.")
        if number.isascii() and number.isdigit():
            yield (
                directory.by_local_rank(node, int(number))
                if kind == "worker"
                else directory.by_label(node, f"{kind} {number}")
            )
        elif (rank := fact.number("rank")) is not None:
            yield directory.by_rank(node, rank)
        elif (local_rank := fact.number("local_rank")) is not None:
            yield directory.by_id(node, fact.number("pid")) or directory.by_local_rank(node, local_rank)
        elif listed := fact.fields.get("ranks") or fact.fields.get("tasks"):
            yield from (directory.by_rank(node, rank) for rank in read_ranks(listed))
        elif pid := fact.number("pid"):
            yield directory.by_pid(node, pid)
        elif process := directory.by_id(node, fact.number("child")) or self._census.owners.get(track):
            yield process

    def _writer(self, track: Track, tid: int | None, rank: int | None) -> Process | None:
        node = self._census.nodes[track]
        process = self._census.owners.get(track) or self._directory.by_id(node, tid)
        return process or (None if rank is None else self._directory.by_rank(node, rank))

    def _is_echoing(self, track: Track) -> bool:
        """Paddle's launcher copies its first worker's file, and the end of the failed one's."""
        return track.launcher == "paddle" and self._census.nodes[track] in self._with_files

    def _attribute_steps(self, track: Track) -> None:
        if self._is_echoing(track):
            return
        for progress in track.progress:
            process = self._writer(track, glog_id(progress.line), speaker_of(progress.line))
            if process is None:
                process = self._result.unowned_steps.setdefault(
                    track, Process(node=self._census.nodes[track])
                )
            process.steps.append(Step(track, progress))

    def _attribute_events(self, track: Track) -> None:
        aborting: deque[tuple[Sighting, Process | None]] = deque()
        for event in track.events:
            sighting = Sighting(track, event)
            if event.signature and event.signature.role == "launcher":
                self._result.of_launchers.append(sighting)
                continue
            process = self._census.owners.get(track) or self._hinted(track, event)
            if track in self._census.owners or self._is_echoing(track):
                self._record(sighting, process)
            elif event.form == "abort" or event.has_signature("heap-corrupted"):
                aborting.append((sighting, process))
            elif event.signal == "SIGABRT" and aborting:
                # The message names no process, but the abort that it leads to does.
                place = next(
                    (at for at, (_, hinted) in enumerate(aborting) if hinted is process or at > 64), 0
                )
                earlier, hinted = aborting[place]
                del aborting[place]
                self._record(sighting, self._record(earlier, self._unite(hinted, process)))
            else:
                self._record(sighting, process)
        for sighting, process in aborting:
            self._record(sighting, process)

    def _unite(self, hinted: Process | None, signalled: Process | None) -> Process | None:
        if hinted and signalled and signalled.rank is None and signalled.pid and not signalled.sightings:
            self._directory.remove(signalled)
            self._directory.set_pid(hinted, signalled.pid, inferred=True)
            return hinted
        return signalled or hinted

    def _hinted(self, track: Track, event: Event) -> Process | None:
        node, directory, fields = self._census.nodes[track], self._directory, event.fields
        process = directory.by_id(node, event.pid) or directory.by_id(node, event.tid)
        rank = read_field(fields, "rank")
        rank = speaker_of(event.intro or event.lines[0]) if rank is None else rank
        if process is None and rank is not None:
            process = directory.by_rank(node, rank)
        if process is None and event.local_rank is not None:
            process = directory.by_local_rank(node, event.local_rank)
        if process is None and event.handling == "quoted":
            exits = self._exits_by_track[track]
            place = bisect.bisect_right(exits, event.first, key=lambda each: each.report.fact.line.number)
            process = exits[place - 1].process if place else None
        if process is None and event.pid:
            process = directory.by_pid(node, event.pid)
        if process is None and not self._is_echoing(track):
            process = self._guessed(track, event)
        if process is not None and event.tid:
            directory.link(process, event.tid)
        if process is not None and event.pid and process.pid in (None, event.pid):
            directory.set_pid(process, event.pid)
        return process

    def _guessed(self, track: Track, event: Event) -> Process | None:
        """A rank within a group, and a device's number, are the rank only by habit."""
        node, group_rank, device = (
            self._census.nodes[track],
            read_field(event.fields, "group_rank"),
            read_field(event.fields, "device"),
        )
        if event.summary in self._originals or (
            group_rank is None and (device is None or track.launcher != "deepspeed")
        ):
            return None
        if group_rank is not None:
            process = self._directory.by_rank(node, group_rank)
        else:
            process = self._directory.by_local_rank(node, device or 0)
        if not process.tracks:
            process.inferred.add("rank")
        return process

    def _record(self, sighting: Sighting, process: Process | None) -> Process | None:
        track, event = sighting
        key = event.summary or "\n".join(
            frame.text for stack in event.stacks[:1] for frame in stack.frames[:50]
        )
        unsure = process is None or process.maybe_several or (process.rank is None and not process.tracks)
        if unsure:
            copies = [
                owner
                for owner, file in self._originals.get(key, [])[:64]
                if file != track.file and (owner.tracks and not owner.maybe_several)
            ]
            if copies or self._is_echoing(track):
                self._result.echoes.append(
                    (sighting, next((each for each in copies if each.exit), next(iter(copies), None)))
                )
                return process
        if process is not None:
            file = self._printed.setdefault((process, key), track.file)
            copied = (
                process.tracks
                if self._is_echoing(track)
                else event.handling == "quoted" and process.sightings
            )
            if file != track.file or copied:
                self._result.echoes.append((sighting, process))
                return process
        process = process or self._directory.add(self._census.nodes[track])
        process.sightings.append(sighting)
        self._originals[key].append((process, track.file))
        return process


def read_ranks(listed: str) -> list[int]:
    try:
        return sorted(parse_ranges(listed.strip(" ,")))[:100_000]
    except InputError:
        return []


def _status(report: LauncherReport) -> tuple[int | None, str | None]:
    fact = report.fact
    if "success" in fact.fields:
        return 0, None
    if (status := fact.number("status")) is not None:
        # MPICH prints the raw wait status.
        return status, signal_of_exit_code(-(status & 127)) if status > 3 else None
    code = fact.number("code")
    return code, name_signal(fact.fields.get("signal")) or (signal_of_exit_code(code) if code else None)
