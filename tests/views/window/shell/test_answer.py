"""How the job is doing and what to do next, and the room that the log is left."""

import json
import shutil
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog, QLineEdit

from paddlelogview.base.folders import config_folder, data_folder
from paddlelogview.base.progress import Concern, Progress
from paddlelogview.base.verdict import LastCollective
from paddlelogview.config.settings import save_setting
from paddlelogview.views.window import theme
from support import RECORDED, ROOT, write_logs
from window_driver import DEMO, FAILURE, TRACEBACK, steps


def tabs_of(tabs):
    return [tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]


def show_verdict(app, **fields):
    """Freeze the run, and show it with these in its verdict."""
    app.window.session.updated.disconnect()
    snapshot = app.view.snapshot
    diagnosis = replace(snapshot.diagnosis, verdict=replace(snapshot.verdict, **fields))
    app.view.show_snapshot(replace(snapshot, diagnosis=diagnosis))


def table_in(app, late):
    app.until(lambda: late.panel and late.panel.table.rows and late.panel.view.isVisible())
    return late.panel


def click_table_row(app, panel, row):
    app.click(panel.view.viewport(), panel.view.visualRect(panel.view.model().index(row, 0)).center())


def test_on_a_laptop_the_lines_get_half_the_window_and_in_a_tall_one_the_plots_open(start):
    app = start(DEMO)
    app.window.resize(1280, 720)
    app.until(lambda: app.current_line() == FAILURE)
    lines, space = app.view.log.panes, app.view.workspace
    app.until(lambda: lines.width() * lines.height() >= 1280 * 720 / 2)
    assert space.plots.isHidden() and space.timeline.panel is None
    assert tabs_of(space.centre) == ["Log", "Stacks", "Ranks", "Messages"]
    assert tabs_of(space.side) == ["Why", "Differences"]
    app.window.resize(1920, 1200)
    app.until(space.plots.isVisible)


def test_panels_with_nothing_to_say_fold_away_until_they_have(start, tmp_path):
    app = start(write_logs(tmp_path, {"workerlog.0": steps(2)}))
    space = app.view.workspace
    assert (tabs_of(space.centre), tabs_of(space.side)) == (["Log", "Messages"], ["Why"])
    app.until(lambda: space.metrics.panel and not space.metrics.width())
    write_logs(tmp_path, {"workerlog.1": steps(30)})
    app.until(lambda: "Ranks" in tabs_of(space.centre) and space.metrics.width() > 100)


def test_the_age_of_the_last_line_ticks_and_a_concern_leads_to_its_line(start, tmp_path):
    app = start(write_logs(tmp_path, {f"workerlog.{rank}": steps(50) for rank in range(2)}))
    banner = app.view.banner
    slow = Concern(kind="slow_rank", text="Rank 1 is <b>slow", rank=1, file="workerlog.1", line=7)
    progress = Progress(state="running", step=49, last_modified=(tmp_path / "workerlog.0").stat().st_mtime)
    show_verdict(app, progress=progress, concerns=(slow,), missing_evidence=("No log of ranks 2-3",))
    first = banner.headline.toPlainText()
    assert first.startswith("Running: step 49; last line")
    app.until(lambda: banner.headline.toPlainText() != first)
    assert banner.concerns[0].text.text() == "Rank 1 is <b>slow"
    assert "No log of ranks 2-3" in app.view.workspace.why.toPlainText()
    app.until(lambda: app.row("Rank 1").text(1) == "concern")
    app.click(banner.concerns[0].link)
    app.until(lambda: app.current_line() == ("workerlog.1", 7))


def test_the_ranks_table_sorts_and_leads_to_a_ranks_lines(start):
    app = start(DEMO)
    app.press("T")
    panel = table_in(app, app.view.workspace.ranks_table)
    header = panel.view.header()
    app.click(header.viewport(), QPoint(header.sectionPosition(1) + 20, 5))
    app.until(lambda: [row.ranks[0] for row in panel.table.rows] == [2, 0, 1, 3])
    click_table_row(app, panel, 2)
    assert app.view.log.isVisible() and app.selected() == ["Rank 1"]


