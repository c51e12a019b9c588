"""This run against a good one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from PySide6.QtWidgets import QFileDialog

from ....base.language import tr
from ....config.options import Options
from ....insights.compare.good_run import Change, Comparison, GoodRun, compare, read_good_run
from ....insights.messages.counting import MessageCounter
from ....runs.snapshot import Snapshot
from ..background import Task
from ..dialogs.choosing import file_dialog
from ..widgets import ElidedLabel, button
from .insight import InsightPanel, Job
from .outline import Outline, OutlineRow, message_row, sample_row, section

_MOST_OPEN = 5


@dataclass
class _Reference:
    """The good run, which the worker reads once, however long this one is tailed."""

    paths: tuple[str, ...]
    options: Options
    counter: MessageCounter
    good: GoodRun | None = field(default=None, init=False)

    def compare(self, snapshot: Snapshot, task: Task) -> tuple[Comparison, GoodRun]:
        from ....redaction.redactor import Redactor

        if self.good is None:
            self.good = read_good_run(self.paths, self.options, task.cancel, lambda x: task.report(x / 2))
        tally = self.counter.update(snapshot, task.cancel, lambda x: task.report(0.5 + x / 2))
        redactor = Redactor()
        redactor.learn_excerpts([*snapshot.excerpts, *self.good.excerpts])
        return compare(snapshot, tally, self.good, redactor.redact), self.good


def _change_row(change: Change) -> OutlineRow:
    kind = {
        "version": tr("version"),
        "device": tr("device"),
        "variable": tr("environment variable"),
        "setting": tr("setting"),
    }[change.section]
    absent = tr("(not printed)")
    return OutlineRow(
        f"{change.name}: {change.good or absent} → {change.now or absent}", kind, "log", change.line_id
    )


class ComparePanel(InsightPanel):
    def __init__(self, options: Options | None = None) -> None:
        """`options` give the good run the same formats and encoding as this one."""
        super().__init__(tr("Compare"))
        self._options = replace(options or Options(), attempt=None)
        self._counter = MessageCounter()
        self._reference: _Reference | None = None
        self.folder_button = button(tr("Choose folder…"), self.choose_folder)
        self.files_button = button(tr("Choose files…"), self.choose_files)
        self.title = ElidedLabel("muted")
        self.header.addWidget(self.title, 1)
        self.header.addWidget(self.folder_button)
        self.header.addWidget(self.files_button)
        self.outline = Outline(tr("Differences from the good run"))
        self.outline.line_requested.connect(self.line_requested)
        self.add_to_body(self.outline)

    @property
    def good_paths(self) -> tuple[str, ...]:
        return self._reference.paths if self._reference else ()

    def choose_folder(self) -> None:
        self._ask(QFileDialog.FileMode.Directory)

    def choose_files(self) -> None:
        self._ask(QFileDialog.FileMode.ExistingFiles)

    def _ask(self, mode: QFileDialog.FileMode) -> None:
        dialog = file_dialog(self, tr("The logs of a run that went well"))
        dialog.setFileMode(mode)
        dialog.filesSelected.connect(self.compare_with)
        dialog.open()

    def compare_with(self, paths: Sequence[str]) -> None:
        self._reference = _Reference(tuple(paths), self._options, self._counter)
        self.title.setText(tr("Good run: {path}", path=", ".join(paths)))
        self.say_instead(tr("Reading the logs…"))
        self.refresh()

    def _job(self, snapshot: Snapshot) -> Job | None:
        if (reference := self._reference) is None:
            self.say_instead(
                tr("Choose the logs of a run that went well, to see what is new, missing or set differently.")
            )
            return None
        return lambda task: reference.compare(snapshot, task)

    def _show(self, result: tuple[Comparison, GoodRun]) -> None:
        found, good = result
        both = [_change_row(each) for each in found.changes if each.good and each.now]
        one = [_change_row(each) for each in found.changes if not (each.good and each.now)]
        counts = tr("{count} differ, {alike} alike", count=len(both), alike=found.facts_alike)
        rows = [
            section(tr("Versions and settings (good → this run)"), both)._replace(detail=counts),
            *[section(tr("Printed by one run only"), one, len(one) <= _MOST_OPEN)] * bool(one),
            section(tr("New in this run"), [message_row(each) for each in found.new]),
            section(tr("Missing from this run"), [message_row(each, links=False) for each in found.missing]),
        ]
        if found.left_out:
            rows.append(OutlineRow(tr("{count} more are not listed.", count=found.left_out), look="muted"))
        if found.sampled:
            rows.insert(0, sample_row())
        if not good.is_healthy:
            rows.insert(0, OutlineRow(tr("The run chosen as good did not end well either."), look="muted"))
        self.outline.show_rows(rows)
        self.say_instead("")
