import json
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from log_desk import glog, ranks, steps
from paddlelogview.base.folders import data_folder
from paddlelogview.runs.selection import Query
from paddlelogview.viewmodel.filters import Filter
from paddlelogview.viewmodel.navigator import Navigator

TRACEBACK = 'Traceback (most recent call last):\n  File "/job/train.py", line 9, in step\n    check()\n'


def set_filters(desk, *filters):
    desk.panel.browser.set_filters(filters)
    desk.settle()


def test_hidden_lines_are_counted_within_the_chosen_ranks(open_logs):
    desk = open_logs(ranks(2, 10))
    label = desk.panel.filter_bar.hidden_label
    assert label.text() == ""
    set_filters(desk, Filter("include", "step 3"))
    assert label.text() == "18 lines hidden"
    desk.panel.set_base_query(Query(ranks=frozenset([1])))
    desk.append("workerlog.1", glog(20, "more"))
    assert label.text() == "10 lines hidden"


def test_context_is_shown_around_filtered_lines_and_saved_with_them(open_logs, tmp_path_factory):
    desk = open_logs({"train.log": steps(60)})
    set_filters(desk, Filter("include", "step (20|22|50)$", is_regex=True))
    desk.press("X")
    wanted = [*range(17, 26), *range(47, 54)]
    assert desk.messages_shown() == [f"rank0 step {n}" for n in wanted]
    assert [row.line_number - 1 for row in desk.rows() if not row.is_dim] == [20, 22, 50]
    desk.press("Ctrl+S")
    chooser, path = desk.window.findChild(QFileDialog), tmp_path_factory.mktemp("out") / "lines.log"
    assert chooser.directory().path() != str(desk.folder)
    chooser.fileSelected.emit(str(path))
    desk.settle()
    assert path.read_text() == "".join(glog(n, f"rank0 step {n}") for n in wanted)
    chooser.fileSelected.emit(str(desk.folder / "train.log"))
    desk.settle()
    assert "run's own files" in desk.messages[-1]
    assert (desk.folder / "train.log").read_text() == steps(60)


def test_filters_are_saved_by_name_and_used_in_another_window(open_logs):
    desk = open_logs(ranks(2, 5))
    set_filters(desk, Filter("ranks", "1"), Filter("exclude", "step 0"))
    desk.panel.commands.save_filters.trigger()
    assert desk.answer("quiet") is None
    assert json.loads((data_folder() / "filters.json").read_text())["version"] == 1
    again = open_logs(desk.folder)
    again.push(again.panel.filter_bar.add_button)
    again.choose("quiet")
    assert again.messages_shown() == [f"rank1 step {n}" for n in range(1, 5)]
    again.focus()
    again.press("Shift+F")
    again.push(again.dialog().remove_button)
    assert again.panel.browser.saved.stored.filter_sets == {}


def test_a_highlighter_outlives_the_search_and_the_window(open_logs):
    desk = open_logs({"train.log": "loss 1\nlr 2\n"})
    plain = desk.colours_in("loss")
    desk.search("loss")
    desk.press("Return", "Shift+M", "Escape")
    again = open_logs(desk.folder)
    assert again.colours_in("loss") != plain
    again.drag("lr", "lr")
    again.press("Shift+M")
    assert [(each.text, each.colour) for each in again.panel.browser.saved.stored.highlighters] == [
        ("loss", 6),
        ("lr", 2),
    ]


@pytest.mark.parametrize(("text", "complaint"), [('{"version": 2}', "newer"), ("{oops", "damaged")])
def test_a_file_of_filters_that_cannot_be_read_is_never_overwritten(open_logs, text, complaint):
    data_folder().mkdir()
    (data_folder() / "filters.json").write_text(text)
    desk = open_logs({"train.log": "loss 1\n"})
    desk.drag("loss", "loss")
    desk.press("Shift+M")
    assert complaint in desk.messages[-1]
    assert (data_folder() / "filters.json").read_text() == text


