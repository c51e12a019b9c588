"""The panels below the verdict: what each is shown, and which has the keyboard."""

from collections.abc import Collection
from typing import Any, cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from ....base.language import tr
from ....config.options import Options
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel.filters import FilterKind
from ..dialogs.annotator import Annotator
from ..log.panel import LogPanel
from ..panels.files import FilesPanel
from ..panels.late_panel import LatePanel
from ..panels.page_stack import PageStack
from ..panels.ranks import RanksPanel
from ..panels.why import WhyPanel
from .arrangement import Arrangement
from .tabs import FoldingTabs

_NOTE_AFTER_MS, _PLOTS_AFTER_MS = 150, 300
"""The first lines are drawn before these panels' imports compete with them."""


class Workspace(Arrangement):
    line_requested = Signal(object)
    attempt_requested = Signal(int)
    message = Signal(str)

    def __init__(self, log: LogPanel, options: Options) -> None:
        super().__init__()
        self._options = options
        self._rank: int | None = None
        self.annotator = Annotator(self)
        self.log, self.ranks, self.why, self.files = log, RanksPanel(), WhyPanel(), FilesPanel()
        self.known_issue = LatePanel(
            "known_issue", self._make_known_issue, needs="markdown_it", after_ms=_NOTE_AFTER_MS
        )
        self.stacks = LatePanel("stacks", lambda module: module.StacksPanel())
        self.ranks_table = LatePanel("table", lambda module: module.ranks_panel())
        self.collectives = LatePanel("table", lambda module: module.collectives_panel())
        self.attempts = LatePanel("table", lambda module: module.attempts_panel())
        self.messages = LatePanel("messages", lambda module: module.MessagesPanel())
        self.compare = LatePanel("compare", lambda module: module.ComparePanel(options))
        self.differences = LatePanel("differences", lambda module: module.DifferencesPanel())
        self.annotations = LatePanel("annotations", lambda module: module.AnnotationsPanel(self.annotator))
        self.timeline = LatePanel(
            "plots.timeline", lambda module: module.TimelinePanel(), after_ms=_PLOTS_AFTER_MS
        )
        self.metrics = LatePanel(
            "plots.metrics", lambda module: module.MetricsPanel(), after_ms=_PLOTS_AFTER_MS
        )
        self._by_rank = (self.differences, self.timeline, self.metrics)
        self._tables = (self.ranks_table, self.collectives, self.attempts)
        self._late: tuple[LatePanel, ...] = (
            self.known_issue,
            self.stacks,
            self.messages,
            self.compare,
            self.annotations,
        )
        self._late += self._by_rank
        self._lay_out()
        self._connect()

    def _make_known_issue(self, module: Any) -> QWidget:
        panel = module.KnownIssuePanel()
        panel.note_folders, panel.selected_lines = self._options.note_folders, self.log.selected_line_ids
        self._reasons.fit(panel.page)
        return cast(QWidget, panel)

    def _lay_out(self) -> None:
        self.centre, self.side = FoldingTabs(tr("Views")), FoldingTabs(tr("Side panel"))
        self.place(self.ranks, self.side, self.centre, self.timeline, self.metrics)
        self._reasons = PageStack(tr("Why"), self.why, self.known_issue)
        self._reasons.fit(self.why)
        for tabs, page, title in (
            (self.centre, self.log, tr("Log")),
            (self.centre, self.stacks, tr("Stacks")),
            (self.centre, self.ranks_table, tr("Ranks")),
            (self.centre, self.collectives, tr("Collectives")),
            (self.centre, self.attempts, tr("Attempts")),
            (self.centre, self.messages, tr("Messages")),
            (self.centre, self.compare, tr("Compare")),
            (self.centre, self.files, tr("Files")),
            (self.side, self._reasons, tr("Why")),
            (self.side, self.differences, tr("Differences")),
            (self.side, self.annotations, tr("Annotations")),
        ):
            tabs.addTab(page, title)
        self.beside_button = QToolButton()
        self.centre.place_beside_tabs(self.log.search_box, self.beside_button)

    def _connect(self) -> None:
        self.why.line_requested.connect(self.line_requested)
        self.why.note_requested.connect(self.show_note)
        self.ranks.height_needed.connect(self.fit_ranks)
        for late in (*self._late, *self._tables):
            late.line_requested.connect(self.line_requested)
        for late in self._by_rank:
            late.made.connect(lambda panel: panel.select_rank(self._rank))
        for late in (*self._tables, self.annotations):
            late.made.connect(lambda panel: panel.ranks_requested.connect(self._choose_ranks))
        self.attempts.made.connect(lambda panel: panel.attempt_requested.connect(self.attempt_requested))
        self.messages.made.connect(lambda panel: panel.filter_requested.connect(self._filter_message))
        self.metrics.made.connect(self._adopt_metrics)
        self.files.file_chosen.connect(lambda name: self.ranks.choose(Query(files=frozenset({name}))))
        self.log.search_box.edit.textEdited.connect(lambda: self.reveal(self.log))

    def show_snapshot(self, snapshot: Snapshot, overruled: Snapshot) -> None:
        """Hand the snapshot to the panels. `overruled` is the same, with the cause that the user marked."""
        self._fold_empty_panels(overruled)
        for panel in (self.ranks, self.why, *self._tables):
            panel.show_snapshot(overruled)
        self.files.show_snapshot(snapshot)
        for late in self._late:
            late.show_snapshot(snapshot)

    def _fold_empty_panels(self, snapshot: Snapshot) -> None:
        verdict, failure = snapshot.verdict, snapshot.verdict.first_failure
        several_ranks = sum(state.rank is not None for state in verdict.ranks) > 1
        self.centre.offer(self.stacks, bool(verdict.stacks))
        self.centre.offer(self.ranks_table, several_ranks)
        self.centre.offer(self.collectives, bool(verdict.collectives))
        self.centre.offer(self.attempts, verdict.attempts > 1)
        self.centre.offer(self.compare, False)
        self.centre.offer(self.files, bool(snapshot.listing.gaps))
        self.side.offer(self.differences, several_ranks)
        self.side.offer(self.annotations, bool(self.annotator.annotations.items))
        self.known_issue.setVisible(verdict.outcome != "ok" or bool(snapshot.notes))
        # A loss that went wrong is best seen in its plot.
        log_first = failure is not None and failure.kind != "nan"
        self.offer_plots(several_ranks or verdict.progress.step is not None, log_first=log_first)

    def show_query(self, query: Query) -> None:
        self.log.set_base_query(query)
        self.ranks.show_query(query)
        rank = next(iter(query.ranks)) if query.ranks and len(query.ranks) == 1 else None
        if rank != self._rank:
            self._rank = rank
            for late in self._by_rank:
                if late.panel is not None:
                    late.panel.select_rank(rank)

    def reveal(self, panel: QWidget) -> None:
        for name, part in self.parts.items():
            if part.isAncestorOf(panel) and not self.is_shown(name):
                self.show_part(name, True)
        self.centre.reveal(panel)
        self.side.reveal(panel)

    def focus(self, panel: QWidget) -> None:
        """Give the keyboard to the largest part of the panel that takes it."""
        self.reveal(panel)
        if isinstance(panel, LatePanel) and panel.panel is None:
            panel.made.connect(lambda _: self.focus(panel) if panel.hasFocus() else None)
        takers = [
            widget
            for widget in (panel, *panel.findChildren(QWidget))
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        if panel is not self.log and takers:
            taker = max(takers, key=lambda widget: widget.width() * widget.height())
        else:
            taker = panel
        taker.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def focus_next(self, step: int) -> None:
        side = self.side.currentWidget()
        sides = [self.why, self.known_issue] if side is self._reasons else [side]
        stops = [self.ranks, *sides, self.centre.currentWidget(), self.timeline, self.metrics]
        shown, now = [stop for stop in stops if stop.isVisible() and stop.width()], QApplication.focusWidget()
        here = (place for place, stop in enumerate(shown) if now and stop.isAncestorOf(now))
        self.focus(shown[(next(here, -1) + step) % len(shown)])

    def show_note(self, note_id: str) -> None:
        self.reveal(self.known_issue)
        self.known_issue.get().show_note(note_id)
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # so that it has its new height
        self._reasons.scroll_to(self.known_issue)

    def _adopt_metrics(self, panel: Any) -> None:
        panel.message.connect(self.message)
        panel.worth_showing.connect(self._fold_metrics)

    def _fold_metrics(self, worth_showing: bool) -> None:
        """Fold a plot with nothing to say. It is not hidden, or it would stop looking for numbers."""
        self.metrics.setMaximumWidth(self.maximumWidth() if worth_showing else 0)

    def _filter_message(self, kind: FilterKind, example: str) -> None:
        self.log.filter_message(kind, example)
        self.focus(self.log)

    def _choose_ranks(self, ranks: Collection[int]) -> None:
        self.ranks.choose(Query(ranks=frozenset(ranks)))
        self.focus(self.log)
