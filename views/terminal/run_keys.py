"""The keys of an open run, and what each does. The letters are the window's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...base.language import say_refusal, tr
from ...runs.selection import Query
from ...runs.snapshot import Snapshot
from ...viewmodel.copying import Copier
from ...viewmodel.exports import report_markdown, save_report, verdict_text
from ...viewmodel.roster import neighbour_rank, ranks_to_compare
from ...viewmodel.rows import RowKind
from .keyed_screen import KeyGroups, KeyHelp
from .run_screen import RunScreen
from .tabs import NUMBERED_TABS, NumberedTab, Tab

_Call = Callable[[], object]


def run_keys(screen: RunScreen, go_back: _Call | None = None) -> KeyGroups:
    """Make a screen's keys. `go_back` returns to the list of jobs, if the run was opened from one."""
    return _RunActions(screen, go_back).groups()


class _RunActions:
    def __init__(self, screen: RunScreen, go_back: _Call | None) -> None:
        self._screen, self._browser, self._go_back = screen, screen.browser, go_back
        self._tell, self._queue = screen.status.tell, screen.loop.queue()
        self._copier = Copier(screen.loop, screen.app.copy_to_clipboard, self._tell)
        self._warned_of_unsaved = False

    def groups(self) -> KeyGroups:
        return {
            tr("General"): self._general(),
            tr("Moving"): self._in_log(self._moving(), steers=True),
            tr("Searching and filtering"): self._in_log(self._searching()),
            tr("Showing"): self._in_log(self._showing()),
            tr("Annotating and sharing"): self._in_log(self._annotating()) + self._sharing(),
        }

    def _in_log(self, group: list[KeyHelp], steers: bool = False) -> list[KeyHelp]:
        """Make keys turn to the log first, since that is where they act."""

        def run(call: _Call) -> None:
            if self._screen.tabs.current != "log":
                self._screen.turn_to("log")
            if steers:
                self._browser.take_over()
            call()

        return [each._replace(calls=[partial(run, call) for call in each.calls]) for each in group]

    def _general(self) -> list[KeyHelp]:
        numbers = " ".join(str(number) for number in range(1, len(NUMBERED_TABS) + 1))
        return [
            KeyHelp("?", tr("This list"), [partial(self._toggle_tab, "keys")]),
            KeyHelp("q", tr("Quit"), [partial(self._leave, self._screen.app.exit)]),
            KeyHelp(numbers, tr("A tab"), [partial(self._turn_to, tab) for tab in NUMBERED_TABS]),
            KeyHelp("tab shift+tab", tr("Next or previous tab"), _both_ways(self._step_tab)),
            KeyHelp("escape", tr("Back to the log, end the search, or back to the jobs"), [self._escape]),
        ]

    def _moving(self) -> list[KeyHelp]:
        browser, search = self._browser, self._browser.search
        return [
            KeyHelp("↑ ↓ ← →", tr("Choose a line, or scroll sideways")),
            KeyHelp("j k space b", tr("Scroll by a line or a page")),
            KeyHelp(
                "g G home end",
                tr("The start, or the end and follow"),
                [browser.go_to_start, browser.follow] * 2,
            ),
            KeyHelp("v", tr("First failure"), [self._go_to_failure]),
            KeyHelp("e E", tr("Next or previous error"), _both_ways(search.step_to_error)),
            KeyHelp("] [", tr("Next or previous rank"), _both_ways(self._step_rank)),
            KeyHelp("L", tr("The launcher, and other processes that are no rank"), [self._step_other]),
            KeyHelp("a", tr("All ranks, by time"), [partial(browser.set_scope, Query())]),
            KeyHelp(". ,", tr("Later or earlier attempt"), _both_ways(self._step_attempt)),
            KeyHelp(":", tr("Go to line or time"), [self._screen.questions.go_to]),
            KeyHelp("} {", tr("Forward or back"), _both_ways(browser.retrace)),
            KeyHelp("enter", tr("Open or close a fold, or read a line's note"), [self._activate]),
        ]

    def _searching(self) -> list[KeyHelp]:
        browser, questions = self._browser, self._screen.questions
        alike = [
            lambda: browser.filter_row("exclude", browser.viewport.selection.current),
            lambda: browser.filter_row("include", browser.viewport.selection.current),
        ]
        return [
            KeyHelp("/", tr("Search all ranks"), [questions.search]),
            KeyHelp("n N", tr("Next or previous hit"), _both_ways(self._step_hit)),
            KeyHelp("f", tr("Add a filter"), [questions.add_filter]),
            KeyHelp(
                "F", tr("Switch, remove, save and recall filters"), [partial(self._screen.turn_to, "filters")]
            ),
            KeyHelp("h H", tr("Hide lines like this one, or show only those"), alike),
            KeyHelp("u", tr("Switch the filters off"), [browser.lift_filters]),
            KeyHelp("x", tr("Context around filtered lines"), [partial(self._switch, "filter_context")]),
            KeyHelp("M", tr("Highlight the search in every run"), [partial(browser.highlight, "")]),
        ]

    def _showing(self) -> list[KeyHelp]:
        return [
            KeyHelp("w", tr("Wrap long lines"), [partial(self._switch, "wrap")]),
            KeyHelp("p", tr("Show prefixes"), [partial(self._switch, "prefixes")]),
            KeyHelp("r", tr("Raw lines"), [partial(self._switch, "raw")]),
            KeyHelp("R", tr("Fold repeated lines"), [partial(self._switch, "fold_repeats")]),
            KeyHelp("s", tr("Side by side"), [self._toggle_side_by_side]),
            KeyHelp("l", tr("Turn to the other pane"), [self._lead_next_pane]),
            KeyHelp("o", tr("Show the text before repair"), [partial(self._screen.turn_to, "original")]),
        ]

    def _annotating(self) -> list[KeyHelp]:
        annotator = self._screen.annotator
        copies = [lambda: self._copy_lines(prefixes=True), lambda: self._copy_lines(prefixes=False)]
        return [
            KeyHelp("J K", tr("Select more lines, downwards or upwards")),
            KeyHelp("m", tr("Bookmark"), [partial(self._annotate, annotator.toggle_bookmark)]),
            KeyHelp("c", tr("Comment"), [partial(self._annotate, annotator.comment)]),
            KeyHelp("!", tr("Mark as the real cause…"), [partial(self._annotate, annotator.mark_cause)]),
            KeyHelp("Y P", tr("Copy the lines, with or without prefixes"), copies),
            KeyHelp("O", tr("Copy a frame's file and line"), [self._copy_frame]),
            KeyHelp("S", tr("Save the lines on view"), [self._save_lines]),
        ]

    def _sharing(self) -> list[KeyHelp]:
        return [
            KeyHelp("y", tr("Copy the verdict"), [self._copy_verdict]),
            KeyHelp("C", tr("Copy the report as Markdown"), [self._copy_report]),
            KeyHelp("X", tr("Export a report"), [self._export]),
        ]

    def _turn_to(self, tab: NumberedTab) -> None:
        if tab in self._screen.offered_tabs:
            self._screen.turn_to(tab)

    def _toggle_tab(self, tab: Tab) -> None:
        self._screen.turn_to("log" if self._screen.tabs.current == tab else tab)

    def _step_tab(self, step: int) -> None:
        offered, current = self._screen.offered_tabs, self._screen.tabs.current
        at = next((at for at, tab in enumerate(offered) if tab == current), -step)
        self._screen.turn_to(offered[(at + step) % len(offered)])

    def _escape(self) -> None:
        search = self._browser.search
        if self._screen.tabs.current != "log":
            self._screen.turn_to("log")
        elif search.pattern or search.error:
            search.set_pattern(None)
        elif self._go_back:
            self._leave(self._go_back)

    def _leave(self, leave: _Call) -> None:
        if self._screen.annotator.save_waiting() or self._warned_of_unsaved:
            leave()
        else:
            self._warned_of_unsaved = True
            self._tell(
                tr("Some annotations could not be written. Press the key again to leave without them.")
            )

    def _go_to_failure(self) -> None:
        if not (self._screen.snapshot and self._screen.navigator.show_failure(self._screen.snapshot)):
            self._tell(tr("There is no failure to go to."))

    def _step_rank(self, step: int) -> None:
        if self._screen.roster and (
            entry := neighbour_rank(self._screen.roster.ranks, self._browser.scope, step)
        ):
            self._browser.set_scope(entry.query)

    def _step_other(self) -> None:
        others = self._screen.roster.others if self._screen.roster else ()
        scopes, now = [Query(), *(entry.query for entry in others)], self._browser.scope
        self._browser.set_scope(scopes[((scopes.index(now) if now in scopes else 0) + 1) % len(scopes)])

    def _step_attempt(self, step: int) -> None:
        if snapshot := self._screen.snapshot:
            self._screen.choose_attempt(snapshot.verdict.attempt + step)

    def _step_hit(self, step: int) -> None:
        if self._browser.search.pattern is None:
            self._screen.questions.search()
        else:
            self._browser.search.step(step)

    def _activate(self) -> None:
        if (row := self._browser.viewport.selection.current) is None:
            return
        if row.note_id and row.is_open is None:
            self._screen.first_note = row.note_id
            self._screen.turn_to("note")
        elif row.can_open:
            self._browser.viewport.toggle(row)
        elif row.place.kind == RowKind.COMMENT:
            self._screen.annotator.comment([row.place.line_id])

    def _switch(self, name: str) -> None:
        self._browser.set_switches(**{name: not getattr(self._browser.switches, name)})

    def _toggle_side_by_side(self) -> None:
        panes, roster = self._browser.panes, self._screen.roster
        ranks = ranks_to_compare(roster.ranks, self._browser.scope) if roster and not panes.ranks else []
        if len(ranks) < 2 and not panes.ranks:
            self._tell(tr("This run has no two ranks to put side by side."))
        else:
            self._browser.take_over()
            panes.show_ranks(ranks)

    def _lead_next_pane(self) -> None:
        panes = self._browser.panes
        panes.lead(panes.shown[(panes.shown.index(panes.active) + 1) % len(panes.shown)])

    def _annotate(self, call: Callable[[list[int]], object]) -> None:
        if line_ids := self._browser.lines_to_annotate(self._browser.viewport):
            call(line_ids)

    def _copy_lines(self, prefixes: bool) -> None:
        self._copier.copy(self._browser.viewport, prefixes)

    def _copy_frame(self) -> None:
        row = self._browser.viewport.selection.current
        if row is None or row.source is None:
            self._tell(tr("Choose a line of a traceback that names a file first"))
        else:
            self._screen.app.copy_to_clipboard(f"{row.source.path}:{row.source.line}")
            self._tell(tr("Copied"))

    def _save_lines(self) -> None:
        save = partial(self._copier.save, self._browser.viewport)
        self._screen.questions.file_name(tr("Save the lines on view"), "lines.log", "", save)

    def _copy_verdict(self) -> None:
        if snapshot := self._screen.snapshot:
            self._copy(partial(verdict_text, snapshot), tr("Copied the verdict, with secrets masked."))

    def _copy_report(self) -> None:
        if snapshot := self._screen.session.snapshot:
            self._tell(tr("Preparing the report…"))
            make = partial(report_markdown, snapshot, self._screen.annotator.annotations)
            self._copy(make, tr("Copied the report, with secrets masked."))

    def _copy(self, make: Callable[[], str], done: str) -> None:
        def put(text: str) -> None:
            self._screen.app.copy_to_clipboard(text)
            self._tell(done)

        self._queue.submit(lambda _: make(), put, self._refuse, interrupt=False)

    def _export(self) -> None:
        def save(snapshot: Snapshot, path: Path) -> None:
            annotations = self._screen.annotator.annotations
            done = tr("Saved {path}, with secrets masked. Read it before you share it.", path=str(path))
            self._tell(tr("Preparing the report…"))
            write = partial(save_report, snapshot, annotations, path)
            self._queue.submit(lambda _: write(), lambda _: self._tell(done), self._refuse, interrupt=False)

        if snapshot := self._screen.session.snapshot:
            hint = ".html  .md  .json"
            self._screen.questions.file_name(
                tr("Export a report"), "report.html", hint, partial(save, snapshot)
            )

    def _refuse(self, error: Exception) -> None:
        self._tell(say_refusal(error))


def _both_ways(step: Callable[[int], object]) -> list[_Call]:
    return [partial(step, 1), partial(step, -1)]
