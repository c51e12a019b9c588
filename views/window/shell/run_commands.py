"""What can be done with an open run: its actions, grouped for the menus."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from ....base.language import say, say_refusal, tr
from ....runs.capture.capturing import can_capture
from ....runs.selection import Query
from ....viewmodel.exports import report_markdown, verdict_text
from ....viewmodel.roster import ranks_to_compare
from ..background import Worker
from ..widgets import action
from .menus import Items
from .run_view import RunView


class RunCommands(QObject):
    def __init__(self, view: RunView) -> None:
        super().__init__(view)
        self._view, self._space = view, view.workspace
        self._copier, self._importer = Worker(self), Worker(self)
        log, ranks, annotator = view.log.commands, view.ranks, view.annotator
        self.original = action(view, tr("Show the text before repair"), self.show_original, "O")
        self.beside = action(view, tr("Side by side"), self._toggle_side_by_side, "S", checked=False)
        self.clear_cause = action(view, tr("Unmark the real cause"), annotator.clear_cause)
        self.earlier = action(view, tr("Earlier attempt"), partial(self._step_attempt, -1), "Alt+Left")
        self.later = action(view, tr("Later attempt"), partial(self._step_attempt, 1), "Alt+Right")
        self.capture = action(view, tr("Capture stacks"), lambda: view.outside.capture_stacks(view.snapshot))
        self.open_frame = action(
            view, tr("Open the failure's code in the editor"), self._open_frame, "Ctrl+D"
        )
        self.export_annotations = action(view, tr("Export the annotations…"), annotator.choose_export)
        self._on_rank = [
            action(view, text, partial(self._with_rank, call))
            for text, call in (
                (tr("Bookmark this rank"), annotator.bookmark_rank),
                (tr("Comment on this rank…"), annotator.comment_on_rank),
                (tr("Mark this rank as the real cause…"), annotator.mark_rank_as_cause),
            )
        ]
        self.by_menu: dict[str, Items] = {
            "file": [
                action(view, tr("Compare with a good run…"), self._compare),
                self.capture,
                None,
                action(view, tr("Export a report…"), self.export, "Ctrl+E"),
                self.export_annotations,
                action(view, tr("Import annotations…"), annotator.choose_import),
            ],
            "edit": [
                *log.edit,
                None,
                action(view, tr("Copy the verdict"), self.copy_verdict, "Y"),
                action(view, tr("Copy the report as Markdown"), self.copy_markdown, "Ctrl+Shift+M"),
            ],
            "search": log.search,
            "view": [*log.view, None, self.beside, self.original, None, *self._layout_actions()],
            "go": [
                action(view, tr("First failure"), view.go_to_failure, "V"),
                self.open_frame,
                *log.go,
                None,
                action(view, tr("All ranks, by time"), lambda: ranks.choose(Query()), "A"),
                action(view, tr("Previous rank"), partial(ranks.step, -1), "["),
                action(view, tr("Next rank"), partial(ranks.step, 1), "]"),
                *(self.earlier, self.later, None),
                *self._panel_actions(),
            ],
            "notes": [
                action(view, tr("Known-issue notes…"), lambda: self._space.known_issue.get().list_notes()),
                action(view, tr("Write a note for this failure…"), self.write_note),
                None,
                action(view, tr("Write your own summary…"), annotator.edit_summary),
                *self._on_rank,
                self.clear_cause,
            ],
        }
        for widget in (ranks.tree, ranks.grid):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            widget.addActions([self.beside, *self._on_rank])
        self._space.beside_button.setDefaultAction(self.beside)
        self.for_status_bar = [self._toggles["plots"]]
        view.banner.capture_requested.connect(self.capture.trigger)
        view.banner.export_requested.connect(self.export)
        view.banner.copy_requested.connect(self.copy_verdict)
        view.log.write_note_requested.connect(self.write_note)
        view.original_requested.connect(self.show_original)
        view.state_changed.connect(self.refresh)

    def _layout_actions(self) -> list[QAction]:
        def toggle(name: str) -> None:
            self._space.show_part(name, not self._space.is_shown(name))

        self._toggles = {
            name: action(self._view, text, partial(toggle, name), key, checked=True)
            for name, text, key in (
                ("ranks", tr("Ranks panel"), "F7"),
                ("plots", tr("Timeline and metrics"), "F8"),
                ("side", tr("Side panel"), "F9"),
            )
        }
        return [
            *self._toggles.values(),
            self._plot_menu(),
            action(self._view, tr("Reset the layout"), self._space.reset),
        ]

    def _plot_menu(self) -> QAction:
        """Make the submenu of the plot's options. They exist once the plot does, which opening it sees to."""
        space, menu = self._space, QMenu(tr("Plot"), self._view)
        menu.aboutToShow.connect(lambda: space.reveal(space.metrics))
        menu.aboutToShow.connect(space.metrics.get)
        space.metrics.made.connect(lambda panel: menu.addActions(panel.menu_actions))
        return menu.menuAction()

    def _panel_actions(self) -> list[QAction]:
        space = self._space
        panels = {
            tr("Log"): space.log,
            tr("Stacks"): space.stacks,
            tr("Compare"): space.compare,
            tr("Why"): space.why,
            tr("Differences"): space.differences,
            tr("Annotations"): space.annotations,
            tr("Files"): space.files,
            tr("Timeline"): space.timeline,
            tr("Metrics"): space.metrics,
        }
        return [
            *(
                action(self._view, title, partial(space.focus, panel), f"Ctrl+{number}")
                for number, (title, panel) in enumerate(panels.items(), 1)
            ),
            action(self._view, tr("Ranks as a table"), partial(space.focus, space.ranks_table), "T"),
            action(self._view, tr("Frequent messages"), partial(space.focus, space.messages), "U"),
            action(self._view, tr("Collectives"), partial(space.focus, space.collectives)),
            action(self._view, tr("Attempts"), partial(space.focus, space.attempts)),
            action(self._view, tr("Next panel"), partial(space.focus_next, 1), "F6"),
            action(self._view, tr("Previous panel"), partial(space.focus_next, -1), "Shift+F6"),
        ]

    def refresh(self) -> None:
        """Tick and enable the actions as things stand."""
        view, verdict = self._view, self._view.snapshot.verdict
        self.original.setEnabled(any(file.original for file in view.snapshot.listing.files))
        self.clear_cause.setEnabled(view.annotator.annotations.cause is not None)
        self.earlier.setEnabled(verdict.attempt > 1 and not view.session.stopped)
        self.later.setEnabled(verdict.attempt < verdict.attempts and not view.session.stopped)
        self.beside.setChecked(bool(view.log.side_by_side_ranks))
        self.open_frame.setEnabled(view.banner.text.frame is not None)
        self.export_annotations.setEnabled(bool(view.annotator.annotations.items))
        self.capture.setEnabled(bool(view.session.target.paths) and can_capture(view.snapshot))
        looks_stuck = verdict.outcome == "hung" or any(each.kind == "quiet" for each in verdict.concerns)
        view.banner.capture_button.setVisible(looks_stuck and not verdict.stacks and self.capture.isEnabled())
        for name, toggle in self._toggles.items():
            toggle.setChecked(self._space.is_shown(name))

    def export(self) -> None:
        def show(module: Any) -> None:
            view = self._view
            module.ExportDialog(
                view.snapshot, view.annotator.annotations, view, say(view.session.target.name)
            ).open()

        self._importer.submit(lambda _: import_module("..dialogs.export", __package__), show)

    def copy_verdict(self) -> None:
        self._copy(partial(verdict_text, self._view.shown), tr("Copied the verdict, with secrets masked."))

    def copy_markdown(self) -> None:
        self._view.message.emit(tr("Preparing the report…"))
        make = partial(report_markdown, self._view.snapshot, self._view.annotator.annotations)
        self._copy(make, tr("Copied the report, with secrets masked."))

    def write_note(self) -> None:
        self._space.known_issue.get().write_note()

    def show_original(self) -> None:
        from ..dialogs.original import OriginalDialog

        OriginalDialog(
            [file for file in self._view.snapshot.listing.files if file.original], self._view
        ).open()

    def _copy(self, make: Callable[[], str], done: str) -> None:
        def put(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._view.message.emit(done)

        self._copier.submit(lambda _: make(), put, lambda error: self._view.message.emit(say_refusal(error)))

    def _compare(self) -> None:
        self._space.reveal(self._space.compare)
        self._space.compare.get().choose_folder()

    def _step_attempt(self, by: int) -> None:
        self._view.choose_attempt(self._view.snapshot.verdict.attempt + by)

    def _open_frame(self) -> None:
        if frame := self._view.banner.text.frame:
            self._view.open_frame(frame)

    def _with_rank(self, call: Callable[[int], object]) -> None:
        match list(self._view.ranks.query.ranks or ()):
            case [int(rank)]:
                call(rank)
            case _:
                self._view.message.emit(tr("Select one rank first."))

    def _toggle_side_by_side(self) -> None:
        panel = self._view.ranks
        ranks = ranks_to_compare(panel.ranks, panel.query) if self.beside.isChecked() else []
        if self.beside.isChecked() and len(ranks) < 2:
            self._view.message.emit(tr("This run has no two ranks to put side by side."))
        else:
            self._view.show_side_by_side(ranks)
        self.refresh()
