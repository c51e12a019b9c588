"""A run's log as the user reads it: whose lines, which filters, how they look, and how to get to a line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..annotations.model import Annotation, Annotations
from ..base.errors import InputError
from ..base.language import say, tr
from ..base.phrases import Phrase
from ..index.line_ids import split_id
from ..index.search import SearchPattern
from ..runs.selection import Query
from ..runs.snapshot import Snapshot
from .background import EventLoop
from .copying import selected_lines
from .filters import Filter, FilterKind, apply_filters, filter_for_message
from .jump_history import JumpHistory, Visit
from .listeners import Listeners
from .live_search import LiveSearch
from .order import time_of
from .pages import START, AtPlace, AtTime, Page, same_ids
from .pane import Pane
from .rows import Look, Row, RowPlace
from .saved_filters import SavedFilters
from .scopes import parse_line_address, scope_for
from .side_by_side import Panes
from .times import parse_time, run_span
from .viewport import Jump, Viewport

_CONTEXT_LINES = 3


@dataclass(frozen=True, kw_only=True)
class Switches:
    raw: bool = False
    wrap: bool = False
    prefixes: bool = True
    fold_repeats: bool = True
    filter_context: bool = False
    """Show the lines around those that a filter by text or level finds."""


class Browser:
    def __init__(self, loop: EventLoop) -> None:
        self.snapshot: Snapshot | None = None
        self.scope = Query()
        """Whose lines to show; the filters narrow it further."""
        self.filters: tuple[Filter, ...] = ()
        self.switches = Switches()
        self.moved_by_user = False
        self.notice = ""
        """Why the filters are in the way, if they are."""
        self.changed: Listeners[[]] = Listeners()
        """Called when the filters, the switches, the notice or the lines have changed."""
        self.moved: Listeners[[]] = Listeners()
        """Called when any pane must be drawn again."""
        self.scope_changed: Listeners[[Query]] = Listeners()
        """Called when a jump shows other lines than the user chose."""
        self.message: Listeners[[str]] = Listeners()
        self.panes, self.saved = Panes(loop), SavedFilters(loop)
        self.search = LiveSearch(loop, self.panes)
        self._history, self._annotations = JumpHistory(), Annotations()
        self._hidden_line: int | None = None
        self._prefixes_when_single: bool | None = None
        """Panes side by side are too narrow for prefixes, so these go for that while."""
        self.panes.pane_made.add(self._adopt)
        self.panes.ranks_changed.add(self._on_ranks_changed)
        self.search.hits_changed.add(self._apply_look)
        self.search.leaving.add(self._remember_place)
        self.search.line_requested.add(self.go_to_line)
        self.search.message.add(self.message)
        self.saved.changed.add(self._apply_look)
        self.saved.message.add(self.message)
        self.panes.show_ranks([])

    @property
    def viewport(self) -> Viewport:
        return self.panes.active.viewport

    @property
    def is_filtered(self) -> bool:
        return any(each.enabled for each in self.filters)

    @property
    def filters_find_lines(self) -> bool:
        """Whether a filter picks single lines, around which there can be context."""
        return any(each.enabled and each.kind in ("include", "level") for each in self.filters)

    @property
    def is_filtering(self) -> bool:
        """Whether some pane is still waiting for its lines."""
        is_settled = all(pane.is_settled for pane in self.panes.shown)
        return self.snapshot is not None and not (is_settled or self.notice)

    @property
    def lasting_switches(self) -> Switches:
        """The switches as they are when no ranks are side by side."""
        return replace(self.switches, prefixes=self._prefixes_when_single or self.switches.prefixes)

    @property
    def hidden_lines_text(self) -> str:
        """How many lines the filters hide or, while context brings some back, how many they find."""
        if not self.is_filtered:
            return ""
        sheets = [pane.viewport.sheet for pane in self.panes.shown if pane.viewport.sheet]
        if self.viewport.look.context:
            return tr("{count} found", count=f"{sum(len(sheet.order) for sheet in sheets):,}")
        count = sum(sheet.hidden_count for sheet in sheets)
        return tr("1 line hidden") if count == 1 else tr("{count} lines hidden", count=f"{count:,}")

    def show_snapshot(self, snapshot: Snapshot) -> None:
        old, self.snapshot = self.snapshot, snapshot
        if old is None or not same_ids(old, snapshot):
            self._apply_look()
        self._refresh()

    def show_annotations(self, annotations: Annotations) -> None:
        self._annotations = annotations
        self._apply_look()

    def set_scope(self, scope: Query) -> None:
        if scope != self.scope:
            self._remember_place()
            self.scope, self.notice = scope, ""
            self.panes.show_ranks([])

    def turn_to(self, scope: Query) -> None:
        """Set the scope, and tell the listeners: the user did not choose it."""
        self.set_scope(scope)
        self.scope_changed(scope)

    def set_switches(self, **switches: bool) -> None:
        self.switches = replace(self.switches, **switches)
        self._apply_look()

    def set_filters(self, filters: Sequence[Filter]) -> None:
        self.filters, self.notice, self._hidden_line = tuple(dict.fromkeys(filters)), "", None
        self._apply_look()
        self._refresh()

    def filter_message(self, kind: FilterKind, message: str) -> None:
        """Hide the lines that say the same but for their numbers, or show only those."""
        self.set_filters([*self.filters, filter_for_message(kind, message)])

    def filter_row(self, kind: FilterKind, row: Row | None) -> None:
        if row is None or row.written is None:
            self.message(tr("Choose a line first"))
        else:
            self.filter_message(kind, row.written.message)

    def save_filters(self, name: str) -> None:
        self.saved.save_set(name, self.filters)

    def highlight(self, words: str) -> None:
        """Switch a highlighter on or off: for these words, or else for the search."""
        self.saved.toggle_highlighter(SearchPattern(words) if words else self.search.pattern)

    def lines_to_annotate(self, viewport: Viewport) -> list[int]:
        """The selected lines. If there are none to annotate, the user is told why."""
        if self.snapshot is not None and self.snapshot.preview:
            self.message(tr("Line numbers are not known until the logs have been read"))
            return []
        line_ids: list[int] = selected_lines(viewport).tolist()
        if not line_ids:
            self.message(tr("Choose a line first"))
        return line_ids

    def lift_filters(self) -> None:
        """Switch all filters off, and go to the line that they hid from the last jump."""
        line_id = self._hidden_line
        self.set_filters([replace(each, enabled=False) for each in self.filters])
        if line_id is not None:
            self.go_to_line(line_id)

    def tell(self, notice: str) -> None:
        self.notice = notice
        self.changed()

    def follow(self) -> None:
        self._remember_place()
        for pane in self.panes.shown:
            pane.follow()

    def go_to_start(self) -> None:
        self._remember_place()
        self.take_over()
        self.panes.active.jump(Jump(START, select=True))

    def go_to_line(self, line_id: int, reveal: bool = True) -> None:
        """Go to a line, showing another rank if need be. `reveal` opens the folds that hide it."""
        snapshot, (number, index) = self.snapshot, split_id(line_id)
        if snapshot is None or number >= len(snapshot.logs) or index >= len(snapshot.logs[number]):
            return
        self._remember_place()
        self.tell("")
        pane = self._pane_for(snapshot, line_id)
        self.panes.lead(pane)
        pane.jump(Jump(AtPlace(RowPlace(0, int(line_id)), snapshot, reveal), None, select=True))

    def go_to_address(self, text: str) -> None:
        """Go to `212`, `workerlog.3:212` or a time. Raises InputError for text that leads nowhere."""
        page, anchor, snapshot = self.viewport.page, self.viewport.anchor(), self.snapshot
        if snapshot is None or page is None or anchor is None:
            raise InputError(Phrase("There are no lines to go to"))
        here = anchor[0].place.line_id
        if (line_id := parse_line_address(text, snapshot, split_id(here)[0])) is not None:
            self.go_to_line(line_id)
            return
        time = parse_time(text, run_span(snapshot), time_of(page.sheet.snapshot, here)).start
        self._remember_place()
        self.panes.active.jump(Jump(AtTime(time), None, select=True))

    def retrace(self, step: int) -> None:
        """Go back (-1) to where the last jump began, or forward (1) again."""
        if (visit := self._history.step(step, self._visit())) is None:
            self.message(tr("There is no later place") if step > 0 else tr("There is no earlier place"))
            return
        self.scope = visit.scope
        self.panes.show_ranks(visit.side_by_side)
        self.scope_changed(visit.scope)
        if visit.jump is not None:
            self.panes.active.jump(visit.jump)
        else:
            for pane in self.panes.shown:
                pane.follow()

    def _visit(self) -> Visit | None:
        viewport, ranks = self.viewport, tuple(self.panes.ranks)
        if not self.panes.active.is_at_rest or viewport.page is None:
            return None
        if viewport.following or (anchor := viewport.anchor()) is None:
            return Visit(self.scope, ranks, None)
        row, offset = anchor
        aim = AtPlace(row.place, viewport.page.sheet.snapshot)
        return Visit(self.scope, ranks, row.place.line_id, Jump(aim, max(0, offset), select=True))

    def _remember_place(self) -> None:
        if visit := self._visit():
            self._history.leave(visit)

    def _apply_look(self) -> None:
        switches, hits = self.switches, self.search.hits
        look = Look(
            raw=switches.raw,
            prefixes=switches.prefixes,
            times=bool(self.panes.ranks) and not switches.prefixes,
            fold_repeats=switches.fold_repeats,
            context=_CONTEXT_LINES if switches.filter_context and self.filters_find_lines else None,
            comments=self._comments(),
            searcher=self.search.searcher,
            hits=hits.lines if hits else None,
            highlights=self.saved.highlights,
        )
        for pane in self.panes.shown:
            pane.viewport.set_wrapping(switches.wrap)
            pane.viewport.set_look(look)
        self.changed()

    def _comments(self) -> dict[int, str]:
        annotations = self._annotations
        if self.snapshot is None or self.snapshot.preview or self.snapshot.epoch != annotations.epoch:
            return {}
        return {
            line_id: "\n".join(filter(None, map(_remark, found)))
            for line_id, found in annotations.by_line.items()
        }

    def _scopes(self) -> list[Query]:
        judged = self.scope.judged_attempt_only
        of_ranks = [Query(ranks=frozenset([rank]), judged_attempt_only=judged) for rank in self.panes.ranks]
        return of_ranks or [self.scope]

    def _pane_for(self, snapshot: Snapshot, line_id: int) -> Pane:
        scopes, ranks = self._scopes(), self.panes.ranks
        for pane, scope in zip(self.panes.shown, scopes, strict=True):
            if scope_for(snapshot, scope, line_id) is scope:
                return pane
        wanted = scope_for(snapshot, scopes[-1], line_id)
        rank = next(iter(wanted.ranks or ()), None)
        if ranks and rank is not None and rank not in ranks:
            self.panes.show_ranks([*ranks[:-1], rank])
        else:
            self.scope = wanted
            self.panes.show_ranks([])
            self.scope_changed(wanted)
        return self.panes.shown[-1]

    def _filtered(self, snapshot: Snapshot, scope: Query) -> Query:
        try:
            return apply_filters(self.filters, scope, snapshot)
        except InputError as error:
            self.notice = say(error)
            return scope

    def _refresh(self) -> None:
        if self.snapshot is not None:
            for pane, scope in zip(self.panes.shown, self._scopes(), strict=True):
                pane.show_lines(self.snapshot, scope, self._filtered(self.snapshot, scope))
        self.changed()

    def _adopt(self, pane: Pane) -> None:
        pane.sheet_changed.add(self._on_sheet_changed)
        pane.failed.add(self.tell)
        pane.viewport.moved.add(self.moved)
        pane.viewport.jumped.add(self._on_jumped)
        pane.viewport.moved_by_user.add(self.take_over)

    def take_over(self) -> None:
        """The user is steering from now on, so a new verdict no longer moves the log."""
        self.moved_by_user = True

    def _on_ranks_changed(self) -> None:
        prefixes = self.switches.prefixes
        if self.panes.ranks and self._prefixes_when_single is None:
            self._prefixes_when_single, prefixes = prefixes, False
        elif not self.panes.ranks and self._prefixes_when_single is not None:
            prefixes = self._prefixes_when_single
            self._prefixes_when_single = None
        self._refresh()
        self.set_switches(prefixes=prefixes)

    def _on_sheet_changed(self) -> None:
        if self.snapshot is not None:
            everyone = Query(judged_attempt_only=self.scope.judged_attempt_only)
            self.search.refresh(self.snapshot, self._filtered(self.snapshot, everyone))
            self.changed()

    def _on_jumped(self, jump: Jump, page: Page) -> None:
        if page.missed and self.is_filtered and isinstance(jump.aim, AtPlace) and jump.aim.reveal:
            self._hidden_line = jump.aim.place.line_id
            self.tell(tr("The filters hide that line. This is the nearest one."))


def _remark(annotation: Annotation) -> str:
    if annotation.kind != "cause":
        return annotation.text
    return " ".join(filter(None, (tr("Marked as the real cause."), annotation.text)))
