import numpy as np
import pytest

from insight_logs import said, step_line, steps, text_of, write_ranks
from paddlelogview.insights.metrics.plotting import PlotChoices, Plotter
from paddlelogview.insights.scales import Scale
from support import load, write_logs


def plot(folder, **choices):
    return Plotter().update(load(folder), PlotChoices(**choices)).chart


def losses(*values):
    return "".join(step_line(step, loss) for step, loss in enumerate(values, 1))


def test_smoothing_averages_the_last_readings_and_keeps_a_nan_to_itself(tmp_path):
    chart = plot(write_ranks(tmp_path, [losses(1, 3, 5, "nan", 7)]), smoothing=2)
    np.testing.assert_allclose(chart.metric.series[0].values, [1, 2, 4, np.nan, 7])


def test_the_mean_is_over_the_ranks_that_have_a_number(tmp_path):
    chart = plot(write_ranks(tmp_path, [losses(1, 2, 3), losses(3, "nan"), losses(5, 6)]), mean=True)
    (mean,) = chart.lines["mean"]
    assert mean[["x", "value"]].tolist() == [(1, 3), (2, 4), (3, 3)]


def test_time_along_x_shows_a_pause_that_steps_hide(tmp_path):
    text = step_line(1, second=0) + step_line(2, second=1) + step_line(3, second=100)
    chart = plot(write_ranks(tmp_path, [text]), by_time=True)
    assert (chart.metric.axis, np.diff(chart.metric.series[0].x).tolist()) == ("time", [1, 99])
    assert chart.metric.nearest(2, None).place == "step 2"


def test_logs_without_times_stay_by_step(tmp_path):
    assert plot(write_ranks(tmp_path, ["step 1 loss=2\nstep 2 loss=1\n"]), by_time=True).metric.axis == "step"


def test_a_companion_shares_the_scale_only_if_it_is_alike(tmp_path):
    text = steps(1, 4) + said(5, "[Eval] step 4 loss: 0.5")
    chart = plot(write_ranks(tmp_path, [text]), companions=("loss (eval)", "lr", "absent"))
    assert [(each.name, each.shares_scale) for each in chart.companions] == [
        ("loss (eval)", True),
        ("lr", False),
    ]


def test_the_band_leaves_out_a_whole_slow_host_and_a_console_that_mixes_ranks(tmp_path):
    write_ranks(tmp_path, [steps(1, 6, cost=2 if rank < 8 else 0.5) for rank in range(40)])
    write_logs(tmp_path, {"console.log": steps(1, 6, cost=2.5)})
    chart = plot(tmp_path, name="batch_cost")
    assert chart.ranks["slow"] == list(range(8))
    assert set(np.concatenate(chart.band)["value"]) == {0.5}


@pytest.mark.parametrize(
    ("values", "labels"),
    [([0.001, 10], ["0.001", "0.01", "0.1", "1", "10"]), ([2, 6], ["2", "3", "4", "5", "6"])],
)
def test_a_logarithmic_scale_has_round_labels_and_no_place_for_zero(values, labels):
    scale = Scale.around(np.array([0, *values], float), logarithmic=True)
    assert [text for _, text in scale.ticks(5)] == labels
    np.testing.assert_allclose(scale.heights(np.array([0, *values], float)), [np.nan, 0, 1])


def test_checkpoints_are_marked_at_their_steps(tmp_path):
    text = steps(1, 4) + said(4, "Saving model checkpoint to out/checkpoint-4") + steps(5, 6)
    snapshot = load(write_ranks(tmp_path, [text, text]))
    (mark,) = Plotter().update(snapshot, PlotChoices()).chart.landmarks
    assert (mark.kind, mark.x) == ("checkpoint", 4)
    assert "checkpoint-4" in text_of(snapshot, mark.line_id)
