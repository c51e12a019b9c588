"""The panes with their filters and search: what is shown, and how to get to a line."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from ....annotations.model import Annotation, Annotations
from ....base.errors import InputError
from ....base.language import say, tr
from ....index.line_ids import split_id
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel import filters
from ....viewmodel.pages import AtPlace, AtTime, Page, same_ids
from ....viewmodel.rows import Look, RowPlace
from ....viewmodel.scopes import scope_for
from .area import Jump
from .commands import LogCommands
from .filter_bar import FilterBar
from .notice import FilterNotice
from .pane import Pane
from .results import ResultsPane
from .search_box import SearchBox
from .search_runner import SearchRunner
from .side_by_side import Panes


def _remark(annotation: Annotation) -> str:
    if annotation.kind != "cause":
        return annotation.text
    return " ".join(filter(None, (tr("Marked as the real cause."), annotation.text)))


class LogBrowser(QWidget):
    base_query_changed = Signal(object)
    """A jump to a line had to show another rank."""
    message = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.base_query = Query()
        self.moved_by_user = False
        self.zoom = 0
        self.commands = LogCommands(self)
        self.search_box, self.filter_bar, self.notice = SearchBox(), FilterBar(self.commands), FilterNotice()
        self.panes, self.results = Panes(), ResultsPane()
        self.finder = SearchRunner(self.search_box, self.panes)
        self._annotations = Annotations()
        self._hidden_line: int | None = None
        self._prefixes_when_single: bool | None = None
        """Panes side by side are too narrow for prefixes, so these go for that while."""
        self.results.hide()
        split = QSplitter(Qt.Orientation.Vertical)
        split.setChildrenCollapsible(False)
        split.addWidget(self.panes)
        split.addWidget(self.results)
        split.setSizes([6200, 3800])
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.setSpacing(0)
        box.addWidget(self.filter_bar)
        box.addWidget(self.notice)
        box.addWidget(split, 1)
        self.panes.pane_made.connect(self._adopt)
        self.panes.ranks_changed.connect(self._on_ranks_changed)
        self.panes.moved_by_user.connect(self._on_user_move)
        self.filter_bar.chips.changed.connect(self._on_filters_changed)
        self.filter_bar.follow_button.clicked.connect(self._on_follow_clicked)
        self.notice.button.clicked.connect(self._lift_filters)
        self.finder.changed.connect(self._on_found)
        self.finder.message.connect(self.message)
        self.finder.line_requested.connect(self.go_to_line)
        self.results.line_requested.connect(self.go_to_line)
        self.panes.show_ranks([])
        self.setFocusProxy(self.panes.shown[0])

    @property
    def following(self) -> bool:
        return self.panes.active.view.following

    @property
    def side_by_side_ranks(self) -> list[int]:
        return list(self.panes.ranks)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        old, self.snapshot = self.snapshot, snapshot
        self.filter_bar.snapshot = snapshot
        if old is None or not same_ids(old, snapshot):
            self.apply_look()
        if old is None or old.diagnosis is not snapshot.diagnosis:
            ranks = {owner.rank for owner in snapshot.diagnosis.owners.values()}
            self.panes.know_ranks(sorted(rank for rank in ranks if rank is not None))
        self._refresh()

    def set_base_query(self, query: Query) -> None:
        """Whose lines to show; the filters narrow it further."""
        if query != self.base_query:
            self.base_query = query
            self.notice.hide()
            self.panes.show_ranks([])

    def show_side_by_side(self, ranks: Sequence[int]) -> None:
        """Two to four ranks; none for a single view."""
        self.panes.show_ranks(ranks)

    def show_annotations(self, annotations: Annotations) -> None:
        self._annotations = annotations
        self.apply_look()

    def follow(self) -> None:
        for pane in self.panes.shown:
            pane.follow()

    def go_to_line(self, line_id: int) -> None:
        """Opens the folds that hide it, and shows another rank if it must."""
        snapshot, (number, index) = self.snapshot, split_id(line_id)
        if snapshot is None or number >= len(snapshot.logs) or index >= len(snapshot.logs[number]):
            return
        self.notice.hide()
        pane = self._pane_for(snapshot, line_id)
        self.panes.lead(pane)
        pane.jump(Jump(AtPlace(RowPlace(0, int(line_id)), snapshot, reveal=True), None, select=True))

    def go_to_time(self, time: int) -> None:
        """In microseconds on the snapshot's timebase."""
        self.panes.lead(self.panes.active)
        self.panes.active.jump(Jump(AtTime(time), None, select=True))

    def apply_look(self) -> None:
        commands, hits = self.commands, self.finder.hits
        look = Look(
            raw=commands.raw.isChecked(),
            prefixes=commands.prefixes.isChecked(),
            times=bool(self.panes.ranks) and not commands.prefixes.isChecked(),
            fold_repeats=commands.fold_repeats.isChecked(),
            comments=self._comments(),
            pattern=hits.pattern if hits else None,
            hits=hits.lines if hits else None,
        )
        for pane in self.panes.shown:
            pane.view.set_look(look, self.finder.searcher)
        self.results.set_look(look, self.finder.searcher)

    def apply_display(self) -> None:
        for pane in self.panes.shown:
            pane.view.set_display(self.commands.wrap.isChecked(), self.zoom)
        self.results.view.set_display(False, self.zoom)
        self.apply_look()

    def _comments(self) -> dict[int, str]:
        annotations = self._annotations
        if self.snapshot is None or self.snapshot.preview or self.snapshot.epoch != annotations.epoch:
            return {}
        return {
            line_id: "\n".join(filter(None, map(_remark, found)))
            for line_id, found in annotations.by_line.items()
        }

    def _scopes(self) -> list[Query]:
        judged_only = self.base_query.judged_attempt_only
        of_ranks = [
            Query(ranks=frozenset([rank]), judged_attempt_only=judged_only) for rank in self.panes.ranks
        ]
        return of_ranks or [self.base_query]

    def _pane_for(self, snapshot: Snapshot, line_id: int) -> Pane:
        scopes = self._scopes()
        for pane, scope in zip(self.panes.shown, scopes, strict=True):
            if scope_for(snapshot, scope, line_id) is scope:
                return pane
        wanted = scope_for(snapshot, scopes[-1], line_id)
        rank = next(iter(wanted.ranks or ()), None)
        if self.panes.ranks and rank is not None and rank not in self.panes.ranks:
            self.panes.show_ranks([*self.panes.ranks[:-1], rank])
        else:
            self.base_query = wanted
            self.panes.show_ranks([])
            self.base_query_changed.emit(wanted)
        return self.panes.shown[-1]

    def _filtered(self, snapshot: Snapshot, scope: Query) -> Query:
        try:
            return filters.apply(self.filter_bar.chips.filters, scope, snapshot)
        except InputError as error:
            self.notice.tell(say(error))
            return scope

    def _refresh(self) -> None:
        if self.snapshot is not None:
            for pane, scope in zip(self.panes.shown, self._scopes(), strict=True):
                pane.show_lines(self.snapshot, self._filtered(self.snapshot, scope))
            self.filter_bar.set_waiting(not all(pane.is_settled for pane in self.panes.shown))

    def _adopt(self, pane: Pane) -> None:
        pane.sheet_changed.connect(self._on_sheet_changed)
        pane.failed.connect(self._on_failed)
        pane.view.jumped.connect(self._on_jumped)
        pane.view.moved.connect(self._on_moved)
        pane.view.following_changed.connect(self._on_moved)

    def _on_ranks_changed(self) -> None:
        prefixes = self.commands.prefixes
        if self.panes.ranks and self._prefixes_when_single is None:
            self._prefixes_when_single = prefixes.isChecked()
            prefixes.setChecked(False)
        elif not self.panes.ranks and self._prefixes_when_single is not None:
            prefixes.setChecked(self._prefixes_when_single)
            self._prefixes_when_single = None
        self._refresh()
        self.apply_display()

    def _on_sheet_changed(self) -> None:
        if self.snapshot is not None:
            self.filter_bar.set_waiting(not all(pane.is_settled for pane in self.panes.shown))
            everyone = Query(judged_attempt_only=self.base_query.judged_attempt_only)
            self.finder.refresh(self.snapshot, self._filtered(self.snapshot, everyone))

    def _on_failed(self, reason: str) -> None:
        self.filter_bar.set_waiting(False)
        self.notice.tell(reason)

    def _on_filters_changed(self) -> None:
        self.notice.hide()
        self._hidden_line = None
        self._refresh()

    def _on_found(self) -> None:
        self.apply_look()
        if self.finder.hits is not None:
            self.results.view.placeholder = self.finder.words_for_nothing
            self.results.show_hits(self.finder.hits)
        self.results.setVisible(self.commands.results.isChecked() and self.finder.hits is not None)

    def _on_jumped(self, jump: Jump, page: Page) -> None:
        is_filtered = any(each.enabled for each in self.filter_bar.chips.filters)
        if page.missed and is_filtered and isinstance(jump.aim, AtPlace) and jump.aim.reveal:
            self._hidden_line = jump.aim.place.line_id
            self.notice.tell(tr("The filters hide that line. This is the nearest one."))

    def _lift_filters(self) -> None:
        line_id = self._hidden_line
        self.filter_bar.chips.switch_all_off()
        if line_id is not None:
            self.go_to_line(line_id)

    def _on_user_move(self) -> None:
        self.moved_by_user = True

    def _on_follow_clicked(self, checked: bool) -> None:
        self.moved_by_user = True
        for pane in self.panes.shown:
            pane.view.set_following(checked)

    def _on_moved(self) -> None:
        self.filter_bar.follow_button.setChecked(self.following)
