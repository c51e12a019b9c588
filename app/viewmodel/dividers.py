"""Where one attempt ends and the next begins, among the lines of a sheet."""

import bisect

from ..index.line_ids import split_id
from .sheet import Sheet


class Dividers:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._starts: dict[int, list[tuple[int, int]]] = {}
        """By log: each attempt's first line number, and the attempt."""

    def attempt_beginning_in(self, positions: range) -> int | None:
        """The attempt whose divider goes before these positions, if any."""
        if not (positions.start and self._sheet.snapshot.diagnosis.attempt_starts):
            return None
        attempt = self._attempt_at(positions[-1])
        if attempt <= self._attempt_at(positions.start - 1):
            return None
        # Merged logs may pass from one attempt to the next several times; bisecting picks just one.
        chosen = bisect.bisect_left(range(len(self._sheet.order)), attempt, key=self._attempt_at)
        return attempt if chosen in positions else None

    def _attempt_at(self, position: int) -> int:
        snapshot, (number, index) = self._sheet.snapshot, split_id(self._sheet.order[position])
        if number not in self._starts:
            starts = snapshot.diagnosis.attempt_starts.get(snapshot.logs[number].name, {})
            self._starts[number] = [(0, 1), *sorted(starts.items())]
        later = bisect.bisect_right(self._starts[number], index + 1, key=lambda start: start[0])
        return self._starts[number][later - 1][1]
