import csv
import io
import math
import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from insight_logs import said, step_line, steps, text_of, write_ranks
from paddlelogview.config.options import Options
from paddlelogview.index.search import Cancelled
from paddlelogview.insights.metrics.chart import chart_of, strokes
from paddlelogview.insights.metrics.names import NameFinder
from paddlelogview.insights.metrics.reader import MetricReader, MetricSetReader, read_loss
from paddlelogview.runs.run import Run
from support import RECORDED, append, load, run_command, write_logs

NAN_RUN = RECORDED / "paddle-nan-spreads" / "logs"


def curves(metric):
    return {
        each.rank: list(zip(each.x.tolist(), each.values.tolist(), strict=True)) for each in metric.series
    }


def read(folder, name="loss", **settings):
    return MetricReader(name).update(load(folder, **settings))


def test_finds_the_step_and_rank_where_the_loss_went_nan():
    snapshot = load(NAN_RUN)
    loss = read_loss(snapshot)
    assert [(point.rank, point.step) for point in loss.first_not_finite] == [
        (1, 14),
        (0, 15),
        (2, 15),
        (3, 15),
    ]
    (finding,) = loss.findings
    assert finding.text == "loss is first NaN at step 14, on rank 1"
    assert "iter: 14/40, loss: nan" in text_of(snapshot, finding.line_id)


def test_a_consoles_echo_is_not_counted_twice():
    assert {each.rank: len(each.x) for each in read(NAN_RUN).series} == dict.fromkeys(range(4), 19)


def test_a_console_alone_still_gives_its_steps(tmp_path):
    folder = write_logs(tmp_path, {"console.log": steps(1, 9) + steps(6, 9)})
    assert read(folder).series[0].x.tolist() == list(range(1, 10))


def test_a_rank_that_logs_to_two_files_counts_once(tmp_path):
    tagged = "".join(f"[1,0]<stdout>:{line}\n" for line in steps(1, 7).splitlines())
    folder = write_logs(tmp_path, {"workerlog.0": steps(1, 9), "console.log": tagged})
    assert [(each.rank, len(each.x)) for each in read(folder).series] == [(0, 9)]


def test_only_the_judged_attempt_is_read():
    logs = RECORDED / "paddle-rerun-failed-then-ok" / "logs"
    first, last = (read(logs, options=Options(attempt=attempt)).series[0] for attempt in (1, 2))
    assert first.readings["line_id"].max() < last.readings["line_id"].min()
    assert curves(read(logs))[0] == list(zip(last.x, last.values, strict=True))
    assert np.all(np.diff(last.x) > 0)


def test_names_come_loss_first_and_leave_settings_out(tmp_path):
    text = (
        "FLAGS_level=2\n" * 2
        + "batch_size : 32\nlr : 0.5\n"
        + steps(1, 3)
        + said(4, "queue=3")
        + said(5, "queue=4")
    )
    snapshot = load(write_ranks(tmp_path, [text, text]))
    assert [each.name for each in NameFinder().update(snapshot)] == [
        "loss",
        "lr",
        "batch_cost",
        "ips",
        "queue",
    ]
    assert MetricReader("lr").update(snapshot).series[0].values.tolist() == [0.01] * 3


def test_names_that_differ_only_in_digits_stay_apart(tmp_path):
    text = "".join(f"step {n} top{k}: 0.{k}{n}\n" for n in range(1, 4) for k in (1, 3, 5))
    snapshot = load(write_ranks(tmp_path, [text]))
    assert [each.name for each in NameFinder().update(snapshot)] == ["top1", "top3", "top5"]
    assert MetricReader("top3").update(snapshot).series[0].values.tolist() == [0.31, 0.32, 0.33]


def test_steps_that_restart_each_epoch_are_counted_on(tmp_path):
    text = "".join(f"Epoch: [{e}] [{s:3}/30] loss: 1.0\n" for e in (0, 1) for s in (0, 10, 20))
    metric = read(write_ranks(tmp_path, [text]))
    assert (metric.axis, metric.series[0].x.tolist()) == ("step across epochs", [0, 10, 20, 30, 40, 50])
    assert metric.series[0].point(4).place == "epoch 1, step 10"


def test_lines_without_steps_go_by_epoch_or_by_order(tmp_path):
    by_epoch = read(write_ranks(tmp_path / "a", ["{'loss': 2, 'epoch': 0.1}\n{'loss': 1, 'epoch': 0.2}\n"]))
    assert (by_epoch.axis, curves(by_epoch)) == ("epoch", {0: [(0.1, 2), (0.2, 1)]})
    assert curves(read(write_ranks(tmp_path / "b", ["loss=2\nloss=2\n"]))) == {0: [(1, 2), (2, 2)]}


