import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QMessageBox

from note_samples import crash, ids, note, open_run, traceback
from paddlelogview.notes.library import own_folder
from paddlelogview.views.window import background, text
from paddlelogview.views.window.dialogs.note_editor import NoteEditor
from paddlelogview.views.window.dialogs.note_list import NoteListDialog
from paddlelogview.views.window.panels.known_issue import KnownIssuePanel
from support import load, write_logs

WAIT = 30_000
STOPPED = crash(signal="SIGTERM", sender=5188)


class Browser(QObject):
    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(url.toString())


@pytest.fixture(autouse=True)
def browser(qapp):
    browser = Browser()
    QDesktopServices.setUrlHandler("https", browser, "open")
    yield browser
    QDesktopServices.unsetUrlHandler("https")
    background.stop_all()
    text.choose_language("en")


def shown(qtbot, widget):
    qtbot.addWidget(widget, before_close_func=forget_edits)
    widget.show()
    return widget


def forget_edits(widget):
    if isinstance(widget, NoteEditor):
        widget.text.document().setModified(False)


def panel_on(qtbot, snapshot):
    panel = KnownIssuePanel()
    panel.resize(600, 900)
    panel.show_snapshot(snapshot)
    return shown(qtbot, panel)


def words(page):
    return page.toPlainText().replace("\u200b", "")


def click(qtbot, page, label):
    qtbot.waitUntil(lambda: not page.document().find(label).isNull(), timeout=WAIT)
    cursor = page.document().find(label)
    cursor.setPosition(cursor.selectionStart() + 2)
    qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center())


def editor_on(qtbot, snapshot, lines=()):
    editor = shown(qtbot, NoteEditor(snapshot, [snapshot.line_id("workerlog.0", line) for line in lines]))
    qtbot.waitUntil(lambda: bool(words(editor.preview)), timeout=WAIT)
    return editor


def test_the_panel_shows_the_note_and_goes_to_what_matched(qtbot, tmp_path):
    snapshot = open_run(tmp_path, {"workerlog.0": STOPPED, "workerlog.1": traceback()}, mine=note())
    panel = panel_on(qtbot, snapshot)
    assert "Remount the disk." in words(panel.page) and "Message: Stale file handle" in words(panel.page)
    with qtbot.waitSignal(panel.line_requested) as requested:
        click(qtbot, panel.page, "workerlog.1:6")
    assert snapshot.locate(requested.args[0]) == ("workerlog.1", 6)
    click(qtbot, panel.page, "Stopped by another process")
    assert "This rank did not crash" in words(panel.page) and "Search GitHub" not in words(panel.page)


def test_with_no_note_for_the_failure_a_search_opens_only_on_a_click(qtbot, tmp_path, browser):
    error = "ValueError: (InvalidArgument) Odd <b>input</b>. (at /paddle/paddle/phi/infermeta/unary.cc:12)"
    panel = panel_on(qtbot, open_run(tmp_path, {"workerlog.0": STOPPED, "workerlog.1": traceback(error)}))
    qtbot.waitUntil(lambda: "Search GitHub issues" in words(panel.page), timeout=WAIT)
    assert words(panel.page).startswith("General advice") and browser.opened == []
    click(qtbot, panel.page, "Search GitHub issues")
    click(qtbot, panel.page, "unary.cc:12")
    assert browser.opened[0].startswith("https://github.com/search?q=")
    assert browser.opened[1].endswith("/blob/develop/paddle/phi/infermeta/unary.cc#L12")


def test_markup_in_a_note_or_a_file_name_stays_text(qtbot, tmp_path):
    mine = note(body="<h1>big</h1>").replace("Stale mount", "<i>title</i>")
    panel = panel_on(qtbot, open_run(tmp_path, {"a&amp;.log": traceback()}, mine=mine))
    assert all(part in words(panel.page) for part in ("<h1>big</h1>", "<i>title</i>", "a&amp;.log:6"))


