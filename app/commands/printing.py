"""Write lines as they are for a pipe, for a terminal, or as JSON."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import BinaryIO, Literal

import msgspec
import numpy as np

from ..base.plain_text import printable
from ..diagnosis.model import Identity, Incident
from ..index.joining import join_lines
from ..index.line_ids import LineIds, split_by_log, split_id
from ..index.log import Log
from ..index.search import SearchPattern, searcher_for
from ..parsers.lines.blocks import Indexes, line_starts
from ..parsers.lines.clock import describe_clock
from ..parsers.lines.columns import PADDING, parser_for
from ..parsers.lines.decoding import decode_line
from ..parsers.lines.formats import Level
from ..report import tones
from ..report.tones import Tone
from ..runs.selection import names_a_process
from ..runs.snapshot import Snapshot
from ..viewmodel.text import read_text
from .console import has_colour

Form = Literal["raw", "terminal", "json"]
_LINES_AT_ONCE = 1 << 18
_LEVEL_NAMES = [None if level == Level.NONE else level.name.lower() for level in Level]
_TONES: dict[int, Tone] = {Level.WARNING: "warning", Level.ERROR: "bad", Level.FATAL: "bad"}
_HIGH_CONTROL = re.compile(rb"\xc2([\x80-\x9f])")
"""JSON allows these as they are, but a terminal would obey them."""


def _label(identity: Identity) -> bytes:
    if identity.rank is not None:
        return b"[rank %d] " % identity.rank
    if identity.label is None and identity.pid is not None:
        return b"[pid %d] " % identity.pid
    return f"[{identity.label or 'unassigned'}] ".encode(errors="replace")


def _fold_lines(snapshot: Snapshot) -> dict[int, bytes | None]:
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
    """Writes the lines of one snapshot."""

    def __init__(
        self,
        snapshot: Snapshot,
        form: Form,
        *,
        fold: bool = False,
        label: bool = False,
        highlight: SearchPattern | None = None,
    ) -> None:
        self._snapshot, self._form, self._label = snapshot, form, label
        self._folds = _fold_lines(snapshot) if fold else {}
        self._searcher = searcher_for(highlight) if highlight else None

    def write(self, slices: Iterable[LineIds], output: BinaryIO) -> int:
        """Returns how many of the lines had left the disk."""
        gone, is_verbatim = 0, self._form == "raw" and not (self._label or self._folds)
        for line_ids in slices:
            for start in range(0, len(line_ids), _LINES_AT_ONCE):
                wanted = line_ids[start : start + _LINES_AT_ONCE]
                if is_verbatim and (joined := join_lines(self._snapshot.logs, wanted)) is not None:
                    output.write(joined)
                    continue
                texts = self._snapshot.read(wanted)
                gone += texts.count(None)
                output.write(self._render(wanted, texts))
        output.flush()
        return gone

    def _render(self, line_ids: LineIds, read: list[bytes | None]) -> bytes:
        if self._folds:
            read = [raw and self._folds.get(at, raw) for at, raw in zip(line_ids.tolist(), read, strict=True)]
        texts = [raw for raw in read if raw is not None]
        if len(texts) < len(read):
            line_ids = line_ids[[raw is not None for raw in read]]
        if self._form == "json":
            return self._as_json(line_ids, texts)
        if self._form == "terminal":
            texts = list(map(self._for_terminal, line_ids.tolist(), texts))
        elif self._label:
            texts = [_label(self._owner(at)) + raw for at, raw in zip(line_ids.tolist(), texts, strict=True)]
        texts.append(b"")
        return b"\n".join(texts)

    @cached_property
    def _incidents(self) -> dict[int | None, Incident]:
        """By line id."""
        snapshot = self._snapshot
        return {
            snapshot.line_id(incident.file, line): incident
            for incident in snapshot.diagnosis.incidents
            for line in incident.lines
        }

    def _owner(self, line_id: int) -> Identity:
        incident = self._incidents.get(line_id)
        return (
            incident.identity if incident and names_a_process(incident) else self._snapshot.identify(line_id)
        )

    def _for_terminal(self, line_id: int, raw: bytes) -> bytes:
        """The line with none of its own escapes, coloured by its level, with the pattern's matches marked."""
        number, index = split_id(line_id)
        log = self._snapshot.logs[number]
        text = read_text(raw, log.formats)
        tone = _TONES.get(int(log.levels[index]))
        if incident := self._incidents.get(line_id):
            tone = "warning" if incident.role == "fine" else "bad"
        matches = self._searcher.spans(text.plain) if self._searcher else []
        edges = [edge for span in matches for edge in span]
        parts = [_paint(printable(_label(self._owner(line_id)).decode()), "accent")] if self._label else []
        for start, end in pairwise(sorted({0, text.message_start, *edges, len(text.plain)})):
            is_match = bisect_right(edges, start) % 2 == 1
            own: Tone | None = "match" if is_match else "muted" if start < text.message_start else tone
            part = printable(text.plain[start:end])
            parts.append(_paint(part, own) if own else part)
        return "".join(parts).encode(sys.stdout.encoding, "backslashreplace")

    def _as_json(self, line_ids: LineIds, texts: list[bytes]) -> bytes:
        records: list[dict[str, object]] = [{}] * len(texts)
        for number, places, lines in split_by_log(line_ids):
            log = self._snapshot.logs[number]
            own = [texts[place] for place in places.tolist()]
            name = log.name.encode(errors="replace").decode()
            writers = {each: log.writers[each] for each in log.writer_counts}
            owners = {each: self._snapshot.diagnosis.identify(log.name, *writers[each]) for each in writers}
            columns = (places, line_ids[places], lines, log.writer_numbers[lines], log.levels[lines])
            rows = zip(own, _times(log, lines, own), *(each.tolist() for each in columns), strict=True)
            for raw, time, place, line_id, line, writer, level in rows:
                owner = self._owner(line_id) if line_id in self._incidents else owners[writer]
                records[place] = {
                    "file": name,
                    "line": line + 1,
                    "time": time,
                    "level": _LEVEL_NAMES[level],
                    "rank": owner.rank,
                    "host": owner.host,
                    "pid": owner.pid,
                    "tid": writers[writer].tid,
                    "text": decode_line(raw.removesuffix(b"\r")),
                }
        encoded = msgspec.json.Encoder().encode_lines(records)
        return _HIGH_CONTROL.sub(lambda found: b"\\u%04x" % found[1][0], encoded)


def _times(log: Log, lines: Indexes, texts: list[bytes]) -> list[str | None]:
    """Each line's own time, or else the latest before it, which is all that the index keeps."""
    data = b"\n".join([*texts, bytes(PADDING)])
    buffer = np.frombuffer(data, np.uint8)
    own = parser_for(log.formats, False).parse(buffer, line_starts(buffer[:-PADDING])).clocks
    clocks = np.where(own >= 0, own, np.where(log.times[lines] > 0, log.times[lines], -1))
    return [None if clock < 0 else describe_clock(clock) for clock in clocks.tolist()]


def _paint(text: str, tone: Tone) -> str:
    return tones.paint(text, tone) if has_colour() else text
