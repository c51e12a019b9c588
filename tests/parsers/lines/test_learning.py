import json
import tomllib

import pytest

from made_up_prefixes import made_up_prefix, with_prefix
from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.config.prefixes import load_clues
from paddlelogview.parsers.lines.clock import describe_clock
from paddlelogview.parsers.lines.formats import Level
from paddlelogview.parsers.lines.learning import HEAD_BYTES, learn_formats, strip_late_prefixes
from paddlelogview.parsers.lines.line import parse_line
from paddlelogview.parsers.lines.prefix import Tag
from paddlelogview.resources import RESOURCES
from support import RECORDED, corpus_cases, needs_shared

FORMATS = load_knowledge().formats
STACK = [
    "Traceback (most recent call last):",
    '  File "train.py", line 9, in <module>',
    "    main()",
    "KeyError: 'label'",
]
STEPS = [f"step {step} loss 0.5" for step in range(12)]
CHATTER = ["loading data", "model built", "using 4 workers", "saving", "evaluating", "done"] * 2


def read(text):
    formats = learn_formats(text[:HEAD_BYTES], FORMATS, load_clues())
    lines = [parse_line(raw, 1, formats) for raw in text.removesuffix(b"\n").split(b"\n")]
    return strip_late_prefixes(lines, FORMATS, load_clues())


def read_lines(lines):
    return read("".join(f"{line}\n" for line in lines).encode())


def time_of(line):
    return line.prefix.stamp and describe_clock(line.prefix.stamp.clock)


@pytest.mark.parametrize("table", ["stack", "message"])
def test_clues_match_their_examples_only(table):
    data = tomllib.loads((RESOURCES / "prefixes.toml").read_text("utf-8"))[table]
    pattern = getattr(load_clues(), table)
    assert [text for text in data["examples"] + data["rejects"] if pattern.search(text.encode())] == data[
        "examples"
    ]


@pytest.mark.parametrize(
    ("prefix", "tag", "time"),
    [
        ("[2026-03-09T05:38:00.120Z] ", Tag(), "03-09 05:38:00.120000"),
        ("05:38:00  ", Tag(), None),
        ("1773034680.25 ", Tag(), "03-09 05:38:00.250000"),
        ("job-worker-0 pytorch ", Tag(host="job-worker-0"), None),
        ("llama3-trainer-1  | ", Tag(host="llama3-trainer-1"), None),
        ("\x1b[36mweb3_1  |\x1b[0m ", Tag(host="web3_1"), None),
        ("stork-2: [rank8]: ", Tag(rank=8, host="stork-2"), None),
        ("[rank8]: stork-2: ", Tag(rank=8, host="stork-2"), None),
        ("Mar 09 05:38:00 [rank2]: ", Tag(rank=2), "03-09 05:38:00.000000"),
        (
            "<w3> 2026/03/09 05:38:00 [1,5]<stdout>:",
            Tag(5, channel="stdout", source="w3"),
            "03-09 05:38:00.000000",
        ),
        ("{rank=3 pid=77} ", Tag(rank=3, pid=77), None),
        ("2026-03-09 05:38:00,120 INFO relay/out> ", Tag(), "03-09 05:38:00.120000"),
        ("[actor_sft3]:", Tag(local_rank=3), None),
        ("[gpu03]: ", Tag(host="gpu03"), None),
        ("节点一 | ", Tag(), None),
    ],
)
def test_a_prefix_before_a_stack_comes_off_every_line(prefix, tag, time):
    lines = read_lines(prefix + line for line in STEPS + STACK)
    assert [line.message for line in lines] == STEPS + STACK
    assert {(line.prefix.tag, time_of(line)) for line in lines} == {(tag, time)}


def test_levels_and_times_are_read_behind_a_prefix_with_no_stack():
    lines = read_lines(f"{host}: W0309 05:38:00.000000  7 a.cc:1] text" for host in ["ash", "elm"] * 3)
    assert {(line.prefix.tag.source, line.prefix.level, line.message) for line in lines} == {
        ("ash", Level.WARNING, "text"),
        ("elm", Level.WARNING, "text"),
    }


def test_text_before_nearly_every_line_is_a_prefix():
    lines = read_lines(f"<w{number % 2}> {line}" for number, line in enumerate(CHATTER))
    assert [line.message for line in lines] == CHATTER
    assert {line.prefix.tag.source for line in lines} == {"w0", "w1"}


