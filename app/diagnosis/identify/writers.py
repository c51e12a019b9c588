"""Find who writes each stream, and tie ranks to PIDs and threads."""

from ..cut.attempts import Attempt
from ..observe.model import Claim, Origin, SeenLog, Track, thread_of
from .directory import Directory, Draft
from .layout import JobLayout


class WriterFinder:
    """Goes from what names and tags state, through what lines state, to what can only be guessed."""

    def __init__(self, attempt: Attempt, layout: JobLayout, directory: Directory) -> None:
        self._attempt, self._layout, self._directory = attempt, layout, directory
        self._writers: dict[Origin, Draft] = {}
        self._nodes_with_files = {attempt.nodes[log.file] for log in attempt.logs if log.place.of_launcher}

    def find(self) -> dict[Origin, Draft]:
        """The process of each stream that only one writes."""
        for log in self._attempt.logs:
            if draft := self._by_file_name(log):
                for track in log.tracks:
                    self._own(log, track, draft)
        for log, track in self._unowned():
            if draft := self._by_tag(log, track):
                self._own(log, track, draft)
        tagged_files = {origin.file for origin in self._writers}
        self._link_stated()
        for _, track in self._unowned():
            self._link_by_device(track)
            self._link_echoed(track)
            self._link_by_order_of_stopping(track)
        for log, track in self._unowned():
            may_be_anyones = track.origin.tag.host is None and log.file in tagged_files
            if draft := self._by_pid(log, track) or (None if may_be_anyones else self._by_content(track)):
                self._own(log, track, draft)
        return self._writers

    def _unowned(self) -> list[tuple[SeenLog, Track]]:
        return [(log, track) for log, track in self._attempt.tracks if track.origin not in self._writers]

    def _stated_ranks(self, track: Track) -> set[int]:
        """The ranks that a stream's own lines give for their writers."""
        claims = [claim for claim in track.claims if not claim.launcher]
        ranks = {each.speaker for each in (*track.steps, *track.errors, *claims)}
        ranks.update(map(self._layout.global_rank, claims))
        return {rank for rank in ranks if rank is not None}

    def _by_file_name(self, log: SeenLog) -> Draft | None:
        place, node = log.place, self._attempt.nodes[log.file]
        if place.label:
            return self._directory.by_label(node, place.label)
        if place.local_rank is not None:
            return self._directory.by_local_rank(node, place.local_rank)
        if place.rank is None or not place.inferred:
            return None if place.rank is None else self._directory.by_rank(node, place.rank)
        stated = {rank for track in log.tracks for rank in self._stated_ranks(track)}
        stated.update(rank for track in log.tracks if (rank := track.origin.tag.rank) is not None)
        if len(stated) == 1:
            return self._directory.by_rank(node, stated.pop())
        return self._directory.by_guess(node, place.rank)

    def _by_tag(self, log: SeenLog, track: Track) -> Draft | None:
        tag, node = track.origin.tag, self._layout.nodes[track.origin]
        if track.origin in self._layout.around_launchers:
            return None
        if tag.rank is None:
            return None if tag.local_rank is None else self._directory.by_local_rank(node, tag.local_rank)
        if tag.ambiguous and len({step.speaker for step in track.steps} - {None}) > 1:
            return None  # The label is a node's, though its launcher says nothing.
        # A launcher's own tag can read like a global rank's. Those are not put on steps or crashes.
        tags_every_line = track.steps or any(error.event.form == "signal" for error in track.errors)
        if log.has_node_launcher and tags_every_line and tag.rank < self._layout.first_ranks.get(node, 0):
            return self._directory.by_local_rank(node, tag.rank)
        return self._directory.by_rank(node, tag.rank)

    def _by_pid(self, log: SeenLog, track: Track) -> Draft | None:
        pid, node = log.place.pid or track.origin.tag.pid, self._layout.nodes[track.origin]
        if pid is None:
            return None
        draft = self._directory.by_id(node, pid)
        if draft is None or draft.host not in (None, log.place.host or track.origin.tag.host or draft.host):
            ranks = self._stated_ranks(track)
            draft = (
                self._directory.by_rank(node, ranks.pop()) if len(ranks) == 1 else self._directory.add(node)
            )
        self._directory.set_pid(draft, pid)
        return draft

    def _by_content(self, track: Track) -> Draft | None:
        """A stream with no tag is one process's, unless its lines show several."""
        if any(_starts_several(claim) for claim in track.claims):
            return None
        pids = {thread_of(claim.line) for claim in track.claims if claim.says == "banner"}
        pids.update([each.event.pid for each in track.errors if each.event.sender not in pids - {None}])
        pids.discard(None)
        ranks, node = self._stated_ranks(track), self._layout.nodes[track.origin]
        names_ranks = any(error.fields.keys() & {"rank", "group_rank"} for error in track.errors)
        if len(pids) > 1 or len(ranks) > 1 or names_ranks or not (track.errors or track.steps or pids):
            return None
        draft = self._directory.by_id(node, next(iter(pids), None))
        # Often only one rank logs, so its name on some lines does not make a console's errors its own.
        if draft is None and ranks and len(self._attempt.tracks) > 1:
            draft = self._directory.by_rank(node, ranks.pop())
        if draft is None:
            draft = self._directory.add(node)
            draft.may_be_several = True
        return draft

    def _own(self, log: SeenLog, track: Track, draft: Draft) -> None:
        self._writers[track.origin] = draft
        draft.tracks.append(track)
        own, directory = track.origin.tag, self._directory
        tags = dict.fromkeys(line.prefix.tag for line in track.lines) if log.place.one_process else [own]
        hosts = (tag.host for tag in tags if tag.host and (tag == own or not tag.ambiguous))
        draft.host = draft.host or next(hosts, log.place.host)
        threads = dict.fromkeys(filter(None, map(thread_of, track.lines)))
        banners = (thread_of(claim.line) for claim in track.claims if claim.says == "banner")
        if main_thread := next(filter(None, banners), None):
            directory.set_pid(draft, main_thread, inferred=True)
        if pid := next((tag.pid for tag in tags if tag.pid), None):
            directory.set_pid(draft, pid)
        for event in (error.event for error in track.errors):
            is_stop = event.signal == "SIGTERM"
            # A data loader's child prints its own SIGTERM, which its parent sent.
            if is_stop and event.sender in threads:
                directory.set_pid(draft, event.sender)
            elif event.pid and (event.pid in threads or event.tid or draft.pid is None):
                directory.set_pid(draft, event.pid, inferred=is_stop and event.pid not in threads)
        for thread in threads:
            directory.link(draft, thread)

    def _link_stated(self) -> None:
        """Global ranks go first: launchers of several nodes can share a stream, and local ranks repeat."""
        claims = [claim for log in self._attempt.logs for claim in log.claims]
        for claim in sorted(claims, key=lambda each: "rank" not in each.fields):
            if claim.says not in ("identity", "banner", "exit"):
                continue
            pid, thread = claim.number("pid"), None if claim.launcher else thread_of(claim.line)
            if (pid or thread) and (draft := self._subject(claim)):
                self._directory.set_pid(draft, pid or thread or 0, inferred=not pid)
                draft.learn(claim.fields)

    def _subject(self, claim: Claim) -> Draft | None:
        node, local_rank = self._layout.nodes[claim.origin], claim.number("local_rank")
        if not claim.launcher and claim.origin in self._writers:
            return self._writers[claim.origin]
        if (rank := self._layout.global_rank(claim)) is not None:
            return self._directory.by_rank(node, rank)
        if local_rank is None:
            return None
        return self._directory.by_id(node, claim.number("pid")) or self._directory.by_local_rank(
            node, local_rank
        )

    def _link_by_device(self, track: Track) -> None:
        """Processes that share a console, and each announce another device, are ranked in that order."""
        devices: dict[int, int] = {}
        for claim in track.claims:
            if (device := claim.number("device")) is not None and (pid := thread_of(claim.line)):
                devices.setdefault(pid, device)
        places = {device: place for place, device in enumerate(sorted(devices.values()))}
        if len(places) == len(devices) > 1:
            is_complete = len(places) == (self._layout.largest_group or len(places))
            for pid, device in devices.items():
                self._guess(track, places[device] if is_complete else device, pid)

    def _link_echoed(self, track: Track) -> None:
        """A console that echoes holds its first worker's text, and then the end of the failed worker's."""
        failed = next((each.number("worker") for each in track.claims if "worker" in each.fields), None)
        if failed is None or self._layout.nodes[track.origin] in self._nodes_with_files:
            return
        seen = [(each.first, thread_of(each.line)) for each in track.claims if each.says == "banner"]
        seen += [(each.first, each.event.pid) for each in track.errors]
        pids = list(dict.fromkeys(pid for _, pid in sorted(seen, key=lambda pair: pair[0]) if pid))
        stopped = {each.event.pid for each in track.errors if each.event.signal == "SIGTERM"}
        if pids and (len(pids) > 1 or failed == 0 or pids[0] in stopped):
            self._guess(track, 0, pids[0])
        if len(pids) > 1 and pids[-1] not in stopped:
            self._guess(track, failed, pids[-1])

    def _link_by_order_of_stopping(self, track: Track) -> None:
        if not (track.node_launcher and track.node_launcher.stops_the_dead_too):
            return
        stops = [claim for claim in track.claims if claim.says == "stop"]
        if len(stops) in {claim.number("local_size") for claim in track.claims}:
            for local_rank, claim in enumerate(stops):
                self._guess(track, local_rank, claim.number("pid"))

    def _guess(self, track: Track, local_rank: int, pid: int | None) -> None:
        node = self._layout.nodes[track.origin]
        if pid and self._directory.by_id(node, pid) is None:
            draft = self._directory.by_guess(node, self._layout.first_ranks.get(node, 0) + local_rank)
            self._directory.set_pid(draft, pid, inferred=bool(draft.tracks))


def _starts_several(claim: Claim) -> bool:
    """Whether a launcher's line shows that several processes share the stream."""
    if claim.launcher is None or claim.launcher.runs_one_command:
        return False
    return claim.launcher.per_node or claim.says in ("exit", "identity", "start")
