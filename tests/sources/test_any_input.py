"""Whatever a file holds, it opens, and nothing in it is lost."""

import json
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from damage import PASTED, SAVED
from paddlelogview.parsers.lines.decoding import decode_line, strip_escapes
from paddlelogview.parsers.paste.repair import repair_paste
from paddlelogview.runs.run import Run
from support import RECORDED, ROOT, write_logs

LINES = sorted(
    {line for path in RECORDED.rglob("console.log") for line in path.read_bytes().splitlines(True)}
)
FRAGMENTS = st.one_of(
    st.binary(max_size=30),
    st.sampled_from(LINES),
    st.builds(lambda line, cut: line[:cut], st.sampled_from(LINES), st.integers(0, 80)),
    st.sampled_from(
        [b"\n", b"\r", b"\r\n", b"\x00" * 9, b"\xff\xfe", b"\xef\xbb\xbf", b"\x1b[", b" ", b"> "]
    ),
    st.builds(str.encode, st.text(max_size=20), st.sampled_from(["utf-8", "utf-16", "gb18030"])),
)
CONTENTS = st.lists(FRAGMENTS, max_size=25).map(b"".join)
DAMAGED = CONTENTS | st.builds(
    lambda change, data: change(data), st.sampled_from([*(SAVED | PASTED).values()]), CONTENTS
)


@given(DAMAGED)
def test_any_bytes_open_beside_a_log_and_every_byte_is_in_one_line(tmp_path_factory, data):
    folder = write_logs(tmp_path_factory.mktemp("logs"), {"workerlog.0": "step 1\n", "console.log": data})
    with Run([str(folder)]) as run:
        snapshot = run.load()
        json.dumps(snapshot.verdict.to_json()).encode()
        if "console.log" in snapshot.listing.gaps:
            assert snapshot.verdict.warnings
            return
        log = snapshot.logs[snapshot.log_numbers["console.log"]]
        lines = log.read_lines(np.arange(len(log)))
        stored = log.file.path.read_bytes()
    assert [line.removesuffix(b"\n") for line in lines] == (
        stored.removesuffix(b"\n").split(b"\n") if stored else []
    )


@given(st.binary(max_size=60))
def test_a_line_is_shown_without_nuls(raw):
    assert "\x00" not in strip_escapes(decode_line(raw))


@given(CONTENTS)
def test_any_bytes_can_be_repaired_into_whole_lines(data):
    assert repair_paste(data)[-1:] in (b"", b"\n")


@pytest.mark.parametrize(
    "target",
    [
        "decoding",
        "paste",
        "verdict",
        "run",
        "prefixes",
        "dump",
        "steps",
        "jobs",
        "secrets",
        "note",
        "formats",
    ],
)
def test_the_fuzz_targets_accept_a_log(target):
    log = (RECORDED / "paddle-segv" / "logs" / "console.log").read_bytes()
    assert runpy.run_path(str(ROOT / "fuzz" / "targets.py"))[target](log) is None
