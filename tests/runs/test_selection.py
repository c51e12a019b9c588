import random
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.base.errors import InputError
from paddlelogview.config.options import Options
from paddlelogview.index import merge
from paddlelogview.index.search import Cancelled, Searcher, SearchPattern
from paddlelogview.parsers.lines import guarded
from paddlelogview.parsers.lines.expressions import for_blocks
from paddlelogview.parsers.lines.formats import Level
from paddlelogview.runs.run import Run
from paddlelogview.runs.selection import Query, Selection
from support import RECORDED, load, write_logs


def shown(snapshot, **query):
    return [text.decode() for text in snapshot.read(Selection(Query(**query)).update(snapshot))]


def last_words(snapshot, **query):
    return " ".join(line.split()[-1] for line in shown(snapshot, **query))


@pytest.fixture
def two_ranks(tmp_path):
    first = "banner\nI0314 09:00:01.000000  10 a.cc:1] a\nfollows\nW0314 09:00:04.000000  11 a.cc:1] d\n"
    second = "2025-03-14 09:00:02,000-INFO: b\n2025-03-14 09:00:03,000-ERROR: c\n"
    return load(write_logs(tmp_path, {"workerlog.0": first, "workerlog.1": second}))


def test_lines_with_and_without_a_year_merge_and_untimed_ones_keep_their_place(two_ranks):
    assert last_words(two_ranks) == "banner a follows b c d"


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"ranks": frozenset({1})}, "b c"),
        ({"tids": frozenset({11})}, "d"),
        ({"level": Level.WARNING}, "c d"),
        ({"level": Level.WARNING, "ranks": frozenset({0})}, "d"),
        ({"include": (SearchPattern("a.cc"),), "exclude": (SearchPattern("W03"),)}, "a"),
        ({"files": frozenset({"workerlog.1"})}, "b c"),
    ],
)
def test_filters(two_ranks, query, words):
    assert last_words(two_ranks, **query) == words


def test_time_range(two_ranks):
    times = sorted(time for log in two_ranks.logs for time in log.times)
    assert last_words(two_ranks, since=int(times[3]), until=int(times[5])) == "b c"


def test_new_years_eve(tmp_path):
    first = "I1231 23:59:58.000000  1 a.cc:1] a\nI0101 00:00:02.000000  1 a.cc:1] c\n"
    second = "I0101 00:00:01.000000  2 a.cc:1] b\nI0101 00:00:03.000000  2 a.cc:1] d\n"
    assert last_words(load(write_logs(tmp_path, {"workerlog.0": first, "workerlog.1": second}))) == "a b c d"


def test_merging_in_slices_equals_one_sort(tmp_path, monkeypatch):
    monkeypatch.setattr(merge, "_SLICE_LINES", 512)
    rng = random.Random(1)
    lines = [
        f"I0314 09:{n // 600:02}:{n // 10 % 60:02}.{n % 10}00000  7 a.cc:1] {n}\n" for n in range(12_000)
    ]
    files = {f"workerlog.{rank}": "" for rank in range(3)}
    for line in lines:
        files[f"workerlog.{rng.randrange(3)}"] += line
    assert shown(load(write_logs(tmp_path, files))) == [line.strip() for line in lines]


def test_update_adds_only_the_new_lines(tmp_path):
    path = write_logs(tmp_path, {"workerlog.0": "keep 1\ndrop\n"}) / "workerlog.0"
    selection = Selection(Query(include=(SearchPattern("keep"),)))
    with Run([str(tmp_path)]) as run:
        selection.update(run.load())
        generation = selection.generation
        with path.open("a") as file:
            file.write("drop\nkeep 2\n")
        snapshot = run.load()
        assert snapshot.read(selection.update(snapshot)) == [b"keep 1", b"keep 2"]
    assert selection.generation == generation


def test_cancelled_selection_starts_again(two_ranks):
    cancel, selection = threading.Event(), Selection(Query())
    cancel.set()
    with pytest.raises(Cancelled):
        selection.update(two_ranks, cancel)
    assert len(selection.update(two_ranks)) == 6


