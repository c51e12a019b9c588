"""What happens to a log on its way to us. Each function takes and returns a file's bytes."""

import html
import re


def _on_text(change):
    return lambda data: change(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _on_lines(change):
    return _on_text(
        lambda text: "".join(change(line) + "\n" for line in text.replace("\r\n", "\n").split("\n")[:-1])
    )


def _saved_as(encoding, mark=b""):
    return lambda data: mark + data.decode(errors="replace").encode(encoding) if data else data


def _then(*changes):
    def change_all(data):
        for change in changes:
            data = change(data)
        return data

    return change_all


def _ended(data):
    return data if data.endswith(b"\n") or not data else data + b"\n"


def _crlf(data):
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def _words_in_colour(line):
    """As CPython 3.13 and coloredlogs do it."""
    line = re.sub(
        r'File ("[^"]+"), line (\d+), in (\S+)',
        "File \x1b[35m\\1\x1b[0m, line \x1b[35m\\2\x1b[0m, in \x1b[35m\\3\x1b[0m",
        line,
    )
    line = re.sub(r"^([\w.]+Error): (.+)", "\x1b[1;35m\\1\x1b[0m: \x1b[35m\\2\x1b[0m", line)
    return re.sub(r"^([IWEF]\d{4,8} .*)", "\x1b[0;33m\\1\x1b[m", line)


def _script_capture(data):
    start = b'Script started on 2025-03-14 09:00:00+08:00 [TERM="xterm" COLUMNS="200" LINES="50"]\n'
    prompt = b"\x1b[?2004h\x1b]0;user@node: ~\x07\x1b[01;32muser@node\x1b[00m:~$ "
    body = prompt + b"sh run.sh\r\n\x1b[?2004l\r" + _crlf(_ended(data)) + prompt + b"exit\r\n"
    return start + body + b'\nScript done on 2025-03-14 09:10:00+08:00 [COMMAND_EXIT_CODE="0"]\n'


def _nul_runs(data):
    lines = data.splitlines(keepends=True)
    return b"".join(b"\x00" * 700 * (place % 40 == 3) + line for place, line in enumerate(lines))


def _flat(data):
    return data.replace(b"\r\n", b" ").replace(b"\n", b" ")


def _collapsed(data):
    return re.sub(rb"(?m)^ ", b"", re.sub(rb"[ \t]+", b" ", data))


def _markdown(text):
    text = re.sub(r"<[A-Za-z][\w-]*>", "", text).replace("***", "").replace("`", "")
    return re.sub(r"(?m)^-{3,}$", "---", text)


def _paragraphs(data):
    return b"\n\n".join(map(_flat, re.split(rb"\r?\n\r?\n", data)))


def _wrapped(width):
    return _on_lines(lambda line: "\n".join(line[at : at + width] for at in range(0, len(line), width)))


def _in_prose(data):
    return "训练到一半就挂了，日志如下：\n\n".encode() + _ended(data) + b"\nWhat am I doing wrong? Thanks!\n"


SAVED = {
    "crlf": _crlf,
    "bare-cr": lambda data: data.replace(b"\r\n", b"\n").replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": _saved_as("utf-16-le", b"\xff\xfe"),
    "utf-16-crlf": _then(_crlf, _saved_as("utf-16-le", b"\xff\xfe")),
    "utf-16-big": _saved_as("utf-16-be", b"\xfe\xff"),
    "gb18030": _saved_as("gb18030"),
    "colour": _then(_ended, _on_lines(lambda line: f"\x1b[31m{line}\x1b[0m")),
    "colour-words": _then(_ended, _on_lines(_words_in_colour)),
    "nul-runs": _nul_runs,
}
"""These can happen to every file of a run."""

PASTED = {
    "flat": _flat,
    "flat-collapsed": _then(_flat, _collapsed),
    "collapsed": _collapsed,
    "web-page": _then(_on_text(_markdown), _paragraphs, _collapsed, _in_prose),
    "entities": _on_text(html.escape),
    "quoted": _then(_ended, _on_lines(lambda line: f"> {line}".rstrip()), _in_prose),
    "indented": _then(_ended, _on_lines(lambda line: f"    {line}"), _in_prose),
    "fenced": _then(lambda data: b"```text\n" + _ended(data) + b"```\n", _in_prose),
    "wrapped": _then(_ended, _wrapped(80)),
    "script": _script_capture,
}
"""These happen to a single file."""
