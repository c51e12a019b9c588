"""Where each process failed, was stopped or fell silent, on a timeline."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...base.phrases import Phrase
from ...base.verdict import Role
from ...diagnosis.model import Identity
from ...index.line_ids import make_id, split_id
from ...runs.snapshot import Snapshot
from ..scanning import judged_lines
from .lanes import CHUNK_LINES, Lane, positions_of


class Mark(NamedTuple):
    lane: int
    position: int
    role: Role
    """`fine` for an incident that the process outlived."""
    text: str
    line_id: int
    is_first_failure: bool = False


def find_marks(
    snapshot: Snapshot,
    lanes: dict[Lane, int],
    owners: list[dict[int, Lane]],
    extents: dict[int, tuple[int, int]],
    timed: bool,
    end: int,
) -> Iterator[Mark]:
    def mark(lane: Lane, line_id: int, role: Role, text: str, is_first: bool) -> Mark:
        number, index = split_id(line_id)
        position = end
        if number in extents:
            position = max(
                extents[number][0], int(positions_of(snapshot, number, np.array([index]), timed)[0])
            )
        return Mark(lanes[lane], position, role, text.strip().partition("\n")[0], line_id, is_first)

    diagnosis, failure = snapshot.diagnosis, snapshot.verdict.first_failure
    marked = set()
    for incident in diagnosis.incidents:
        lane, line_id = Lane.of(incident.identity), snapshot.line_id(incident.file, incident.line)
        if incident.attempt != snapshot.verdict.attempt or incident.is_echo or line_id is None:
            continue
        lane = lane if lane in lanes else Lane.of(snapshot.identify(line_id))
        if lane in lanes:
            is_first = incident == diagnosis.first_incident
            marked.update([lane] if is_first or incident.role != "fine" else [])
            role = "cause" if is_first and incident.role == "fine" else incident.role
            yield mark(lane, line_id, role, incident.summary, is_first)
    # A rank that ended without a word is marked at its last line.
    wordless: dict[Lane, Role] = {
        Lane(state.rank): state.role
        for state in snapshot.verdict.ranks
        if state.rank is not None and state.role != "fine" and Lane(state.rank) not in marked
    }
    last_lines = _last_lines(snapshot, set(wordless), owners, extents)
    suspect = None
    if failure is not None and diagnosis.first_incident is None:
        suspect = Lane.of(Identity(failure.rank, failure.pid))
        line_id = snapshot.line_id(failure.file, failure.line)
        is_own = line_id is not None and Lane.of(snapshot.identify(line_id)) == suspect
        # On a shared console a rank may have no line of its own, but only what the launcher says of it.
        if line_id is not None and suspect in lanes and (is_own or suspect not in {*last_lines, Lane()}):
            last_lines[suspect] = line_id
            wordless.setdefault(suspect, "stopped" if snapshot.verdict.outcome == "interrupted" else "cause")
    for lane, line_id in last_lines.items():
        text = failure.summary if failure and lane == suspect else Phrase("Its last line")
        yield mark(lane, line_id, wordless[lane], text, lane == suspect)


def _last_lines(
    snapshot: Snapshot, wanted: set[Lane], owners: list[dict[int, Lane]], extents: dict[int, tuple[int, int]]
) -> dict[Lane, int]:
    found: dict[Lane, int] = {}
    for number in sorted(extents, key=lambda number: -extents[number][1]):
        log, lanes = snapshot.logs[number], owners[number]
        lines, missing = judged_lines(snapshot, log), wanted.intersection(lanes.values()) - found.keys()
        stop, count = lines.stop, 256
        while missing and stop > lines.start:
            start = max(lines.start, stop - count)
            writers, from_end = np.unique(log.writer_numbers[start:stop][::-1], return_index=True)
            for back, writer in sorted(zip(from_end.tolist(), writers.tolist(), strict=True)):
                if lanes.get(writer) in missing:
                    missing.remove(lanes[writer])
                    found[lanes[writer]] = make_id(number, stop - 1 - back)
            stop, count = start, min(4 * count, CHUNK_LINES)
    return found