def test_the_panel_speaks_chinese(qtbot, tmp_path):
    text.choose_language("zh")
    panel = panel_on(qtbot, open_run(tmp_path, traceback("OSError: [Errno 28] No space left on device")))
    assert "磁盘或配额已满" in words(panel.page) and "空间不足" in words(panel.page)


def test_the_list_searches_and_reloads(qtbot, tmp_path):
    dialog = shown(qtbot, NoteListDialog([tmp_path]))
    qtbot.waitUntil(lambda: dialog.list.count() > 60, timeout=WAIT)
    qtbot.keyClicks(dialog.search, "pyinit_BACKEND")
    assert dialog.list.count() == 1 and "NVIDIA DALI" in words(dialog.page)
    dialog.search.setText("remount")
    assert "No note holds" in words(dialog.page)
    write_logs(tmp_path, {"bad.md": note(role="?"), "mine.md": note()})
    qtbot.waitUntil(lambda: "Remount the disk." in words(dialog.page), timeout=WAIT)
    assert dialog.problems.isVisible() and "bad.md:4:" in dialog.problems.text()


def test_a_note_written_from_selected_frames_matches_once_saved(qtbot, tmp_path):
    snapshot = open_run(tmp_path, crash("phi::Table<float>::Find(int)", "phi::Lookup()", "phi::Run()"))
    panel = panel_on(qtbot, snapshot)
    panel.selected_lines = lambda: [snapshot.line_id("workerlog.0", line) for line in (5, 7)]
    click(qtbot, panel.page, "Write a note")
    editor = panel.findChild(NoteEditor)
    qtbot.waitUntil(lambda: "It matches this run, and comes first." in words(editor.preview), timeout=WAIT)
    assert (
        'frames = [\n    "Table::Find",\n    "phi::Run",\n]\nsignal = "SIGSEGV"' in editor.text.toPlainText()
    )
    assert "It matches this run" in words(editor.preview)
    with qtbot.waitSignal(editor.saved, timeout=WAIT) as saved:
        qtbot.mouseClick(editor.save_button, Qt.MouseButton.LeftButton)
    assert saved.args[0].parent == own_folder()
    assert ids(load(tmp_path / "logs")) == [saved.args[0].stem]


def test_the_editor_follows_typing_and_masks_secrets(qtbot, tmp_path):
    error = "OSError: cannot fetch https://me:hunter2hunter2@example.com/a after 3 tries"
    editor = editor_on(qtbot, open_run(tmp_path, traceback(error)))
    assert "It matches this run" in words(editor.preview)
    assert "hunter2" not in editor.text.toPlainText()
    assert editor.text.find('message = "')
    editor.text.moveCursor(QTextCursor.MoveOperation.Right)
    qtbot.keyClicks(editor.text, "Not")
    qtbot.waitUntil(lambda: "It matches nothing" in words(editor.preview), timeout=WAIT)
    assert "example 1 of `matches` does not match" in words(editor.preview)
    qtbot.keyClicks(editor.text, '"')
    qtbot.waitUntil(lambda: not editor.save_button.isEnabled(), timeout=WAIT)
    editor.text.moveCursor(QTextCursor.MoveOperation.Start)
    click(qtbot, editor.preview, "Line ")
    assert editor.text.textCursor().block().text().startswith("message")


@pytest.mark.parametrize(("name", "problem"), [("taken", "exists already"), ("../up", "Name the note")])
def test_the_editor_never_overwrites_or_leaves_its_folder(qtbot, tmp_path, name, problem):
    write_logs(own_folder(), {"taken.md": "+++\nversion = 9\n+++\n"})
    editor = editor_on(qtbot, open_run(tmp_path, traceback()), lines=[6])
    editor.name.setText(name)
    qtbot.mouseClick(editor.save_button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: problem in editor.problem.text(), timeout=WAIT)
    assert editor.isVisible() and "version = 9" in (own_folder() / "taken.md").read_text()


def test_escape_does_not_lose_what_was_typed(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Cancel)
    editor = editor_on(qtbot, open_run(tmp_path, traceback()))
    qtbot.keyClicks(editor.text, " ")
    qtbot.keyClick(editor, Qt.Key.Key_Escape)
    assert editor.isVisible()