def test_collectives_get_a_tab_only_when_there_are_any(start):
    app = start(DEMO)
    behind = LastCollective(rank=3, group="0", sequence=20, odd=True, file="log/workerlog.3", line=4)
    show_verdict(app, collectives=(LastCollective(rank=0, group="0", sequence=21), behind))
    assert "Collectives" in tabs_of(app.view.workspace.centre)
    app.pick("Go", "Collectives")
    click_table_row(app, table_in(app, app.view.workspace.collectives), 0)
    app.until(lambda: app.current_line() == ("log/workerlog.3", 4))


def test_the_list_of_attempts_has_one_judged(start):
    app = start(RECORDED / "paddle-rerun-failed-then-ok" / "logs")
    app.pick("Go", "Attempts")
    panel = table_in(app, app.view.workspace.attempts)
    assert [row.standing for row in panel.table.rows] == ["cause", "finished"]
    click_table_row(app, panel, 0)
    app.until(lambda: app.view.snapshot.verdict.attempt == 1 and panel.table.rows[0].stands_out)


def test_the_failures_frame_opens_in_the_editor_or_says_what_to_set(start, tmp_path):
    editor = "import sys, json; json.dump(sys.argv[1:], open(sys.argv[0] + '.json', 'w'))"
    trace = TRACEBACK.replace("train.py", "/cluster/me/a b.py")
    write_logs(tmp_path, {"logs/workerlog.0": trace, "src/a b.py": "", "editor.py": editor})
    save_setting("editor", f'"{sys.executable}" "{tmp_path / "editor.py"}" {{line}} {{path}}')
    app = start(tmp_path / "logs")
    assert app.view.banner.frame_button.text() == "a b.py:9"
    app.click(app.view.banner.frame_button)
    app.until(lambda: app.view.notices.isVisible() and "path_map" in app.view.notices.label.text())
    app.window.preferences.change("path_map", {"/cluster/me": str(tmp_path / "src")})
    app.press("Ctrl+D")
    told = tmp_path / "editor.py.json"
    assert json.loads(app.until(lambda: told.exists() and told.read_text())) == [
        "9",
        str(tmp_path / "src/a b.py"),
    ]


@pytest.mark.parametrize("change", [("File", "Reload"), ("View", "Language", "简体中文")])
def test_side_by_side_and_compare_outlast_a_reload_or_another_language(start, tmp_path, change):
    app = start(DEMO)
    app.until(lambda: app.current_line() == FAILURE)
    app.press("S")
    app.press("Ctrl+3")
    before = app.view
    before.workspace.compare.get().compare_with([str(write_logs(tmp_path, {"workerlog.0": steps(3)}))])
    app.pick(*change)
    app.until(lambda: app.view not in (None, before) and app.view.log.side_by_side_ranks == [2, 0])
    compare = app.view.workspace.compare.panel
    app.until(compare.outline.isVisible)
    assert compare.good_paths == (str(tmp_path),)


def test_what_the_first_release_stored_opens_whole_and_can_be_handed_on(start, tmp_path):
    stored = ROOT / "tests" / "data" / "stored-v1"
    logs = shutil.copytree(stored / "logs", tmp_path / "logs")
    shutil.copytree(stored / "config", config_folder())
    state = shutil.copytree(stored / "data", data_folder()) / "window.json"
    state.write_text(state.read_text().replace('"/runs/ernie/logs"', json.dumps(str(logs))))
    app = start(logs)
    space = app.view.workspace
    app.window.resize(1280, 720)
    app.until(lambda: app.current_line() == ("log/workerlog.2", 10))
    app.until(lambda: len(app.view.annotator.annotations.items) == 6)
    assert not app.window.notices.isVisible() and not app.view.notices.isVisible()
    assert (theme.colours(), space.plots.isHidden(), space.sizes()[0]) == (theme.DARK, True, 330)

    app.commands.export_annotations.trigger()
    choose(app, tmp_path / "ours.json")
    app.until((tmp_path / "ours.json").exists)
    shutil.rmtree(data_folder() / "annotations")
    app.until(lambda: not app.view.annotator.annotations.items)
    app.view.annotator.choose_import()
    choose(app, tmp_path / "ours.json")
    app.until(lambda: [each.gone for each in app.view.annotator.annotations.items] == [False] * 6)


def choose(app, path):
    dialog = app.dialog(QFileDialog)
    dialog.setDirectory(str(path.parent))
    dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
    dialog.accept()
    app.activate()
