"""An open run: hands each snapshot to the view model, and shows what comes of it."""

from collections.abc import Callable, Sequence

from rich.text import Text as RichText
from textual.app import ComposeResult

from ...base.language import language, say, tr
from ...config.options import Options
from ...runs.selection import Query
from ...runs.snapshot import Snapshot
from ...viewmodel.annotating import RunAnnotator
from ...viewmodel.banner import describe_banner
from ...viewmodel.browser import Browser
from ...viewmodel.navigator import Navigator
from ...viewmodel.ranks_table import ranks_table
from ...viewmodel.roster import Roster, build_roster
from ...viewmodel.session import RunFollower
from ...viewmodel.tables import Table, TableRow, attempts_table, collectives_table
from ...viewmodel.target import SeveralJobs, Target
from . import pages
from .banner import RankLine, VerdictBanner, banner_parts
from .drawing import joined, label
from .keyed_screen import KeyedScreen, KeyGroups, keys_reminder, list_keys
from .lists import ListItem, heading
from .questions import RunQuestions
from .tabs import NUMBERED_TABS, NumberedTab, Tab, TabLine, Tabs

_TICK_SECONDS = 1.0
_ROOM_FOR_PREFIXES = 100
"""With fewer columns, a logger's prefix would leave little of the message."""


