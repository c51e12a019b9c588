import gc

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QImage, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QToolTip,
    QTreeWidgetItemIterator,
)

from insight_logs import said, step_line, steps, text_of, write_ranks
from paddlelogview.base.language import say
from paddlelogview.base.phrases import Phrase
from paddlelogview.runs.run import Run
from paddlelogview.views.window import background, theme
from paddlelogview.views.window.panels import messages
from paddlelogview.views.window.panels.compare import ComparePanel
from paddlelogview.views.window.panels.differences import DifferencesPanel
from paddlelogview.views.window.panels.plots.metrics import MetricsPanel
from paddlelogview.views.window.panels.plots.timeline import TimelinePanel
from paddlelogview.views.window.panels.stacks import StacksPanel
from paddlelogview.views.window.text import choose_language
from support import RECORDED, append, load

LEFT, KEY = Qt.MouseButton.LeftButton, Qt.Key
PATIENCE_MS = 30_000


@pytest.fixture
def opened(qtbot):
    panels = []  # qtbot keeps only weak references

    def open_panel(kind, snapshot, size=(1000, 220)):
        panel = kind()
        panels.append(panel)
        qtbot.addWidget(panel)
        panel.resize(*size)
        panel.show()
        panel.show_snapshot(snapshot)
        return panel

    gc.disable()  # as in the program: a widget must not be collected on a worker's thread
    yield open_panel
    background.stop_all()
    QToolTip.hideText()
    theme.use(theme.LIGHT)
    gc.enable()


@pytest.fixture
def until(qtbot):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        QApplication.processEvents()

    return wait


@pytest.fixture
def asked(qtbot):
    """The text of the line that an act of the user's asks for."""

    def ask(panel, snapshot, act):
        with qtbot.waitSignal(panel.line_requested, timeout=PATIENCE_MS) as signal:
            act()
        return snapshot.locate(signal.args[0])[0], text_of(snapshot, signal.args[0])

    return ask


def click(qtbot, plot, place):
    plot.grab()  # pyqtgraph brings its transforms up to date as it paints
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.pixel_of(place))


def turn_wheel(plot, pixel, notches, modifiers=Qt.KeyboardModifier.NoModifier):
    at, none = QPointF(pixel), Qt.MouseButton.NoButton
    event = QWheelEvent(
        at, at, QPoint(), QPoint(0, 120 * notches), none, modifiers, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.viewport(), event)


def rows(outline):
    items = [each.value() for each in QTreeWidgetItemIterator(outline)]
    return [item for item in items if outline.visualItemRect(item).isValid()]


def texts(outline):
    return [item.text(0) for item in rows(outline)]


def click_row(qtbot, outline, text):
    item = next(item for item in rows(outline) if text in item.text(0))
    outline.scrollToItem(item)
    qtbot.mouseClick(outline.viewport(), LEFT, pos=outline.visualItemRect(item).center())


def test_the_nan_is_one_click_away(qtbot, opened, until, asked):
    snapshot = load(RECORDED / "paddle-nan-spreads" / "logs")
    panel = opened(MetricsPanel, snapshot)
    loss, cost = panel.views
    until(lambda: loss.chart and cost.chart)
    assert (loss.chooser.currentText(), cost.chooser.currentText()) == ("loss", "batch_cost")
    assert "step 14, on rank 1" in loss.finding_button.text()
    first = loss.chart.metric.first_broken[0]
    for act in (
        lambda: qtbot.mouseClick(loss.finding_button, LEFT),
        lambda: click(qtbot, loss.plot, loss.plot.place_of(first)),
    ):
        file, text = asked(panel, snapshot, act)
        assert file == "log/workerlog.1" and "iter: 14/40, loss: nan" in text