def test_a_shared_console_is_split_by_the_rank_that_a_message_states(tmp_path):
    text = "".join(f"[rank {r}] step {s} loss={r}.{s}\n" for s in (1, 2) for r in (0, 1))
    assert curves(read(write_logs(tmp_path, {"out": text}))) == {
        0: [(1, 0.1), (2, 0.2)],
        1: [(1, 1.1), (2, 1.2)],
    }


def test_a_chinese_name_is_read_in_gb18030(tmp_path):
    text = "训练中 step 1，损失：0.5\n训练中 step 2，损失：0.25\n".encode("gb18030")
    with Run([str(write_ranks(tmp_path, [text]))]) as run:
        assert curves(read_loss(run.load())) == {0: [(1, 0.5), (2, 0.25)]}


def test_a_progress_bar_is_read_before_its_line_ends(tmp_path):
    def bar(step):
        return f"\r {step}0%|#| {step}/10 [00:01<00:02, 2.5it/s, loss=0.{step}]"

    reader, log = MetricReader("loss"), write_ranks(tmp_path, [bar(1) + bar(2)]) / "workerlog.0"
    with Run([str(tmp_path)]) as run:
        assert curves(reader.update(run.load())) == {0: [(1, 0.1), (2, 0.2)]}
        append(log, bar(3) + bar(3) + "\n")
        assert curves(reader.update(run.load())) == {0: [(1, 0.1), (2, 0.2), (3, 0.3)]}


@given(st.lists(st.integers(0, 1500), max_size=4))
def test_tailing_gives_what_opening_does(tmp_path_factory, cuts):
    text, folder, reader = steps(1, 15), tmp_path_factory.mktemp("run"), MetricReader("loss")
    write_ranks(folder, ["", steps(1, 2)])
    with Run([str(folder)]) as run:
        for start, stop in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True):
            append(folder / "workerlog.0", text[start:stop])
            snapshot = run.load()
            tailed = reader.update(snapshot)
        assert curves(tailed) == curves(MetricReader("loss").update(snapshot))
        assert len(tailed.series[0].x) == 15


def test_a_cancelled_reading_goes_on_without_loss(tmp_path):
    snapshot = load(write_ranks(tmp_path, [steps(1, 3000)] * 4))
    reader, cancel = MetricReader("loss"), threading.Event()
    with pytest.raises(Cancelled):
        reader.update(snapshot, cancel, lambda share: cancel.set())
    assert [len(each.x) for each in reader.update(snapshot).series] == [3000] * 4


def test_a_reader_starts_afresh_on_another_run(tmp_path):
    reader = MetricReader("loss")
    reader.update(load(write_ranks(tmp_path / "a", [steps(1, 2)])))
    assert curves(reader.update(load(write_ranks(tmp_path / "b", [steps(5, 7, loss=1)]))))[0][0] == (5, 1)


def test_a_sample_says_so_and_keeps_both_ends(tmp_path):
    snapshot = load(write_ranks(tmp_path, [steps(1, 3000)] * 2))
    sample = read_loss(snapshot, budget_bytes=50_000)
    assert sample.sampled and not read_loss(snapshot).sampled
    assert len(sample.series[0].x) < 500
    assert sample.series[0].x[[0, -1]].tolist() == [1, 3000]


@pytest.mark.parametrize("name", ["batch_cost", "ips"])
def test_a_rank_that_has_become_slow_stands_out(tmp_path, name):
    texts = [steps(1, 200)] * 3 + [steps(1, 150) + steps(151, 200, cost=1.0)]
    metric = read(write_ranks(tmp_path, texts), name)
    assert metric.slow_ranks == {3: 2.0}
    assert chart_of(metric, None, 1).ranks == {"other": [0, 2], "selected": [1], "slow": [3]}


def test_one_slow_step_makes_no_slow_rank(tmp_path):
    texts = [steps(1, 20), steps(1, 9) + step_line(10, cost=50) + steps(11, 20)]
    assert not read(write_ranks(tmp_path, texts), "batch_cost").slow_ranks


def test_reducing_keeps_a_spike_and_the_first_nan(tmp_path):
    text = steps(1, 1233) + step_line(1234, loss=99) + steps(1235, 2000) + steps(2001, 2100, loss="nan")
    few = read(write_ranks(tmp_path, [text])).series[0].reduced(20)
    assert len(few.x) < 70
    assert few.x[np.nanargmax(few.values)] == 1234
    assert few.x[np.isnan(few.values)][0] == 2001


