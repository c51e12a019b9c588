"""The panels below the verdict, and where each stands."""

from collections.abc import Mapping
from typing import Any, cast

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtWidgets import QApplication, QSplitter, QTabWidget, QWidget

from ....base.language import tr
from ....config.options import Options
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ..dialogs.annotator import Annotator
from ..log.panel import LogPanel
from ..panels.files import FilesPanel
from ..panels.late_panel import LatePanel
from ..panels.ranks import RanksPanel
from ..panels.why import WhyPanel

_READABLE_PANE = 560
_NOTE_AFTER_MS, _PLOTS_AFTER_MS = 150, 300
"""The first lines are drawn before these panels' imports compete with them."""


def _split(splitter: QSplitter, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> None:
    """Fill a splitter. Each part comes with its share of any new room."""
    splitter.setOrientation(orientation)
    splitter.setChildrenCollapsible(False)
    for place, (widget, stretch) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, stretch)


def _fill(tabs: QTabWidget, name: str, *pages: tuple[QWidget, str]) -> None:
    tabs.tabBar().setAccessibleName(name)
    for page, title in pages:
        tabs.addTab(page, title)


class Workspace(QSplitter):
    line_requested = Signal(object)

    def __init__(self, log: LogPanel, options: Options) -> None:
        super().__init__()
        self._options = options
        self._panes, self._side_lent = 0, False
        self.annotator = Annotator(self)
        self._rank: int | None = None
        self.log, self.ranks, self.why, self.files = log, RanksPanel(), WhyPanel(), FilesPanel()
        self.known_issue = LatePanel(
            "known_issue", self._make_known_issue, needs="markdown_it", after_ms=_NOTE_AFTER_MS
        )
        self.stacks = LatePanel("stacks", lambda module: module.StacksPanel())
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
        self._late = (self.known_issue, self.stacks, self.compare, self.annotations, *self._by_rank)
        self._lay_out()
        self.why.line_requested.connect(self.line_requested)
        for late in self._late:
            late.line_requested.connect(self.line_requested)
        for late in self._by_rank:
            late.made.connect(lambda panel: panel.select_rank(self._rank))
        self.annotations.made.connect(lambda panel: panel.rank_requested.connect(self._choose_rank))
        self.files.file_chosen.connect(lambda name: self.ranks.choose(Query(files=frozenset({name}))))

    def _make_known_issue(self, module: Any) -> QWidget:
        panel = module.KnownIssuePanel()
        panel.note_folders, panel.selected_lines = self._options.note_folders, self.log.selected_line_ids
        return cast(QWidget, panel)

    def _lay_out(self) -> None:
        """Place the panels, from the outside in: a widget that gets a new parent is styled again."""
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        left, upper, self.plots, self._reasons = (QSplitter() for _ in range(4))
        self.centre, self.side = QTabWidget(), QTabWidget()
        _split(self, across, (left, 1), (self.side, 0))
        _split(left, down, (upper, 1), (self.plots, 0))
        _split(upper, across, (self.ranks, 0), (self.centre, 1))
        _split(self.plots, across, (self.timeline, 1), (self.metrics, 1))
        _fill(
            self.centre,
            tr("Views"),
            (self.log, tr("Log")),
            (self.stacks, tr("Stacks")),
            (self.compare, tr("Compare")),
        )
        _fill(
            self.side,
            tr("Side panel"),
            (self._reasons, tr("Why")),
            (self.differences, tr("Differences")),
            (self.annotations, tr("Annotations")),
            (self.files, tr("Files")),
        )
        _split(self._reasons, down, (self.why, 1), (self.known_issue, 1))
        self._splitters = {
            "whole": self,
            "left": left,
            "upper": upper,
            "plots": self.plots,
            "reasons": self._reasons,
        }
        self.parts: dict[str, QWidget] = {"ranks": self.ranks, "side": self.side, "plots": self.plots}
        """Those that can be hidden."""
        self.reset()

    def reset(self) -> None:
        roomy = self.screen().availableSize().height() > 800
        sizes = {
            "whole": [600, 390 if roomy else 330],
            "left": [300, 190 if roomy else 140],
            "upper": [256 if roomy else 200, 400],
            "plots": [1000, 1000],
            "reasons": [950, 1050],
        }
        for name, splitter in self._splitters.items():
            splitter.setSizes(sizes[name])
        for part in self.parts.values():
            part.setHidden(False)

    def save_state(self) -> dict[str, Any]:
        return {
            "splitters": {
                name: bytes(each.saveState().toBase64().data()).decode()
                for name, each in self._splitters.items()
            },
            "hidden": [name for name, part in self.parts.items() if part.isHidden()],
            "log": self.log.save_state(),
        }

    def restore_state(self, state: Mapping[str, Any]) -> None:
        """Restore a saved layout. Whatever is missing or of the wrong type stays as it is."""
        if isinstance(splitters := state.get("splitters"), dict):
            for name, splitter in self._splitters.items():
                splitter.restoreState(QByteArray.fromBase64(str(splitters.get(name)).encode()))
        if isinstance(hidden := state.get("hidden"), list):
            for name, part in self.parts.items():
                part.setHidden(name in hidden)
        if isinstance(log := state.get("log"), dict):
            self.log.restore_state(log)

    def show_snapshot(self, snapshot: Snapshot, overruled: Snapshot) -> None:
        """Hand the snapshot to the panels. `overruled` is the same, with the cause that the user marked."""
        for panel in (self.ranks, self.why):
            panel.show_snapshot(overruled)
        self.files.show_snapshot(snapshot)
        for late in self._late:
            late.show_snapshot(snapshot)

    def show_query(self, query: Query) -> None:
        self.log.set_base_query(query)
        self.ranks.show_query(query)
        rank = next(iter(query.ranks)) if query.ranks and len(query.ranks) == 1 else None
        if rank != self._rank:
            self._rank = rank
            for late in self._by_rank:
                if late.panel is not None:
                    late.panel.select_rank(rank)

    def make_room(self, panes: int) -> None:
        """Hide the side panel while ranks side by side would be too narrow to read."""
        if (
            panes
            and not self._panes
            and not self.side.isHidden()
            and self.log.width() < panes * _READABLE_PANE
        ):
            self._side_lent = True
            self.side.hide()
        elif not panes and self._side_lent:
            self._side_lent = False
            self.side.show()
        self._panes = panes

    def reveal(self, panel: QWidget) -> None:
        for part in self.parts.values():
            if part is panel or part.isAncestorOf(panel):
                part.show()
        for tabs in (self.centre, self.side):
            for index in range(tabs.count()):
                if (page := tabs.widget(index)) is not None and (page is panel or page.isAncestorOf(panel)):
                    tabs.setCurrentIndex(index)

    def focus(self, panel: QWidget) -> None:
        """Give the keyboard to the largest part of the panel that takes it."""
        self.reveal(panel)
        takers = [
            widget
            for widget in (panel, *panel.findChildren(QWidget))
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        if panel is self.log or not takers:
            panel.setFocus(Qt.FocusReason.ShortcutFocusReason)
        else:
            max(takers, key=lambda widget: widget.width() * widget.height()).setFocus(
                Qt.FocusReason.ShortcutFocusReason
            )

    def focus_next(self, step: int) -> None:
        stops = [self.ranks, self.log, self.stacks, self.compare, self.why, self.known_issue]
        stops += [self.differences, self.annotations, self.files, self.timeline, self.metrics]
        shown, now = [stop for stop in stops if stop.isVisible()], QApplication.focusWidget()
        here = (place for place, stop in enumerate(shown) if now and (stop is now or stop.isAncestorOf(now)))
        self.focus(shown[(next(here, -1) + step) % len(shown)])

    def show_note(self, note_id: str) -> None:
        self.reveal(self.known_issue)
        self.known_issue.get().show_note(note_id)

    def _choose_rank(self, rank: int) -> None:
        self.ranks.choose(Query(ranks=frozenset({rank})))