def test_points_are_reached_by_mouse_and_by_keys(qtbot, opened, until, asked, tmp_path):
    snapshot = load(write_ranks(tmp_path, [steps(1, 9, loss=1), steps(1, 9, loss=5)]))
    panel = opened(MetricsPanel, snapshot, (600, 220))
    view = panel.views[0]
    until(lambda: view.chart)
    assert not panel.views[1].isVisible()
    file, text = asked(panel, snapshot, lambda: click(qtbot, view.plot, QPointF(4, 1)))
    assert file == "workerlog.1" and "global_step: 4," in text
    qtbot.keyClick(view.plot, KEY.Key_Right)
    qtbot.keyClick(view.plot, KEY.Key_Up)
    file, text = asked(panel, snapshot, lambda: qtbot.keyClick(view.plot, KEY.Key_Return))
    assert file == "workerlog.0" and "global_step: 5," in text
    pixel = view.plot.pixel_of(QPointF(2, 1))
    QApplication.sendEvent(view.plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, pixel, pixel))
    assert "Rank 1 · step 2 · loss 5" in QToolTip.text()


def test_choosing_a_timing_shows_the_slow_rank(qtbot, opened, until, tmp_path):
    snapshot = load(write_ranks(tmp_path, [steps(1, 9), steps(1, 9), steps(1, 9, cost=1.5)]))
    view = opened(MetricsPanel, snapshot, (800, 220)).views[0]
    until(lambda: view.chart)
    qtbot.keyClick(view.chooser, KEY.Key_End)
    until(lambda: view.chart.metric.name == "ips")
    assert view.finding_button.text() == "Rank 2 is 3.0× slower by ips"
    assert (view.legend.keys[0].text, view.legend.keys[0].colour) == ("rank 2, slow", theme.LIGHT.warning)
    theme.use(theme.DARK)
    assert view.legend.keys[0].colour == theme.DARK.warning


def test_zooming_brings_back_the_points_that_were_reduced_away(qtbot, opened, until, tmp_path):
    view = opened(MetricsPanel, load(write_ranks(tmp_path, [steps(1, 3500)])), (800, 220)).views[0]
    until(lambda: view.chart)
    assert len(view.chart.dots) < 1000
    turn_wheel(view.plot, view.plot.rect().center(), 8)
    until(lambda: np.all(np.diff(view.chart.dots["x"]) == 1))
    qtbot.mouseClick(view.all_button, LEFT)
    until(lambda: view.chart.dots["x"][[0, -1]].tolist() == [1, 3500])


@pytest.mark.parametrize("losses", [["nan"] * 3, ["1e308", "-1e308", "1e999"], ["0"], ["1e-320", "2e-320"]])
def test_odd_values_are_drawn(opened, until, tmp_path, losses):
    text = "".join(step_line(step, loss) for step, loss in enumerate(losses, 1))
    view = opened(MetricsPanel, load(write_ranks(tmp_path, [text])), (600, 220)).views[0]
    until(lambda: view.chart)
    assert not view.grab().isNull() and np.isfinite(view.plot.box.viewRange()).all()


def test_plots_follow_a_live_run_but_not_while_hidden(opened, until, tmp_path):
    with Run([str(tmp_path)]) as run:
        metrics, timeline = (opened(kind, run.load(), (600, 220)) for kind in (MetricsPanel, TimelinePanel))
        view = metrics.views[0]
        until(lambda: "No numbers" in view.notice.text() and "Nothing" in timeline.notice.text())
        write_ranks(tmp_path, [steps(1, 3)])
        for panel in (metrics, timeline):
            panel.show_snapshot(run.load())
        until(lambda: view.chart and timeline.plot)
        metrics.hide()
        append(tmp_path / "workerlog.0", steps(4, 50))
        for panel in (metrics, timeline):
            panel.show_snapshot(run.load())
        until(lambda: timeline.plot.box.viewRange()[0][1] > 49e6)
        assert view.chart.extent == (1, 3)
        metrics.show()
        until(lambda: view.chart.extent == (1, 50))


