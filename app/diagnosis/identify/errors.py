"""Give each error to its process, and tell copies from originals."""

import bisect
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

from ...parsers.events.model import read_field
from ...parsers.events.signals import STOPPING
from ..cut.attempts import Attempt
from ..observe.model import Origin, SeenError, Track
from .directory import Directory, Draft
from .layout import JobLayout
from .model import Exit

Exits = Sequence[tuple[Exit, Draft | None]]
_MOST_COMPARED = 64
_SHORTEST_MESSAGE = 12


class ErrorSorter:
    def __init__(
        self,
        attempt: Attempt,
        layout: JobLayout,
        directory: Directory,
        writers: Mapping[Origin, Draft],
        exits: Exits,
    ) -> None:
        self.echoes: list[tuple[SeenError, Draft | None]] = []
        self.relays: list[SeenError] = []
        self._attempt, self._nodes, self._directory, self._writers = attempt, layout.nodes, directory, writers
        self._exits = exits
        self._exits_by_stream: defaultdict[Origin, list[tuple[Exit, Draft | None]]] = defaultdict(list)
        for pair in exits:
            self._exits_by_stream[pair[0].claim.origin].append(pair)
        self._nodes_with_files = {attempt.nodes[log.file] for log in attempt.logs if log.place.of_launcher}
        self._originals: defaultdict[str, list[tuple[Draft, str]]] = defaultdict(list)
        self._printed: dict[tuple[Draft, str], str] = {}

    def is_echoing(self, track: Track) -> bool:
        """Whether the stream is a console that copies files which are here too."""
        launcher = track.node_launcher
        return (
            launcher is not None and launcher.echoes and self._nodes[track.origin] in self._nodes_with_files
        )

    def sort(self) -> None:
        """The streams whose writer is surest go first, so that what they hold counts as the original."""
        unsure = {
            origin for origin, draft in self._writers.items() if draft.may_be_several or draft.rank is None
        }
        tracks = sorted(
            self._attempt.tracks,
            key=lambda pair: (
                not pair[0].place.one_process
                and (pair[1].origin not in self._writers or pair[1].origin in unsure),
                not pair[0].place.one_process,
                pair[0].is_record,
            ),
        )
        for _, track in tracks:
            self._sort_track(track)
        self._join_preludes()
        self._give_loose_errors_to_the_blamed()

    def _sort_track(self, track: Track) -> None:
        writer = self._writers.get(track.origin)
        aborting: deque[tuple[SeenError, Draft | None]] = deque()
        for error in track.errors:
            if error.meaning == "launcher":
                self.relays.append(error)
                continue
            quoted = (
                self._named_by(track, error)
                if error.is_quoted and not (writer and writer.rank is not None)
                else None
            )
            draft = quoted or writer or self._named_by(track, error)
            if writer or self.is_echoing(track):
                self._record(track, error, draft)
            elif error.event.form == "abort" or (error.event.form == "line" and error.kind == "signal"):
                aborting.append((error, draft))
            elif error.event.signal == "SIGABRT" and aborting:
                # The message names no process, but the abort that it leads to does.
                places = range(min(len(aborting), _MOST_COMPARED))
                place = next((at for at in places if aborting[at][1] is draft), 0)
                message, named = aborting[place]
                del aborting[place]
                self._record(track, error, self._record(track, message, self._unite(named, draft)))
            else:
                self._record(track, error, draft)
        for error, draft in aborting:
            self._record(track, error, draft)

    def _unite(self, named: Draft | None, signalled: Draft | None) -> Draft | None:
        if named and signalled and signalled is not named and signalled.is_loose and not signalled.errors:
            self._directory.merge(signalled, named, inferred=True)
            return named
        return signalled or named

    def _named_by(self, track: Track, error: SeenError) -> Draft | None:
        """The process that an error's own lines name."""
        node, directory, event = self._nodes[track.origin], self._directory, error.event
        pid, rank = event.pid or read_field(error.fields, "pid"), read_field(error.fields, "rank")
        rank, local_rank = error.speaker if rank is None else rank, read_field(error.fields, "local_rank")
        draft = directory.by_id(node, pid) or directory.by_id(node, event.tid)
        if draft is None and rank is not None:
            draft = directory.by_rank(node, rank)
        if draft is None and local_rank is not None:
            draft = directory.by_local_rank(node, local_rank)
        if draft is None and event.handling == "quoted":
            exits = self._exits_by_stream[track.origin]
            place = bisect.bisect_right(exits, error.first, key=lambda pair: pair[0].claim.first)
            draft = exits[place - 1][1] if place else None
        if draft is None and pid:
            draft = directory.by_pid(node, pid)
        if draft is None and not self.is_echoing(track) and event.summary not in self._originals:
            draft = self._guessed(track, error)
        if draft is not None and event.tid:
            directory.link(draft, event.tid)
        if draft is not None and pid and draft.pid in (None, pid):
            directory.set_pid(draft, pid)
        return draft

    def _guessed(self, track: Track, error: SeenError) -> Draft | None:
        """A rank within a group, and a device's number, are the rank only by habit."""
        node = self._nodes[track.origin]
        if (rank := read_field(error.fields, "group_rank")) is not None:
            return self._directory.by_guess(node, rank)
        device, first = read_field(error.fields, "device"), self._directory.first_ranks.get(node)
        sizes = (claim.number("local_size") or 0 for claim in track.claims if claim.says == "start")
        if (
            device is not None
            and first is not None
            and not self._nodes_with_files
            and device < max(sizes, default=0)
        ):
            return self._directory.by_guess(node, first + device)
        return None

    def _record(self, track: Track, error: SeenError, draft: Draft | None) -> Draft | None:
        file = track.origin.file
        key = error.event.summary or "\n".join(
            frame.text for stack in error.event.stacks[:1] for frame in stack.frames[:50]
        )
        is_parent = (
            draft is not None
            and draft.rank is None
            and draft.label is None
            and track.origin.tag.pid is not None
        )
        if draft is None or draft.may_be_several or draft.is_loose or is_parent:
            originals = self._originals.get(key, [])[:_MOST_COMPARED]
            copies = [
                owner
                for owner, owners_file in originals
                if owner.tracks and not owner.may_be_several
                if owners_file != file or (owner.rank is not None and (is_parent or error.is_quoted))
            ]
            if copies or self.is_echoing(track):
                self.echoes.append(
                    (error, next((each for each in copies if each.exit), next(iter(copies), None)))
                )
                return draft
        if draft is not None and draft.rank is not None and error.is_quoted and not draft.errors:
            self._claim_original(draft, key)
        if draft is not None:
            is_copied = (
                draft.tracks if self.is_echoing(track) else error.is_quoted and (draft, key) in self._printed
            )
            if (
                self._printed.setdefault((draft, key), file) != file
                or is_copied
                or (error.event.handling == "quoted" and draft.errors)
            ):
                self.echoes.append((error, draft))
                return draft
        draft = draft or self._directory.add(self._nodes[track.origin])
        draft.errors.append(error)
        draft.learn(error.fields)
        self._originals[key].append((draft, file))
        return draft

    def _claim_original(self, quoted: Draft, key: str) -> None:
        """The one nameless error that a parent quotes as a worker's is that worker's."""
        originals = self._originals.get(key, [])
        if len(originals) == 1 and (loose := originals[0][0]).is_loose and loose in self._directory.drafts:
            self._directory.merge(loose, quoted)
            originals[0] = quoted, originals[0][1]
            self._printed[quoted, key] = originals[0][1]

    def _join_preludes(self) -> None:
        """A library prints its reason with no rank's tag. It is that of the one rank that goes on to fail."""
        failed: defaultdict[str, list[Draft]] = defaultdict(list)
        for draft in self._directory.drafts:
            if not draft.is_loose and any(
                each.meaning in (None, "cause", "either") and _can_end(each) for each in draft.errors
            ):
                failed[draft.node].append(draft)
        for loose in [
            each for each in self._directory.drafts if each.is_loose and each.errors and not each.exit
        ]:
            if len(failed[loose.node]) != 1 or failed[loose.node][0].may_be_several:
                continue
            (named,) = failed[loose.node]
            if all(each.event.form == "line" and each.meaning == "cause" for each in loose.errors):
                self._directory.merge(loose, named, inferred=True)
            elif loose.pid is None and _reports(named.errors[0], loose.errors[0]):
                named.inferred.add("rank")  # A traceback with no tag may yet be another rank's.
                self._directory.merge(loose, named)

    def _give_loose_errors_to_the_blamed(self) -> None:
        """A process that the launcher saw fail, and that printed nothing by name, printed one of the rest."""
        loose: defaultdict[str, deque[Draft]] = defaultdict(deque)
        for draft in self._directory.drafts:
            if draft.is_loose and not draft.exit and any(map(_can_end, draft.errors)):
                loose[draft.node].append(draft)
        failed = {draft for exit_, draft in self._exits if draft and exit_.is_bad}
        for exit_, blamed in self._exits:
            if blamed is None or not exit_.is_bad or exit_.signal == "SIGKILL":
                continue
            own = [each for each in blamed.errors if _can_end(each)]
            # A console that echoes ends with the failed worker's text; elsewhere that comes first.
            at_end = "worker" in exit_.claim.fields
            if own and not (
                at_end and not blamed.tracks and all(each.event.form == "signal" for each in own)
            ):
                continue
            candidates = reversed(loose[blamed.node]) if at_end else iter(loose[blamed.node])
            nearest = [each for each, _ in zip(candidates, range(_MOST_COMPARED), strict=False)]
            if fitting := [each for each in nearest if own or _fits(each, blamed, exit_)]:
                if len(fitting) > 1 or len(failed) > 1:
                    blamed.inferred.add("rank")
                loose[blamed.node].remove(fitting[0])
                self._directory.merge(fitting[0], blamed)


def _can_end(error: SeenError) -> bool:
    return not error.is_dump and error.meaning != "harmless" and error.event.signal not in STOPPING


def _reports(line: SeenError, traceback: SeenError) -> bool:
    """Whether one line quotes a traceback's message, as a watchdog does with a device's error."""
    message = traceback.words.partition(": ")[2]
    return line.event.form == "line" and len(message) >= _SHORTEST_MESSAGE and message in line.event.summary


def _fits(loose: Draft, blamed: Draft, exit_: Exit) -> bool:
    """Whether the error can have ended the process in the way that the launcher saw."""
    event = loose.errors[0].event
    if loose.pid is not None and blamed.pid is not None:
        return False
    if exit_.signal is None:
        return exit_.code is None or event.signal is None
    return event.signal == exit_.signal or (
        exit_.signal == "SIGABRT" and event.signature is not None and not event.signal
    )
