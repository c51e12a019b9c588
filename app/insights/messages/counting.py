"""Count each kind of message that each rank printed."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.plain_text import clip
from ...config.steps import step_reader
from ...diagnosis.model import Incident
from ...index.line_ids import INDEX_BITS, INDEX_MASK
from ...parsers.lines.formats import Level
from ...parsers.lines.line import parse_line
from ...runs.snapshot import Snapshot
from ..scanning import NO_RANK, Batch, BatchReader, ReportShare
from ..templates import ADDRESSES, last_state, template_of

TALLY_BUDGET = 1280 << 20
_MOST_PARSED, _MOST_TEMPLATES = 100_000, 200_000
_LAST_LINES, _LONGEST_LINE, _LONGEST_EXAMPLE, _ROWS_HELD = 8, 2048, 400, 1 << 18
_LETTER = re.compile(r"[^\W\d_]")
_GIVES_NUMBER = re.compile(r"[:=] ?'?(?:#|-?nan|inf)|#it/s", re.IGNORECASE)
_IGNORED, _UNPARSED = -1, -2
_ROW = np.dtype([("template", "i4"), ("rank", "i4"), ("count", "i8"), ("first", "i8"), ("last", "i8")])
Rows = NDArray[np.void]


class Template(NamedTuple):
    text: str
    example: str
    level: Level
    is_step_line: bool


class Message(NamedTuple):
    """One kind of message, as some ranks printed it."""

    template: str
    example: str
    ranks: tuple[int, ...]
    count_of_lines: int
    line_id: int
    """The first."""
    is_alarming: bool = False


@dataclass(frozen=True, eq=False)
class Tally:
    templates: Sequence[Template]
    rows: Rows
    """One for each template and rank, in that order: its count, and its first and last line's id."""
    sampled: bool


def _merged(rows: Rows) -> Rows:
    if not len(rows):
        return rows
    keys = (rows["template"].astype(np.int64) << 32) + rows["rank"]
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=keys.min() - 1))
    merged = rows.take(order[starts])
    merged["count"] = np.add.reduceat(rows["count"][order], starts)
    merged["first"] = np.minimum.reduceat(rows["first"][order], starts)
    merged["last"] = np.maximum.reduceat(rows["last"][order], starts)
    return merged


def _failures(snapshot: Snapshot) -> Iterator[tuple[Incident, int]]:
    for incident in snapshot.diagnosis.incidents:
        line_id = snapshot.line_id(incident.file, incident.line)
        if incident.attempt == snapshot.verdict.attempt and line_id is not None:
            yield incident, line_id