def test_many_ranks_become_a_band_whose_edges_are_real_readings(tmp_path):
    texts = [steps(1, 5, loss=rank) + step_line(6, loss="inf" if rank == 7 else rank) for rank in range(40)]
    chart = chart_of(read(write_ranks(tmp_path, texts)), None, None)
    low, high = chart.band
    assert (set(low["rank"]), set(high["rank"]), chart.ranks["suspect"]) == ({0}, {39}, [7])
    assert chart.broken[["rank", "x"]].tolist() == [(7, 6)]


def table(*arguments):
    done = run_command("metrics", *arguments, "--csv")
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout.decode())))


def test_csv_has_the_numbers_of_the_plot():
    rows = table(NAN_RUN)
    assert {row["name"] for row in rows} == {"loss", "lr", "batch_cost", "ips"}
    for series in read(NAN_RUN).series:
        own = [row for row in rows if (row["name"], row["rank"]) == ("loss", str(series.rank))]
        np.testing.assert_array_equal([float(row["value"]) for row in own], series.values)
        assert [float(row["step"]) for row in own] == series.x.tolist()
    broken = next(row for row in rows if row["rank"] == "1" and math.isnan(float(row["value"])))
    assert "loss: nan" in (NAN_RUN / broken["file"]).read_text().split("\n")[int(broken["line"]) - 1]


def test_csv_keeps_formulas_as_text_and_secrets_out(tmp_path):
    write_logs(tmp_path, {"=1+2,x.log": "step 1 gain: -0.5 tokens: 7 password=55512345\n"})
    assert [(row["name"], row["value"], row["file"]) for row in table(tmp_path)] == [
        ("gain", "-0.5", "'=1+2,x.log"),
        ("tokens", "7.0", "'=1+2,x.log"),
    ]


def test_a_wrong_name_is_answered_with_the_right_ones():
    done = run_command("metrics", NAN_RUN, "--csv", "--name", "loss", "--name", "los")
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"loss, lr, batch_cost, ips" in done.stderr


def test_the_summary_names_the_nan_and_needs_no_qt():
    command = [sys.executable, "-X", "importtime", "-m", "paddlelogview", "metrics", str(NAN_RUN)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert "loss is first NaN at step 14, on rank 1" in done.stdout
    assert "numpy" in done.stderr and "PySide6" not in done.stderr and "pyqtgraph" not in done.stderr


def test_no_line_is_drawn_back_to_where_the_steps_count_anew():
    dots = np.array([(1, 0.9), (2, 0.8), (1, 0.7), (2, 0.6)], [("x", "f8"), ("value", "f8")])
    x, values = strokes(dots)
    np.testing.assert_equal(x, [1, 2, np.nan, 1, 2, np.nan])
    np.testing.assert_equal(values, [0.9, 0.8, np.nan, 0.7, 0.6, np.nan])


def test_an_epochs_summary_does_not_draw_the_epochs_over_each_other(tmp_path):
    text = "".join(
        f"Epoch[{epoch}/9], Step[0/20], Loss: 3\nEpoch[{epoch}/9], Step[10/20], Loss: 2\n"
        f"done: Epoch[{epoch}/9], Loss: 2.5\n"
        for epoch in (1, 2)
    )
    assert read(write_ranks(tmp_path, [text]), "Loss").series[0].x.tolist() == [0, 10, 10, 20, 30, 30]


def test_trainers_numbers_take_the_step_of_the_bar_around_them(tmp_path):
    def bar(step):
        return f"\r {step}%|#| {step}/100 [00:01<00:02, 2.5it/s]"

    def logged(loss):
        return f"\r      \r{{'loss': {loss}, 'epoch': 0.{loss}}}\n"

    text = bar(4) + logged(1) + bar(5) + bar(10) + logged(2) + bar(10) + "\n"
    assert curves(read(write_ranks(tmp_path, [text]))) == {0: [(5, 1), (10, 2)]}


def test_numbers_that_were_buffered_apart_from_their_bar_go_by_epoch(tmp_path):
    text = "\r100%|#| 40/40 [00:01<00:00, 2.5it/s]\n"
    text += "".join(f"{{'loss': {n}, 'epoch': 0.{n}}}\n" for n in range(1, 9))
    metric = read(write_ranks(tmp_path, [text]))
    assert (metric.axis, len(metric.series[0].x)) == ("epoch", 8)


def test_many_names_are_read_together_as_they_are_alone(tmp_path):
    names = [f"grad_{n}" for n in range(12)] + ["loss"]
    text = "".join(
        f"step {step} " + " ".join(f"{name}={step}.{n}" for n, name in enumerate(names)) + "\n"
        for step in (9, 10)
    )
    snapshot = load(write_ranks(tmp_path, [text]))
    together = MetricSetReader(names).update(snapshot)
    assert list(map(curves, together)) == [curves(MetricReader(name).update(snapshot)) for name in names]
    assert curves(together[11]) == {0: [(9, 9.11), (10, 10.11)]}
