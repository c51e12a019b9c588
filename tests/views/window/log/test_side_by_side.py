from PySide6.QtWidgets import QComboBox, QToolButton

from log_desk import glog, ranks, steps


def side_by_side(open_logs):
    desk = open_logs({**ranks(4, 600), "workerlog.1": steps(200, rank=1, every=3)})
    desk.panel.show_side_by_side([0, 1])
    desk.settle()
    return desk


def button(desk, name, pane):
    buttons = desk.panel.panes.shown[pane].findChildren(QToolButton)
    return next(each for each in buttons if each.accessibleName() == name)


def test_panes_scroll_in_step_by_time(open_logs):
    desk = side_by_side(open_logs)
    left, right = desk.views
    desk.press("G")
    desk.wheel(-30, view=left)
    assert (desk.messages_shown(left)[0], desk.messages_shown(right)[0]) == ("rank0 step 90", "rank1 step 30")
    desk.wheel(-10, view=right)
    assert (desk.messages_shown(left)[0], desk.messages_shown(right)[0]) == (
        "rank0 step 180",
        "rank1 step 60",
    )
    desk.click("rank1 step 65", view=right)
    assert desk.point("rank0 step 195", view=left).y() == desk.point("rank1 step 65", view=right).y()
    desk.press("End")
    assert [desk.messages_shown(view)[-1] for view in (left, right)] == ["rank0 step 599", "rank1 step 199"]


def test_ranks_are_added_chosen_and_closed(open_logs):
    desk = side_by_side(open_logs)
    desk.push(button(desk, "Add a rank", 1))
    desk.push(button(desk, "Add a rank", 2))
    assert [desk.messages_shown(view)[0][:5] for view in desk.views] == ["rank0", "rank1", "rank2", "rank3"]
    assert not button(desk, "Add a rank", 3).isVisible()
    desk.push(button(desk, "Close this pane", 1))
    desk.panel.panes.shown[0].findChild(QComboBox).setFocus()
    desk.press("Down")
    assert [desk.messages_shown(view)[0][:5] for view in desk.views] == ["rank1", "rank2", "rank3"]


def test_a_link_goes_to_the_pane_of_its_rank_and_the_others_follow(open_logs):
    desk = side_by_side(open_logs)
    desk.go_to("workerlog.3", 301)
    assert desk.panel.side_by_side_ranks == [0, 3]
    left, right = desk.views
    assert desk.point("rank0 step 300", view=left).y() == desk.point("rank3 step 300", view=right).y()
    assert desk.current == "rank3 step 300"


def test_a_stuck_rank_stays_at_its_last_lines(open_logs):
    desk = open_logs({"workerlog.0": steps(600), "workerlog.1": steps(100, rank=1)})
    desk.panel.show_side_by_side([0, 1])
    desk.go_to("workerlog.0", 400)
    assert desk.messages_shown(desk.views[1])[-1] == "rank1 step 99"


def test_narrow_panes_give_the_time_in_place_of_the_prefix(open_logs):
    desk = side_by_side(open_logs)
    assert (desk.rows()[-1].origin, desk.rows()[-1].text.plain) == ("10:09:59", "rank0 step 599")
    assert desk.panel.save_state()["prefixes"]
    desk.panel.show_side_by_side([])
    desk.settle()
    assert desk.rows()[-1].text.plain.startswith("I0314")


def test_lines_that_share_a_time_stay_in_step(open_logs):
    words = [first + second for first in "abcdefghij" for second in "klmnopqrst"]
    desk = open_logs(
        {f"workerlog.{rank}": "".join(glog(5, f"rank{rank} {word}") for word in words) for rank in (0, 1)}
    )
    desk.panel.show_side_by_side([0, 1])
    desk.go_to("workerlog.0", 51)
    left, right = desk.views
    assert desk.point("rank0 fk", view=left).y() == desk.point("rank1 fk", view=right).y()
