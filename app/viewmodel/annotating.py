"""The annotations of an open run: a view asks for their text, and the store works on another thread."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..annotations.model import Annotation, Annotations, Kind, range_ends
from ..annotations.records import StoredAnnotation
from ..annotations.store import AnnotationStore
from ..base.errors import InputError
from ..base.language import say, tr
from ..base.plain_text import clip, printable
from ..diagnosis.model import Diagnosis
from ..runs.snapshot import Snapshot
from .background import EventLoop

_LOOK_AGAIN_SECONDS = 1.0
_CLOSING_SECONDS = 10.0
_LONGEST_TEXT = 240
_Change = Callable[[AnnotationStore], object]
AskText = Callable[[Kind, str, str, Callable[[str], None]], object]
"""Given the kind, the place and the text so far, a view lets the user write, and calls back to save."""


class _ChangeQueue:
    """Makes the changes in order. A task queue drops waiting requests, so changes wait here instead."""

    def __init__(self) -> None:
        self.store = AnnotationStore()
        self.changes: deque[_Change] = deque()
        self.messages: deque[str] = deque()
        self._lock = threading.Lock()

    def work(self, snapshot: Snapshot | None) -> Annotations:
        with self._lock:
            while self.changes:
                try:
                    self.changes[0](self.store)
                except InputError as error:
                    self.messages.append(say(error))
                finally:
                    self.changes.popleft()
            self.store.save_unsaved()
            return Annotations() if snapshot is None else self.store.read(snapshot)

    @property
    def has_unsaved(self) -> bool:
        return bool(self.changes) or self.store.has_unsaved


class RunAnnotator:
    """Changes a run's annotations. `line_ids` is always a selection, whose first and last are the range."""

    def __init__(
        self,
        loop: EventLoop,
        ask: AskText,
        on_changed: Callable[[Annotations], object],
        on_message: Callable[[str], object],
    ) -> None:
        self.annotations = Annotations()
        self._loop, self._ask, self._on_changed, self._on_message = loop, ask, on_changed, on_message
        self._snapshot: Snapshot | None = None
        self._overruled: tuple[Diagnosis, Annotation, Diagnosis] | None = None
        self._queue, self._tasks = _ChangeQueue(), loop.queue()
        self._stopped = False
        loop.later(_LOOK_AGAIN_SECONDS, self._look_again)

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        before, self._snapshot = self._snapshot, snapshot
        if _run_of(before) != _run_of(snapshot):
            self._tasks.cancel()
            self._publish(Annotations(epoch=snapshot.epoch if snapshot else 0))
        elif before and snapshot and _stage_of(before) == _stage_of(snapshot):
            return
        self._refresh()

    def overrule(self, snapshot: Snapshot) -> Snapshot:
        """Give the snapshot with the cause that the user has marked, if any."""
        cause, known = self.annotations.cause, self._overruled
        if cause is None:
            return snapshot
        if known is None or known[0] is not snapshot.diagnosis or known[1] != cause:
            diagnosis = replace(snapshot.diagnosis, verdict=self.annotations.overrule(snapshot.verdict))
            known = self._overruled = snapshot.diagnosis, cause, diagnosis
        return replace(snapshot, diagnosis=known[2])

    def toggle_bookmark(self, line_ids: Sequence[int]) -> None:
        if (snapshot := self._annotatable()) and (ends := range_ends(line_ids)):
            self._change(lambda store: store.toggle_bookmark(snapshot, ends))

    def comment(self, line_ids: Sequence[int]) -> None:
        if existing := self.annotations.find("comment", line_ids):
            self.edit(existing)
        elif len(line_ids):
            self._write_new("comment", line_ids)

    def mark_cause(self, line_ids: Sequence[int]) -> None:
        if len(line_ids):
            self._write_new("cause", line_ids)

    def bookmark_rank(self, rank: int) -> None:
        """Bookmark a rank, or remove its bookmark."""
        if existing := [each for each in self.annotations.on_rank(rank) if each.kind == "bookmark"]:
            self.remove(existing[0])
        elif snapshot := self._annotatable():
            self._change(lambda store: store.add(snapshot, "bookmark", rank=rank))

    def comment_on_rank(self, rank: int) -> None:
        self._write_new("comment", rank=rank)

    def mark_rank_as_cause(self, rank: int) -> None:
        self._write_new("cause", rank=rank)

    def clear_cause(self) -> None:
        if self.annotations.cause:
            self.remove(self.annotations.cause)

    def edit_summary(self) -> None:
        if self.annotations.summary:
            self.edit(self.annotations.summary)
        else:
            self._write_new("summary")

    def edit(self, annotation: Annotation) -> None:
        def save(text: str) -> None:
            if not text and annotation.kind in ("comment", "summary"):
                self.remove(annotation)
            elif text != annotation.text:
                self._change(lambda store: store.edit(annotation.id, text))

        self._ask(annotation.kind, say(annotation.place), annotation.text, save)

    def remove(self, annotation: Annotation) -> None:
        self._change(lambda store: store.remove(annotation.id))

    def restore(self, annotation: Annotation) -> None:
        self._change(lambda store: store.restore(annotation.id))

    def export_to(self, path: Path) -> None:
        def export(store: AnnotationStore, snapshot: Snapshot) -> None:
            from ..redaction.redactor import Redactor

            redactor = Redactor()
            redactor.learn_excerpts(snapshot.excerpts)
            count = store.export_to(path, snapshot, redactor.redact)
            self._queue.messages.append(tr("Annotations saved in {path}: {count}", path=path, count=count))

        if snapshot := self._annotatable():
            self._change(lambda store: export(store, snapshot))

    def import_from(self, path: Path) -> None:
        def add(store: AnnotationStore, snapshot: Snapshot) -> None:
            self._queue.messages.append(
                tr("New annotations: {count}", count=store.import_from(path, snapshot))
            )

        if snapshot := self._annotatable():
            self._change(lambda store: add(store, snapshot))

    def save_waiting(self) -> bool:
        """Save what is waiting, before the run is closed. False if the disk refuses, or takes too long."""
        if self._queue.has_unsaved:
            thread = threading.Thread(target=self._queue.work, args=(None,), daemon=True)
            thread.start()
            thread.join(_CLOSING_SECONDS)
        return not self._queue.has_unsaved

    def stop(self) -> None:
        self._stopped = True
        self._tasks.cancel()

    def _annotatable(self) -> Snapshot | None:
        if self._snapshot and self._snapshot.preview:
            self._on_message(tr("The logs are still being read. Annotate them in a moment."))
            return None
        return self._snapshot

    def _write_new(self, kind: Kind, line_ids: Sequence[int] = (), rank: int | None = None) -> None:
        snapshot = self._annotatable()
        if snapshot is None:
            return
        ends = range_ends(line_ids)
        (file, line), (last_file, last_line), *_ = (*map(snapshot.locate, ends), (None, None), (None, None))
        place = Annotation(
            id="", kind=kind, rank=rank, file=file, line=line, last_file=last_file, last_line=last_line
        ).place
        drafts: list[StoredAnnotation] = []
        self._change(lambda store: drafts.append(store.draft(snapshot, kind, line_ids=ends, rank=rank)))

        def save(text: str) -> None:
            if text or kind == "cause":
                self._change(lambda store: store.save(snapshot, drafts[0], text))

        self._ask(kind, say(place), "", save)

    def _change(self, change: _Change) -> None:
        self._queue.changes.append(change)
        self._refresh()

    def _look_again(self) -> None:
        """See what other windows have written, and try again what the disk has refused."""
        if not self._stopped:
            self._refresh()
            self._loop.later(_LOOK_AGAIN_SECONDS, self._look_again)

    def _refresh(self) -> None:
        queue, snapshot = self._queue, self._snapshot
        self._tasks.submit(lambda _: queue.work(snapshot), self._publish, interrupt=False)

    def _publish(self, annotations: Annotations) -> None:
        while self._queue.messages:
            self._on_message(self._queue.messages.popleft())
        before, self.annotations = self.annotations, annotations
        if annotations != before:
            if annotations.problems != before.problems and self._queue.store.has_unsaved:
                self._on_message(" ".join(map(say, annotations.problems[:1])))
            self._on_changed(annotations)


