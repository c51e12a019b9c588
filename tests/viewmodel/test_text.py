from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.viewmodel.ansi import Style, StyledSpan, split_styles
from paddlelogview.viewmodel.cells import Cells
from paddlelogview.viewmodel.text import read_text

FORMATS = load_knowledge(()).formats
MIXED = st.text("ab 汉字\t\u0301🙂", max_size=200)


@pytest.mark.parametrize(
    ("codes", "style"),
    [
        ("1;31", Style(1, bold=True)),
        ("92;44", Style(2, 4)),
        ("38;5;196", Style("#ff0000")),
        ("38;5;9;4", Style(1, underline=True)),
        ("48;2;1;2;3", Style(paper="#010203")),
        ("38:2::1:2:3", Style("#010203")),
        ("31;39;1", Style(bold=True)),
        ("1;38", Style(bold=True)),
    ],
)
def test_colour_codes(codes, style):
    assert split_styles(f"a\x1b[{codes}mbc\x1b[K\x1b[md") == ("abcd", [StyledSpan(1, 3, style)])


@pytest.mark.parametrize(
    ("raw", "plain", "message"),
    [
        (b"[1,2]<stdout>:\r 1%\r 99%\r\x1b[K", "[1,2]<stdout>: 99%", " 99%"),
        (b"crlf\r", "crlf", "crlf"),
        (b"\0\0back\x08", "back␈", "back␈"),
        (b"bad \xff", "bad \ufffd", "bad \ufffd"),
    ],
)
def test_what_a_reader_sees(raw, plain, message):
    text = read_text(raw, FORMATS)
    assert (text.plain, text.message) == (plain, message)


def test_widths():
    cells = Cells("a汉\te\u0301x")
    assert [cells.column_of(index) for index in range(7)] == [0, 1, 3, 8, 9, 9, 10]
    assert [cells.boundary_near(column) for column in (1.9, 2.1, 8.6, 99)] == [1, 2, 5, 6]


@given(MIXED, st.integers(16, 40))
def test_wrapped_pieces_fit_and_are_never_empty(text, width):
    cells = Cells(text)
    edges = [*cells.breaks(width), len(text)]
    for start, end in pairwise(edges):
        assert start < end or not text
        assert cells.column_of(end) - cells.column_of(start) <= width


@given(
    st.lists(st.sampled_from([b"\x1b[", b"31m", b"\r", b"\0", b"\xe6", b"[rank1]: ", b"x", b";"])),
    st.booleans(),
)
def test_any_bytes_give_text_whose_spans_lie_inside_it(parts, as_written):
    text = read_text(b"".join(parts), FORMATS, as_written=as_written)
    assert text.plain.isprintable()
    assert all(0 <= span.start < span.end <= len(text.plain) for span in text.spans)
    assert text.body_start <= text.message_start <= len(text.plain)
