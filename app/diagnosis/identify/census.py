"""Draw up the table of an attempt's processes."""

from collections.abc import Iterator, Mapping

from ...parsers.events.signals import name_signal, signal_of_exit_code
from ...parsers.lines.prefix import Tag
from ..cut.attempts import Attempt
from ..model import Identity
from ..observe.model import Claim, Observation, Origin, Track, thread_of
from .directory import Directory, Draft, bus_id_of
from .errors import ErrorSorter
from .layout import JobLayout, find_layout, read_ranks
from .model import LAUNCHER, Census, Exit
from .writers import WriterFinder

_SIGNAL_BITS = 127
_HIGHEST_PLAIN_STATUS = 3


def identify(attempt: Attempt) -> Census:
    return _CensusTaker(attempt, find_layout(attempt)).take()


class _CensusTaker:
    def __init__(self, attempt: Attempt, layout: JobLayout) -> None:
        self._attempt, self._layout = attempt, layout
        self._directory = Directory(layout.first_ranks, layout.guessed_nodes)
        self._writers: Mapping[Origin, Draft] = WriterFinder(attempt, layout, self._directory).find()
        self._exits: list[tuple[Exit, Draft | None]] = []
        self._has_node_launcher = any(log.has_node_launcher for log in attempt.logs)

    def take(self) -> Census:
        attempt, directory = self._attempt, self._directory
        claims = [claim for log in attempt.logs for claim in log.claims]
        for claim in claims:
            self._place_report(claim)
        sorter = ErrorSorter(attempt, self._layout, directory, self._writers, self._exits)
        sorter.sort()
        for _, track in attempt.tracks:
            if not sorter.is_echoing(track):
                self._place_own_words(track)
        records = {log.file for log in attempt.logs if log.is_record}
        for draft in directory.drafts:
            draft.errors.sort(key=lambda each: (each.origin.file in records, each.origin.file, each.first))
        struck = {claim: self._struck_by(claim) for claim in claims if claim.says == "fault"}
        frozen = {draft: draft.freeze() for draft in directory.drafts}
        return Census(
            attempt=attempt,
            processes=tuple(frozen.values()),
            nodes=self._layout.nodes,
            owners=self._owners(),
            exits=[(each, frozen.get(draft) if draft else None) for each, draft in self._exits],
            struck={claim: frozen[draft] for claim, draft in struck.items() if draft in frozen},
            echoes=[(error, frozen.get(draft) if draft else None) for error, draft in sorter.echoes],
            relays=sorter.relays,
            stated_world=self._layout.stated_world,
        )

    def _place_report(self, claim: Claim) -> None:
        """Give a launcher's word that it stopped a worker, or saw one end, to that worker."""
        if claim.says == "stop" and not (claim.launcher and claim.launcher.stops_the_dead_too):
            if draft := self._directory.by_id(self._layout.nodes[claim.origin], claim.number("pid")):
                draft.told_to_stop = claim
        elif claim.says == "exit":
            exit_, named = _exit_of(claim), [*self._named(claim)]
            self._exits += [(exit_, draft) for draft in named] or [(exit_, None)]
            for draft in named:
                if draft.exit is None or (draft.exit.code, draft.exit.signal) == (None, None):
                    draft.exit = exit_
                if len(named) == 1 or "[" not in claim.fields.get("host", ""):
                    draft.learn(claim.fields)

    def _named(self, claim: Claim) -> Iterator[Draft]:
        directory, node, fields = self._directory, self._layout.nodes[claim.origin], claim.fields
        rank, pid = claim.number("rank"), claim.number("pid")
        if (worker := claim.number("worker")) is not None:
            yield directory.by_local_rank(node, worker)
        elif "label" in fields:
            yield directory.by_label(node, f"{fields['label']} {claim.number('number') or 0}")
        elif rank is not None:
            yield directory.by_rank(node, rank)
        elif (local_rank := claim.number("local_rank")) is not None:
            yield directory.by_id(node, pid) or directory.by_local_rank(node, local_rank)
        elif "tasks" in fields and self._has_node_launcher:
            return  # The scheduler's tasks are the nodes' launchers.
        elif listed := fields.get("ranks") or fields.get("tasks"):
            yield from (directory.by_rank(node, each) for each in read_ranks(listed))
        elif pid:
            yield directory.by_pid(node, pid)
        elif draft := directory.by_id(node, claim.number("child")) or self._writers.get(claim.origin):
            yield draft

    def _place_own_words(self, track: Track) -> None:
        """Steps and statements that name no writer in a shared stream go to one stand-in for them all."""
        stand_in = None
        for step in track.steps:
            if (draft := self._writer_of(step, step.speaker)) is None:
                draft = stand_in = stand_in or self._directory.add(self._layout.nodes[track.origin])
            draft.steps.append(step)
        for claim in track.claims:
            if claim.launcher or claim.says == "fault":
                continue
            ranks = (self._layout.global_rank(claim), claim.speaker, claim.number("group_rank"))
            draft = self._writer_of(claim, next((each for each in ranks if each is not None), None))
            if draft := draft or stand_in:
                draft.claims.append(claim)
                draft.learn(claim.fields if draft is not stand_in else {})

    def _writer_of(self, seen: Observation, rank: int | None) -> Draft | None:
        node = self._layout.nodes[seen.origin]
        pid = seen.number("pid") if isinstance(seen, Claim) else None
        draft = self._writers.get(seen.origin) or self._directory.by_id(node, pid or thread_of(seen.line))
        if draft is None and rank is not None:
            return self._directory.by_rank(node, rank)
        return draft

    def _struck_by(self, fault: Claim) -> Draft | None:
        """The process that a fault names: by its PID, or as the only user of a device."""
        draft = self._directory.by_id(self._layout.nodes[fault.origin], fault.number("pid"))
        if draft is None and (bus_id := bus_id_of(fault.fields)):
            hosts = (None, fault.origin.tag.host)
            users = [each for each in self._directory.drafts if each.bus_id == bus_id]
            users = [each for each in users if each.host in hosts] or users
            return users[0] if len(users) == 1 else None
        return draft

    def _owners(self) -> dict[tuple[str, Tag, int | None], Identity]:
        owners: dict[tuple[str, Tag, int | None], Identity] = {}
        has_rank_files = any(log.place.one_process for log in self._attempt.logs)
        for _, track in self._attempt.tracks:
            (file, tag), writer = track.origin, self._writers.get(track.origin)
            is_console = track.node_launcher is not None and has_rank_files
            identity = writer.identity if writer else LAUNCHER if is_console else Identity(host=tag.host)
            owners[file, tag, None] = identity
            launchers = {claim.line.prefix.tid for claim in track.claims if claim.launcher}
            for tid in {line.prefix.tid for line in track.lines} - {None}:
                draft = writer or (
                    None if is_console else self._directory.by_id(self._layout.nodes[track.origin], tid)
                )
                owners[file, tag, tid] = (
                    draft.identity if draft else LAUNCHER if tid in launchers else identity
                )
        return owners


def _exit_of(claim: Claim) -> Exit:
    if "success" in claim.fields:
        return Exit(claim, 0, None)
    if (status := claim.number("status")) is not None:  # As `wait` gives it.
        is_signal = status > _HIGHEST_PLAIN_STATUS
        return Exit(claim, status, signal_of_exit_code(-(status & _SIGNAL_BITS)) if is_signal else None)
    code = claim.number("code")
    return Exit(
        claim, code, name_signal(claim.fields.get("signal")) or (signal_of_exit_code(code) if code else None)
    )
