import errno
import io
import os
import re
import subprocess
import sys

import pytest

from paddlelogview.commands import console
from paddlelogview.commands.main import main
from support import COMMAND, run_command, write_logs

ESCAPE = re.compile(rb"\x1b\[[\d;]*m")


def on_a_terminal(*arguments, **variables):
    import pty

    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=theirs, env=environment) as process:
        assert process.wait(60) == 0
        shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    return shown


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_our_colours_and_none_of_the_logs_escapes(tmp_path):
    line = "E0314 09:00:01.000000  7 a.cc:1] \x1b]0;title\x07\x1b[2J\x1b[35mbad \x9b news\n"
    write_logs(tmp_path, {"train.log": line})
    coloured = on_a_terminal("cat", tmp_path, "--grep", "news")
    assert set(ESCAPE.findall(coloured)) == {b"\x1b[2m", b"\x1b[31m", b"\x1b[7m", b"\x1b[0m"}
    plain = on_a_terminal("cat", tmp_path, NO_COLOR="1")
    assert (
        plain == ESCAPE.sub(b"", coloured) == "E0314 09:00:01.000000  7 a.cc:1] bad \ufffd news\r\n".encode()
    )


@pytest.mark.skipif(os.name == "nt", reason="the console is asked what it can draw")
@pytest.mark.parametrize(
    ("is_terminal", "seconds", "drawn"), [(True, 0, True), (True, 99, False), (False, 0, False)]
)
def test_only_long_work_on_a_terminal_has_a_bar(monkeypatch, is_terminal, seconds, drawn):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(console, "_LONG_WORK_SECONDS", seconds)
    monkeypatch.setattr(sys, "stderr", stream := Stream())
    with console.progress_bar("Reading") as advance:
        advance(0.5)
    assert ("50%" in stream.getvalue()) == bool(stream.getvalue()) == drawn


def test_a_pipe_gets_utf8_in_the_language_asked_for(tmp_path):
    write_logs(tmp_path, {"train.log": "no times\n"})
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = run_command("cat", tmp_path, "--json", "--fold", "--language", "zh", env=environment)
    assert "不能与 --json 同用" in done.stderr.decode()


def test_windows_words_for_a_closed_pipe(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert console.reader_has_left(OSError(errno.EINVAL, "Invalid argument"))
    assert not console.reader_has_left(OSError(errno.EINVAL, "Invalid argument", "a?.log"))
    assert not console.reader_has_left(OSError(errno.ENOSPC, "No space left"))


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("di", "plain,diagnose"),
        ("cat logs --ta", "plain,--tail"),
        ("cat --level e", "plain,error"),
        ("lo", "file,lo"),
    ],
)
def test_completion(monkeypatch, capsys, words, offered):
    monkeypatch.setattr("paddlelogview.commands.main.tune_process", lambda: None)
    monkeypatch.setenv("_PADDLELOGVIEW_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"paddlelogview {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    with pytest.raises(SystemExit, match="0"):
        main()
    assert capsys.readouterr().out.split() == [offered]
