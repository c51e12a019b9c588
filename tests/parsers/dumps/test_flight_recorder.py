import contextlib
import json
import os
import pickle
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.base import limits
from paddlelogview.parsers.dumps.flight_recorder import dump_as_log, is_dump
from paddlelogview.parsers.dumps.plain_pickle import NotPlain, TooManyValues, load_plain
from paddlelogview.runs.run import Run
from remote_support import texts
from support import load, write_logs

ENTRY = {
    "record_id": 7,
    "pg_id": 1,
    "process_group": ("2", "data parallel"),
    "collective_seq_id": 95,
    "p2p_seq_id": 3,
    "is_p2p": False,
    "profiling_name": "nccl:all_reduce",
    "input_sizes": [[6, 4]],
    "output_sizes": [[6, 4]],
    "input_dtypes": ["Float"],
    "state": "started",
    "retired": False,
    "duration_ms": 0.5,
    "time_created_ns": 1741944205812269146,
    "frames": [
        {"name": "all_reduce", "filename": "/venv/torch/distributed/c10d.py", "line": 3245},
        {"name": "step", "filename": "train.py", "line": 44},
    ],
}
DUMP = {
    "version": "2.10",
    "pg_config": {"2": {"name": "2", "desc": "data parallel", "ranks": "[0, 1, 2, 3, 8]"}},
    "pg_status": {"1": {"last_enqueued_collective": 95, "last_completed_collective": "94"}},
    "entries": [ENTRY, {"is_p2p": True, "p2p_seq_id": 4, "profiling_name": "nccl:send 1->2\nforged"}],
}
LINES = b"""\
[rank3]: Flight Recorder dump: version=2.10 rank=3 entries=2
[rank3]: Flight Recorder group: group=2 desc=data_parallel ranks=0-3,8
[rank3]: Flight Recorder status: group=2 pg_id=1 enqueued=95 started=- completed=94
[rank3]: Flight Recorder entry: group=2 seq=95 op=nccl:all_reduce state=started retired=no in=[[6,4]] \
out=[[6,4]] dtypes=Float record=7 created=2025-03-14T09:23:25.812269Z from=train.py:44 in step
[rank3]: Flight Recorder entry: group=- p2p=4 op=nccl:send_1->2_forged state=- retired=no in=- out=- \
dtypes=- record=- created=-
"""
FORMS = {
    "trace_3": pickle.dumps(DUMP, 2),
    "run2_3.pkl": pickle.dumps(DUMP, 5),
    "fr_3.json": json.dumps(DUMP).encode(),
    "saved_3.json": json.dumps(DUMP, indent=2).replace("\n", "\r\n").encode("utf-16"),
}
START = b"\x80\x02}(X\x09\x00\x00\x00pg_config"


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("packed", [False, True])
def test_dumps_are_told_by_content_and_read_as_logs(tmp_path, packed):
    others = {"config.json": '{"version": 1}', "data.pkl": pickle.dumps({"entries": []})}
    logs = write_logs(tmp_path / "logs", FORMS | others)
    path = shutil.make_archive(tmp_path / "run", "gztar", logs) if packed else logs
    with Run([str(path)]) as run:
        snapshot = run.load()
        assert texts(snapshot) == dict.fromkeys(FORMS, LINES)
    assert {each.name for each in snapshot.listing.skipped} == set(others)


def test_a_name_without_a_number_gives_no_rank():
    assert dump_as_log(FORMS["trace_3"], "stdin").startswith(b"Flight Recorder dump: version=2.10 rank=- ")


@pytest.mark.parametrize("protocol", [2, 4])
def test_a_pickle_that_would_run_code_is_refused_by_name(tmp_path, protocol):
    data = pickle.dumps(DUMP | {"entries": [MakesFolder(tmp_path / "made")]}, protocol)
    listing = load(write_logs(tmp_path, {"trace_0": data, "train.log": "step 1\n"})).listing
    assert listing.gaps == ("trace_0",)
    assert listing.warnings[0].startswith("trace_0 was not read") and ".mkdir" in listing.warnings[0]
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(("value", "name"), [({1}, "EMPTY_SET"), (b"x", "BINBYTES"), (1 << 200, "LONG1")])
def test_other_values_are_refused_by_name(value, name):
    with pytest.raises(NotPlain, match=name):
        load_plain(pickle.dumps([value], 4))


@pytest.mark.parametrize(
    "data",
    [
        START + b"Nr\xff\xff\xff\x7fu.",
        START + b"X\xff\xff\xff\xffu.",
        START + b"N)" + b"q\x00h\x00\x86" * 200 + b"Nu.",
        START + b"N)" + b"\x85" * 100_000 + b"Nu.",
        b'{"pg_config": ' + b"[" * 100_000,
        pickle.dumps(DUMP | {"entries": [ENTRY] * 50_000}, 2),
    ],
    ids=["huge memo", "huge string", "doubling key", "deep key", "deep JSON", "one entry shared"],
)
def test_a_small_dump_cannot_ask_for_much(data):
    with pytest.raises(ValueError, match=r"LONG_BINPUT|cut off|unhashable|^$"):
        dump_as_log(data, "trace_0")


def test_values_that_hold_themselves_are_not_followed():
    sizes = []
    sizes.append(sizes)
    assert b" in=[[-]] " in dump_as_log(pickle.dumps(DUMP | {"entries": [{"input_sizes": sizes}]}), "trace_0")


def test_too_many_containers_are_refused():
    with pytest.raises(TooManyValues):
        dump_as_log(START + b"]" * 2_000_001, "trace_0")


def test_a_dump_is_a_gap_while_it_is_cut_off_or_too_large(tmp_path, monkeypatch):
    write_logs(tmp_path, {"trace_3": FORMS["trace_3"][:-40], "train.log": "step 1\n"})
    assert load(tmp_path).listing.warnings == ("trace_3 was not read: a dump that is cut off or damaged",)
    monkeypatch.setattr(limits, "DUMP_BYTES", 100)
    assert "a dump larger than" in load(tmp_path).listing.warnings[0]


@given(st.sampled_from(sorted(FORMS)), st.integers(0, 900), st.binary(max_size=4))
def test_damage_anywhere_gives_whole_lines_or_a_refusal(name, at, noise):
    data = FORMS[name][:at] + noise + FORMS[name][at + 1 :]
    is_dump(data)
    with contextlib.suppress(ValueError):
        assert all(b": Flight Recorder " in line for line in dump_as_log(data, name).splitlines())