def test_a_rank_between_time_and_level_splits_the_lines():
    lines = read_lines(
        f"[2026-03-09 05:38:00][RANK {at % 3}][WARNING] {line}" for at, line in enumerate(STEPS)
    )
    assert [(line.prefix.tag.rank, line.prefix.level, line.message) for line in lines] == [
        (at % 3, Level.WARNING, line) for at, line in enumerate(STEPS)
    ]


@pytest.mark.parametrize("prefix", ["#{0} ", "{0:6}\t", "[+{0}.5s] ", "req{0} | "])
def test_a_counter_is_no_writer(prefix):
    lines = read_lines(prefix.format(number) + line for number, line in enumerate(STEPS + STACK))
    assert [(line.prefix.tag, line.message) for line in lines] == [(Tag(), line) for line in STEPS + STACK]


def test_lines_without_the_prefix_keep_their_first_word():
    plain = ["RuntimeError: ssh ended", "loss: 3"]
    lines = read_lines([*(f"stork-{at % 2}: {line}" for line in STEPS * 2 + STACK for at in (0, 1)), *plain])
    assert [(line.prefix.tag, line.message) for line in lines[-2:]] == [(Tag(), line) for line in plain]


def test_a_prefix_that_begins_late_comes_off_its_stack():
    lines = read_lines([*STEPS * 500, *(f"<task 7@ash> {line}" for line in STACK)])
    assert [line.message for line in lines[-5:]] == [STEPS[-1], *STACK]


@pytest.mark.parametrize(
    "lines",
    [
        STEPS,
        [f"Epoch 1: {line}" for line in CHATTER],
        [f"train: acc 0.{number}" for number in range(20)],
        [f"{key}: {value}" for key, value in zip("abcdefghijkl", CHATTER, strict=True)],
        [f"layer{number}: {line}" for number, line in enumerate(CHATTER)],
        [f"ValueError: {line}" for line in CHATTER],
        [f"node-a:901:955 [1] {line}" for line in CHATTER],
        [f"[node-a:4102] {line}" for line in CHATTER],
        [f"  | {line}" for line in STACK],
        ["could not load: " + STACK[0], *STACK[1:]] * 3,
        [f"failed: {json.dumps(chr(10).join(STACK))}"] * 3,
        [f" {number}%|#| 1/9 [00:01, 2it/s]W0309 05:38:00.000000  7 a.cc:1] x" for number in range(10)],
        [f"saved model {number} at 2026-03-09 05:38:00" for number in range(10)],
        ['{"loss": 0.5, "rank": 8, "time": 0.41}'] * 10,
    ],
    ids=lambda lines: lines[0][:20],
)
def test_a_plain_log_keeps_all_its_text(lines):
    assert [(line.prefix.tag, line.message) for line in read_lines(lines)] == [
        (Tag(), line) for line in lines
    ]


def test_a_time_in_mid_line_is_read_and_stays_in_the_message():
    text = '10.0.0.2 - - [09/Mar/2026:05:38:00 +0000] "GET /"'
    assert [(time_of(line), line.message) for line in read_lines([text])] == [("03-09 05:38:00.000000", text)]


def meaning(lines):
    return [(line.message, line.prefix.tag[:2], line.prefix.level, line.prefix.tid) for line in lines]


def test_made_up_prefixes_leave_recorded_lines_as_they_were():
    texts = [path.read_bytes() for path in sorted(RECORDED.rglob("*")) if path.is_file()]
    texts = [text for text in texts if b'\n  File "' in text or b":  File " in text]
    assert len(texts) >= 10
    for seed, text in enumerate(texts * 2):
        prefix = made_up_prefix(seed)
        assert meaning(read(with_prefix(text, prefix))) == meaning(read(text)), prefix(0)


@needs_shared
def test_no_message_of_the_corpus_loses_more_than_a_rank_tag():
    for case in [case for part in ("recorded", "frameworks", "public") for case in corpus_cases(f"{part}/*")]:
        for path in (path for path in (case / "logs").rglob("*") if path.is_file()):
            text = path.read_bytes()[:HEAD_BYTES]
            formats = learn_formats(text, FORMATS, load_clues())
            for raw in text.split(b"\n") if formats is not FORMATS and path.suffix != ".json" else ():
                before, after = parse_line(raw, 1, FORMATS), parse_line(raw, 1, formats)
                assert before.message in (after.message, f"[rank {after.prefix.tag.rank}] {after.message}"), (
                    path
                )