def test_work_can_be_cancelled_and_resumed(qtbot, opened, until, tmp_path):
    panel = opened(DifferencesPanel, load(write_ranks(tmp_path, ["a\n", "b\n"])))
    panel.select_rank(1)
    qtbot.mouseClick(panel.stop_button, LEFT)
    until(panel.stop_button.isVisible)
    assert (panel.notice.text(), panel.stop_button.text(), texts(panel.outline)) == (
        "Cancelled.",
        "Resume",
        [],
    )
    qtbot.mouseClick(panel.stop_button, LEFT)
    until(lambda: "b" in texts(panel.outline))


def test_the_timeline_leads_to_the_first_failure(qtbot, opened, until, asked):
    snapshot = load(RECORDED / "paddle-segv" / "logs")
    panel = opened(TimelinePanel, snapshot)
    until(lambda: panel.plot)
    by_keys = asked(panel, snapshot, lambda: qtbot.keyClick(panel.plot, KEY.Key_Return))
    assert "Segmentation fault" in by_keys[1]
    place, tip = panel.plot.move_cursor(0, 0)
    assert "cause" in tip and panel.legend.keys[0].text == "cause"
    assert asked(panel, snapshot, lambda: click(qtbot, panel.plot, place)) == by_keys


def test_a_click_in_a_lane_goes_to_that_rank_and_time(qtbot, opened, until, asked, tmp_path):
    snapshot = load(write_ranks(tmp_path, ["".join(step_line(n, second=10 * n) for n in range(1, 10))] * 3))
    panel = opened(TimelinePanel, snapshot)
    until(lambda: panel.plot)
    file, text = asked(panel, snapshot, lambda: click(qtbot, panel.plot, QPointF(31e6, 2.5)))
    assert file == "workerlog.2" and "global_step: 4," in text
    qtbot.keyClick(panel.plot, KEY.Key_Up)
    assert asked(panel, snapshot, lambda: qtbot.keyClick(panel.plot, KEY.Key_Return)) == ("workerlog.1", text)

    qtbot.keyClick(panel.plot, KEY.Key_Plus)
    until(panel.all_button.isVisible)
    turn_wheel(panel.plot, panel.plot.rect().center(), 2, Qt.KeyboardModifier.ControlModifier)
    assert panel.plot.box.viewRect().width() < 60e6 and panel.plot.box.viewRect().height() < 2
    qtbot.keyClick(panel.plot, KEY.Key_0)
    until(panel.all_button.isHidden)

    qtbot.keyClick(panel.by_line, KEY.Key_Space)
    until(lambda: panel.plot.box.viewRect().width() < 10)
    assert "global_step: 7," in asked(panel, snapshot, lambda: click(qtbot, panel.plot, QPointF(6.5, 0.5)))[1]


def test_a_timeline_without_times_says_so(opened, until, tmp_path):
    panel = opened(TimelinePanel, load(write_ranks(tmp_path, ["one\ntwo\n"])))
    until(lambda: panel.plot)
    assert panel.by_line.isChecked() and "no times" in panel.by_line.text()


def test_stacks_list_the_odd_one_out_first(qtbot, opened, until, asked):
    snapshot = load(RECORDED / "paddle-hang-pyspy" / "logs")
    panel = opened(StacksPanel, snapshot, (800, 600))
    outline = panel.outline
    until(lambda: texts(outline))
    assert [outline.topLevelItem(n).text(0) for n in range(2)] == ["Rank 2", "Ranks 0-1, 3"]
    file, text = asked(panel, snapshot, lambda: click_row(qtbot, outline, "wait_for_shard"))
    assert file == "stacks/rank2.txt"
    before = texts(outline)
    fold = next(text for text in before if " frames: " in text or " frame: " in text)
    click_row(qtbot, outline, fold)
    assert len(texts(outline)) == len(before) + int(fold.split()[0])
    qtbot.keyClick(outline, KEY.Key_Down)
    _, text = asked(panel, snapshot, lambda: qtbot.keyClick(outline, KEY.Key_Return))
    assert outline.currentItem().text(0) in text
    click_row(qtbot, outline, "Where each of the 3")
    assert asked(panel, snapshot, lambda: click_row(qtbot, outline, "Rank 3"))[0] == "stacks/rank3.txt"


