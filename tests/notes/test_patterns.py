import pytest

from paddlelogview.notes.patterns import TextIndex, find_frames, frame_fits, marker_text
from paddlelogview.notes.versions import in_range
from paddlelogview.parsers.stacks.model import Frame


@pytest.mark.parametrize(
    ("pattern", "line", "found"),
    [
        ("`Termination signal` is", "FatalError: Termination signal is detected", True),
        ("*** SIGTERM (@", "SIGTERM   (@0x1)", True),
        ("got signal: 1", "got signal: 15", False),
        ("got signal: 1", "got signal: 15, then got signal: 1.", True),
        ("worker(…) caught", "worker(3) caught", True),
        ("first ... second", "second, then first", False),
        ("^Killed$", "  Killed ", True),
        ("^Killed$", "Killed Killed", False),
        ("^Killed$", " 45%|####| 7/16\rKilled", True),
        ("srun: …: Killed$", "srun: task 1: Killed twice", False),
        ("a.c(d", "abc(d", False),
        ("Killed", "killed", False),
    ],
)
def test_text(pattern, line, found):
    assert bool(TextIndex(["other", line, "more"]).find((pattern,))) is found


def test_a_marker_is_in_the_line_as_printed_and_as_pasted():
    assert marker_text("^Error: `Termination signal` is…x") == "Termination signal"


@pytest.mark.parametrize(
    ("pattern", "frame", "fits"),
    [
        ("MemoryBlock::Split", Frame("paddle::memory::MemoryBlock::Split"), True),
        ("MemoryBlock::Split", Frame("paddle::memory::MemoryBlock::SplitToAlloc"), False),
        ("Block::Split", Frame("paddle::memory::MemoryBlock::Split"), False),
        ("MemoryBlock::Split", Frame("ZN6paddle11MemoryBlock5SplitEPN"), True),
        ("_ZN6paddle11MemoryBlock5SplitEv", Frame("paddle::MemoryBlock::Split"), True),
        ("Queue<float>::Pop(int)", Frame("demo::Queue<…>::Pop"), True),
        ("Reader…Wait", Frame("demo::Readerdemo::Queue::Wait"), True),
        ("ompi_…", Frame("ompi_coll_bcast"), True),
        ("fetch in loader.py", Frame("fetch", "C:\\data\\loader.py:8"), True),
        ("fetch in loader.py", Frame("fetch", "data/dataloader.py:8"), False),
        ("<module> in train.py", Frame("main", "train.py:8"), False),
        ("<module> in train.py", Frame("<module>", "train.py:8"), True),
        ("in a.py | in data/b.py", Frame("anything", "C:\\data\\b.py:8"), True),
    ],
)
def test_frame(pattern, frame, fits):
    assert frame_fits(pattern, frame) is fits


def test_frames_are_found_in_order():
    frames = [Frame(name) for name in ("inner", "middle", "outer")]
    assert find_frames(["inner", "outer"], frames, adjacent=False) == (0, 2)
    assert find_frames(["outer", "inner"], frames, adjacent=False) == ()
    assert find_frames(["inner", "outer"], frames, adjacent=True) == ()
    assert find_frames(["middle", "outer"], frames, adjacent=True) == (1, 2)


@pytest.mark.parametrize(
    ("version", "wanted", "holds"),
    [
        ("2.6.1", "2.6", True),
        ("2.10.0", "<2.9", False),
        ("2.6.1", ">2.6", False),
        ("3.0.0-rc1", ">=2.5, <3", False),
        ("2.4.0+cu121", "==2.4.0", True),
        ("8", ">=8.0.1", False),
        ("2.6.1", "<= 2.6, != 2.5", True),
        ("2.6.0.post117", " 2.6.0", True),
        ("2.6", "==2.6.0", True),
    ],
)
def test_version_range(version, wanted, holds):
    assert in_range(version, wanted) is holds
