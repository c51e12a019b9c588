import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit

from log_desk import LEFT, NONE, glog, ranks, steps
from paddlelogview.annotations.model import Annotation, Annotations
from paddlelogview.runs.selection import Query
from paddlelogview.views.window import theme

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_merged_lines_are_in_time_order_and_name_their_rank(open_logs):
    desk = open_logs(ranks(2))
    desk.press("G")
    assert desk.messages_shown()[:3] == ["rank0 step 0", "rank1 step 0", "rank0 step 1"]
    assert [(row.origin, row.line_number) for row in desk.rows()[1:3]] == [("rank 1", 1), ("rank 0", 2)]
    desk.panel.set_base_query(Query(ranks=frozenset([1])))
    desk.settle()
    assert [(row.origin, row.text.message) for row in desk.rows()[:1]] == [("", "rank1 step 0")]


def test_paging_through_a_log_misses_no_line(open_logs):
    desk = open_logs({"train.log": steps(700)})
    desk.press("Home")
    seen = {row.line_number for row in desk.rows()}
    while not desk.view.scroller.at_end:
        desk.press("Space")
        seen |= {row.line_number for row in desk.rows()}
    assert seen == set(range(1, 701))
    top = desk.rows()[0].line_number
    desk.press("K", "K", "J")
    assert desk.rows()[0].line_number == top - 1


def test_keys_that_outrun_the_disk_all_count(open_logs):
    desk = open_logs({"train.log": steps(3000)})
    desk.press("Home")
    for _ in range(40):
        QTest.keyClick(desk.view, Qt.Key.Key_PageDown)
    desk.settle()
    assert desk.rows()[0].line_number == 1 + 40 * (desk.view.scroller.height - 1)


