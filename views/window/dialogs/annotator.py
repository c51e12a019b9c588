"""A window's annotations: it asks for their text, and has the store work on another thread."""

import threading
from collections import deque
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from ....annotations.model import Annotation, Annotations, Kind, range_ends
from ....annotations.store import AnnotationStore
from ....base.errors import InputError
from ....base.language import say, tr
from ....runs.snapshot import Snapshot
from ..background import Worker
from .annotation import AnnotationDialog

_LOOK_AGAIN_MILLISECONDS = 1000
_CLOSING_SECONDS = 10.0
_Change = Callable[[AnnotationStore], object]


class _ChangeQueue:
    """Makes the changes in order. A worker drops waiting requests, so changes wait here instead."""

    def __init__(self) -> None:
        self.store = AnnotationStore()
        self.changes: deque[_Change] = deque()
        self.refusals: deque[InputError] = deque()
        self._lock = threading.Lock()

    def work(self, snapshot: Snapshot | None) -> Annotations:
        with self._lock:
            while self.changes:
                try:
                    self.changes[0](self.store)
                except InputError as error:
                    self.refusals.append(error)
                finally:
                    self.changes.popleft()
            self.store.save_unsaved()
            return Annotations() if snapshot is None else self.store.read(snapshot)

    @property
    def has_unsaved(self) -> bool:
        return bool(self.changes) or self.store.has_unsaved


class Annotator(QObject):
    """Changes a run's annotations. `line_ids` is always a selection, whose first and last are the range."""

    changed = Signal(object)
    """Carries the new `Annotations`."""
    refused = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.annotations = Annotations()
        self._window = window
        self._snapshot: Snapshot | None = None
        self._queue = _ChangeQueue()
        self._worker = Worker(self)
        self._timer = QTimer(self, interval=_LOOK_AGAIN_MILLISECONDS)
        self._timer.timeout.connect(self._refresh)

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        before, self._snapshot = self._snapshot, snapshot
        if _run_of(before) != _run_of(snapshot):
            self._worker.cancel()
            self._publish(Annotations(epoch=snapshot.epoch if snapshot else 0))
        elif before and snapshot and _stage_of(before) == _stage_of(snapshot):
            return
        self._refresh()
        self._timer.start()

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
            if text or annotation.kind in ("bookmark", "cause"):
                self._change(lambda store: store.edit(annotation.id, text))
            else:
                self.remove(annotation)

        self._ask(annotation.kind, say(annotation.place), annotation.text, save)

    def remove(self, annotation: Annotation) -> None:
        self._change(lambda store: store.remove(annotation.id))

    def restore(self, annotation: Annotation) -> None:
        self._change(lambda store: store.restore(annotation.id))

    def close(self) -> bool:
        """Saves what is waiting. False if that fails, and the user would rather keep the window open."""
        if self._queue.has_unsaved:
            thread = threading.Thread(target=self._queue.work, args=(None,), daemon=True)
            thread.start()
            thread.join(_CLOSING_SECONDS)
        if self._queue.has_unsaved:
            answer = QMessageBox.warning(
                self._window,
                tr("Annotations are not saved"),
                tr("Some annotations could not be written. Free some disk space or export a report first."),
                QMessageBox.StandardButton.Discard | QMessageBox.StandardButton.Cancel,
                QMessageBox.StandardButton.Cancel,
            )
            if answer != QMessageBox.StandardButton.Discard:
                return False
        self._timer.stop()
        self._worker.cancel()
        return True

    def _annotatable(self) -> Snapshot | None:
        if self._snapshot and self._snapshot.preview:
            self.refused.emit(tr("The logs are still being read. Annotate them in a moment."))
            return None
        return self._snapshot

    def _write_new(self, kind: Kind, line_ids: Sequence[int] = (), rank: int | None = None) -> None:
        snapshot = self._annotatable()
        if snapshot is None:
            return
        ends = range_ends(line_ids)
        (file, line), (last_file, last_line), *_ = (*map(snapshot.locate, ends), (None, None), (None, None))
        draft = Annotation(
            id="", kind=kind, rank=rank, file=file, line=line, last_file=last_file, last_line=last_line
        )

        def save(text: str) -> None:
            if text or kind == "cause":
                self._change(lambda store: store.add(snapshot, kind, text, line_ids=ends, rank=rank))

        self._ask(kind, say(draft.place), "", save)

    def _ask(self, kind: Kind, place: str, text: str, save: Callable[[str], None]) -> None:
        dialog = AnnotationDialog(kind, place, text, self._window)
        dialog.accepted.connect(lambda: save(dialog.text))
        dialog.open()

    def _change(self, change: _Change) -> None:
        self._queue.changes.append(change)
        self._refresh()

    def _refresh(self) -> None:
        queue, snapshot = self._queue, self._snapshot
        self._worker.submit(lambda _: queue.work(snapshot), self._publish, interrupt=False)

    def _publish(self, annotations: Annotations) -> None:
        while self._queue.refusals:
            self.refused.emit(say(self._queue.refusals.popleft()))
        before, self.annotations = self.annotations, annotations
        if annotations != before:
            if annotations.problems != before.problems and self._queue.store.has_unsaved:
                self.refused.emit(" ".join(map(say, annotations.problems[:1])))
            self.changed.emit(annotations)


def _run_of(snapshot: Snapshot | None) -> object:
    """A key that stays the same for as long as the meaning of line ids does."""
    return snapshot and (snapshot.listing.roots, snapshot.epoch, snapshot.preview)


def _stage_of(snapshot: Snapshot) -> object:
    return snapshot.progress >= 1, snapshot.verdict.attempt
