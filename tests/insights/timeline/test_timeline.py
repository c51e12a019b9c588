import numpy as np
import pytest

from insight_logs import said, steps, text_of, write_ranks
from paddlelogview.config.options import Options
from paddlelogview.insights.timeline import picture as picture
from paddlelogview.insights.timeline.builder import Lane, Timeline, TimelineBuilder, build_timeline, line_near
from paddlelogview.parsers.lines.clock import SECOND
from paddlelogview.parsers.lines.formats import Level
from paddlelogview.runs.run import Run
from support import RECORDED, append, load, write_logs


def seconds_in(timeline, bins):
    return (np.flatnonzero(bins) * timeline.bin_width / SECOND).round().tolist()


def test_lanes_show_when_each_rank_wrote_and_warned(tmp_path):
    texts = [steps(1, 100), steps(1, 3) + said(51, "slow disk", "WARNING")]
    timeline = build_timeline(load(write_ranks(tmp_path, texts)))
    assert [lane.name for lane in timeline.lanes] == ["0", "1"]
    assert timeline.counts.sum(1).tolist() == [100, 4]
    assert seconds_in(timeline, timeline.counts[1]) == [0, 1, 2, 50]
    assert seconds_in(timeline, timeline.levels[1] == Level.WARNING) == [50]
    assert [text for _, text in picture.ticks(timeline, timeline.start, timeline.stop, 2)] == ["09:01:00"]


def test_the_first_failure_is_the_last_mark_and_echoes_have_none():
    snapshot = load(RECORDED / "paddle-segv" / "logs")
    timeline = build_timeline(snapshot)
    first = timeline.marks[-1]
    assert first.is_first_failure and timeline.lanes[first.lane].rank == snapshot.verdict.first_failure.rank
    assert sorted(timeline.lanes[mark.lane].rank for mark in timeline.marks) == [0, 1, 2, 3]
    assert all(timeline.start <= mark.position < timeline.stop for mark in timeline.marks)


def test_a_rank_that_only_the_launcher_speaks_of_is_marked(tmp_path):
    report = (
        "Root Cause (first observed failure):\n[0]:\n  time      : 2025-03-14_09:00:09\n  host      : a\n"
    )
    report += "  rank      : 2 (local_rank: 2)\n  exitcode  : -9 (pid: 4102)\n  error_file: <N/A>\n"
    report += "  traceback : Signal 9 (SIGKILL) received by PID 4102\n"
    timeline = build_timeline(load(write_logs(tmp_path, {"console.log": steps(1, 8) + report})))
    assert [(timeline.lanes[mark.lane].rank, mark.is_first_failure) for mark in timeline.marks] == [(2, True)]


def test_an_earlier_attempt_is_left_out():
    logs = RECORDED / "paddle-rerun-failed-then-ok" / "logs"
    first, last = (build_timeline(load(logs, options=Options(attempt=n))) for n in (1, 2))
    assert first.marks and not last.marks
    assert first.stop - first.bin_width <= last.start


@pytest.mark.parametrize("verdict_only", [False, True])
def test_logs_with_no_times_go_by_line(tmp_path, verdict_only):
    snapshot = load(write_ranks(tmp_path, ["a\n" * 9, "a\nb\nc\n"]), verdict_only=verdict_only)
    timeline = build_timeline(snapshot)
    assert not timeline.timed
    assert timeline.counts.tolist() == [[1] * 9, [1] * 3 + [0] * 6]
    assert text_of(snapshot, line_near(snapshot, timeline, range(1, 2), 1, 0)) == "b"


def test_a_click_finds_a_warning_in_reach_or_else_the_nearest_line(tmp_path):
    lines = [
        (rank, said(n, f"{rank} at {n}", "WARNING" if n == 20 else "INFO"))
        for n in range(60)
        for rank in (0, 1)
    ]
    snapshot = load(write_logs(tmp_path, {"out": "".join(f"[1,{r}]<stdout>:{line}" for r, line in lines)}))
    timeline = build_timeline(snapshot)

    def clicked(second):
        return text_of(
            snapshot, line_near(snapshot, timeline, range(1, 2), timeline.start + second * SECOND, 3 * SECOND)
        )

    assert clicked(22).endswith("1 at 20") and clicked(30).endswith("1 at 30")


def test_a_growing_run_loses_no_line_and_leaves_old_timelines_alone(tmp_path):
    builder, seen = TimelineBuilder(), []
    with Run([str(write_ranks(tmp_path, [steps(1, 10)]))]) as run:
        for first, last in ((11, 12), (13, 15), (16, 400)):
            append(tmp_path / "workerlog.0", steps(first, last))
            seen.append(builder.update(run.load()))
        write_logs(tmp_path, {"workerlog.1": steps(5, 6)})
        seen.append(builder.update(run.load()))
    assert [each.counts.sum(1).tolist() for each in seen] == [[12], [15], [400], [400, 2]]


def test_one_error_among_thousands_of_lanes_is_three_pixels_high():
    counts, levels = np.ones((4096, 256), np.uint32), np.full((4096, 256), Level.WARNING, np.uint8)
    levels[3000, 77] = Level.ERROR
    lanes = tuple(map(Lane, range(4096)))
    timeline = Timeline(
        lanes=lanes, timed=False, start=0, bin_width=1, counts=counts, levels=levels, marks=()
    )
    pixels = picture.paint_lanes(timeline, range(4096), 800, 100)
    assert np.argwhere(pixels == picture.ERRED)[:, 0].tolist() == [72, 73, 74]


def test_an_empty_folder_has_no_lanes(tmp_path):
    assert build_timeline(load(tmp_path)).lanes == ()


@pytest.mark.parametrize("ranks", [64, 1024])
def test_in_a_crowd_only_the_odd_lanes_stand_out(ranks):
    chance = np.random.default_rng(0)
    counts = chance.poisson(3, (ranks, 400)).astype(np.uint32)
    levels = np.where(chance.random(counts.shape) < 0.05, Level.WARNING, 0).astype(np.uint8)
    counts[ranks // 4, 300:], levels[ranks // 4, 300:] = 0, 0
    levels[ranks // 2, 100:] = Level.WARNING
    lanes = tuple(map(Lane, range(ranks)))
    timeline = Timeline(
        lanes=lanes, timed=False, start=0, bin_width=1, counts=counts, levels=levels, marks=()
    )
    pixels = picture.paint_lanes(timeline, range(ranks), 800, 128)
    for shade, row in ((picture.ODD_SILENCE, 32), (picture.WARNED, 64)):
        assert set(np.argwhere(pixels == shade)[:, 0]) - {row + 2} == {row - 1, row, row + 1}
    assert set(np.unique(pixels)) <= {picture.EMPTY, picture.USUAL, picture.ODD_SILENCE, picture.WARNED}
