"""Runs the search, keeps the panes' marks, and steps from one to the next."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ....base.language import say_refusal, tr
from ....index.search import Searcher, SearchPattern, searcher_for
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel.marks import Marks, Search, SearchHits
from ..background import Task, Worker
from .search_box import SearchBox
from .side_by_side import Panes


class _Found(NamedTuple):
    hits: SearchHits | None
    searcher: Searcher | None
    marks: list[tuple[Marks | None, Marks | None]]


class SearchRunner(QObject):
    changed = Signal()
    """`hits` and `searcher` have."""
    line_requested = Signal(object)
    message = Signal(str)

    def __init__(self, box: SearchBox, panes: Panes) -> None:
        super().__init__(panes)
        self.hits: SearchHits | None = None
        self.searcher: Searcher | None = None
        self.worker = Worker(self)
        self._box, self._panes = box, panes
        self._pattern: SearchPattern | None = None
        self._search: Search | None = None
        self._latest: tuple[Snapshot, Query] | None = None
        self._just_typed = self._wants_preview = False
        self._owed_step = self._owed_error_step = 0
        box.pattern_changed.connect(self._on_pattern)
        box.step_requested.connect(self.step)

    @property
    def words_for_nothing(self) -> str:
        """A filter that is forgotten must not pass for proof that a line is not there."""
        query = self._latest[1] if self._latest else Query()
        is_filtered = query != Query(judged_attempt_only=query.judged_attempt_only)
        return tr("Nothing found within the filters") if is_filtered else tr("Nothing found")

    def refresh(self, snapshot: Snapshot, query: Query) -> None:
        """`query` holds the filters, but not the choice of ranks: a search covers them all."""
        self._latest = snapshot, query
        pattern, search = self._pattern, self._search
        is_new = (search and (search.query, search.pattern)) != (pattern and (query, pattern))
        if is_new:
            search = self._search = pattern and Search(query, pattern)
        panes = self._panes.shown
        work = [(pane.mark_finder, pane.view.sheet) for pane in panes]

        def find(task: Task) -> _Found:
            searcher = searcher_for(search.pattern) if search else None
            hits = search.update(snapshot, task.cancel) if search else None
            marks = [
                (
                    finder.errors(sheet, task.cancel) if sheet else None,
                    finder.hits(sheet, hits.lines, task.cancel) if sheet and hits else None,
                )
                for finder, sheet in work
            ]
            return _Found(hits, searcher, marks)

        def on_found(found: _Found) -> None:
            self.hits, self.searcher = found.hits, found.searcher
            for pane, marks in zip(panes, found.marks, strict=True):
                pane.show_marks(*marks)
            self.changed.emit()
            self._after_finding()

        self.worker.submit(find, on_found, self._on_error, interrupt=is_new)

    def step(self, step: int) -> None:
        """To the next hit in the active pane; if it has none, to the first anywhere."""
        pane, hits = self._panes.active, self.hits
        if self._pattern is None:
            self._box.begin()
            return
        self._box.remember([self._pattern])
        if hits is None or hits.pattern != self._pattern or pane.hits is None:
            self._owed_step = step
        elif len(pane.hits.positions):
            self._panes.lead(pane)
            if pane.step(pane.hits, step):
                self.message.emit(tr("The search went round the end of the log"))
        elif len(hits.sheet.order):
            self.line_requested.emit(hits.sheet.order[0 if step > 0 else len(hits.sheet.order) - 1])

    def enter(self, step: int) -> None:
        """Enter accepts the hit that typing has already led to."""
        row, hits = self._panes.active.view.selection.current, self.hits
        was_typed, self._just_typed = self._just_typed, False
        is_shown = hits is not None and hits.pattern == self._pattern and row is not None
        if was_typed and is_shown and hits and row and row.place.line_id in hits.lines:
            self._box.remember([hits.pattern])
        else:
            self.step(step)

    def step_to_error(self, step: int) -> None:
        pane = self._panes.active
        self._panes.lead(pane)
        if pane.errors is None:
            self._owed_error_step = step
        elif not len(pane.errors.positions):
            self.message.emit(tr("There are no errors in these lines"))
        elif pane.step(pane.errors, step):
            self.message.emit(tr("The search went round the end of the log"))

    def _on_pattern(self, pattern: SearchPattern | None) -> None:
        self._pattern, self._owed_step = pattern, 0
        self._just_typed = self._wants_preview = pattern is not None
        self._box.show_status(tr("Searching…") if pattern else "")
        if self._latest is not None:
            self.refresh(*self._latest)

    def _after_finding(self) -> None:
        pane, hits = self._panes.active, self.hits
        if self._owed_error_step and pane.errors is not None:
            step, self._owed_error_step = self._owed_error_step, 0
            self.step_to_error(step)
        if hits is None or pane.hits is None:
            return
        here, total = len(pane.hits.positions), len(hits.sheet.order)
        self._box.show_status(
            self.words_for_nothing
            if not total
            else tr("{count} found", count=f"{total:,}")
            if here >= total or not self._is_narrowed()
            else tr("{here} here, {count} in all", here=f"{here:,}", count=f"{total:,}")
        )
        wanted_preview, self._wants_preview = self._wants_preview, False
        if self._owed_step:
            step, self._owed_step = self._owed_step, 0
            self.step(step)
        elif wanted_preview and here and not (pane.view.following and hits.sheet.snapshot.live):
            self._panes.lead(pane)
            pane.step(pane.hits, 1, from_here=True)

    def _on_error(self, error: Exception) -> None:
        self._box.show_status(error=say_refusal(error))
        self._pattern = None
        if self._latest is not None and self._search is not None:
            self.refresh(*self._latest)

    def _is_narrowed(self) -> bool:
        sheet = self._panes.active.view.sheet
        return sheet is not None and self._latest is not None and sheet.query != self._latest[1]
