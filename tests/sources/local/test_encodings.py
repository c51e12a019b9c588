import errno
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.base import limits
from paddlelogview.base.errors import InputError
from paddlelogview.parsers.lines.decoding import decode_line, strip_escapes, to_utf8
from paddlelogview.parsers.lines.transcoding import TextLayout, Transcoder, decode_text
from support import append, write_logs

TEXT = "开始训练\nstep 1 loss 0.5\n上传日志到机上一次\n\nok\n段错误 (核心已转储)\nlast line of all\n"
CHINESE = [
    "段错误 (核心已转储)",
    "已杀死",
    "错",
    "連線被對方重設",
    "a 数据 b ✓ 🚀",
    " 45%|████▌     |",
    "程式記憶體區段錯誤",
]


@pytest.mark.parametrize("text", CHINESE)
def test_a_line_in_gb18030_is_recognised(text):
    assert decode_line(text.encode("gb18030")) == text
    assert to_utf8(text.encode("gb18030")) == text.encode()


@pytest.mark.parametrize(
    "raw",
    [
        b"caf\xe9s are open",
        b"took 5 \xb5s",
        b"Gr\xf6\xdfe",
        b"bad \xff\xfe bytes",
        b"bad \x80abc and \x81def",
        "训练开始".encode() + b"\xe9x",
        "中文日志".encode()[:-1],
        "中".encode()[:-1],
        "中文 text".encode()[1:],
        "中 text".encode()[1:],
        "损失 \ufffd".encode(),
    ],
)
def test_a_stray_byte_does_not_turn_a_line_into_chinese(raw):
    assert decode_line(raw) == raw.decode(errors="replace")
    assert to_utf8(raw) == raw


def test_escapes_of_terminals_and_multiplexers_are_hidden():
    assert (
        strip_escapes("\ufeff\x1b]0;title\x07\x1bkbash\x1b\\\x1b[?2004h\x1b(B\x1b[1ma\x00\x0fb\x1b[K\t")
        == "ab\t"
    )


@pytest.mark.parametrize("first", ["utf-8", "gb18030", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("second", ["utf-8", "gb18030", "utf-16", "utf-16-le"])
def test_a_file_may_change_its_encoding_midway(first, second):
    if (first, second[:6]) == ("utf-16-be", "utf-16"):
        second = "utf-8"
    assert decode_text(TEXT.encode(first) + TEXT.encode(second) + b"Killed\n") == 2 * TEXT + "Killed\n"


@given(st.lists(st.integers(0, 200), max_size=8), st.sampled_from(["le", "be"]))
def test_utf16_may_arrive_in_any_pieces(cuts, order):
    data, transcoder = f"\ufeff{TEXT}🚀\n".encode(f"utf-16-{order}"), Transcoder(TextLayout(wide=True))
    edges = [0, *sorted(cuts), len(data)]
    assert (
        b"".join(map(transcoder.feed, map(data.__getitem__, map(slice, edges, edges[1:])))).decode()
        == f"{TEXT}🚀\n"
    )


def content(files):
    (file,) = files.refresh().files
    return b"".join(path.read_bytes() for path in (*file.rotated, file.path))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"])
def test_other_encodings_are_copied_as_utf8_outside_the_logs_folder(logs, find, encoding):
    assert content(find(write_logs(logs, {"a.log": TEXT.encode(encoding)}))) == TEXT.encode()
    assert [path.name for path in logs.iterdir()] == ["a.log"]


def test_the_rest_of_a_file_settles_words_that_are_valid_in_both_encodings(logs, find):
    assert content(
        find(write_logs(logs, {"a.log": "开始\n状态: 1\n".encode("gb18030") + "é μs\n".encode()}))
    ).decode() == ("开始\n状态: 1\né μs\n")


def test_a_copy_grows_with_its_log_and_survives_rotation(logs, find):
    path = write_logs(logs, {"a.log": ""}) / "a.log"
    files = find(logs)
    files.refresh()
    data = "first line\nsecond line".encode("utf-16")
    append(path, data[:-3])
    copy = files.refresh().files[0].path
    assert copy.read_bytes() == b"first line\nsecond li"
    append(path, data[-3:])
    path.rename(logs / "a.log.1")
    path.write_bytes("third line\n".encode("utf-16"))
    assert (content(files), files.refresh().files[0].path) == (b"first line\nsecond line\nthird line\n", copy)


def test_utf16_appended_to_a_long_log_while_tailing_is_noticed(logs, find):
    old = b"step 1 of many\n" * 50_000
    files = find(write_logs(logs, {"a.log": old}))
    assert files.refresh().files[0].path == logs / "a.log"
    append(logs / "a.log", "RuntimeError: 坏了\r\n".encode("utf-16-le"))
    assert content(files) == old + "RuntimeError: 坏了\r\n".encode()


def test_bare_crs_end_lines(logs, find):
    assert content(find(write_logs(logs, {"a.log": "start\rstep 1\r\rdone\r"}))) == b"start\nstep 1\n\ndone\n"


@pytest.mark.parametrize(
    "text",
    [
        "\r  0%|     | 0/9 [00:00<?, ?it/s]\r 11%|#    | 1/9 [00:01<00:08,  1.00it/s, loss=1]",
        "step 1 loss 0.5\rstep 2 loss 0.4\r",
        "start\nloading\rsaving\rdone\n",
        "a\r\nb\r\n",
    ],
)
def test_redrawn_lines_and_crlf_are_read_where_they_lie(logs, find, text):
    assert find(write_logs(logs, {"a.log": text})).refresh().files[0].path == logs / "a.log"


def test_a_stated_encoding_replaces_the_guess(logs, find):
    write_logs(logs, {"big5.log": "錯誤\n".encode("big5"), "wide.log": "错误".encode("utf-16-le")})
    (file,) = find(logs / "big5.log", encoding=" Big5").refresh().files
    assert decode_line(file.path.read_bytes(), file.encoding) == "錯誤\n"
    assert content(find(logs / "wide.log", encoding="UTF-16LE")).decode() == "错误"


@pytest.mark.parametrize("name", ["utf-9", "base64", "rot13", "idna", "", "a\0"])
def test_an_unknown_encoding_is_refused(logs, find, name):
    with pytest.raises(InputError, match="no such encoding"):
        find(logs, encoding=name)


def test_a_full_disk_is_a_gap_and_then_nothing_is_lost(logs, find, monkeypatch):
    def full(path, mode):
        raise OSError(errno.ENOSPC, "No space left on device")

    files = find(write_logs(logs, {"a.log": "first line\n".encode("utf-16")}))
    files.refresh()
    append(logs / "a.log", "second line\n".encode("utf-16-le"))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", full)
        listing = files.refresh()
    assert listing.gaps == ("a.log",)
    assert "No space left" in listing.warnings[0]
    assert (content(files), files.refresh().gaps) == (b"first line\nsecond line\n", ())


def test_a_log_too_large_to_convert_is_a_gap(logs, find, monkeypatch):
    monkeypatch.setattr(limits, "CONVERTED_BYTES", 10)
    listing = find(write_logs(logs, {"a.log": TEXT.encode("utf-16")})).refresh()
    assert (listing.files, listing.gaps) == ((), ("a.log",))
