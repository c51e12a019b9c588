import pytest

from insight_logs import said, steps, write_ranks
from paddlelogview.insights.metrics.names import NameFinder
from support import load, write_logs

STEPS = "".join(f"step {n}/9 | loss: 0.{n}\n" for n in range(1, 4))


def names_in(folder):
    return [each.name for each in NameFinder().update(load(folder))]


@pytest.mark.parametrize(
    "before",
    [
        "".join(f"rank={rank} seed={17 + rank} workers={4 + rank}\n" for rank in range(3)),
        '{\n  "vocab_size": 32000,\n  "loss_weight": 0.5\n}\n' * 3,
        "LS_COLORS=rs=0:di=01;34:ln=01;36\n" * 3,
        "Namespace(epoch=10, step=5, lr=0.1, momentum=0.9)\n",
        "epoch: 10, batch_size: 32\n",
    ],
    ids=["each rank's own", "a config from each rank", "an environment", "arguments", "a count of epochs"],
)
def test_what_is_printed_before_training_is_no_metric(tmp_path, before):
    assert names_in(write_logs(tmp_path, {"train.log": before + STEPS})) == ["loss"]


def test_a_number_that_never_changes_is_no_metric_though_it_comes_in_training(tmp_path):
    warning = "The hostname of the client socket cannot be retrieved. err=-3\n"
    assert names_in(write_logs(tmp_path, {"train.log": STEPS + warning * 3})) == ["loss"]


def test_a_number_that_changes_in_training_needs_no_step(tmp_path):
    assert "queue" in names_in(write_ranks(tmp_path, [steps(1, 3) + said(4, "queue=3") + said(5, "queue=4")]))


def test_a_job_that_died_at_its_first_step_has_metrics(tmp_path):
    assert names_in(write_logs(tmp_path, {"train.log": "loss: 2.5, acc: 0.1\n"})) == ["loss", "acc"]


def test_numbers_of_each_epoch_are_metrics(tmp_path):
    assert names_in(write_logs(tmp_path, {"train.log": "epoch 1 acc: 0.5\nepoch 2 acc: 0.6\n"})) == ["acc"]
