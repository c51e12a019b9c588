"""The rows that stand at a position of a sheet."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

import numpy as np

from ..base.phrases import Phrase
from ..index.line_ids import INDEX_BITS, split_id
from ..parsers.lines.clock import describe_clock
from ..parsers.lines.formats import Level
from ..parsers.stacks.model import Frame, Stack
from . import syntax
from .context import CONTEXT_REACH, with_context
from .dividers import Dividers
from .folds import FoldedLines, SameStack, fold_name
from .line_cache import LONGEST_BYTES, SHORT_BYTES, LineCache
from .order import time_of
from .repeats import Repeats, fetch_around
from .rows import Look, Row, RowKey, RowKind, RowPlace
from .sheet import Sheet
from .text import Text

Translate = Callable[[str], str]
_FEWEST_LINES_TO_CLOSE = 3
_SHORTEST_RUN = 4
"""Fewer equal lines are folded only if every rank has one of them."""
_LONGEST_RUN_BY_RANK = 16_384
_NOTHING = Text("")


class RowMaker:
    """Makes one page's rows. The folds that hide the line `wanted` are opened, and listed in `opened`."""

    def __init__(
        self,
        sheet: Sheet,
        look: Look,
        cache: LineCache,
        repeats: Repeats,
        say: Translate,
        wanted: int | None,
    ) -> None:
        self._sheet, self._look, self._cache, self._repeats = sheet, look, cache, repeats
        self._say, self._wanted = say, wanted
        self.opened: dict[RowKey, bool] = {}
        self._snapshot = snapshot = sheet.snapshot
        self._notes = {
            snapshot.line_id(*where): match.summary.id
            for match in reversed(snapshot.notes)
            for where in match.frame_lines
        }
        # The ends of the logs may hold only the last failures.
        failure = None if snapshot.preview else snapshot.verdict.first_failure
        self._failure = snapshot.line_id(failure.file, failure.line) if failure else None
        self._order_is_known = snapshot.verdict.confidence != "low" and not snapshot.verdict.tied_ranks
        self._searcher = look.searcher
        self._dividers = Dividers(sheet)
        self._open_run = range(0)
        repeats.turn_to(sheet, [*look.comments, *([] if self._failure is None else [self._failure])])

    def at(self, position: int) -> tuple[list[Row], range]:
        """The rows, and the positions that they stand for."""
        rows, positions = self._rows_at(position)
        if attempt := self._dividers.attempt_beginning_in(positions):
            count = self._snapshot.verdict.attempts
            label = Phrase("Attempt {number} of {count} begins here", number=attempt, count=count)
            place = RowPlace(*rows[0].place[:2], RowKind.ATTEMPT)
            rows.insert(0, Row(place, Text(self._say(label)), starts_group=True))
        return rows, positions

    def _rows_at(self, position: int) -> tuple[list[Row], range]:
        look, only = self._look, range(position, position + 1)
        if position in self._sheet.gathering.records:
            return self._record(position), only
        line_id = fetch_around(self._sheet, self._cache, position)
        if look.context is not None:
            return self._result(position, line_id, look.context), only
        may_fold = look.fold_repeats and not look.raw and position not in self._open_run[1:]
        if may_fold and (found := self._repeats.run_at(position)):
            run, length = found
            ranks = self._count_ranks(run)
            is_long = len(run) >= _SHORTEST_RUN * length and (length == 1 or ranks > 1)
            if is_long or 1 < ranks == self._sheet.rank_count:
                return self._repeated(position, run, length, ranks)
        return self._line(position, line_id), only

    def _count_ranks(self, run: range) -> int:
        if self._sheet.rank_count < 2 or len(run) > _LONGEST_RUN_BY_RANK:
            return 0
        line_ids = self._sheet.order.between(run.start, run.stop).tolist()
        return len({self._snapshot.identify(each).rank for each in line_ids} - {None})

    def _repeated(self, position: int, run: range, length: int, ranks: int) -> tuple[list[Row], range]:
        """A run as its first `length` lines: followed by a fold or, from several ranks, with their count."""
        order = self._sheet.order
        if ranks < 2:
            label = Phrase("repeated {count} more times", count=f"{len(run) - 1:,}")
        elif ranks * length == len(run):
            label = Phrase("× {ranks} ranks", ranks=f"{ranks:,}")
        else:
            label = Phrase(
                "× {ranks} ranks, {count} lines", ranks=f"{ranks:,}", count=f"{len(run) // length:,}"
            )
        place = RowPlace(run.start, order[run.start], RowKind.REPEATS)
        hides_wanted = self._wanted is not None and self._wanted in order.between(
            run.start + length, run.stop
        )
        fold = self._fold(place, label, hides_wanted)
        fold.written = self._cache.text(place.line_id)
        if fold.is_open:
            self._open_run = run
            rows = self._line(position, order[position])
            return rows + [fold] * (position == run.start), range(position, position + 1)
        rows = [row for at in run[:length] for row in self._line(at, order[at])]
        if ranks < 2:
            rows.append(fold)
        else:
            for row in rows:
                row.printed_by, row.opens = fold.text.plain, place.key
        rows[-1].end = run[-1], order[run[-1]]
        return rows, run

    def _result(self, position: int, line_id: int, context: int) -> list[Row]:
        """A hit and its context, less what the hits next to it show."""
        order = self._sheet.order
        line_ids = around = with_context(self._snapshot, line_id, context)
        is_joined = False
        if position + 1 < len(order) and order[position + 1] in around[around.index(line_id) :]:
            line_ids = line_ids[: line_ids.index(order[position + 1])]
        if position and context and 0 < line_id - order[position - 1] < CONTEXT_REACH:
            shown = with_context(self._snapshot, order[position - 1], context)
            is_joined = not set(shown).isdisjoint(around) or shown[-1] + 1 == around[0]
            line_ids = [each for each in line_ids if not is_joined or each > shown[-1] or each >= line_id]
        self._cache.fetch(line_ids)
        rows = [self._plain(position, each) for each in line_ids]
        for row in rows:
            row.place = row.place._replace(number=row.place.line_id - line_id)
            row.is_dim |= bool(row.place.number)
        rows[0].starts_group = bool(context and position) and not is_joined
        return rows

    def _record(self, anchor: int) -> list[Row]:
        record, line_ids = self._sheet.gathering.records[anchor]
        self._cache.fetch(line_ids)
        rest = set(line_ids)
        rows = [row for pair in record.stacks for row in self._stack(anchor, record, *pair, rest)]
        rows += [row for line_id in rest for row in self._line(anchor, line_id)]
        rows.sort(key=lambda row: row.place)
        linked = {row.note_id for row in rows if row.is_open is None}
        for row in rows:
            row.role = record.incident.role
            if row.is_open is not None and row.note_id in linked:
                row.note_id = None
        rows[0].starts_group = True
        return rows

    def _stack(
        self, anchor: int, record: FoldedLines, stack: Stack, same_stack: SameStack, rest: set[int]
    ) -> Iterator[Row]:
        """The rows of a stack. The lines that they show or fold are taken out of `rest`."""
        segments = []
        for segment in stack.segments:
            frames = []
            for frame in segment.frames:
                if line_ids := [
                    each for each in map(record.id_of, dict.fromkeys(frame.lines)) if each in rest
                ]:
                    rest.difference_update(line_ids)
                    frames.append((frame, line_ids))
            if frames:
                segments.append((segment.folded_as, frames, sorted(i for _, ids in frames for i in ids)))
        all_ids = sorted(each for _, _, line_ids in segments for each in line_ids)
        if len(all_ids) >= _FEWEST_LINES_TO_CLOSE and len(same_stack.incidents) > 1:
            is_example = self._sheet.examples.get(same_stack) is record
            is_first = record.incident == self._snapshot.diagnosis.first_incident
            count = sum(len(frames) for _, frames, _ in segments)
            if same_stack.description or not is_example:
                sharing = same_stack.description or Phrase("same stack in another log")
                label = Phrase("{count} frames, {sharing}", count=count, sharing=sharing)
                row = self._frames_fold(anchor, RowKind.STACK, all_ids, label, is_example or is_first)
                yield row
                if not row.is_open:
                    return
        for folded_as, frames, line_ids in segments:
            if folded_as and len(line_ids) > 1:
                kind = fold_name(folded_as)
                label = (
                    Phrase("{count} frames: {kind}", count=len(frames), kind=kind)
                    if len(frames) > 1
                    else Phrase("1 frame: {kind}", kind=kind)
                )
                row = self._frames_fold(anchor, RowKind.FRAMES, line_ids, label, False)
                yield row
                if not row.is_open:
                    continue
            for frame, frame_ids in frames:
                yield from self._frame(anchor, stack, frame, frame_ids, is_noise=bool(folded_as))

    def _frame(
        self, anchor: int, stack: Stack, frame: Frame, line_ids: list[int], is_noise: bool
    ) -> Iterator[Row]:
        source = syntax.source_of(frame) if stack.language == "python" else None
        for line_id in line_ids:
            text = self._cache.text(line_id)
            if text is not None and stack.language == "python":
                text = syntax.python_frame(text.message)
            elif text is not None and line_id == line_ids[0] and frame.symbol:
                text = syntax.native_frame(frame)
            elif text is not None and line_id != self._wanted and line_id not in self._look.comments:
                continue
            for row in self._line(anchor, line_id, text):
                row.is_dim |= is_noise
                row.source = source if row.place == (anchor, line_ids[0], RowKind.LINE, 0) else None
                row.level = Level.NONE
                yield row

    def _frames_fold(
        self, anchor: int, kind: RowKind, line_ids: Sequence[int], label: str, usual: bool
    ) -> Row:
        usual = usual or any(each in self._look.comments or each == self._failure for each in line_ids)
        row = self._fold(RowPlace(anchor, line_ids[0], kind), label, self._wanted in line_ids, usual)
        if not row.is_open:
            row.end = anchor, line_ids[-1]
            row.origin = self._origin(line_ids[0])
            if kind == RowKind.FRAMES:
                row.note_id = next((self._notes[each] for each in line_ids if each in self._notes), None)
            if self._look.hits is not None:
                row.hit_count = int(self._look.hits.contains(np.array(line_ids)).sum())
        return row

    def _fold(self, place: RowPlace, label: str, hides_wanted: bool, usual: bool = False) -> Row:
        if hides_wanted:
            self.opened[place.key] = True
        is_open = hides_wanted or self._look.opened.get(place.key, usual)
        return Row(place, Text(self._say(label)), is_open=is_open)

    def _line(self, position: int, line_id: int, text: Text | None = None) -> list[Row]:
        """A line with the remarks around it."""
        rows = [self._plain(position, line_id, text)]
        number, index = split_id(line_id)
        log = self._snapshot.logs[number]
        if index in log.seams:
            label = Phrase("{file} was rotated or truncated here", file=log.name)
            rows.insert(0, Row(RowPlace(position, line_id, RowKind.SEAM), Text(self._say(label))))
        for count, remark in enumerate(self._look.comments.get(line_id, "").splitlines()):
            rows.append(Row(RowPlace(position, line_id, RowKind.COMMENT, count), Text(remark)))
        return rows

    def _plain(self, position: int, line_id: int, text: Text | None = None) -> Row:
        number, index = split_id(line_id)
        levels = self._snapshot.logs[number].levels
        record = self._sheet.folds.record_of.get(line_id)
        row = Row(
            RowPlace(position, line_id),
            _NOTHING,
            line_number=None if self._snapshot.preview else index + 1,
            origin=self._origin(line_id),
            level=Level(levels[index]),
            role=record.incident.role if record else None,
            is_failure=line_id == self._failure,
            is_first=line_id == self._failure and self._order_is_known,
            is_bookmarked=line_id in self._look.comments,
            note_id=self._notes.get(line_id),
        )
        self._give_text(row, text)
        row.is_summary = row.is_failure or (record is not None and self._continues_summary(record, row))
        return row

    def _continues_summary(self, record: FoldedLines, row: Row) -> bool:
        incident, message = record.incident, row.text.message.strip()
        return (
            self._failure is not None
            and row.place.line_id > self._failure
            and incident == self._snapshot.diagnosis.first_incident
            and any(map(str.isalnum, message[:80]))
            and message in incident.summary
        )

    def _give_text(self, row: Row, tidied: Text | None) -> None:
        look, line_id = self._look, row.place.line_id
        raw = self._cache.raw(line_id)
        is_long = raw is not None and len(raw) == SHORT_BYTES
        whole = is_long and look.opened.get(row.place.key, False)
        text = self._cache.text(line_id, look.raw, whole)
        if text is None:
            row.text, row.is_dim = Text(self._say(Phrase("(this line is no longer on disk)"))), True
            return
        if is_long and line_id == self._wanted and self._searcher and not self._searcher.spans(text.plain):
            whole = self.opened[row.place.key] = True
            text = self._cache.text(line_id, look.raw, whole) or text
        if tidied is None and (whole or text.is_cut):
            row.bytes_cut = max(0, self._cache.size(line_id) - (LONGEST_BYTES if whole else SHORT_BYTES))
        hidden = text.message_start if not look.prefixes else 0
        if line_id in self._sheet.gathering.anchor_of:
            hidden = max(hidden, text.body_start)
        row.text, row.written = tidied or text.without_first(hidden), text
        if self._searcher and (row.text is not text or text.overwritten):
            # A hit must be on view, even if it is in a part that tidying leaves out.
            written = self._cache.text(line_id, True, whole) or text
            if not self._searcher.spans(row.text.plain) and self._searcher.spans(written.plain):
                row.text = written

    def _origin(self, line_id: int) -> str:
        if self._look.times:
            time = time_of(self._snapshot, line_id)
            return describe_clock(time)[6:14] if time else ""
        if self._sheet.origin == "process":
            identity = self._sheet.identify(line_id)
            if identity.rank is not None:
                return self._say(Phrase("rank {rank}", rank=identity.rank))
            if identity.label:
                return self._say(Phrase("launcher") if identity.label == "launcher" else identity.label)
        if self._sheet.origin is None or len(self._snapshot.logs) == 1:
            return ""
        return PurePosixPath(self._snapshot.logs[line_id >> INDEX_BITS].name).name