LINES = ["loss: 1.5", "", "a b", "a", "b a\r", "a中b", "已加载第 3 个", "LOSS: nan", "École", "aa", "x\ty"]
EXPRESSIONS = [
    *(r"a[\s,]b", r"a\Wb", r"a\D+a", "a[^]x]b", "a[^-x]b", r"a\nb", r"a\x20b", "(?s)a.b", r"\S\s$"),
    *(
        "a",
        r"a\sb",
        r"a\s+b",
        "a[^x]b",
        "a.b",
        "a..b",
        "a$",
        "^a",
        "^$",
        "a*",
        r"loss: \d",
        "(a)\\1",
        "a(?! b)",
    ),
    *("加载", "[加减]载", "中+b", r"已\w+", "école", r"\bb\b", "nan|1.5$", "(?i)loss", r"\Aa", r"\x09"),
]


@pytest.mark.parametrize("ignore_case", [False, True])
def test_search_agrees_with_re_on_each_line(tmp_path, ignore_case):
    data = "".join(f"{line}\n" for line in LINES).encode()
    (log,) = load(write_logs(tmp_path, {"train.log": data}), block_bytes=64).logs
    for source in EXPRESSIONS:
        flags = re.IGNORECASE * ignore_case | re.ASCII * source.isascii()
        expected = [bool(re.search(source, line.rstrip("\r"), flags)) for line in LINES]
        searcher = Searcher(SearchPattern(source, True, ignore_case))
        assert searcher.mask(log, 0, len(log)).tolist() == expected, source
        assert searcher.count(memoryview(data)) == sum(expected), source


@pytest.mark.parametrize(("ignore_case", "count"), [(False, 200), (True, 300)])
def test_word_on_most_lines_is_counted_once_a_line(ignore_case, count):
    block = memoryview(b"loss: 1, loss: 2\nLoss: 3\nlots: 4\nx loss:\n" * 100)
    searcher = Searcher(SearchPattern("loss:", ignore_case=ignore_case))
    assert [searcher.count(block) for _ in range(2)] == [count, count]


def test_bad_expression_is_explained():
    with pytest.raises(InputError, match="missing \\)"):
        Searcher(SearchPattern("(a", is_regex=True))


def test_endless_expression_is_stopped(monkeypatch):
    monkeypatch.setattr(guarded, "PATIENCE_SECONDS", 0.05)
    with pytest.raises(InputError, match=r"\(a\|aa\).* takes too long"):
        Searcher(SearchPattern(r"(?=(a|aa)+\1$)", is_regex=True)).count(memoryview(b"a" * 80 + b"b\n"))


@given(
    st.lists(st.sampled_from(["[1,0]<stdout>:", "[1,1]<stdout>:", "I0314 09:00:01.000000  7 a] ", "x", "\n"]))
)
def test_any_cutting_into_blocks_gives_the_same_index(tmp_path_factory, parts):
    folder = write_logs(tmp_path_factory.mktemp("logs"), {"train.log": "start\n" + "".join(parts)})
    views = []
    for block_bytes in (16, 100, 1 << 16):
        snapshot = load(folder, options=Options(repair_pastes=False), block_bytes=block_bytes)
        (log,) = snapshot.logs
        writers = [log.writers[number] for number in log.writer_numbers]
        views.append((shown(snapshot), log.times.tolist(), log.levels.tolist(), writers, snapshot.excerpts))
    assert views[0] == views[1] == views[2]


def test_environment_files_can_be_left_out_and_still_give_the_ranks():
    logs = RECORDED / "paddle-segv" / "logs"
    every, fewer = load(logs), load(logs, options=Options(show_environment=False))
    hidden = set(every.log_numbers) - set(fewer.log_numbers)
    assert hidden == {name for n in range(4) for name in (f"log/envlog.{n}", f"log/backup_env.{n}.json")}
    assert fewer.verdict == every.verdict


@pytest.mark.parametrize("source", [r"a\s+b", r"[^\s']+ b$", r"a[ \t]b", r"\\n\x22"])
def test_common_expressions_need_no_second_look_at_each_line(source):
    assert not for_blocks(source, ignore_case=False).may_cross_lines
