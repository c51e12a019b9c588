"""Save or copy a report, after seeing what it masks."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....annotations.model import Annotations
from ....base.errors import InputError
from ....base.language import say, tr
from ....base.plain_text import clip
from ....redaction.redactor import MASK, Masking
from ....report.export import format_of, write_report
from ....report.gathering import UnmaskedReport, draft_report
from ....report.markdown import render_markdown
from ....report.model import Report
from ....runs.snapshot import Snapshot
from ....viewmodel.saving import folder_for_saving
from ..background import Worker
from ..text import plain_label
from ..widgets import resize_on_screen
from .choosing import file_dialog

_MOST_ROWS = 500


def _glimpse(masking: Masking) -> str:
    """Shorten a secret: enough to know it again, but not to read it off a shared screen."""
    text = masking.original
    return text[: min(4, len(text) // 4)] + "•" * 8 if masking.replacement == MASK else clip(text, 80)


class ExportDialog(QDialog):
    """Previews and saves a report. It deletes itself when closed."""

    def __init__(
        self, snapshot: Snapshot, annotations: Annotations, parent: QWidget | None = None, name: str = ""
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Export a report"))
        self._listing = snapshot.listing
        self._draft: UnmaskedReport | None = None
        self._report: Report | None = None
        self._saved: Path | None = None
        self._preparer, self._writer = Worker(self), Worker(self)
        self._writer.busy_changed.connect(self._enable_buttons)
        self._lay_out()
        self._enable_buttons()
        self.status.setText(tr("Preparing the report…"))
        self._preparer.submit(
            lambda _: draft_report(snapshot, annotations, name), self._take_draft, self._show_error
        )

    def _lay_out(self) -> None:
        self.format = QComboBox()
        self.format.setAccessibleName(tr("Format"))
        self.format.addItem(tr("HTML: one page with plots, to send or print"), "html")
        self.format.addItem(tr("Markdown: for a GitHub issue"), "md")
        self.format.addItem(tr("JSON: everything, for scripts"), "json")
        self.secrets = QCheckBox(tr("Mask passwords, keys and tokens"))
        self.secrets.setChecked(True)
        self.identities = QCheckBox(tr("Mask user names, hosts and addresses"))
        self.secrets.toggled.connect(self._mask)
        self.identities.toggled.connect(self._mask)
        self.preview = QTreeWidget()
        self.preview.setAccessibleName(tr("What will be masked"))
        self.preview.setHeaderLabels([tr("What will be masked"), tr("Value"), tr("Becomes"), tr("Times")])
        self.preview.setRootIsDecorated(False)
        self.preview.header().setStretchLastSection(False)
        self.preview.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.preview.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.status = plain_label(wrap=True, selectable=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        action = QDialogButtonBox.ButtonRole.ActionRole
        self.open_button = buttons.addButton(tr("Open the file"), action)
        self.copy_button = buttons.addButton(tr("Copy as Markdown"), action)
        self.save_button = buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save_button.setProperty("look", "primary")
        self.open_button.clicked.connect(self._open_saved)
        self.copy_button.clicked.connect(self._copy)
        self.save_button.clicked.connect(self._choose_file)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (self.format, self.secrets, self.identities, self.preview, self.status, buttons):
            layout.addWidget(widget)
        self.save_button.setDefault(True)
        self.preview.setFocus()
        resize_on_screen(self, 640, 440)

    def save(self, path: Path) -> None:
        """Save the report, in the format that the file's name gives."""
        if report := self._report:
            listing = self._listing
            self.status.setText(tr("Saving…"))
            self._writer.submit(
                lambda _: write_report(report, path, listing),
                lambda _: self._show_saved(path),
                self._show_error,
            )

    def _take_draft(self, draft: UnmaskedReport) -> None:
        self._draft = draft
        self._mask()

    def _mask(self) -> None:
        # Until the new one is ready there is none, so what is saved is always what the boxes say.
        self._report = None
        self._enable_buttons()
        if draft := self._draft:
            secrets, identities = self.secrets.isChecked(), self.identities.isChecked()
            self._preparer.submit(
                lambda _: draft.masked(secrets=secrets, identities=identities),
                self._show_masked,
                self._show_error,
            )

    def _show_masked(self, result: tuple[Report, Mapping[Masking, int]]) -> None:
        self._report, masked = result
        kinds = {"user": tr("user name"), "host": tr("host"), "address": tr("address")}
        self.preview.clear()
        for masking in sorted(masked, key=lambda each: each.replacement != MASK)[:_MOST_ROWS]:
            label = kinds.get(masking.label) or say(masking.label)
            QTreeWidgetItem(
                self.preview, [label, _glimpse(masking), masking.replacement, str(masked[masking])]
            )
        if not self._report.secrets_masked:
            self.status.setText(tr("Secrets are not masked. Take care whom you send this to."))
        elif masked:
            self.status.setText(
                tr("Values masked: {count}. Read the report before you share it.", count=len(masked))
            )
        else:
            self.status.setText(
                tr("Nothing in this report looks like a secret. Read it before you share it.")
            )
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        for button in (self.save_button, self.copy_button):
            button.setEnabled(self._report is not None and not self._writer.busy)
        self.open_button.setVisible(self._saved is not None)

    def _choose_file(self) -> None:
        suffix = self.format.currentData()
        start = self._saved.parent if self._saved else folder_for_saving(self._listing)
        chooser = file_dialog(self, tr("Save the report"), str(start), f"*.{suffix}")
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix(suffix)
        chooser.selectFile(f"report.{suffix}")
        chooser.fileSelected.connect(lambda name: self.save(Path(name)))
        chooser.open()

    def _show_saved(self, path: Path) -> None:
        self._saved = path
        self.format.setCurrentIndex(self.format.findData(format_of(path)))
        self.status.setText(tr("Saved {path}", path=str(path)))
        self._enable_buttons()

    def _open_saved(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._saved)))

    def _copy(self) -> None:
        if report := self._report:
            self._writer.submit(lambda _: render_markdown(report), self._put_on_clipboard, self._show_error)

    def _put_on_clipboard(self, markdown: str) -> None:
        QGuiApplication.clipboard().setText(markdown)
        self.status.setText(tr("Copied {count} characters of Markdown.", count=f"{len(markdown):,}"))

    def _show_error(self, error: Exception) -> None:
        self.status.setText(say(error))
        if not isinstance(error, InputError):
            raise error