class MessageCounter:
    """Reads each line once, however often it is asked. Use it from one thread at a time."""

    def __init__(self, budget_bytes: int = TALLY_BUDGET, most_parsed: int = _MOST_PARSED) -> None:
        self._scan = BatchReader(budget_bytes, only_ends=True)
        self._most_parsed = most_parsed
        self._templates: list[Template] = []
        self._by_text: dict[str, int] = {}
        self._by_shape: dict[bytes, int] = {}
        self._held: list[Rows] = [np.empty(0, _ROW)]
        self._allowance = 0.0
        self._skipped = False

    def update(
        self, snapshot: Snapshot, cancel: threading.Event | None = None, progress: ReportShare | None = None
    ) -> Tally:
        if not self._scan.move_to(snapshot):
            self._held, self._skipped = [np.empty(0, _ROW)], False
        # Text that never repeats has to be parsed line by line. Each batch gets its share of that.
        parsed_a_line = self._most_parsed / max(1, self._scan.lines_waiting)
        self._allowance = self._most_parsed / 10
        for batch in self._scan.new_lines(snapshot, cancel, progress):
            self._allowance += parsed_a_line * len(batch.line_ids)
            self._held.append(self._count(snapshot, batch))
            if sum(map(len, self._held[1:])) > max(_ROWS_HELD, len(self._held[0])):
                self._held = [_merged(np.concatenate(self._held))]
        self._held = [_merged(np.concatenate(self._held))]
        unfinished = [self._count(snapshot, batch) for batch in self._scan.unfinished_lines(snapshot)]
        rows = self._with_failures_summed_up(snapshot, np.concatenate([*self._held, *unfinished]))
        return Tally(self._templates[:], _merged(rows), self._scan.sampled or self._skipped)

    def _count(self, snapshot: Snapshot, batch: Batch) -> Rows:
        shapes = ADDRESSES.sub(b"\x01", batch.data).translate(None, b"0123456789").split(b"\n")[:-1]
        numbers = np.array(list(map(self._by_shape.get, shapes)), np.float32)
        if len(unknown := np.flatnonzero(np.isnan(numbers))):
            lines = batch.data.split(b"\n")
            # Backwards, since a log's last lines matter most.
            for place in reversed(unknown.tolist()):
                number = self._by_shape.get(shapes[place])
                if number is None:
                    number = self._parse(snapshot, int(batch.line_ids[place]), lines[place], shapes[place])
                numbers[place] = number
        self._skipped |= bool(np.any(numbers == _UNPARSED))
        rows = np.empty(len(shapes), _ROW)
        rows["template"], rows["rank"], rows["count"] = numbers, batch.ranks, 1
        rows["first"] = rows["last"] = batch.line_ids
        return _merged(rows.compress(numbers >= 0))

    def _parse(self, snapshot: Snapshot, line_id: int, raw: bytes, shape: bytes) -> int:
        log = snapshot.logs[line_id >> INDEX_BITS]
        is_last = len(log) - (line_id & INDEX_MASK) <= _LAST_LINES
        if not is_last and (self._allowance < 1 or len(self._templates) >= _MOST_TEMPLATES):
            return _UNPARSED
        self._allowance -= 1
        raw = (raw.rstrip().rpartition(b"\r")[2])[:_LONGEST_LINE]
        line = parse_line(raw, 0, log.formats)
        number = self._intern(line.message, line.prefix.level)
        if len(self._by_shape) >= _MOST_TEMPLATES:
            self._by_shape.clear()
        if len(shape) <= _LONGEST_LINE:
            self._by_shape[shape] = number
        return number

    def _intern(self, message: str, level: Level) -> int:
        text = template_of(message)
        if not _LETTER.search(text.replace("<id>", "")):
            return _IGNORED
        if text not in self._by_text:
            counters = step_reader().counters(message) if _GIVES_NUMBER.search(text) else {}
            example = clip(last_state(message), _LONGEST_EXAMPLE)
            self._by_text[text] = len(self._templates)
            self._templates.append(Template(text, example, level, bool(counters.keys() - {"rank"})))
        return self._by_text[text]

    def _with_failures_summed_up(self, snapshot: Snapshot, rows: Rows) -> Rows:
        """A traceback is one message, its summary, and belongs to whom the diagnosis says."""
        inside, summaries = [], []
        for incident, line_id in _failures(snapshot):
            inside.append(np.array(incident.lines, np.int64) + (line_id - incident.line))
            level = Level.WARNING if incident.role == "fine" else Level.ERROR
            number = self._intern(incident.summary.strip().partition("\n")[0], level)
            if number >= 0 and not incident.is_echo:
                self._templates[number] = self._templates[number]._replace(level=level)
                rank = NO_RANK if incident.identity.rank is None else incident.identity.rank
                summaries.append((number, rank, 1, line_id, line_id))
        if inside:
            lines = np.concatenate(inside)
            rows = rows.compress(~np.isin(rows["first"], lines))
        return np.concatenate([rows, np.array(summaries, _ROW)])


_ALARMING = re.compile(
    r"(?i)error|fail|fatal|exception|warn|retry|time[d ]*out|\bnan|\binf\b|cannot|can't|abort|corrupt"
    r"|失败|错误|异常|超时"
)


def is_alarming(template: Template) -> bool:
    if template.is_step_line:
        return bool(re.search(r"(?i)[:=] ?'?-?(?:nan|inf\b)", template.text))
    return template.level >= Level.WARNING or bool(_ALARMING.search(template.text))


def describe(tally: Tally, rows: Rows) -> list[Message]:
    """One message for each template in these rows of the tally: the alarming, then the latest, first."""
    messages = []
    _, starts = np.unique(rows["template"], return_index=True)
    for own in np.split(rows, starts[1:]) if len(rows) else ():
        template = tally.templates[own["template"][0]]
        ranked = own[own["rank"] != NO_RANK]
        own = ranked if len(ranked) else own  # The others are mostly a console's echo.
        ranks, count, first = tuple(ranked["rank"].tolist()), int(own["count"].sum()), int(own["first"][0])
        messages.append(Message(template.text, template.example, ranks, count, first, is_alarming(template)))
    return sorted(messages, key=lambda message: (not message.is_alarming, -message.line_id))


def with_own_words(snapshot: Snapshot, messages: Sequence[Message]) -> tuple[Message, ...]:
    """A template's example may be another rank's line, with that rank's numbers."""
    raws = snapshot.read(np.array([message.line_id for message in messages], np.int64), 1 << 20)
    worded = []
    for message, raw in zip(messages, raws, strict=True):
        text = last_state(
            parse_line(raw or b"", 0, snapshot.logs[message.line_id >> INDEX_BITS].formats).message
        )
        is_same = template_of(text) == message.template
        worded.append(message._replace(example=clip(text, _LONGEST_EXAMPLE)) if is_same else message)
    return tuple(worded)
