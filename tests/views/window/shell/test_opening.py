"""Every way into a run, and what the window says about it."""

import os
import shutil
from dataclasses import replace

import pytest
import shiboken6
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QPushButton,
)

from paddlelogview.resources import RESOURCES
from paddlelogview.viewmodel.target import from_paths
from paddlelogview.views.window.dialogs.original import OriginalDialog
from paddlelogview.views.window.shell.run_view_builder import RunViewBuilder
from support import RECORDED, write_logs
from window_driver import DEMO, FAILURE, TRACEBACK, steps


def page_button(app, text):
    return next(each for each in app.window.page.findChildren(QPushButton) if text in each.text())


def test_opens_on_the_first_failure_with_no_click(start):
    app = start(DEMO)
    app.until(lambda: app.current_line() == FAILURE)
    assert app.selected() == ["Rank 2"]
    assert app.window.windowTitle().startswith(app.view.snapshot.verdict.headline)
    assert "In operator matmul" in app.verdict_words()
    page = app.until(lambda: app.view.workspace.known_issue.panel).page
    app.until(lambda: app.view.snapshot.notes[0].note.title("en") in page.toPlainText())


def test_the_demo_goes_from_live_to_its_verdict_and_cleans_up(start):
    app, told = start(), []
    app.window.notifier.notified.connect(lambda *notice: told.append(notice))
    app.click(page_button(app, "Run the demo"))
    app.until(lambda: app.view and app.view.header.state.text() == "● Live")
    assert app.view.snapshot.verdict.outcome == "ok"
    app.until(lambda: app.current_line() == FAILURE)
    recorded = sum(path.stat().st_size for path in (RESOURCES / "demo" / "run").rglob("*") if path.is_file())
    app.until(lambda: sum(log.size for log in app.view.snapshot.logs) == recorded)
    assert [(title, text[:6]) for title, text in told] == [("Demo", "Rank 2")]
    path = app.view.snapshot.logs[0].file.path
    app.press("Ctrl+W")
    app.until(lambda: not path.exists())


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_followed_and_kept_when_something_else_is_opened(start, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDWR), "w") as writer:
        print(steps(3), end="", file=writer, flush=True)
        app = start(pipe)
        print(TRACEBACK, end="", file=writer, flush=True)
    app.until(lambda: "boom" in app.verdict_words())
    assert not app.window.menus.reload.isEnabled()
    session = app.window.session
    QApplication.clipboard().setText(str(DEMO))
    app.press("Ctrl+V")
    app.until(lambda: any("Rank 2" in each.windowTitle() for each in QApplication.topLevelWidgets()))
    assert app.window.session is session


def test_a_missing_path_is_named_and_the_ways_to_open_stay(start, tmp_path):
    app = start(tmp_path / "<b>gone", wait=False)
    app.until(lambda: app.window.session is None)
    assert "<b>gone: " in app.window.page.error.text()
    assert page_button(app, "Open a folder").isVisible()


def test_an_empty_folder_is_not_called_healthy_and_fills_by_itself(start, tmp_path):
    app = start(tmp_path)
    assert app.view.banner.text.title == "Waiting for the first log lines"
    write_logs(tmp_path, {"workerlog.0": steps(3)})
    app.row("Rank 0")
    app.until(lambda: "Waiting" not in app.view.banner.text.title)


def test_a_folder_is_chosen_in_a_dialog(start):
    app = start()
    app.press("Ctrl+O")
    dialog = app.dialog(QFileDialog)
    dialog.setDirectory(str(DEMO))
    app.click(dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Open))
    app.wait_until_read()
    assert app.window.session.target.paths == (str(DEMO),)


def test_the_address_dialog_takes_quoted_paths(start, tmp_path):
    write_logs(tmp_path, {"a b/workerlog.0": steps(3)})
    app = start()
    app.press("Ctrl+K")
    text = app.dialog(QInputDialog).findChild(QLineEdit)
    QTest.keyClicks(text, f'"{tmp_path / "a b"}"')
    QTest.keyClick(text, Qt.Key.Key_Return)
    app.wait_until_read()
    assert "Rank 0" in app.names()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # older Qt has only this constructor
def test_a_dropped_folder_is_opened_and_never_moved(start):
    app, data = start(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(DEMO))])
    offer = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(9, 90), offer, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(app.window, event)
        assert event.isAccepted()
        assert event.dropAction() == Qt.DropAction.CopyAction
    app.until(lambda: app.view and app.current_line() == FAILURE)


def test_a_damaged_paste_is_repaired_and_its_original_is_one_key_away(start):
    damaged = (DEMO / FAILURE[0]).read_text().replace("\n", " ")
    QApplication.clipboard().setText(damaged)
    app = start()
    app.press("Ctrl+V")
    app.wait_until_read()
    assert "In operator matmul" in app.verdict_words()
    assert "repaired" in app.view.notices.label.text()
    assert app.view.notices.offer.isVisible()
    app.press("O")
    tabs = app.dialog(OriginalDialog).tabs
    assert app.until(tabs.currentWidget).toPlainText() == damaged
    app.click(app.view.notices.close_button)
    assert not any("repaired" in notice.text for notice in app.view.notices.notices)
    assert not app.window.preferences.window_state.recent