def test_differences_follow_the_selected_rank_and_keep_the_users_place(qtbot, opened, until, asked, tmp_path):
    with Run([str(write_ranks(tmp_path, ["ready\n", "<b>stuck</b> 1\n", "ready\n"]))]) as run:
        snapshot = run.load()
        panel = opened(DifferencesPanel, snapshot, (340, 400))
        outline = panel.outline
        assert "Select a rank" in panel.notice.text()
        panel.select_rank(1)
        until(lambda: texts(outline) == ["Only it printed", "<b>stuck</b> 1", "Only it lacks", "ready"])
        assert asked(panel, snapshot, lambda: click_row(qtbot, outline, "ready")) == ("workerlog.0", "ready")
        click_row(qtbot, outline, "Only it lacks")
        click_row(qtbot, outline, "stuck")
        assert "&lt;b&gt;" in outline.currentItem().toolTip(0)
        append(tmp_path / "workerlog.1", "still here\n")
        panel.show_snapshot(run.load())
        until(lambda: "still here" in texts(outline))
        assert "ready" not in texts(outline)
        qtbot.keyClick(outline, KEY.Key_C, Qt.KeyboardModifier.ControlModifier)
        assert QApplication.clipboard().text() == "<b>stuck</b> 1"


def test_compare_through_the_file_dialog(qtbot, opened, until, asked, tmp_path):
    good = write_ranks(
        tmp_path / "good", [said(0, "train with paddle 2.6.1") + "saved\nHF_TOKEN=old-sesame-1\n"]
    )
    snapshot = load(write_ranks(tmp_path / "bad", [said(0, "train with paddle 3.0.0") + "disk is slow\n"]))
    panel = opened(ComparePanel, snapshot, (800, 400))
    assert "Choose the logs" in panel.notice.text()
    qtbot.mouseClick(panel.folder_button, LEFT)
    name_box = panel.findChild(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name_box.setText(str(good))
    qtbot.keyClick(name_box, KEY.Key_Return)
    until(lambda: texts(panel.outline))
    assert {"Paddle: 2.6.1 → 3.0.0", "disk is slow", "saved", "HF_TOKEN=[redacted]"} < set(
        texts(panel.outline)
    )
    assert "paddle 3.0.0" in asked(panel, snapshot, lambda: click_row(qtbot, panel.outline, "Paddle:"))[1]

    panel.compare_with([str(tmp_path / "absent")])
    until(lambda: "absent" in panel.notice.text())


def test_a_stack_that_a_cause_shares_with_its_victims_does_not_blame_them_all(opened, until, tmp_path):
    stack = 'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n    step()\n'
    lost, own = "RuntimeError: Connection reset by peer", "KeyError: 'label'"
    write_ranks(tmp_path, [f"{stack}{error}\n" for error in (lost, own, lost)])
    outline = opened(StacksPanel, load(tmp_path), (800, 600)).outline
    until(lambda: texts(outline))
    group, *errors = (item.row for item in rows(outline)[:3])
    assert (group.text, group.role) == ("Ranks 0-2", "victim")
    assert group.detail.startswith("cause ×1, victim ×2")
    assert [(row.text, row.detail) for row in errors] == [(own, "Rank 1"), (lost, "Rank 0")]


def test_folded_frames_are_named_in_the_users_language(opened, until):
    choose_language("zh")
    try:
        outline = opened(StacksPanel, load(RECORDED / "paddle-hang-pyspy" / "logs"), (800, 600)).outline
        until(lambda: texts(outline))
        assert f"2 帧：{say(Phrase('waiting'))}" in texts(outline)
    finally:
        choose_language("en")


def test_the_options_change_the_plot(opened, until, tmp_path):
    view = opened(MetricsPanel, load(write_ranks(tmp_path, [steps(1, 30), steps(1, 30, loss=3)]))).views[0]
    until(lambda: view.chart)
    options = view.options
    assert not options.every_attempt.isEnabled()
    options.companions.aboutToShow.emit()
    for entry in (options.logarithmic, options.by_time, options.mean, options.smoothing.actions()[1]):
        entry.trigger()
    options.companions.actions()[0].trigger()
    until(lambda: view.chart.companions)
    assert [key.text for key in view.legend.keys] == [
        "lr, own scale",
        "mean",
        "ranks 0-1",
        "by time, smoothed",
    ]
    assert view.chart.logarithmic and view.plot.grab().width() > 100


def test_going_to_a_step(opened, until, asked, tmp_path):
    snapshot = load(write_ranks(tmp_path, [steps(1, 30)]))
    panel = opened(MetricsPanel, snapshot)
    until(lambda: panel.views[0].chart)
    panel.views[0].options.go_to_step.trigger()
    dialog = panel.findChild(QInputDialog)
    dialog.setDoubleValue(17)
    assert "global_step: 17," in asked(panel, snapshot, dialog.accept)[1]


def test_saving_the_plot_as_an_image(qtbot, opened, until, tmp_path):
    panel = opened(MetricsPanel, load(write_ranks(tmp_path / "logs", [steps(1, 30)])))
    until(lambda: panel.views[0].chart)
    panel.views[0].options.save.trigger()
    dialog = panel.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path / "loss"))
    with qtbot.waitSignal(panel.message, timeout=PATIENCE_MS):
        dialog.accept()
    assert QImage(str(tmp_path / "loss.png")).size() == panel.views[0].size()