def test_dragging_the_scroll_bar_reaches_the_middle_and_both_ends(open_logs):
    desk = open_logs({"train.log": steps(3000)})
    bar = desk.view.bar
    QTest.mousePress(bar, LEFT, NONE, QPoint(5, bar.height() - 22))
    for y, lines in ((bar.height() // 2, range(1200, 1800)), (0, [1]), (bar.height(), range(2950, 3000))):
        QTest.mouseMove(bar, QPoint(5, y))
        desk.settle()
        assert desk.rows()[0].line_number in lines
    QTest.mouseRelease(bar, LEFT, NONE, QPoint(5, bar.height()))
    assert desk.rows()[-1].line_number == 3000
    top = desk.rows()[0].line_number
    desk.push(bar, QPoint(5, 60))
    assert desk.rows()[0].line_number == top - desk.view.scroller.height


def test_arrows_move_the_current_line_and_bring_it_on_screen(open_logs):
    desk = open_logs({"train.log": steps(100)})
    desk.press("G", *["Down"] * 40)
    assert desk.current == desk.messages_shown()[-1] == "rank0 step 40"
    assert "41" in desk.view.accessibleDescription()
    desk.press("Shift+Up", "Shift+Up")
    assert desk.copied("Ctrl+Shift+C") == "rank0 step 38\nrank0 step 39\nrank0 step 40"


def test_wrapping_shows_all_of_a_line_and_keeps_it_one_line_to_copy(open_logs):
    words = " ".join(f"word{n}" for n in range(100))
    desk = open_logs({"train.log": f"first\n{words}\nlast\n"})
    assert len(desk.strips()) == 3
    assert desk.view.horizontalScrollBar().maximum() > 0
    desk.press("W")
    pieces = [strip.row.text.plain[strip.start : strip.end] for strip in desk.strips()[1:-1]]
    assert "".join(pieces) == words
    assert all(len(piece) <= desk.view.grid.columns and piece.startswith("word") for piece in pieces)
    assert desk.view.horizontalScrollBar().maximum() == 0
    desk.drag("word0", "word99")
    assert desk.copied() == words


def test_terminal_colours_and_levels_are_drawn_and_not_copied(open_logs):
    desk = open_logs({"train.log": "plain \x1b[1;32m████\x1b[0m\n" + glog(1, "■■■■", "E")})
    assert theme.colours().ansi[2] in desk.colours_in("████")
    assert theme.colours().ansi[2] not in desk.colours_in("plain")
    assert theme.colours().error in desk.colours_in("■■■■")
    desk.click("plain")
    assert desk.copied() == "plain ████"


@pytest.mark.parametrize("states", [3, 5000])
def test_a_progress_bar_shows_its_last_state_until_raw_lines_are_asked_for(open_logs, states):
    desk = open_logs({"train.log": "".join(f"\r{n}/{states}" for n in range(states + 1)) + "\r\n"})
    assert desk.messages_shown() == [f"{states}/{states}"]
    desk.press("R")
    assert desk.messages_shown()[0].startswith(f"␍0/{states}␍1/{states}")


def test_wide_characters_line_up_select_and_copy(open_logs):
    desk = open_logs({"train.log": "段错误吐核|one\n0123456789|two\n显存不足\n"})
    assert desk.point("|one").x() == desk.point("|two").x()
    desk.drag("错误", "错误")
    assert desk.copied() == "错误"
    desk.drag("吐核", "显存")
    assert desk.copied() == "吐核|one\n0123456789|two\n显存"


def test_copying_across_rows_with_and_without_prefixes(open_logs):
    desk = open_logs({"train.log": steps(4)})
    desk.drag("step 0", "rank0 step 2")
    assert theme.colours().selection in desk.colours_in("rank0 step 1")
    assert desk.copied() == "step 0\n" + glog(1, "rank0 step 1") + glog(2, "rank0 step 2").rstrip()
    assert desk.copied("Ctrl+Shift+C") == "step 0\nrank0 step 1\nrank0 step 2"


def test_a_selection_reaches_far_beyond_the_screen(open_logs):
    desk = open_logs({"train.log": steps(2000)})
    desk.press("G")
    desk.click("step 3")
    desk.press("Shift+G")
    desk.click("step 1990", SHIFT)
    assert len(desk.copied().splitlines()) == 1988
    desk.press("Ctrl+A")
    assert desk.copied() + "\n" == steps(2000)
    assert desk.messages[-1] == "Copied 2,000 lines"


def test_a_double_click_selects_a_word_and_the_gutter_a_line(open_logs):
    desk = open_logs({"train.log": glog(1, "loss: 0.125, lr")})
    QTest.mouseDClick(desk.view.viewport(), LEFT, NONE, desk.point("125"))
    assert desk.copied() == "0.125"
    desk.click_at(QPoint(desk.view.grid.gutter_width - 25, 5))
    assert desk.copied() + "\n" == glog(1, "loss: 0.125, lr")


def test_prefixes_can_be_hidden(open_logs):
    desk = open_logs({"train.log": steps(1)})
    desk.press("P")
    assert desk.rows()[0].text.plain == "rank0 step 0"


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("120", "rank1 step 119"),
        ("workerlog.0:7", "rank0 step 6"),
        ("10:01:05", "rank0 step 65"),
        ("03-14 10:02", "rank0 step 120"),
    ],
)
def test_going_to_a_line_or_a_time(open_logs, address, expected):
    desk = open_logs(ranks(2))
    desk.click("rank1 step 199")
    desk.press("Ctrl+G")
    assert desk.answer(address) is None
    assert desk.current == expected
    assert expected in desk.messages_shown()


@pytest.mark.parametrize(
    ("address", "complaint"), [("999", "has 200 lines"), ("noon", "not a time"), ("x.log:1", "x.log")]
)
def test_an_address_that_leads_nowhere_is_explained(open_logs, address, complaint):
    desk = open_logs(ranks(2))
    desk.press("Ctrl+G")
    assert complaint in desk.answer(address)


def test_a_link_to_another_rank_switches_to_it(open_logs, qtbot):
    desk = open_logs(ranks(3))
    desk.panel.set_base_query(Query(ranks=frozenset([0])))
    with qtbot.waitSignal(desk.panel.base_query_changed) as changed:
        desk.go_to("workerlog.2", 50)
    assert changed.args[0].ranks == {2}
    assert desk.current == "rank2 step 49"
    assert not desk.panel.browser.moved_by_user


def test_zoom_by_keys_and_wheel(open_logs):
    desk = open_logs({"train.log": steps(100)})
    usual = len(desk.rows())
    desk.press("Ctrl+=", "Ctrl+=", "Ctrl+=")
    assert len(desk.rows()) < usual
    assert desk.messages_shown()[-1] == "rank0 step 99"
    desk.press("Ctrl+0")
    assert len(desk.rows()) == usual
    desk.wheel(-3, Qt.KeyboardModifier.ControlModifier)
    assert len(desk.rows()) > usual


