"""The verdict, the ranks, and the requests that pass between panels."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

from paddlelogview.views.window.dialogs.export import ExportDialog
from support import append, write_logs
from window_driver import DEMO, FAILURE, TRACEBACK, steps

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def app(start):
    app = start(DEMO)
    app.until(lambda: app.current_line() == FAILURE)
    return app


def test_the_tree_chooses_whose_lines_are_shown(app):
    assert [app.row(f"Rank {rank}").text(1) for rank in range(4)] == ["victim", "victim", "cause", "victim"]
    app.click_row("Rank 1")
    app.press("Right")
    app.click_row("PID 451")
    assert (app.view.log.base_query.ranks, app.view.log.base_query.pids) == ({1}, {451})
    app.click_row("Rank 0")
    app.click_row("Rank 3", CONTROL)
    assert app.view.log.base_query.ranks == {0, 3}
    app.click_row("Launcher")
    assert app.view.log.base_query.labels == {"launcher"}
    assert app.selected() == ["Launcher"]


def test_keys_step_through_ranks_and_back_to_the_failure(app):
    for key, name in (
        ("]", "Rank 3"),
        ("]", "Rank 0"),
        ("[", "Rank 3"),
        ("A", "All, by time"),
        ("V", "Rank 2"),
    ):
        app.press(key)
        assert app.selected() == [name]
    app.until(lambda: app.current_line() == FAILURE)


def test_the_go_button_returns_from_another_tab(app):
    app.click_row("Rank 0")
    app.press("Ctrl+2")
    assert app.view.workspace.stacks.isVisible()
    app.click(app.view.banner.go_button)
    assert app.view.log.isVisible()
    app.until(lambda: app.current_line() == FAILURE)


def test_each_piece_of_evidence_links_to_its_line(app):
    pieces = [piece for piece in app.view.snapshot.verdict.evidence if piece.line]
    assert len(pieces) > 1
    app.press("Ctrl+4")
    app.press("Tab")  # past the link to the known issue
    for piece in pieces:
        app.press("Tab")
        app.press("Return")
        app.until(lambda piece=piece: app.current_line() == (piece.file, piece.line))


def test_side_by_side_puts_the_suspect_beside_another(app):
    app.press("S")
    assert app.view.log.side_by_side_ranks == [2, 0]
    app.click(app.view.workspace.beside_button)
    assert app.view.log.side_by_side_ranks == []


def test_log_text_stays_text_and_copies_have_no_secrets(start, tmp_path):
    message = "<img src=x> [*] https://me:hunter2hunter2@example.org/"
    app = start(write_logs(tmp_path, {"workerlog.0": steps(2) + TRACEBACK.replace("boom", message)}))
    assert message in app.verdict_words()
    clipboard = QApplication.clipboard()
    for copy in (lambda: app.click(app.view.banner.copy_button), lambda: app.press("Ctrl+Shift+M")):
        clipboard.clear()
        copy()
        assert "<img src=x>" in app.until(clipboard.text)
        assert "hunter2" not in clipboard.text()


def test_export_opens_from_the_banner(app):
    app.click(app.view.banner.export_button)
    assert app.dialog(ExportDialog).windowTitle() == "Export a report"


def test_a_cause_that_the_user_marks_takes_over_the_verdict(app):
    app.click_row("Rank 1")
    app.pick("Notes", "Mark this rank as the real cause")
    dialog = app.dialog(QDialog)
    QTest.keyClicks(dialog.findChild(QPlainTextEdit), "bad cable")
    dialog.accept()
    app.until(lambda: "Rank 1 is the real cause" in app.window.windowTitle())
    app.until(lambda: app.row("Rank 1").text(1) == "cause")
    assert not any("confidence" in chip.text() for chip in app.view.banner.chips if chip.isVisible())
    app.pick("Notes", "Unmark the real cause")
    app.until(lambda: app.window.windowTitle().startswith("Rank 2"))


def test_a_new_failure_notifies_but_does_not_move_a_user_who_is_reading(start, tmp_path):
    app, told = start(write_logs(tmp_path, {f"workerlog.{rank}": steps(200) for rank in range(2)})), []
    app.window.notifier.notified.connect(lambda _, text: told.append(text))
    app.click_row("Rank 0")
    app.press("G")
    append(tmp_path / "workerlog.1", TRACEBACK)
    app.until(lambda: told)
    assert told == [app.view.snapshot.verdict.headline]
    assert app.selected() == ["Rank 0"]
    assert not app.view.log.following


def test_notifications_can_be_switched_off(start, tmp_path):
    app, told = start(write_logs(tmp_path, {"workerlog.0": steps(5)})), []
    app.window.notifier.notified.connect(lambda _, text: told.append(text))
    app.pick("View", "Notify on failure or stall")
    append(tmp_path / "workerlog.0", TRACEBACK)
    app.until(lambda: app.view.snapshot.verdict.outcome == "failed")
    assert not told


def test_many_ranks_become_a_grid_by_host(start, tmp_path):
    files = {}
    for rank in range(40):
        host, local = divmod(rank, 8)
        files[f"node{host}/workerlog.{local}"] = steps(3) + TRACEBACK * (rank == 37)
        files[f"node{host}/backup_env.{rank}.json"] = json.dumps(
            {
                "PADDLE_TRAINER_ID": str(rank),
                "PADDLE_LOCAL_RANK": str(local),
            },
            indent=4,
        )
    app = start(write_logs(tmp_path, files))
    ranks = app.view.ranks
    grid = ranks.grid
    app.until(lambda: grid.isVisible() and app.selected() == ["Rank 37"])
    assert len(app.names()) < 5
    app.until(lambda: grid.viewport().rect().contains(grid.cell_of(37)))
    app.click(grid.viewport(), grid.cell_of(35).center())
    app.press("Left")
    app.click(grid.viewport(), grid.cell_of(39).center(), CONTROL)
    assert app.view.log.base_query.ranks == {34, 39}
    assert app.selected() == ["Rank 34", "Rank 39"]
    app.click(grid.viewport(), grid.cell_of(32).topLeft() - QPoint(5, -5))
    assert app.view.log.base_query.ranks == set(range(32, 40))
    assert ranks.legend["cause"].text() == "1 cause"
    app.click(ranks.legend["cause"])
    assert app.view.log.base_query.ranks == {37}
