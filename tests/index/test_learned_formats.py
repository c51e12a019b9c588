import json

import pytest

from made_up_prefixes import made_up_prefix, with_prefix
from paddlelogview.config.options import Options
from paddlelogview.config.prefixes import load_clues
from paddlelogview.index import indexer
from paddlelogview.parsers.lines.clock import YEAR, describe_clock
from paddlelogview.parsers.lines.formats import Level
from paddlelogview.parsers.lines.line import parse_line
from paddlelogview.parsers.lines.prefix import Tag
from paddlelogview.runs.run import Run
from support import RECORDED, append, load, write_logs

AS_WRITTEN = Options(repair_pastes=False)
STACK = "Traceback (most recent call last):\n  File \"a.py\", line 9, in f\nKeyError: 'label'"
TIME = "03-09 05:38:00.250000"
RECORDS = [
    (
        {"time": "2026-03-09T05:38:00.25Z", "level": "error", "rank": 1, "message": STACK},
        (Tag(rank=1), Level.ERROR, STACK),
    ),
    (
        {"event": "x" * 300, "exception": STACK, "RankID": "7", "hostname": "ash", "ts": 1773034680.25},
        (Tag(rank=7, host="ash"), Level.NONE, f"{'x' * 300}\n{STACK}"),
    ),
    (
        {"msg": 'saw "rank": 3', "levelname": "WARNING", "step": 5, "line": 9, "created": 1773034680250},
        (Tag(), Level.WARNING, 'saw "rank": 3 step=5'),
    ),
    (
        {"@timestamp": "2026-03-09 05:38:00,250", "log": "[rank4]: ERROR:root:损失\n"},
        (Tag(rank=4), Level.ERROR, "损失"),
    ),
    (
        'ts=2026-03-09T05:38:00.25Z msg="waits for \\" rank=3" node_rank=5 rank=2 level=warn',
        (Tag(rank=2), Level.WARNING, 'waits for " rank=3'),
    ),
    (
        'trainer | {"level": "info", "ts": 1773034680.25, "msg": "up", "pid": 9}',
        (Tag(pid=9), Level.INFO, "up"),
    ),
]


def columns_of(log):
    return [log.writers[number] for number in log.writer_numbers], log.levels.tolist(), log.times.tolist()


def lines_of(log):
    return [
        parse_line(raw, 1, log.formats) for _, _, data in log.blocks(0, len(log)) for raw in data.splitlines()
    ]


@pytest.mark.parametrize(("record", "expected"), RECORDS)
def test_records_give_their_fields_to_the_index_and_their_text_to_the_line(tmp_path, record, expected):
    text = record if isinstance(record, str) else json.dumps(record)
    (log,) = load(write_logs(tmp_path, {"job.log": f"{text}\n{text}\nrank=9\n"}), options=AS_WRITTEN).logs
    writers, levels, times = columns_of(log)
    line = lines_of(log)[1]
    assert (line.prefix.tag, line.prefix.level, line.message) == expected
    assert (writers[1].tag, levels[1]) == expected[:2]
    assert describe_clock(times[1]) == describe_clock(line.prefix.stamp.clock) == TIME
    assert writers[2].tag == Tag()


def test_records_with_the_same_digits_in_other_fields_are_other_writers(tmp_path):
    records = [{"level": "info", "msg": "x", "rank": rank, "pid": 3 - rank} for rank in (1, 2)]
    (log,) = load(
        write_logs(tmp_path, {"job.log": "".join(json.dumps(each) + "\n" for each in records)})
    ).logs
    assert [writer.tag for writer in columns_of(log)[0]] == [Tag(rank=1, pid=2), Tag(rank=2, pid=1)]


@pytest.mark.parametrize(
    ("line", "is_log"),
    [
        (b'{"time": "2026-03-09T05:38:00Z", "message": "x"}', True),
        (b'{"text": "x", "timestamp": "2026-03-09T05:38:00Z"}', False),
        (b'{"message": {"extra": {"timestamp": "1773034680"}}}', False),
    ],
)
def test_a_data_set_is_no_log(line, is_log):
    assert load_clues().is_log_record(line) == is_log


@pytest.mark.parametrize("seed", range(4))
def test_the_index_is_the_same_however_the_bytes_arrive(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(indexer, "HEAD_BYTES", 4096 << seed)
    console = (RECORDED / "mpirun-check-tagged" / "logs" / "console.log").read_bytes()
    text = with_prefix(console, made_up_prefix(seed))
    whole = write_logs(tmp_path / "whole", {"job.log": text})
    (log,) = load(whole, options=AS_WRITTEN).logs
    writers, levels, times = expected = columns_of(log)
    assert {writer.tag.rank for writer in writers} >= {0, 1, 2, 3}
    prefixes = [parse_line(raw, 1, log.formats).prefix for raw in text.split(b"\n")[:-1]]
    assert (writers, levels) == (
        [(each.tag, each.tid) for each in prefixes],
        [each.level for each in prefixes],
    )
    assert times[-1] % YEAR == max(each.stamp.clock for each in prefixes if each.stamp)

    assert columns_of(load(whole, options=AS_WRITTEN, block_bytes=700).logs[0]) == expected
    tailed = write_logs(tmp_path / "tailed", {"job.log": text[:30]})
    with Run([str(tailed)], AS_WRITTEN) as run:
        for start, end in [(30, 150), (150, 3000), (3000, len(text))]:
            run.load()
            append(tailed / "job.log", text[start:end])
        assert columns_of(run.load().logs[0]) == expected


def test_a_prefix_of_one_log_is_a_message_in_another(tmp_path):
    prefixed = "".join(f"main {line}\n" for line in STACK.splitlines())
    logs = load(write_logs(tmp_path, {"a.log": prefixed, "b.log": "main loop ends\n"})).logs
    assert [lines_of(log)[-1].message for log in logs] == ["KeyError: 'label'", "main loop ends"]
