import numpy as np

from paddlelogview.index import streams
from paddlelogview.index.builder import LogBuilder, ParsedLines
from paddlelogview.index.writers import WriterTable
from paddlelogview.sources.listing import LogFile
from paddlelogview.sources.reading import Piece
from support import load, write_logs

STEP = "2025-03-14 09:00:06,001-INFO: step\n"


def traceback(message, frames=1):
    return "Traceback (most recent call last):\n" + '  File "t.py", line 1, in f\n' * frames + f"{message}\n"


def messages(snapshot):
    return [line.message for line in snapshot.excerpts[0].lines]


def test_deep_stack_in_the_middle_is_kept_whole_and_the_steps_are_not(tmp_path):
    text = STEP * 5000 + traceback("ValueError: deep", frames=3000) + STEP * 5000
    found = messages(load(write_logs(tmp_path, {"workerlog.0": text})))
    assert found.count('  File "t.py", line 1, in f') == 3000
    assert "ValueError: deep" in found
    assert found.count("step") < 500


def test_flood_is_thinned_to_its_first_and_last(tmp_path):
    text = "".join(traceback(f"KeyError: {number}") + STEP for number in range(20_000))
    found = messages(load(write_logs(tmp_path, {"workerlog.0": text})))
    assert {"KeyError: 0", "KeyError: 19999"} <= set(found)
    assert len(found) < 5000


def test_each_interleaved_stream_has_its_own_ends_and_gaps(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_CHUNK_LINES", 100)
    lines = [f"[1,{n % 3}]<stdout>:line {n}\n" for n in range(9000) if n % 3 or n < 3000]
    (excerpt,) = load(write_logs(tmp_path, {"console.log": "".join(lines)})).excerpts
    for tag, count in excerpt.line_counts.items():
        own = [line for line in excerpt.lines if line.prefix.tag == tag]
        assert own[-1].message == f"line {8997 + tag.rank if tag.rank else 2997}"
        assert sum(1 + line.skipped_before for line in own) == count


def test_offsets_past_four_gibibytes(tmp_path):
    builder = LogBuilder(LogFile(name="big", path=tmp_path / "big"), WriterTable())
    starts = np.array([0, 2**32 - 1, 2**32, 2**33 + 5])
    builder.add(Piece(0, 2**33 + 9), ParsedLines(starts, np.zeros(4, np.uint16), None, None, []), 0)
    assert builder.snapshot().offsets(np.arange(5)).tolist() == [*starts, 2**33 + 9]
    assert [builder.snapshot().line_at(offset) for offset in (1, 2**32, 2**32 + 1, 2**33 + 6)] == [1, 2, 3, 4]


def test_failure_of_one_rank_inside_everyone_s_flood_is_kept(tmp_path):
    def rounds(ranks, count):
        block = traceback("KeyError: caught") + STEP
        return (
            "".join(f"[1,{rank}]<stdout>:{line}\n" for rank in ranks for line in block.splitlines()) * count
        )

    fatal = "".join(
        f"[1,2]<stdout>:{line}\n" for line in traceback("ValueError: fatal", frames=500).splitlines()
    )
    text = rounds([0, 1, 2], 4000) + fatal + rounds([0, 1], 4000)
    found = messages(load(write_logs(tmp_path, {"console.log": text})))
    assert found[found.index("ValueError: fatal") - 501] == "Traceback (most recent call last):"