def test_back_and_forward_retrace_every_kind_of_jump(open_logs):
    desk = open_logs(ranks(3))
    desk.panel.set_base_query(Query(ranks=frozenset([0])))
    desk.go_to("workerlog.0", 100)
    y = desk.point("rank0 step 99").y()
    desk.go_to("workerlog.2", 50)
    desk.search("step 150")
    desk.press("Return", "Escape", "G")
    seen = []
    for key in "{{{}}}":
        desk.press(key)
        seen.append(desk.current)
        if seen[-1] == "rank0 step 99":
            assert (desk.panel.base_query.ranks, desk.point(seen[-1]).y()) == ({0}, y)
    there = ["rank2 step 150", "rank2 step 49", "rank0 step 99"]
    assert seen == [*there, there[1], there[0], "rank2 step 0"]
    desk.press("}")
    assert desk.messages[-1] == "There is no later place"
    QTest.mouseClick(desk.view.viewport(), Qt.MouseButton.BackButton)
    desk.settle()
    assert desk.current == "rank2 step 150"


@pytest.mark.parametrize("count", [2, 8])
def test_a_message_of_all_ranks_is_one_row_that_opens(open_logs, count):
    desk = open_logs(
        {f"workerlog.{n}": glog(1, "init") + glog(2, "ready") + glog(3, f"loss {n}") for n in range(count)}
    )
    assert [(row.text.message, row.printed_by) for row in desk.rows()[:3]] == [
        ("init", f"× {count} ranks"),
        ("ready", f"× {count} ranks"),
        ("loss 0", ""),
    ]
    desk.click_badge("ready", "ranks")
    assert desk.messages_shown().count("ready") == count
    desk.click(f"× {count} ranks")
    assert desk.messages_shown().count("ready") == 1


def test_one_divider_parts_the_attempts_of_merged_ranks(open_logs):
    desk = open_logs(ranks(3, 4))
    starts = {f"workerlog.{rank}": {3: 2} for rank in range(3)}
    verdict = replace(desk.snapshot.verdict, attempt=2, attempts=2)
    diagnosis = replace(desk.snapshot.diagnosis, attempt_starts=starts, verdict=verdict)
    desk.show(replace(desk.snapshot, diagnosis=diagnosis))
    assert desk.messages_shown()[5:8] == ["rank2 step 1", "Attempt 2 of 2 begins here", "rank0 step 2"]
    assert len(desk.rows()) == 13
    set_filters(desk, Filter("include", "rank1 step [03]", is_regex=True))
    assert desk.messages_shown() == ["rank1 step 0", "Attempt 2 of 2 begins here", "rank1 step 3"]


def test_a_click_on_a_frames_file_asks_for_the_editor(open_logs):
    desk = open_logs({"train.log": TRACEBACK + "ValueError: bad\n"})
    asked = []
    desk.panel.frame_requested.connect(asked.append)
    desk.click("in step")
    desk.drag("/job", "train.py")
    assert asked == []
    desk.click("train.py")
    desk.press("Shift+O")
    assert [(frame.path, frame.line) for frame in asked] == [("/job/train.py", 9)] * 2


def test_the_whole_message_of_the_failure_is_in_view(open_logs):
    message = "ValueError: " + "the shapes differ " * 40 + "FINIS\n"
    desk = open_logs({"train.log": steps(80) + TRACEBACK + message + steps(80)})
    desk.go_to("train.log", 70)
    desk.go_to("train.log", 84)
    desk.find("FINIS")
    desk.go_to("train.log", 1)
    desk.go_to("train.log", 84)
    desk.window.resize(1000, 230)
    desk.settle()
    desk.find("ValueError")
    desk.find("FINIS")


def test_the_place_filters_and_side_by_side_are_taken_up_again(open_logs):
    desk = open_logs(ranks(3))
    desk.panel.show_side_by_side([0, 2])
    set_filters(desk, Filter("exclude", "step 78"))
    desk.go_to("workerlog.2", 80)
    place = json.loads(json.dumps(Navigator(desk.panel.browser, {}).place_in(desk.snapshot)))
    again = open_logs(desk.folder)
    Navigator(again.panel.browser, place).follow_verdict(again.snapshot)
    again.settle()
    assert (again.panel.side_by_side_ranks, again.current) == ([0, 2], "rank2 step 79")
    assert "rank0 step 79" in again.messages_shown(again.views[0])
    assert "rank2 step 78" not in again.messages_shown()
    damaged = {**place, "side_by_side": "x", "log": {"filters": [{"kind": "nonsense"}, 4], "file": 1}}
    third = open_logs(desk.folder)
    Navigator(third.panel.browser, damaged).follow_verdict(third.snapshot)
    assert (third.panel.side_by_side_ranks, third.panel.browser.filters) == ([], ())
