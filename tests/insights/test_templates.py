import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.index.search import searcher_for
from paddlelogview.insights.templates import pattern_for, template_of
from paddlelogview.parsers.lines.matching import Finder
from support import load, write_logs

ALIKE = [
    ("Alloc 10493 bytes at 0x7f0095adb617", "Alloc 7 bytes at 0x55ab"),
    ("loss: 1.5, lr: 3e-05", "loss: -0.25, lr: 0.001"),
    ("saved to ./output/iter_10/model.pdparams", "saved to /mnt/best.pdparams"),
    ("cannot read images/cat.jpg, skipped", "cannot read C:\\data\\dog.png, skipped"),
    ("connect to 10.0.0.2:6170", "connect to 127.0.0.1:80"),
    ("Epoch: [0] [  8/400] done", "Epoch: [12] [200/400] done"),
    ("commit 3a1b1659a405", "commit ffe0a1b2c3d4"),
    ("样本 44872 的标注为空，已跳过", "样本 3 的标注为空，已跳过"),
    (" 4%|▍    | 16/400 [00:01<00:24]", "98%|████▊| 390/400 [00:20<00:01]"),
]
UNLIKE = [
    ("loss: 1.5", "loss: nan"),
    ("12 samples/s", "12 images/s"),
    ("Done", "Done with errors"),
    ("a.b (c)", "axb c"),
]


def hidden(tmp_path, message, lines):
    (log,) = load(write_logs(tmp_path, {"a.log": "".join(f"{line}\n" for line in lines)})).logs
    return searcher_for(pattern_for(message)).mask(log, 0, len(log)).tolist()


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_numbers_addresses_and_paths_do_not_count(one, other, tmp_path):
    assert template_of(one) == template_of(other)
    lines = [one, "unrelated", f"[1,3]<stdout>:W0314 09:00:05.120000  4102 a.cc:1] {other}\x1b[0m\r"]
    assert hidden(tmp_path, one, lines) == [True, False, True]


@pytest.mark.parametrize(("one", "other"), UNLIKE)
def test_words_count(one, other, tmp_path):
    assert template_of(one) != template_of(other)
    assert hidden(tmp_path, one, [one, other]) == [True, False]


def test_a_blank_line_is_like_blank_lines_only(tmp_path):
    assert hidden(tmp_path, "", ["a", "", "b", "  "]) == [False, True, False, True]


@given(st.text("ab fx019.-/\\:[]()|%*+?$^'\"e样\t", min_size=1, max_size=400).filter(str.strip))
def test_the_pattern_finds_the_message_itself(message):
    expression = pattern_for(message).text.encode()
    assert len(Finder(expression).find(memoryview(f"{message}\n".encode())))
