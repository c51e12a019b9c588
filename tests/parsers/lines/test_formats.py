import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.parsers.lines.blocks import line_starts
from paddlelogview.parsers.lines.clock import describe_clock
from paddlelogview.parsers.lines.columns import PADDING, ColumnParser
from paddlelogview.parsers.lines.formats import FormatSet, Level, build_format
from paddlelogview.parsers.lines.line import parse_line
from paddlelogview.parsers.lines.prefix import Tag, parse_prefix
from paddlelogview.resources import RESOURCES
from support import corpus_cases, needs_shared

TABLES = tomllib.loads((RESOURCES / "formats.toml").read_text("utf-8"))["format"]
FORMATS = load_knowledge().formats
SAMPLES = [example["line"].encode() for table in TABLES for example in table["examples"]]


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["name"])
def test_examples_are_read_and_rejects_are_not(table):
    for example in table["examples"]:
        line = parse_line(example["line"].encode(), 1, FORMATS)
        prefix = line.prefix
        found = {
            **prefix.tag._asdict(),
            "line": example["line"],
            "level": prefix.level.name.lower(),
            "tid": prefix.tid,
            "time": prefix.stamp and describe_clock(prefix.stamp.clock),
            "message": line.message,
        }
        assert {key: found[key] for key in example} == example
    (format_,) = [each for each in FORMATS.formats if each.name == table["name"]]
    assert [text for text in table["rejects"] if format_.pattern.match(text.encode())] == []


def assert_columns_agree_with_the_line_parser(lines):
    data = b"".join(line + b"\n" for line in lines)
    buffer = np.frombuffer(data + bytes(PADDING), np.uint8)
    columns = ColumnParser(FORMATS).parse(buffer, line_starts(buffer[: len(data)]))
    writers = {}
    for line, key, level, clock in zip(
        lines, columns.writer_keys, columns.levels, columns.clocks, strict=True
    ):
        prefix = parse_prefix(line, FORMATS)
        assert level == prefix.level, line
        assert max(clock, -1) == (prefix.stamp.clock if prefix.stamp else -1), line
        assert writers.setdefault(key, (prefix.tag, prefix.tid)) == (prefix.tag, prefix.tid), line


@st.composite
def damaged_lines(draw):
    line = b"".join(draw(st.lists(st.sampled_from(SAMPLES), min_size=1, max_size=2)))
    at = draw(st.integers(0, len(line)))
    insert = draw(st.sampled_from([b"", b"7", b" ", b":", b"]", b"99", b"\r", b"\xff", b"[1,2]<stdout>:"]))
    return line[:at] + insert + line[at + draw(st.sampled_from([0, 1, 5, 500])) :]


@settings(max_examples=150)
@given(st.lists(st.one_of(st.sampled_from(SAMPLES), damaged_lines()), min_size=1, max_size=40))
def test_block_parser_agrees_with_line_parser(lines):
    assert_columns_agree_with_the_line_parser(lines)


@needs_shared
def test_block_parser_agrees_on_real_logs():
    for case in corpus_cases():
        files = [path for path in (case / "logs").rglob("*") if path.is_file()]
        assert_columns_agree_with_the_line_parser(
            b"\n".join(path.read_bytes() for path in files).split(b"\n")
        )


def test_runs_of_nuls_longer_than_any_prefix():
    assert_columns_agree_with_the_line_parser([*SAMPLES, *(bytes(count) + SAMPLES[0] for count in (20, 700))])


def test_digits_in_a_pattern_stand_for_any_digit():
    formats = FormatSet(
        [build_format({"name": "own", "pattern": r"log4j 20\d{2} r(?P<rank>[1-9]\d?) {level} "})]
    )
    assert parse_prefix(b"log4j 2025 r17 ERROR text", formats)[:3] == (Tag(rank=17), None, Level.ERROR)
