import pytest
from PySide6.QtCore import QPoint

from log_desk import glog, ranks, steps


def add(desk, kind, *texts):
    desk.push(desk.panel.filter_bar.add_button)
    desk.choose(kind)
    return desk.answer(*texts)


def chips(desk):
    return desk.panel.filter_bar.chips.chips


def tagged(host, rank, pid, tid, second, message, level="I"):
    return f"[1,{rank}][{host}:{pid}]<stdout>: " + glog(second, message, level, tid)


@pytest.mark.parametrize(
    ("kind", "texts", "expected"),
    [
        ("Only lines", ["ALPHA"], ["alpha"]),
        ("Hide lines", ["ta"], ["alpha", "gamma"]),
        ("Level", [], ["beta", "delta"]),
        ("Ranks", ["0-1,3"], ["alpha", "beta", "delta"]),
        ("Hosts", ["node-b"], ["gamma", "delta"]),
        ("Processes", ["501"], ["beta"]),
        ("Threads", ["602"], ["gamma"]),
        ("Time range", ["10:00:01", "10:00:02"], ["beta", "gamma"]),
        ("Time range", ["10:00:03"], ["delta"]),
    ],
)
def test_each_kind_of_filter(open_logs, kind, texts, expected):
    files = {}
    for rank, (message, level) in enumerate(zip(("alpha", "beta", "gamma", "delta"), "IWIE", strict=True)):
        host = f"node-{'aabb'[rank]}"
        files[f"rank{rank}.log"] = tagged(host, rank, 500 + rank, 600 + rank, rank, message, level)
    desk = open_logs(files)
    assert add(desk, kind, *texts) is None
    assert desk.messages_shown() == expected


@pytest.mark.parametrize(
    ("kind", "texts", "complaint"),
    [
        ("Ranks", ["3-"], "not a list of numbers"),
        ("Time range", ["soon"], "not a time"),
        ("Time range", ["03-14 10:02", "03-14 10:01"], "ends before it starts"),
        ("Only lines", [""], "Type something"),
    ],
)
def test_a_filter_that_cannot_be_read_is_explained(open_logs, kind, texts, complaint):
    desk = open_logs(ranks(1))
    assert complaint in add(desk, kind, *texts)
    assert chips(desk) == []


def test_filters_stack_switch_off_singly_and_come_off(open_logs):
    desk = open_logs(ranks(3, 3))
    add(desk, "Ranks", "1-2")
    add(desk, "Only lines", "step 1")
    assert desk.messages_shown() == ["rank1 step 1", "rank2 step 1"]
    desk.push(chips(desk)[0])
    assert desk.messages_shown() == ["rank0 step 1", "rank1 step 1", "rank2 step 1"]
    desk.push(chips(desk)[0])
    chips(desk)[0].setFocus()
    desk.press("Return")
    desk.answer("2")
    assert desk.messages_shown() == ["rank2 step 1"]
    desk.push(chips(desk)[1], QPoint(chips(desk)[1].width() - 12, 10))
    assert desk.messages_shown() == ["rank2 step 0", "rank2 step 1", "rank2 step 2"]
    desk.press("Ctrl+Shift+L")
    assert len(desk.rows()) == 9


def test_hiding_a_noisy_warning_holds_while_tailing(open_logs):
    desk = open_logs({"train.log": glog(0, "step 0") + glog(1, "cache miss 17 at 0x7f01", "W")})
    desk.right_click("cache miss")
    desk.choose("Hide lines like this one")
    assert chips(desk)[0].accessibleName() == "Hide: cache miss # at <id>"
    desk.append("train.log", glog(2, "cache miss 2048 at 0x7fee", "W") + glog(3, "step 1"))
    assert desk.messages_shown() == ["step 0", "step 1"]


def test_the_place_is_kept_when_a_filter_comes_and_goes(open_logs):
    desk = open_logs(ranks(2, 600))
    desk.go_to("workerlog.1", 300)
    y = desk.point("rank1 step 299").y()
    add(desk, "Ranks", "1")
    assert desk.point("rank1 step 299").y() == y
    desk.push(chips(desk)[0])
    assert desk.point("rank1 step 299").y() == y


def test_a_link_to_a_hidden_line_says_so_and_offers_a_way(open_logs):
    desk = open_logs({"train.log": steps(200)})
    add(desk, "Hide lines", "step 50")
    desk.go_to("train.log", 51)
    assert desk.panel.notice.isVisible()
    assert desk.current == "rank0 step 51"
    desk.push(desk.panel.notice.button)
    assert desk.current == "rank0 step 50"
    assert not desk.panel.notice.isVisible()


def test_filters_that_leave_nothing_say_so(open_logs):
    desk = open_logs({"train.log": steps(200)})
    add(desk, "Only lines", "absent")
    assert (desk.rows(), desk.view.model.placeholder) == ([], "No lines match")
    desk.press("Down", "N", "Escape", "E", "Ctrl+A", "Ctrl+C", "PgUp", "H")
    desk.push(chips(desk)[0])
    assert desk.rows()


def test_a_search_that_finds_nothing_owns_up_to_the_filters(open_logs):
    desk = open_logs({"train.log": steps(5) + glog(9, "disk full")})
    add(desk, "Hide lines", "disk")
    desk.search("disk")
    assert desk.panel.search_box.count_label.text() == "Nothing found within the filters"
