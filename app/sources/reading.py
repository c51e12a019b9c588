"""Read a log by offset, though its file is rotated, truncated or replaced meanwhile.

Offsets run on from one generation to the next. No file is kept open, so there may be more logs than
descriptors, and a writer's rotation is not blocked.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .generations import PROOF_BYTES, Generation, Proof, open_regular, read_at, rotations_of

_State = tuple[int, int, int] | None
_UNREAD = (-1, -1, -1)


class Piece(NamedTuple):
    """Bytes just read. They begin a line."""

    offset: int
    size: int
    finished: bool = True
    """False if the writer may yet add to the last line, which then comes again."""
    after_seam: bool = False
    """The first bytes of a later generation."""


class _Moved(Exception):
    """The file at a generation's path is no longer that generation."""


def _state(path: Path) -> _State:
    try:
        status = os.stat(path)  # noqa: PTH116 - pathlib adds half to the cost of polling
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _whole_lines(data: memoryview) -> int:
    """How many bytes lie up to and including the last newline."""
    for end in range(len(data), 0, -4096):
        start = max(0, end - 4096)
        if (at := bytes(data[start:end]).rfind(b"\n")) >= 0:
            return start + at + 1
    return 0


class LogReader:
    """One thread calls `pending` and `read_new`; any may call `read`."""

    def __init__(self, path: Path, rotated: Sequence[Path] = ()) -> None:
        self.path = path
        self.problem: str | None = None
        """Why the file cannot be read just now."""
        self.behind = False
        """The last read stopped short of the end."""
        self._newest_rotation = path.with_name(f"{path.name}.1")
        self._older = list(rotated[1:])
        self._generations = [Generation(rotated[0] if rotated else path)]
        self._next = 0
        """In the last generation, the start of the first line that has not been handed over whole."""
        self._seen: tuple[_State, ...] = (_UNREAD,)
        self._newest_read_ns = (_state(path) or _UNREAD)[2]

    def skip_to_end(self, keep_bytes: int) -> None:
        """For a preview: read only the last whole lines of the newest file."""
        self._older, self._generations = [], [Generation(self.path)]
        with suppress(OSError), open_regular(self.path) as (file, status):
            start = status.st_size - keep_bytes
            if start > PROOF_BYTES:
                self._next = start + read_at(file, start, keep_bytes).find(b"\n") + 1
                self._generations[0].proof = Proof.of(file, self._next)

    def _states(self) -> tuple[_State, ...]:
        current, state = self._generations[-1].path, _state(self.path)
        states = (state,) if current is self.path else (state, _state(current))
        # A log that is empty or absent at two polls may have been filled and rotated between them.
        return states if state and state[1] else (*states, _state(self._newest_rotation))

    def pending(self) -> int:
        """About how many bytes wait to be read; above 0 whenever `read_new` has work."""
        states = self._states()
        if states == self._seen and not self.behind:
            return 0
        return max(1, sum(state[1] for state in states[:2] if state) - self._generations[-1].proof.size)

    def read_new(self, into: memoryview) -> Piece | None:
        """Read on. A piece that fills `into` and is not finished means: try a larger buffer."""
        while True:
            current, first_look = self._generations[-1], self._seen == (_UNREAD,)
            self._seen, self.behind, self.problem = self._states(), False, None
            if not first_look and self._catch_up_on_rotations(current):
                continue
            # Found before reading: once a successor has text, the writer has left this file.
            successor = None if current.path is self.path else self._successor()
            try:
                count = self._read_into(current, into)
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
            at_end = count < len(into)
            piece = self._take(current, into[:count], at_end, sealed=at_end and successor is not None)
            self.behind = not at_end or successor is not None
            if at_end and successor:
                self._begin(successor)
            if piece or not self.behind:
                return piece

    def _read_into(self, current: Generation, into: memoryview) -> int:
        with open_regular(current.path) as (file, status):
            if current.inode not in (None, status.st_ino) and self._renamed_to(current):
                raise _Moved
            file.seek(self._next)
            count = file.readinto(into) or 0
            # Checked after reading, so that a truncation between the two is noticed too.
            if count < min(current.proof.size - self._next, len(into)) or not current.proof.holds_in(file):
                raise _Moved
        current.inode = status.st_ino
        if current.path is self.path and count:
            self._newest_read_ns = status.st_mtime_ns
        return count

    def _take(self, current: Generation, data: memoryview, at_end: bool, sealed: bool) -> Piece | None:
        start, whole = self._next, _whole_lines(data)
        if not at_end and not whole:
            return Piece(current.base + start, len(data), finished=False)
        size = len(data) if at_end else whole
        if start + size <= current.proof.size:
            return None
        after_seam = current.proof.size == 0 and current.base > 0
        current.proof = current.proof.extended(start, data[:size])
        self._next = start + whole
        return Piece(current.base + start, size, sealed or size == whole, after_seam)

    def _begin(self, path: Path) -> None:
        last = self._generations[-1]
        self._older = self._older[1:]
        self._generations.append(Generation(path, last.base + last.proof.size))
        self._next = 0

    def _renamed_to(self, generation: Generation) -> Path | None:
        return generation.find_among(self._other_places(generation), by_content=False)

    def _other_places(self, generation: Generation) -> list[Path]:
        return [path for path in rotations_of(self.path) if path != generation.path]

    def _relocate(self, current: Generation) -> bool:
        """Follow the text to its new name, or else go on to the next file. False: nothing to read yet."""
        if path := current.find_among(self._other_places(current)):
            current.path = path
        elif successor := self._successor():
            self._begin(successor)
        elif current.proof.size and current.path is self.path and _state(self.path):
            self._begin(self.path)
        else:
            return False
        return True

    def _catch_up_on_rotations(self, current: Generation) -> bool:
        """A log that we last saw empty may have been filled and rotated since."""
        if current.proof.size or current.path is not self.path:
            return False
        if len(self._generations) == 1 and not _state(self._newest_rotation):
            return False
        if missed := self._unread_rotation():
            current.path, current.inode = missed, None
        return missed is not None

    def _successor(self) -> Path | None:
        if self._older:
            return self._older[0]
        state = _state(self.path)
        return self._unread_rotation() or (self.path if state and state[1] else None)

    def _unread_rotation(self) -> Path | None:
        for path in rotations_of(self.path):
            with suppress(OSError), open_regular(path) as (file, status):
                if not status.st_size or status.st_mtime_ns < self._newest_read_ns:
                    continue
                if any(each.proof.size and each.proof.holds_in(file) for each in self._generations):
                    continue
                not_yet_truncated = Generation(path, proof=Proof.of(file, status.st_size)).find_among(
                    [self.path]
                )
                if path != self._generations[-1].path and not not_yet_truncated:
                    return path
        return None

    def read(self, ranges: Sequence[tuple[int, int]]) -> list[bytes | None]:
        """The bytes from each start to its end, or None where they are no longer on disk."""
        found: dict[int, bytes] = {}
        for generation in tuple(self._generations):
            base, end = generation.base, generation.base + generation.proof.size
            wanted = {place: span for place, span in enumerate(ranges) if base <= span[0] < end}
            texts = self._read_from(generation.path, generation, wanted) if wanted else {}
            if wanted and not texts and (moved := generation.find_among(self._other_places(generation))):
                texts = self._read_from(moved, generation, wanted)
            found |= texts
        return [found.get(place) for place in range(len(ranges))]

    def _read_from(
        self, path: Path, generation: Generation, wanted: dict[int, tuple[int, int]]
    ) -> dict[int, bytes]:
        with suppress(OSError), open_regular(path) as (file, _):
            base = generation.base
            texts = {
                place: read_at(file, start - base, stop - start) for place, (start, stop) in wanted.items()
            }
            if generation.proof.holds_in(file):
                return texts
        return {}
