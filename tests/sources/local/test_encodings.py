import errno
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.base import limits
from paddlelogview.base.errors import InputError
from paddlelogview.parsers.lines.decoding import TextLayout, Utf8Stream, strip_escapes
from support import append, write_logs

TEXT = "开始训练\nstep 1 loss 0.5\n上传日志到机上一次\n\nok\n段错误 (核心已转储)\nlast line of all\n"


def test_escapes_of_terminals_and_multiplexers_are_hidden():
    assert (
        strip_escapes("\ufeff\x1b]0;title\x07\x1bkbash\x1b\\\x1b[?2004h\x1b(B\x1b[1ma\x00\x0fb\x1b[K\t")
        == "ab\t"
    )


@given(st.lists(st.integers(0, 200), max_size=8), st.sampled_from(["le", "be"]))
def test_utf16_may_arrive_in_any_pieces(cuts, order):
    data, stream = f"\ufeff{TEXT}🚀\n".encode(f"utf-16-{order}"), Utf8Stream(TextLayout("utf-16"))
    edges = [0, *sorted(cuts), len(data)]
    assert (
        b"".join(map(stream.feed, map(data.__getitem__, map(slice, edges, edges[1:])))).decode()
        == f"{TEXT}🚀\n"
    )


def content(files):
    (file,) = files.refresh().files
    return b"".join(path.read_bytes() for path in (*file.rotated, file.path))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gb18030"])
def test_other_encodings_are_copied_as_utf8_outside_the_logs_folder(logs, find, encoding):
    assert content(find(write_logs(logs, {"a.log": TEXT.encode(encoding)}))) == TEXT.encode()
    assert [path.name for path in logs.iterdir()] == ["a.log"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
@pytest.mark.parametrize("shift", range(4))
def test_where_the_sample_is_cut_does_not_matter(logs, find, encoding, shift):
    text = "x" * shift + "\n" + "正在加载训练数据，请稍候 🚀\n" * 25_000
    files = find(write_logs(logs, {"a.log": text.encode(encoding)}))
    assert (content(files), files.refresh().warnings) == (text.encode(), ())


@pytest.mark.parametrize(
    "data",
    [
        b"step 1 of many\n" * 9 + b"caf\xe9 is open\n",
        TEXT.encode() * 3 + "段错误 (核心已转储)\n".encode("gb18030"),
        b"step 1 of many\n" * 9 + "RuntimeError: appended by PowerShell\r\n".encode("utf-16-le"),
        TEXT.encode("utf-32"),
    ],
    ids=["latin-1", "mixed", "appended", "utf-32"],
)
def test_a_log_that_does_not_decode_cleanly_gets_a_warning_with_the_flag(logs, find, data):
    (warning,) = find(write_logs(logs, {"a.log": data, "b.log": TEXT})).refresh().warnings
    assert warning.startswith("a.log") and "--encoding" in warning


def test_a_copy_grows_with_its_log_and_survives_rotation(logs, find):
    path = write_logs(logs, {"a.log": ""}) / "a.log"
    files = find(logs)
    files.refresh()
    data = "first line\nsecond line".encode("utf-16")
    append(path, data[:-4])
    copy = files.refresh().files[0].path
    assert copy.read_bytes() == b"first line\nsecond li"
    append(path, data[-4:])
    path.rename(logs / "a.log.1")
    path.write_bytes("third line\n".encode("utf-16"))
    assert (content(files), files.refresh().files[0].path) == (b"first line\nsecond line\nthird line\n", copy)


def test_another_encoding_appended_while_tailing_gets_the_warning(logs, find):
    files = find(write_logs(logs, {"a.log": b"step 1 of many\n" * 50_000}))
    assert files.refresh().warnings == ()
    append(logs / "a.log", "RuntimeError: 坏了\n".encode("gb18030"))
    assert "not UTF-8" in files.refresh().warnings[0]


def test_bare_crs_end_lines(logs, find):
    assert content(find(write_logs(logs, {"a.log": "start\rstep 1\r\rdone"}))) == b"start\nstep 1\n\ndone"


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


@pytest.mark.parametrize(
    ("saved_as", "stated"),
    [("big5", " Big5"), ("utf-16-le", "UTF-16"), ("utf-16-be", "UTF-16BE"), ("utf-32", "utf-32")],
)
def test_a_stated_encoding_replaces_the_guess(logs, find, saved_as, stated):
    files = find(write_logs(logs, {"a.log": "錯誤\n".encode(saved_as)}), encoding=stated)
    assert (content(files).decode(), files.refresh().warnings) == ("錯誤\n", ())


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
