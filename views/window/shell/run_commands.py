"""What can be done with an open run: its actions, grouped for the menus."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QToolButton

from ....annotations.model import Annotations
from ....base.language import say, tr
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ..background import Worker
from ..widgets import action
from .menus import Items
from .run_view import RunView


def _verdict_text(snapshot: Snapshot) -> str:
    from ....redaction.redactor import redact_verdict
    from ....report.text import render_text

    return render_text(redact_verdict(snapshot.verdict, snapshot.excerpts))


def _markdown(snapshot: Snapshot, annotations: Annotations) -> str:
    from ....report.gathering import draft_report
    from ....report.markdown import render_markdown

    return render_markdown(draft_report(snapshot, annotations).masked()[0])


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
                action(view, tr("Export a report…"), self.export, "Ctrl+E"),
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
        self.beside_button = QToolButton()
        self.beside_button.setDefaultAction(self.beside)
        self._space.centre.setCornerWidget(self.beside_button)
        view.toolbar.export_requested.connect(self.export)
        view.banner.copy_requested.connect(self.copy_verdict)
        view.log.write_note_requested.connect(self.write_note)
        view.original_requested.connect(self.show_original)
        view.state_changed.connect(self.refresh)

    def _layout_actions(self) -> list[QAction]:
        def toggle(name: str) -> None:
            part = self._space.parts[name]
            part.setHidden(not part.isHidden())

        self._toggles = {
            name: action(self._view, text, partial(toggle, name), key, checked=True)
            for name, text, key in (
                ("ranks", tr("Ranks panel"), "F7"),
                ("plots", tr("Timeline and metrics"), "F8"),
                ("side", tr("Side panel"), "F9"),
            )
        }
        return [*self._toggles.values(), action(self._view, tr("Reset the layout"), self._space.reset)]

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
        self._space.make_room(len(view.log.side_by_side_ranks))
        for name, toggle in self._toggles.items():
            toggle.setChecked(not self._space.parts[name].isHidden())

    def export(self) -> None:
        def show(module: Any) -> None:
            module.ExportDialog(self._view.snapshot, self._view.annotator.annotations, self._view).open()

        self._importer.submit(lambda _: import_module("..dialogs.export", __package__), show)

    def copy_verdict(self) -> None:
        self._copy(partial(_verdict_text, self._view.shown), tr("Copied the verdict, with secrets masked."))

    def copy_markdown(self) -> None:
        self._view.message.emit(tr("Preparing the report…"))
        make = partial(_markdown, self._view.snapshot, self._view.annotator.annotations)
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

        self._copier.submit(lambda _: make(), put, lambda error: self._view.message.emit(say(error)))

    def _compare(self) -> None:
        self._space.reveal(self._space.compare)
        self._space.compare.get().choose_folder()

    def _step_attempt(self, by: int) -> None:
        verdict = self._view.snapshot.verdict
        self._view.choose_attempt(None if verdict.attempt + by >= verdict.attempts else verdict.attempt + by)

    def _with_rank(self, call: Callable[[int], object]) -> None:
        match list(self._view.ranks.query.ranks or ()):
            case [int(rank)]:
                call(rank)
            case _:
                self._view.message.emit(tr("Select one rank first."))

    def _toggle_side_by_side(self) -> None:
        ranks = self._view.ranks.ranks_to_compare() if self.beside.isChecked() else []
        if self.beside.isChecked() and len(ranks) < 2:
            self._view.message.emit(tr("This run has no two ranks to put side by side."))
        else:
            self._view.show_side_by_side(ranks)
        self.refresh()
