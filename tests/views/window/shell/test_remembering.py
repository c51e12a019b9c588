"""What makes the window comfortable: themes, languages, keys, and what it remembers."""

from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPushButton,
)

from paddlelogview.config.settings import load_settings, settings_path
from paddlelogview.viewmodel.filters import Filter
from paddlelogview.views.window import theme
from paddlelogview.views.window.dialogs.keys import KeysDialog, actions_in, list_keys
from support import append, write_logs
from window_driver import DEMO, FAILURE, TRACEBACK, steps


def quit_program(app):
    app.press("Ctrl+Q")
    assert not app.window.isVisible()
    app.window.preferences.finish()


def show_every_panel(app):
    space = app.view.workspace
    centre = (space.ranks_table, space.compare, space.stacks)
    late_panels = (space.annotations, space.differences, *centre, space.timeline, space.metrics)
    for late in (*late_panels, space.known_issue):
        space.reveal(late)
        late.get()
    app.press("Ctrl+1")


def test_the_theme_changes_at_once_and_is_saved(start):
    app = start(DEMO)
    app.pick("View", "Theme", "Dark")
    assert app.view.header.grab().toImage().pixelColor(2, 2) == QColor(theme.DARK.window)
    app.until(lambda: load_settings().theme == "dark")


def luminance(colour):
    parts = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in QColor(colour).getRgbF()
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_no_text_is_too_faint(colours):
    inks = (colours.text, colours.muted, colours.accent, colours.error, colours.warning, colours.success)
    papers = (colours.base, colours.window, colours.error_fill, colours.warning_fill, colours.success_fill)
    pairs = [(ink, paper) for ink in (*inks, colours.silent, *colours.ansi) for paper in papers]
    pairs += [(colours.text, paper) for paper in (colours.selection, colours.match, colours.current_match)]
    assert not [pair for pair in pairs if max(map(luminance, pair)) / min(map(luminance, pair)) < 4.5]


def test_the_language_changes_with_the_run_still_open(start):
    app = start(DEMO)
    session = app.window.session
    app.pick("View", "Language", "简体中文")
    app.until(lambda: app.view and app.view.banner.copy_button.text() == "复制")
    app.until(lambda: app.current_line() == FAILURE)
    assert app.window.session is session
    assert "最先" in app.window.windowTitle()
    app.until(lambda: load_settings().language == "zh")
    app.press("A")
    app.until(lambda: app.selected() == ["全部（按时间）"])


def test_damaged_settings_are_reported_until_they_are_mended(start):
    write_logs(settings_path().parent, {settings_path().name: 'theme = "dark\n'})
    app = start()
    assert "line 1" in app.window.notices.label.text()
    settings_path().write_text('theme = "dark"\n')
    app.until(lambda: theme.colours() is theme.DARK)
    assert not app.window.notices.isVisible()


def test_layout_and_recent_runs_come_back(start):
    app = start(DEMO)
    app.window.resize(780, 600)
    app.press("F8")
    app.press("W")
    quit_program(app)

    app = start()
    assert app.window.height() == 600
    app.click(next(each for each in app.window.page.findChildren(QPushButton) if each.text() == "run"))
    app.wait_until_read()
    assert app.view.workspace.plots.isVisible()
    assert app.view.log.commands.wrap.isChecked()
    app.pick("View", "Reset the layout")
    assert app.view.workspace.plots.isHidden()
    app.press("Ctrl+W")
    app.pick("File", "Recent runs", str(DEMO))
    app.wait_until_read()
    app.pick("File", "Recent runs", "Clear this list")
    assert not app.window.preferences.window_state.recent


def test_listing_recent_runs_does_not_wait_on_their_disks(start, monkeypatch, tmp_path):
    app, asked = start(), []
    app.window.preferences.window_state.visit((str(tmp_path),))
    with monkeypatch.context() as watched:
        watched.setattr(Path, "is_fifo", lambda path: asked.append(path))
        app.pick("File", "Recent runs", "Clear this list")
    assert not asked


def test_the_place_in_a_run_comes_back_unless_the_verdict_has_changed(start, tmp_path):
    app = start(write_logs(tmp_path, {f"workerlog.{rank}": steps(300) for rank in range(2)}))
    app.click_row("Rank 1")
    app.view.go_to_line(app.view.snapshot.line_id("workerlog.1", 120))
    app.until(lambda: app.current_line() == ("workerlog.1", 120))
    place = {"file": "workerlog.1", "line": 120}
    quit_program(app)

    app = start(tmp_path)
    app.until(lambda: app.current_line() == (place["file"], place["line"]))
    assert app.selected() == ["Rank 1"]
    quit_program(app)

    append(tmp_path / "workerlog.0", TRACEBACK)
    app = start(tmp_path)
    app.until(lambda: app.current_line() == ("workerlog.0", 303))


def test_every_key_is_in_a_menu_once_and_in_the_list(start):
    app = start(DEMO)
    show_every_panel(app)
    in_menus = {action for menu in app.window.menus.findChildren(QMenu) for action in actions_in(menu)}
    with_keys = {
        action
        for action in app.window.findChildren(QAction)
        if action.shortcuts() and action.shortcutContext() == Qt.ShortcutContext.WindowShortcut
    }
    assert [action.text() for action in with_keys - in_menus] == []
    keys = Counter(key for rows in list_keys(app.window.menus).values() for _, keys in rows for key in keys)
    assert [key for key, count in keys.items() if count > 1] == []
    app.press("F1")
    table = app.dialog(KeysDialog).table
    assert table.topLevelItem(0).child(0).text(1) == "Ctrl+O"


def test_f6_reaches_every_panel_that_is_shown(start):
    app = start(DEMO)
    show_every_panel(app)
    space = app.view.workspace
    for panel in (space.timeline, space.metrics, space.ranks, space.why, space.known_issue, space.log):
        app.press("F6")
        focus = QApplication.focusWidget()
        assert panel is focus or panel.isAncestorOf(focus)


def test_every_control_has_a_name_for_screen_readers(start):
    app = start(DEMO)
    show_every_panel(app)
    kinds = (QAbstractButton, QAbstractScrollArea, QComboBox, QLineEdit)
    nameless = [
        f"{type(widget).__name__} in {type(widget.parent()).__name__}"
        for kind in kinds
        for widget in app.window.findChildren(kind)
        if widget.isVisible() and not isinstance(widget, QHeaderView)
        if not (widget.accessibleName() or (kind is QAbstractButton and widget.text()))
    ]
    assert nameless == []


def test_a_second_window_is_its_own(start):
    app = start(DEMO)
    app.press("Ctrl+N")
    other = app.until(lambda: QApplication.activeWindow() is not app.window and QApplication.activeWindow())
    assert other.session is None
    other.close()
    assert app.view.isVisible()


def test_filters_survive_a_reload(start):
    app = start(DEMO)
    app.wait_until_read()
    app.view.log.filter_bar.chips.set_filters([Filter("level", "warning")])
    before = app.view
    app.press("F5")
    app.until(lambda: app.window.run_view not in (None, before) and app.view.log.filter_bar.chips.filters)
    assert list(app.view.log.filter_bar.chips.filters) == [Filter("level", "warning")]
