import pytest

from paddlelogview.parsers.lines import guarded
from paddlelogview.parsers.lines.formats import FormatSet, build_format
from paddlelogview.parsers.lines.guarded import GuardedPattern, PatternError
from paddlelogview.parsers.lines.prefix import Prefix, parse_prefix

ENDLESS = r"(a|aa)+\1b"


@pytest.fixture(autouse=True)
def _little_patience(monkeypatch):
    monkeypatch.setattr(guarded, "PATIENCE_SECONDS", 0.1)


def test_a_pattern_that_hangs_on_one_line_gives_up_for_good():
    pattern = GuardedPattern(ENDLESS)
    assert (pattern.search("aab")[0], pattern.too_slow) == ("aab", False)
    assert (pattern.search("a" * 90 + " b"), pattern.too_slow, pattern.search("aab")) == (None, True, None)


def test_a_pattern_that_crawls_on_every_line_gives_up_too():
    pattern = GuardedPattern(ENDLESS)
    for _ in range(10_000):
        pattern.search("a" * 18 + " b")
    assert pattern.too_slow


@pytest.mark.parametrize(
    "source", ["(a", "a{99999999999}", "((a{999}){999}){999}", "(" * 5000 + ")" * 5000], ids=len
)
def test_a_pattern_that_cannot_be_compiled_in_time_is_refused(source):
    with pytest.raises(PatternError):
        GuardedPattern(source)


def test_a_format_that_hangs_is_left_out_and_named():
    formats = FormatSet([build_format({"name": "own", "pattern": ENDLESS})])
    assert parse_prefix(b"a" * 90 + b" b", formats) == Prefix()
    assert formats.slow_patterns() == [ENDLESS]
