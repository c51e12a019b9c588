"""The window's page for many jobs: what they have in common, above the table of them all."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from ....base.language import tr
from ....base.plain_text import clip
from ....report.job_rows import JobFinding
from ....viewmodel.job_comparison import MOST_COMPARED
from ....viewmodel.job_table import JobTable
from ..text import plain_label, plain_menu_text
from ..widgets import ElidedLabel, action, button, set_look
from .table import JobTableView

_MOST_FINDINGS, _LONGEST_FINDING = 5, 130
_AGE_MILLISECONDS = 3000


class JobsPage(QWidget):
    job_chosen = Signal(object)

    def __init__(self, table: JobTable) -> None:
        super().__init__()
        self._table = table
        self._findings: list[JobFinding] = []
        self.view = JobTableView(table)
        self.view.job_chosen.connect(self.job_chosen)
        self.view.selection_changed.connect(self._show_selection)
        self.filter_box = QLineEdit(
            table.filter_text, placeholderText=tr("Filter by name, state, cause or host")
        )
        self.filter_box.setAccessibleName(tr("Filter the jobs"))
        self.filter_box.setClearButtonEnabled(True)
        self.filter_box.setFixedWidth(300)
        self.filter_box.textChanged.connect(table.set_filter)
        self.filter_box.returnPressed.connect(self.view.setFocus)
        self.compare = action(self, tr("Compare the selected jobs…"), self._compare, "C")
        self.join = action(self, tr("Join into one job"), self._join)
        self.split = action(
            self, tr("Split into several jobs"), lambda: table.split(self.view.selected_rows()[0])
        )
        open_job = action(self, tr("Open the job"), self.view.choose_current)
        self.by_menu: dict[str, list[QAction | None]] = {
            "edit": [self.join, self.split],
            "search": [action(self, tr("Filter the jobs"), self.filter_box.setFocus, "Ctrl+F", "/")],
            "view": [self.compare],
            "go": [open_job],
        }
        self.view.addActions([open_job, self.compare, self.join, self.split])
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._lay_out()
        self.setFocusProxy(self.view)
        ages = QTimer(self, interval=_AGE_MILLISECONDS)
        ages.timeout.connect(self.view.viewport().update)
        ages.start()

    def _lay_out(self) -> None:
        self.summary, self.detail = ElidedLabel("heading"), plain_label(wrap=True, selectable=True)
        self.finding_buttons = [
            button("", partial(self._choose_finding, place), "link", tr("Show only these jobs"))
            for place in range(_MOST_FINDINGS)
        ]
        self._banner = QFrame()
        self._banner.setObjectName("banner")
        top, above = QHBoxLayout(), QVBoxLayout(self._banner)
        top.addWidget(self.summary, 1)
        top.addWidget(self.filter_box)
        above.setContentsMargins(14, 10, 12, 10)
        above.setSpacing(2)
        above.addLayout(top)
        for link in self.finding_buttons:
            link.setCheckable(True)
            above.addWidget(link, 0, Qt.AlignmentFlag.AlignLeft)
        below = QHBoxLayout()
        below.setSpacing(8)
        below.setContentsMargins(14, 8, 12, 8)
        self.detail.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        below.addWidget(self.detail, 1)
        self._buttons: dict[QAction, QPushButton] = {}
        for each, text in (
            (self.join, tr("Join")),
            (self.split, tr("Split")),
            (self.compare, tr("Compare…")),
        ):
            self._buttons[each] = button(text, each.trigger, tip=each.text())
            below.addWidget(self._buttons[each])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._banner)
        column.addWidget(self.view, 1)
        column.addLayout(below)

    def show_table(self) -> None:
        table = self._table
        self.summary.setText(table.summary or tr("Looking for jobs"))
        set_look(self._banner, "error" if table.together.causes else "neutral")
        self._findings = table.findings[:_MOST_FINDINGS]
        for place, each in enumerate(self.finding_buttons):
            each.setVisible(place < len(self._findings))
            if place < len(self._findings):
                each.setText(plain_menu_text(clip(self._findings[place].text, _LONGEST_FINDING)))
                each.setChecked(self._findings[place] == table.only)
        self.view.show_rows()
        self._show_selection()

    def _choose_finding(self, place: int) -> None:
        finding = self._findings[place]
        self._table.show_only(None if finding == self._table.only else finding)

    def _show_selection(self) -> None:
        rows = self.view.selected_rows()
        self.compare.setEnabled(2 <= sum(row.verdict is not None for row in rows) <= MOST_COMPARED)
        self.join.setEnabled(len(rows) > 1 and not self._table.stopped)
        self.split.setEnabled(len(rows) == 1 and self._table.can_split(rows[0]))
        for each, its_button in self._buttons.items():
            its_button.setEnabled(each.isEnabled())
        self.detail.setText(self._table.describe_selection(rows))
        set_look(self.detail, "" if len(rows) == 1 else "muted")

    def _join(self) -> None:
        self._table.join([row.name for row in self.view.selected_rows()])

    def _compare(self) -> None:
        from .comparison import JobComparisonDialog

        jobs = self._table.compared(self.view.selected_rows())
        JobComparisonDialog(jobs, self._table.options, self).show()
