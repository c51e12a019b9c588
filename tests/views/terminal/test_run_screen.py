import json

import pytest
from rich.cells import cell_len

from paddlelogview import InputError
from paddlelogview.base.language import set_language
from paddlelogview.resources import RESOURCES
from support import RECORDED, append, write_logs
from terminal_user import in_event_loop, terminal_on
from verdict_logs import steps, traceback, workerlogs

DEMO = RESOURCES / "demo" / "run"
FAILURE = "log/workerlog.2:45"


@in_event_loop
async def test_it_opens_on_the_whole_failure_with_the_rest_a_key_away():
    async with terminal_on(DEMO) as user:
        await user.sees(
            "Rank 2 failed first", "✗ 2", "▲ 0", "Known issue:", "[operator < linear > error]", FAILURE
        )
        for key, wanted in {
            "2": "victim",
            "4": "What to try",
            "5": "━ rank 2",
            "?": "Next or previous tab",
        }.items():
            await user.press(key)
            await user.sees(wanted, but_not="[operator < linear > error]")
        await user.pilot.press("2", "down", "enter")
        await user.until(lambda: user.place.startswith("log/workerlog.3"))
        await user.pilot.press("3", "enter")
        await user.reaches(FAILURE)
        await user.press("{")
        await user.until(lambda: user.place.startswith("log/workerlog.3"))
        await user.pilot.resize_terminal(160, 45)
        await user.press("v")
        await user.sees("Evidence", "What to try", "━ rank 2", "Traceback")
        await user.press("s")
        await user.until(lambda: user.text.count("Traceback") == 2)


@in_event_loop
async def test_folds_open_and_frames_keep_their_file_in_view():
    async with terminal_on(DEMO, (80, 30)) as user:
        await user.sees("2 frames: library", 'common.py", line 2540, in linear')
        await user.pilot.press("up", "up", "up", "O")
        assert user.app.clipboard.endswith("functional/common.py:2540")
        await user.press("up", "enter")
        await user.sees("▾")


@in_event_loop
async def test_search_filters_and_addresses_take_keys_that_come_at_once(tmp_path):
    async with terminal_on(write_logs(tmp_path, workerlogs(steps(1, 50), "quit 1\nquit 2\n"))) as user:
        await user.sees("step: 50")
        await user.type("/quit\n")
        await user.sees("/quit 2 found")
        await user.until(lambda: user.place.startswith("log/workerlog.1"))
        assert user.style_of("quit").reverse
        await user.type("/\tstep: (\n")
        await user.sees("Bad regular expression")
        await user.press("escape")
        await user.type("fstep: [23]0,\n")
        await user.sees("50 lines hidden", "step: 20,", "step: 30,", but_not="step: 21,")
        await user.press("x")
        await user.sees("step: 21,")
        await user.type(":workerlog.0:5\n")
        await user.sees("The filters hide that line")
        await user.press("u")
        await user.reaches("log/workerlog.0:5")
        await user.press("f", "down", "down", "down")
        await user.type("1-\n")
        await user.sees("not a list of numbers")
        await user.press("backspace", "enter")
        await user.sees("quit 1", but_not="step:")
        await user.press("F")
        await user.sees("[ ] Only: /step: [23]0,/", "[x] Ranks 1")
        await user.press("down", "d", "escape")
        await user.sees("step:")


@in_event_loop
async def test_it_tails_holds_still_when_scrolled_and_tells_of_a_failure(tmp_path):
    log = write_logs(tmp_path, {"workerlog.0": steps(1, 40)}) / "workerlog.0"
    async with terminal_on(tmp_path) as user:
        await user.sees("step: 40")
        append(log, steps(41, 42))
        await user.sees("step: 42", "following")
        await user.press("b")
        append(log, traceback())
        await user.sees("bad batch", "6 new lines", but_not="Traceback")
        await user.press("G")
        await user.sees("Traceback", but_not="new lines")


