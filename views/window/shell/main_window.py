"""The window: it holds at most one open run, and starts out light so that it appears at once."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox, QVBoxLayout, QWidget

from ....base.language import say, tr
from ....config.options import Options
from ....viewmodel.target import SeveralJobs, Target, from_recent, unless_several_jobs
from ..dialogs import choosing
from ..garbage import reclaim_soon
from ..panels.notices import Notice, NoticeStrip
from ..widgets import action
from .menus import Menus
from .notifier import Notifier
from .opening import Opening
from .preferences import Preferences
from .run_view_builder import RunViewBuilder
from .session import Session
from .status import StatusBar
from .view_state import ViewState
from .welcome import Welcome

if TYPE_CHECKING:
    from ....runs.capture.capturing import Capture
    from ....runs.jobs.finder import JobFinder
    from ....runs.snapshot import Snapshot
    from ..jobs.desk import JobsDesk
    from .run_commands import RunCommands
    from .run_view import RunView

_LONGEST_SEARCH = 200


class MainWindow(QMainWindow):
    _others: ClassVar[list["MainWindow"]] = []
    """Keeps the windows that a window opened alive."""

    def __init__(self, preferences: Preferences, options: Options) -> None:
        super().__init__()
        self.preferences = preferences
        self.session: Session | None = None
        self.run_view: RunView | None = None
        self.jobs: JobsDesk | None = None
        self.page: QWidget | None = None
        self._options = replace(options, attempt=None, encoding=None)
        self._builder: RunViewBuilder | None = None
        self._left_state = ViewState()
        """What the last view of this run has left for the next."""
        self.notifier = Notifier(self)
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - QSize(0, 30)).boundedTo(QSize(1440, 900)))
        self.restoreGeometry(
            QByteArray.fromBase64(str(preferences.window_state.layout.get("geometry")).encode())
        )
        self._build()
        preferences.changed.connect(self._show_preferences)
        preferences.language_changed.connect(self._build, Qt.ConnectionType.QueuedConnection)

    def open(self, target: Target, options: Options | None = None) -> None:
        if self.session is not None and not self.session.target.repeatable:
            self.new_window().open(target, options)  # what a pipe gave cannot be had again
            return
        if self._end_session():
            self._close_jobs()
            options = options or self._options
            self._start_session(unless_several_jobs(target, options), options, ViewState())

    def close_run(self, error: str = "") -> None:
        """Close the run, which leaves the table of jobs if there is one; or else close that."""
        if self.session is None:
            self._close_jobs()
        if self._end_session():
            self._show_start(error)

    def show_jobs(self, finder: "JobFinder | None" = None) -> None:
        """Leave the run for the table of the jobs that it lies among."""
        from ..jobs.desk import JobsDesk

        if (session := self.session) is None or not self._end_session():
            return
        if self.jobs is None:
            self.jobs = JobsDesk(session.target, session.options, finder, self)
            self.jobs.changed.connect(self._show_jobs_progress)
            self.jobs.job_chosen.connect(self._open_job)
            self.jobs.job_failed.connect(self._tell_job_failed)
            self._remember(session.target)
        self._show_start()

    def reload(self) -> None:
        if self.session is None and self.jobs:
            self.open(self.jobs.table.target, self.jobs.table.options)
        elif (session := self.session) and self._end_session():
            self._start_session(session.target, session.options, self._left_state)

    def stop_reading(self) -> None:
        if self.session is None and self.jobs:
            self.jobs.table.stop_reading()
        elif self.session is None or self.run_view is None:
            self.close_run()
        else:
            self.session.stop_reading()
            self._refresh()

    def encoding(self) -> str | None:
        return (self.session.options.encoding or "").lower() or None if self.session else None

    def set_encoding(self, encoding: str | None) -> None:
        if (session := self.session) and self._end_session():
            self._start_session(session.target, replace(session.options, encoding=encoding), self._left_state)

    def browse(self, *, folder: bool) -> None:
        recent = self.preferences.window_state.recent
        choosing.choose_local(
            self, str(Path(recent[0].paths[0]).parent) if recent else "", self.open, folder=folder
        )

    def ask_address(self) -> None:
        choosing.choose_address(self, self.open)

    def paste(self) -> None:
        target = choosing.target_in(QApplication.clipboard().mimeData())
        words = QApplication.clipboard().text().strip()
        is_short = (
            target is not None and not target.paths and "\n" not in words and len(words) <= _LONGEST_SEARCH
        )
        if is_short and self.run_view is not None:
            self.run_view.log.search_for(words)  # that is no log to give up the open run for
        elif target is not None:
            self.open(target)
        else:
            self.status.tell(tr("The clipboard holds no text and no files."))

    def forget_recent(self) -> None:
        self.preferences.window_state.recent.clear()
        self.preferences.save_window_state()
        if self.session is None:
            self._show_start()

    def new_window(self) -> "MainWindow":
        self._others.append(window := MainWindow(self.preferences, self._options))
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.destroyed.connect(lambda: MainWindow._others.remove(window))
        window.show()
        return window

    def show_keys(self) -> None:
        from ..dialogs.keys import KeysDialog

        KeysDialog(self.menus, self).show()

    def show_about(self) -> None:
        from importlib.metadata import version

        text = f"paddlelogview {version('paddlelogview')}\n\n{tr('See which rank failed first, and why.')}"
        box = QMessageBox(QMessageBox.Icon.NoIcon, tr("About paddlelogview"), text, parent=self)
        box.setIconPixmap(self.windowIcon().pixmap(64, 64))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if target := choosing.target_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete the logs
            event.accept()
            self.open(target)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.preferences.window_state.layout["geometry"] = bytes(
            self.saveGeometry().toBase64().data()
        ).decode()
        event.setAccepted(self._end_session())
        if event.isAccepted():
            self._close_jobs()

    def _open_job(self, target: Target, options: Options, remarks: tuple[str, ...]) -> None:
        self._start_session(target, options, ViewState(warnings=remarks))

    def _close_jobs(self) -> None:
        if self.jobs:
            self.jobs.close()
            self.jobs = None

    def _tell_job_failed(self, name: str, headline: str) -> None:
        if self.session is None or self.session.target.name != name:  # An open run tells of itself.
            self.notifier.send(name, headline)

    def _show_jobs_progress(self) -> None:
        if self.jobs and self.session is None:
            share = self.jobs.table.share_read
            self.status.show_progress("" if share is None else tr("Reading jobs"), share or None)

    def _show_jobs_page(self, jobs: "JobsDesk", error: str) -> None:
        self._show_page(page := jobs.new_page())
        self.menus.show_run(page.by_menu)
        for each in (self.menus.reload, self.menus.stop, self.menus.close_run):
            each.setEnabled(True)
        self.status.tell(error)
        self._show_jobs_progress()
        page.setFocus()

    def _start_session(self, target: Target, options: Options, state: ViewState) -> None:
        self._left_state = state
        self.session = Session(target, options, self)
        self.session.updated.connect(self._show_snapshot)
        self.session.failed.connect(self._show_failure)
        self._show_start()

    def _show_capture(self, capture: "Capture") -> None:
        """Open the run again, with the stacks that were just captured among its logs."""
        if (session := self.session) and self._end_session():
            target = replace(
                session.target, provide=lambda: nullcontext([*session.target.paths, str(capture.folder)])
            )
            self._start_session(
                target, replace(session.options, one_job=True), ViewState(warnings=capture.warnings)
            )

    def _build(self) -> None:
        """Make everything that holds words: at the start, and again in another language."""
        if not self._drop_run_view():
            return
        self.menus, self.status, self.notices = Menus(self), StatusBar(), NoticeStrip()
        self.setMenuBar(self.menus)
        self.setStatusBar(self.status)
        self.status.cancel_requested.connect(self.stop_reading)
        self._middle = QWidget()
        self._all_jobs = action(self._middle, tr("All jobs"), self.show_jobs, "Alt+Up", "Ctrl+J")
        self.setCentralWidget(self._middle)
        self._column, self.page = QVBoxLayout(self._middle), None
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.notices)
        self._show_preferences()
        self._show_start()

    def _show_preferences(self) -> None:
        self.notifier.enabled = self.preferences.settings.notifications
        offer = tr("Edit the settings file…"), self.preferences.edit_file
        self.notices.show_notices([Notice(say(problem), *offer) for problem in self.preferences.problems])

    def _show_page(self, page: QWidget) -> None:
        if self.page is not None:
            self.page.hide()
            self.page.deleteLater()
        self.page = page
        self._column.addWidget(page, 1)
        page.show()

    def _show_start(self, error: str = "") -> None:
        self.menus.show_run({})
        self.status.show_actions(())
        self._show_title()
        if self.session is not None:
            self.status.show_progress(tr("Reading"))
            self._show_page(Opening(self.session.target))
            self._builder = RunViewBuilder(self.session, self.preferences, self._left_state, self._middle)
            self._builder.finished.connect(self._refresh)
            return
        if self.jobs:
            self._show_jobs_page(self.jobs, error)
            return
        menus = self.menus
        ways = {
            "folder": menus.open_folder,
            "server": menus.open_remote,
            "paste": menus.paste,
            "play": menus.demo,
        }
        welcome = Welcome(list(ways.items()), self.preferences.window_state.recent, error)
        welcome.recent_chosen.connect(lambda paths: self.open(from_recent(paths)))
        self.status.show_progress("")
        self._show_page(welcome)

    def _refresh(self) -> None:
        if self.session is not None and self.session.snapshot is not None:
            self._show_snapshot(self.session.snapshot)

    def _show_snapshot(self, snapshot: "Snapshot") -> None:
        if self.session is None or self._builder is None or (view := self._builder.view) is None:
            return
        among_jobs = len(snapshot.listing.runs) > 1 and bool(self.session.target.paths)
        if among_jobs and (self.run_view is None or view.snapshot.listing.fetching):
            self.show_jobs()  # An archive or another host shows its jobs only once it has been fetched.
            return
        if self.run_view is None:
            self._adopt(view, self._builder.commands, snapshot)
        else:
            view.show_snapshot(snapshot)
        self._all_jobs.setEnabled(among_jobs or self.jobs is not None)
        view.header.show_back(f"‹ {tr('All jobs')}" if self._all_jobs.isEnabled() else "")
        self.status.show_snapshot(snapshot)
        if self.session.stopped:
            self.status.show_progress("")
        if snapshot.progress >= 1 and not (snapshot.preview or snapshot.listing.fetching):
            self.notifier.observe(say(self.session.target.name), snapshot.verdict)

    def _adopt(self, view: "RunView", commands: "RunCommands", snapshot: "Snapshot") -> None:
        self.run_view = view
        view.message.connect(self.status.tell)
        view.titled.connect(self._show_title)
        view.outside.captured.connect(self._show_capture)
        view.reload_requested.connect(self.reload)
        view.show_snapshot(snapshot)
        view.header.back_requested.connect(self.show_jobs)
        self.menus.show_run({**commands.by_menu, "go": [self._all_jobs, None, *commands.by_menu["go"]]})
        self.status.show_actions(commands.for_status_bar)
        self.menus.view_menu_opening.connect(commands.refresh)
        self._show_page(view)
        view.log.setFocus()
        if self.jobs is None:
            self._remember(view.session.target)

    def _remember(self, target: Target) -> None:
        if target.paths:
            self.preferences.window_state.visit(target.paths)
            self.preferences.save_window_state()

    def _show_title(self, headline: str = "") -> None:
        opened = self.session or (self.jobs and self.jobs.table)
        parts = (headline, say(opened.target.name) if opened else "", "paddlelogview")
        # Qt takes "[*]" in a title for its own marker, unless it is doubled.
        self.setWindowTitle(" — ".join(filter(None, parts)).replace("[*]", "[*][*]"))

    def _show_failure(self, reason: str | BaseException) -> None:
        if isinstance(reason, SeveralJobs):
            self.show_jobs(reason.finder)
        elif self.run_view is None:
            self.close_run(say(reason))
        else:
            self.run_view.stop_reason = say(reason)
            self._refresh()

    def _drop_run_view(self) -> bool:
        """Close the run's widgets. False if annotations are unsaved and the user would rather stay."""
        if self.run_view is not None:
            if not self.run_view.annotator.close():
                return False
            self._left_state = self.run_view.leave()
            self.run_view = None
        if self._builder is not None:
            self._builder.discard()
            self._builder = None
        return True

    def _end_session(self) -> bool:
        if not self._drop_run_view():
            return False
        self.notifier.forget()
        if self.session is not None:
            self.session.close()
            self.session.deleteLater()
            self.session = None
            reclaim_soon()
        self.preferences.save_window_state()
        return True