def test_an_empty_clipboard_says_so_and_keeps_the_run(start):
    app = start(DEMO)
    QApplication.clipboard().clear()
    app.press("Ctrl+V")
    assert "clipboard" in app.window.status.currentMessage()
    assert app.view is not None


def test_the_encoding_can_be_overridden(start, tmp_path):
    trace = 'Traceback (most recent call last):\n  File "a.py", line 1, in f\nValueError: 資料錯誤\n'
    app = start(write_logs(tmp_path, {"workerlog.0": trace.encode("big5")}))
    assert "資料錯誤" not in app.verdict_words()
    app.pick("File", "Encoding", "Big5")
    app.until(lambda: app.view and "資料錯誤" in app.verdict_words())


def test_skipped_files_are_listed_with_their_reasons(start, tmp_path):
    app = start(write_logs(tmp_path, {"workerlog.0": steps(3), "model.pdparams": b"\x80\x04\0\0"}))
    app.press("Ctrl+7")
    files = app.view.workspace.files
    assert files.isVisible()
    assert files.topLevelItem(0).child(0).text(0) == "model.pdparams: a checkpoint"
    app.click(files.viewport(), files.visualItemRect(files.topLevelItem(1).child(0)).center())
    assert app.view.log.base_query.files == {"workerlog.0"}


def test_the_launchers_environment_files_stay_out_of_the_log(start):
    app = start(RECORDED / "paddle-segv" / "logs")
    assert not [log.name for log in app.view.snapshot.logs if "env" in log.name]


@pytest.mark.parametrize(("by_key", "archived"), [(True, False), (False, True)])
def test_an_earlier_attempt_is_reached_and_left(start, tmp_path, by_key, archived):
    logs = RECORDED / "paddle-rerun-failed-then-ok" / "logs"
    app = start(shutil.make_archive(tmp_path / "logs", "zip", logs) if archived else logs)
    chooser = app.view.header.attempts
    assert (chooser.currentText(), app.view.snapshot.verdict.outcome) == ("Attempt 2 of 2", "ok")
    app.click_row("Rank 0")
    app.press("Alt+Left") if by_key else QTest.keyClick(chooser, Qt.Key.Key_Up)
    failure = app.until(lambda: app.view.snapshot.verdict.first_failure)
    app.until(lambda: app.current_line() == (failure.file, failure.line))
    app.press("Alt+Right") if by_key else QTest.keyClick(chooser, Qt.Key.Key_Down)
    app.until(lambda: app.view.snapshot.verdict.outcome == "ok")


def test_reading_can_be_stopped_and_taken_up_again(start, tmp_path):
    app = start(write_logs(tmp_path, {"workerlog.0": steps(3)}))
    app.pick("File", "Stop reading")
    assert app.view.header.state.text() == "Not following"
    assert app.view.snapshot.read([0])[0] == steps(1).strip().encode()
    write_logs(tmp_path, {"workerlog.1": steps(3)})
    app.click(app.view.notices.offer)
    app.wait_until_read()
    app.row("Rank 1")


def test_the_ends_of_the_logs_give_no_line_numbers_or_counts(start):
    app = start(DEMO)
    page = app.until(lambda: app.view.workspace.known_issue.panel).page
    app.until(lambda: "workerlog.2:" in page.toPlainText())
    app.window.session.updated.disconnect()
    whole = app.view.snapshot
    app.view.show_snapshot(replace(whole, preview=True, progress=0.2, diagnosis=replace(whole.diagnosis)))
    app.until(lambda: not app.row("All, by time").text(1))
    assert "workerlog.2" in page.toPlainText()
    assert "workerlog.2:" not in page.toPlainText()


def test_a_few_pasted_words_are_searched_for_and_the_run_stays(start):
    app = start(DEMO)
    session = app.window.session
    QApplication.clipboard().setText("In operator matmul\n")
    app.press("Ctrl+V")
    assert app.view.log.search_box.edit.text() == "In operator matmul"
    assert app.window.session is session


@pytest.mark.parametrize("step_count", [1, 2, 3])
def test_a_run_that_is_closed_half_built_leaves_no_widgets(start, step_count):
    app = start()
    before = set(QApplication.topLevelWidgets())
    app.window.open(from_paths([str(DEMO)]))
    for _ in range(step_count):
        app.window.findChild(RunViewBuilder)._step()
    app.window.close_run()
    app.until(lambda: set(QApplication.topLevelWidgets()) <= before)


def test_a_second_window_is_freed_when_it_is_closed(start):
    app = start()
    other = app.window.new_window()
    other.open(from_paths([str(DEMO)]))
    app.until(lambda: other.run_view)
    other.close()
    app.until(lambda: not shiboken6.isValid(other))
    assert app.window.isVisible()


def test_dialogs_fit_the_screen(start):
    app = start(DEMO)
    app.commands.write_note()
    editor = app.dialog(QDialog)
    assert editor.width() < app.window.screen().availableSize().width()
    assert editor.height() < app.window.screen().availableSize().height()
    editor.reject()
