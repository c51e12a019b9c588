"""Learn who is who: tie streams, ranks, PIDs and threads together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ..parsers.events.model import Fact
from ..parsers.events.progress import speaker_of
from .places import Environment
from .processes import Directory, LauncherReport, Process
from .tracks import Track, glog_id


class Census:
    """Who took part in one attempt."""

    def __init__(
        self,
        tracks: Sequence[Track],
        nodes: Mapping[str, str],
        environments: Mapping[str, Sequence[Environment]],
    ) -> None:
        self.tracks = tracks
        self.reports = [LauncherReport(track, fact) for track in tracks for fact in track.facts]
        self.directory = Directory()
        self.owners: dict[Track, Process] = {}
        """Of the tracks that one process writes."""
        self._launcher_tags = {
            (track.file, track.tag._replace(channel=None)) for track in tracks if track.launcher
        }
        self.nodes = {track: self._node_of(track, nodes[track.file]) for track in tracks}
        firsts = [each for found in environments.values() for each in found if each.local_rank == 0]
        sizes = [each.world for each in firsts] + [report.fact.number("world") for report in self.reports]
        self.world = max(filter(None, sizes), default=None)
        self._find_first_ranks(environments)
        for track in tracks:
            if owner := self._owner_by_name(track):
                self._own(track, owner)
        self._tagged_files = {track.file for track in self.owners}
        self._link_stated()
        self._link_by_device()
        self._link_paddle_echoes()
        self._link_by_order_of_stopping()
        for track in tracks:
            if track not in self.owners and (owner := self._owner_by_content(track)):
                self._own(track, owner)

    def _wraps_launcher(self, track: Track) -> bool:
        """`srun` or `mpirun` started a launcher, so their tag numbers nodes."""
        return (track.file, track.tag._replace(channel=None)) in self._launcher_tags

    def _node_of(self, track: Track, node: str) -> str:
        if track.tag.host:
            return track.tag.host
        if track.tag.rank is not None and self._wraps_launcher(track) and not track.place.one_process:
            return f"{node}#{track.tag.rank}"
        return node

    def _global_rank(self, fact: Fact) -> int | None:
        """NCCL numbers the ranks of each communicator; only the largest one's are global."""
        return fact.number("rank") if fact.number("world") in (None, self.world) else None

    def _find_first_ranks(self, environments: Mapping[str, Sequence[Environment]]) -> None:
        votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for node, found in environments.items():
            votes[node].update(100 * [each.rank - each.local_rank for each in found if each.local_rank == 0])
            votes[node].update(each.rank - each.local_rank for each in found)
        numbered, several = set(), False
        for track in self.tracks:
            node = self.nodes[track]
            local_rank = track.tag.local_rank if track.place.local_rank is None else track.place.local_rank
            if local_rank is not None or track.launcher:
                numbered.add(node)
            if local_rank is not None:
                tagged = {line.prefix.tag.rank for line in track.lines if not line.prefix.tag.ambiguous}
                stated = [self._global_rank(fact) for fact in track.facts]
                votes[node].update(rank - local_rank for rank in (*tagged, *stated) if rank is not None)
            for fact in track.facts:
                several = several or (fact.number("nodes") or 1) > 1
                rank, local, node_rank = (
                    fact.number("rank"),
                    fact.number("local_rank"),
                    fact.number("node_rank"),
                )
                if rank is not None and local is not None:
                    votes[node][rank - local] += 1
                elif node_rank is not None and (node_rank == 0 or "local_size" in fact.fields):
                    votes[node][node_rank * (fact.number("local_size") or 0)] += 1
                elif fact.statement.id == "store-server" and local_rank == 0:
                    votes[node][0] += 1
        for node, counts in votes.items():
            if counts and (first := counts.most_common(1)[0][0]) >= 0:
                self.directory.first_ranks[node] = first
        if len(numbered) == 1 and (node := numbered.pop()) not in self.directory.first_ranks:
            self.directory.first_ranks[node] = 0
            if several:
                self.directory.guessed_nodes.add(node)

    def _owner_by_name(self, track: Track) -> Process | None:
        place, tag, node, directory = track.place, track.tag, self.nodes[track], self.directory
        if place.label:
            return directory.by_label(node, place.label)
        if place.local_rank is not None:
            return directory.by_local_rank(node, place.local_rank)
        if place.rank is not None:
            return directory.by_rank(node, place.rank)
        if self._wraps_launcher(track):
            return None
        if tag.rank is not None:
            return directory.by_rank(node, tag.rank)
        return None if tag.local_rank is None else directory.by_local_rank(node, tag.local_rank)

    def _owner_by_content(self, track: Track) -> Process | None:
        node = self.nodes[track]
        if (pid := track.place.pid or track.tag.pid) is not None:
            stated = next(
                (rank for fact in track.facts if (rank := self._global_rank(fact)) is not None), None
            )
            known = self.directory.by_id(node, pid)
            if known and known.host not in (None, track.place.host or track.tag.host):
                known = None
            owner = known or (
                self.directory.add(node) if stated is None else self.directory.by_rank(node, stated)
            )
            self.directory.set_pid(owner, pid)
            return owner
        launched = any(
            fact.statement.launcher in ("mpirun", "srun", "lightning", "ray") for fact in track.facts
        )
        if track.launcher or launched or (track.tag.host is None and track.file in self._tagged_files):
            return None
        pids = {glog_id(fact.line) for fact in track.facts if fact.says == "banner"}
        pids.update(event.pid for event in track.events if event.sender is None or event.sender not in pids)
        pids.discard(None)
        ranks = {speaker_of(line) for line in track.lines} | {self._global_rank(fact) for fact in track.facts}
        ranks.discard(None)
        hinted = any(event.fields.keys() & {"rank", "group_rank"} for event in track.events)
        if len(pids) > 1 or len(ranks) > 1 or hinted or not (track.events or track.progress or pids):
            return None
        process = self.directory.by_id(node, next(iter(pids), None))
        if process is None and (rank := next(iter(ranks), None)) is not None and len(self.tracks) > 1:
            process = self.directory.by_rank(node, rank)
        if process is None:
            process = self.directory.add(node)
            process.maybe_several = True
        return process

    def _own(self, track: Track, process: Process) -> None:
        self.owners[track] = process
        process.tracks.append(track)
        tags = (
            dict.fromkeys(line.prefix.tag for line in track.lines) if track.place.one_process else [track.tag]
        )
        hosts = (tag.host for tag in tags if tag.host and (tag is track.tag or not tag.ambiguous))
        process.host = process.host or next(hosts, track.place.host)
        ids = dict.fromkeys(filter(None, map(glog_id, track.lines)))
        banners = [glog_id(fact.line) for fact in track.facts if fact.says == "banner"]
        if guess := next(filter(None, banners), None):
            self.directory.set_pid(process, guess, inferred=True)
        if pid := next((tag.pid for tag in tags if tag.pid), None):
            self.directory.set_pid(process, pid)
        for event in track.events:
            # A DataLoader's child prints its own SIGTERM, which its parent sent.
            if event.signal == "SIGTERM" and event.sender in ids:
                self.directory.set_pid(process, event.sender)
            elif event.pid and (event.pid in ids or event.tid or process.pid is None):
                self.directory.set_pid(
                    process, event.pid, inferred=event.signal == "SIGTERM" and event.pid not in ids
                )
        for number in ids:
            self.directory.link(process, number)

    def _link_stated(self) -> None:
        """Global ranks go first: launchers of several nodes can share a stream, and local ranks repeat."""
        for track, fact in sorted(self.reports, key=lambda each: "rank" not in each.fact.fields):
            node, rank, local_rank = self.nodes[track], self._global_rank(fact), fact.number("local_rank")
            pid, tid = fact.number("pid"), None if fact.statement.launcher else glog_id(fact.line)
            process = None if fact.statement.launcher else self.owners.get(track)
            if fact.says not in ("identity", "banner", "exit") or not (pid or tid):
                continue
            if process is None and rank is not None:
                process = self.directory.by_rank(node, rank)
            elif process is None and local_rank is not None:
                process = self.directory.by_id(node, pid) or self.directory.by_local_rank(node, local_rank)
            if process is not None:
                self.directory.set_pid(process, pid or tid or 0, inferred=not pid)
                process.host = process.host or fact.fields.get("host")

    def _link_by_device(self) -> None:
        """Processes that share a console, and each announce another device, are ranked in that order."""
        devices: defaultdict[Track, dict[int, int]] = defaultdict(dict)
        for track, fact in self.reports:
            device, pid = fact.number("device"), glog_id(fact.line)
            if device is not None and pid and track not in self.owners:
                devices[track].setdefault(pid, device)
        for track, found in devices.items():
            node, order = self.nodes[track], sorted(found.values())
            if len(found) > 1 and len(set(order)) == len(order):
                complete = len(order) == (self.world or len(order))
                for pid, device in found.items():
                    self._guess_local_rank(node, order.index(device) if complete else device, pid)

    def _link_paddle_echoes(self) -> None:
        """Paddle's console holds its first worker's text, and then the end of the failed worker's."""
        with_files = {self.nodes[track] for track in self.tracks if track.place.of_launcher}
        for track, fact in self.reports:
            node, failed = self.nodes[track], fact.fields.get("log", "").rpartition("workerlog.")[2]
            if not (failed.isascii() and failed.isdigit()) or node in with_files:
                continue
            seen = [(each.line.number, glog_id(each.line)) for each in track.facts if each.says == "banner"]
            seen += [(event.first, event.pid) for event in track.events]
            pids = list(dict.fromkeys(pid for _, pid in sorted(seen, key=lambda pair: pair[0]) if pid))
            stopped = {event.pid for event in track.events if event.signal == "SIGTERM"}
            if pids and (len(pids) > 1 or int(failed) == 0 or pids[0] in stopped):
                self._guess_local_rank(node, 0, pids[0])
            if len(pids) > 1 and pids[-1] not in stopped:
                self._guess_local_rank(node, int(failed), pids[-1])

    def _link_by_order_of_stopping(self) -> None:
        """DeepSpeed stops every worker, dead or not, in the order of their local ranks."""
        seen: Counter[Track] = Counter()
        for track, fact in self.reports:
            if fact.statement.id == "deepspeed-stop" and (pid := fact.number("pid")):
                size = next(filter(None, (each.number("local_size") for each in track.facts)), None)
                if size == sum(each.statement is fact.statement for each in track.facts):
                    self._guess_local_rank(self.nodes[track], seen[track], pid)
                seen[track] += 1

    def _guess_local_rank(self, node: str, local_rank: int, pid: int) -> None:
        if self.directory.by_id(node, pid) is None:
            process = self.directory.by_rank(node, self.directory.first_ranks.get(node, 0) + local_rank)
            if not process.tracks:
                process.inferred.add("rank")
            self.directory.set_pid(process, pid, inferred=bool(process.tracks))
