"""Read and change the annotations of a run."""

import getpass
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ..base.errors import InputError
from ..base.folders import data_folder
from ..base.phrases import Phrase
from ..config.settings import load_settings
from ..index.line_ids import make_id, split_id
from ..runs.snapshot import Snapshot
from .anchors import digest_of, lost_anchor, make_anchor
from .folder import AnnotationFolder
from .model import Annotation, Annotations, Kind, range_ends
from .recognition import Recogniser, RunMatch, take_witnesses
from .records import Anchor, StoredAnnotation
from .sharing import read_shared, write_shared

_ONE_A_RUN = ("summary", "cause")


def _signed(record: StoredAnnotation, text: str) -> StoredAnnotation:
    """Give the record this text, as written by the user just now."""
    author = load_settings().author.strip()
    with suppress(OSError, KeyError, ImportError):  # a container's user may have no name
        author = author or getpass.getuser()
    written = datetime.now(UTC).isoformat(timespec="microseconds")
    return replace(record, text=text, author=author, written=written)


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

    def draft(
        self, snapshot: Snapshot, kind: Kind, *, line_ids: Sequence[int] = (), rank: int | None = None
    ) -> StoredAnnotation:
        """Take hold of the lines from the first to the last of `line_ids`, of a rank, or of the run.

        Do so before the user types: the logs may be overwritten meanwhile. Nothing is saved yet.
        """
        if snapshot.preview:
            raise InputError(Phrase("The logs are still being read. Annotate them in a moment."))
        ends = range_ends(line_ids)
        lines = [(snapshot.logs[number], index) for number, index in map(split_id, ends)]
        first, last, *_ = (*(make_anchor(*line) or lost_anchor(*line) for line in lines), None, None)
        return StoredAnnotation(
            id=uuid.uuid4().hex,
            kind=kind,
            text="",
            written="",
            attempt=snapshot.verdict.attempt,
            rank=snapshot.identify(ends[0]).rank if ends and rank is None else rank,
            first=first,
            last=last,
            roots=snapshot.listing.roots,
            witnesses=take_witnesses(snapshot, [log for log, _ in lines]),
        )

    def save(self, snapshot: Snapshot, draft: StoredAnnotation, text: str) -> None:
        """Save a draft with its text. A summary or a cause replaces the one before."""
        replaced = getattr(self.read(snapshot), draft.kind) if draft.kind in _ONE_A_RUN else None
        self._folder.put(_signed(draft, text))
        if replaced:
            self._folder.remove(replaced.id)

    def add(
        self,
        snapshot: Snapshot,
        kind: Kind,
        text: str = "",
        *,
        line_ids: Sequence[int] = (),
        rank: int | None = None,
    ) -> str:
        """Draft an annotation and save it at once. Returns its id, or raises InputError."""
        draft = self.draft(snapshot, kind, line_ids=line_ids, rank=rank)
        if not text and (not draft.witnesses or (draft.first and not draft.first.digest)):
            raise InputError(Phrase("There is no text on disk to attach this annotation to."))
        self.save(snapshot, draft, text)
        return draft.id

    def toggle_bookmark(self, snapshot: Snapshot, line_ids: Sequence[int]) -> None:
        if bookmark := self.read(snapshot).find("bookmark", line_ids):
            self.remove(bookmark.id)
        else:
            self.add(snapshot, "bookmark", line_ids=line_ids)

    def edit(self, annotation_id: str, text: str) -> None:
        """Change the text of one that `read` gave. It comes back if another window has removed it."""
        record = self._seen[annotation_id]
        kind = "comment" if record.kind == "bookmark" and text else record.kind
        self._folder.put(_signed(replace(record, kind=kind), text))

    def remove(self, annotation_id: str) -> None:
        self._folder.remove(annotation_id)

    def restore(self, annotation_id: str) -> None:
        """Undo the removal of one that `read` gave."""
        self._folder.put(self._seen[annotation_id])

    def export_to(self, path: Path, snapshot: Snapshot, mask: Callable[[str], str]) -> int:
        """Write the run's annotations to one file, and count them. Raises InputError."""
        records = [self._seen[item.id] for item in self.read(snapshot).items]
        write_shared(path, records, mask)
        return len(records)

    def import_from(self, path: Path, snapshot: Snapshot) -> int:
        """Add those of an exported file to the run, and count the new ones. Raises InputError.

        None of the user's own is replaced: one that was edited on both sides is kept in both wordings.
        """
        records = [replace(record, roots=snapshot.listing.roots) for record in read_shared(path)]
        recogniser = Recogniser(snapshot)
        if records and not any(recogniser.run_match(each) is RunMatch.SAME_RUN for each in records):
            raise InputError(
                Phrase("{path} was written on other logs, or on a later copy of these", path=str(path))
            )
        own, _ = self._folder.read()
        added = 0
        for record in records:
            if record.id in own and own[record.id].text != record.text:
                record = replace(record, id=digest_of([ascii((record.id, record.text)).encode()]))
            if record.id not in own:
                self._folder.put(record)
                added += 1
        return added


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
        author=record.author,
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
