"""Read each line of a log once, though its file is rotated, truncated, refreshed or replaced meanwhile.

Offsets run on from one file to the next. No file is kept open, so there may be more logs than descriptors.
"""

import errno
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .generations import PROOF_BYTES, Generation, Proof, rotations_of
from .holes import count_nuls, whole_lines
from .opening import open_regular, read_at
from .segments import Piece, Segments

__all__ = ["LogReader", "Piece", "follow_renames"]

REFRESH_SECONDS = 10.0
"""A file that has only the start of its old text is being copied over, until it stands still this long."""
_HOLE_WATCH_SECONDS = 600.0
_MOST_RETIRED = 4
"""How many of a log's former files are watched for a writer that still has them open."""


class _State(NamedTuple):
    inode: int
    size: int
    modified_ns: int
    mode: int


class _Moved(Exception):
    """The file at a generation's path is no longer that generation."""


def _state(path: Path) -> _State | None:
    try:
        status = os.stat(path)  # noqa: PTH116 - pathlib adds half to the cost of polling
    except OSError:
        return None
    return _State(status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode)


class LogReader:
    """Hands over what is new in a log. One thread calls `pending` and `read_new`; any may call `read`."""

    def __init__(
        self,
        path: Path,
        rotated: Sequence[Path] = (),
        *,
        awaits_holes: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.path = path
        self.problem: str | None = None
        """Why the file cannot be read just now."""
        self.behind = False
        """The last read stopped short of the end."""
        self.modified: float | None = None
        """The file's own time when it last gave new bytes."""
        self.generations = [Generation(rotated[0] if rotated else path)]
        self._awaits_holes, self._clock = awaits_holes, clock
        self._newest_rotation = path.with_name(f"{path.name}.1")
        self._older = list(rotated[1:])
        self._retired: list[Generation] = []
        self._segments = Segments(path)
        self._seen: tuple[_State | None, ...] | None = None
        self._changed_at = self._poll_until = 0.0
        self._is_tailing = False
        self._unfinished_nuls = 0
        self._newest_read_ns = state.modified_ns if (state := _state(path)) else -1

    def read(self, ranges: Sequence[tuple[int, int]]) -> list[bytes | None]:
        """The bytes from each start to its end, or None where they are no longer on disk."""
        return self._segments.read(ranges)

    def skip_to_end(self, keep_bytes: int) -> None:
        """For a preview: read only the last whole lines of the newest file."""
        newest = Generation(self.path)
        self._older, self.generations = [], [newest]
        with suppress(OSError), open_regular(self.path) as (file, status):
            start = status.st_size - keep_bytes
            if start > PROOF_BYTES:
                newest.next_line = start + read_at(file, start, keep_bytes).find(b"\n") + 1
                newest.proof = Proof.of(file, newest.next_line)

    def _states(self) -> tuple[_State | None, ...]:
        current, state = self.generations[-1].path, _state(self.path)
        # A log that is empty or absent at two polls may have been filled and rotated between them.
        others = [] if state and state.size else [self._newest_rotation]
        others += [each.path for each in self._retired]
        return (state, None if current is self.path else _state(current), *map(_state, others))

    def pending(self) -> int:
        """About how many bytes wait to be read; above 0 whenever `read_new` may have work."""
        states = self._states()
        if states == self._seen and not self.behind and not self._poll_until:
            return 0
        return max(1, sum(state.size for state in states[:2] if state) - self.generations[-1].proof.size)

    def read_new(self, into: memoryview) -> Piece | None:
        """Read on. A piece that fills `into` and is not finished means: try a larger buffer."""
        while True:
            current, first_look = self.generations[-1], self._seen is None
            self._look()
            if piece := self._read_late_lines(into):
                self.behind = True
                return piece
            if not first_look and self._catch_up_on_rotations(current):
                continue
            # Found before reading: once a successor has text, the writer has left this file.
            successor = None if current.path is self.path else self._successor()
            try:
                count, modified = self._read_into(current, into)
            except (FileNotFoundError, NotADirectoryError, _Moved):
                if self._relocate(current):
                    continue
                return None
            except OSError as error:
                if successor:
                    self._begin(successor)
                    continue
                self.problem = error.strerror or str(error)
                return None
            piece, at_end = self._take(current, into[:count], count < len(into), successor is not None)
            self.modified = modified if piece else self.modified
            self.behind = not at_end or successor is not None
            self._is_tailing |= not self.behind
            if at_end and successor:
                self._begin(successor)
            if piece or not self.behind:
                return piece

    def _look(self) -> None:
        states, now = self._states(), self._clock()
        if states != self._seen:
            self._seen, self._changed_at = states, now
        if now > self._poll_until:
            self._poll_until = 0.0
        self.behind, self.problem = False, None

    def _keep_polling(self, seconds: float) -> None:
        """Read at every poll for a while, though the file's size and time stay the same."""
        self._poll_until = max(self._poll_until, self._clock() + seconds)

    def _read_into(self, generation: Generation, into: memoryview) -> tuple[int, float]:
        """How many bytes were read, and the file's time."""
        proof = generation.proof
        with open_regular(generation.path) as (file, status):
            if generation.inode not in (None, status.st_ino) and self._was_rotated(generation):
                raise _Moved
            file.seek(generation.next_line)
            count = file.readinto(into) or 0
            # Checked after reading, so that a truncation between the two is noticed too.
            if count < min(proof.size - generation.next_line, len(into)) or not proof.holds_in(file):
                raise _Moved
        generation.inode = status.st_ino
        if generation.path is self.path and count:
            self._newest_read_ns = status.st_mtime_ns
        return count, status.st_mtime

    def _take(
        self, current: Generation, data: memoryview, at_end: bool, is_left: bool
    ) -> tuple[Piece | None, bool]:
        """What is new in `data`, and whether that is all for now. `is_left`: the writer has another file."""
        start, has_nuls = current.next_line, count_nuls(data) > 0
        if has_nuls and self._awaits_holes and self._is_tailing and not is_left:
            self._keep_polling(REFRESH_SECONDS)
            if (readable := current.holes.readable_bytes(start, data, self._clock())) < len(data):
                data, at_end = data[:readable], True
        whole = whole_lines(data)
        if not at_end and not whole:
            return Piece(start, len(data), finished=False), False
        size = len(data) if at_end else whole
        nuls, nuls_before = count_nuls(data[whole:size]) if has_nuls else 0, self._unfinished_nuls
        if not size or (self._segments.has(current, start + size) and nuls == nuls_before):
            return None, at_end
        if has_nuls:
            current.holes.watch(start, data[:whole])
            self._keep_polling(_HOLE_WATCH_SECONDS if nuls or current.holes.watched else 0)
        current.proof = current.proof.extended(start, data[:size])
        current.next_line, self._unfinished_nuls = start + whole, nuls
        return self._segments.add(current, start, size, size if at_end and is_left else whole), at_end

    def _read_late_lines(self, into: memoryview) -> Piece | None:
        """Whole lines that have filled a hole, or were added to a file after the next one began."""
        for generation in (*self._retired, self.generations[-1]):
            with suppress(OSError):
                if generation.holes.watched and (piece := self._read_filled_hole(generation, into)):
                    return piece
        for generation in tuple(self._retired):
            try:
                count, modified = self._read_into(generation, into)
            except (OSError, _Moved):
                if self._move(generation, generation.find_beside(self.path)):
                    self._seen = ()  # So that it is read at the next poll.
                elif _state(generation.path.parent):
                    self._retired.remove(generation)
                continue
            start, whole = generation.next_line, whole_lines(into[:count])
            if whole:
                generation.proof = generation.proof.extended(start, into[:whole])
                generation.next_line, self.modified = start + whole, modified
                return self._segments.add(generation, start, whole, whole)
            if count == len(into):
                return Piece(start, count, finished=False)
        return None

    def _read_filled_hole(self, generation: Generation, into: memoryview) -> Piece | None:
        with open_regular(generation.path) as (file, _):
            filled = generation.holes.find_filled(file)
            if filled is None or not generation.proof.holds_in(file):
                return None
        hole, text = filled
        if len(text) > len(into):
            return Piece(hole.line_start, len(into), finished=False)
        into[: len(text)] = text
        generation.holes.settle(hole)
        return self._segments.add(generation, hole.line_start, len(text), len(text), fills_hole=True)

    def _begin(self, path: Path) -> None:
        last = self.generations[-1]
        last.next_line = last.proof.size
        self._segments.finish_line()
        self._older = self._older[1:]
        self.generations.append(Generation(path))
        self._retire(last)

    def _retire(self, generation: Generation) -> None:
        if generation.path is not self.path and generation not in (*self._retired, self.generations[-1]):
            self._retired = [*self._retired, generation][-_MOST_RETIRED:]

    def _move(self, generation: Generation, path: Path | None) -> bool:
        if path:
            generation.path = self.path if path == self.path else path
        return path is not None

    def _was_rotated(self, generation: Generation) -> bool:
        others = [path for path in rotations_of(self.path) if path != generation.path]
        return generation.find_among(others, by_content=False) is not None

    def _relocate(self, current: Generation) -> bool:
        """Follow the text to its new name, or else go on to the next file. False: nothing to read yet."""
        if self._move(current, current.find_beside(self.path)):
            return True
        if not self._is_being_refreshed(current) and (successor := self._successor()):
            self._begin(successor)
            return True
        if self._newest_read_ns >= 0 and not _state(self.path):
            self.problem = os.strerror(errno.ENOENT)
        self._is_tailing = True
        return False

    def _is_being_refreshed(self, current: Generation) -> bool:
        """Whether `cp` or `scp` is writing the same text again."""
        with suppress(OSError), open_regular(current.path) as (file, status):
            if 0 < status.st_size < current.proof.size and current.proof.begins_in(file, status.st_size):
                self._keep_polling(REFRESH_SECONDS)
                return self._clock() < self._changed_at + REFRESH_SECONDS
            if current.proof.size and current.proof.holds_in(file):  # It has caught up since the read.
                self._seen = ()
                return True
        return False

    def _catch_up_on_rotations(self, current: Generation) -> bool:
        """Go back to a rotated file, if the log was filled and rotated since we saw it empty."""
        if current.proof.size or current.path is not self.path:
            return False
        if len(self.generations) == 1 and not _state(self._newest_rotation):
            return False
        if missed := self._unread_rotation():
            current.path, current.inode = missed, None
        return missed is not None

    def _successor(self) -> Path | None:
        if self._older:
            return self._older[0]
        state = _state(self.path)
        return self._unread_rotation() or (self.path if state and state.size else None)

    def _unread_rotation(self) -> Path | None:
        for path in rotations_of(self.path):
            with suppress(OSError), open_regular(path) as (file, status):
                if not status.st_size or status.st_mtime_ns < self._newest_read_ns:
                    continue
                if any(each.proof.size and each.proof.holds_in(file) for each in self.generations):
                    continue
                not_yet_truncated = Generation(path, Proof.of(file, status.st_size)).find_among([self.path])
                if path != self.generations[-1].path and not not_yet_truncated:
                    return path
        return None

    def follow_to(self, generation: Generation, path: Path) -> bool:
        """Go on reading one of its files at `path`, if that is where it has been moved."""
        old = _state(generation.path)
        is_hard_link = generation.path != path and old is not None and old.inode == generation.inode
        if path == self.path or is_hard_link:
            return False
        if moved := self._move(generation, generation.find_among([path], by_content=False)):
            self._retire(generation)
            self._seen = ()
        return moved


def follow_renames(readers: Iterable[LogReader], paths: Iterable[Path]) -> set[Path]:
    """Those of these newly listed paths that are no new log, but a reader's file under another name."""
    owners = {
        each.inode: (reader, each) for reader in readers for each in reader.generations if each.proof.size
    }
    renamed = set()
    for path in paths if owners else ():
        if (state := _state(path)) and state.inode in owners:
            reader, generation = owners[state.inode]
            if reader.follow_to(generation, path):
                renamed.add(path)
    return renamed
