import threading
from dataclasses import replace

from log_desk import glog, steps
from paddlelogview.runs import run
from paddlelogview.runs.selection import Query


def test_following_stops_on_scrolling_up_counts_new_lines_and_resumes_with_end(open_logs):
    desk = open_logs({"train.log": steps(300)})
    desk.append("train.log", glog(300, "first"))
    assert desk.messages_shown()[-1] == "first"
    desk.wheel(2)
    before = desk.messages_shown()
    desk.append("train.log", glog(301, "second") + glog(302, "third"))
    button = desk.panel.panes.active.new_lines_button
    assert desk.messages_shown() == before
    assert button.isVisible()
    assert "2 new lines" in button.text()
    assert not desk.panel.filter_bar.follow_button.isChecked()
    desk.press("End")
    assert desk.messages_shown()[-1] == "third"
    assert not button.isVisible()
    desk.wheel(1)
    desk.append("train.log", glog(303, "fourth"))
    desk.push(button)
    assert desk.messages_shown()[-1] == "fourth"
    assert desk.panel.filter_bar.follow_button.isChecked()


def test_a_new_failure_leaves_the_position_and_the_selection(open_logs):
    desk = open_logs({"workerlog.0": steps(300)})
    desk.go_to("workerlog.0", 100)
    desk.drag("step 98", "step 99")
    before, copied = desk.messages_shown(), desk.copied()
    traceback = 'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    f()\nValueError: bad\n'
    desk.append("workerlog.0", traceback)
    assert desk.snapshot.verdict.outcome == "failed"
    assert (desk.messages_shown(), desk.copied()) == (before, copied)


def test_an_unfinished_line_is_replaced_as_it_grows(open_logs):
    desk = open_logs({"train.log": "one\nload"})
    assert desk.messages_shown() == ["one", "load"]
    desk.append("train.log", "ing 模".encode() + "型".encode()[:1])
    desk.append("train.log", "型".encode()[1:] + b"\nnext\n")
    assert desk.messages_shown() == ["one", "loading 模型", "next"]


def test_a_seam_is_marked_and_text_that_is_gone_says_so(open_logs):
    desk = open_logs({"train.log": steps(2000)})
    (desk.folder / "train.log").write_text("fresh start\n")
    desk.reload()
    assert desk.messages_shown()[-2:] == ["train.log was rotated or truncated here", "fresh start"]
    desk.press("Home")
    assert set(desk.messages_shown()) == {"(this line is no longer on disk)"}


def test_an_empty_folder_waits_for_its_first_line(open_logs):
    desk = open_logs({})
    assert desk.view.model.placeholder == "No lines yet"
    desk.append("workerlog.0", "hello\n")
    assert desk.messages_shown() == ["hello"]


def test_a_preview_has_no_line_numbers_and_its_place_carries_over(open_logs, monkeypatch):
    monkeypatch.setattr(run, "_PREVIEW_ABOVE_BYTES", 0)
    monkeypatch.setattr(run, "_PREVIEW_BYTES", 8000)
    desk = open_logs({"train.log": steps(3000)})
    with run.Run([str(desk.folder)]) as opened:
        snapshots = opened.follow(threading.Event())
        desk.show(next(snapshots))
        assert desk.snapshot.preview
        assert {row.line_number for row in desk.rows()} == {None}
        desk.wheel(10)
        before = desk.messages_shown()
        desk.click(before[5])
        desk.show(next(each for each in snapshots if not each.preview))
        snapshots.close()
    assert desk.messages_shown() == before
    assert desk.current == before[5]
    assert desk.rows()[0].line_number == int(before[0].split()[-1]) + 1
    assert not desk.panel.panes.active.new_lines_button.isVisible()


def test_a_jump_to_the_start_of_a_preview_ends_at_the_start_of_the_log(open_logs, monkeypatch):
    monkeypatch.setattr(run, "_PREVIEW_ABOVE_BYTES", 0)
    monkeypatch.setattr(run, "_PREVIEW_BYTES", 8000)
    desk = open_logs({"train.log": steps(3000)})
    with run.Run([str(desk.folder)]) as opened:
        snapshots = opened.follow(threading.Event())
        desk.show(next(snapshots))
        desk.press("G")
        desk.show(next(each for each in snapshots if not each.preview))
        snapshots.close()
    assert desk.rows()[0].line_number == 1


def test_scrolling_down_to_the_end_of_a_live_run_follows_again(open_logs):
    desk = open_logs({"train.log": steps(300)})
    desk.show(replace(desk.snapshot, live=True))
    desk.wheel(1)
    assert not desk.panel.following
    desk.wheel(-2)
    assert desk.panel.following


def test_the_last_of_a_burst_of_snapshots_is_shown(open_logs):
    desk = open_logs({"train.log": ""})
    for number in range(1, 6):
        (desk.folder / "train.log").write_text(steps(number))
        desk.panel.show_snapshot(replace(desk.run.load(), live=True))
    desk.wait(lambda: len(desk.rows()) == 5)


def test_lines_that_were_there_from_the_start_are_not_new(open_logs):
    desk = open_logs({"workerlog.0": steps(3), "workerlog.1": steps(300, rank=1)})
    for ranks in ([0], [1]):
        desk.panel.set_base_query(Query(ranks=frozenset(ranks)))
        desk.go_to(f"workerlog.{ranks[0]}", 2)
        desk.panel.panes.active.view.resize(800, 300)
        assert not desk.panel.panes.active.new_lines_button.isVisible()