def describe_annotation(annotation: Annotation, attempt: int) -> str:
    """Word an annotation for a list. The first line is its heading."""
    kind = {
        "summary": tr("Your summary"),
        "cause": tr("Real cause"),
        "comment": tr("Comment"),
        "bookmark": tr("Bookmark"),
    }[annotation.kind]
    heading = [kind, say(annotation.place)]
    if annotation.attempt != attempt and annotation.file is None:
        heading.append(tr("attempt {number}", number=annotation.attempt))
    if not annotation.saved:
        heading.append(tr("not saved yet"))
    lines = [" · ".join(filter(None, heading))]
    if annotation.gone and annotation.file:
        lines.append(tr("Its line is no longer in the logs."))
    elif annotation.gone:
        lines.append(tr("Written on earlier logs in this place."))
    lines.append(clip(" ".join((annotation.text or annotation.quote).split()), _LONGEST_TEXT))
    return printable("\n".join(filter(None, lines)))


def _run_of(snapshot: Snapshot | None) -> object:
    """A key that stays the same for as long as the meaning of line ids does."""
    return snapshot and (snapshot.listing.roots, snapshot.epoch, snapshot.preview)


def _stage_of(snapshot: Snapshot) -> object:
    return snapshot.progress >= 1, snapshot.verdict.attempt
