"""Write the lines of a selection to a stream, each once."""

from typing import BinaryIO

from ..diagnosis.model import Identity
from ..index.line_ids import LineIds
from ..runs.selection import Query, select
from ..runs.snapshot import Snapshot

_LINES_AT_ONCE = 1 << 16


def _label(identity: Identity) -> bytes:
    if identity.rank is not None:
        return b"[rank %d] " % identity.rank
    if identity.label is None and identity.pid is not None:
        return b"[pid %d] " % identity.pid
    return f"[{identity.label or 'unassigned'}] ".encode(errors="replace")


def fold_lines(snapshot: Snapshot) -> dict[int, bytes | None]:
    """By line id: what to print in place of a stack's line, or None to leave it out."""
    folds: dict[int, bytes | None] = {}
    for incident in snapshot.diagnosis.incidents:
        for stack in incident.stacks:
            for segment in stack.segments:
                for frame in segment.frames if not segment.folded_as and stack.language == "native" else ():
                    _replace(folds, snapshot, incident.file, frame.lines, f"{frame.symbol}  {frame.location}")
                if segment.folded_as:
                    lines = tuple(line for frame in segment.frames for line in frame.lines)
                    text = f"... {len(segment.frames)} folded: {segment.folded_as}"
                    _replace(folds, snapshot, incident.file, lines, text)
    return folds


def _replace(
    folds: dict[int, bytes | None], snapshot: Snapshot, file: str, lines: tuple[int, ...], text: str
) -> None:
    for place, line in enumerate(sorted(lines)):
        if (line_id := snapshot.line_id(file, line)) is not None:
            folds[line_id] = None if place else f"    {text.strip()}".encode(errors="replace")


class LinePrinter:
    def __init__(self, output: BinaryIO, query: Query, *, fold: bool = False, label: bool = False) -> None:
        self._output, self._query, self._fold, self._label = output, query, fold, label
        self._printed: dict[str, int] = {}

    def print_new(self, snapshot: Snapshot, last: bool) -> int:
        """A half-written line waits, unless this is the `last` call. Returns how many lines were gone."""
        ranges = []
        for log in snapshot.logs:
            start, stop = self._printed.get(log.name, 0), len(log) - (log.unfinished and not last)
            ranges.append((start, stop))
            self._printed[log.name] = max(start, stop)
        folds, gone = fold_lines(snapshot) if self._fold else {}, 0
        for line_ids in select(snapshot, self._query, ranges):
            for start in range(0, len(line_ids), _LINES_AT_ONCE):
                gone += self._write(snapshot, line_ids[start : start + _LINES_AT_ONCE], folds)
        self._output.flush()
        return gone

    def _write(self, snapshot: Snapshot, line_ids: LineIds, folds: dict[int, bytes | None]) -> int:
        texts = snapshot.read(line_ids)
        gone = texts.count(None)
        if folds:
            texts = [text and folds.get(at, text) for at, text in zip(line_ids.tolist(), texts, strict=True)]
        if self._label:
            labels = (_label(snapshot.identify(line_id)) for line_id in line_ids.tolist())
            texts = [
                None if text is None else label + text for label, text in zip(labels, texts, strict=True)
            ]
        self._output.write(b"\n".join([*(text for text in texts if text is not None), b""]))
        return gone