@in_event_loop
async def test_attempts_are_listed_and_switched():
    async with terminal_on(RECORDED / "paddle-rerun-failed-then-ok" / "logs", (100, 30)) as user:
        await user.sees("Attempt 2 of 2", "7 Attempts")
        await user.press(",")
        await user.sees("Attempt 1 of 2", "failed first")
        await user.press(",")
        await user.sees("There is no such attempt")
        await user.press(".")
        await user.sees("Attempt 2 of 2", but_not="failed first")


@in_event_loop
async def test_marks_reach_the_report_and_text_the_clipboard(tmp_path, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    (out / "report.json").write_text("old")
    error = "ValueError: password=hunter2hunter2 refused"
    async with terminal_on(write_logs(tmp_path, workerlogs(steps() + traceback(error)))) as user:
        await user.reaches("log/workerlog.0:11")
        await user.type("c慢 [b]x\n")
        await user.sees("慢 [b]x", but_not="Comment")
        await user.press("g")
        await user.reaches("log/workerlog.0:1")
        await user.press("m", "J", "P")
        await user.until(lambda: user.app.clipboard == "step: 1, loss: 0.5000\nstep: 2, loss: 0.5000")
        await user.press("y")
        await user.until(lambda: "refused" in user.app.clipboard)
        assert "hunter2" not in user.app.clipboard
        await user.press("6")
        await user.sees("Bookmark · log/workerlog.0:1", "Comment · log/workerlog.0:11")
        await user.press("X")
        await user.sees("Export a report")
        assert str(tmp_path) not in user.app.screen.status.question.text
        await user.press("ctrl+u")
        await user.type(f"{out / 'report.json'}\n")
        await user.sees("exists.")
        assert (out / "report.json").read_text() == "old"
        await user.press("enter")
        await user.sees("Saved")
    report = json.dumps(json.loads((out / "report.json").read_text("utf-8")), ensure_ascii=False)
    assert "慢 [b]x" in report
    assert "hunter2" not in report


@in_event_loop
async def test_log_text_is_neither_an_escape_nor_markup(tmp_path):
    nasty = "[bold red]a[/] \x1b]0;title\x07\x1b[2J\x1bPq\x9b31m\u202e\tb"
    folder = write_logs(tmp_path, {"[b]train.log": f"{nasty}\n{traceback(f'ValueError: {nasty}')}"})
    async with terminal_on(folder) as user:
        await user.sees("ValueError: [bold red]a[/]", "[b]train.log")
        for key in "r231":
            await user.pilot.press(key)
            assert user.text.replace("\n", "").isprintable()


@in_event_loop
async def test_chinese_lines_up_and_marks_show_without_colour(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    set_language("zh")
    text = "显存不足" * 30 + "\n" + traceback("ValueError: " + "形状不符" * 20 + "完")
    async with terminal_on(write_logs(tmp_path, workerlogs(text, steps()))) as user:
        await user.sees("1 日志", "完", "显存不足")
        assert {cell_len(line.text) for line in user.lines} == {80}
        styles = [segment.style for line in user.lines for segment in line if segment.style]
        assert all(style.color is None or style.color.is_default for style in styles)
        assert user.style_of("1 日志").reverse


@in_event_loop
async def test_a_thousand_ranks_are_summed_up_and_their_table_opens_on_the_culprit(tmp_path):
    lines = [f"[1,{rank}]<stdout>:{steps(1, 1)}" for rank in range(1024)]
    lines += [f"[1,700]<stdout>:{line}" for line in traceback().splitlines(keepends=True)]
    async with terminal_on(write_logs(tmp_path, {"job.log": "".join(lines)})) as user:
        await user.sees("cause: 700", "1,023")
        await user.press("2")
        await user.sees("✗ 700")
        await user.press("end")
        await user.sees(" 1023 ")


@in_event_loop
async def test_a_path_that_cannot_be_opened_ends_it_with_the_reason(tmp_path):
    with pytest.raises(InputError, match="absent"):
        async with terminal_on(tmp_path / "absent") as user:
            await user.until(lambda: user.app.error)
