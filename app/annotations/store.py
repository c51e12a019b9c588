"""Read and change the annotations of a run."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ..base.errors import InputError
from ..base.folders import data_folder
from ..base.phrases import Phrase
from ..index.line_ids import make_id, split_id
from ..runs.snapshot import Snapshot
from .anchors import make_anchor
from .folder import AnnotationFolder
from .model import Annotation, Annotations, Kind, range_ends
from .recognition import Recogniser, RunMatch, take_witnesses
from .records import Anchor, StoredAnnotation

_ONE_A_RUN = ("summary", "cause")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class AnnotationStore:
    """Keeps annotations. Every method waits on the disk: use it from one thread, and not the window's.

    A change is on disk when its method returns. One that the disk refuses is kept, named in
    `Annotations.problems`, and tried again by every later call.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = AnnotationFolder(folder or data_folder() / "annotations")
        self._seen: dict[str, StoredAnnotation] = {}
        self._placed: dict[StoredAnnotation, tuple[RunMatch, Annotation | None]] = {}
        """So that a tailed run is not compared with every annotation again and again."""
        self._placed_in: object = None

    @property
    def has_unsaved(self) -> bool:
        return bool(self._folder.unsaved)

    def save_unsaved(self) -> None:
        self._folder.flush()

    def read(self, snapshot: Snapshot) -> Annotations:
        """Read the run's annotations. Call it again to see what other windows have changed."""
        records, problems = self._folder.read()
        if snapshot.preview:
            return Annotations(problems=tuple(problems), epoch=snapshot.epoch)
        self._seen |= records
        # A log that is still being copied here may become the annotated one, so doubling counts as new.
        logs = tuple((log.file.path, log.size.bit_length(), log.seams) for log in snapshot.logs)
        state = (snapshot.listing.roots, snapshot.epoch, logs, snapshot.progress, snapshot.live)
        if state != self._placed_in:
            self._placed, self._placed_in = {}, state
        recogniser = Recogniser(snapshot)
        items: list[Annotation] = []
        holding: dict[Kind, Annotation] = {}
        for record in sorted(records.values(), key=lambda each: each.written):
            if record not in self._placed:
                self._placed[record] = _place(record, recogniser, snapshot)
            run_match, item = self._placed[record]
            if item and (not item.gone or snapshot.progress >= 1):
                items.append(replace(item, saved=record.id not in self._folder.unsaved))
                if run_match is RunMatch.SAME_RUN and record.attempt == snapshot.verdict.attempt:
                    holding[record.kind] = items[-1]
        return Annotations(
            items=tuple(sorted(items, key=_listed_order)),
            summary=holding.get("summary"),
            cause=holding.get("cause"),
            problems=tuple(problems),
            epoch=snapshot.epoch,
        )

    def add(
        self,
        snapshot: Snapshot,
        kind: Kind,
        text: str = "",
        *,
        line_ids: Sequence[int] = (),
        rank: int | None = None,
    ) -> str:
        """Annotate the lines from the first to the last of `line_ids`, a rank, or the run. Returns the id.

        A summary or a cause replaces the one before. Raises InputError if there is nothing to hold on to.
        """
        if snapshot.preview:
            raise InputError(Phrase("The logs are still being read. Annotate them in a moment."))
        ends = range_ends(line_ids)
        logs = [snapshot.logs[split_id(each)[0]] for each in ends]
        anchors = [make_anchor(log, split_id(each)[1]) for log, each in zip(logs, ends, strict=True)]
        witnesses = take_witnesses(snapshot, logs)
        if not witnesses or None in anchors:
            raise InputError(Phrase("There is no text on disk to attach this annotation to."))
        first, last, *_ = (*anchors, None, None)
        replaced = getattr(self.read(snapshot), kind) if kind in _ONE_A_RUN else None
        record = StoredAnnotation(
            id=uuid.uuid4().hex,
            kind=kind,
            text=text,
            written=_now(),
            attempt=snapshot.verdict.attempt,
            rank=snapshot.identify(ends[0]).rank if ends and rank is None else rank,
            first=first,
            last=last,
            roots=snapshot.listing.roots,
            witnesses=witnesses,
        )
        self._folder.put(record)
        if replaced:
            self._folder.remove(replaced.id)
        return record.id

    def toggle_bookmark(self, snapshot: Snapshot, line_ids: Sequence[int]) -> None:
        if bookmark := self.read(snapshot).find("bookmark", line_ids):
            self.remove(bookmark.id)
        else:
            self.add(snapshot, "bookmark", line_ids=line_ids)

    def edit(self, annotation_id: str, text: str) -> None:
        """Change the text of one that `read` gave. It comes back if another window has removed it."""
        record = self._seen[annotation_id]
        kind = "comment" if record.kind == "bookmark" and text else record.kind
        self._folder.put(replace(record, kind=kind, text=text, written=_now()))

    def remove(self, annotation_id: str) -> None:
        self._folder.remove(annotation_id)

    def restore(self, annotation_id: str) -> None:
        """Undo the removal of one that `read` gave."""
        self._folder.put(self._seen[annotation_id])


def _place(
    record: StoredAnnotation, recogniser: Recogniser, snapshot: Snapshot
) -> tuple[RunMatch, Annotation | None]:
    def find(anchor: Anchor | None) -> tuple[str | None, int | None, int | None]:
        if anchor is None:
            return None, None, None
        if found := recogniser.locate(record, anchor):
            log, index = found
            return log.name, index + 1, make_id(snapshot.log_numbers[log.name], index)
        return anchor.file, anchor.index + 1, None

    run_match = recogniser.run_match(record)
    if run_match is RunMatch.NONE:
        return run_match, None
    (file, line, line_id), (last_file, last_line, last_line_id) = find(record.first), find(record.last)
    has_lines = record.first is not None and bool(snapshot.logs)
    return run_match, Annotation(
        id=record.id,
        kind=record.kind,
        text=record.text,
        rank=record.rank,
        file=file,
        line=line,
        last_file=last_file,
        last_line=last_line,
        quote=record.first.quote if record.first else "",
        line_id=line_id,
        last_line_id=last_line_id if line_id is not None else None,
        written=record.written,
        gone=line_id is None if has_lines else run_match is not RunMatch.SAME_RUN,
        attempt=record.attempt,
    )


def _listed_order(item: Annotation) -> tuple[bool, bool, bool, int, int]:
    return (
        item.gone,
        item.kind != "summary",
        item.kind != "cause",
        -1 if item.line_id is None else item.line_id,
        item.rank or 0,
    )
