"""A window's table of jobs. It goes on following while one of them is open, so going back costs nothing."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from ....config.options import Options
from ....report.job_rows import JobRow
from ....runs.jobs.finder import JobFinder
from ....viewmodel.job_table import JobTable
from ....viewmodel.target import Target
from ..background import WindowLoop
from .page import JobsPage


class JobsDesk(QObject):
    changed = Signal()
    job_chosen = Signal(object, object, object)
    """Carries the target, the options to open it with, and what the other jobs say about it."""
    job_failed = Signal(str, str)

    def __init__(self, target: Target, options: Options, finder: JobFinder | None, parent: QObject) -> None:
        super().__init__(parent)
        self.table = JobTable(target, options, WindowLoop(self), finder)
        self.table.changed.add(self.changed.emit)
        self.table.job_failed.add(self.job_failed.emit)
        self._last_opened: str | None = None

    def new_page(self) -> JobsPage:
        page = JobsPage(self.table)
        page.job_chosen.connect(self._open)
        self.changed.connect(page.show_table)
        page.show_table()
        page.view.select_job(self._last_opened)
        return page

    def close(self) -> None:
        self.table.close()
        self.deleteLater()

    def _open(self, row: JobRow) -> None:
        self._last_opened = row.name
        options = replace(self.table.options, one_job=True)
        self.job_chosen.emit(self.table.target_of(row), options, self.table.remarks_on(row))
