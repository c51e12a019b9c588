import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from paddlelogview.annotations.folder import AnnotationFolder
from paddlelogview.annotations.model import Annotations
from paddlelogview.base.folders import data_folder
from paddlelogview.sources.reading import LogReader
from paddlelogview.views.window import background
from paddlelogview.views.window.dialogs.annotation import AnnotationDialog
from paddlelogview.views.window.dialogs.annotator import Annotator
from paddlelogview.views.window.dialogs.export import ExportDialog
from paddlelogview.views.window.panels.annotations import AnnotationsPanel
from report_samples import annotate, annotations_of, write_run
from support import load

SECRET = "q7Zr-4kLp9-wX2mT8vB"
PATIENCE = 30_000


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run", f"--token {SECRET}")


@pytest.fixture
def snapshot(run):
    return load(run)


@pytest.fixture
def window(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    widget.show()
    yield widget
    background.stop_all()


@pytest.fixture
def annotator(window, snapshot):
    annotator = Annotator(window)
    annotator.show_snapshot(snapshot)
    yield annotator
    assert annotator.close()


@pytest.fixture
def panel(window, annotator):
    panel = AnnotationsPanel(annotator, window)
    panel.show()
    return panel


def open_dialog(window):
    (dialog,) = [each for each in window.findChildren(AnnotationDialog) if each.isVisible()]
    return dialog


def write(qtbot, window, text):
    dialog = open_dialog(window)
    qtbot.keyClicks(dialog.editor, text)
    dialog.save_button.click()


def wait_for_rows(qtbot, panel, *rows):
    def check():
        assert tuple(panel.list.item(row).text() for row in range(panel.list.count())) == rows

    qtbot.waitUntil(check, timeout=PATIENCE)


def test_a_comment_is_written_followed_edited_removed_and_restored(
    qtbot, window, annotator, panel, snapshot, run
):
    line = snapshot.line_id("workerlog.1", 5)
    annotator.comment([line])
    write(qtbot, window, "<b>odd</b>")
    wait_for_rows(qtbot, panel, "Comment · workerlog.1:5\n<b>odd</b>")
    with qtbot.waitSignal(panel.line_requested) as requested:
        spot = panel.list.visualItemRect(panel.list.item(0)).center()
        qtbot.mouseClick(panel.list.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert requested.args == [line]
    annotator.comment([line])
    write(qtbot, window, "!")
    wait_for_rows(qtbot, panel, "Comment · workerlog.1:5\n<b>odd</b>!")
    panel.remove_action.trigger()
    wait_for_rows(qtbot, panel)
    panel.undo_action.trigger()
    wait_for_rows(qtbot, panel, "Comment · workerlog.1:5\n<b>odd</b>!")
    assert annotations_of(run).items[0].text == "<b>odd</b>!"


def test_a_summary_and_a_cause_but_nothing_from_a_cancelled_dialog(qtbot, window, annotator, panel):
    annotator.comment_on_rank(0)
    open_dialog(window).editor.setPlainText("never mind")
    open_dialog(window).reject()
    panel.summary_button.click()
    write(qtbot, window, "In short")
    annotator.mark_rank_as_cause(2)
    write(qtbot, window, "")
    wait_for_rows(qtbot, panel, "Your summary\nIn short", "Real cause · rank 2")
    annotator.clear_cause()
    wait_for_rows(qtbot, panel, "Your summary\nIn short")


def test_text_survives_a_slip_of_escape_and_the_closing_of_the_run(window, annotator, run):
    annotator.comment_on_rank(0)
    open_dialog(window).editor.setPlainText("half a thought")
    open_dialog(window).reject()
    annotator.comment_on_rank(0)
    assert annotator.close()
    assert [each.text for each in annotations_of(run).items] == ["half a thought"]


def test_a_comment_is_kept_when_the_job_overwrites_the_log_meanwhile(
    qtbot, window, annotator, panel, snapshot, run
):
    annotator.comment([snapshot.line_id("workerlog.1", 5)])
    annotator.show_snapshot(replace(load(write_run(run, minute=20)), epoch=1))
    write(qtbot, window, "odd")
    wait_for_rows(qtbot, panel, "Comment · workerlog.1:5\nIts line is no longer in the logs.\nodd")


def test_another_windows_annotation_appears_by_itself(qtbot, panel, run):
    annotate(run, "comment", "from there", rank=1)
    wait_for_rows(qtbot, panel, "Comment · rank 1\nfrom there")


def test_the_panel_says_when_a_line_is_gone(qtbot, annotator, panel, run):
    annotate(run, "comment", "was here", "workerlog.0", 9)
    (run / "workerlog.0").unlink()
    annotator.show_snapshot(None)
    annotator.show_snapshot(load(run))
    wait_for_rows(qtbot, panel, "Comment · workerlog.0:9\nIts line is no longer in the logs.\nwas here")


def test_quick_changes_are_all_saved_at_closing_and_off_the_windows_thread(
    annotator, snapshot, run, monkeypatch
):
    threads = set()

    def watch(kind, name):
        real = getattr(kind, name)
        monkeypatch.setattr(
            kind, name, lambda *given: threads.add(threading.current_thread()) or real(*given)
        )

    watch(LogReader, "read")
    watch(AnnotationFolder, "flush")
    for line in (3, 4, 5, 4):
        annotator.toggle_bookmark([snapshot.line_id("workerlog.0", line)])
    assert annotator.close()
    assert threads
    assert threading.main_thread() not in threads
    assert [each.line for each in annotations_of(run).items] == [3, 5]


def test_what_cannot_be_saved_is_shown_and_holds_the_window_open(qtbot, annotator, panel, run, monkeypatch):
    data_folder().write_text("a file where the folder should be")
    with qtbot.waitSignal(annotator.message, timeout=PATIENCE):
        annotator.bookmark_rank(1)
    wait_for_rows(qtbot, panel, "Bookmark · rank 1 · not saved yet")
    assert "not saved yet" in panel.problems.text()
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: QMessageBox.StandardButton.Cancel)
    assert not annotator.close()
    data_folder().unlink()
    wait_for_rows(qtbot, panel, "Bookmark · rank 1")
    assert annotations_of(run).items


@pytest.fixture
def export(qtbot, window, snapshot):
    dialog = ExportDialog(snapshot, Annotations(), window)
    dialog.open()
    qtbot.waitUntil(dialog.save_button.isEnabled, timeout=PATIENCE)
    return dialog


def previewed(dialog):
    items = map(dialog.preview.topLevelItem, range(dialog.preview.topLevelItemCount()))
    return [tuple(map(item.text, range(3))) for item in items]


def copied(qtbot, dialog):
    QGuiApplication.clipboard().clear()
    qtbot.waitUntil(dialog.copy_button.isEnabled, timeout=PATIENCE)
    dialog.copy_button.click()
    qtbot.waitUntil(lambda: bool(QGuiApplication.clipboard().text()), timeout=PATIENCE)
    markdown = QGuiApplication.clipboard().text()
    QGuiApplication.clipboard().clear()
    return markdown


def test_the_preview_and_the_copy_follow_the_boxes(qtbot, export):
    assert previewed(export) == [("--token", "q7Zr••••••••", "[redacted]")]
    assert SECRET not in copied(qtbot, export)
    export.identities.click()
    assert not export.save_button.isEnabled()
    assert "alice" not in copied(qtbot, export)
    assert ("user name", "alice", "[user-1]") in previewed(export)
    export.secrets.click()
    assert SECRET in copied(qtbot, export)


def test_saving_through_the_file_chooser(qtbot, export, tmp_path):
    export.format.setCurrentIndex(export.format.findData("md"))
    qtbot.keyClick(export.focusWidget(), Qt.Key.Key_Return)
    chooser = export.findChild(QFileDialog)
    chooser.setDirectory(str(tmp_path))
    chooser.accept()
    qtbot.waitUntil(export.open_button.isVisible, timeout=PATIENCE)
    assert (tmp_path / "report.md").read_text("utf-8").startswith("## ")


def test_a_failed_save_is_explained(qtbot, export, run):
    export.save(run / "workerlog.0" / "report.html")
    qtbot.waitUntil(lambda: "cannot be written" in export.status.text(), timeout=PATIENCE)
    assert export.save_button.isEnabled()