def test_repeats_fold_with_a_count_and_open_on_a_click(open_logs):
    waiting = "".join(glog(n // 100, "waiting", tid=n) for n in range(30_000))
    desk = open_logs({"train.log": "start\n" + waiting + glog(400, "still waiting")})
    assert desk.messages_shown() == ["start", "waiting", "repeated 29,999 more times", "still waiting"]
    desk.drag("start", "still waiting")
    assert len(desk.copied().splitlines()) == 30_002
    desk.click("repeated")
    assert [row.line_number for row in desk.rows()[:5]] == [1, 2, None, 3, 4]
    desk.press("Return")
    assert len(desk.rows()) == 4
    desk.go_to("train.log", 20_000)
    assert desk.view.selection.current.line_number == 20_000


def test_a_huge_line_is_cut_until_it_is_asked_for_or_searched(open_logs):
    desk = open_logs({"a.log": "x" * 10_000_000 + "needle\n", "b.log": "汉" * 500_000 + "end\n"})
    assert all(len(row.text.plain) < 10_000 and row.bytes_cut > 1_000_000 for row in desk.rows())
    desk.click_badge("汉汉", "more")
    assert desk.rows()[1].text.plain == "汉" * 500_000 + "end"
    desk.press("G")
    desk.search("needle")
    assert theme.colours().current_match in desk.colours_in("needle")
    desk.press("Return", "W", "N")
    assert theme.colours().current_match in desk.colours_in("ne")
    assert len(desk.copied()) == 10_000_006


def test_e_steps_through_errors(open_logs):
    desk = open_logs(
        {"train.log": steps(90) + glog(90, "one", "E") + glog(91, "careful", "W") + glog(92, "two", "E")}
    )
    desk.press("G", "E")
    assert desk.current == "one"
    desk.press("E")
    assert desk.current == "two"
    desk.press("Shift+E")
    assert desk.current == "one"


def test_annotations_are_asked_for_and_drawn(open_logs, qtbot):
    desk = open_logs({"train.log": steps(5)})
    line_id = desk.snapshot.line_id("train.log", 2)
    with qtbot.waitSignal(desk.panel.bookmark_requested) as asked:
        desk.click_at(QPoint(5, desk.point("step 1").y()))
    assert asked.args == [[line_id]]
    desk.drag("step 1", "step 2")
    desk.right_click("step 2")
    with qtbot.waitSignal(desk.panel.annotate_requested) as asked:
        desk.choose("Comment")
    assert asked.args == [[line_id, line_id + 1]]
    comment = Annotation(id="1", kind="comment", text="<b>slow</b>\nfrom here", line_id=line_id)
    desk.panel.show_annotations(Annotations(items=(comment,), epoch=desk.snapshot.epoch))
    desk.settle()
    assert desk.messages_shown()[1:4] == ["rank0 step 1", "<b>slow</b>", "from here"]
    assert [row.line_number for row in desk.rows() if row.is_bookmarked] == [2]
    with qtbot.waitSignal(desk.panel.annotate_requested):
        QTest.mouseDClick(desk.view.viewport(), LEFT, NONE, desk.point("slow"))


def test_switches_and_searches_are_restored(open_logs):
    desk = open_logs(ranks(2))
    desk.search("step 5")
    desk.press("Return", "W", "Ctrl+=")
    state = json.loads(json.dumps(desk.panel.save_state()))
    again = open_logs(desk.folder)
    again.panel.restore_state(state)
    assert again.panel.save_state() == state
    assert again.panel.commands.wrap.isChecked() and again.view.scroller.wraps
    again.panel.restore_state({"zoom": "big", "history": [3, ["x"]], "wrap": None, "context": []})
    assert again.panel.save_state() == state


def test_every_control_has_an_accessible_name(open_logs):
    desk = open_logs(ranks(2))
    desk.panel.show_side_by_side([0, 1])
    desk.search("step")
    controls = [
        each for kind in (QAbstractButton, QComboBox, QLineEdit) for each in desk.window.findChildren(kind)
    ]
    ours = [each for each in controls if each.isVisible() and not each.parent().inherits("QAbstractSpinBox")]
    assert [
        each for each in ours if not each.accessibleName() and not isinstance(each.parent(), QLineEdit)
    ] == []