class RunScreen(KeyedScreen):
    snapshot: Snapshot | None = None
    """The newest, with the user's own cause if they have marked one."""

    def __init__(
        self,
        target: Target,
        options: Options,
        on_refusal: Callable[[str | Exception], object],
        make_keys: Callable[["RunScreen"], KeyGroups],
        glimpse: Sequence[str] = (),
    ) -> None:
        """`on_refusal` is called if the target cannot be opened, or holds several jobs.

        `glimpse` is shown until lines have been read.
        """
        super().__init__()
        self._target, self._options, self._on_refusal = target, options, on_refusal
        self._make_keys, self._glimpse = make_keys, glimpse
        self.roster: Roster | None = None
        self.first_note: str | None = None
        self._ranks = Table()
        self._stop_reason = ""
        self._listed: Snapshot | None = None
        self._notes_drawn: object = None
        self._outcome: str | None = None
        self._roster_queue, self._notes_queue, self._page_queue = (self.loop.queue() for _ in range(3))

    def compose(self) -> ComposeResult:
        loop, status = self.loop, self.status
        self.session = RunFollower(self._target, self._options, loop, self._show_snapshot, self._on_failure)
        self.browser = browser = Browser(loop)
        self.navigator, self.questions = Navigator(browser, {}), RunQuestions(browser, status, loop)
        self.annotator = RunAnnotator(loop, self.questions.annotation, self._on_annotations, status.tell)
        self.banner, self.rank_line, self.tab_line = VerdictBanner(), RankLine(), TabLine()
        self.tabs = Tabs(browser, loop, self._choose_row)
        self.tabs.panes[0].glimpse = self._glimpse
        self.key_groups = self._make_keys(self)
        self.tabs.note.resized.add(self._show_page)
        browser.message.add(status.tell)
        browser.changed.add(self._on_browser_changed)
        browser.moved.add(status.refresh)
        browser.search.status_changed.add(status.refresh)
        yield from (self.banner, self.rank_line, self.tab_line, self.tabs, status)

    def on_mount(self) -> None:
        self.browser.set_switches(prefixes=self.app.size.width >= _ROOM_FOR_PREFIXES)
        self.turn_to("log")
        self.set_interval(_TICK_SECONDS, self._tick)

    def on_resize(self) -> None:
        self.banner.lay_out()
        self.turn_to(self.tabs.current)

    def on_unmount(self) -> None:
        self.annotator.stop()
        self.session.close()

    @property
    def offered_tabs(self) -> list[NumberedTab]:
        verdict = self.snapshot.verdict if self.snapshot else None
        needed = {
            "ranks": verdict is None or any(state.rank is not None for state in verdict.ranks),
            "attempts": verdict and verdict.attempts > 1,
            "collectives": verdict and verdict.collectives,
        }
        return [tab for tab in NUMBERED_TABS if needed.get(tab, True)]

    def turn_to(self, tab: Tab) -> None:
        tabs, is_new = self.tabs, tab != self.tabs.current
        tabs.current = tab
        tabs.lay_out()
        if is_new and tabs.page.display:
            tabs.page.show([])
        self._show_tab_line()
        self._show_page()
        if is_new and (grid := tabs.tables.get(tab)):
            ranks = tuple(self.browser.scope.ranks or ())
            rows = [row.ranks == ranks if tab == "ranks" else row.stands_out for row in grid.rows]
            grid.move_to(rows.index(True) if True in rows else 0)
        if tab == "original" and (snapshot := self.snapshot):
            self._page_queue.submit(lambda _: pages.originals_page(snapshot), self._show_original)
        self.status.refresh()

    def press(self, key: str) -> bool:
        return self.tabs.press(key)

    def go_to_line(self, line_id: int) -> None:
        self.browser.take_over()
        self.browser.go_to_line(line_id)
        self.turn_to("log")

    def show_lines_of(self, scope: Query) -> None:
        self.browser.take_over()
        self.browser.set_scope(scope)
        self.turn_to("log")

    def choose_attempt(self, attempt: int) -> None:
        if self.snapshot and 1 <= attempt <= (last := self.snapshot.verdict.attempts):
            self.navigator.await_attempt(attempt)
            self.session.judge_attempt(None if attempt == last else attempt)
            self.turn_to("log")
        else:
            self.status.tell(tr("There is no such attempt"))

    def describe_status(self) -> tuple[RichText, RichText]:
        browser, tab = self.browser, self.tabs.current
        keys = keys_reminder()
        if tab != "log":
            return RichText(_hint(tab), "dim"), keys
        snapshot, search, parts = self.snapshot, browser.search, []
        if snapshot and snapshot.progress < 1:
            parts.append(label(f"{tr('Reading')} {snapshot.progress:.0%}", "blue"))
        elif snapshot and snapshot.live and browser.viewport.following:
            parts.append(RichText(f"● {tr('following')}", "green"))
        if new_lines := browser.panes.active.new_lines_text:
            parts.append(label(f"↓ {new_lines} (G)", "blue"))
        if browser.notice:
            parts.append(RichText(f"{browser.notice} (u)", "yellow"))
        if search.error or search.pattern:
            text = f"/{search.pattern.text}" if search.pattern else ""
            parts.append(RichText.assemble((text, "yellow"), " ", search.error or search.status))
        if browser.is_filtered:
            hidden = tr("Filtering") + "…" if browser.is_filtering else browser.hidden_lines_text
            parts += [
                RichText(hidden),
                *(label(each.describe(), "dim") for each in browser.filters if each.enabled),
            ]
        return joined(parts or [RichText(each, "dim") for each in browser.viewport.describe_place()]), keys

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        # The jobs in an archive or on another host are known only once it has been listed.
        is_opening = self._outcome is None and self._target.paths and not self._options.one_job
        if is_opening and len(snapshot.listing.runs) > 1:
            self.session.close()
            self._on_refusal(SeveralJobs(None))
            return
        self.annotator.show_snapshot(snapshot)
        self.browser.show_snapshot(snapshot)
        before, self.snapshot = self.snapshot, self.annotator.overrule(snapshot)
        self.navigator.follow_verdict(snapshot)
        if before is None or before.diagnosis is not self.snapshot.diagnosis or before.preview:
            self._tick()
        if snapshot.progress >= 1:
            if self._outcome == "ok" != snapshot.verdict.outcome:
                self.app.bell()
            self._outcome = snapshot.verdict.outcome

    def _on_annotations(self, _: object) -> None:
        self.browser.show_annotations(self.annotator.annotations)
        if self.session.snapshot is not None:
            self.snapshot = self.annotator.overrule(self.session.snapshot)
            self._tick()

    def _on_failure(self, reason: str | Exception) -> None:
        if self.snapshot is None:
            self._on_refusal(reason)
        else:
            self._stop_reason = say(reason)
            self._tick()

    def _on_browser_changed(self) -> None:
        ranks = self.browser.panes.ranks
        self.rank_line.show(self.roster, Query(ranks=frozenset(ranks)) if ranks else self.browser.scope)
        self.status.refresh()
        if self.tabs.current == "filters":
            self._show_page()

    def _tick(self) -> None:
        """Bring all but the log up to date: on a new verdict, and each second for the counts and ages."""
        if (snapshot := self.snapshot) is None:
            return
        text, warnings = describe_banner(snapshot, self.annotator.annotations), self._warnings(snapshot)
        is_known = bool(snapshot.notes) and snapshot.notes[0].explains_verdict
        note = snapshot.notes[0].note.title(language()) if is_known else ""
        self.banner.show(text, warnings[0] if warnings else "", note)
        self._show_tab_line()
        if snapshot is not self._listed or self.tabs.current == "marks":
            self._listed = snapshot
            self._roster_queue.submit(lambda _: _list_ranks(snapshot), self._show_ranks, interrupt=False)
            self._show_page()

    def _warnings(self, snapshot: Snapshot) -> list[str]:
        problems = self.annotator.annotations.problems
        warnings = (self._stop_reason, *snapshot.listing.warnings, *snapshot.verdict.warnings, *problems)
        return [say(warning) for warning in dict.fromkeys(warnings) if warning]

    def _show_ranks(self, listed: tuple[Roster, Table]) -> None:
        self.roster, self._ranks = listed
        self._on_browser_changed()
        if self.tabs.current == "ranks":
            self._show_page()

    def _show_tab_line(self) -> None:
        about = say(self._target.name)
        if self.snapshot and (verdict := self.snapshot.verdict).attempts > 1:
            about = tr("Attempt {number} of {count}", number=verdict.attempt, count=verdict.attempts)
        self.tab_line.show(self.offered_tabs, self.tabs.current, about)

    def _show_page(self) -> None:
        tabs, snapshot, tab = self.tabs, self.snapshot, self.tabs.current
        if tab == "keys":
            tabs.page.show(list_keys(self.key_groups))
        if snapshot is None:
            return
        if tab == "why" or tabs.has_side:
            tabs.why.show(self._why_page(snapshot))
            tabs.fit_evidence()
        if tab == "note" or tabs.has_side:
            self._show_notes(snapshot)
        if tab == "loss" or tabs.has_side:
            ranks = list(self.browser.scope.ranks or ())
            tabs.curve.show(snapshot, ranks[0] if len(ranks) == 1 else None)
        if tab == "marks":
            tabs.page.show(pages.annotations_page(self.annotator, snapshot.verdict.attempt, self.go_to_line))
        elif tab == "filters":
            tabs.page.show(
                pages.filters_page(self.browser, self.questions.add_filter, self.questions.name_filters)
            )
        elif tab == "ranks":
            tabs.tables[tab].show_table(self._ranks)
        elif tab in tabs.tables:
            make = attempts_table if tab == "attempts" else collectives_table
            tabs.tables[tab].show_table(make(snapshot.verdict))

    def _why_page(self, snapshot: Snapshot) -> list[ListItem]:
        items = pages.evidence_page(snapshot, self._warnings(snapshot), self.go_to_line)
        if self.tabs.has_side:
            return items
        whole = banner_parts(describe_banner(snapshot, self.annotator.annotations))
        return [*items, *heading(tr("Verdict")), *(ListItem(part) for part in whole if part)]

    def _show_notes(self, snapshot: Snapshot) -> None:
        first, width = self.first_note, self.tabs.note.size.width - 3
        drawn = [match.note.id for match in snapshot.notes], snapshot.verdict.outcome, first, width
        if width > 0 and drawn != self._notes_drawn:
            self._notes_drawn = drawn
            self._notes_queue.submit(lambda _: pages.notes_page(snapshot, first, width), self.tabs.note.show)

    def _show_original(self, items: list[ListItem]) -> None:
        if self.tabs.current == "original":
            self.tabs.page.show(items)

    def _choose_row(self, row: TableRow) -> None:
        line_id = self.snapshot.line_id(row.file, row.line) if self.snapshot else None
        if row.attempt is not None:
            self.choose_attempt(row.attempt)
        elif line_id is not None:
            self.go_to_line(line_id)
        else:
            self.show_lines_of(Query(ranks=frozenset(row.ranks)))


def _list_ranks(snapshot: Snapshot) -> tuple[Roster, Table]:
    roster = build_roster(snapshot)
    return roster, ranks_table(roster.ranks)


def _hint(tab: Tab) -> str:
    tables = tr("Enter shows it, ←→ and r sort")
    hints = {
        **dict.fromkeys(("ranks", "attempts", "collectives"), tables),
        "why": tr("Enter goes to the line"),
        "loss": tr("←→ other metrics"),
        "marks": tr("Enter goes to the line, d removes"),
        "filters": tr("Enter switches or uses, d removes"),
    }
    return "  ·  ".join(filter(None, (hints.get(tab), tr("Esc returns to the log"))))
