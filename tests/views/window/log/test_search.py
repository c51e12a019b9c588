from log_desk import glog, ranks, steps
from paddlelogview.runs.selection import Query
from paddlelogview.views.window import theme


def counts(desk):
    listed = desk.panel.results.counts
    return [listed.item(row).text() for row in range(listed.count())]


def test_typing_finds_highlights_and_marks_the_scroll_bar(open_logs):
    desk = open_logs(ranks(2))
    desk.press("G")
    desk.search("STEP 150")
    assert desk.current == "rank0 step 150"
    assert desk.panel.search_box.count_label.text() == "2 found"
    assert theme.colours().match in desk.colours_in("rank1 step 150")
    bar = desk.view.bar.grab().toImage()
    marked = [
        y for y in range(bar.height()) if bar.pixelColor(bar.width() - 2, y).name() == theme.colours().warning
    ]
    assert marked
    assert all(0.65 < y / bar.height() < 0.8 for y in marked)


def test_keys_of_less_and_of_a_browser_step_through_hits(open_logs):
    desk = open_logs({"train.log": steps(300)})
    desk.press("G", "Ctrl+F")
    desk.type("00")
    desk.push(desk.panel.search_box.regex_button)
    desk.type("$")
    desk.await_search()
    seen = []
    for key in ("Return", "N", "F3", "Shift+N", "Shift+F3"):
        desk.press(key)
        seen.append(desk.current.split()[-1])
    assert seen == ["100", "200", "100", "200", "100"]
    assert "round the end" in desk.messages[0]
    desk.press("Escape")
    assert desk.panel.browser.search.hits is None
    assert not desk.panel.results.isVisible()


def test_the_case_option(open_logs):
    desk = open_logs({"train.log": "NaN\nnan\nnan\n"})
    desk.search("NaN")
    assert desk.panel.search_box.count_label.text() == "3 found"
    desk.push(desk.panel.search_box.case_button)
    desk.await_search()
    assert desk.panel.search_box.count_label.text() == "1 found"


def test_a_bad_expression_is_explained_by_the_box(open_logs):
    desk = open_logs(ranks(1))
    box = desk.panel.search_box
    desk.push(box.regex_button)
    desk.search("step (")
    assert box.error_label.isVisible()
    assert box.error_label.text().startswith("Bad regular expression")
    desk.type("77)")
    desk.wait(lambda: box.count_label.text() == "1 found")
    assert not box.error_label.isVisible()


def test_hits_in_other_ranks_are_counted_listed_and_reached(open_logs):
    files = ranks(3, 20)
    files["workerlog.1"] += glog(30, "before") + glog(31, "slow link") + glog(32, "after")
    files["workerlog.2"] += glog(40, "slow disk") + glog(41, "slow again")
    desk = open_logs(files)
    desk.panel.set_base_query(Query(ranks=frozenset([0])))
    desk.search("slow")
    results = desk.panel.results
    assert desk.panel.search_box.count_label.text() == "0 here, 3 in all"
    assert counts(desk) == ["All: 3", "Rank 1: 1", "Rank 2: 2"]
    listed = ["before", "slow link", "after", "rank2 step 19", "slow disk", "slow again"]
    assert [row.text.message for row in results.view.page.rows] == listed
    desk.press("Return")
    assert (desk.current, desk.panel.base_query.ranks) == ("slow link", {1})
    desk.push(results.counts.viewport(), results.counts.visualItemRect(results.counts.item(2)).center())
    assert desk.messages_shown(results.view) == listed[3:]
    desk.click("slow again", view=results.view)
    assert (desk.current, desk.panel.base_query.ranks) == ("slow again", {2})
    results.context.setFocus()
    desk.press("Down")
    assert desk.messages_shown(results.view) == listed[4:]
    desk.push(results.close_button)
    assert not results.isVisible()


def test_history_by_arrow_and_by_menu(open_logs):
    desk = open_logs(ranks(1))
    box = desk.panel.search_box
    for text in ("step 11", "step 22"):
        desk.search(text)
        desk.press("Return", "Escape")
    desk.press("/", "Up", "Up")
    assert box.edit.text() == "step 11"
    desk.press("Down")
    assert box.edit.text() == "step 22"
    desk.push(box.history_button)
    desk.choose("step 11")
    assert desk.current.startswith("rank0 step 11")


def test_a_hit_in_an_overwritten_state_of_a_progress_bar_is_shown(open_logs):
    desk = open_logs({"train.log": "\r10%\rdisk is full\r20%\n"})
    desk.search("disk is full")
    assert "disk is full" in desk.current


def test_new_lines_are_searched_as_they_come(open_logs):
    desk = open_logs({"train.log": "显存不足\n"})
    desk.search("显存")
    desk.append("train.log", "other\n显存")
    desk.append("train.log", "不足\n")
    assert desk.panel.search_box.count_label.text() == "2 found"