@pytest.mark.parametrize(("last", "is_worth_it"), [(2, False), (3, True)])
def test_a_plot_of_two_points_is_not_worth_its_room(qtbot, opened, tmp_path, last, is_worth_it):
    panel = opened(MetricsPanel, load(write_ranks(tmp_path, [steps(1, last)])))
    with qtbot.waitSignal(panel.worth_showing, timeout=PATIENCE_MS) as signal:
        pass
    assert signal.args == [is_worth_it]


def test_frequent_messages_are_counted_by_rank_and_filtered_with_one_click(
    qtbot, opened, until, asked, tmp_path
):
    retries = "".join(said(n, f"retry {n} of <b>x</b>") for n in range(9))
    snapshot = load(
        write_ranks(tmp_path, [steps(1, 2) + said(3, "retry 0 of <b>x</b>"), steps(1, 2) + retries])
    )
    panel = opened(messages.MessagesPanel, snapshot)
    tree = panel.tree
    until(tree.topLevelItemCount)
    first = tree.topLevelItem(0)
    assert [first.text(each) for each in (messages.LINES, messages.SHARE, messages.RANKS)] == [
        "10",
        "71.4",
        "ranks 0-1",
    ]

    def click_cell(item, column):
        qtbot.mouseClick(
            tree.viewport(), LEFT, pos=tree.visualRect(tree.indexFromItem(item, column)).center()
        )

    for column, kind in ((messages.HIDE, "exclude"), (messages.ONLY, "include")):
        with qtbot.waitSignal(panel.filter_requested) as signal:
            click_cell(first, column)
        assert signal.args[0] == kind and signal.args[1].endswith("of <b>x</b>")
    click_cell(first, messages.MESSAGE)
    assert [(first.child(n).text(messages.RANKS), first.child(n).text(messages.LINES)) for n in (0, 1)] == [
        ("rank 1", "9"),
        ("rank 0", "1"),
    ]
    assert asked(panel, snapshot, lambda: click_cell(first.child(0), messages.RANKS))[0] == "workerlog.1"
