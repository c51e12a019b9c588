"""Run the search as it is typed, keep the panes' marks, and step from one mark to the next."""

from collections.abc import Sequence
from typing import NamedTuple

from ..base.language import say_refusal, tr
from ..index.search import Searcher, SearchPattern, searcher_for
from ..runs.selection import Query
from ..runs.snapshot import Snapshot
from .background import EventLoop, Task
from .listeners import Listeners
from .marks import Marks, Search, SearchHits
from .side_by_side import Panes

_HISTORY_LENGTH = 30


class SearchHistory:
    def __init__(self) -> None:
        self.patterns: list[SearchPattern] = []
        """The latest first."""
        self._recalled = -1

    def remember(self, patterns: Sequence[SearchPattern]) -> None:
        self.patterns = list(dict.fromkeys([*patterns, *self.patterns]))[:_HISTORY_LENGTH]
        self._recalled = -1

    def recall(self, step: int, typed: SearchPattern | None) -> SearchPattern | None:
        """The search before (1) or after (-1) the one recalled last, skipping what is typed already."""
        at = self._recalled + step
        if 0 <= at < len(self.patterns) and self.patterns[at] == typed:
            at += step
        if not 0 <= at < len(self.patterns):
            return None
        self._recalled = at
        return self.patterns[at]


class _Found(NamedTuple):
    hits: SearchHits | None
    searcher: Searcher | None
    marks: list[tuple[Marks | None, Marks | None]]


class LiveSearch:
    def __init__(self, loop: EventLoop, panes: Panes) -> None:
        self.pattern: SearchPattern | None = None
        self.hits: SearchHits | None = None
        self.searcher: Searcher | None = None
        self.history = SearchHistory()
        self.status = self.error = ""
        self.status_changed: Listeners[[]] = Listeners()
        self.hits_changed: Listeners[[]] = Listeners()
        self.leaving: Listeners[[]] = Listeners()
        """Called before a jump."""
        self.line_requested: Listeners[[int]] = Listeners()
        self.message: Listeners[[str]] = Listeners()
        self._queue, self._panes = loop.queue(), panes
        self._search: Search | None = None
        self._latest: tuple[Snapshot, Query] | None = None
        self._just_typed = self._wants_preview = False
        self._owed_step = self._owed_error_step = 0

    @property
    def words_for_nothing(self) -> str:
        """What to say of no hits. A forgotten filter must not pass for proof that a line is not there."""
        query = self._latest[1] if self._latest else Query()
        is_filtered = query != Query(judged_attempt_only=query.judged_attempt_only)
        return tr("Nothing found within the filters") if is_filtered else tr("Nothing found")

    def set_pattern(self, pattern: SearchPattern | None) -> None:
        """Search for what has been typed so far, and show the nearest hit. None ends the search."""
        if self.pattern is None and pattern is not None:
            self.leaving()
        self.pattern, self._owed_step = pattern, 0
        self._just_typed = self._wants_preview = pattern is not None
        self._set_status(tr("Searching…") if pattern else "")
        if self._latest is not None:
            self.refresh(*self._latest)

    def refresh(self, snapshot: Snapshot, query: Query) -> None:
        """Update the hits and marks. `query` holds the filters but no choice of ranks: all are searched."""
        self._latest = snapshot, query
        pattern, search = self.pattern, self._search
        is_new = (search and (search.query, search.pattern)) != (pattern and (query, pattern))
        if is_new:
            search = self._search = pattern and Search(query, pattern)
        panes = self._panes.shown
        work = [(pane.mark_finder, pane.viewport.sheet) for pane in panes]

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
            self.hits_changed()
            self._after_finding()

        self._queue.submit(find, on_found, self._on_error, interrupt=is_new)

    def step(self, step: int) -> None:
        """Go to the next hit in the active pane; if it has none, to the first anywhere."""
        pane, hits = self._panes.active, self.hits
        if self.pattern is None:
            return
        self.history.remember([self.pattern])
        if hits is None or hits.pattern != self.pattern or pane.hits is None:
            self._owed_step = step
        elif len(pane.hits.positions):
            self._step_through(pane.hits, step)
        elif len(hits.sheet.order):
            self.line_requested(hits.sheet.order[0 if step > 0 else len(hits.sheet.order) - 1])

    def enter(self, step: int) -> None:
        """Accept the hit that typing has led to, or else go to the next."""
        row, hits = self._panes.active.viewport.selection.current, self.hits
        was_typed, self._just_typed = self._just_typed, False
        if was_typed and hits and row and hits.pattern == self.pattern and row.place.line_id in hits.lines:
            self.history.remember([hits.pattern])
        else:
            self.step(step)

    def step_to_error(self, step: int) -> None:
        errors = self._panes.active.errors
        if errors is None:
            self._owed_error_step = step
        elif len(errors.positions):
            self._step_through(errors, step)
        else:
            self.message(tr("There are no errors in these lines"))

    def _step_through(self, marks: Marks, step: int) -> None:
        self.leaving()
        if self._panes.active.step(marks, step):
            self.message(tr("The search went round the end of the log"))

    def _after_finding(self) -> None:
        pane, hits = self._panes.active, self.hits
        if self._owed_error_step and pane.errors is not None:
            step, self._owed_error_step = self._owed_error_step, 0
            self.step_to_error(step)
        if hits is None or pane.hits is None:
            return
        here = len(pane.hits.positions)
        self._set_status(self._describe_count(here, len(hits.sheet.order)))
        wanted_preview, self._wants_preview = self._wants_preview, False
        if self._owed_step:
            step, self._owed_step = self._owed_step, 0
            self.step(step)
        elif wanted_preview and here and not (pane.viewport.following and hits.sheet.snapshot.live):
            pane.step(pane.hits, 1, from_here=True)

    def _describe_count(self, here: int, total: int) -> str:
        sheet = self._panes.active.viewport.sheet
        if not total:
            return self.words_for_nothing
        if here < total and sheet is not None and self._latest is not None and sheet.query != self._latest[1]:
            return tr("{here} here, {count} in all", here=f"{here:,}", count=f"{total:,}")
        return tr("{count} found", count=f"{total:,}")

    def _set_status(self, status: str = "", error: str = "") -> None:
        self.status, self.error = status, error
        self.status_changed()

    def _on_error(self, error: Exception) -> None:
        self._set_status(error=say_refusal(error))
        self.pattern = None
        if self._latest is not None and self._search is not None:
            self.refresh(*self._latest)
